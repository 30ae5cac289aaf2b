//! Finds what bears on the flows in the sections that are not about flows, such as "Notes".

use super::dialogue::{is_dialogue, is_story, may_name_goal, names_occasion, tells_act};
use super::grouping::Group;
use super::sections::{Kind, Section};
use crate::usecase::field::{Branches, Field};
use crate::usecase::format::Block;
use crate::usecase::grammar::{JumpPhrase, entry_point, exempted_steps, loosened};
use crate::usecase::words::{Words, are_alike, sentences, stems};

/// The flow in a section that is not named as one.
pub fn extensions(section: &Section, main: &Section) -> Option<Section> {
    keyed_extensions(section).or_else(|| unnamed_alternative(section, main))
}

/// Steps under a heading of the author's own, such as "By phone" or "Empty basket course".
fn unnamed_alternative(section: &Section, main: &Section) -> Option<Section> {
    // A brief tells the main flow again.
    if section.kind != Kind::Heading
        || Words::new(section.head.body()).phrase(0, "brief|casual format|version|form").is_some()
    {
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
        _ if !section.body.is_empty() && mentions_alternative(&section.head.text) => Some(named_flow()),
        1.. if ends_in_flow(&section.head.text) => Some(named_flow()),
        _ if !may_name_goal(&section.head.text) => None,
        2.. => is_dialogue(&steps, false).then(flow),
        _ => {
            let is_occasion = names_occasion(section.head.body()) && !section.body.is_empty();
            // A step of the main flow, said again, may be reached in another way.
            let repeats = |line: &Block| {
                let own = stems(line.body());
                tells_act(&Words::new(line.body())) && main.body.iter().any(|step| are_alike(&own, &stems(step.body())))
            };
            (is_occasion || is_story(&section.body) || section.body.first().is_some_and(repeats)).then(named_flow)
        }
    }
}

/// "Lost card (alternative flow)"
fn mentions_alternative(heading: &str) -> bool {
    let words = Words::new(heading);
    words.find(&["alternative|alternate|exception|exceptional|error|failure flow|course|path|scenario"]).is_some()
        && !words.has("diagram|diagrams|test|tests")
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
    let heads_steps =
        |pair: &[Block]| pair[0].label().is_some_and(|it| it.is_keyed()) && pair[1].bullet && pair[1].label().is_none();
    (body.iter().any(is_step) || body.windows(2).any(heads_steps)).then(|| Section {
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

#[derive(Default)]
pub struct Notes {
    /// What the assumptions and the background say holds at the start.
    pub states: Vec<Block>,
    pub others: Vec<Block>,
}

/// The sentences that may add to what the flows say. References, stakeholders and the like tell of no act.
pub fn notes(group: &Group) -> Notes {
    const ABOUT_THE_DOCUMENT: &str = "stakeholder|stakeholders|interests|priority|frequency\
        |status|author|created|version|date|schedule|due|history|reference|references|criteria|test|issue|issues\
        |input|diagram|story|stories";
    const UNREAL: &str = "must|shall|should|will|would|may|might|could|if|when|unless|except|optional|need|needs\
        |requires|want|wants|step|steps";
    let mut notes = Notes::default();
    // One heading may stand for two fields: "Actors and preconditions".
    let mut under_preconditions = false;
    for section in group.below_title() {
        let name = Words::new(section.head.body().split(':').next().unwrap_or_default());
        let is_shared = name.has("precondition|preconditions") && section.field() != Some(Field::Precondition);
        under_preconditions = is_shared || under_preconditions && section.inline;
        if name.has(ABOUT_THE_DOCUMENT) || extensions(section, group.main).is_some() {
            continue;
        }
        let is_named = |names| name.is(0, names) && name.ends_at(1);
        let holds_at_start = |sentence: &str| {
            !Words::new(sentence).has(UNREAL)
                && (under_preconditions
                    || is_named("assumption|assumptions")
                    || is_named("background|context") && is_state(sentence))
        };
        // "Extends UC3 at step 2" is read as a tie between use cases.
        for line in
            body(section).iter().chain(prose_below_actors(section)).filter(|line| !line.text.contains("xtends "))
        {
            for sentence in sentences(line.body()).into_iter().filter(|sentence| is_sentence(sentence)) {
                let list = if holds_at_start(sentence) { &mut notes.states } else { &mut notes.others };
                list.push(line.with_text(sentence));
            }
        }
    }
    notes
}

/// The paragraphs after "Actor: Clerk", which name no further actor.
pub fn prose_below_actors(section: &Section) -> &[Block] {
    let names_actors = matches!(section.field(), Some(Field::PrimaryActor | Field::Actors)) && section.inline;
    let is_prose = |line: &Block| !line.wrapped && !line.bullet && line.text.ends_with('.') && is_sentence(&line.text);
    let first = section.body.iter().skip(1).position(is_prose).filter(|_| names_actors);
    first.map_or(&[], |first| &section.body[first + 1..])
}

/// Whether a sentence says what is so or has happened, rather than what is done.
fn is_state(sentence: &str) -> bool {
    let words = Words::new(sentence);
    let is_verb = |&at: &usize| {
        words.is(at, "is|are|was|were|has|have|had|does|do|did|covers|holds|applies|exists") || words.is_past(at)
    };
    let verb = (1..words.len()).find(is_verb);
    // In "The shop sells what it has collected", the verb that counts comes earlier.
    verb.is_some_and(|verb| {
        !(1..verb.saturating_sub(1))
            .any(|at| words.looks_like_verb(at) && words.is(at + 1, "the|a|an|what|her|his|their|its|all"))
    })
}

/// Fewer words make a name or a value. Some scripts have no spaces, but a full stop of their own.
pub fn is_sentence(text: &str) -> bool {
    text.split(' ').count() >= 4 || text.ends_with('。')
}

fn body(section: &Section) -> &[Block] {
    if matches!(section.field(), None | Some(Field::Other | Field::Description)) { &section.body } else { &[] }
}
