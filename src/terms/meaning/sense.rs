//! Acts as the matcher holds them: a class of verbs, and what is mentioned in each case.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use crate::terms::dictionary::{Case, ClassId, Link, TermId};
use crate::terms::{Doubt, Entity};

/// Why something holds, and what must be answered yes for it to hold.
#[derive(Clone, Debug, Default)]
pub struct Grounds {
    /// Shared, since each rewrite and each match copies them.
    pub reasons: Vec<Arc<str>>,
    pub doubts: Vec<Doubt>,
}

impl Grounds {
    pub fn because(reason: String) -> Self {
        Self { reasons: vec![reason.into()], doubts: Vec::new() }
    }

    #[must_use]
    pub fn and(mut self, other: &Self) -> Self {
        extend_unique(&mut self.reasons, &other.reasons);
        extend_unique(&mut self.doubts, &other.doubts);
        self
    }
}

fn extend_unique<T: Clone + PartialEq>(known: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !known.contains(item) {
            known.push(item.clone());
        }
    }
}

/// One way to see an act. "She sends her address" has the senses `send` and `get`.
#[derive(Clone, Debug)]
pub struct Sense {
    pub class: ClassId,
    pub cases: Cases,
    pub grounds: Grounds,
}

impl Sense {
    pub fn is_certain(&self) -> bool {
        self.grounds.doubts.is_empty()
    }

    pub fn is_by_business(&self) -> bool {
        self.cases[Case::Actor].iter().any(|actor| actor.is(TermId::BUSINESS))
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Arc<Mention>> {
        self.cases.0.iter().flatten()
    }

    pub fn is_same_act(&self, other: &Self) -> bool {
        let is_same = |a: &Arc<Mention>, b: &Arc<Mention>| a.text == b.text && a.doubt == b.doubt;
        self.class == other.class
            && Case::IN_RULES.iter().all(|&case| {
                let (ours, theirs) = (&self.cases[case], &other.cases[case]);
                ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| is_same(a, b))
            })
    }
}

pub type Mentions = Vec<Arc<Mention>>;

#[derive(Clone, Debug, Default)]
pub struct Cases([Mentions; Case::IN_RULES.len()]);

impl Index<Case> for Cases {
    type Output = Mentions;

    fn index(&self, case: Case) -> &Mentions {
        &self.0[case as usize]
    }
}

impl IndexMut<Case> for Cases {
    fn index_mut(&mut self, case: Case) -> &mut Mentions {
        &mut self.0[case as usize]
    }
}

/// A party, a thing or a clause, with all that it counts as.
#[derive(Clone, Debug, Default)]
pub struct Mention {
    /// As reasons and questions quote it.
    pub text: String,
    /// Its own name: "clerk", "invoice".
    pub name: String,
    /// The head noun, if it is a thing that the words name.
    pub head: String,
    /// The organisation that it belongs to, if it is a party and not a person.
    pub organisation: Option<Entity>,
    pub kinds: Vec<Kind>,
    pub origin: Origin,
    /// It is data, but the words do not say of what kind.
    pub is_vague: bool,
    /// The human whose data it is.
    pub about: Option<Arc<Mention>>,
    /// The party whose it is, human or not.
    pub owner: Option<Arc<Mention>>,
    /// What it is about: the erasure in "a confirmation of the erasure".
    pub topics: Mentions,
    /// The acts that it names or describes. They are not thereby done.
    pub acts: Vec<Sense>,
    /// Whether it belongs in its case at all.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Phrase,
    /// A clause, or a topic that comes up in what is said.
    Content,
    /// The words leave it out, and the model supplies it.
    Implied,
}

/// A term that a mention counts as.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub term: TermId,
    pub basis: Basis,
    /// If this is in doubt, the term to ask about.
    pub question: Option<TermId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Dictionary(Link),
    /// Its owner, its neighbours or the rest of the model tell.
    Context,
    WordNet,
    Spelling,
    SavedDecision,
}

impl Mention {
    pub fn entity(&self) -> Entity {
        self.organisation.clone().unwrap_or_else(|| Entity(self.name.clone()))
    }

    pub fn kind(&self, term: TermId) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.term == term)
    }

    /// Whether it certainly counts as the term.
    pub fn is(&self, term: TermId) -> bool {
        self.kind(term).is_some_and(|kind| kind.question.is_none())
    }

    /// Keeps the surer of two ways to count as a term.
    pub fn add(&mut self, kind: Kind) {
        match self.kinds.iter_mut().find(|known| known.term == kind.term) {
            Some(known) if known.question.is_some() && kind.question.is_none() => *known = kind,
            Some(_) => {}
            None => self.kinds.push(kind),
        }
    }
}
