//! What a dictionary says about nouns: terms, and the links between them.

use smallvec::SmallVec;

use super::{ClassId, Dictionary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(pub(super) u32);

#[derive(Clone, Debug, Default)]
pub struct Term {
    pub name: String,
    /// The terms that this one counts as.
    pub links: SmallVec<[(TermId, Link); 2]>,
    /// The act that the term names.
    pub act: Option<ClassId>,
}

/// How one term counts as another, the surest first. A chain of links is as weak as its weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    Same,
    KindOf,
    /// A privacy notice conveys the purpose of use.
    Conveys,
    /// A name is personal information if it is a person's.
    IfPersonal,
    Maybe,
}

/// Words that bring up a topic without naming it: "what * used for".
#[derive(Clone, Debug)]
pub struct Cue {
    pub term: TermId,
    /// The keys of the words after the first, under which the cue is filed.
    pub rest: Vec<String>,
}

macro_rules! landmarks {
    ($($id:ident = $name:literal,)*) => {
        /// The terms that the matcher itself reasons with. Every dictionary starts with them, in this order.
        pub const LANDMARKS: &[&str] = &[$($name),*];
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "only numbers the constants")]
        enum Position { $($id),* }
        impl TermId { $(pub const $id: Self = Self(Position::$id as u32);)* }
    };
}

landmarks! {
    PARTY = "party",
    PERSON = "person",
    BUSINESS = "business",
    THIRD_PARTY = "third party",
    PROCESSOR = "processor",
    AUTHORITY = "authority",
    STAFF = "staff",
    SYSTEM = "system",
    ORGANISATION = "organisation",
    HUMAN = "human",
    UNNAMED_PERSON = "unnamed person",
    RELATED_PERSON = "related person",
    DATA = "data",
    PERSONAL_INFORMATION = "personal information",
    VAGUE_WORD = "vague word",
    CONTAINER = "container",
    MESSAGE = "message",
    TOPIC = "topic",
    COUNTRY = "country",
    OUTSIDE_WORD = "outside word",
    NEUTRAL_WORD = "neutral word",
    FAILURE_WORD = "failure word",
}

impl TermId {
    /// The sides that a party can be on.
    pub const SIDES: [Self; 5] = [Self::PERSON, Self::BUSINESS, Self::THIRD_PARTY, Self::PROCESSOR, Self::AUTHORITY];
}

impl Dictionary {
    /// The term itself and every term that it counts as, each by its surest chain of links.
    pub(in crate::terms) fn broader(&self, term: TermId) -> Vec<(TermId, Link)> {
        let mut found = vec![(term, Link::Same)];
        let mut pending = found.clone();
        while let Some((term, so_far)) = pending.pop() {
            for &(next, link) in &self.term(term).links {
                let link = link.max(so_far);
                match found.iter_mut().find(|(known, _)| *known == next) {
                    Some((_, best)) if *best <= link => continue,
                    Some((_, best)) => *best = link,
                    None => found.push((next, link)),
                }
                pending.push((next, link));
            }
        }
        found
    }

    pub(in crate::terms) fn is_kind_of(&self, term: TermId, broad: TermId) -> bool {
        self.broader(term).iter().any(|&(found, link)| found == broad && link <= Link::KindOf)
    }
}
