//! The parts that parties and things play in an act. Frames, dictionaries and rules share them.

use std::fmt;

use serde::Serialize;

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
    /// The person whom the object is about. It takes a dictionary to tell, so no frame has it.
    About,
    /// "within two weeks".
    Time,
    /// What a state says of its subject: "is *invalid*".
    Attribute,
}

impl Case {
    /// The cases that dictionaries and rules can name. They come first, so that they can index an array.
    pub const IN_RULES: [Self; 8] = [
        Self::Actor,
        Self::Object,
        Self::Target,
        Self::Source,
        Self::Instrument,
        Self::Purpose,
        Self::Place,
        Self::About,
    ];
    /// The cases that hold who takes part.
    pub const PARTIES: [Self; 3] = [Self::Actor, Self::Target, Self::Source];
    /// The cases that any act may have, without declaring them.
    pub const CIRCUMSTANCES: [Self; 5] = [Self::About, Self::Source, Self::Instrument, Self::Purpose, Self::Place];

    pub fn name(self) -> &'static str {
        ["actor", "object", "target", "source", "instrument", "purpose", "place", "about", "time", "attribute"]
            [self as usize]
    }

    /// The case that a dictionary or a rule means by this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::IN_RULES.into_iter().find(|case| case.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
