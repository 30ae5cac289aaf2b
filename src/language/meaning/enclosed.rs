//! Quotations and brackets, which are parsed as texts of their own.

use super::phrase::{Attached, Mention};
use super::{Act, Builder, Discourse, phrases};
use crate::language::frame::Phrase;
use crate::language::parsed::Parsed;
use crate::language::syntax::{Goal, Node};
use crate::language::words::{Tag, Word};

impl Builder<'_> {
    /// Keeps a quoted message, and what it says as a complement.
    pub(super) fn quote(&self, message: &Word, attached: &mut Attached) {
        attached.quoted.push(message.text.clone());
        let acts = self.inside(&message.text, Goal::Situation, |builder, tree| builder.sentence(tree).0);
        attached.complement.extend(acts.into_iter().map(Act::into_complement));
    }

    /// The parts that brackets after a noun list: "details (name, address)".
    pub(super) fn listed_after(&self, noun: &Word) -> Vec<Phrase> {
        let is_part = |it: &Mention| it.tags.has(Tag::Noun) && !it.tags.has(Tag::TimeUnit) && it.phrase.head != "step";
        self.in_brackets(noun, |builder, tree| {
            let mut attached = Attached::default();
            let mut listed = builder.mentions(tree, &[], &mut attached);
            listed.retain(|mention| is_part(mention) && !attached.negated);
            phrases(listed).collect()
        })
    }

    /// The acts of the sentence's remarks in brackets: "(the app logs the visit)".
    pub(super) fn remarks(&self) -> Vec<Act> {
        self.words.iter().flat_map(|word| self.in_brackets(word, |builder, tree| builder.sentence(tree).0)).collect()
    }

    fn in_brackets<T>(&self, after: &Word, read: impl Fn(&mut Builder, &Node) -> Vec<T>) -> Vec<T> {
        after.aside.clone().map(|aside| self.inside(&self.text[aside], Goal::Remark, read)).unwrap_or_default()
    }

    fn inside<T>(&self, text: &str, goal: Goal, read: impl Fn(&mut Builder, &Node) -> Vec<T>) -> Vec<T> {
        if self.is_nested {
            return Vec::new();
        }
        let parsed = Parsed::new(text, goal);
        let mut discourse = Discourse::default();
        let mut found = Vec::new();
        for sentence in parsed.sentences.iter() {
            let mut builder = Builder { is_nested: true, ..Builder::new(&parsed, sentence, &mut discourse) };
            found.extend(read(&mut builder, &sentence.tree));
        }
        found
    }
}
