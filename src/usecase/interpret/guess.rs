//! The likeliest branch point and ending of a flow that does not state them.

use std::cmp::Reverse;

use itertools::Itertools;

use super::numbering::Numbering;
use crate::usecase::field::Branches;
use crate::usecase::label::Label;
use crate::usecase::layout::DraftFlow;
use crate::usecase::model::{Branch, Flow, Jump, Position, Status, Step, Target, Timing};
use crate::usecase::words::{Words, are_alike, is_among, shared_stems, stems};

const RETRIES: &str = "again|retry|retries|re-enter|re-enters|reenter|reenters|correct|corrects|correctly|resubmit\
    |resubmits|re-prompts|reprompts|fixes|fix|correction|corrections|re-prompt|re-entry|retrying";
const RECOVERIES: &str =
    "successfully|succeeds|completes|continues|proceeds|resumes|resolves|recovers|defaults|fallback";
const FAILURES: &str = "error|errors|fail|fails|failed|failure|cancel|cancels|cancelled|canceled|abort|aborts|abandons\
    |reject|rejects|rejected|denies|denied|refuses|declines|invalid|wrong|incorrect|cannot|can't|unable|unavailable\
    |not|no|doesn't|empty|missing|exits|quits|already|prevent|prevents|insufficient|expired|unchanged\
    |blocked|declined|timeout|rejection|unauthorized|unauthorised";

pub struct Guesser<'a> {
    /// The stems of each step of the main flow.
    main: Vec<Vec<String>>,
    by_system: Vec<bool>,
    /// The last step of the main flow that does something.
    last: usize,
    numbering: &'a Numbering,
}

/// The step that shares most words with a text, if any shares one.
pub fn likeliest_step(steps: &[Step], text: &str) -> Option<usize> {
    best_match(&stems_of(steps), &stems(text))
}

pub fn stems_of(steps: &[Step]) -> Vec<Vec<String>> {
    steps.iter().map(|step| stems(&step.text)).collect()
}

impl Flow {
    /// Whether the flow says that it takes the place of a step, or does that step's work in its own way.
    pub fn stands_in_for(&self, step: &Step) -> bool {
        let wanted = stems(&step.text);
        let redoes = |own: &Step| {
            let is_second_try = [RETRIES, "new|another"].iter().any(|cues| Words::new(&own.text).has(cues));
            wanted.len() > 2 && shared_stems(&wanted, &stems(&own.text)) * 5 >= wanted.len() * 3 && !is_second_try
        };
        Words::new(self.opening()).has("instead") || self.steps.iter().any(redoes)
    }
}

pub fn best_match(steps: &[Vec<String>], wanted: &[String]) -> Option<usize> {
    let scores = steps.iter().map(|step| shared_stems(wanted, step)).enumerate();
    scores.filter(|&(_, score)| score > 0).max_by_key(|&(at, score)| (score, Reverse(at))).map(|(at, _)| at)
}

/// "... asks her to pick another date."
fn asks_for_another(step: &str) -> bool {
    let words = Words::new(step);
    let asks = words.position(0..words.len(), "asks|asked|prompts|prompted|suggests|requests");
    let wanted = ["another|different|valid", "enter|choose|select ?a new"];
    asks.is_some_and(|asks| (asks..words.len()).any(|at| words.any_phrase(at, &wanted).is_some()))
}

/// The "2" of "No boat (2)" or "[2] No boat".
fn bracketed_number(opening: &str) -> Option<Label> {
    let words = Words::new(opening);
    let mut ends = [0, words.len().saturating_sub(3)].into_iter();
    ends.find_map(|at| Label::parse(words.written(at + 1)).filter(|_| words.is(at, "(|[") && words.is(at + 2, ")|]")))
}

/// What is "unavailable" comes to light where availability is checked.
fn with_opposites(text: &str) -> String {
    const DENIED: &str = "available|successful|authorised|authorized|registered|confirmed|verified|paid|supported|valid\
        |correct|complete|sufficient|eligible|active";
    let lower = text.to_lowercase();
    let words = lower.split(|sign: char| !sign.is_alphabetic());
    let opposites = words.filter_map(|word| word.strip_prefix("un").or_else(|| word.strip_prefix("in")));
    [text].into_iter().chain(opposites.filter(|word| is_among(word, DENIED))).join(" ")
}

impl<'a> Guesser<'a> {
    pub fn new(main: &[Step], numbering: &'a Numbering) -> Self {
        let last = main.iter().rposition(|step| step.clauses.iter().any(|clause| !clause.act.is_empty())).unwrap_or(0);
        let by_system = main.iter().map(|step| Words::new(&step.text).starts_with_system(0)).collect();
        Self { main: stems_of(main), by_system, last, numbering }
    }

    pub fn branch(&self, flow: &Flow, draft: &DraftFlow, stated: Option<Branch>) -> Branch {
        let first = flow.steps.first().map(|step| stems(&step.text)).unwrap_or_default();
        let assumed = |timing, step, status| Branch { timing, steps: vec![self.numbering.position(0, step)], status };
        let status = match stated {
            Some(stated) if stated.status == Status::Understood => {
                let is_retold = matches!(stated.steps.as_slice(), [step] if step.flow == 0 && step.step == 0 && self.starts_over(flow));
                return Branch {
                    timing: if is_retold && stated.timing == Timing::At { Timing::Instead } else { stated.timing },
                    ..stated
                };
            }
            Some(_) => Status::Unread,
            None => Status::Assumed,
        };
        let main_step = |label: &Label| self.numbering.step_in(0, &label.parts[..1]).map(|step| step.step);
        let numbered_on = draft.steps.first().and_then(|step| step.label.as_ref()).filter(|label| label.is_numeric());
        let numbered_on = numbered_on.filter(|label| !label.is_simple() || label.first_number() > Some(1));
        let own_number = draft.label.as_ref().filter(|label| label.is_numeric() && !draft.counted);
        if self.retells(&first, 0) && status == Status::Assumed {
            assumed(Timing::Instead, 0, Status::Understood)
        } else if let Some((label, step)) = own_number
            .or(numbered_on)
            .filter(|_| !draft.counted || draft.label.is_none())
            .and_then(|label| Some((label, main_step(label)?)))
        {
            assumed(if label.is_simple() { Timing::Instead } else { Timing::At }, step, status)
        } else if let Some(step) = bracketed_number(flow.opening()).as_ref().and_then(main_step) {
            assumed(Timing::At, step, status)
        } else if let Some(step) = (1..self.main.len()).find(|&step| self.retells(&first, step)) {
            assumed(Timing::Instead, step, status)
        } else {
            let opening =
                flow.name.iter().chain(&flow.condition).chain(flow.steps.first().map(|step| &step.text)).join(" ");
            // Of steps that fit equally well, one of the system's is where a thing comes to light.
            let wanted = stems(&with_opposites(&opening));
            let fit = |&at: &usize| (shared_stems(&wanted, &self.main[at]), self.by_system[at], Reverse(at));
            let best = (0..self.main.len()).max_by_key(fit).filter(|at| fit(at).0 > 0);
            assumed(Timing::At, best.unwrap_or(self.last), status)
        }
    }

    /// Whether a flow's first step says the same as a step of the main flow.
    fn retells(&self, first: &[String], step: usize) -> bool {
        self.main.get(step).is_some_and(|main| are_alike(first, main))
    }

    /// Whether a flow tells the story from its beginning, though its first step may be the one that differs.
    fn starts_over(&self, flow: &Flow) -> bool {
        flow.steps.iter().take(2).enumerate().any(|(at, step)| self.retells(&stems(&step.text), at))
    }

    /// The step of "... lets her mend it (step 3)."
    fn cited_at_end(&self, flow: &Flow) -> Option<Position> {
        let words = Words::new(&flow.steps.last()?.text);
        let (label, end) = Label::cited(&words, words.find(&["( step"])?.end)?;
        words.ends_at(end).then(|| self.numbering.step_in(0, &label.parts))?
    }

    pub fn ending(&self, flow: &Flow, kind: Branches, branch: &Branch, retells: bool) -> Jump {
        if let Some(step) = self.cited_at_end(flow) {
            return Jump { to: Target::Step(step), status: Status::Assumed, or: vec![Target::Failure, Target::Onward] };
        }
        let says = |text: &String, cues| Words::new(text).has(cues);
        let blocks = |text: &String| Words::new(text).find(&["system blocks"]).is_some();
        let asks_again =
            flow.steps.iter().rev().take(2).any(|step| says(&step.text, RETRIES) || asks_for_another(&step.text));
        // A setback early in a long flow says little about its end.
        let last_steps = flow.steps.iter().rev().take(3);
        let mut texts = flow.name.iter().chain(&flow.condition).chain(last_steps.map(|step| &step.text));
        let fails = kind == Branches::Exceptions || texts.any(|text| says(text, FAILURES) || blocks(text));
        let recovers = flow.steps.last().is_some_and(|step| {
            says(&step.text, RECOVERIES) && !says(&step.text, FAILURES) && !says(&step.text, "can|may|must|if|or")
        });
        let at_end =
            !branch.steps.is_empty() && branch.steps.iter().all(|step| step.flow == 0 && step.step >= self.last);
        let first = flow.steps.first().map(|step| stems(&step.text)).unwrap_or_default();
        let (to, or) = match () {
            () if recovers && fails => (Target::Onward, vec![Target::Failure, Target::Retry]),
            () if asks_again => (Target::Retry, vec![Target::Failure, Target::Onward]),
            () if fails => (Target::Failure, vec![Target::Onward]),
            () if at_end || self.retells(&first, 0) => (Target::Success, vec![Target::Failure]),
            () if retells => (Target::Success, vec![Target::Failure, Target::Onward]),
            () => (Target::Onward, vec![Target::Failure]),
        };
        Jump { to, status: Status::Assumed, or }
    }
}
