//! Clauses, verb phrases and nouns joined by "or": one of them is so, and the words do not say which.

use std::ops::Range;

use itertools::Itertools;

use super::{Act, Builder};
use crate::language::frame::{Alternative, Link};
use crate::language::syntax::{Node, Role};
use crate::language::words::Tag;

/// Nouns that "or" joins.
pub(in crate::language) struct NounChoice {
    /// Where they stand in the text.
    pub span: Range<usize>,
    /// Each as it would be written alone.
    pub nouns: Vec<String>,
}

impl<'a> Builder<'a> {
    pub(super) fn find_noun_choices(&self, node: &Node, found: &mut Vec<NounChoice>) {
        // In "a right of access or erasure" and "says that she may call or write", both sides are meant.
        let is_listing =
            matches!(node.role, Role::Content | Role::Asked | Role::Relative | Role::Infinitive | Role::Of);
        // Whatever is kept "for sales or research" is kept for either.
        if is_listing || node.role == Role::Pp && matches!(self.word(node).text.as_str(), "for" | "in" | "without") {
            return;
        }
        let parts = node.all(Role::Phrase).collect_vec();
        // "No password or key" denies both.
        if parts.first().is_some_and(|first| self.word(first).text == "no") {
            return;
        }
        let (tied, indices) = (self.disjunctions(&parts), (0..parts.len()).collect_vec());
        for choice in indices.chunk_by(|_, &next| tied[next]).filter(|choice| choice.len() > 1) {
            // What follows a noun is said of all so far, and ends the choice: "name or address *to a firm* or a club".
            let is_shared = |it: &&Node| matches!(it.role, Role::Pp | Role::Infinitive | Role::Relative);
            let closing = choice.iter().skip(1).position(|&at| parts[at].children.iter().any(|it| is_shared(&it)));
            let choice = &choice[..closing.map_or(choice.len(), |at| at + 2)];
            let (first, last) = (parts[choice[0]], parts[choice[choice.len() - 1]]);
            let end = last.children.iter().find(is_shared).map_or(last.words.end, |shared| shared.words.start);
            let span = self.word(first).span.start..self.words[end - 1].span.end;
            let determiner = first.first(Role::Determiner).filter(|it| self.word(it).text != "either");
            let alone = |part: &Node| {
                let own = &self.text[self.word(part).span.start..self.words[part.words.end.min(end) - 1].span.end];
                match determiner.filter(|_| part.first(Role::Determiner).is_none()) {
                    Some(determiner) => format!("{} {own}", self.written(determiner)),
                    None => own.to_owned(),
                }
            };
            found.push(NounChoice { span, nouns: choice.iter().map(|&at| alone(parts[at])).collect() });
        }
        node.children.iter().for_each(|child| self.find_noun_choices(child, found));
    }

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

    pub(super) fn written(&self, node: &Node) -> &'a str {
        let words = &self.words[node.words.clone()];
        let span = words.first().zip(words.last()).map(|(first, last)| first.span.start..last.span.end);
        span.and_then(|span| self.text.get(span)).unwrap_or_default()
    }
}
