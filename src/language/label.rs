//! What is particular to BPMN labels: those that are not prose, and those that name an act with a noun.

use super::case::Case;
use super::frame::{Frame, Phrase};
use super::meaning;
use super::parsed::Parsed;
use super::words::{self, Tag};

const OPERATORS: [&str; 7] = ["${", "#{", "==", "!=", "&&", "||", "()"];

/// False for an expression, an identifier or a modelling tool's default name, such as "Service Task 2".
pub fn is_prose(label: &str) -> bool {
    let label = label.trim();
    if label.starts_with('=') || OPERATORS.iter().any(|operator| label.contains(operator)) {
        return false;
    }
    let classes: Vec<_> = label
        .split(|c: char| c.is_whitespace() || "_()".contains(c))
        .filter(|word| word.len() > 1 && !word.contains(|c: char| c.is_ascii_digit()))
        .map(|word| words::function_tags(&word.to_lowercase()))
        .collect();
    let is_notation = classes.iter().all(|word| word.has(Tag::Element) || word.has(Tag::Notation));
    !(is_notation && classes.iter().any(|word| word.has(Tag::Element)))
}

/// The acts that nouns name: "Invoice approval", "Visa check", "Deletion of the account".
///
/// An event named "Credit request" is a message and not an act, so there a noun must show its verb by its ending.
pub fn named_acts(parsed: &Parsed, is_activity: bool) -> Vec<Frame> {
    let name_act = |(phrase, mut frame): (Phrase, Frame)| {
        // "Tax documents" are things, although "document" is a verb.
        let is_singular = phrase.text.to_lowercase().split(' ').any(|word| word == phrase.head);
        frame.verb = verb_named(&phrase.head, is_activity && is_singular)?;
        frame.negated |= phrase.modifiers.iter().any(|word| matches!(word.as_str(), "fail" | "failed" | "missing"));
        let nouns = phrase.modifiers.iter().rposition(|word| words::is_mostly_noun(word));
        let before = nouns.map(|last| {
            let named = &phrase.modifiers[..=last];
            let (head, modifiers) = (named[last].clone(), named[..last].to_vec());
            Phrase { text: named.join(" "), head, modifiers, owner: phrase.owner.clone(), ..Phrase::default() }
        });
        frame.fill(Case::Object, if phrase.of.is_empty() { Vec::from_iter(before) } else { phrase.of });
        Some(frame)
    };
    meaning::fragments(parsed).into_iter().filter_map(name_act).collect()
}

fn verb_named(noun: &str, is_activity: bool) -> Option<String> {
    let is_action = |verb: &str| words::verb_tags(verb).has(Tag::Action);
    if is_action(noun) {
        return is_activity.then(|| noun.to_owned());
    }
    let verb = if noun.ends_with("ing") { words::verb_lemma(noun) } else { words::named_verb(noun)?.to_owned() };
    (is_action(&verb) || is_activity && verb != noun).then_some(verb)
}
