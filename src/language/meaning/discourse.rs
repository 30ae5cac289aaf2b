//! Remembers who and what a passage has mentioned, so as to say what its pronouns stand for.

use super::phrase::Mention;
use crate::language::frame::Phrase;
use crate::language::syntax::Role;
use crate::language::words::{Tag, Word};

/// How many things, and how many people, a pronoun can reach back over.
const MEMORY: usize = 12;

/// Where in its clause a pronoun stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Subject,
    /// After "to" or "from", or before a second object.
    Recipient,
    /// Whoever is told or asked.
    Addressee,
    Object,
    Owner,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Gender {
    Female,
    Male,
}

#[derive(Clone)]
struct Referent {
    /// Several for coordinated nouns.
    mentions: Vec<Mention>,
    /// Known once "she" or "he" has stood for it.
    gender: Option<Gender>,
    /// When it was last a subject, and when last an object or a recipient; 0 if never.
    acted: usize,
    addressed: usize,
    /// Mentioned after a preposition, which makes it a less likely referent.
    is_oblique: bool,
    /// Counts mentions, so that a greater number is a later one.
    time: usize,
}

impl Referent {
    fn is(&self, tag: Tag) -> bool {
        self.mentions.first().is_some_and(|mention| mention.tags.has(tag))
    }

    fn was_subject(&self) -> bool {
        self.acted > 0
    }

    fn is_plural(&self) -> bool {
        self.mentions.len() > 1 || self.is(Tag::Plural)
    }

    fn is_singular(&self) -> bool {
        self.mentions.len() == 1 && (self.is(Tag::Singular) || !self.is(Tag::Plural))
    }

    fn is_among(&self, mentions: &[Mention]) -> bool {
        self.mentions.iter().all(|own| mentions.iter().any(|other| own.phrase.head == other.phrase.head))
    }
}

#[derive(Clone, Default)]
pub(in crate::language) struct Discourse {
    people: Vec<Referent>,
    things: Vec<Referent>,
    time: usize,
    /// The head noun of the first person to act who is not staff.
    protagonist: Option<String>,
    /// The time at which the latest verb was read.
    verb_time: usize,
    /// The time at which the latest sentence began.
    sentence_time: usize,
}

impl Discourse {
    pub(super) fn begin_sentence(&mut self) {
        self.sentence_time = self.time;
    }

    pub(super) fn begin_act(&mut self) {
        self.verb_time = self.time;
    }

    /// Whether the passage is about someone else than this.
    pub(super) fn serves_another(&self, phrase: &Phrase) -> bool {
        self.protagonist.as_ref().is_some_and(|head| *head != phrase.head)
    }

    pub(super) fn note(&mut self, mention: &Mention, role: Role) {
        let is_moment =
            mention.tags.has(Tag::Moment) && !["date", "deadline", "period"].contains(&&*mention.phrase.head);
        let is_circumstance = is_moment || mention.tags.has(Tag::TimeUnit) || mention.phrase.head == "step";
        if mention.tags.has(Tag::Noun) && !is_circumstance || mention.tags.has(Tag::Party) {
            self.note_group(std::slice::from_ref(mention), role);
        }
    }

    /// Notes that the next "it" has no noun to stand for.
    pub(super) fn note_unnamed(&mut self) {
        let phrase = Phrase { text: "it".to_owned(), head: "it".to_owned(), ..Phrase::default() };
        self.note_group(&[Mention { phrase, tags: Tag::Pronoun.into() }], Role::Object);
    }

    /// Whether a customer, a patient or the like has acted.
    pub(super) fn knows_served(&self) -> bool {
        self.people.iter().any(|it| it.is(Tag::Served) && it.was_subject())
    }

    pub(super) fn note_group(&mut self, mentions: &[Mention], role: Role) {
        self.time += 1;
        let is_person = mentions.iter().all(|mention| mention.tags.has(Tag::Person));
        if let ([person], Role::Subject, true) = (mentions, role, is_person && self.protagonist.is_none()) {
            self.protagonist = (!person.tags.has(Tag::Staff)).then(|| person.phrase.head.clone());
        }
        let known = if is_person { &mut self.people } else { &mut self.things };
        // "The members' list" does not make us forget the member.
        let is_plural = mentions.len() > 1 || mentions.iter().any(|it| it.tags.has(Tag::Plural));
        let is_same =
            |it: &Referent| it.mentions.len() == mentions.len() && it.is_plural() == is_plural && it.is_among(mentions);
        let same = known.iter().position(is_same);
        let before = same.map(|at| known.remove(at));
        let gender = before.as_ref().and_then(|before| before.gender);
        let was_staff = before.as_ref().is_some_and(|before| before.is(Tag::Staff));
        let remembered =
            |it: &Mention| Mention { tags: if was_staff { it.tags | Tag::Staff } else { it.tags }, ..remembered(it) };
        let (acted, addressed) = before.filter(|_| is_person).map_or((0, 0), |it| (it.acted, it.addressed));
        if known.len() == MEMORY {
            known.remove(0);
        }
        let is_oblique = !matches!(role, Role::Subject | Role::Object);
        known.push(Referent {
            mentions: mentions.iter().take(MEMORY).map(remembered).collect(),
            gender,
            acted: if role == Role::Subject { self.time } else { acted },
            addressed: if matches!(role, Role::Object | Role::Pp) { self.time } else { addressed },
            is_oblique,
            time: self.time,
        });
    }

    /// Adds what followed a noun to the memory of it, so that "it" is "the list *of patients*".
    pub(super) fn complete(&mut self, mention: &Mention) {
        let known = self.things.iter_mut().chain(&mut self.people).flat_map(|it| &mut it.mentions);
        known.filter(|it| it.phrase.text == mention.phrase.text).for_each(|it| *it = remembered(mention));
    }

    /// What a pronoun stands for, in a clause whose subject is `subject` and before the words of `rest`. Empty if that
    /// is not known.
    pub(super) fn resolve(
        &mut self,
        pronoun: &str,
        position: Position,
        subject: &[Mention],
        rest: &[Word],
    ) -> Vec<Mention> {
        // "The clerk thanks him" thanks someone else.
        let excluded = if matches!(position, Position::Subject | Position::Owner) { &[] } else { subject };
        let mut person = |gender| self.person(gender, position, excluded, rest);
        match pronoun {
            "she" | "her" => person(Some(Gender::Female)),
            "he" | "him" | "his" => person(Some(Gender::Male)),
            // "s/he", "he or she", "his/her"
            _ if pronoun.contains("_or_") || pronoun.contains('/') => person(None),
            "it" | "its" => self.thing(position, subject, excluded),
            "they" | "them" | "their" => self.several(position, subject, excluded, rest),
            _ if pronoun.ends_with("self") || pronoun.ends_with("selves") => subject.to_vec(),
            _ => Vec::new(),
        }
    }

    /// A use case is about the person whom it serves: in "The clerk files her form" the form is not the clerk's.
    fn person(
        &mut self,
        gender: Option<Gender>,
        position: Position,
        excluded: &[Mention],
        rest: &[Word],
    ) -> Vec<Mention> {
        // In "she tells the clerk", she is not the clerk.
        let is_spoken_of = |it: &Referent| match rest {
            [verb, article, noun, ..] => {
                !verb.is(Tag::Linking)
                    && article.text == "the"
                    && it.mentions.iter().any(|it| it.phrase.head == noun.noun)
            }
            _ => false,
        };
        let fits = |(_, it): &(usize, &Referent)| {
            it.is_singular()
                && (position != Position::Subject || !is_spoken_of(it))
                && !it.is(Tag::Collective)
                && !it.is_among(excluded)
                && (it.gender.is_none() || gender.is_none() || it.gender == gender)
        };
        let rank = |(_, it): &(usize, &Referent)| {
            let acts_here = it.time > self.sentence_time && it.was_subject() && !it.is_oblique;
            (
                !it.is(Tag::Intruder) || position == Position::Subject || acts_here && position == Position::Owner,
                !it.is(Tag::Staff),
                !it.is(Tag::MaybePerson) || it.gender.is_some(),
                acts_here,
                it.gender.is_some(),
                it.is(Tag::Served) && (it.was_subject() || position != Position::Subject),
                it.mentions.iter().all(|it| !self.serves_another(&it.phrase)),
                it.was_subject(),
                it.time,
            )
        };
        let candidates = || self.people.iter().enumerate().filter(fits);
        let Some(served) = candidates().max_by_key(rank) else { return Vec::new() };
        let actor = candidates().filter(|(_, it)| it.was_subject() && position == Position::Subject);
        let actor = actor.max_by_key(|(_, it)| it.acted).filter(|(_, it)| goes_on_acting(it, served.1, gender, rest));
        let found = actor.unwrap_or(served).0;
        let found = &mut self.people[found];
        self.time += 1;
        match position {
            Position::Subject => found.acted = self.time,
            Position::Recipient | Position::Addressee | Position::Object => found.addressed = self.time,
            Position::Owner => {}
        }
        if !found.is(Tag::Staff) || position == Position::Subject {
            found.gender = gender.or(found.gender);
        }
        found.mentions.clone()
    }

    fn thing(&self, position: Position, subject: &[Mention], excluded: &[Mention]) -> Vec<Mention> {
        if position == Position::Owner
            && subject.iter().any(|it| !it.tags.has(Tag::Person) && !it.tags.has(Tag::Pronoun))
        {
            return subject.to_vec();
        }
        // In "attaches a note to it", it is not the note.
        let is_own_object = |it: &Referent| position == Position::Recipient && it.time > self.verb_time;
        // "reports the theft to the police and writes it up" does not write up the police.
        let is_bystander = |it: &Referent| position == Position::Object && it.is(Tag::Party) && it.is_oblique;
        let fits =
            |it: &&Referent| it.is_singular() && !it.is_among(excluded) && !is_own_object(it) && !is_bystander(it);
        // In "checks the dealer's address and how it got the list", the dealer is a firm.
        let is_firm = |it: &&Referent| {
            position == Position::Subject
                && it.time > self.sentence_time
                && !it.was_subject()
                && it.addressed == 0
                && !it.is(Tag::Served)
        };
        let candidates = self.things.iter().chain(self.people.iter().filter(is_firm)).filter(fits);
        let best = candidates.max_by_key(|it| {
            // What acts is likelier to act again; what is handled, to be handled again.
            let acts = it.is(Tag::Party);
            let suits = match position {
                Position::Object | Position::Recipient => !acts,
                Position::Addressee => acts,
                Position::Subject => acts && (it.was_subject() || it.time > self.sentence_time),
                Position::Owner => acts && it.was_subject(),
            };
            it.time + 8 * usize::from(suits) + 3 * usize::from(!it.is_oblique)
        });
        best.map(|it| it.mentions.clone()).unwrap_or_default()
    }

    /// "They" is several things or people, or one person.
    fn several(&self, position: Position, subject: &[Mention], excluded: &[Mention], rest: &[Word]) -> Vec<Mention> {
        let is_served = |it: &Mention| it.tags.has(Tag::Person) && !it.tags.has(Tag::Staff);
        if position == Position::Owner && subject.iter().any(is_served) {
            return subject.to_vec();
        }
        let things = self.things.iter().filter(|it| match position {
            Position::Recipient => it.is_plural() || it.is(Tag::Body),
            Position::Addressee => it.is(Tag::Party) || it.is_plural() && !it.is(Tag::Thing) && !it.is_oblique,
            Position::Subject if main_verb(rest).is_some_and(|it| it.is(Tag::Action)) => {
                it.is_plural() && it.is(Tag::Party)
            }
            _ => it.is_plural(),
        });
        let best = self.people.iter().chain(things).filter(|it| !it.is_among(excluded)).max_by_key(|it| {
            let suits = match position {
                Position::Object => !it.is(Tag::Person),
                Position::Subject => it.is_plural() || it.was_subject(),
                Position::Recipient | Position::Addressee | Position::Owner => it.is(Tag::Party),
            };
            let is_unlikely =
                (it.is(Tag::Staff) || it.is(Tag::Intruder) && position != Position::Subject) && !it.is_plural();
            it.time + 6 * usize::from(suits) + 12 * usize::from(!is_unlikely) + 4 * usize::from(!it.is_oblique)
        });
        best.map(|it| it.mentions.clone()).unwrap_or_default()
    }
}

/// The verb among the words after a subject.
fn main_verb(rest: &[Word]) -> Option<&Word> {
    rest.iter().find(|it| {
        !it.is(Tag::Modal) && (it.is(Tag::Third) || it.is(Tag::Past) || it.is(Tag::Base) && !it.is(Tag::Adverb))
    })
}

/// Whether a subject "she", with the words of `rest` after it, is whoever acted last and not the person served.
fn goes_on_acting(actor: &Referent, served: &Referent, gender: Option<Gender>, rest: &[Word]) -> bool {
    let own_clause = || rest.iter().take_while(|it| !it.is(Tag::Subordinator) && !it.is(Tag::Relative));
    let is_named = own_clause().any(|word| served.mentions.iter().any(|it| it.phrase.head == word.noun));
    let serves = own_clause().any(|it| it.is(Tag::Person) && !it.is(Tag::Staff) && it.cost(Tag::Noun.into()) == 0);
    let turns_to_us = own_clause().any(|it| matches!(it.text.as_str(), "we" | "us" | "our"));
    let verb = main_verb(rest);
    let is_own_affair =
        turns_to_us || verb.is_none_or(|it| it.is(Tag::Voluntary) || it.is(Tag::Stative) || it.is(Tag::Do));
    let is_known = |it: &Referent| gender.is_some() && it.gender == gender;
    let is_bystander = served.acted.max(served.addressed) < actor.acted;
    is_named
        || is_known(actor) && !is_known(served)
        || actor.is(Tag::Staff) && !turns_to_us && serves && !is_known(served)
        || actor.is(Tag::Staff) && !is_own_affair && is_bystander && !is_known(served)
}

/// A mention without its deepest parts. Phrases that hold pronouns would otherwise grow with every step.
fn remembered(mention: &Mention) -> Mention {
    fn pruned(phrase: &Phrase, depth: usize) -> Phrase {
        let inner = |part: &Phrase| depth.checked_sub(1).map(|depth| pruned(part, depth));
        Phrase {
            text: phrase.text.clone(),
            head: phrase.head.clone(),
            modifiers: phrase.modifiers.clone(),
            owner: phrase.owner.as_deref().and_then(inner).map(Box::new),
            of: phrase.of.iter().take(MEMORY).filter_map(inner).collect(),
            proper: phrase.proper,
        }
    }
    Mention { phrase: pruned(&mention.phrase, 2), tags: mention.tags }
}
