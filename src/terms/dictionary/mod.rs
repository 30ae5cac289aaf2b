//! The case frame dictionary and the vocabulary, read from plain files.

mod acts;
mod cues;
mod gloss;
mod load;
mod syntax;
mod vocabulary;

use std::ops::Range;

use itertools::Itertools;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use quick_cache::sync::Cache;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(super) use acts::{Class, ClassId, LastingFact, Rewrite, Saying, Trait};
pub(super) use cues::{Cue, Cued, Filler, Scan, Slot, Token};
pub use gloss::Gloss;
pub(super) use vocabulary::{Link, Reach, Term, TermId};

use super::spelling::{key, key_of};
use crate::diagnostic::{Diagnostic, nearest};
pub(super) use crate::language::Case;
use crate::source::Source;

macro_rules! embedded {
    ($($name:literal),*) => {
        [$((concat!("dictionaries/", $name), include_str!(concat!("../../../dictionaries/", $name)))),*]
    };
}

const SHIPPED: [(&str, &str); 24] = embedded![
    "acts.terms",
    "business-acts.terms",
    "rewrites.terms",
    "parties.terms",
    "data.terms",
    "notices.terms",
    "things.terms",
    "circumstances.terms",
    "gists.terms",
    "lists.terms",
    "data-protection.terms",
    "findings.terms",
    "handling.terms",
    "duties.terms",
    "lapses.terms",
    "rights.terms",
    "provision.terms",
    "selling.terms",
    "incidents.terms",
    "health.terms",
    "patients.terms",
    "payments.terms",
    "authentication.terms",
    "countries.terms"
];

const REMEMBERED_SLIPS: usize = 8192;

/// The verbs and terms that rules may use, and the ways in which models say them.
#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    classes: Vec<Class>,
    class_keys: FxHashMap<String, ClassId>,
    sayings: FxHashMap<String, Vec<Saying>>,
    terms: Vec<Term>,
    term_keys: IndexMap<String, TermId, FxBuildHasher>,
    /// The positions of those keys by their first byte, sorted out on first use.
    initials: OnceLock<FxHashMap<u8, Vec<usize>>>,
    /// The terms that recent keys were found to be misspellings of.
    slips: OnceLock<Arc<Cache<String, Option<TermId>>>>,
    pub(super) cues: cues::Cues,
    /// A model that mentions the first term may mean the second by a vaguer word.
    pub(super) hints: Vec<(TermId, TermId)>,
    /// In a model that brings up the first term, the doubtful words of the second are certain.
    pub(super) settlers: Vec<(TermId, TermId)>,
    /// The first gist does not count in a step that has the second.
    pub(super) yields: Vec<(TermId, TermId)>,
    pub(super) facts: Vec<LastingFact>,
}

impl Dictionary {
    /// The dictionaries that are built into the program.
    pub fn shipped() -> Result<Self, Vec<Diagnostic>> {
        let sources = SHIPPED.map(|(name, text)| Source::new(name, text));
        let mut dictionary = Self::default();
        for name in vocabulary::LANDMARKS {
            dictionary.term_or_new(name);
        }
        dictionary.load(&sources.each_ref())?;
        Ok(dictionary)
    }

    /// Adds a project's own file. A file with a fault adds nothing.
    pub fn extend(&mut self, source: &Source) -> Result<(), Vec<Diagnostic>> {
        *self = self.with(&[source])?;
        Ok(())
    }

    /// A copy with a regulation's own terms. Patterns made before stay valid in it.
    pub fn with(&self, sources: &[&Source]) -> Result<Self, Vec<Diagnostic>> {
        let mut extended = self.clone();
        extended.load(sources).map(|()| extended)
    }

    /// Each class of verbs, with its cases in order.
    pub fn verbs(&self) -> impl Iterator<Item = (&str, Vec<&'static str>)> {
        self.classes.iter().map(|class| (class.name.as_str(), class.cases.iter().map(|case| case.name()).collect()))
    }

    /// The main name of each term, other than the groups.
    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().filter(|term| !term.is_group).map(|term| term.name.as_str())
    }

    pub(super) fn class(&self, id: ClassId) -> &Class {
        &self.classes[id.0 as usize]
    }

    pub(super) fn term(&self, id: TermId) -> &Term {
        &self.terms[id.0 as usize]
    }

    pub(super) fn term_with_key(&self, key: &str) -> Option<TermId> {
        self.term_keys.get(key).copied()
    }

    /// The keys that start with the same byte as this one.
    pub(super) fn term_keys_like(&self, key: &str) -> impl Iterator<Item = &str> {
        let initials = self.initials.get_or_init(|| {
            let mut initials = FxHashMap::<u8, Vec<usize>>::default();
            for (at, known) in self.term_keys.keys().enumerate() {
                initials.entry(known.bytes().next().unwrap_or(0)).or_default().push(at);
            }
            initials
        });
        let positions = key.bytes().next().and_then(|initial| initials.get(&initial)).into_iter().flatten();
        positions.filter_map(|&at| Some(self.term_keys.get_index(at)?.0.as_str()))
    }

    /// The term that `find` takes a key to be a misspelling of. Finding it is slow, and the same keys recur.
    pub(super) fn recall_slip(&self, key: &str, find: impl FnOnce() -> Option<TermId>) -> Option<TermId> {
        let recent = self.slips.get_or_init(|| Cache::new(REMEMBERED_SLIPS).into());
        recent.get(key).unwrap_or_else(|| {
            let found = find();
            recent.insert(key.to_owned(), found);
            found
        })
    }

    pub(super) fn verb_keys(&self) -> impl Iterator<Item = &str> {
        self.sayings.keys().map(String::as_str)
    }

    pub(super) fn sayings(&self, first_word: &str) -> &[Saying] {
        self.sayings.get(first_word).map_or(&[], Vec::as_slice)
    }

    /// The class with this name, or else the only one that has the verb as a sure synonym.
    pub(super) fn class_called(&self, verb: &str) -> Option<ClassId> {
        let key = key_of(verb);
        self.class_keys.get(&*key).copied().or_else(|| {
            let mut words = key.split(' ');
            let sayings = self.sayings(words.next()?).iter();
            let same = sayings.filter(|saying| saying.certain && saying.rest.iter().eq(words.clone()));
            same.map(|saying| saying.class).dedup().exactly_one().ok()
        })
    }

    pub(super) fn class_named(&self, verb: &str, span: Range<usize>, source: &Source) -> Result<ClassId, Diagnostic> {
        self.class_called(verb).ok_or_else(|| {
            let mut meant: Vec<_> =
                self.sayings(&key(verb)).iter().map(|saying| &*self.class(saying.class).name).collect();
            meant.extend(nearest(verb, self.classes.iter().map(|class| class.name.as_str())));
            let help = suggestion(&meant, &format!("declare it in a dictionary file: act {verb}(actor, object)"));
            source.error(span, format!("unknown verb '{verb}'")).with_help(help)
        })
    }

    pub(super) fn term_named(&self, name: &str, span: Range<usize>, source: &Source) -> Result<TermId, Diagnostic> {
        self.term_with_key(&key_of(name)).ok_or_else(|| {
            let otherwise = format!("quote a model's own words, or declare it in a dictionary file: term {name}");
            let help = suggestion(&nearest(name, self.terms()), &otherwise);
            source.error(span, format!("unknown term '{name}'")).with_help(help)
        })
    }
}

fn suggestion(nearest: &[&str], otherwise: &str) -> String {
    match nearest {
        [] => otherwise.to_owned(),
        names => format!("did you mean {}?", names.iter().unique().map(|name| format!("'{name}'")).join(" or ")),
    }
}
