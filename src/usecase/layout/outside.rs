//! Finds the parts of a document that seem to be about a use case, and yet have no flow that was made out.

use rustc_hash::FxHashSet;

use super::dialogue::{heads_inventory, may_name_goal, tells_act};
use super::grouping::{Group, announced, closes, says_something};
use super::heading::Title;
use super::notes::is_sentence;
use super::sections::{Kind, Section};
use crate::language::is_foreign;
use crate::usecase::field::Field;
use crate::usecase::format::{Block, Style};
use crate::usecase::words::{Words, name_key, sentences};

/// The heading of such a part, and its sentences.
pub struct PassedOver<'a> {
    pub heading: &'a Block,
    pub sentences: Vec<Block>,
}

pub fn passed_over<'a>(sections: &'a [Section], groups: &[Group], file: &str) -> Vec<PassedOver<'a>> {
    let mut is_read = vec![false; sections.len()];
    groups.iter().for_each(|group| is_read[group.span.clone()].fill(true));
    // A summary may list the use cases that are written out elsewhere in the document.
    let names = groups.iter().flat_map(|group| {
        let fields = group.fields(Field::Id).chain(group.fields(Field::Name)).flat_map(|field| field.body.first());
        group.title().map(|title| &title.head).into_iter().chain(fields)
    });
    let written_out: FxHashSet<String> = names.flat_map(|line| keys(Title::read(&line.text))).collect();
    let announced = announced(sections, file);
    let is_named_as_one = Title::read(file.rsplit(['/', '\\']).next().unwrap_or(file)).explicit && groups.is_empty();
    let (mut parts, mut title): (Vec<PassedOver>, Option<&Section>) = (Vec::new(), None);
    let mut follows_use_case = false;
    for (at, section) in sections.iter().enumerate() {
        title = title.filter(|title| !is_read[at] && !closes(section, title));
        if is_read[at] || keys(Title::read(&section.head.text)).any(|key| written_out.contains(&key)) {
            continue;
        }
        title = title.or((section.kind == Kind::Title).then_some(section));
        follows_use_case = at > 0 && is_read[at - 1] || follows_use_case && section.field().is_some();
        // A list that was tried as a main flow has no heading of its own.
        let head = &sections[at - usize::from(at > 0 && section.head.text.is_empty())].head;
        let may_be_step = |line: &&Block| match section.field() {
            None | Some(Field::Description | Field::Main { .. } | Field::Branches { .. }) if title.is_some() => true,
            _ if !may_name_goal(&head.text) || heads_inventory(&head.text) => false,
            None | Some(Field::Main { .. }) if is_named_as_one => true,
            None | Some(Field::Main { .. }) => {
                let is_placed = announced[at] && line.label().is_some() || follows_use_case;
                is_placed
                    && is_sentence(line.body())
                    && (tells_act(&Words::new(line.body())) || is_foreign(line.body()))
            }
            _ => false,
        };
        let lines = section.body.iter().filter(|line| line.style == Style::Text && says_something(line));
        let mut told = lines.filter(may_be_step).flat_map(each_sentence).peekable();
        let heading = title.map_or(head, |title| &title.head);
        match parts.last_mut() {
            Some(last) if std::ptr::eq(last.heading, heading) => last.sentences.extend(told),
            _ if told.peek().is_some() => parts.push(PassedOver { heading, sentences: told.collect() }),
            _ => {}
        }
    }
    parts
}

fn keys(title: Title) -> impl Iterator<Item = String> {
    title.id.into_iter().chain([title.name]).map(|name| name_key(&name)).filter(|key| !key.is_empty())
}

fn each_sentence(line: &Block) -> impl Iterator<Item = Block> {
    sentences(line.body()).into_iter().map(|sentence| line.with_text(sentence))
}
