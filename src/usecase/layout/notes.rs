//! Finds what bears on the flows in the sections that are not about flows, such as "Notes".

use super::dialogue::{is_dialogue, is_story, may_name_goal};
use super::grouping::Group;
use super::sections::{Kind, Section};
use crate::usecase::field::{Branches, Field};
use crate::usecase::format::Block;
use crate::usecase::grammar::{JumpPhrase, entry_point, exempted_steps, loosened};
use crate::usecase::words::{Words, sentences};

/// Fewer words make a name or a value.
const SHORTEST_NOTE: usize = 4;

/// The flow in a section that is not named as one.
pub fn extensions(section: &Section) -> Option<Section> {
    keyed_extensions(section).or_else(|| unnamed_alternative(section))
}

/// Steps under a heading of the author's own, such as "By phone" or "Empty basket course".
fn unnamed_alternative(section: &Section) -> Option<Section> {
    if section.kind != Kind::Heading {
        return None;
    }
    let flow = || Section {
        kind: Kind::Field(Field::Branches { kind: Branches::Alternatives, plural: false }),
        ..section.clone()
    };
    // The heading opens the flow, so that its first sentence is not taken for a condition.
    let named_flow = || {
        let body = [section.head.with_text(section.head.body())].into_iter().chain(section.body.clone()).collect();
        Section { inline: true, body, ..flow() }
    };
    let steps: Vec<&Block> =
        section.body.iter().filter(|line| line.label().is_some_and(|it| it.is_numeric())).collect();
    match steps.len() {
        1.. if ends_in_flow(&section.head.text) => Some(named_flow()),
        _ if !may_name_goal(&section.head.text) => None,
        2.. => is_dialogue(&steps, false).then(flow),
        _ => is_story(&section.body).then(named_flow),
    }
}

/// "Cancel course", "Slow line path (sad)", but not "Data flow".
fn ends_in_flow(heading: &str) -> bool {
    let words = Words::new(heading);
    let end = words.skip_back(words.position(0..words.len(), "(").unwrap_or(words.len()), ":|.");
    end > 1
        && words.is(end - 1, "flow|course|path|scenario")
        && !words.is(end - 2, "data|control|navigation|screen|ui|technical|test|example|sample|a|the|file")
}

/// The part of a note that is written as extensions are: "2a. ...", with steps or a jump.
pub fn keyed_extensions(section: &Section) -> Option<Section> {
    let body = body(section);
    let body = &body[body.iter().position(|line| line.label().is_some_and(|label| label.is_keyed()))?..];
    let is_step = |line: &Block| {
        line.label().is_some_and(|label| label.keyed_flow().is_some()) || JumpPhrase::read(line.body()).is_some()
    };
    body.iter().any(is_step).then(|| Section {
        kind: Kind::Field(Field::Branches { kind: Branches::Alternatives, plural: true }),
        head: section.head.clone(),
        tag: None,
        inline: false,
        body: body.to_vec(),
    })
}

/// The lines of a note that may exempt some runs from a step.
pub fn exemptions(section: &Section) -> impl Iterator<Item = &Block> {
    body(section).iter().filter(|line| {
        !exempted_steps(&line.text).is_empty()
            || line.text.contains("tep") && loosened(&line.text).or_else(|| entry_point(&line.text)).is_some()
    })
}

/// The sentences that may add to what the flows say. References, stakeholders and the like tell of no act.
pub fn notes(group: &Group) -> Vec<Block> {
    const ABOUT_THE_DOCUMENT: &str = "context|background|stakeholder|stakeholders|interests|priority|frequency\
        |status|author|created|version|date|schedule|due|history|reference|references|criteria|test|issue|issues\
        |input|diagram|story|stories";
    let is_note = |section: &&Section| {
        let name = Words::new(section.head.body().split(':').next().unwrap_or_default());
        matches!(section.field(), None | Some(Field::Other | Field::Description))
            && (name.is(0, "goal") || !name.has(ABOUT_THE_DOCUMENT))
            && extensions(section).is_none()
    };
    // "Extends UC3 at step 2" is read as a tie between use cases.
    let lines = group
        .below_title()
        .filter(is_note)
        .flat_map(|section| &section.body)
        .filter(|line| !line.text.contains("xtends "));
    let told = lines.flat_map(|line| sentences(line.body()).into_iter().map(move |sentence| (line, sentence)));
    told.filter(|(_, sentence)| sentence.split(' ').count() >= SHORTEST_NOTE)
        .map(|(line, sentence)| line.with_text(sentence))
        .collect()
}

fn body(section: &Section) -> &[Block] {
    if matches!(section.field(), None | Some(Field::Other | Field::Description)) { &section.body } else { &[] }
}
