//! Builds one machine from the use cases of a model.
//!
//! Each use case passes one token along its flows. It starts at most once, by an optional move, and holds the
//! machine's turn until it ends. Whatever the text leaves open becomes a doubt and an assumption.

mod catalogue;
mod clauses;
mod flows;
mod net;
mod offers;
mod parts;
mod preconditions;
mod script;

use itertools::Itertools;

use self::catalogue::Catalogue;
use self::net::Builder;
use self::script::Script;
use super::Machine;
use crate::diagnostic::Diagnostic;
use crate::terms::{Answers, Cast, Dictionary, Meaning};
use crate::usecase::{Document, UseCase};

/// The behaviour of the use cases in `documents`, and the parties that they name.
pub fn from_use_cases(
    documents: &[Document],
    dictionary: &Dictionary,
    answers: &Answers,
) -> Result<(Machine, Cast), Vec<Diagnostic>> {
    let catalogue = Catalogue::new(documents);
    let cast = cast(&catalogue.use_cases);
    // The meaning of the steps decides which of them are needed twice, so they are written out twice.
    let draft = Script::new(&catalogue, &[]);
    let meaning =
        Meaning::read(dictionary, &draft.steps.iter().map(|step| &step.wording).collect_vec(), &cast, answers);
    let offers = offers::find(&catalogue, &draft, &meaning);
    let needs = preconditions::find(&catalogue, &draft, &meaning);
    let mut script = Script::new(&catalogue, &offers);
    script.learn(&catalogue, &draft, &meaning);
    let machine = Builder::new(&catalogue, script, &offers, &needs).build().map_err(|error| vec![error])?;
    Ok((machine, cast))
}

/// What the elements of each use case start with, in the order of `documents`.
pub fn use_case_names(documents: &[Document]) -> Vec<String> {
    Catalogue::new(documents).names
}

fn cast(use_cases: &[&UseCase]) -> Cast {
    let all = |names: fn(&UseCase) -> &Vec<String>| {
        use_cases.iter().flat_map(|&use_case| names(use_case)).unique().cloned().collect_vec()
    };
    let primary_actors = all(|use_case| &use_case.primary_actors);
    let mut other_actors = all(|use_case| &use_case.other_actors);
    other_actors.retain(|actor| !primary_actors.contains(actor));
    Cast { systems: all(|use_case| &use_case.systems), primary_actors, other_actors }
}
