//! Finding the files of a run.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::WalkBuilder;
use itertools::Itertools;

use super::Settings;
use super::kinds::may_hold_model;
use crate::diagnostic::Diagnostic;
use crate::files::identity;
use crate::model::Input;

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
        let mut walk = walk(path);
        let (files, (refuse, refused)) = (settings.unsaved.clone(), mpsc::channel());
        walk.filter_entry(move |entry| {
            let is_refused = entry.path_is_symlink() && files.admit(entry.path()).is_err();
            !(is_refused && refuse.send(entry.path().to_owned()).is_ok())
        });
        for entry in walk.build() {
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

/// The files in the folder of this one, as a walk through that folder meets them.
pub fn files_beside(file: &Path) -> Vec<PathBuf> {
    let entries = walk(&Path::new(".").join(file).with_file_name("")).max_depth(Some(1)).build().flatten();
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(|entry| file.with_file_name(entry.file_name())).collect()
}

fn walk(folder: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(folder);
    walk.follow_links(true).parents(false).git_global(false).sort_by_file_path(Path::cmp);
    walk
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

/// The top folder of the Git repository that holds a path.
pub fn repository(path: &Path) -> Option<PathBuf> {
    identity(path).ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}
