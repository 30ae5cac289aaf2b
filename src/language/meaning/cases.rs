//! Decides which case each subject, object and prepositional phrase fills.

use super::phrase::Mention;
use super::phrases;
use crate::language::case::Case;
use crate::language::frame::Frame;
use crate::language::words::{Tag, Tags, governs, noun_tags, takes_particle, verb_tags};

const LIMITS: [&str; 4] = ["start", "beginning", "end", "close"];

/// A prepositional phrase.
#[derive(Clone)]
pub(super) struct Oblique {
    pub preposition: String,
    pub mentions: Vec<Mention>,
}

impl Oblique {
    fn is(&self, tag: Tag) -> bool {
        self.mentions.first().is_some_and(|mention| mention.tags.has(tag))
    }

    pub fn is_exception(&self) -> bool {
        matches!(self.preposition.as_str(), "but" | "except" | "except_for" | "excluding" | "apart_from" | "other_than")
    }

    fn is_time(&self) -> bool {
        // "by the end of the month"
        let limit = self.mentions.first().filter(|it| LIMITS.contains(&it.phrase.head.as_str()));
        let whole = limit.and_then(|it| it.phrase.of.first()).map_or(Tags::NONE, |whole| noun_tags(&whole.head));
        [Tag::TimeUnit, Tag::Moment].into_iter().any(|tag| self.is(tag) || whole.has(tag))
    }
}

pub(super) struct Arguments {
    pub subject: Vec<Mention>,
    /// Each object is a list of coordinated nouns.
    pub objects: Vec<Vec<Mention>>,
    pub obliques: Vec<Oblique>,
    pub is_passive: bool,
}

pub(super) fn assign(frame: &mut Frame, arguments: Arguments) {
    let Arguments { subject, mut objects, mut obliques, is_passive } = arguments;
    if is_passive {
        objects.insert(0, subject);
    } else if subject.first().is_some_and(|it| it.phrase.head == "there") {
        // "There is no room" says that a room does not exist.
        let existing = frame.cases.remove(&Case::Attribute).unwrap_or_default();
        frame.fill(Case::Actor, existing);
    } else {
        frame.fill(Case::Actor, phrases(subject));
    }
    let verb = tags(frame);
    // In "opts out of" and "logs into", the particle has fused with a preposition.
    let enters = verb.has(Tag::Lasting) && objects.iter().flatten().all(Mention::can_act);
    let particle = match obliques.first().map(|it| it.preposition.as_str()) {
        Some("out_of") if objects.is_empty() || enters => "out",
        Some("into") if enters => "in",
        Some("onto") if enters => "on",
        _ => "",
    };
    if takes_particle(&frame.verb, particle) {
        frame.verb = format!("{} {particle}", frame.verb);
    }
    if verb.has(Tag::Intransitive)
        && frame.verb != "work out"
        && objects.first().and_then(|it| it.first()).is_some_and(|it| it.tags.has(Tag::TimeUnit))
    {
        frame.fill(Case::Time, phrases(objects.remove(0)));
    }
    // "provides her with a copy" is "provides a copy to her".
    let is_party = objects
        .first()
        .is_none_or(|object| object.iter().any(|it| it.can_act() || is_passive && !it.tags.has(Tag::Thing)));
    if let Some(with) = obliques.iter().position(|it| it.preposition == "with")
        && verb.has(Tag::Supplying)
        && is_party
        && objects.len() < 2
    {
        objects.resize_with(1, Vec::new);
        objects.push(obliques.remove(with).mentions);
    }
    let mut objects = objects.into_iter();
    match (objects.next(), objects.next()) {
        (Some(recipient), Some(object)) => {
            frame.fill(Case::Target, phrases(recipient));
            frame.fill(Case::Object, phrases(object));
        }
        (Some(only), None) => {
            let case = if is_addressee(frame, &only, &obliques, is_passive) { Case::Target } else { Case::Object };
            frame.fill(case, phrases(only));
        }
        _ => {}
    }
    for oblique in obliques {
        assign_oblique(frame, oblique, is_passive);
    }
}

fn tags(frame: &Frame) -> Tags {
    verb_tags(frame.verb.split(' ').next().unwrap_or_default())
}

fn is_addressee(frame: &Frame, object: &[Mention], obliques: &[Oblique], is_passive: bool) -> bool {
    let verb = tags(frame);
    let is_party = object.first().is_some_and(Mention::can_act);
    let is_thing = object.first().is_some_and(|it| it.tags.has(Tag::Channel) || it.tags.has(Tag::ContentNoun));
    let is_listener = object.first().is_some_and(|it| {
        !it.tags.has_any(Tags::of(&[Tag::Thing, Tag::Nominal])) && !is_thing && it.phrase.owner.is_none()
    });
    let has_recipient = obliques.first().is_some_and(|it| it.preposition == "to" && it.is(Tag::Party));
    let says_more = !frame.complement.is_empty() || !frame.quoted.is_empty();
    let has_topic = obliques.iter().any(|it| governs(&frame.verb, &it.preposition));
    if verb.has(Tag::Informing) {
        !has_recipient && (is_party || !is_thing)
    } else if verb.has(Tag::Telling) && !frame.verb.contains(' ') {
        !has_recipient
            && (is_party
                || frame.verb == "tell" && !is_passive && is_listener
                || says_more && !verb.has(Tag::Requesting) && !is_passive && !is_thing
                || has_topic && !matches!(&*frame.verb, "request" | "pay"))
    } else {
        verb.has(Tag::Giving) && says_more && is_party
    }
}

pub(super) fn assign_oblique(frame: &mut Frame, oblique: Oblique, is_passive: bool) {
    let verb = tags(frame);
    let preposition = oblique.preposition.as_str();
    let lacks = |case| !frame.cases.contains_key(&case);
    let is_topic = matches!(preposition, "about" | "concerning" | "regarding" | "re" | "with_regard_to");
    // "agrees on a date" names an object, and "reports on the same day" a time.
    let is_temporal =
        preposition == "for" || preposition == "on" && !matches!(&*frame.verb, "agree" | "decide" | "click");
    let is_governed = governs(&frame.verb, preposition) && !(oblique.is_time() && is_temporal);
    let case = match preposition {
        _ if (is_governed || is_topic) && lacks(Case::Object) => Case::Object,
        _ if is_topic || matches!(preposition, "of" | "including" | "such_as") => {
            if let Some(object) = frame.cases.get_mut(&Case::Object).and_then(|objects| objects.last_mut()) {
                object.of.extend(phrases(oblique.mentions));
            }
            return;
        }
        "to" if verb.has(Tag::Telling) && !lacks(Case::Target) && !oblique.is(Tag::Party) => Case::Purpose,
        "to" | "into" | "onto" | "toward" | "towards" => Case::Target,
        "from" | "out_of" | "off" => Case::Source,
        "with" if verb.has(Tag::Sharing) && (oblique.is(Tag::Party) || frame.verb == "share") => Case::Target,
        "by" if is_passive && lacks(Case::Actor) && !oblique.is(Tag::Channel) && !oblique.is_time() => Case::Actor,
        "in" | "on" | "inside"
            if verb.has(Tag::Placing) && lacks(Case::Target) && !oblique.is_time() && !is_country(&oblique) =>
        {
            Case::Target
        }
        "for" if !oblique.is_time() => Case::Purpose,
        "as" => Case::Attribute,
        _ => return assign_circumstance(frame, oblique),
    };
    frame.fill(case, phrases(oblique.mentions));
}

fn is_country(oblique: &Oblique) -> bool {
    oblique.is(Tag::Unknown) && oblique.is(Tag::Proper)
}

/// Fills the cases that any verb can have: when, where, how, and without what.
pub(super) fn assign_circumstance(frame: &mut Frame, mut oblique: Oblique) {
    // "At step 3" places the sentence, not the act.
    oblique.mentions.retain(|mention| mention.phrase.head != "step");
    let case = match oblique.preposition.as_str() {
        "without" | "not" | "never" | "instead_of" | "rather_than" => {
            return frame.without.extend(phrases(oblique.mentions));
        }
        _ if oblique.is_exception() => return frame.without.extend(phrases(oblique.mentions)),
        "with" | "together_with" | "along_with" | "using" | "via" | "by_means_of" => Case::Instrument,
        _ if oblique.is_time() => Case::Time,
        "after" | "before" | "during" | "until" | "till" | "since" | "upon" | "prior_to" => Case::Time,
        "by" | "through" => Case::Instrument,
        "over" if oblique.is(Tag::Channel) => Case::Instrument,
        "in" | "on" | "at" | "inside" | "within" | "near" => Case::Place,
        "outside" => {
            // Where the act is not must not pass for where it is.
            oblique.mentions.iter_mut().for_each(|mention| mention.qualify("outside"));
            Case::Place
        }
        "above" | "below" | "under" | "over" if frame.verb == "be" => {
            oblique.mentions.iter_mut().for_each(|mention| mention.qualify(&oblique.preposition));
            Case::Attribute
        }
        _ => return,
    };
    frame.fill(case, phrases(oblique.mentions));
}

/// Makes the noun that a relative clause or a question is about the object that the clause lacks.
pub(super) fn fill_gap(frame: &mut Frame, nouns: &[Mention]) {
    if frame.case(Case::Object).is_empty() && frame.complement.is_empty() {
        frame.fill(Case::Object, phrases(nouns.to_vec()));
    }
}
