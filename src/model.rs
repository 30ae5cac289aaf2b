//! Which files make up which model.
//!
//! A BPMN file is one model. The use case files of one folder are one, together with those that they
//! include or link to.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::files::tidy;
use crate::finding::Assumption;
use crate::machine::{self, Callees, Conventions, Machine, Outline};
use crate::source::Source;
use crate::terms::{Answers, Cast, LazyDictionary};
use crate::{bpmn, usecase};

/// The steps and notes of one model whose words are read, and the sum of their lengths.
const MOST_PASSAGES: usize = 20_000;
const MOST_CHARACTERS: usize = 1_000_000;
/// Of the documents that are passed over.
const MOST_NAMED: usize = 20;

/// A file of a run.
#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// The user asked for this very file, so it is an error if it holds no model.
    pub named: bool,
    /// The model that the settings put it in, instead of that of its folder.
    pub group: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub files: Vec<String>,
    pub content: Content,
    /// A model with faults is not checked.
    pub faults: Vec<Diagnostic>,
    /// The files beside it that would be part of it if they could be read.
    pub left_out: Vec<String>,
    /// The documents beside it in which no use case was found.
    pub passed_over: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Content {
    Bpmn(Arc<bpmn::Document>),
    UseCases(Vec<usecase::Document>),
    Unreadable,
}

/// A model as a machine.
pub struct Built {
    pub machine: Machine,
    pub cast: Cast,
    /// Only for BPMN.
    pub outline: Option<Outline>,
}

/// Gives the bytes of a file.
pub type Load<'a> = &'a (dyn Fn(&Path) -> io::Result<Vec<u8>> + Sync);

impl Model {
    /// The models in these files, in the order of their first files. `load` is also asked for linked files.
    pub fn read_all(inputs: &[Input], load: Load<'_>) -> Vec<Self> {
        let mut read: Vec<(Input, Option<Self>)> =
            inputs.par_iter().map(|input| (input.clone(), Self::read(input, load))).collect();
        let mut known: FxHashMap<PathBuf, usize> =
            inputs.iter().enumerate().map(|(at, input)| (tidy(&input.path), at)).collect();
        let (mut links, mut at) = (Vec::new(), 0);
        while let Some((input, model)) = read.get(at) {
            let folder = input.path.parent().unwrap_or(Path::new(""));
            let documents = model.iter().flat_map(|model| model.use_cases());
            for path in
                documents.flat_map(|document| &document.links).map(|link| tidy(&folder.join(link))).collect_vec()
            {
                let target = *known.entry(path.clone()).or_insert_with(|| {
                    let linked = Input { path, named: false, group: None };
                    let model = load(&linked.path).ok().and_then(|bytes| Self::parse(&linked, &bytes));
                    read.push((linked, model));
                    read.len() - 1
                });
                links.push((at, target));
            }
            at += 1;
        }
        combine(read, inputs.len(), &links)
    }

    fn read(input: &Input, load: Load<'_>) -> Option<Self> {
        let name = input.path.to_string_lossy();
        let refusal = match load(&input.path) {
            Ok(bytes) => match Diagnostic::catch(&name, || Self::parse(input, &bytes)) {
                Ok(None) if input.named => no_model(input, &bytes),
                Ok(model) => return model,
                Err(fault) => fault,
            },
            Err(error) => Diagnostic::unreadable(&name, &error),
        };
        Some(Self::of(input, Content::Unreadable, vec![refusal]))
    }

    fn parse(input: &Input, bytes: &[u8]) -> Option<Self> {
        let name = input.path.to_string_lossy();
        let (content, faults) = if bpmn::is_candidate(&input.path) {
            match bpmn::read(&name, bytes) {
                Ok(document) => (Content::Bpmn(Arc::new(document?)), Vec::new()),
                Err(fault) => (Content::Unreadable, vec![fault]),
            }
        } else {
            match usecase::read(&name, bytes) {
                Ok(document)
                    if document.use_cases.is_empty()
                        && document.relations.is_empty()
                        && document.faults.is_empty()
                        && (input.named || document.rest.is_none()) =>
                {
                    return None;
                }
                Ok(mut document) => {
                    let faults = std::mem::take(&mut document.faults);
                    (Content::UseCases(vec![document]), faults)
                }
                Err(faults) => (Content::Unreadable, faults),
            }
        };
        Some(Self::of(input, content, faults))
    }

    fn of(input: &Input, content: Content, faults: Vec<Diagnostic>) -> Self {
        Self {
            files: vec![input.path.to_string_lossy().into_owned()],
            content,
            faults,
            left_out: Vec::new(),
            passed_over: Vec::new(),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self.content {
            Content::Bpmn(_) => "bpmn",
            Content::Unreadable if self.files.iter().all(|file| bpmn::is_candidate(file.as_ref())) => "bpmn",
            Content::UseCases(_) | Content::Unreadable => "use-cases",
        }
    }

    /// How many nodes or steps it has.
    pub fn size(&self) -> usize {
        let flows = self.use_cases().iter().flat_map(|document| &document.use_cases).flat_map(|it| &it.flows);
        flows.map(|flow| flow.steps.len()).chain(self.diagram().map(|document| document.nodes.len())).sum()
    }

    pub fn use_cases(&self) -> &[usecase::Document] {
        if let Content::UseCases(documents) = &self.content { documents } else { &[] }
    }

    /// What any verdict on it must admit about the files that are left out.
    pub fn omissions(&self) -> impl Iterator<Item = Assumption> {
        let broken = |file| tr!("The use cases in {file} are left out, because that file has errors.", file);
        let more = (self.passed_over.len() > MOST_NAMED).then_some("…");
        let files = self.passed_over.iter().map(String::as_str).take(MOST_NAMED).chain(more).join(", ");
        let unread = (!files.is_empty())
            .then(|| tr!("These documents are passed over, since no use case was read in them: {files}", files));
        self.left_out.iter().map(broken).chain(unread).map(|message| Assumption { message, location: None })
    }

    fn diagram(&self) -> Option<&bpmn::Document> {
        if let Content::Bpmn(document) = &self.content { Some(document) } else { None }
    }

    /// The ids of the processes that it draws.
    pub fn processes(&self) -> impl Iterator<Item = &str> {
        let processes = self.diagram().into_iter().flat_map(|document| &document.processes);
        processes.filter(|process| !process.children.is_empty()).map(|process| &*process.element.id)
    }

    /// The ids of the processes that it calls, without their namespace prefixes.
    pub fn calls(&self) -> impl Iterator<Item = &str> {
        let activities =
            self.diagram().into_iter().flat_map(|document| &document.nodes).filter_map(bpmn::Node::activity);
        activities.filter_map(|activity| match &activity.kind {
            bpmn::ActivityKind::Call { callee, .. } => callee.rsplit(':').next(),
            _ => None,
        })
    }

    /// The processes that the BPMN models of a run can call.
    pub fn callees(models: &[Self]) -> Callees<'_> {
        Callees::new(models.iter().filter_map(Self::diagram))
    }

    pub fn build(
        &self,
        callees: &Callees<'_>,
        conventions: Conventions,
        dictionary: &LazyDictionary,
        answers: &Answers,
    ) -> Result<Built, Vec<Diagnostic>> {
        match &self.content {
            Content::Bpmn(document) => {
                let (machine, outline) = conventions.machine(document, callees).map_err(|fault| vec![fault])?;
                Ok(Built { machine, cast: Cast::default(), outline: Some(outline) })
            }
            Content::UseCases(documents) => {
                let use_cases = || documents.iter().flat_map(|document| &document.use_cases);
                let steps = use_cases().flat_map(|it| &it.flows).flat_map(|flow| &flow.steps).map(|step| &*step.text);
                admit_wording(steps.chain(use_cases().flat_map(|it| &it.asides).map(|aside| &*aside.text)))?;
                let (machine, cast) = machine::from_use_cases(documents, dictionary.get()?, answers)?;
                Ok(Built { machine, cast, outline: None })
            }
            Content::Unreadable => Err(self.faults.clone()),
        }
    }
}

/// Joins the use case files of each folder or group, and those that `links` connects. The first `in_run`
/// files were asked for; the rest were only linked to.
fn combine(read: Vec<(Input, Option<Model>)>, in_run: usize, links: &[(usize, usize)]) -> Vec<Model> {
    let is_text = |at: usize| read[at].1.as_ref().is_some_and(|model| model.kind() == "use-cases");
    let mut parts = UnionFind::new(read.len());
    let mut first_of = FxHashMap::default();
    for (at, (input, _)) in read.iter().enumerate().take(in_run).filter(|&(at, _)| is_text(at)) {
        let home = input.group.clone().ok_or_else(|| tidy(input.path.parent().unwrap_or(Path::new(""))));
        parts.union(*first_of.entry(home).or_insert(at), at);
    }
    for &(from, to) in links.iter().filter(|&&(_, to)| is_text(to)) {
        parts.union(from, to);
    }

    let mut models: BTreeMap<usize, Model> = BTreeMap::new();
    let (mut slots, mut broken) = (FxHashMap::default(), Vec::new());
    for (at, (_, model)) in read.into_iter().enumerate() {
        let Some(mut model) = model else { continue };
        let part = parts.find(at);
        let slot = if model.faults.is_empty() { *slots.entry(part).or_insert(at) } else { at };
        if !model.faults.is_empty() {
            broken.push((part, model.files[0].clone()));
        }
        match (models.get_mut(&slot), &mut model.content) {
            (Some(Model { files, content: Content::UseCases(documents), .. }), Content::UseCases(more)) => {
                files.append(&mut model.files);
                documents.append(more);
            }
            _ => drop(models.insert(slot, model)),
        }
    }
    for (part, file) in broken {
        slots
            .get(&part)
            .and_then(|slot| models.get_mut(slot))
            .into_iter()
            .for_each(|model| model.left_out.push(file.clone()));
    }
    // A diagram with no text beside it is no model.
    let has_steps = |model: &Model| !matches!(&model.content, Content::UseCases(all) if all.iter().all(|one| one.use_cases.is_empty()));
    models.into_values().filter(|model| has_steps(model) || !model.faults.is_empty()).collect()
}

fn no_model(input: &Input, bytes: &[u8]) -> Diagnostic {
    let start = Source::new(input.path.to_string_lossy(), "").location(0);
    let (message, help) = if bytes.trim_ascii().is_empty() {
        ("this file is empty", "write a model in it, or name another file")
    } else if bpmn::is_candidate(&input.path) {
        ("this file is not BPMN 2.0", "export the model from your modelling tool as BPMN 2.0 XML")
    } else {
        ("this file holds no use case", "a use case needs a title, a heading such as \"Main flow\", and numbered steps")
    };
    Diagnostic::at(start, message).with_help(help)
}

/// Reading words takes most of the time and memory of a large model, so only so many are read.
pub fn admit_wording<'t>(passages: impl Iterator<Item = &'t str>) -> Result<(), Vec<Diagnostic>> {
    let (count, length) = passages.fold((0, 0), |(count, length), text| (count + 1, length + text.chars().count()));
    if count <= MOST_PASSAGES && length <= MOST_CHARACTERS {
        return Ok(());
    }
    let message = format!(
        "this model has {count} steps and notes with {length} characters, \
         and at most {MOST_PASSAGES} with {MOST_CHARACTERS} can be read"
    );
    Err(vec![Diagnostic::new(message).with_help("check it in several parts")])
}
