//! The words that all formats share, in the language of the run.

use itertools::Itertools;

use crate::consistency::Catalogue;
use crate::finding::{Assumption, CheckResult, Evidence, Finding, Provision, TraceStep, Verdict};
use crate::summary::ModelReport;

/// In the order in which reports show them.
pub const VERDICTS: [Verdict; 11] = [
    Verdict::Violation,
    Verdict::NeedsReview,
    Verdict::Unknown,
    Verdict::Warning,
    Verdict::Waived,
    Verdict::NonViolation,
    Verdict::Compensated,
    Verdict::Satisfied,
    Verdict::Excepted,
    Verdict::Manual,
    Verdict::NotTriggered,
];

pub fn heading(verdict: Verdict) -> String {
    match verdict {
        Verdict::Violation => tr!("Violations"),
        Verdict::NeedsReview => tr!("Needs review"),
        Verdict::Unknown => tr!("Not decided"),
        Verdict::Warning => tr!("Warnings"),
        Verdict::Waived => tr!("Waived (violations that someone has accepted for a time)"),
        Verdict::NonViolation => tr!("Non-violations (lawful, but perhaps a missed chance)"),
        Verdict::Compensated => tr!("Compensated (broken, but the remedy always follows)"),
        Verdict::Satisfied => tr!("Satisfied"),
        Verdict::Excepted => tr!("Excepted (the situation occurs only under an exception)"),
        Verdict::Manual => tr!("Manual (not checked; a person must judge)"),
        Verdict::NotTriggered => tr!("Not triggered (the situation never occurs; not a pass)"),
    }
}

pub fn name(verdict: Verdict) -> String {
    match verdict {
        Verdict::Violation => tr!("violation"),
        Verdict::NeedsReview => tr!("needs review"),
        Verdict::Unknown => tr!("not decided"),
        Verdict::Warning => tr!("warning"),
        Verdict::Waived => tr!("waived"),
        Verdict::NonViolation => tr!("non-violation"),
        Verdict::Compensated => tr!("compensated"),
        Verdict::Satisfied => tr!("satisfied"),
        Verdict::Excepted => tr!("excepted"),
        Verdict::Manual => tr!("manual"),
        Verdict::NotTriggered => tr!("not triggered"),
    }
}

/// "3 violations".
pub fn counted(verdict: Verdict, count: usize) -> String {
    match verdict {
        Verdict::Violation if count != 1 => tr!("{count} violations", count),
        Verdict::NeedsReview if count != 1 => tr!("{count} need review", count),
        Verdict::Warning if count != 1 => tr!("{count} warnings", count),
        Verdict::NonViolation if count != 1 => tr!("{count} non-violations", count),
        _ => format!("{count} {}", name(verdict)),
    }
}

pub fn modality(provision: &Provision) -> String {
    match provision.modality {
        "obligation" => tr!("obligation"),
        "prohibition" => tr!("prohibition"),
        "permission" => tr!("permission"),
        "exemption" => tr!("exemption"),
        "right" => tr!("right"),
        "formula" => tr!("formula"),
        "judgement" => tr!("judgement"),
        other => other.to_owned(),
    }
}

pub fn article(provision: &Provision) -> Option<String> {
    provision.article.as_ref().map(|article| tr!("article {article}", article))
}

/// The regulation, its edition and the article.
pub fn citation(provision: &Provision) -> String {
    let edition = provision.edition.iter().map(|edition| format!(" ({edition})"));
    [format!("{}{}", provision.regulation, edition.format(""))].into_iter().chain(article(provision)).join(", ")
}

/// What a verdict rests on, beyond the model and the standing facts.
pub fn caveats(provision: &Provision) -> impl Iterator<Item = String> {
    let exceptions = provision.exceptions.iter().map(|exception| tr!("Exception: {exception}", exception));
    let deadline = |period| tr!("Deadline not shown: the model states no time to set against {period}", period);
    exceptions.chain(provision.deadline_not_shown.iter().map(deadline))
}

/// All that the passes of a model rest on, for the formats that otherwise show only findings.
pub fn reservations(model: &ModelReport) -> Vec<Assumption> {
    let provisions = model.results.iter().filter_map(|result| Some((&result.check, result.provision.as_ref()?)));
    let of_rules = provisions.flat_map(|(check, it)| caveats(it).map(move |caveat| format!("{check}: {caveat}")));
    let presumed = model.results.iter().flat_map(|result| &result.provision).flat_map(facts).unique();
    let unplaced = model.provisional.then(provisional).into_iter().chain(of_rules).chain(presumed);
    unplaced.map(|message| Assumption { message, location: None }).chain(model.assumptions.clone()).collect()
}

pub fn facts(provision: &Provision) -> impl Iterator<Item = String> {
    provision.presumed.iter().map(|fact| tr!("Fact: {fact}", fact))
}

/// What a check demands, in one sentence.
pub fn demand(result: &CheckResult) -> Option<String> {
    if let Some(provision) = &result.provision {
        return provision.summary.clone();
    }
    Some(match result.check.as_str() {
        "soundness/safeness" => tr!("No flow ever holds two tokens at once."),
        "soundness/option-to-complete" => tr!("A process that has started can always finish."),
        "soundness/proper-completion" => tr!("No instance reaches the same end event twice."),
        "soundness/no-dead-activities" => tr!("Every activity can run."),
        "soundness/unread-messages" => tr!("Every message that is sent is read."),
        "soundness/hidden-errors" => tr!("No further error waits behind one that stops the process."),
        "variables/never-set" => tr!("Every variable that is read is set somewhere before."),
        "variables/maybe-unset" => tr!("A variable has a value on every path to a read."),
        "variables/out-of-scope" => tr!("A variable is read only where its value is visible."),
        "variables/overwritten" => tr!("No value is replaced before it is read."),
        "variables/removed-unread" => tr!("No value is removed before it is read."),
        "variables/removed-while-unset" => tr!("Only variables that can have a value are removed."),
        "variables/never-read" => tr!("Every value that is set is read."),
        "variables/race" => tr!("No variable is changed while a parallel branch uses it."),
        "structure/dangling-flow" => tr!("Every sequence flow is connected at both ends."),
        "structure/crossing-flow" => tr!("A sequence flow stays within its pool and its subprocess."),
        "structure/forbidden-flow" => tr!("Sequence flows enter and leave only the elements that allow it."),
        "structure/link-without-target" => tr!("Every link that is thrown is caught."),
        "structure/unattached-boundary" => tr!("Every boundary event is attached to an activity."),
        "structure/duplicate-id" => tr!("No two elements have the same id."),
        "structure/unreachable-node" => tr!("A path leads from a start to every node."),
        "structure/message-flow" => tr!("A message flow joins a sender and a receiver in different pools."),
        "structure/complex-gateway" => tr!("No gateway has a rule of its own that cannot be checked."),
        "structure/empty-model" => tr!("The diagram holds something to check."),
        other => return Catalogue::default().demand(other),
    })
}

/// The steps of a run that people need to see.
pub fn telling_steps(trace: &[TraceStep]) -> Vec<&TraceStep> {
    trace.iter().filter(|step| !step.routine || step.note.is_some()).collect()
}

pub fn step_name(step: &TraceStep) -> &str {
    if step.label.is_empty() { &step.element } else { &step.label }
}

/// The step with its note.
pub fn step(step: &TraceStep) -> String {
    format!("{}{}", step_name(step), step.note.iter().map(|note| format!(" ({note})")).format(""))
}

pub fn evidence(Evidence { element, label, act, certain, elsewhere, .. }: &Evidence) -> String {
    let label = if label.is_empty() { element } else { label };
    match (elsewhere, certain) {
        (true, true) => tr!("Elsewhere, \"{label}\" is {act}", label, act),
        (true, false) => tr!("Elsewhere, \"{label}\" may be {act}", label, act),
        (false, true) => tr!("\"{label}\" is {act}", label, act),
        (false, false) => tr!("\"{label}\" may be {act}", label, act),
    }
}

/// The message, and what can be or has been done about it.
pub fn statements(finding: &Finding) -> impl Iterator<Item = String> {
    let questions = finding.questions.iter().map(|question| format!("{} {question}", tr!("Question:")));
    let code = finding.code.iter().map(|code| format!("{} {code}", tr!("Code:")));
    let repair = finding.repair.iter().map(|repair| format!("{} {repair}", tr!("Repair:")));
    let waiver = finding.waiver.iter().map(ToString::to_string);
    [finding.message.clone()].into_iter().chain(code).chain(questions).chain(repair).chain(waiver)
}

pub fn provisional() -> String {
    tr!("The diagram has a structural error, so the other verdicts are provisional.")
}

/// Why a model has no results.
pub fn unchecked(model: &ModelReport) -> Option<String> {
    match &model.faults[..] {
        [] if model.results.is_empty() => {
            Some(tr!("Not checked: use cases are checked against rules, and none were given."))
        }
        [] => None,
        [fault, ..] => Some(tr!("Not checked: {fault}", fault)),
    }
}
