//! What a dictionary says about nouns: terms, and the links between them.

use std::sync::OnceLock;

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
    /// Where its links lead, worked out on first use.
    pub(super) reach: OnceLock<Vec<Reach>>,
    /// It only gathers words that the matcher or a rewrite treats alike, and means nothing to a reader.
    pub is_group: bool,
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

impl Link {
    pub fn is_sure(self) -> bool {
        self <= Self::Conveys
    }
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
    RECIPIENT = "recipient",
    ATTACKER = "attacker",
    STAFF = "staff",
    SYSTEM = "system",
    ORGANISATION = "organisation",
    HUMAN = "human",
    UNNAMED_PERSON = "unnamed person",
    RELATED_PERSON = "related person",
    CHILD = "child",
    ADULT = "adult",
    DATA = "data",
    PERSONAL_INFORMATION = "personal information",
    VAGUE_WORD = "unspecified data",
    OFTEN_PERSONAL = "often personal",
    ANYONES = "anyone's data",
    ABOUT_DATA = "topic about data",
    CONTAINER = "container",
    DATA_STORE = "data store",
    MESSAGE = "message",
    TOPIC = "topic",
    CIRCUMSTANCE = "circumstance",
    MATTER_OF_RECORD = "matter of record",
    MANNER = "manner",
    DATA_BREACH = "data breach",
    WISH = "wish",
    DATA_SUBJECT_REQUEST = "data subject request",
    STATED_CONDITION = "stated condition",
    NAMED_WITH_DATA = "topic named with data",
    COUNTRY = "country",
    OUTSIDE_WORD = "outside word",
    NEUTRAL_WORD = "neutral word",
    FAILURE_WORD = "failure word",
    STAND_IN_WORD = "stand-in word",
    ANSWER_WORD = "answer word",
    MAILING_LIST = "mailing list",
    MARKETING_MATERIAL = "marketing material",
    DEPARTMENT = "department",
    CONTACT_DETAILS = "contact details",
    ERASURE = "erasure",
    BULK_WORD = "bulk word",
    DOCUMENT = "document",
    PAPERWORK = "paperwork",
    GIST = "gist",
    TITLE = "use case title",
    PRIVACY_NOTICE = "privacy notice",
    IMPERSONAL_WORD = "impersonal word",
    CONSENT = "consent",
    REQUEST = "request",
    SENSITIVE = "sensitive information",
    FIRM = "firm word",
    OUTSOURCED_WORK = "outsourced work",
    SERVICE_TRADE = "service trade",
    PROCESSING_CONTRACT = "processing contract",
    BELONGING = "personal belonging",
    BARGAIN = "bargain",
    REACH_POINT = "reach point",
}

impl TermId {
    /// The sides that a party can be on.
    pub const SIDES: [Self; 6] =
        [Self::PERSON, Self::BUSINESS, Self::THIRD_PARTY, Self::PROCESSOR, Self::AUTHORITY, Self::ATTACKER];
}

/// A term that another counts as.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    pub term: TermId,
    pub link: Link,
    /// Where the chain's first link leads. Only that link can be in doubt.
    pub first: TermId,
}

impl Dictionary {
    /// The term itself and every term that it counts as, each by its surest chain of links.
    /// Doubtful links are not inherited: a notice may be a privacy notice, but a breach notice is not.
    pub(in crate::terms) fn broader(&self, term: TermId) -> &[Reach] {
        self.term(term).reach.get_or_init(|| self.follow_links(term))
    }

    fn follow_links(&self, term: TermId) -> Vec<Reach> {
        let mut found = vec![Reach { term, link: Link::Same, first: term }];
        let mut pending = found.clone();
        while let Some(from) = pending.pop() {
            let is_start = from.link == Link::Same;
            for &(term, link) in self.term(from.term).links.iter().filter(|(_, link)| is_start || link.is_sure()) {
                let reach = Reach { term, link: link.max(from.link), first: if is_start { term } else { from.first } };
                match found.iter_mut().find(|known| known.term == term) {
                    Some(known) if known.link <= reach.link => continue,
                    Some(known) => *known = reach,
                    None => found.push(reach),
                }
                pending.push(reach);
            }
        }
        found
    }

    pub(in crate::terms) fn is_kind_of(&self, term: TermId, broad: TermId) -> bool {
        term == broad || self.broader(term).iter().any(|reach| reach.term == broad && reach.link == Link::KindOf)
    }

    /// Whether the term itself stands in the list of `heading`, which is how classes of words are kept.
    pub(in crate::terms) fn is_listed(&self, term: TermId, heading: TermId) -> bool {
        self.term(term).links.iter().any(|&(broad, _)| broad == heading)
    }

    pub(in crate::terms) fn is_word_listed(&self, word: &str, heading: TermId) -> bool {
        self.term_with_key(word).is_some_and(|term| self.is_listed(term, heading))
    }
}
