//! The open questions of a model, each once. One step that cannot be read may hold up dozens of rules.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use serde::Serialize;

use crate::finding::{CheckResult, Finding, Verdict};

/// All that is asked about one step, or one question that is about no step.
#[derive(Default, Serialize)]
pub struct Question<'a> {
    step: Option<&'a str>,
    /// Each as it is shown, and as its answer is saved.
    asks: Vec<(&'a String, &'a String)>,
    /// Each check that waits for it, with the first of its findings that does.
    holds_up: Vec<[usize; 2]>,
}

/// Those that hold up the most come first. `results` come with the places of their checks.
pub fn of<'a>(results: impl Iterator<Item = (usize, &'a CheckResult)>) -> Vec<Question<'a>> {
    let mut waiting = IndexMap::<_, Vec<[usize; 2]>>::new();
    let mut labels = IndexSet::new();
    for (check, result) in results {
        for (nth, finding) in
            result.findings.iter().enumerate().filter(|(_, it)| result.verdict_of(it) == Verdict::NeedsReview)
        {
            finding.questions_with_keys().for_each(|ask| waiting.entry(ask).or_default().push([check, nth]));
            labels.extend(labels_in(finding));
        }
    }
    let mut questions = IndexMap::<&str, Question<'_>>::new();
    for (ask, waiting) in waiting {
        let step = quotations(ask.1).filter(|quoted| labels.contains(quoted)).max_by_key(|quoted| quoted.len());
        let question = questions.entry(step.unwrap_or(ask.1)).or_insert(Question { step, ..Question::default() });
        question.asks.push(ask);
        question.holds_up.extend(waiting);
    }
    for question in questions.values_mut() {
        question.holds_up.sort_unstable();
        question.holds_up.dedup_by_key(|[check, _]| *check);
    }
    questions.into_values().sorted_by_key(|question| Reverse(question.holds_up.len())).collect()
}

fn labels_in(finding: &Finding) -> impl Iterator<Item = &str> {
    let labels = finding.matches.iter().map(|it| &it.label).chain(finding.trace.iter().map(|it| &it.label));
    labels.map(|label| label.trim_end_matches('.')).filter(|label| !label.is_empty())
}

/// What may be quoted. An apostrophe looks like a closing mark, so each mark is paired with several later ones.
fn quotations(ask: &str) -> impl Iterator<Item = &str> {
    const MOST_MARKS: usize = 12;
    let marks = ask.match_indices(['\'', '"']).map(|(at, _)| at).take(MOST_MARKS).collect_vec();
    marks.into_iter().tuple_combinations().map(|(open, close)| ask[open + 1..close].trim_end_matches('.'))
}
