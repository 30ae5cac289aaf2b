//! Finding, reading and writing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::WalkBuilder;
use itertools::Itertools;

use super::{Settings, Unsaved, identity};
use crate::diagnostic::Diagnostic;
use crate::model::Input;
use crate::source::Source;
use crate::{bpmn, usecase};

const LARGEST_FILE: u64 = 64 << 20;

/// The named files, and the files that may hold a model in the named folders. Hidden files and those that
/// Git ignores are passed over.
pub fn find_inputs(paths: &[PathBuf], settings: &Settings) -> Result<Vec<Input>, Diagnostic> {
    let input = |path: &Path, named| {
        let path = path.strip_prefix(".").unwrap_or(path).to_owned();
        Input { group: settings.group_of(&path), path, named }
    };
    let mut inputs = Vec::new();
    let is_whole_project =
        !settings.variables.models.is_empty() && paths.iter().any(|path| Some(identity(path)) == settings.root);
    for path in paths.iter().chain(settings.variables.models.iter().filter(|_| is_whole_project)) {
        if !path.is_dir() {
            inputs.push(input(path, true));
            continue;
        }
        let mut walk = WalkBuilder::new(path);
        let (files, (refuse, refused)) = (settings.unsaved.clone(), mpsc::channel());
        walk.filter_entry(move |entry| {
            let is_refused = entry.path_is_symlink() && files.admit(entry.path()).is_err();
            !(is_refused && refuse.send(entry.path().to_owned()).is_ok())
        });
        for entry in walk.follow_links(true).parents(false).git_global(false).sort_by_file_path(Path::cmp).build() {
            match &entry {
                Ok(entry) if may_hold_model(entry.path()) && entry.file_type().is_some_and(|kind| kind.is_file()) => {
                    inputs.push(input(entry.path(), false));
                }
                Ok(_) => {}
                Err(error) => inputs.extend(out_of_reach(error)?.map(|path| input(path, true))),
            }
        }
        // What lies out of reach shows as an error, so that nobody takes it for checked.
        inputs.extend(refused.try_iter().filter(|it| may_hold_model(it) || it.is_dir()).map(|it| input(&it, true)));
    }
    Ok(inputs.into_iter().unique_by(|input| input.path.clone()).collect())
}

/// The entry that a walk stumbled on, if a model may be missed for it. Reading it gives the error.
fn out_of_reach(error: &ignore::Error) -> Result<Option<&Path>, Diagnostic> {
    match error {
        ignore::Error::WithDepth { err, .. } => out_of_reach(err),
        // What a link to a folder above it holds is met anyway.
        ignore::Error::Loop { .. } => Ok(None),
        ignore::Error::WithPath { path, err } => {
            let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let is_denied = err.io_error().is_some_and(|it| it.kind() == io::ErrorKind::PermissionDenied);
            let leads_nowhere = path.is_symlink() && !is_denied;
            Ok((!is_hidden && (may_hold_model(path) || !leads_nowhere)).then_some(path))
        }
        _ => Err(Diagnostic::new(format!("a folder cannot be read: {error}"))),
    }
}

pub fn may_hold_model(file: &Path) -> bool {
    bpmn::is_candidate(file) || usecase::is_candidate(file)
}

/// The top folder of the Git repository that holds a path.
pub fn repository(path: &Path) -> Option<PathBuf> {
    identity(path).ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}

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

pub fn read_text(path: &Path) -> Result<Source, Diagnostic> {
    Unsaved::default().read_text(path)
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
