//! What `abide check --format html` needs beyond the other formats.

use std::path::PathBuf;

use crate::analysis::Analysis;
use crate::finding::Verdict;
use crate::project::{self, Settings};
use crate::report::Report;
use crate::report::html::{Circumstances, digests};

/// Each repair that is tried takes a new check, so with more violated models than this they must be asked for.
const MOST_MODELS_MENDED: usize = 20;

pub fn circumstances(
    report: &Report,
    analysis: &Analysis,
    paths: &[PathBuf],
    settings: &Settings,
    wants_repairs: bool,
) -> Circumstances {
    let violated = report.models.iter().filter(|model| model.results.iter().any(|it| it.verdict == Verdict::Violation));
    let own = paths.first().and_then(|path| Settings::file_for(path));
    let Settings { dictionaries, answers, waivers, baseline, .. } = settings;
    let others = own.iter().chain(dictionaries).chain(answers).chain(waivers).chain(baseline).map(PathBuf::as_path);
    Circumstances {
        inputs: digests(report, &analysis.regulations, others, &project::load),
        repairs_sought: wants_repairs || (1..=MOST_MODELS_MENDED).contains(&violated.count()),
    }
}
