//! Carries out an operation on the lines of a use case, in their own layout and numbering.

use std::ops::Range;

use itertools::Itertools;

use super::numbers::{is_keyed_to, numbers};
use super::operation::{Action, Operation};
use crate::finding::capitalised;
use crate::repair::need::NewStep;
use crate::usecase::{Flow, Status, Step, Target, UseCase};

const ENDING: &str = "The use case ends";

#[derive(Clone)]
struct Line {
    text: String,
    /// Empty only on the last line.
    end: String,
    /// Its number before the operation, or 0.
    origin: u32,
}

pub struct Page<'a> {
    lines: Vec<Line>,
    use_case: &'a UseCase,
    /// The lines of the use case.
    own: Range<usize>,
}

impl<'a> Page<'a> {
    /// `next` is the line on which the next use case of the file starts.
    pub fn new(text: &str, use_case: &'a UseCase, next: Option<u32>) -> Self {
        let (mut lines, mut rest) = (Vec::new(), text);
        while !rest.is_empty() {
            let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
            let (end, after) = after.split_at(if after.starts_with("\r\n") { 2 } else { after.len().min(1) });
            lines.push(Line { text: line.to_owned(), end: end.to_owned(), origin: lines.len() as u32 + 1 });
            rest = after;
        }
        let own = use_case.location.line as usize - 1..next.map_or(lines.len(), |line| line as usize - 1);
        Self { lines, use_case, own }
    }

    /// The new text, and the origin of each of its lines. `None` if the steps do not each have their own lines.
    pub fn carry_out(mut self, operation: &Operation) -> Option<(String, Vec<u32>)> {
        let flow = &self.use_case.flows[operation.flow];
        if !flow.steps.iter().map(line_of).all_unique() {
            return None;
        }
        let (line_end, last_end) = (self.lines.first()?.end.clone(), self.lines.last()?.end.clone());
        match &operation.action {
            Action::Resume(target) => self.resume(flow, target)?,
            &Action::Move { from, to } => {
                self.renumber(operation, flow);
                let (block, start) = (self.block(&flow.steps[from]), line_of(&flow.steps[to]));
                let gap = usize::from(self.is_spaced(flow));
                self.lines.get_mut(start..block.end)?.rotate_right(block.len());
                self.lines.get_mut(start + block.len()..block.end)?.rotate_right(gap);
            }
            Action::Insert { at, steps, is_optional, .. } => {
                let rank = flow.steps[..*at].iter().filter(|step| step.depth == 0).count();
                let labelled = steps.iter().zip(operation.numbers(flow).into_iter().skip(rank));
                let new: Option<Vec<_>> =
                    labelled.map(|(step, number)| self.new_line(flow, *at, &number, step, *is_optional)).collect();
                self.renumber(operation, flow);
                self.insert(flow, *at, new?)?;
            }
        }
        self.lines.iter_mut().filter(|line| line.end.is_empty()).for_each(|line| line.end.clone_from(&line_end));
        self.lines.last_mut()?.end = last_end;
        let text = self.lines.iter().flat_map(|line| [&*line.text, &line.end]).collect();
        Some((text, self.lines.iter().map(|line| line.origin).collect()))
    }

    /// The lines of a step, without its sub-steps.
    fn block(&self, step: &Step) -> Range<usize> {
        let letters = |text: &str| text.chars().filter(|it| it.is_alphanumeric()).collect::<String>();
        let (start, whole) = (line_of(step), letters(&step.text));
        let mut rest = whole.as_str();
        let continues = |line: &&Line| {
            let part = letters(&line.text);
            rest.rfind(&part)
                .filter(|&at| at > 0 && !part.is_empty())
                .map(|at| rest = &rest[at + part.len() - 1..])
                .is_some()
        };
        start..start + 1 + self.lines.iter().skip(start + 1).take_while(continues).count()
    }

    /// Whether the steps have blank lines between them.
    fn is_spaced(&self, flow: &Flow) -> bool {
        let is_blank = |line: usize| self.lines.get(line).is_some_and(|line| line.text.trim().is_empty());
        flow.steps.get(1).is_some_and(|second| line_of(second).checked_sub(1).is_some_and(is_blank))
    }

    fn insert(&mut self, flow: &Flow, at: usize, texts: Vec<String>) -> Option<()> {
        let (next, gap) = (flow.steps.get(at).map(line_of), self.is_spaced(flow).then(String::new));
        let line = next.or_else(|| Some(self.block(flow.steps.last()?).end))?;
        let end = self.lines.get(line.checked_sub(1)?)?.end.clone();
        let spaced = texts
            .into_iter()
            .flat_map(|text| if next.is_some() { [Some(text), gap.clone()] } else { [gap.clone(), Some(text)] });
        self.lines.splice(line..line, spaced.flatten().map(|text| Line { text, end: end.clone(), origin: 0 }));
        Some(())
    }

    /// A line like that of the neighbouring step.
    fn new_line(&self, flow: &Flow, at: usize, number: &str, new: &NewStep, is_optional: bool) -> Option<String> {
        let outer = |step: &&Step| step.depth == 0;
        let like = flow.steps[..at].iter().rfind(outer).or_else(|| flow.steps.iter().find(outer))?;
        let stop = if like.text.ends_with('.') { "." } else { "" };
        let (line, label) = (&self.lines.get(line_of(like))?.text, self.label(like));
        let renumbered = |label: &Range<usize>| number.get(like.number.len() - label.len()..);
        if !line.trim_start().starts_with('|') {
            let (opening, rest) = match &label {
                Some(label) => (format!("{}{}", &line[..label.start], renumbered(label)?), &line[label.end..]),
                None => (line[..line.len() - line.trim_start().len()].to_owned(), line.trim_start()),
            };
            // The bullet, or what closes the label, and the space after it.
            let sign =
                rest.find(char::is_whitespace).filter(|&end| !rest[..end].contains(char::is_alphabetic)).unwrap_or(0);
            let body = rest[sign..].trim_start_matches(|it: char| it.is_whitespace() || "-–:".contains(it));
            return Some(format!("{opening}{}{}{stop}", &rest[..rest.len() - body.len()], new.sentence(is_optional)));
        }
        let cells = line.split('|').collect_vec();
        let role = cells.iter().position(|cell| Some(cell.trim()) == like.role.as_deref());
        let numbered = label.as_ref().map(|label| line[..label.start].matches('|').count());
        let main = (0..cells.len()).filter(|&at| Some(at) != role).max_by_key(|&at| cells[at].trim().len())?;
        let (actor, action) = match (new, role) {
            (NewStep::Phrased(it), Some(_)) if !is_optional => {
                (it.actor.trim_start_matches("the "), capitalised(&it.predicate))
            }
            _ => ("", new.sentence(is_optional)),
        };
        let cell = |(at, cell): (usize, &&str)| match &label {
            Some(label) if Some(at) == numbered && at != main => {
                Some(cell.replacen(&line[label.clone()], renumbered(label)?, 1))
            }
            _ if at == main => Some(format!(" {action}{stop} ")),
            _ if Some(at) == role => Some(format!(" {} ", capitalised(actor))),
            _ => Some(if cell.trim().is_empty() { (*cell).to_owned() } else { " ".to_owned() }),
        };
        Some(cells.iter().enumerate().map(cell).collect::<Option<Vec<_>>>()?.join("|"))
    }

    /// Where the number of a step, or the last part of it, stands in its line.
    fn label(&self, step: &Step) -> Option<Range<usize>> {
        let line = &self.lines.get(line_of(step))?.text;
        let numbered = numbers(line).into_iter().next().filter(|it| it.is_label).map(|it| it.span);
        let lettered = || {
            let start = line.find(char::is_alphanumeric)?;
            line.get(start + 1..)?.starts_with(['.', ')']).then_some(start..start + 1)
        };
        numbered.or_else(lettered).filter(|span| step.number.ends_with(&line[span.clone()]))
    }

    /// Gives the steps their new numbers, in their own labels, in those of their alternatives, and where they are cited.
    fn renumber(&mut self, operation: &Operation, flow: &Flow) {
        let (renamed, kept) = (operation.renumbering(self.use_case), operation.kept_by_jumps(flow));
        let names =
            self.use_case.flows.iter().flat_map(|flow| flow.steps.iter().map(|step| &step.number).chain([&flow.label]));
        let names = names.collect_vec();
        for at in self.own.clone() {
            let own_label =
                flow.steps.iter().find(|step| line_of(step) == at).and_then(|step| Some((step, self.label(step)?)));
            let line = &mut self.lines[at].text;
            for number in
                numbers(line).into_iter().rev().filter(|it| own_label.as_ref().is_none_or(|own| own.1 != it.span))
            {
                let word = &line[number.span.clone()];
                let is_step = match word.parse::<u32>() {
                    Ok(_) => number.is_cited && !number.is_label && operation.flow == 0,
                    Err(_) => names.iter().any(|name| *name == word),
                };
                let is_substep = flow.steps.iter().any(|step| step.depth > 0 && step.number == word);
                let fits = |old: &str| {
                    word == old || is_keyed_to(word, old) || (is_substep && word.starts_with(&format!("{old}.")))
                };
                if let Some((old, new)) =
                    renamed.iter().find(|(old, _)| is_step && fits(old) && !(number.is_jump && kept == Some(word)))
                {
                    line.replace_range(number.span.start..number.span.start + old.len(), new);
                }
            }
            let Some((step, label)) = own_label else { continue };
            let hidden = step.number.len() - label.len();
            let is_own = |old: &str| {
                step.number == old || (step.depth > 0 && hidden == 0 && step.number.starts_with(&format!("{old}.")))
            };
            if let Some((old, new)) = renamed.iter().find(|(old, _)| is_own(old)) {
                line.replace_range(
                    label.start..label.start + old.len() - hidden,
                    new.get(hidden..).unwrap_or_default(),
                );
            }
        }
    }

    fn resume(&mut self, flow: &Flow, target: &Target) -> Option<()> {
        let sentence = match target {
            Target::Step(position) => format!("Resume at step {}", position.number),
            _ => ENDING.to_owned(),
        };
        if flow.ending.status != Status::Understood {
            let (at, step) = (flow.steps.len(), NewStep::Verbatim(sentence));
            let action = Action::Insert { at, steps: vec![step.clone()], is_optional: false, takes_jumps: false };
            let number = Operation { document: 0, use_case: 0, flow: 0, action }.numbers(flow).pop()?;
            return self.insert(flow, at, vec![self.new_line(flow, at, &number, &step, false)?]);
        }
        let Target::Step(old) = &flow.ending.to else { return None };
        let start = flow.steps.last().map_or(flow.location.line as usize - 1, line_of);
        let later = self.use_case.flows.iter().map(|flow| flow.location.line as usize - 1).filter(|&line| line > start);
        let (line, span) =
            self.lines.get_mut(start..later.min().unwrap_or(self.own.end))?.iter_mut().find_map(|line| {
                let is_old = |span: &Range<usize>| line.text[span.clone()] == old.number;
                let span = numbers(&line.text).into_iter().rfind(|it| it.is_jump && is_old(&it.span))?.span;
                Some((&mut line.text, span))
            })?;
        if let Target::Step(position) = target {
            line.replace_range(span, &position.number);
            return Some(());
        }
        let label = numbers(line).into_iter().find(|it| it.is_label).map_or(0, |it| it.span.end);
        let opening = [". ", "|"].iter().filter_map(|sign| line[..span.start].rfind(sign)).fold(label, usize::max);
        let from = opening + line[opening..].find(char::is_alphabetic)?;
        let to = span.end + line[span.end..].find(['.', '|', '*']).unwrap_or(line.len() - span.end);
        line.replace_range(from..line[..to].trim_end().len(), &sentence);
        Some(())
    }
}

fn line_of(step: &Step) -> usize {
    step.location.line as usize - 1
}
