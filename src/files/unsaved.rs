//! What a run reads: buffers that stand in for files, and as much of the disk as it may reach.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::UTF_8;
use itertools::Itertools;

use super::{disk, identity, load, tidy};
use crate::bpmn;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// In bytes. Once parsed, such a text takes up to seventy times as much memory.
const LARGEST_TEXT: usize = 4 << 20;

/// The default leaves every file to the disk. A copy is cheap.
#[derive(Clone, Debug, Default)]
pub struct Unsaved {
    /// By the identity of their files.
    buffers: Arc<BTreeMap<PathBuf, Arc<[u8]>>>,
    reach: Reach,
}

/// Which files on disk can be read.
#[derive(Clone, Debug, Default)]
pub enum Reach {
    #[default]
    Anywhere,
    /// These files and folders, given by their identities. A link that leads out of them is not followed.
    Within(Arc<[PathBuf]>),
    /// The disk is not even looked at.
    Nowhere,
}

impl Unsaved {
    pub fn new(reach: Reach) -> Self {
        Self { buffers: Arc::default(), reach }
    }

    pub fn insert(&mut self, path: &Path, bytes: Arc<[u8]>) {
        let path = self.identity(path);
        Arc::make_mut(&mut self.buffers).insert(path, bytes);
    }

    /// A text that is decoded already. A byte order mark overrules any other encoding that its XML declares.
    pub fn insert_text(&mut self, path: &Path, text: &str) {
        let mark = if bpmn::declared_encoding(text.as_bytes()) == UTF_8 { "" } else { "\u{feff}" };
        self.insert(path, format!("{mark}{}", text.trim_start_matches('\u{feff}')).into_bytes().into());
    }

    /// As the function `identity`. Without a disk, the buffers lie in `/`.
    pub fn identity(&self, path: &Path) -> PathBuf {
        match self.reach {
            Reach::Nowhere => tidy(&Path::new("/").join(path)),
            _ => identity(path),
        }
    }

    /// The path by which a file on disk is to be opened. A refusal does not tell whether the file exists.
    pub fn admit(&self, path: &Path) -> io::Result<PathBuf> {
        match &self.reach {
            Reach::Anywhere => Ok(path.to_owned()),
            Reach::Within(places) => match identity(path) {
                real if !places.iter().any(|place| real.starts_with(place)) => {
                    Err(io::Error::new(io::ErrorKind::PermissionDenied, "it lies outside the folder that is served"))
                }
                // A pipe or a device may never come to an end.
                real if real.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) => {
                    Err(io::Error::other("it is no ordinary file"))
                }
                real => Ok(real),
            },
            Reach::Nowhere => Err(io::Error::new(io::ErrorKind::PermissionDenied, "it was not posted")),
        }
    }

    pub fn load(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.buffer(path).map_or_else(|| load(&self.admit(path)?), |bytes| Ok(bytes.to_vec()))
    }

    /// `None` if there is no such file yet.
    pub fn load_if_there(&self, path: &Path) -> Result<Option<Vec<u8>>, Diagnostic> {
        match self.load(path) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            other => other.map(Some).map_err(|error| Diagnostic::unreadable(&path.to_string_lossy(), &error)),
        }
    }

    /// Rules, dictionaries, settings, answers or waivers.
    pub fn read_text(&self, path: &Path) -> Result<Source, Diagnostic> {
        decode(path, &self.load(path).map_err(|error| Diagnostic::unreadable(&path.to_string_lossy(), &error))?)
    }

    /// The same, or `None` if there is no such file yet.
    pub fn read_text_if_there(&self, path: &Path) -> Result<Option<Source>, Diagnostic> {
        self.load_if_there(path)?.map(|bytes| decode(path, &bytes)).transpose()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.buffer(path).is_some() || self.admit(path).is_ok_and(|path| path.is_file())
    }

    pub fn has_disk(&self) -> bool {
        !matches!(self.reach, Reach::Nowhere)
    }

    /// Whether there is such a file or folder.
    pub(crate) fn exists(&self, path: &Path) -> bool {
        self.admit(path).map_or_else(|_| self.buffers_in(path).next().is_some(), |path| path.exists())
    }

    /// Every file within reach at any depth in the folder, sorted.
    pub(crate) fn list(&self, folder: &Path) -> Vec<PathBuf> {
        match &self.reach {
            Reach::Nowhere => self.buffers_in(folder).cloned().collect(),
            Reach::Within(places) if self.admit(folder).is_err() => {
                let below = places.iter().filter(|place| place.starts_with(identity(folder)));
                below.flat_map(|place| disk::list(place)).sorted().collect()
            }
            _ => disk::list(folder),
        }
    }

    /// The path in the form whose ancestors are all the folders that hold it. Links are not followed.
    pub(crate) fn locate(&self, path: &Path) -> PathBuf {
        match self.reach {
            Reach::Nowhere => self.identity(path),
            _ => tidy(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned())),
        }
    }

    /// What reports call a located file.
    pub(crate) fn name(&self, file: &Path) -> String {
        file.strip_prefix(self.locate(Path::new("."))).unwrap_or(file).to_string_lossy().into_owned()
    }

    fn buffer(&self, path: &Path) -> Option<&Arc<[u8]>> {
        (!self.buffers.is_empty()).then(|| self.buffers.get(&self.identity(path)))?
    }

    fn buffers_in(&self, folder: &Path) -> impl Iterator<Item = &PathBuf> {
        let folder = self.identity(folder);
        self.buffers.range(folder.clone()..).map(|(file, _)| file).take_while(move |file| file.starts_with(&folder))
    }
}

fn decode(path: &Path, bytes: &[u8]) -> Result<Source, Diagnostic> {
    let name = path.to_string_lossy();
    if bytes.len() > LARGEST_TEXT {
        return Err(Diagnostic::new(format!("{name} is larger than {} MB", LARGEST_TEXT >> 20)).with_help("split it"));
    }
    Source::decode(&*name, bytes)
}
