//! From the rulings on a rule's instances to one finding for each step.

use indexmap::IndexMap;
use itertools::Itertools;

use super::verdict::Ruling;
use crate::finding::{Finding, Verdict};

/// The findings that have the rule's verdict, shortest scenario first; and what a violation leaves open elsewhere.
pub fn findings(rulings: Vec<Ruling>, verdict: Verdict, most: usize) -> (Vec<Finding>, Vec<Finding>) {
    let counts = |own: Verdict| own == verdict || (verdict == Verdict::Violation && own <= Verdict::Unknown);
    let found = rulings.into_iter().filter_map(|(own, finding)| Some((own, finding.filter(|_| counts(own))?)));
    let mut steps = IndexMap::new();
    for (own, mut finding) in found.sorted_by_key(|(own, finding)| (*own, finding.trace.len())) {
        // A step that fails for several parties or things is shown once, but a waiver covers only those.
        let values = finding.bindings.iter().map(|(name, value)| format!("{name}={value}")).join(",");
        let details = std::mem::take(&mut finding.particulars).into_iter().map(|detail| format!("{values}: {detail}"));
        let (particulars, is_of_whole_model) =
            (details.chain([values.clone()]).collect_vec(), finding.is_of_whole_model);
        let step = (finding.element.clone(), finding.location.as_ref().map(|location| location.file.clone()));
        let (triggers, slowest) = (std::mem::take(&mut finding.triggers), finding.slowest);
        let (first, shown) = steps.entry(step).or_insert((own, finding));
        shown.triggers.extend(triggers);
        if *first == own {
            shown.particulars.extend(particulars);
            shown.slowest = shown.slowest.max(slowest);
            shown.is_of_whole_model |= is_of_whole_model;
        }
    }
    let (mut findings, mut outranked) = (Vec::new(), Vec::new());
    for (own, finding) in steps.into_values() {
        if own == verdict {
            findings.push(finding);
        } else {
            outranked.push(Finding { verdict: Some(own), ..finding });
        }
    }
    findings.truncate(most);
    outranked.truncate(most);
    (findings, outranked)
}
