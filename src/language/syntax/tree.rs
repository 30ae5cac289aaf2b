//! The parse tree. It holds only the parts that the grammar gives a role.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Node {
    pub role: Role,
    /// The indices of the words covered.
    pub words: Range<usize>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn all(&self, role: Role) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(move |child| child.role == role)
    }

    pub fn first(&self, role: Role) -> Option<&Node> {
        self.all(role).next()
    }
}

macro_rules! roles {
    ($($(#[$doc:meta])* $role:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role { $($(#[$doc])* $role),* }

        impl Role {
            pub(super) fn named(name: &str) -> Option<Role> {
                match name {
                    $($name => Some(Role::$role),)*
                    _ => None,
                }
            }
        }
    };
}

roles! {
    Clause = "clause",
    /// Noun phrases that stand alone.
    Fragment = "fragment",
    /// A word that fits nowhere.
    Skipped = "skipped",
    Subject = "subject",
    Predicate = "predicate",
    Passive = "passive",
    Aux = "aux",
    Verb = "verb",
    Particle = "particle",
    Adverb = "adverb",
    Object = "object",
    Attribute = "attribute",
    /// A prepositional phrase.
    Pp = "pp",
    /// The preposition or conjunction that ties its parent to the rest.
    Link = "link",
    Time = "time",
    /// Noun phrases after a colon.
    Listed = "listed",
    Quote = "quote",
    Subordinate = "subordinate",
    Infinitive = "infinitive",
    /// "..., *saying why*".
    Participial = "participial",
    /// "*Once told*, she ...".
    Earlier = "earlier",
    Relative = "relative",
    /// "has *her account deleted*".
    Small = "small",
    /// What is said, asked or checked.
    Content = "content",
    /// Content that opens with a question word.
    Asked = "asked",
    Wh = "wh",
    Phrase = "phrase",
    Determiner = "determiner",
    Modifier = "modifier",
    Head = "head",
    /// "step *3*".
    Name = "name",
    Of = "of",
}
