//! Clauses and verb phrases joined by "or": one of them is so, and the words do not say which.

use std::ops::Range;

use itertools::Itertools;

use super::{Act, Builder};
use crate::language::frame::{Alternative, Link};
use crate::language::syntax::Node;
use crate::language::words::Tag;

impl<'a> Builder<'a> {
    /// For each part, whether "or" ties it to the part before. A comma does so too, in a list that ends with "or".
    pub(super) fn disjunctions(&self, parts: &[&Node]) -> Vec<bool> {
        let mut tied = vec![false; parts.len()];
        let (mut is_list, mut is_wide) = (false, false);
        for at in (1..parts.len()).rev() {
            let gap = &self.words[parts[at - 1].words.end..parts[at].words.start];
            let joiner = gap.iter().find(|word| word.is(Tag::Conjunction) || word.is(Tag::Connective));
            let has_comma = gap.first().is_some_and(|word| word.text == ",");
            tied[at] = match joiner.map(|word| word.text.as_str()) {
                Some("or" | "and/or" | "/") => {
                    // In "signs and pays, or leaves", the signing is in doubt too.
                    is_wide = has_comma;
                    true
                }
                Some("and") => is_list && is_wide && !has_comma,
                Some(_) => false,
                None => is_list && has_comma,
            };
            is_list = tied[at];
        }
        tied
    }

    /// Marks the acts of the parts that are `tied` together. `ranges` has the acts of each part.
    pub(super) fn mark_choices(&self, parts: &[&Node], tied: &[bool], ranges: &[Range<usize>], acts: &mut [Act]) {
        let indices = (0..parts.len()).collect_vec();
        for choice in indices.chunk_by(|_, &next| tied[next]).filter(|choice| choice.len() > 1) {
            let mut texts = Vec::new();
            for &at in choice {
                let (own, acts) = (self.written(parts[at]), &acts[ranges[at].clone()]);
                texts.extend(acts.is_empty().then(|| own.to_owned()));
                for act in acts {
                    texts.extend(act.frame.alternative.as_ref().map_or(vec![own.to_owned()], |it| it.among.clone()));
                }
            }
            let among = texts.into_iter().unique().collect_vec();
            for &at in choice {
                for act in &mut acts[ranges[at].clone()] {
                    let text = act.frame.alternative.take().map_or(self.written(parts[at]).to_owned(), |it| it.text);
                    let means = act.dependents.iter_mut().filter(|(link, _)| *link == Link::Means);
                    for frame in means.map(|(_, it)| &mut it.frame).chain(&mut act.leaves).chain([&mut act.frame]) {
                        frame.alternative = Some(Alternative { text: text.clone(), among: among.clone() });
                    }
                }
            }
        }
    }

    /// The acts of coordinated parts, each part being read by `read`.
    pub(super) fn each_part(
        &mut self,
        parts: &[&Node],
        mut read: impl FnMut(&mut Self, &Node) -> Vec<Act>,
    ) -> Vec<Act> {
        let (mut acts, mut ranges) = (Vec::new(), Vec::new());
        for part in parts {
            let start = acts.len();
            acts.extend(read(self, part));
            ranges.push(start..acts.len());
        }
        self.mark_choices(parts, &self.disjunctions(parts), &ranges, &mut acts);
        acts
    }

    fn written(&self, node: &Node) -> &'a str {
        let words = &self.words[node.words.clone()];
        let span = words.first().zip(words.last()).map(|(first, last)| first.span.start..last.span.end);
        span.and_then(|span| self.text.get(span)).unwrap_or_default()
    }
}
