//! Changing a file only if it still is what it was when it was read.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Unsaved, encoding, write_atomically};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// `None` stands for no file.
#[derive(Clone, Debug)]
pub struct Change {
    pub file: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// Why changes were not made.
#[derive(Debug)]
pub enum Unwritten {
    /// Someone else has changed this file.
    Outdated(PathBuf),
    Failed(Diagnostic),
}

impl Change {
    /// Gives a file a new text, in the encoding and with the line ends that it had.
    pub fn to_text(file: &Path, before: Option<Vec<u8>>, text: &str) -> Result<Self, Diagnostic> {
        let (name, old) = (file.to_string_lossy(), before.as_deref().unwrap_or_default());
        let text = with_line_ends_of(encoding::read(&name, old)?.text(), text);
        let after = encoding::encode(&name, old, &text).ok_or_else(|| {
            Diagnostic::new(format!("{name} cannot be written in its own encoding"))
                .with_help("save the file with the encoding UTF-8")
        })?;
        Ok(Self { file: file.to_owned(), before, after: Some(after) })
    }

    /// Reads a text and edits it. A file that does not exist yet is empty.
    pub fn editing(
        file: &Path,
        files: &Unsaved,
        edit: impl FnOnce(&Source) -> Result<String, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let before = files.load_if_there(file)?;
        let text = edit(&encoding::read(&file.to_string_lossy(), before.as_deref().unwrap_or_default())?)?;
        Self::to_text(file, before, &text)
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        Self { file: self.file.clone(), before: self.after.clone(), after: self.before.clone() }
    }

    /// Makes none of the changes if one of them is outdated.
    pub fn commit(changes: &[Self], disk: &Unsaved) -> Result<(), Unwritten> {
        for Self { file, before, .. } in changes {
            if disk.load_if_there(file).map_err(Unwritten::Failed)? != *before {
                return Err(Unwritten::Outdated(file.clone()));
            }
        }
        changes.iter().try_for_each(|change| change.write(disk)).map_err(Unwritten::Failed)
    }

    fn write(&self, disk: &Unsaved) -> Result<(), Diagnostic> {
        let refusal = |error| Diagnostic::new(format!("{} cannot be written: {error}", self.file.display()));
        let path = disk.admit(&self.file).map_err(refusal)?;
        self.after.as_ref().map_or_else(|| fs::remove_file(&path).map_err(refusal), |it| write_atomically(&path, it))
    }
}

impl From<Unwritten> for Diagnostic {
    fn from(cause: Unwritten) -> Self {
        match cause {
            Unwritten::Outdated(file) => Self::new(format!("{} has changed since it was read", file.display()))
                .with_help("nothing was written; start again from the file as it is now"),
            Unwritten::Failed(fault) => fault,
        }
    }
}

/// A line that is unchanged ends as it did, and any other as most lines do.
fn with_line_ends_of(old: &str, new: &str) -> String {
    let ((old_lines, old_ends), (lines, mut ends)) = (lines_of(old), lines_of(new));
    let counts = old_ends.iter().copied().counts();
    let usual = ["\r", "\r\n", "\n"].into_iter().max_by_key(|end| counts.get(end)).unwrap_or("\n");
    ends.iter_mut().filter(|end| !end.is_empty()).for_each(|end| *end = usual);
    let is_mixed = counts.keys().filter(|end| !end.is_empty()).count() > 1;
    for step in is_mixed.then(|| capture_diff_slices(Algorithm::Myers, &old_lines, &lines)).into_iter().flatten() {
        let DiffOp::Equal { old_index, new_index, len } = step else { continue };
        let pairs = ends[new_index..][..len].iter_mut().zip(&old_ends[old_index..]);
        pairs.filter(|(end, old)| !end.is_empty() && !old.is_empty()).for_each(|(end, old)| *end = old);
    }
    lines.into_iter().interleave(ends).collect()
}

/// The lines, and how each ends.
fn lines_of(mut text: &str) -> (Vec<&str>, Vec<&str>) {
    let next = || {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let (end, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        (!std::mem::replace(&mut text, rest).is_empty()).then_some((line, end))
    };
    std::iter::from_fn(next).unzip()
}
