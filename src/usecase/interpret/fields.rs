//! Reads the fields of a use case: its name, its parties, its conditions, and its ties to other use cases.

use itertools::Itertools;

use super::doubt::{asides, mark_restricted};
use super::flow;
use crate::diagnostic::Diagnostic;
use crate::usecase::field::{Field, is_blank};
use crate::usecase::format::{Block, Style};
use crate::usecase::grammar::{Citations, PointPhrase, listed_references};
use crate::usecase::layout::{Group, Title, notes, prose_below_actors, read_flows};
use crate::usecase::model::{Extension, Statement, UseCase};
use crate::usecase::words::{Words, compact, sentences, trim_joints};

/// What a document says once for all its use cases: "the System is the Address Book and the Actor is the user".
#[derive(Default)]
pub struct Remarks {
    systems: Vec<String>,
    actors: Vec<String>,
}

impl Remarks {
    pub fn read(blocks: &[Block]) -> Self {
        let mut remarks = Self::default();
        for block in
            blocks.iter().filter(|block| block.text.contains(" is ") && compact(&block.text).contains("usecase"))
        {
            let words = Words::new(&block.text);
            let named = |role: &str| {
                let start = words.skip(words.find(&[role])?.end, "the|a|an");
                let end = (start + 1..words.len()).find(|&at| !words.is_word(at) || words.is(at, "and|unless|while"));
                Some(words.slice(start..end.unwrap_or(words.len())).trim_matches('"').to_owned())
                    .filter(|name| name.split(' ').count() <= 4)
            };
            let is_defined = |role| words.find(&[role]).is_some_and(|at| words.is_capitalised(at.start));
            remarks.systems.extend(named("system is").filter(|_| is_defined("system is")));
            remarks.actors.extend(named("actor is"));
        }
        remarks
    }
}

pub fn use_case(group: &Group, remarks: &Remarks, file: &str, faults: &mut Vec<Diagnostic>) -> UseCase {
    let lines = |field| {
        let lines = group.fields(field).flat_map(|it| &it.body[..it.body.len() - prose_below_actors(it).len()]);
        lines.filter(|line| {
            line.style == Style::Text && !is_blank(if line.body().is_empty() { &line.text } else { line.body() })
        })
    };
    let names = |field| lines(field).flat_map(|line| parties(line.body())).collect_vec();
    let title = group.title().map(|section| section.head.text.clone()).unwrap_or_default();
    let beside_title = group.title().filter(|it| it.head.style == Style::Key).and_then(|it| it.body.first());
    let (id, name) = identity(&title, lines(Field::Id).next(), lines(Field::Name).next().or(beside_title));
    let stem = || file.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next()).unwrap_or(file).to_owned();
    let mut primary_actors = names(Field::PrimaryActor);
    let mut other_actors = [names(Field::Actors), names(Field::OtherActors)].concat();
    if primary_actors.is_empty() {
        primary_actors.extend(names(Field::Actors).into_iter().chain(remarks.actors.iter().cloned()).next());
    }
    other_actors.retain(|actor| !primary_actors.contains(actor));
    // In a table of the actors, the row "System" says what it does.
    let systems = lines(Field::System).filter(|line| !Words::new(line.body()).is_known_act(0));
    let systems = systems.filter_map(|line| parties(line.body()).into_iter().next());
    let drafts = read_flows(group);
    let (mut flows, notes) = (flow::read(drafts.flows, &drafts.remarks, faults), notes(group));
    mark_restricted(&mut flows[0].steps, &notes.others);
    let asides = asides(&drafts.remarks, notes.others, &flows[0]);
    let given = notes.states.iter().map(|line| Statement { is_note: true, ..statement(&line.text, line) });
    UseCase {
        name: name.or(id.clone()).or_else(|| flows[0].name.clone()).unwrap_or_else(stem),
        id,
        location: group.sections[0].head.location.clone(),
        systems: systems.chain(remarks.systems.iter().cloned()).unique().collect(),
        scope: joined(lines(Field::System).filter(|line| line.body().split(' ').count() > 3)),
        primary_actors,
        other_actors,
        subfunction: lines(Field::Level).any(|line| compact(&line.text).contains("subfunction")),
        trigger: joined(lines(Field::Trigger)),
        preconditions: lines(Field::Precondition).flat_map(conditions).chain(given).collect(),
        postconditions: successful(lines(Field::Postcondition)).flat_map(conditions).collect(),
        flows,
        includes: lines(Field::Includes).flat_map(listed_references).collect(),
        extends: extensions(group),
        asides,
        title,
    }
}

fn identity(title: &str, id_field: Option<&Block>, name_field: Option<&Block>) -> (Option<String>, Option<String>) {
    let title = Title::read(title);
    let named = name_field.map(|line| Title::read(&line.text)).unwrap_or_default();
    let id = id_field.map(|line| line.text.trim_end_matches('.')).map(|id| match id.starts_with(char::is_numeric) {
        true => format!("UC{id}"),
        false => id.to_owned(),
    });
    let name = [named.name, title.name].into_iter().find(|name| !name.is_empty());
    (id.or(named.id).or(title.id), name)
}

/// The names in "Customer (primary), clerk and bank", or before the colon of "Clerk: files the form".
fn parties(line: &str) -> Vec<String> {
    const MOST_WORDS: usize = 6;
    let mut brackets = 0_usize;
    let outside = |&sign: &char| {
        brackets = (brackets + usize::from(sign == '(')).saturating_sub(usize::from(sign == ')'));
        brackets == 0 && sign != ')'
    };
    let line: String = line.chars().filter(outside).collect();
    let words = Words::new(&line);
    let start = words
        .any_phrase(0, &["primary|secondary|supporting ?actor|actors :", "initiated by", "communicates with"])
        .unwrap_or(0);
    let list = words.slice(start..words.position(start..words.len(), ":|-|.").unwrap_or(words.len()));
    let names = list.split([',', ';', '/']).flat_map(|name| name.split(" and ")).flat_map(|name| name.split(" or "));
    let bare = |name| {
        let words = Words::new(name);
        words.from(words.skip(0, "the|a|an")).to_owned()
    };
    names.map(bare).filter(|name| !name.is_empty() && name.split(' ').count() <= MOST_WORDS).collect()
}

fn statement(text: &str, line: &Block) -> Statement {
    let references = Citations::read(text, &line.links, &line.location).references;
    Statement { text: text.to_owned(), location: line.location.clone(), references, is_note: false }
}

fn joined<'a>(lines: impl Iterator<Item = &'a Block>) -> Option<Statement> {
    let statements = lines.map(|line| statement(line.body(), line));
    statements.reduce(|first, next| Statement { text: format!("{} {}", first.text, next.text), ..first })
}

/// One statement a sentence, without labels such as "PRE-1".
fn conditions(line: &Block) -> Vec<Statement> {
    let words = Words::new(line.body());
    let is_label =
        ["pre", "post"].iter().any(|tag| words.lower(0).starts_with(tag)) && words.lower(0).ends_with(char::is_numeric);
    let colon = words.position(0..words.len(), ":");
    let names_flow = colon.filter(|&at| Field::named(words.before(at)).is_some_and(Field::names_flow));
    let start = if is_label { 1 } else { words.phrase(0, "?on success :").or(names_flow).unwrap_or(0) };
    sentences(words.from(start)).into_iter().map(|sentence| statement(sentence, line)).collect()
}

/// Leaves out what holds after a failure.
fn successful<'a>(lines: impl Iterator<Item = &'a Block>) -> impl Iterator<Item = &'a Block> {
    let mut under_failure = false;
    // Once one line is captioned with the main flow, the other captions name other flows.
    let mut is_by_flow = false;
    lines.filter(move |line| {
        let words = Words::new(line.body());
        if let Some((caption, _)) = line.body().split_once(": ") {
            let field = Field::named(caption);
            let is_main = matches!(field, Some(Field::Main { .. }));
            if is_main || is_by_flow || field.is_some_and(Field::names_flow) {
                (is_by_flow, under_failure) = (is_by_flow || is_main, !is_main);
                return is_main;
            }
        }
        let failure = words.any_phrase(
            0,
            &["?on|upon failure|failed|error|unsuccessful", "in case of error|failure", "minimal|minimum"],
        );
        let is_caption = words.len() <= 3 && (failure.is_some() || words.has("success"));
        let is_marked = failure.is_some_and(|end| is_caption || words.is(end, ":|,|-"));
        if is_caption {
            under_failure = is_marked;
        } else if line.wrapped && under_failure {
            return false;
        }
        !is_caption && !is_marked && !under_failure
    })
}

/// "Extends: C03", or "extends C03 at step 3" in a note.
fn extensions(group: &Group) -> Vec<Extension> {
    let mut extensions = Vec::new();
    for section in group.sections {
        let is_field = section.field() == Some(Field::Extends);
        for line in
            section.body.iter().filter(|line| (is_field || line.text.contains("xtends ")) && !is_blank(&line.text))
        {
            let (rest, step) = match PointPhrase::read(&line.text) {
                Some(phrase) => (phrase.rest, phrase.point.steps.first().map(|(step, _)| step.to_string())),
                None => (line.text.clone(), None),
            };
            let words = Words::new(&rest);
            let verb = words.position(0..words.len(), "extends");
            let is_about_use_case = verb.is_some_and(|at| at == 0 || words.is(at - 1, "case|this|it|:|(|uc"));
            let base = line.with_text(trim_joints(words.from(verb.map_or(0, |at| at + 1))));
            let cited = Citations::read(&base.text, &base.links, &base.location).references;
            let bases = match cited.is_empty() {
                true if is_field || is_about_use_case => listed_references(&base),
                _ if is_field || is_about_use_case || step.is_some() => cited,
                _ => Vec::new(),
            };
            extensions.extend(bases.into_iter().map(|base| Extension { base, step: step.clone() }));
        }
    }
    extensions
}
