//! What needs review, by question: one unread step can hold up twenty rules.

use std::cmp::Reverse;
use std::fmt::{self, Formatter};

use indexmap::IndexMap;
use itertools::Itertools;

use super::finding::{Part, Place};
use super::names;
use crate::finding::{CheckResult, Finding};
use crate::report::terminal::{FAINT, Plain, STRONG};

/// The findings that wait for one question.
pub struct HoldUp<'a> {
    question: &'a str,
    waiting: Vec<(&'a CheckResult, &'a Finding)>,
}

/// Takes out each finding that shares a question with another. It goes under the one that holds up the most.
pub fn take_shared<'a>(parts: &mut Vec<Part<'a>>) -> Vec<HoldUp<'a>> {
    let mut shared = Vec::new();
    loop {
        let mut counts = IndexMap::<&str, usize>::new();
        for question in parts.iter().flat_map(|part| &part.findings).flat_map(|finding| &finding.questions) {
            *counts.entry(question).or_default() += 1;
        }
        let most = counts.into_iter().filter(|&(_, count)| count > 1).min_by_key(|&(_, count)| Reverse(count));
        let Some((question, _)) = most else { return shared };
        let mut waiting = Vec::new();
        parts.retain_mut(|Part { result, findings }| {
            let asking = findings.extract_if(.., |finding| finding.questions.iter().any(|it| it == question));
            waiting.extend(asking.map(|finding| (*result, finding)));
            !findings.is_empty()
        });
        shared.push(HoldUp { question, waiting });
    }
}

impl HoldUp<'_> {
    pub fn write(&self, out: &mut Formatter<'_>) -> fmt::Result {
        writeln!(out, "\n  {STRONG}{} {}{STRONG:#}", tr!("Question:"), Plain(self.question))?;
        let mut places = IndexMap::<String, Vec<&str>>::new();
        for (result, finding) in &self.waiting {
            places.entry(Place(finding).to_string()).or_default().push(&result.check);
        }
        match self.waiting.iter().map(|(result, _)| &result.check).unique().count() {
            1 => writeln!(out, "  {}", tr!("It holds up 1 rule:"))?,
            count => writeln!(out, "  {}", tr!("It holds up {count} rules:", count))?,
        }
        for (place, checks) in places {
            writeln!(out, "    {place}")?;
            names(checks, "      ", out)?;
        }
        let others = self.waiting.iter().flat_map(|(_, finding)| &finding.questions).filter(|it| *it != self.question);
        others
            .unique()
            .try_for_each(|other| writeln!(out, "    {FAINT}{} {}{FAINT:#}", tr!("Also open:"), Plain(other)))
    }
}
