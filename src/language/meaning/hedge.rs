//! Words around an act that may limit when it is done.
//!
//! The lists here hold what is known to be harmless. Anything else is a possible hedge, so that a wording which nobody
//! foresaw raises a question instead of passing as certain.

use super::Builder;
use crate::language::syntax::{Node, Role};
use crate::language::words::{Tag, Word};

/// Adverbs that say how or in what order, and not whether.
const PLAIN_ADVERBS: &str = "also then now just still already again always soon later first next finally lastly too very \
    here there instead otherwise thus therefore hence however meanwhile afterwards afterward together away back \
    even ever else either both once twice please online offline overnight anyway aloud alone forever beforehand so \
    at_once all_the_same right_away straight_away for_good free_of_charge for_free in_turn in_advance in_person in_full \
    in_writing as_well as_usual as_soon_as_possible asap etc in_parallel at_any_time on_time in_time up down out off \
    home abroad not_only exactly more for_example for_instance today forward \
    accordingly actively additionally alphabetically anonymously asynchronously automatically briefly carefully clearly \
    completely conspicuously correctly digitally directly electronically explicitly expressly formally freely fully \
    immediately individually initially instantly internally irreversibly knowingly locally manually orally permanently \
    personally physically plainly politely previously privately prominently promptly properly publicly quickly \
    remotely safely securely separately silently simply simultaneously subsequently successfully temporarily verbally \
    visually voluntarily originally nevertheless nonetheless regardless outright indefinitely solely everywhere urgently \
    thereupon thereafter from_then_on from_now_on from_that_point from_that_point_on at_first at_last in_closing in_bulk \
    there_and_then to_begin_with to_start_with in_the_meantime in_the_end at_the_outset as_before as_normal as_planned \
    in_any_case afresh lawfully elsewhere somewhere_else externally quietly secretly openly duly \
    continuously going_forward for_ever in_addition in_return once_again once_more by_mistake";
/// Prepositions that give a party, a thing, a means or an order in time.
const PLAIN_PREPOSITIONS: &str = "to toward towards from into onto out_of off of about concerning regarding re related_to \
    with_regard_to with_respect_to with together_with along_with alongside via using by by_means_of through within after \
    before prior_to until till no_later_than not_later_than ahead_of as as_part_of including such_as e.g. eg i.e. ie \
    namely like without not never instead_of rather_than in_place_of in_addition_to on_behalf_of against between among \
    across around along beside next_to near behind in_front_of below above beneath inside than plus regardless_of \
    irrespective_of with_or_without despite in_response_to throughout because_of due_to thanks_to as_a_result_of incl";
/// Prepositions that give a place or a purpose ("on the form"), but as well an occasion ("on weekdays").
const TWO_SIDED: &str = "in on at for under over during upon outside";
/// After those, nouns that say how or why.
const MANNERS: &str = "language english sentence word term detail print bold purpose reason advance total";
/// After "on" or "over", nouns that say by what means.
const MEDIA: &str = "file paper connection channel line network tablet hold record slip duty";
/// After "for", plurals that give a purpose and not a kind of case.
const AIMS: &str = "mailing campaign advert advertisement ad offer promotion newsletter statistic analytics study";
/// Nouns that give an occasion or a degree after any preposition.
const OCCASIONS: &str = "discretion occasion absence convenience extent probability luck emergency";
/// Participles that work as conjunctions, and verbs that leave their infinitive undone.
const SUPPOSING: &str = "provided providing given assuming permitting";
const PROPOSING: &str = "offer promise propose";
/// Conjunctions after which the main act is done whatever the clause says.
const PLAIN_SUBORDINATORS: &str = "after before once as_soon_as until till while whilst because as since although though \
    even_though even_if even_when whereas so_that such_that now_that";

fn is_in(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|known| known == word)
}

/// Whether a clause only says that the work before it is over: "when done", "when she has finished", "on completion".
pub fn tells_completion(clause: &str) -> bool {
    let clause = clause.to_lowercase();
    let words: Vec<&str> = clause.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["when", "done" | "finished" | "ready" | "complete" | "completed"] | ["on" | "upon", "completion"] => true,
        ["when", ref subject @ .., "is" | "are" | "has" | "have", "done" | "finished"] => {
            subject.len() <= 2 && !subject.contains(&"no")
        }
        _ => false,
    }
}

impl<'a> Builder<'a> {
    /// The first words of a sentence that may keep its act from being done every time.
    pub(super) fn hedge(&self, tree: &Node) -> Option<&'a str> {
        // "... - not mandatory"
        let is_afterthought = |part: &&Node| part.role == Role::Clause && part.first(Role::Attribute).is_some();
        let afterthought = tree.children.iter().skip(1).find(is_afterthought);
        let is_last = |pair: &[Word]| {
            (pair[0].text == "only" || is_in(SUPPOSING, &pair[0].text) && pair[0].is(Tag::Gerund))
                && (pair[1].is(Tag::End) || pair[1].is(Tag::Punctuation))
        };
        let closing = || self.words.windows(2).find(|pair| is_last(pair)).map(|pair| pair[0].text.as_str());
        afterthought.or_else(|| self.hedge_under(tree)).map(|node| self.written(node)).or_else(closing)
    }

    fn hedge_under<'n>(&self, node: &'n Node) -> Option<&'n Node> {
        node.children.iter().find_map(|child| {
            let word = self.word(child);
            let is_hedge = match child.role {
                Role::Relative
                    if is_in(SUPPOSING, &word.text) && !self.words[child.words.start + 1].is(Tag::Preposition) =>
                {
                    child.words.len() > 1
                        || self.words[child.words.end].is(Tag::Pronoun)
                        || self.words[child.words.end].is(Tag::Determiner)
                }
                // Whoever "signs, promising to pay" does sign.
                Role::Verb => {
                    is_in(PROPOSING, &word.verb) && !word.is(Tag::Gerund) && node.first(Role::Infinitive).is_some()
                }
                Role::Aux => word.text == "would",
                // What is said, aimed at or true of a noun has conditions of its own.
                Role::Content | Role::Asked | Role::Relative | Role::Infinitive | Role::Listed => return None,
                Role::Subordinate | Role::Pp if tells_completion(self.written(child)) => return None,
                Role::Subordinate => {
                    return (word.is(Tag::Subordinator) && !is_in(PLAIN_SUBORDINATORS, &word.text)).then_some(child);
                }
                Role::Skipped => word.text.len() > 1 && !word.is(Tag::Code) && !word.is(Tag::Number),
                Role::Adverb => !word.is(Tag::Negative) && !is_in(PLAIN_ADVERBS, &word.text),
                // "time permitting", "given the chance", "skips telling her"
                Role::Participial | Role::Earlier => {
                    child.words.len() == 1
                        || is_in(SUPPOSING, &word.text)
                        || node.first(Role::Verb).is_some_and(|verb| verb.words.end == child.words.start)
                }
                Role::Pp => self.may_give_occasion(child),
                Role::Time => {
                    is_some(word)
                        && self.words[child.words.end].text != "later"
                        && self.words[child.words.end - 1].text != "later"
                }
                Role::Phrase => node.role != Role::Of && self.is_part_of_group(child),
                _ => false,
            };
            if is_hedge { Some(child) } else { self.hedge_under(child) }
        })
    }

    fn may_give_occasion(&self, pp: &Node) -> bool {
        let preposition = self.word(pp.first(Role::Link).unwrap_or(pp));
        let noun = pp.first(Role::Phrase).and_then(|phrase| Some((phrase, self.child_word(phrase, Role::Head)?)));
        let is_about = |nouns| noun.is_some_and(|(_, head)| is_in(nouns, &head.noun));
        let is_occasion = match preposition.text.as_str() {
            "after" => is_about("request demand") && pp.words.len() == 2,
            "as" => is_about("rule option exception"),
            "in" => is_about("event case"),
            _ => false,
        };
        if is_occasion || is_about(OCCASIONS) {
            return true;
        }
        if preposition.is(Tag::Governed)
            || pp.first(Role::Content).is_some() && preposition.text == "on"
            || is_in(PLAIN_PREPOSITIONS, &preposition.text)
        {
            return false;
        }
        let Some((phrase, head)) = noun.filter(|_| is_in(TWO_SIDED, &preposition.text)) else { return true };
        let opener = self.word(phrase);
        let is_definite = opener.is(Tag::Possessive) || is_in("the this that these each every all", &opener.text);
        let is_any = |tags: &[Tag]| tags.iter().any(|&tag| head.is(tag));
        match preposition.text.as_str() {
            _ if is_some(opener) => true,
            _ if is_definite || is_in(MANNERS, &head.noun) || opener.is(Tag::Number) => false,
            "on" | "over" if is_in(MEDIA, &head.text) => false,
            "for" if is_in(AIMS, &head.noun) => false,
            "in" | "on" if head.is(Tag::Location) && head.is(Tag::Singular) => false,
            _ if is_any(&[Tag::Pronoun, Tag::Quote, Tag::Code, Tag::Number]) => false,
            _ if head.is(Tag::Plural) && !head.is(Tag::Singular) => !head.is(Tag::TimeUnit),
            "in" if head.is(Tag::Proper) && !head.is(Tag::Moment) => false,
            "for" => head.is(Tag::Person),
            "at" | "during" if head.is(Tag::Nominal) => false,
            "on" | "upon" if !opener.is(Tag::Determiner) => !is_any(&[Tag::Channel]) && head.noun != "screen",
            _ => !is_any(&[Tag::Thing, Tag::Channel, Tag::Body, Tag::TimeUnit, Tag::Moment]),
        }
    }

    /// "some customers", "new members".
    fn is_part_of_group(&self, phrase: &Node) -> bool {
        let is_group = self
            .child_word(phrase, Role::Head)
            .is_some_and(|it| it.is(Tag::Person) && it.is(Tag::Plural) && !it.is(Tag::Proper) && !it.is(Tag::Staff));
        let opener = self.word(phrase);
        let is_narrowed = phrase.first(Role::Modifier).is_some() && phrase.first(Role::Determiner).is_none();
        is_group && (is_some(opener) || is_narrowed && opener.text != "affected" && !opener.is(Tag::Number))
    }
}

fn is_some(word: &Word) -> bool {
    is_in("some most many few several a_few certain selected", &word.text)
}
