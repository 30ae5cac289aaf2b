//! The forms of a path.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

/// The path without `.`, and without `..` where it follows a folder's name.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        if part == Component::ParentDir && tidied.file_name().is_some() {
            tidied.pop();
        } else {
            tidied.push(part);
        }
    }
    tidied
}

/// The one path that all ways of naming a file come to, even before it is first saved.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let path = tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
        // Tidying can turn a path that leads nowhere into one that names a link.
        path.canonicalize().ok().or_else(in_real_folder).unwrap_or(path)
    })
}

/// The way from a folder to a path, both absolute, with `/` on every system.
pub fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(one, other)| one == other).count();
    let way: PathBuf = folder.iter().skip(shared).map(|_| "..".as_ref()).chain(path.iter().skip(shared)).collect();
    way.iter().map(|part| part.to_string_lossy()).join("/")
}
