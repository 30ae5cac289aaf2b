//! Keeps what was passed over in a document, since it may tell of acts that the rules speak of.

use super::doubt::note_kind;
use crate::usecase::layout::PassedOver;
use crate::usecase::model::{Aside, AsideKind, Flow, FlowKind, Jump, Target, UseCase};

/// One use case without steps for all the parts, so that many of them cost a check no more than one.
pub fn rest(parts: &[PassedOver], file: &str) -> Option<UseCase> {
    let location = parts.first()?.heading.location.clone();
    let asides = parts.iter().flat_map(|part| {
        let sentences = part.sentences.iter().map(|line| (note_kind(line), line));
        [(AsideKind::Heading, part.heading)].into_iter().chain(sentences)
    });
    let main = Flow {
        kind: FlowKind::Main,
        label: String::new(),
        name: None,
        condition: None,
        location: location.clone(),
        branch: None,
        steps: Vec::new(),
        ending: Jump::understood(Target::Success),
    };
    Some(UseCase {
        id: None,
        name: file.rsplit(['/', '\\']).next().unwrap_or(file).to_owned(),
        location,
        systems: Vec::new(),
        scope: None,
        primary_actors: Vec::new(),
        other_actors: Vec::new(),
        subfunction: false,
        trigger: None,
        preconditions: Vec::new(),
        postconditions: Vec::new(),
        flows: vec![main],
        includes: Vec::new(),
        extends: Vec::new(),
        asides: asides
            .map(|(kind, line)| Aside {
                kind,
                text: line.text.clone(),
                location: line.location.clone(),
                after: 0,
                is_past: false,
            })
            .collect(),
        title: String::new(),
    })
}
