//! Proposes the smallest edits, and keeps only those that a new check bears out.
//!
//! `diagram` and `text` propose edits to BPMN and to use cases, for what `need` says that a rule lacks. `search`
//! tries each on a `state` of the files, and `judge` compares the violations before and after.

mod diagram;
mod judge;
mod need;
mod search;
mod state;
mod text;

use std::collections::BTreeMap;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

pub use judge::Violation;

use crate::analysis::Analysis;
use crate::files::{Change, encoding};
use crate::model::{Input, Load, Model};
use crate::source::Location;
use crate::summary::Report;
use search::Search;
use state::Project;

/// What can be done about the violations of a run.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Mending {
    /// Each was verified with all the earlier ones made.
    pub repairs: Vec<Repair>,
    /// The violations for which no edit could be verified.
    pub left: Vec<Violation>,
    #[serde(skip)]
    pub revisions: Vec<Revision>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Repair {
    /// Instructions for a person.
    pub edits: Vec<String>,
    pub mends: Vec<Violation>,
    /// Otherwise it is left to a person, as in a Word file.
    pub is_written: bool,
}

/// A file, with its written repairs made.
#[derive(Debug)]
pub struct Revision {
    pub file: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// Which violations to repair. All of them count in the verification.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    All,
    Compliance,
    /// Those of one check at one place.
    Finding(&'a str, Option<&'a Location>),
}

impl Scope<'_> {
    /// All that the analysis finds.
    pub fn of(analysis: &Analysis) -> Self {
        if analysis.soundness { Self::All } else { Self::Compliance }
    }
}

/// `report` is that of `models`, which were read from `inputs` with `load`. Other files are never changed.
pub fn mend(
    analysis: &Analysis,
    scope: Scope<'_>,
    inputs: &[Input],
    models: &[Model],
    report: &Report,
    load: Load<'_>,
) -> Mending {
    let mend_group = |group: Vec<usize>| {
        let violations =
            group.iter().flat_map(|&at| judge::violations(&report.models[at], &BTreeMap::new())).collect_vec();
        if violations.is_empty() {
            return Mending::default();
        }
        let files = group.iter().flat_map(|&at| &models[at].files);
        let project = Project::new(analysis, files, inputs, load);
        Search::new(&project, scope, group.iter().map(|&at| report.models[at].clone()).collect()).run()
    };
    let mut all = Mending::default();
    for Mending { repairs, left, revisions } in groups(models).into_par_iter().map(mend_group).collect::<Vec<_>>() {
        all.repairs.extend(repairs);
        all.left.extend(left);
        all.revisions.extend(revisions);
    }
    all
}

impl Mending {
    /// Puts each repair beside the findings that it mends.
    pub fn annotate(&self, report: &mut Report) {
        let mended = self
            .repairs
            .iter()
            .flat_map(|repair| repair.mends.iter().map(move |it| ((&it.check, &it.location), repair)));
        let repairs: BTreeMap<_, _> = mended.collect();
        for result in report.models.iter_mut().flat_map(|model| &mut model.results) {
            for finding in &mut result.findings {
                let repair = repairs.get(&(&result.check, &finding.location));
                finding.repair = repair.map(|repair| repair.edits.join(" "));
            }
        }
    }
}

impl Revision {
    /// Both versions as text.
    pub fn texts(&self) -> [String; 2] {
        [&self.before, &self.after].map(|bytes| encoding::decode(&self.file, bytes))
    }
}

impl From<&Revision> for Change {
    fn from(Revision { file, before, after }: &Revision) -> Self {
        Self { file: file.into(), before: Some(before.clone()), after: Some(after.clone()) }
    }
}

/// The models that can be checked, with each caller beside its callees, since an edit to one can break the other.
pub fn groups(models: &[Model]) -> Vec<Vec<usize>> {
    let readable = || models.iter().enumerate().filter(|(_, model)| model.faults.is_empty());
    let drawn_in = readable().flat_map(|(at, model)| model.processes().map(move |id| (id, at))).into_group_map();
    let mut parts = UnionFind::new(models.len());
    for (caller, model) in readable() {
        let outside = model.calls().filter(|id| !model.processes().contains(id));
        outside.filter_map(|id| drawn_in.get(id)).flatten().for_each(|&callee| _ = parts.union(caller, callee));
    }
    readable().map(|(at, _)| at).into_group_map_by(|&at| parts.find(at)).into_values().sorted().collect()
}
