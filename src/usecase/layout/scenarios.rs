//! Settles which sections are main flows: of those with such a name some are not, and some without it are.

use super::dialogue::{
    begins_use_case, has_person_acting, is_cast, is_interaction, is_story, may_name_flow, tells_act,
};
use super::grouping::{announced, closes, is_main};
use super::line::NEARBY;
use super::nesting::{ITEM_HEADING, names_use_cases};
use super::sections::{Kind, Section, is_turn};
use crate::usecase::field::{Branches, Field};
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::words::{Words, compact};

pub fn settle(sections: &mut Vec<Section>, file: &str) {
    lower_inner_headings(sections);
    name_scenarios(sections);
    drop_outer_flow_headings(sections);
    name_unnamed_flows(sections, file);
    demote_further_scenarios(sections);
    demote_variants(sections);
}

/// Where title and fields are headings of one level, a heading of the author's own above a flow is just another field.
fn lower_inner_headings(sections: &mut [Section]) {
    // The title that awaits its main flow, or the main flow that may have alternatives.
    let mut open: Option<usize> = None;
    for at in 0..sections.len() {
        let (kind, style) = (sections[at].kind, sections[at].head.style);
        let is_awaited = |&from: &usize| match (sections[from].kind, kind) {
            (Kind::Title, Kind::Field(Field::Main { named })) => named && sections[from + 1].field().is_some(),
            (Kind::Field(Field::Main { .. }), Kind::Field(Field::Branches { .. })) => true,
            _ => false,
        };
        if let (Some(from), Style::Heading(level)) = (open.filter(is_awaited), style)
            && sections[from].head.style == style
            && at - from < NEARBY
            && sections[from..at].iter().all(|it| it.head.rank() >= Rank::Heading(level))
        {
            let inner =
                sections[from + 1..at].iter_mut().filter(|it| it.kind == Kind::Heading && it.head.style == style);
            inner.for_each(|it| it.head.style = Style::Heading(level.saturating_add(1)));
        }
        let follows_main = open.is_some_and(|from| is_main(&sections[from]));
        open = match kind {
            Kind::Title | Kind::Field(Field::Main { .. }) => Some(at),
            Kind::Field(Field::Id | Field::Name | Field::PrimaryActor | Field::Actors) if follows_main => None,
            _ => open,
        };
    }
}

/// After the steps of "2. Pay", those of "2.1. Pay" are an alternative.
fn demote_variants(sections: &mut [Section]) {
    let mut title: Option<Block> = None;
    for at in 1..sections.len() {
        let [heading, flow] = &mut sections[at - 1..=at] else { continue };
        if heading.kind != Kind::Heading || !is_main(flow) || !flow.head.text.is_empty() {
            continue;
        }
        let labels = title.as_ref().and_then(Block::label).zip(heading.head.label());
        let is_variant = labels.is_some_and(|(outer, own)| own.stem() == outer.parts)
            && title.as_ref().is_some_and(|title| compact(heading.head.body()).starts_with(&compact(title.body())));
        if is_variant {
            heading.kind = Kind::Field(Field::Other);
            flow.kind = Kind::Field(Field::Branches { kind: Branches::Alternatives, plural: false });
        } else {
            title = Some(heading.head.clone());
        }
    }
}

/// Below the title of a use case, the heading "Scenario 1.2" opens one of its flows.
fn name_scenarios(sections: &mut [Section]) {
    let mut title: Option<usize> = None;
    for at in 0..sections.len() {
        // Elsewhere, a scenario with an actor of its own is a use case.
        let next = sections[at + 1..].iter().take(2).map(Section::field).find(|&it| it != Some(Field::Description));
        let has_actor = matches!(next.flatten(), Some(Field::PrimaryActor | Field::Actors));
        let is_outside = title.is_none_or(|title| {
            let rank = sections[at].head.rank();
            rank < Rank::Key && rank <= sections[title].head.rank()
        });
        let section = &mut sections[at];
        if is_outside
            && has_actor
            && is_main(section)
            && is_scenario(section)
            && section.body.len() <= usize::from(section.inline)
        {
            (section.kind, section.body) = (Kind::Heading, Vec::new());
        }
        let is_scenario = sections[at].kind == Kind::Heading && is_scenario(&sections[at]);
        if sections[at].kind == Kind::Title {
            title = Some(at);
        } else if title.is_some_and(|title| closes(&sections[at], &sections[title])) {
            title = None;
        } else if title.is_some() && is_scenario {
            sections[at].kind = Kind::Field(Field::Main { named: false });
        }
    }
}

pub fn is_scenario(section: &Section) -> bool {
    Words::new(section.head.body()).is(0, "scenario")
}

/// A use case has one main flow. A further one, with no title or actor of its own, is an alternative.
fn demote_further_scenarios(sections: &mut [Section]) {
    let (mut is_introduced, mut main) = (false, None::<usize>);
    for at in 0..sections.len() {
        match (sections[at].field(), main) {
            (None, _) => (is_introduced, main) = (sections[at].kind == Kind::Title, None),
            (Some(Field::Id | Field::Name | Field::PrimaryActor | Field::Actors), _) => {
                (is_introduced, main) = (true, None);
            }
            (Some(Field::Description | Field::Trigger), Some(_)) => (is_introduced, main) = (false, None),
            (Some(Field::Main { .. }), Some(before))
                if is_introduced && sections[at].head.rank() >= sections[before].head.rank() =>
            {
                // The conditions of one scenario are not those of the use case.
                let own = (before..at).rfind(|&other| is_scenario(&sections[other]) && !is_main(&sections[other]));
                for field in &mut sections[own.map_or(at, |own| own + 1)..at] {
                    field.kind = Kind::Field(Field::Other);
                }
                sections[at].kind = Kind::Field(Field::Branches { kind: Branches::Alternatives, plural: false });
                main = Some(at);
            }
            // The steps of "Alternative A" may have a heading of their own.
            (Some(Field::Branches { .. }), Some(_)) => {
                is_introduced |= sections[at].tag.is_some() && sections[at].body.is_empty()
            }
            (Some(Field::Main { .. }), _) => main = Some(at),
            _ => {}
        }
    }
}

/// "Flow of Events" above "Basic Flow", and "Scenario: ..." above "Steps", are not flows themselves.
fn drop_outer_flow_headings(sections: &mut [Section]) {
    let mut next_main: Option<usize> = None;
    for at in (0..sections.len()).rev() {
        if matches!(sections[at].field(), None | Some(Field::Name)) {
            next_main = None;
        } else if is_main(&sections[at]) {
            let is_list = sections[at].body.iter().any(|block| block.bullet || block.label().is_some());
            let is_named = |at: usize| sections[at].field() == Some(Field::Main { named: true });
            let only_cites = sections[at].body.iter().all(|line| Words::new(&line.text).is(0, "scenario"));
            match next_main {
                Some(inner) if !is_list && (inner == at + 1 || !is_named(at) || only_cites) => {
                    if is_named(at) {
                        sections[inner].kind = sections[at].kind;
                    }
                    let is_name = sections[at].body.len() == 1
                        && compact(sections[at].head.text.split(':').next().unwrap_or("")) == "scenario";
                    sections[at].kind = Kind::Field(if is_name { Field::Name } else { Field::Other });
                }
                _ => next_main = Some(at),
            }
        }
    }
}

/// Gives a main flow to each use case whose steps stand under no such name.
fn name_unnamed_flows(sections: &mut Vec<Section>, file: &str) {
    // Where flows have names, bullets under another heading are something else.
    let has_names = sections.iter().any(is_main);
    let mut announced = announced(sections, file).into_iter();
    let mut named = Vec::with_capacity(sections.len());
    let mut rest = std::mem::take(sections).into_iter().peekable();
    while let Some(first) = rest.next() {
        let mut scope = vec![first];
        while let Some(next) = rest.next_if(|next| belongs_to(&scope, next)) {
            scope.push(next);
        }
        let is_announced = announced.by_ref().take(scope.len()).filter(|&own| own).count() > 0 && !has_names;
        let empty_main = scope
            .iter()
            .position(is_main)
            .filter(|&main| scope[main].body.iter().all(|block| block.style == Style::Picture));
        if (empty_main.is_some() || !scope.iter().any(is_main))
            && let Some((at, first_step)) = unnamed_flow(&scope, is_announced)
        {
            let mut body = scope[at].body.split_off(first_step);
            if scope[at].head.rank() == Rank::Text && body.iter().all(|line| line.label().is_none()) {
                body.iter_mut().for_each(|line| line.bullet |= line.indent > scope[at].head.indent);
            }
            let demote = |main: usize| std::mem::replace(&mut scope[main].kind, Kind::Field(Field::Other));
            let kind = empty_main.map_or(Kind::Field(Field::Main { named: false }), demote);
            let is_own_heading = at > 0 && scope[at].kind == Kind::Heading;
            let head = if is_own_heading { scope[at].head.clone() } else { body[0].with_text("") };
            if is_own_heading {
                scope[at].kind = Kind::Field(Field::Other);
            }
            scope.insert(at + 1, Section { kind, head, tag: None, inline: false, body });
        }
        named.append(&mut scope);
    }
    *sections = named;
}

/// Whether a section is a further field of those in `scope`, even if its name is unknown.
fn belongs_to(scope: &[Section], next: &Section) -> bool {
    let is_like_field = scope.last().is_some_and(|last| last.field().is_some() && last.head.rank() == next.head.rank());
    let near = || scope.iter().take(NEARBY);
    let is_beside_flow = near().any(|it| {
        it.field().is_some_and(Field::names_flow) && it.head.rank() <= next.head.rank() && it.head.rank() < Rank::Key
    });
    let is_own_flow = near().any(|it| it.field().is_some()) && !near().any(is_main) && may_name_flow(next.head.body());
    let is_like_field = is_like_field || is_beside_flow || is_own_flow;
    let is_repeated =
        next.field() == Some(Field::Name) && scope.iter().any(|known| known.kind == next.kind || is_main(known));
    !is_repeated
        && (next.field().is_some() || (scope[0].kind == Kind::Title || is_like_field) && !closes(next, &scope[0]))
}

/// The section and block where the steps start.
fn unnamed_flow(scope: &[Section], is_announced: bool) -> Option<(usize, usize)> {
    let has = |field| scope.iter().any(|section| section.field() == Some(field));
    let has_conditions = has(Field::Precondition) && has(Field::Postcondition);
    let is_described = has_conditions || has(Field::PrimaryActor) || has(Field::Actors);
    let list = scope.iter().enumerate().find_map(|(at, section)| {
        let may_hold_steps = match section.field() {
            None | Some(Field::Description) => true,
            Some(field) => !field.is_flow() && (section.inline || section.body.iter().any(|line| line.role.is_some())),
        };
        let has_columns =
            section.body.iter().flat_map(|line| &line.role).any(|role| Words::new(role).starts_with_system(0));
        let numbered = |block: &&Block| {
            block.label().is_some_and(|label| label.is_numeric())
                || block.bullet && is_turn(block)
                || has_columns && block.role.is_some()
        };
        let first = section.body.iter().position(|block| numbered(&block))?;
        let is_enough = is_announced && at == 0 && tells_act(&Words::new(section.body[first].body()));
        let fewest = if is_enough || scope[0].kind == Kind::Title && section.kind != Kind::Heading { 1 } else { 2 };
        (may_hold_steps && section.body.iter().filter(numbered).count() >= fewest).then_some((at, first))
    });
    let is_prose = |section: &Section| section.field() == Some(Field::Description) && !section.body.is_empty();
    // Of a summary and a description, the longer tells the steps.
    let longest = (0..scope.len()).rev().filter(|&at| is_prose(&scope[at])).max_by_key(|&at| scope[at].body.len());
    let described = || longest.filter(|_| is_described && scope[0].says_use_case());
    // Steps without numbers stand below a title that says "use case", or are indented below a plain one.
    let first = &scope[0];
    let is_indented = first.head.rank() == Rank::Text && first.body.iter().all(|line| line.indent > first.head.indent);
    let is_told = (first.kind == Kind::Title || first.kind == Kind::Heading && is_indented) && is_story(&first.body)
        || first.field().is_none() && first.body.first().is_some_and(begins_use_case);
    // The name of the flow may be missing, so that its steps trail another field.
    let trailing = || {
        let is_step = |line: &Block| line.label().is_some_and(|label| label.is_numeric());
        let mut others = scope.iter().enumerate().filter(|(_, section)| match section.field() {
            Some(Field::Precondition | Field::Postcondition) => section.body.first().is_some_and(|line| !is_step(line)),
            field => field.is_some_and(|field| !field.is_flow()),
        });
        others.find_map(|(at, section)| {
            let start = section.body.iter().position(is_step)?;
            let steps = &section.body[start..];
            let acts = steps.iter().filter(|line| tells_act(&Words::new(line.body()))).count();
            let are_acts = steps.len() > 1 && acts * 3 >= steps.len() * 2;
            (are_acts && (first.says_use_case() || is_described && is_story(steps))).then_some((at, start))
        })
    };
    let bulleted = || {
        let start = first.body.iter().position(|line| line.bullet || line.label().is_some())?;
        let steps = &first.body[start..];
        let are_steps = match first.kind {
            Kind::Title => has_person_acting(steps),
            Kind::Heading => {
                (is_announced || first.head.style == ITEM_HEADING)
                    && !names_use_cases(&first.head)
                    && is_interaction(steps)
                    && !is_cast(steps)
            }
            Kind::Field(_) => false,
        };
        are_steps.then_some((0, start))
    };
    list.or_else(trailing).or_else(|| Some((described().or(is_told.then_some(0))?, 0))).or_else(bulleted)
}
