//! Case frames: a verb, and who does what to whom.

use std::collections::BTreeMap;

use serde::Serialize;

/// What one wording says.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reading {
    /// The acts of the main clauses, in the order written.
    pub frames: Vec<Frame>,
    /// The acts of subordinate clauses, such as "by entering her name" or "after she has agreed".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subordinate: Vec<Subordinate>,
    /// What is said to be the case, as frames of "be" or "have": "The customer is logged in".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<Frame>,
    /// The text is not English, or could not be parsed: it may hold any act.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unread: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Subordinate {
    pub link: Link,
    /// The index of the main frame that the clause belongs to.
    pub main: usize,
    pub frame: Frame,
}

/// How a subordinate clause stands to its main clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Link {
    /// Done first: "after", "once", "having".
    Earlier,
    /// Done as part of the main act: "by", "while". With "without", the frame is negated.
    Means,
    /// Done afterwards: "before".
    Later,
    /// The main act depends on it: "if", "when", "unless" (negated).
    Condition,
    /// Aimed at but not done: "to", "so that".
    Purpose,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Frame {
    /// The lower-case lemma, with its particle: "send", "log in".
    pub verb: String,
    pub negated: bool,
    /// Said with "may" or "can": possible, not necessarily done.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub possible: bool,
    pub cases: BTreeMap<Case, Vec<Phrase>>,
    /// The clauses that the verb governs: "asks *to delete her account*".
    pub complement: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Case {
    Actor,
    Object,
    /// The recipient or destination.
    Target,
    Source,
    /// "by e-mail", "with a password".
    Instrument,
    /// "for marketing".
    Purpose,
    /// "in India".
    Place,
    /// "within two weeks".
    Time,
    /// What a state says of its subject: "is *invalid*".
    Attribute,
}

/// A noun phrase. A pronoun whose referent is known is replaced by that referent.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Phrase {
    /// As written.
    pub text: String,
    /// The lower-case lemma of the head noun.
    pub head: String,
    /// The lower-case lemmas of the adjectives and nouns before the head, without determiners.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<String>,
    /// "*her* address", "*the customer's* address".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Box<Phrase>>,
    /// What follows "of" or "about": "a list of *patients*".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub of: Vec<Phrase>,
    /// Written as a name: "Medilink Contacts".
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub proper: bool,
}
