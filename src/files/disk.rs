//! Reading files up to a size, and replacing them whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use itertools::Itertools;

use crate::diagnostic::Diagnostic;

const LARGEST_FILE: u64 = 64 << 20;

pub fn load(path: &Path) -> io::Result<Vec<u8>> {
    load_at_most(path, LARGEST_FILE)
}

/// As `load`, with another limit in bytes.
pub fn load_at_most(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_at_most(&file, file.metadata()?.len(), most)
}

pub fn load_standard_input() -> io::Result<Vec<u8>> {
    read_at_most(io::stdin(), 0, LARGEST_FILE)
}

fn read_at_most(stream: impl Read, expected: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(most) as usize + 1);
    if expected > most || stream.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than {} MB", most >> 20)));
    }
    Ok(bytes)
}

/// Every file at any depth in the folder, sorted, without hidden files and those that Git ignores.
pub(super) fn list(folder: &Path) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(folder);
    walk.parents(false).git_global(false).filter_entry(|entry| entry.file_name() != "node_modules");
    let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    files.map(ignore::DirEntry::into_path).sorted().collect()
}

/// Replaces the file only once all of its new content is on disk.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes).map_err(|error| Diagnostic::new(format!("{} cannot be written: {error}", path.display())))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/stdout, must stay what it is.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes);
    }
    let target = if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let create = |draft: &Path| File::create_new(draft);
    let mut draft = tempfile::Builder::new().make_in(target.parent().unwrap_or(&target), create)?;
    existing.iter().try_for_each(|existing| draft.as_file().set_permissions(existing.permissions()))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
