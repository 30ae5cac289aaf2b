//! A called process is also a model of its own, where it lacks what its callers do before and after it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::explain;
use crate::finding::Verdict;
use crate::model::Model;
use crate::summary::ModelReport;

/// Turns the violations of a called process that none of its callers shares into questions.
pub fn defer_to_callers(models: &[Model], reports: &mut [ModelReport]) {
    let calls = models.iter().enumerate().flat_map(|(at, model)| model.calls().map(move |id| (id, at)));
    let calling: FxHashMap<&str, Vec<usize>> = calls.into_group_map().into_iter().collect();
    let callers_of = |at: usize| {
        let callers = models[at].processes().flat_map(|id| calling.get(id)).flatten().copied();
        callers.filter(|&caller| caller != at).collect_vec()
    };
    let remark =
        tr!("That matters only if the process also runs on its own: where it is called, the rule is not broken.");
    for at in 0..models.len() {
        if !models[at].processes().all(|id| calling.contains_key(id)) {
            continue;
        }
        let outermost = outermost_callers(at, &callers_of);
        let is_kept_by = |caller: usize, check: &str| {
            let result = reports[caller].results.iter().find(|result| result.check == check);
            result.is_some_and(|result| ![Verdict::Violation, Verdict::Unknown].contains(&result.verdict))
        };
        let deferred = reports[at].results.iter().positions(|result| {
            let is_broken = result.verdict == Verdict::Violation && result.provision.is_some();
            is_broken && !outermost.is_empty() && outermost.iter().all(|&caller| is_kept_by(caller, &result.check))
        });
        for position in deferred.collect_vec() {
            let result = &mut reports[at].results[position];
            result.verdict = Verdict::NeedsReview;
            result.findings = result.findings.drain(..).map(|it| explain::as_possible(it, [], [&remark])).collect();
        }
    }
}

/// The models that call this one, directly or not, and that nothing calls.
fn outermost_callers(called: usize, callers_of: &impl Fn(usize) -> Vec<usize>) -> Vec<usize> {
    let (mut seen, mut pending, mut outermost) = (FxHashSet::default(), callers_of(called), Vec::new());
    while let Some(at) = pending.pop() {
        if seen.insert(at) {
            let callers = callers_of(at);
            outermost.extend(callers.is_empty().then_some(at));
            pending.extend(callers);
        }
    }
    outermost
}
