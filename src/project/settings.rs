//! `abide.toml`, and the analysis that it describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Deserialize;

use super::rules::shipped;
use super::{Shelf, inheritance, repository};
use crate::analysis::Analysis;
use crate::compliance;
use crate::consistency::{Catalogue, Checks, Configuration};
use crate::ctl::Limits;
use crate::diagnostic::Diagnostic;
use crate::files::{Unsaved, identity, tidy};
use crate::locale::Locale;
use crate::machine::Conventions;
use crate::rules::Regulation;
use crate::source::Source;
use crate::terms::{Answers, LazyDictionary};
use crate::variables;

const FILE_NAME: &str = "abide.toml";
const ANSWERS_NAME: &str = "abide-answers.toml";
const WAIVERS_NAME: &str = "abide-waivers.toml";

/// Once loaded, its paths no longer depend on where the file lies.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    /// A file of settings to build on.
    pub extends: Option<PathBuf>,
    /// Shipped regulations by name, and rule files.
    pub rules: Vec<PathBuf>,
    /// Empty for all.
    pub only: Vec<Area>,
    pub dictionaries: Vec<PathBuf>,
    pub answers: Option<PathBuf>,
    pub waivers: Option<PathBuf>,
    /// An earlier JSON report, whose findings do not fail a run.
    pub baseline: Option<PathBuf>,
    /// Look for every failure of a check, however long it takes.
    pub all_findings: bool,
    /// The language of reports.
    pub lang: Locale,
    pub strict_loops: bool,
    pub repeat_events: bool,
    pub skip_loops: bool,
    pub exit_zero: bool,
    pub format: Option<String>,
    pub max_nodes: Option<usize>,
    pub max_seconds: Option<f64>,
    /// For each name, the use case files and folders that make up one model.
    pub models: BTreeMap<String, Vec<PathBuf>>,
    /// For each regulation, the standing facts that the project vouches for.
    pub facts: BTreeMap<String, BTreeMap<String, bool>>,
    pub variables: variables::Settings,
    #[serde(deserialize_with = "read_apart")]
    pub checks: Configuration,
    /// The checks that `checks` can name. A program that uses the library can add its own.
    #[serde(skip)]
    pub catalogue: Catalogue,
    /// The files that `abide.toml` extends, the last ancestor first.
    #[serde(skip)]
    pub parents: Vec<PathBuf>,
    /// The folder of `abide.toml`, or else the top of the Git repository.
    #[serde(skip)]
    pub root: Option<PathBuf>,
    /// The rules are those of `abide.toml`, or none for lack of one, and not the caller's own choice.
    #[serde(skip)]
    pub rules_were_found: bool,
    /// What is read in place of the files that it names.
    #[serde(skip)]
    pub unsaved: Unsaved,
    /// Where rules and dictionaries are kept from one run to the next.
    #[serde(skip)]
    pub shelf: Option<Arc<Shelf>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, schemars::JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Area {
    /// Rules
    Compliance,
    /// The soundness and structure of BPMN models
    Soundness,
    /// The process variables of executable BPMN models, and whether model and code fit together
    Variables,
}

impl Settings {
    /// The settings in the nearest `abide.toml` at or above the paths.
    pub fn find(paths: &[PathBuf]) -> Result<Self, Diagnostic> {
        Self::find_with(paths, Unsaved::default())
    }

    /// The `abide.toml` that governs a path.
    pub fn file_for(path: &Path) -> Option<PathBuf> {
        above(path, FILE_NAME)
    }

    /// As `find`, for an editor.
    pub fn find_with(paths: &[PathBuf], unsaved: Unsaved) -> Result<Self, Diagnostic> {
        let not_yet_saved = |path: &Path| Some(tidy(&path.join(FILE_NAME))).filter(|file| unsaved.is_file(file));
        let files =
            paths.iter().map(|path| Self::file_for(path).or_else(|| not_yet_saved(path))).unique().collect_vec();
        let mut settings = match &files[..] {
            [] | [None] => Self::default(),
            [Some(file)] => Self::read(file, &unsaved)?,
            _ => {
                let message = format!(
                    "these paths do not share one {FILE_NAME}: {}",
                    files.iter().flatten().map(|file| file.display()).format(", ")
                );
                return Err(Diagnostic::new(message).with_help("check each project in a run of its own"));
            }
        };
        let first = paths.first().map_or(Path::new("."), PathBuf::as_path);
        // A new file goes where later runs on any part of the current folder will find it.
        let new_file = |name| match first.canonicalize().ok().zip(Path::new(".").canonicalize().ok()) {
            Some((checked, here)) if checked.starts_with(&here) => PathBuf::from(name),
            _ if first.is_dir() => first.join(name),
            _ => first.with_file_name(name),
        };
        for (file, name) in [(&mut settings.answers, ANSWERS_NAME), (&mut settings.waivers, WAIVERS_NAME)] {
            file.get_or_insert_with(|| above(first, name).unwrap_or_else(|| new_file(name)));
        }
        settings.root = settings.root.or_else(|| repository(first));
        Ok(Self { unsaved, rules_were_found: true, ..settings })
    }

    fn read(file: &Path, unsaved: &Unsaved) -> Result<Self, Diagnostic> {
        let layers = inheritance::layers(file, unsaved)?;
        // Each file is read on its own first, so that a fault has a line.
        layers.iter().try_for_each(|layer| layer.parse::<Self>().map(drop))?;
        let mut settings: Self =
            inheritance::sum(&layers)?.try_into().map_err(|error| Diagnostic::new(error.to_string()))?;
        layers.iter().try_for_each(|layer| settings.checks.add(&layer.source))?;
        settings.parents = layers.into_iter().map(|layer| layer.file).dropping_back(1).collect();
        settings.answers.get_or_insert_with(|| ANSWERS_NAME.into());
        settings.waivers.get_or_insert_with(|| WAIVERS_NAME.into());
        settings.root = Some(identity(&file.with_file_name(".")));
        let rule_files = settings.rules.iter_mut().filter(|name| shipped(name).is_none());
        let others =
            settings.dictionaries.iter_mut().chain(&mut settings.answers).chain(settings.models.values_mut().flatten());
        let others = others.chain(&mut settings.waivers).chain(&mut settings.baseline);
        rule_files.chain(others).for_each(|path| *path = file.with_file_name("").join(&*path));
        for path in settings.variables.paths_mut() {
            *path = file.with_file_name("").join(&*path);
            unsaved
                .admit(path)
                .and_then(|it| it.metadata())
                .map_err(|error| Diagnostic::unreadable(&path.to_string_lossy(), &error))?;
        }
        for member in settings.models.values_mut().flatten() {
            *member = unsaved
                .admit(member)
                .and_then(|it| it.canonicalize())
                .map_err(|error| Diagnostic::unreadable(&member.to_string_lossy(), &error))?;
        }
        Ok(settings)
    }

    pub fn covers(&self, area: Area) -> bool {
        self.only.is_empty() || self.only.contains(&area)
    }

    /// The model that a file is put in. The closest entry wins.
    pub fn group_of(&self, file: &Path) -> Option<String> {
        let file = (!self.models.is_empty()).then(|| file.canonicalize())?.ok()?;
        let entries = self.models.iter().flat_map(|(name, members)| members.iter().map(move |member| (name, member)));
        let holding = entries.filter(|(_, member)| file.starts_with(member));
        holding.max_by_key(|(_, member)| member.components().count()).map(|(name, _)| name.clone())
    }

    /// Loads the rules, dictionaries and answers. A run without rules loads none of them.
    pub fn analysis(&self) -> Result<Analysis, Vec<Diagnostic>> {
        let mut analysis = Analysis {
            soundness: self.covers(Area::Soundness),
            only_reads_variables: !self.covers(Area::Variables),
            consistency: Checks::new(&self.catalogue, &self.checks)?,
            variables: (self.covers(Area::Variables) || self.covers(Area::Compliance) && !self.rules.is_empty()).then(
                || {
                    self.variables
                        .context(self.unsaved.clone(), self.root.as_ref().map(|root| root.join(FILE_NAME)).as_deref())
                },
            ),
            conventions: Conventions { repeat_events: self.repeat_events, skip_loops: self.skip_loops },
            options: self.options().map_err(|fault| vec![fault])?,
            ..Analysis::default()
        };
        if !self.covers(Area::Compliance) {
            return Ok(analysis);
        }
        analysis.dictionary = self.dictionary()?;
        let answers = self.answers.as_ref().map_or(Ok(None), |path| self.unsaved.read_text_if_there(path));
        if let Some(source) = answers.map_err(|fault| vec![fault])? {
            analysis.answers = Answers::parse(&source)?;
            analysis.dictionary.get()?.check(&analysis.answers)?;
        }
        let read = |name: &PathBuf| self.regulation(name, &analysis.dictionary);
        let names = self.rules.iter().unique().collect_vec();
        // A shipped regulation will want the dictionary as soon as it is parsed.
        let needs_words = names.iter().any(|name| shipped(name).is_some());
        let load_words = || needs_words.then(|| analysis.dictionary.get().is_ok());
        let (_, read): (_, Vec<_>) = rayon::join(load_words, || names.into_par_iter().map(read).collect());
        let (regulations, faults): (Vec<Regulation>, Vec<_>) = read.into_iter().partition_result();
        let mut faults = faults.concat();
        faults.extend(regulations.iter().duplicates_by(|regulation| &regulation.name).map(|second| {
            Diagnostic::at(
                second.location.clone(),
                format!("another regulation of this run is also called '{}'", second.name),
            )
            .with_help("give this one another name")
        }));
        if faults.is_empty() { Ok(Analysis { regulations, ..analysis }) } else { Err(faults) }
    }

    pub fn dictionary(&self) -> Result<LazyDictionary, Vec<Diagnostic>> {
        let texts = self.dictionary_texts().map_err(|fault| vec![fault])?;
        match &self.shelf {
            Some(shelf) => shelf.dictionary(texts),
            None => LazyDictionary::extended(&texts),
        }
    }

    pub fn dictionary_texts(&self) -> Result<Vec<Source>, Diagnostic> {
        self.dictionaries.iter().map(|path| self.unsaved.read_text(path)).collect()
    }

    pub fn options(&self) -> Result<compliance::Options, Diagnostic> {
        let usual = Limits::default();
        let time = self.max_seconds.map_or(Ok(usual.time), Duration::try_from_secs_f64);
        let time = time.map_err(|_| {
            Diagnostic::new("max-seconds is not a length of time").with_help("give a number such as 30")
        })?;
        let limits = Limits { nodes: self.max_nodes.unwrap_or(usual.nodes), time, ..usual };
        Ok(compliance::Options {
            strict_loops: self.strict_loops,
            limits,
            all_findings: self.all_findings,
            evidence: false,
        })
    }
}

/// `Configuration::add` reads these tables, since it keeps the place of each key.
fn read_apart<'de, D: serde::Deserializer<'de>>(tables: D) -> Result<Configuration, D::Error> {
    serde::de::IgnoredAny::deserialize(tables).map(|_| Configuration::default())
}

/// The nearest file of this name in the path's folder or one above it, from the current folder if it is below that.
fn above(path: &Path, name: &str) -> Option<PathBuf> {
    let start = path.canonicalize().or_else(|_| std::path::absolute(path)).ok()?;
    let found = start.ancestors().map(|folder| folder.join(name)).find(|file| file.is_file())?;
    let shortened = std::env::current_dir().ok().and_then(|here| Some(found.strip_prefix(here).ok()?.to_owned()));
    Some(shortened.unwrap_or(found))
}
