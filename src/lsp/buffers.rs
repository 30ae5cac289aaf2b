//! The files that the editor has open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use gen_lsp_types::Uri;
use url::Url;

use crate::diagnostic::Diagnostic;
use crate::files::{Unsaved, identity};
use crate::project::{Settings, Shelf};

#[derive(Clone)]
pub struct Buffer {
    /// In the editor's own spelling, which is the only one that it is sure to recognise.
    pub uri: Uri,
    pub version: i32,
    pub text: Arc<str>,
}

/// By the identity of their files. A copy is cheap, and is what a check works on.
#[derive(Clone, Default)]
pub struct Buffers(pub BTreeMap<PathBuf, Buffer>);

impl Buffers {
    pub fn unsaved(&self) -> Unsaved {
        let mut unsaved = Unsaved::default();
        self.0.iter().for_each(|(path, buffer)| unsaved.insert_text(path, &buffer.text));
        unsaved
    }

    /// Those that govern a file, with the buffers in place of what is saved.
    pub fn settings(&self, file: &Path) -> Result<Settings, Vec<Diagnostic>> {
        static SHELF: LazyLock<Arc<Shelf>> = LazyLock::new(Arc::default);
        let found = Settings::find_with(&[file.to_owned()], self.unsaved()).map_err(|fault| vec![fault])?;
        Ok(Settings { shelf: Some(SHELF.clone()), ..found })
    }

    /// Of any file, open or not.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        let open = self.0.get(path).map(|buffer| buffer.uri.clone());
        open.or_else(|| Some(Uri(Url::from_file_path(path).ok()?.into())))
    }
}

/// None for what is no file, such as a buffer without a name or an old revision.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?;
    Some(identity(&url.to_file_path().ok()?))
}
