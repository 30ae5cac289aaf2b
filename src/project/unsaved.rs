//! An editor's buffers, which stand in for the files on disk.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::load;
use crate::diagnostic::Diagnostic;
use crate::model::tidy;
use crate::source::Source;

/// Texts by the `identity` of their files. The default leaves every file to the disk.
#[derive(Clone, Debug, Default)]
pub struct Unsaved(pub FxHashMap<PathBuf, Arc<str>>);

impl Unsaved {
    pub fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        match (!self.0.is_empty()).then(|| self.0.get(&identity(path))).flatten() {
            // The editor has decoded it already, and the mark overrules the encoding that XML declares.
            Some(text) => Ok(format!("\u{feff}{}", text.trim_start_matches('\u{feff}')).into_bytes()),
            None => load(path),
        }
    }

    pub fn read_text(&self, path: &Path) -> Result<Source, Diagnostic> {
        let name = path.to_string_lossy();
        Source::decode(&*name, &self.load(path).map_err(|error| Diagnostic::unreadable(&name, &error))?)
    }
}

/// The one path that all ways of naming a file come to, even before it is first saved.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        in_real_folder().unwrap_or(path)
    })
}
