//! How a model was understood, for people and for other checkers.

use std::path::Path;

use itertools::Itertools;

use crate::analysis::{Analysis, rules_of};
use crate::compliance::{self, Subject};
use crate::ctl::{self, Checker};
use crate::diagnostic::Diagnostic;
use crate::files::tidy;
use crate::machine::{Callees, PlaceId};
use crate::model::{Built, Content, Model};
use crate::report::{Portrait, Smv, StepPortrait};
use crate::variables;

/// The use cases of files outside `path` are only linked to: they count, but are not shown.
pub fn portrait<'m>(
    model: &'m Model,
    callees: &Callees<'_>,
    analysis: &Analysis,
    path: &Path,
) -> Result<Portrait<'m>, Vec<Diagnostic>> {
    let Built { machine, cast, outline } = analysis.build(model, callees)?;
    let variables = match (&model.content, &outline, &analysis.variables) {
        (Content::Bpmn(document), Some(outline), Some(context)) => {
            variables::table_of(document, &machine, outline, callees, context).map_err(|fault| vec![fault])?
        }
        _ => Vec::new(),
    };
    let readings = analysis.readings(&machine, &cast, true)?;
    let understanding = analysis.understand(machine, &cast, true)?;
    let found = readings.iter().flat_map(|(regulations, understanding)| {
        let subject = Subject::new(understanding);
        rules_of(regulations).flat_map(move |(regulation, rule)| compliance::performers(&subject, regulation, rule))
    });
    let mut matches =
        found.unique_by(|one| (one.element.clone(), one.act.clone())).into_group_map_by(|one| one.element.clone());
    let is_asked_for = |file: &str| model.kind() == "bpmn" || tidy(file.as_ref()).starts_with(tidy(path));
    let steps = understanding.machine.steps.iter().enumerate();
    let worded = steps.filter(|(_, step)| !step.in_trace().routine && is_asked_for(&step.location.file));
    let steps = worded.unique_by(|(_, step)| (&step.element, &step.label)).map(|(at, step)| StepPortrait {
        element: step.element.clone(),
        label: step.label.clone(),
        location: step.location.clone(),
        acts: understanding.meaning.iter().flat_map(|meaning| meaning.describe(at)).collect(),
        unread: understanding.meaning.iter().any(|meaning| meaning.is_unread(at)),
        matches: matches.remove(&step.element).unwrap_or_default(),
    });
    Ok(Portrait {
        kind: model.kind(),
        files: &model.files,
        use_cases: model
            .use_cases()
            .iter()
            .filter(|document| is_asked_for(&document.file))
            .flat_map(|document| &document.use_cases)
            .collect(),
        outline: outline
            .iter()
            .flat_map(|outline| outline.to_string().lines().map(str::to_owned).collect_vec())
            .collect(),
        steps: steps.collect(),
        variables,
        assumptions: understanding.machine.assumptions.clone(),
    })
}

pub fn smv(model: &Model, callees: &Callees<'_>, analysis: &Analysis) -> Result<String, Vec<Diagnostic>> {
    let Built { machine, cast, .. } = analysis.build(model, callees)?;
    let understanding = match analysis.readings(&machine, &cast, false)?.into_iter().at_most_one() {
        Ok(Some((_, understanding))) => understanding,
        Ok(None) => analysis.understand(machine, &cast, false)?,
        Err(_) => {
            let fault =
                Diagnostic::new("these regulations have terms of their own, so each reads the model in its own way");
            return Err(vec![fault.with_help("export them one at a time")]);
        }
    };
    let subject = Subject::new(&understanding);
    let specify = |(regulation, rule)| compliance::specifications(&subject, regulation, rule, analysis.options);
    let specifications = rules_of(&analysis.regulations).flat_map(specify).collect_vec();

    // Most places need only one bit. Where the checker cannot tell, all count further.
    let (wiring, excluded) = (subject.concurrent(), subject.excluded_under(Some(true)));
    let counted = (0..subject.machine.places.len()).map(PlaceId::new).collect_vec();
    let options = ctl::Options { limits: analysis.options.limits, counted, ..ctl::Options::default() };
    let checker = Checker::new(wiring, &[], &options).ok().filter(Checker::is_complete);
    let crowded = checker.and_then(|checker| checker.crowding().ok()).unwrap_or(options.counted);
    Ok(Smv::new(wiring, &excluded, &crowded, &specifications).to_string())
}
