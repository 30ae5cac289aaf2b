//! What the words around a pronoun or a noun show about who or what is meant.

use super::Builder;
use super::discourse::Position;
use super::phrase::Mention;
use crate::language::frame::Phrase;
use crate::language::syntax::{Node, Role};
use crate::language::words::{Tag, Tags, Word};

/// After "it is", these speak of the matter in hand and not of a thing.
const SETTLED: [&str; 9] = ["done", "sorted", "dealt", "all", "time", "possible", "necessary", "likely", "unlikely"];
/// These do so before an infinitive: "it is easy to stop".
const JUDGED: [&str; 8] = ["ok", "okay", "fine", "easy", "hard", "safe", "lawful", "impossible"];

impl Builder<'_> {
    /// What the pronoun of `node` stands for. Empty if nothing, or if that is not known.
    pub(super) fn referents(&mut self, node: &Node, parent: &Node, subject: &[Mention]) -> Vec<Mention> {
        let (pronoun, rest) = (self.word(node).text.as_str(), &self.words[node.words.end..]);
        if pronoun == "it" && parent.role == Role::Subject && is_empty_subject(rest) {
            return Vec::new();
        }
        let position = self.position(node, parent);
        self.discourse.resolve(pronoun, position, subject, rest)
    }

    fn position(&self, node: &Node, parent: &Node) -> Position {
        let verb = parent.words.start.checked_sub(1).map(|at| &self.words[at]);
        let (pronoun, next) = (self.word(node).text.as_str(), &self.words[parent.words.end]);
        let more_follows = next.is(Tag::Determiner) || next.is(Tag::Interrogative) || next.is(Tag::Possessive);
        let addresses = verb.is_some_and(|it| {
            it.is(Tag::Informing) || matches!(it.verb.as_str(), "tell" | "ask" | "require" | "direct" | "bind")
        });
        // In "it is stored" and "has it stored", "it" is something handled, although it is the subject.
        let is_handled = || {
            is_described(&self.words[node.words.end..], pronoun == "it")
                || next.is(Tag::Participle)
                    && verb.is_some_and(|it| it.is(Tag::Have) || it.is(Tag::Get) || it.verb == "want")
        };
        // "has it sign a contract", "offers them solar panels"
        let is_caused = verb.is_some_and(|it| it.is(Tag::Have) || it.is(Tag::Letting))
            && next.is(Tag::Base)
            && next.is(Tag::Action);
        let is_given = verb.is_some_and(|it| it.is(Tag::Giving))
            && (more_follows || next.cost(Tag::Noun.into()) == 0 && next.is(Tag::Noun));
        match parent.role {
            Role::Subject if matches!(pronoun, "it" | "they" | "them") && is_handled() => Position::Object,
            Role::Subject => Position::Subject,
            Role::Pp if matches!(self.word(parent).text.as_str(), "to" | "from") => Position::Recipient,
            Role::Object if addresses || is_caused || is_given => Position::Addressee,
            Role::Object if more_follows || verb.is_some_and(|it| it.is(Tag::Telling) && !it.is(Tag::Giving)) => {
                Position::Recipient
            }
            _ => Position::Object,
        }
    }

    /// The tags of a noun, with what its sentence shows: whether it can act, and whether it is staff.
    pub(super) fn standing(&self, node: &Node, head: &Word, phrase: &Phrase, is_subject: bool) -> Tags {
        let tags = if is_subject && head.is(Tag::MaybePerson) { head.tags | Tag::Person } else { head.tags };
        let opener = self.word(node).text.as_str();
        let may_be_staff = tags.has(Tag::Person) && !tags.has(Tag::Served);
        let rest = &self.words[node.words.end..];
        let attends = || {
            rest[0].is(Tag::Clerical) && self.discourse.serves_another(phrase)
                || opener == "the" && is_service(rest) && self.discourse.knows_served()
        };
        // "Our shipper" is never the one served, and "a nurse" who turns to us is.
        if may_be_staff && (is_subject && attends() || opener == "our" && head.is(Tag::Singular)) {
            tags | Tag::Staff
        } else if is_subject && matches!(opener, "a" | "an") && self.words.iter().any(|word| word.text == "us") {
            tags.without(Tag::Staff)
        } else {
            tags
        }
    }
}

/// Whether the words after a subject tell of something that people do not do for themselves.
fn is_service(rest: &[Word]) -> bool {
    let [verb, next, ..] = rest else { return false };
    let asks_someone =
        verb.verb == "ask" && (next.is(Tag::Interrogative) || next.is(Tag::Pronoun) && next.text != "us");
    let gives = verb.is(Tag::Giving)
        && matches!(next.text.as_str(), "him" | "her")
        && rest.get(2).is_some_and(|it| it.is(Tag::Determiner));
    gives
        || verb.is(Tag::Third) && verb.is(Tag::Action) && !verb.is(Tag::Voluntary) && next.text != "us"
        || asks_someone
}

/// The words after a form of "be" that opens `rest`, without auxiliaries and adverbs.
fn after_be(rest: &[Word]) -> Option<&[Word]> {
    let is_filler = |word: &Word| {
        [Tag::Modal, Tag::Have, Tag::Adverb].iter().any(|&tag| word.is(tag)) && word.cost(Tag::Adverb.into()) == 0
    };
    let (verb, rest) = rest[rest.iter().position(|word| !is_filler(word))?..].split_first()?;
    verb.is(Tag::Be).then(|| &rest[rest.iter().take_while(|word| is_filler(word)).count()..])
}

/// Whether the words after a subject say what is done to it, or (`or_state`) what it is.
fn is_described(rest: &[Word], or_state: bool) -> bool {
    let is_handling = |it: &Word| it.is(Tag::Participle) && !it.is(Tag::Telling) && !it.is(Tag::Informing);
    after_be(rest).is_some_and(|said| or_state || said.first().is_some_and(is_handling))
}

/// Whether "it" before these words stands for nothing: "it is really him", "it is done", "it is clear that".
fn is_empty_subject(rest: &[Word]) -> bool {
    let Some([first, second, ..]) = after_be(rest) else { return false };
    let is_someone = matches!(first.text.as_str(), "him" | "them" | "me" | "you" | "he" | "she")
        || first.text == "her" && !second.is(Tag::Noun)
        || first.text == "the" && second.is(Tag::Person);
    let is_found = first.is(Tag::Saying)
        && first.is(Tag::Participle)
        && !first.is(Tag::Moving)
        && rest.iter().any(|it| it.text == "that" || it.text == "whether");
    is_someone
        || is_found
        || SETTLED.contains(&first.text.as_str())
        || first.is(Tag::Adjective)
            && (second.text == "that" || second.text == "to" && JUDGED.contains(&first.text.as_str()))
            && !first.is(Tag::Participle)
}
