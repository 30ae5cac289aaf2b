//! What a dictionary says about verbs: classes, their cases, and the rewrites between them.

use super::TermId;
use crate::language::Case;
use crate::terms::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(pub(super) u32);

/// Verbs that say the same thing, with the same cases.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub name: String,
    pub cases: Vec<Case>,
    pub traits: Vec<Trait>,
    /// The side that fills a case which the words leave out.
    pub usually: Vec<(Case, TermId)>,
    /// Another side that might fill it.
    pub perhaps: Vec<(Case, TermId)>,
    /// What not doing it amounts to: not to agree is to refuse.
    pub negated: Option<ClassId>,
    /// The terms that name the act, "erasure", each with the acts of the class that count as it.
    pub nouns: Vec<(TermId, Pattern)>,
    /// The rewrites that start from this class.
    pub rewrites: Vec<Rewrite>,
}

impl Class {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    /// The rest of the clause is what is said, and is searched for topics.
    Speech,
    /// A party in the place of the object is the target: "notifies the customer".
    Addressed,
    /// It does not happen within one organisation.
    Crossing,
    /// With no object, it is about whatever was last asked for.
    Reply,
    /// The act that it governs is done: "proceeds to delete".
    Performing,
    /// The act that it governs is found to have been done: "verifies that she has signed".
    Confirming,
    /// It can make a party act: "gets her to sign".
    Causing,
    /// With no target, it is for whoever uses the system.
    OnScreen,
}

impl Trait {
    pub const NAMES: [(&str, Self); 8] = [
        ("speech", Self::Speech),
        ("addressed", Self::Addressed),
        ("crossing", Self::Crossing),
        ("reply", Self::Reply),
        ("performing", Self::Performing),
        ("confirming", Self::Confirming),
        ("causing", Self::Causing),
        ("on screen", Self::OnScreen),
    ];
}

/// One way to say a class. It is filed under its first word.
#[derive(Clone, Debug)]
pub struct Saying {
    pub class: ClassId,
    /// The keys of the words after the first. A `*` stands for a few words.
    pub rest: Vec<String>,
    pub certain: bool,
}

/// An act that fits `from` is also the act `to`.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub from: Pattern,
    pub to: Pattern,
    pub certain: bool,
    /// Objects that count as this term do not carry over. If no other is left, the rewrite does not apply.
    pub except: Option<TermId>,
    /// The rewrite does not apply to an act that has this term in any case.
    pub unless: Option<TermId>,
}

/// Something that stays true of a person until an opposite act.
#[derive(Clone, Debug, Default)]
pub struct LastingFact {
    pub name: String,
    /// Each act, and whether it sets the fact or clears it.
    pub changes: Vec<(Pattern, bool)>,
}
