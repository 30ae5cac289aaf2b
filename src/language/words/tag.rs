//! The properties of a word that the grammar can test.

use std::ops::{BitOr, BitOrAssign};

macro_rules! tags {
    ($($tag:ident = $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Tag { $($tag),* }

        impl Tag {
            /// The tag that the dictionaries and the grammar call `name`.
            pub fn named(name: &str) -> Option<Tag> {
                match name {
                    $($name => Some(Tag::$tag),)*
                    _ => None,
                }
            }
        }
    };
}

tags! {
    // Parts of speech and their forms.
    Noun = "noun" Singular = "singular" Plural = "plural" Adjective = "adjective" Adverb = "adverb" Base = "base"
    Third = "third" Past = "past" Participle = "participle" Gerund = "gerund"
    // What a token looks like. A bracketed word is followed by brackets.
    Number = "number" Quote = "quote" Code = "code" Punctuation = "punctuation" Genitive = "genitive" End = "end"
    Proper = "proper" Unknown = "unknown" Bracketed = "bracketed"
    // What a word is to its neighbours: the particle of the verb just before it or further back, or the preposition
    // that introduces the object of the verb before it.
    Particle = "particle" LateParticle = "late-particle" Governed = "governed"
    // Verbs with a grammar of their own.
    Be = "be" Have = "have" Do = "do" Get = "get"
    // Anyone or anything that acts: a person, a body or a name.
    Party = "party"
    // A noun that is a person only in some senses: "climber".
    MaybePerson = "maybe-person"
    // A noun whose ending shows that it names an act: "approval", "handling".
    Nominal = "nominal"
    // The classes of function-words.txt.
    Determiner = "determiner" Possessive = "possessive" Pronoun = "pronoun" Negative = "negative"
    Preposition = "preposition" Detailing = "detailing" Conjunction = "conjunction" Connective = "connective"
    Subordinator = "subordinator" InfinitiveMarker = "infinitive-marker" Relative = "relative"
    Interrogative = "interrogative" Modal = "modal" Possibility = "possibility" Degree = "degree" Content = "content"
    Yes = "yes" No = "no" Element = "element" Notation = "notation" Foreign = "foreign"
    // The classes of verbs.txt.
    Action = "action" Intransitive = "intransitive" Giving = "giving" Informing = "informing" Telling = "telling"
    Saying = "saying" Showing = "showing" Governing = "governing" Requesting = "requesting" Letting = "letting"
    Phasing = "phasing" AuxiliaryLike = "auxiliary-like" Failing = "failing" Linking = "linking" Rendering = "rendering"
    Stative = "stative" StativePassive = "stative-passive" Lasting = "lasting" Placing = "placing" Sharing = "sharing"
    Supplying = "supplying" Excluding = "excluding" Moving = "moving" Absolute = "absolute" Stating = "stating"
    Voluntary = "voluntary" Clerical = "clerical" Resuming = "resuming"
    // The classes of nouns.txt.
    Thing = "thing" Invariant = "invariant" Collective = "collective" Person = "person" Staff = "staff" Body = "body"
    Channel = "channel" ContentNoun = "content-noun" TimeUnit = "time-unit" Moment = "moment"
    Served = "served" Intruder = "intruder" Location = "location" Compound = "compound"
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tags(u128);

impl Tags {
    pub const NONE: Tags = Tags(0);
    pub const NOUN_FORMS: Tags = Tags::of(&[Tag::Noun, Tag::Singular, Tag::Plural]);
    pub const VERB_FORMS: Tags = Tags::of(&[Tag::Base, Tag::Third, Tag::Past, Tag::Participle, Tag::Gerund]);

    pub const fn of(tags: &[Tag]) -> Tags {
        match tags {
            [] => Tags::NONE,
            [first, rest @ ..] => Tags(1 << *first as u8 | Tags::of(rest).0),
        }
    }

    pub fn has(self, tag: Tag) -> bool {
        self.0 >> tag as u8 & 1 == 1
    }

    pub fn has_all(self, other: Tags) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn has_any(self, other: Tags) -> bool {
        self.0 & other.0 != 0
    }

    pub fn without(self, other: impl Into<Tags>) -> Tags {
        Tags(self.0 & !other.into().0)
    }
}

impl From<Tag> for Tags {
    fn from(tag: Tag) -> Tags {
        Tags(1 << tag as u8)
    }
}

impl<T: Into<Tags>> BitOr<T> for Tags {
    type Output = Tags;

    fn bitor(self, other: T) -> Tags {
        Tags(self.0 | other.into().0)
    }
}

impl<T: Into<Tags>> BitOrAssign<T> for Tags {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}
