//! A dictionary that is loaded only if some rule or model needs it.

use std::sync::{Arc, LazyLock};

use super::Dictionary;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

static SHIPPED: LazyLock<Result<Dictionary, Vec<Diagnostic>>> = LazyLock::new(Dictionary::shipped);

/// The default is the shipped dictionary, which a process loads once.
#[derive(Clone, Debug, Default)]
pub struct LazyDictionary(Option<Arc<Dictionary>>);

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
        self.0.as_deref().map_or_else(|| SHIPPED.as_ref().map_err(Clone::clone), Ok)
    }

    /// Whether one is a copy of the other.
    pub fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}

impl From<Dictionary> for LazyDictionary {
    fn from(dictionary: Dictionary) -> Self {
        Self(Some(Arc::new(dictionary)))
    }
}
