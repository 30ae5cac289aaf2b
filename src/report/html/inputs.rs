//! A hash of each input, by which a reader can tell that a report is about the files before them.

use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest as _, Sha256};

use crate::model::Load;
use crate::report::Report;
use crate::rules::{self, Regulation};

#[derive(Clone, Serialize)]
pub struct Digest {
    file: String,
    /// `model`, `rules`, `shipped`, `settings` or `code`.
    role: &'static str,
    /// As `sha256sum` prints it.
    sha256: String,
}

impl Digest {
    pub fn new(file: &str, role: &'static str, bytes: &[u8]) -> Self {
        let sha256 = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        Self { file: file.to_owned(), role, sha256 }
    }
}

/// `settings` are the other files that bear on the verdicts. Those that do not exist are passed over.
pub fn digests<'p>(
    report: &Report,
    regulations: &[Regulation],
    settings: impl Iterator<Item = &'p Path>,
    load: Load<'_>,
) -> Vec<Digest> {
    let of_file = |path: &Path, role| Some(Digest::new(&path.to_string_lossy(), role, &load(path).ok()?));
    let rule_files = regulations.iter().flat_map(|it| &it.files).map(|file| &**file).unique().filter_map(|file| {
        let shipped = rules::shipped(Path::new(file).file_stem()?.to_str()?).filter(|source| **source.name() == *file);
        shipped.map(|it| Digest::new(file, "shipped", it.text().as_bytes())).or_else(|| of_file(file.as_ref(), "rules"))
    });
    let mut all = rule_files.chain(settings.filter_map(|path| of_file(path, "settings"))).collect_vec();
    let models = report.models.iter().flat_map(|model| &model.files).map(|file| (file.as_str(), "model"));
    let uses = report.models.iter().flat_map(|model| &model.variables).map(|used| &used.location);
    let code = uses.chain(report.findings().flat_map(|(_, finding)| &finding.code)).map(|it| (&*it.file, "code"));
    let files = models.chain(code).unique_by(|&(file, _)| file).collect_vec();
    all.par_extend(files.into_par_iter().filter_map(|(file, role)| of_file(file.as_ref(), role)));
    all
}
