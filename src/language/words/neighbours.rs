//! Weighs a word that may be a noun or a verb by its neighbours.

use super::lexicon;
use super::tag::{Tag, Tags};
use super::word::Word;

const LOCATING: [&str; 5] = ["from", "to", "into", "onto", "with"];
/// These end compounds: "file number", "transfer date".
const PARTICULARS: [&str; 9] = ["number", "date", "detail", "form", "status", "type", "id", "link", "right"];

pub(super) fn weigh_in_context(words: &mut [Word]) {
    let has_articles = words.iter().any(|word| word.is(Tag::Determiner) || word.is(Tag::Possessive));
    join_compounds(words);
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
            // "from mailing list", "a credit scoring model"
            (false, true) => {
                let is_inside = has_articles && is_common_noun(before) && word.is(Tag::Noun) && !word.is(Tag::Saying);
                (LOCATING.contains(&before.text.as_str()) && next.is(Tag::Thing) || is_inside)
                    && ends_compound
                    && !next.is(Tag::Plural)
            }
            // "that the meter readings and bank details were lost"
            (false, false) => {
                let starts_noun = words.get(at + 2).is_some_and(|it| it.is(Tag::Noun) && !it.is(Tag::Third));
                is_common_noun(before)
                    && word.is(Tag::Thing)
                    && word.is(Tag::Plural)
                    && !word.is(Tag::Intransitive)
                    && next.text == "and"
                    && starts_noun
            }
        };
        // "writes in asking for it", "a note saying who we are"
        let opens_message = word.is(Tag::Gerund)
            && (word.is(Tag::Saying) || word.is(Tag::Requesting))
            && !before.is(Tag::Determiner)
            && (next.is(Tag::Interrogative) || ["that", "yes"].contains(&next.text.as_str()) || word.verb == "ask");
        // Where objects have no articles, "and sign contract" is a new act.
        let is_verb = !has_articles
            && before.text == "and"
            && word.is(Tag::Resuming)
            && word.is(Tag::Base)
            && !next.is_closed()
            && !PARTICULARS.contains(&next.noun.as_str());
        if is_noun {
            words[at].lean_to_noun();
        } else if is_verb || opens_message {
            words[at].lean_to_verb();
        }
    }
}

fn is_common_noun(word: &Word) -> bool {
    word.is(Tag::Singular)
        && word.is(Tag::Noun)
        && !word.is(Tag::Party)
        && !word.is(Tag::Governing)
        && word.cost(Tag::Noun.into()) == 0
}

/// Neither half of a listed compound is a verb, except that a label may open with one: "Record card".
fn join_compounds(words: &mut [Word]) {
    for at in 1..words.len() {
        let (first, second) = (&words[at - 1], &words[at]);
        let tags = if second.is(Tag::Noun) { lexicon::compound_tags(&first.text, &second.noun) } else { Tags::NONE };
        // A card reader is no person, and a meter reader is staff.
        if tags.has(Tag::Body) {
            words[at].tags = words[at].tags.without(Tag::Person) | Tag::Body;
        } else if !tags.has(Tag::Compound) {
            words[at].tags |= tags;
        } else {
            words[at].settle_as_noun();
            if at > 1 {
                words[at - 1].settle_as_noun();
            }
        }
    }
}
