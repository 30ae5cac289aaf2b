//! Answers one question about a model.
//!
//! A `Question` is parsed from plain words (`parse`) or built from a menu. Its names are looked up in the model
//! (`index`, `naming`), and it becomes claims in CTL (`goal`, `ready`, `formula`, `soundness`) over what can be observed
//! of a run (`observer`). Each claim is decided under every reading that the model leaves open (`trial`).

mod answer;
mod claim;
mod formula;
mod goal;
mod index;
mod naming;
mod observer;
mod overview;
mod parse;
mod question;
mod ready;
mod soundness;
mod stretch;
mod trial;

pub use answer::{Answer, Published, Reply};
pub(crate) use formula::ATOMS;
pub use overview::{FORMS, Name, Overview};
pub use question::{Happening, Processes, Question, Rule, Runs};

use itertools::Itertools;

use self::formula::Typed;
use self::index::Index;
use self::observer::Observer;
use self::ready::Planner;
use crate::analysis::Analysis;
use crate::compliance::Subject;
use crate::diagnostic::Diagnostic;
use crate::machine::Callees;
use crate::model::{Built, Content, Model};

/// `analysis` supplies the dictionary, the saved answers and the options; its rules play no part.
pub fn answer(
    model: &Model,
    callees: &Callees<'_>,
    analysis: &Analysis,
    question: &Question,
) -> Result<Answer, Vec<Diagnostic>> {
    let mut built = build(model, callees, analysis)?;
    built.machine.shows_tokens = analysis.options.evidence;
    let mut assumptions = std::mem::take(&mut built.machine.assumptions);
    assumptions.extend(model.omissions());
    let provisional = built.outline.as_ref().is_some_and(|outline| outline.provisional);
    let mut answer = decide(model, built, analysis, question)?;
    answer.assumptions.extend(assumptions);
    Ok(Answer { provisional, ..answer })
}

/// The names that questions about this model can use.
pub fn overview(model: &Model, callees: &Callees<'_>, analysis: &Analysis) -> Result<Overview, Vec<Diagnostic>> {
    Ok(Overview::new(&Index::new(model, &build(model, callees, analysis)?)))
}

/// The models that no other one calls. A run with just one of them stands for that one.
pub fn uncalled(models: &[Model]) -> Vec<usize> {
    let callers =
        models.iter().enumerate().flat_map(|(at, model)| model.calls().map(move |id| (id, at))).into_group_map();
    let is_called =
        |at: usize| models[at].processes().filter_map(|id| callers.get(id)).flatten().any(|&caller| caller != at);
    (0..models.len()).filter(|&at| !is_called(at)).collect()
}

fn build(model: &Model, callees: &Callees<'_>, analysis: &Analysis) -> Result<Built, Vec<Diagnostic>> {
    if !model.faults.is_empty() {
        return Err(model.faults.clone());
    }
    analysis.build(model, callees)
}

fn decide(model: &Model, built: Built, analysis: &Analysis, question: &Question) -> Result<Answer, Vec<Diagnostic>> {
    let mut index = Index::new(model, &built);
    let Built { mut machine, cast, outline, .. } = built;
    let (options, one) = (analysis.options, |fault| vec![fault]);
    if let Some(pool) = question.process().and_then(|name| index.black_box(name)) {
        return Ok(Answer::about_black_box(pool));
    }
    let (mut typed, mut broken) = (None, Vec::new());
    match (question, &model.content, &outline) {
        (Question::Formula { text }, ..) => {
            let read = typed.insert(Typed::read(text, &index, &analysis.dictionary)?);
            read.running_tasks().for_each(|task| stretch::stretch(&mut machine, &mut index, task));
        }
        (Question::Keeps { runs, process, rule }, Content::Bpmn(document), Some(outline)) => {
            let pool = process.as_deref().map(|name| index.process(name)).transpose().map_err(one)?;
            broken = soundness::broken_rules(document, &machine, outline, pool, *rule, options.limits);
            if let Some(answer) = soundness::settled(&index, pool, *rule, *runs, &broken) {
                return Ok(answer);
            }
        }
        _ => {}
    }

    let has_frames = typed.as_ref().is_some_and(Typed::has_frames);
    let understanding = analysis.understand(machine, &cast, has_frames)?;
    let subject = Subject::new(&understanding);
    let observer = Observer { index: &index, subject: &subject, understanding: &understanding, has_frames };
    let planner = Planner { observer: &observer, strict_loops: options.strict_loops };
    let plan = match question {
        Question::Happens { runs, happening } => planner.happens(*runs, happening).map_err(one)?,
        Question::Follows { runs, first, then } => planner.follows(*runs, first, then).map_err(one)?,
        Question::Keeps { runs, process, rule } => {
            let process = process.as_deref().map(|name| index.process(name)).transpose().map_err(one)?;
            match &outline {
                Some(outline) => soundness::on_some_run(&observer, outline, process, *rule, &broken),
                None => soundness::of_use_cases(&observer, process, *rule, *runs),
            }
        }
        Question::Formula { .. } => typed.map(|typed| typed.plan(&observer)).transpose()?.unwrap_or_default(),
    };
    Ok(plan.answer(&observer, options.limits))
}
