//! A dictionary that is loaded only if some rule or model needs it.

use std::sync::OnceLock;

use super::Dictionary;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

#[derive(Debug, Default)]
pub struct LazyDictionary(OnceLock<Result<Dictionary, Vec<Diagnostic>>>);

impl LazyDictionary {
    /// The shipped dictionary with a project's own files. Those are checked at once.
    pub fn extended(files: &[Source]) -> Result<Self, Vec<Diagnostic>> {
        if files.is_empty() {
            return Ok(Self::default());
        }
        let mut dictionary = Dictionary::shipped()?;
        files.iter().try_for_each(|file| dictionary.extend(file))?;
        Ok(dictionary.into())
    }

    pub fn get(&self) -> Result<&Dictionary, Vec<Diagnostic>> {
        self.0.get_or_init(Dictionary::shipped).as_ref().map_err(Clone::clone)
    }
}

impl From<Dictionary> for LazyDictionary {
    fn from(dictionary: Dictionary) -> Self {
        Self(OnceLock::from(Ok(dictionary)))
    }
}
