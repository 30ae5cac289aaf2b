//! From trees to frames.

mod cases;
mod choice;
mod clause;
mod dependent;
mod discourse;
mod enclosed;
mod hedge;
mod measure;
mod phrase;
mod predicate;
mod reference;

pub(super) use choice::NounChoice;
pub(super) use discourse::Discourse;
pub(super) use phrase::caption;

pub use hedge::tells_completion;

use self::phrase::{Attached, Mention};
use super::frame::{Frame, Link, Phrase, Reading, Subordinate};
use super::parsed::{Parsed, Sentence};
use super::syntax::{Node, Role};
use super::words::{Tag, Word, verb_tags};

/// A text with fewer words than this is a caption, not a sentence that could not be read.
const SHORTEST_SENTENCE: usize = 4;

/// What a text states. Its questions state nothing.
pub(super) fn statements(parsed: &Parsed, discourse: &mut Discourse) -> Reading {
    read(parsed, discourse, |sentence| !sentence.asks)
}

/// What a question would state if the answer were yes.
pub(super) fn questions(parsed: &Parsed, discourse: &mut Discourse) -> Reading {
    read(parsed, discourse, |_| true)
}

/// The noun phrases of a text parsed as a name.
pub(super) fn names(parsed: &Parsed) -> Vec<Phrase> {
    let mut discourse = Discourse::default();
    let mut names = Vec::new();
    for sentence in parsed.sentences.iter() {
        let mut builder = Builder::new(parsed, sentence, &mut discourse);
        names.extend(phrases(builder.mentions(&sentence.tree, &[], &mut Attached::default())));
    }
    names
}

/// The noun phrases that stand outside any clause, each with a verbless frame for the phrases that follow it.
pub(super) fn fragments(parsed: &Parsed) -> Vec<(Phrase, Frame)> {
    let mut discourse = Discourse::default();
    let mut fragments = Vec::new();
    for sentence in parsed.sentences.iter() {
        let mut builder = Builder::new(parsed, sentence, &mut discourse);
        for node in sentence.tree.all(Role::Fragment) {
            let mut attached = Attached::default();
            let mentions = builder.mentions(node, &[], &mut attached);
            let mut frame = Frame { negated: attached.negated, ..Frame::default() };
            attached.obliques.into_iter().for_each(|oblique| cases::assign_oblique(&mut frame, oblique, true));
            fragments.extend(phrases(mentions).map(|phrase| (phrase, frame.clone())));
        }
    }
    fragments
}

/// The nouns that "or" joins in the main and subordinate clauses.
pub(super) fn noun_choices(parsed: &Parsed) -> Vec<NounChoice> {
    let (mut discourse, mut choices) = (Discourse::default(), Vec::new());
    for sentence in parsed.sentences.iter() {
        Builder::new(parsed, sentence, &mut discourse).find_noun_choices(&sentence.tree, &mut choices);
    }
    choices
}

pub(super) fn is_state(frame: &Frame) -> bool {
    verb_tags(&frame.verb).has(Tag::Stative)
}

fn read(parsed: &Parsed, discourse: &mut Discourse, counts: fn(&Sentence) -> bool) -> Reading {
    let mut reading = Reading { unread: parsed.is_foreign, ..Reading::default() };
    for sentence in parsed.sentences.iter().filter(|sentence| counts(sentence)) {
        let mut builder = Builder::new(parsed, sentence, discourse);
        let (acts, loose) = builder.sentence(&sentence.tree);
        if reading.hedge.is_none() && !acts.is_empty() {
            reading.hedge = builder.hedge(&sentence.tree).map(str::to_owned);
        }
        reading.unread |= is_unreadable(sentence, &acts, &loose);
        let last_so_far = reading.frames.len().saturating_sub(1);
        add_dependents(&mut reading, last_so_far, loose, None);
        for Act { frame, is_state, leaves, dependents } in acts {
            reading.states.extend(leaves);
            if is_state { &mut reading.states } else { &mut reading.frames }.push(frame);
            let main = reading.frames.len().saturating_sub(1);
            add_dependents(&mut reading, main, dependents, None);
        }
    }
    reading
}

/// What depends on a clause that is only supposed or aimed at is no more certain than that clause.
fn add_dependents(reading: &mut Reading, main: usize, dependents: Vec<(Link, Act)>, unreal: Option<Link>) {
    for (link, act) in dependents {
        let link = unreal.unwrap_or(link);
        reading.subordinate.push(Subordinate { link, main, frame: act.frame });
        add_dependents(reading, main, act.dependents, matches!(link, Link::Condition | Link::Purpose).then_some(link));
    }
}

/// Whether a sentence may hold an act that its reading lacks.
fn is_unreadable(sentence: &Sentence, acts: &[Act], loose: &[(Link, Act)]) -> bool {
    let is_word = |word: &&Word| word.text.len() > 1 && !word.is(Tag::Code) && !word.is(Tag::Number);
    let mut skipped = sentence.tree.all(Role::Skipped).map(|node| &sentence.words[node.words.start]);
    let is_lost = match (acts, loose) {
        ([], []) => skipped.next().is_some(),
        // A noun with a relative clause and no main verb is likelier a sentence misread than a name.
        ([], _) if loose.iter().all(|(link, _)| *link == Link::Background) => {
            sentence.words.len() > 2 * SHORTEST_SENTENCE
        }
        _ => skipped.any(|word| word.is(Tag::Action)),
    };
    is_lost && sentence.words.iter().filter(is_word).count() >= SHORTEST_SENTENCE
}

fn phrases(mentions: Vec<Mention>) -> impl Iterator<Item = Phrase> {
    mentions.into_iter().map(|mention| mention.phrase)
}

/// A frame with the clauses that depend on it.
#[derive(Clone, Default)]
struct Act {
    frame: Frame,
    is_state: bool,
    /// The state that the act leaves: "is logged in".
    leaves: Option<Frame>,
    dependents: Vec<(Link, Act)>,
}

impl Act {
    /// The act as a complement. Nothing in a complement is asserted, so its dependents stay inside it.
    fn into_complement(self) -> Frame {
        let mut frame = self.frame;
        frame.complement.extend(self.dependents.into_iter().map(|(_, act)| act.into_complement()));
        frame
    }
}

/// Walks the tree of one sentence in the order written, so that pronouns see what came before them.
struct Builder<'a> {
    text: &'a str,
    words: &'a [Word],
    discourse: &'a mut Discourse,
    /// Inside a quotation or brackets, where further ones are not opened.
    is_nested: bool,
}

impl<'a> Builder<'a> {
    fn new(parsed: &Parsed<'a>, sentence: &'a Sentence, discourse: &'a mut Discourse) -> Builder<'a> {
        discourse.begin_sentence();
        Builder { text: parsed.text, words: &sentence.words, discourse, is_nested: false }
    }

    fn word(&self, node: &Node) -> &'a Word {
        &self.words[node.words.start]
    }

    /// The word that a child with this role starts with.
    fn child_word(&self, node: &Node, role: Role) -> Option<&'a Word> {
        node.first(role).map(|child| self.word(child))
    }
}
