//! What the files of a run say about each step, apart from where it stands and how it is typed.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::execution;
use crate::bpmn::{self, Endpoint};
use crate::engine::Executable;
use crate::model::{Content, Model};
use crate::source::Location;
use crate::usecase::{self, UseCase};

#[derive(Clone, Default)]
pub struct Step {
    /// Tells it from the other steps of its file, and survives renumbering.
    pub name: Vec<String>,
    pub label: String,
    /// All that it says and does.
    pub content: Vec<String>,
    /// What its engine hands to it. Other checks than rules find faults in these parts one by one.
    pub equipment: Vec<String>,
    /// Where runs go from it.
    pub course: Vec<String>,
}

/// The steps of one file.
#[derive(Default)]
pub struct Steps {
    by_id: FxHashMap<String, Step>,
    by_place: Vec<(Location, Step)>,
}

impl Steps {
    pub fn of(model: &Model, file: &str) -> Self {
        if let Content::Bpmn(document) = &model.content {
            return Self { by_id: elements(document), by_place: Vec::new() };
        }
        let documents = model.use_cases().iter().filter(|document| &*document.file == file);
        let steps = documents.flat_map(|document| &document.use_cases).flat_map(sentences);
        Self { by_id: FxHashMap::default(), by_place: steps.sorted_by(|a, b| a.0.cmp(&b.0)).collect() }
    }

    /// The steps that a finding points at. One table cell or paragraph can hold several.
    pub fn at(&self, element: Option<&String>, location: Option<&Location>) -> Vec<&Step> {
        let first = self.by_place.partition_point(|(place, _)| Some(place) < location);
        let placed = self.by_place[first..].iter().take_while(|(place, _)| Some(place) == location);
        element.and_then(|id| self.by_id.get(id)).into_iter().chain(placed.map(|(_, step)| step)).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = &Step> {
        let drawn = self.by_id.values().sorted_by_key(|step| &step.name);
        drawn.chain(self.by_place.iter().map(|(_, step)| step))
    }
}

/// Spacing, letter case, the kind of quotes and a final full stop make no other step. Stored seals depend on this, so it
/// must not follow changes in how rules compare names.
fn plain(text: &str) -> String {
    let words = text.trim_end().trim_end_matches('.').split_whitespace().join(" ");
    words.to_lowercase().replace(['‘', '’'], "'").replace(['“', '”'], "\"")
}

fn elements(document: &bpmn::Document) -> FxHashMap<String, Step> {
    let step = |element: &bpmn::Element, setting: Vec<String>, course: Vec<String>| {
        let content = [&element.label].into_iter().chain(setting.iter().sorted()).map(|it| plain(it)).collect();
        let (name, label) = (vec![element.id.clone()], element.label.clone());
        (element.id.clone(), Step { name, label, content, equipment: Vec::new(), course })
    };
    let pool = |end| document.participant_at(end).map_or("", |pool| &pool.element.label);
    let id = |node: Option<bpmn::NodeId>| node.map(|node| document[node].element.id.clone()).unwrap_or_default();
    let node_at = |end| if let Endpoint::Node(node) = end { Some(node) } else { None };
    let exchanges = document.message_flows.iter().flat_map(|flow| {
        let (sent, name) = ([("to", flow.source, flow.target), ("from", flow.target, flow.source)], flow.name());
        sent.map(|(way, own, other)| (node_at(own), format!("{name} {way} {}", pool(other))))
    });
    let mut exchanges = exchanges.into_group_map();
    // The checks report a file that cannot be read this way.
    let executable = Executable::read(document).ok().flatten();
    let nodes = document.node_ids().enumerate().map(|(index, at)| {
        let node = &document[at];
        let mut setting = exchanges.remove(&Some(at)).unwrap_or_default();
        setting.push(format!("by {}/{}", pool(Endpoint::Node(at)), node.lane.as_deref().unwrap_or_default()));
        setting.extend(node.reads.iter().map(|datum| format!("reads {}", datum.name)));
        setting.extend(node.writes.iter().map(|datum| format!("writes {}", datum.name)));
        setting.extend(node.gateway().map(|gateway| format!("{gateway:?}")));
        let (id, mut step) = step(&node.element, setting, Vec::new());
        if let Some(told) = executable.as_ref().map(|executable| &executable.nodes[index]) {
            step.content.extend(execution::performer(told));
            step.equipment = execution::equipment(told);
        }
        (id, step)
    });
    let flows = document.flows.iter().map(|flow| {
        let question = flow.source.map(|source| document[source].element.label.clone());
        step(&flow.element, question.into_iter().collect(), vec![id(flow.source), id(flow.target)])
    });
    let messages = document.message_flows.iter().map(|flow| {
        step(&flow.element, vec![flow.name().to_owned()], vec![id(node_at(flow.source)), id(node_at(flow.target))])
    });
    nodes.chain(flows).chain(messages).collect()
}

/// A step of a use case has no lasting id, so its words name it.
fn sentences(use_case: &UseCase) -> Vec<(Location, Step)> {
    let (title, mut seen) = (plain(&use_case.name), FxHashMap::<String, usize>::default());
    let mut step = |location: &Location, text: &str, role: Option<&String>, course: Vec<String>| {
        let words = plain(text);
        let earlier = seen.entry(words.clone()).and_modify(|count| *count += 1).or_default();
        let name = vec![title.clone(), words.clone(), earlier.to_string()];
        let content = [words].into_iter().chain(role.map(|role| plain(role))).collect();
        (location.clone(), Step { name, label: text.to_owned(), content, equipment: Vec::new(), course })
    };
    let mut steps = vec![step(&use_case.location, &use_case.name, None, Vec::new())];
    for statement in use_case.trigger.iter().chain(&use_case.preconditions).chain(&use_case.postconditions) {
        steps.push(step(&statement.location, &statement.text, None, Vec::new()));
    }
    for flow in &use_case.flows {
        if let Some(branch) = &flow.branch {
            let words = flow.condition.as_ref().or(flow.name.as_ref()).unwrap_or(&flow.label);
            steps.push(step(&flow.location, words, None, branch.steps.iter().map(|at| at.number.clone()).collect()));
        }
        for usecase::Step { location, text, role, .. } in &flow.steps {
            steps.push(step(location, text, role.as_ref(), Vec::new()));
        }
    }
    steps
}
