//! Case frames: a verb, and who does what to whom.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::case::Case;
use super::quantity::{Age, Duration};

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
    /// The act that a label without a verb names: approve(invoice) for the activity "Invoice approval".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<Frame>,
    /// The text is not English, or could not be parsed: it may hold any act.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unread: bool,
    /// Words around the act that are not known to be harmless, and so may limit when it is done: "at its discretion".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hedge: Option<String>,
    /// For each "or" between nouns, the wording with each of its sides alone.
    #[serde(skip)]
    pub choices: Vec<Vec<Side>>,
}

/// What a wording would say with only one of the nouns that "or" joins.
#[derive(Clone, Debug, PartialEq)]
pub struct Side {
    /// The noun phrase, as written.
    pub noun: String,
    /// The whole wording.
    pub text: String,
    pub reading: Reading,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Subordinate {
    pub link: Link,
    /// The index of the main frame that the clause belongs to; 0 if the wording has no main frame.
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
    /// Said of a noun, or given as a reason, at no stated time: "which she signed", "because".
    Background,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Frame {
    /// The lower-case lemma, with its particle: "send", "log in".
    pub verb: String,
    pub negated: bool,
    /// Said with "may" or "can": possible, not necessarily done.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub possible: bool,
    /// Joined to others by "or", so not necessarily done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alternative: Option<Alternative>,
    pub cases: BTreeMap<Case, Vec<Phrase>>,
    /// The clauses that the verb governs: "asks *to delete her account*".
    pub complement: Vec<Frame>,
    /// The question word that opens a complement: "whether", "why", "how long".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    /// Messages in quotation marks. What they say is in `complement`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub quoted: Vec<String>,
    /// What the act is done without: "without *her consent*".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<Phrase>,
    /// Adverbs: "automatically", "at once".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub manner: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub durations: Vec<Duration>,
    /// The age of a person in the clause: "is under 14".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub age: Option<Age>,
}

/// One side of an "or".
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alternative {
    /// As written.
    pub text: String,
    /// The text of every side, this one included.
    pub among: Vec<String>,
}

impl Frame {
    /// The phrases that fill a case; none if the words leave it out.
    pub fn case(&self, case: Case) -> &[Phrase] {
        self.cases.get(&case).map_or(&[], Vec::as_slice)
    }

    pub(super) fn fill(&mut self, case: Case, phrases: impl IntoIterator<Item = Phrase>) {
        for phrase in phrases {
            self.cases.entry(case).or_default().push(phrase);
        }
    }
}

/// `not send(actor: user, object: his name + address, that: ...)`.
impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cases = self.cases.iter().map(|(case, phrases)| format!("{case}: {}", phrases.iter().join(" + ")));
        let without = self.without.iter().map(|phrase| format!("without: {phrase}"));
        let clauses = self.complement.iter().map(|it| format!("{}: {it}", it.question.as_deref().unwrap_or("that")));
        let either = if self.alternative.is_some() { "either " } else { "" };
        let may = if self.possible { "may " } else { "" };
        let not = if self.negated { "not " } else { "" };
        write!(f, "{either}{may}{not}{}({})", self.verb, cases.chain(without).chain(clauses).join(", "))
    }
}

/// The text without its article.
impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_article = |word: &str| ["the", "a", "an"].iter().any(|article| word.eq_ignore_ascii_case(article));
        f.write_str(
            self.text.split_once(' ').filter(|(first, _)| is_article(first)).map_or(&self.text, |(_, rest)| rest),
        )
    }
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
    /// What follows "of", "about" or "including", or is listed in brackets: "a list of *patients*".
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub of: Vec<Phrase>,
    /// Written as a name: "Order Desk".
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub proper: bool,
}
