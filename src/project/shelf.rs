//! Regulations and dictionaries that are loaded already, for a process that makes many runs.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use crate::diagnostic::Diagnostic;
use crate::locale::Locale;
use crate::rules::{self, Fetch, Regulation};
use crate::source::Source;
use crate::terms::LazyDictionary;

/// Of each kind. The one that has lain unused for longest makes room.
const MOST_KEPT: usize = 16;

/// An entry serves only while all the texts that went into it are the same.
#[derive(Debug, Default)]
pub struct Shelf {
    dictionaries: Recent<(Vec<Source>, LazyDictionary)>,
    regulations: Recent<Shelved>,
}

#[derive(Debug)]
struct Shelved {
    source: Source,
    linked: Vec<Source>,
    dictionary: LazyDictionary,
    language: Locale,
    regulation: Regulation,
}

impl Shelf {
    pub fn dictionary(&self, texts: Vec<Source>) -> Result<LazyDictionary, Vec<Diagnostic>> {
        if let Some(known) = self.dictionaries.find(|(own, _)| *own == texts) {
            return Ok(known.1.clone());
        }
        let dictionary = LazyDictionary::extended(&texts)?;
        self.dictionaries.add((texts, dictionary.clone()));
        Ok(dictionary)
    }

    pub fn regulation(
        &self,
        source: Source,
        dictionary: &LazyDictionary,
        fetch: Fetch<'_>,
    ) -> Result<Regulation, Vec<Diagnostic>> {
        let language = Locale::current();
        let is_unchanged = |linked: &Source| fetch(Path::new(&**linked.name())).is_ok_and(|now| now == *linked);
        let fits = |it: &Shelved| {
            (&it.source, it.language) == (&source, language)
                && it.dictionary.is(dictionary)
                && it.linked.iter().all(is_unchanged)
        };
        if let Some(known) = self.regulations.find(fits) {
            return Ok(known.regulation.clone());
        }
        let linked = RefCell::new(Vec::new());
        let note = |read: &Source| linked.borrow_mut().push(Source::new(read.name().clone(), read.text()));
        let regulation = rules::read(&source, dictionary, &|path| fetch(path).inspect(note))?;
        let (linked, dictionary) = (linked.into_inner(), dictionary.clone());
        self.regulations.add(Shelved { source, linked, dictionary, language, regulation: regulation.clone() });
        Ok(regulation)
    }
}

#[derive(Debug)]
struct Recent<T>(Mutex<VecDeque<Arc<T>>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Recent<T> {
    fn find(&self, fits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let at = entries.iter().position(|entry| fits(entry))?;
        entries.make_contiguous()[..=at].rotate_right(1);
        entries.front().cloned()
    }

    fn add(&self, entry: T) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries.truncate(MOST_KEPT - 1);
        entries.push_front(Arc::new(entry));
    }
}
