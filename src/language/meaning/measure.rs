//! Finds the durations and the age that belong to one verb.

use super::Builder;
use super::clause::Context;
use super::phrase::Mention;
use crate::language::frame::Frame;
use crate::language::quantity::{age_in, durations_in};
use crate::language::syntax::{Node, Role};
use crate::language::words::{self, Tag, Word};

impl<'a> Builder<'a> {
    pub(super) fn measure(&self, node: &Node, context: &Context<'a>, frame: &mut Frame) {
        let mut own = context.words.clone();
        self.own_words(node, &mut own);
        let asides = own.iter().filter_map(|word| word.aside.clone());
        let in_brackets: Vec<Word> = asides.flat_map(|aside| words::words(&self.text[aside])).collect();
        own.extend(&in_brackets);
        frame.durations = durations_in(&own);

        let has_age =
            |it: &Mention| it.tags.has(Tag::Person) || matches!(it.phrase.head.as_str(), "he" | "she" | "age");
        frame.age = age_in(&own, frame.verb == "be" && context.subject.iter().any(has_age) && self.says_a_number(node));
    }

    /// "is 14" and "is under 14", as opposed to "is in room 14".
    fn says_a_number(&self, node: &Node) -> bool {
        let compares =
            |word: &Word| word.is(Tag::Degree) || matches!(word.text.as_str(), "below" | "above" | "between");
        match node.first(Role::Attribute).and_then(|attribute| attribute.first(Role::Phrase)) {
            Some(phrase) => self.child_word(phrase, Role::Head).is_some_and(|head| head.is(Tag::Number)),
            None => self.child_word(node, Role::Pp).is_some_and(compares),
        }
    }

    /// Appends the words of a node that belong to no verb inside it.
    pub(super) fn own_words(&self, node: &Node, own: &mut Vec<&'a Word>) {
        let mut at = node.words.start;
        for child in &node.children {
            own.extend(&self.words[at..child.words.start]);
            at = child.words.end;
            if !matches!(child.role, Role::Predicate | Role::Passive | Role::Clause | Role::Relative) {
                self.own_words(child, own);
            }
        }
        own.extend(&self.words[at..node.words.end]);
    }
}
