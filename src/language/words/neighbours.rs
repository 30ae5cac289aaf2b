//! Weighs a word that may be a noun or a verb by its neighbours.

use super::tag::Tag;
use super::word::Word;

const LOCATING: [&str; 5] = ["from", "to", "into", "onto", "with"];
/// These end compounds: "file number", "transfer date".
const PARTICULARS: [&str; 9] = ["number", "date", "detail", "form", "status", "type", "id", "link", "right"];

pub(super) fn weigh_in_context(words: &mut [Word]) {
    let has_articles = words.iter().any(|word| word.is(Tag::Determiner) || word.is(Tag::Possessive));
    for at in 1..words.len().saturating_sub(1) {
        let (before, word, next) = (&words[at - 1], &words[at], &words[at + 1]);
        let is_listed = before.text == "," || before.is(Tag::Conjunction);
        let ends_compound = next.is(Tag::Singular) && !next.is_closed();
        let is_rare_verb =
            word.is(Tag::Noun) && !word.is(Tag::Action) && !word.is(Tag::Intransitive) && !word.is(Tag::Saying);
        let is_noun = match (is_listed, word.is(Tag::Gerund)) {
            // "and driving behaviour"
            (true, true) => has_articles && ends_compound && !word.is(Tag::Action),
            // "and telephone number", "his profile and rides in a file"
            (true, false) => {
                has_articles && ends_compound && word.is(Tag::Thing) && next.is(Tag::Thing)
                    || is_rare_verb && word.is(Tag::Plural) && next.is(Tag::Preposition) && !next.is(Tag::Particle)
            }
            // "from mailing list"
            (false, true) => {
                LOCATING.contains(&before.text.as_str())
                    && ends_compound
                    && next.is(Tag::Thing)
                    && !next.is(Tag::Plural)
            }
            (false, false) => false,
        };
        // Where objects have no articles, "and sign contract" is a new act.
        let is_verb = !has_articles
            && before.text == "and"
            && word.is(Tag::Resuming)
            && word.is(Tag::Base)
            && !next.is_closed()
            && !PARTICULARS.contains(&next.noun.as_str());
        if is_noun {
            words[at].lean_to_noun();
        } else if is_verb {
            words[at].lean_to_verb();
        }
    }
}
