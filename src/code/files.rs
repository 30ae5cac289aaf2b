//! Where source files come from.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use crate::model::tidy;

pub trait Files: Send + Sync {
    fn load(&self, file: &Path) -> io::Result<Vec<u8>>;

    /// Whether there is such a file or folder.
    fn exists(&self, path: &Path) -> bool;

    /// Every file at any depth in the folder, sorted.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// The path in the form whose ancestors are all the folders that hold it.
    fn locate(&self, path: &Path) -> PathBuf {
        tidy(path)
    }

    /// What reports call a located file.
    fn name(&self, file: &Path) -> String {
        file.to_string_lossy().into_owned()
    }
}

/// The file system, without hidden files and those that Git ignores.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn load(&self, file: &Path) -> io::Result<Vec<u8>> {
        crate::project::load(file)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut walk = WalkBuilder::new(folder);
        walk.parents(false).git_global(false).filter_entry(|entry| entry.file_name() != "node_modules");
        let files = walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
        let mut files: Vec<_> = files.map(ignore::DirEntry::into_path).collect();
        files.sort();
        files
    }

    fn locate(&self, path: &Path) -> PathBuf {
        tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
    }

    fn name(&self, file: &Path) -> String {
        let here = std::env::current_dir().unwrap_or_default();
        file.strip_prefix(here).unwrap_or(file).to_string_lossy().into_owned()
    }
}

/// Texts by path, for code that is not on disk.
impl Files for BTreeMap<PathBuf, String> {
    fn load(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.get(file).map(|text| text.clone().into_bytes()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn exists(&self, path: &Path) -> bool {
        self.keys().any(|file| file.starts_with(path))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.keys().filter(|file| file.starts_with(folder)).cloned().collect()
    }
}
