//! Reads the steps of one flow into clauses.

use itertools::Itertools;

use super::doubt::mark_stops;
use super::entry::shared_steps;
use super::numbering::Numbering;
use super::target::{entered, unread, weaken};
use crate::diagnostic::Diagnostic;
use crate::usecase::field::Branches;
use crate::usecase::format::{Block, Style};
use crate::usecase::grammar::{
    Citations, Conditional, Destination, JumpPhrase, as_done, cited_flows, may_jump, unread_destination,
};
use crate::usecase::label::Label;
use crate::usecase::layout::{DraftFlow, DraftStep};
use crate::usecase::model::{Clause, Jump, Status, Step, Subflows, Target, When, count_substeps};
use crate::usecase::words::{Words, sentences};

pub struct StepReader<'a> {
    pub drafts: &'a [DraftFlow],
    pub numbering: &'a Numbering,
    pub flow: usize,
    pub faults: &'a mut Vec<Diagnostic>,
}

impl StepReader<'_> {
    pub fn read(mut self) -> Vec<Step> {
        let drafts = &self.drafts[self.flow].steps;
        let mut steps: Vec<Step> = drafts.iter().enumerate().map(|(at, draft)| self.step(at, draft)).collect();
        self.close_blocks(&mut steps);
        mark_stops(&mut steps);
        steps
    }

    fn step(&mut self, at: usize, draft: &DraftStep) -> Step {
        let first = &draft.lines[0];
        let mut step = Step {
            number: self.numbering.position(self.flow, at).number,
            text: draft.lines.iter().map(|line| &line.text).join(" "),
            location: first.location.clone(),
            role: first.role.clone(),
            status: Status::Understood,
            clauses: Vec::new(),
            exempted_by: None,
            may_come_later: false,
            depth: draft.depth,
        };
        if first.style == Style::Picture {
            return Step { text: "(not written out)".to_owned(), status: Status::Unread, ..step };
        }
        if let Some((from, _)) = shared_steps(&step.text, draft.label.as_ref()).filter(|_| self.flow > 0) {
            let jump = self.jump_to_step(&from, false, first);
            step.clauses.push(Clause { jump: Some(jump), ..Clause::default() });
        } else if !is_keyword(&step.text) {
            draft.lines.iter().for_each(|line| self.read_line(line, at, &mut step));
        }
        if step.clauses.is_empty() {
            step.clauses.push(Clause::default());
        }
        let jumps = step.clauses.iter().flat_map(|clause| &clause.jump);
        let included = step.clauses.iter().flat_map(|clause| &clause.includes);
        let mentions = included.filter(|included| included.explicit && !included.called).map(|_| Status::Assumed);
        let hedges = step.clauses.iter().filter(|clause| clause.when == When::Presumably).map(|_| Status::Assumed);
        step.status = jumps.map(|jump| jump.status).chain(mentions).chain(hedges).fold(step.status, Status::max);
        step
    }

    fn read_line(&mut self, line: &Block, at: usize, step: &mut Step) {
        let first = step.clauses.len();
        let parts: Vec<Conditional> = sentences(&line.text)
            .into_iter()
            .map(|it| self.without_gloss(it).unwrap_or(it))
            .flat_map(Conditional::read)
            .collect();
        let last_jump = parts.iter().rposition(|part| JumpPhrase::read(part.body).is_some());
        for (index, part) in parts.into_iter().enumerate() {
            if part.guessed {
                step.status = step.status.max(Status::Assumed);
            }
            for clause in self.clauses(part, line, at) {
                let opens_line = step.clauses.len() == first + 1;
                let open =
                    step.clauses[first..].last_mut().filter(|last| last.jump.is_none() && clause.when == When::Always);
                match open {
                    Some(last) if last.when == When::Always && last.includes.is_empty() => last.absorb(clause),
                    // "If it is wrong, the system says so. The use case ends." is one conditional.
                    Some(last) if last.is_conditional() && (opens_line || last_jump >= Some(index)) => {
                        if last_jump < Some(index) && !last.act.is_empty() {
                            step.status = step.status.max(Status::Assumed);
                        }
                        last.absorb(clause);
                    }
                    _ => step.clauses.push(clause),
                }
            }
        }
    }

    fn clauses(&mut self, part: Conditional, line: &Block, at: usize) -> Vec<Clause> {
        if Words::new(part.body).is_cut() {
            return vec![Clause { jump: Some(unread()), ..self.act(part.when, part.body, line) }];
        }
        let Some(phrase) = JumpPhrase::read(part.body) else {
            let mut clause = self.act(part.when, part.body, line);
            let named = unread_destination(part.body).and_then(|label| self.numbering.step(&label.parts, self.flow));
            let jump = named.map(|step| Jump { or: vec![Target::Step(step)], ..unread() });
            clause.jump = jump.or_else(|| may_jump(part.body).then(unread));
            return vec![clause];
        };
        let act = [phrase.before, phrase.leftover, phrase.after];
        let act = act.iter().filter(|act| !Words::new(act).ends_at(0)).join(" and ");
        let mut clause = self.act(part.when, &act, line);
        let jump = self.jump(&phrase, line, at, !act.is_empty());
        let jump = Some(weaken(jump, phrase.status));
        let condition = phrase.condition.map(str::to_owned);
        let when = match phrase.destination {
            Destination::Repeat(_) if clause.is_conditional() => None,
            // A flow that ends in "repeat step 2" has no other way to go.
            Destination::Repeat(Some(ref label)) if condition.is_none() && self.leaves_for_good(label, at) => None,
            Destination::Repeat(_) => Some(condition.map_or(When::Optionally, When::Unless)),
            _ => condition.map(When::If).filter(|_| !clause.is_conditional()),
        };
        let includes = Vec::from_iter(entered(&phrase.destination, line));
        match when {
            Some(when) if act.is_empty() => vec![Clause { when, includes, jump, ..Clause::default() }],
            Some(when) => vec![clause, Clause { when, includes, jump, ..Clause::default() }],
            None => {
                clause.includes.extend(includes);
                clause.jump = jump;
                vec![clause]
            }
        }
    }

    fn act(&self, when: When, text: &str, line: &Block) -> Clause {
        let Citations { references, act } = Citations::read(text, &line.links, &line.location);
        let cited: Vec<Label> =
            cited_flows(text).into_iter().filter(|label| self.numbering.flow(label).is_some()).collect();
        let is_own_flow = |text: &str| cited.iter().any(|label| label.to_string() == text);
        let includes = references.into_iter().filter(|reference| !is_own_flow(&reference.text)).collect();
        let flows = cited.iter().filter_map(|label| self.numbering.flow(label));
        let called: Vec<usize> =
            flows.filter(|&flow| flow != self.flow && self.drafts[flow].kind == Branches::Subflows).unique().collect();
        let subflows = match called.len() {
            0 => None,
            2.. if Words::new(text).has("or|either|may|can|one") => Some(Subflows::OneOf(called)),
            _ => Some(Subflows::Each(called)),
        };
        let act = cited.iter().fold(act.to_owned(), |act, label| {
            act.replace(&format!(" [{label}]"), "").replace(&format!("[{label}]"), "")
        });
        let act = if when == When::Optionally { as_done(&act) } else { act };
        Clause { when, act, includes, subflows, ..Clause::default() }
    }

    /// Extends each condition over its sub-steps, or up to RUCM's ELSE or ENDIF, and closes DO with UNTIL.
    fn close_blocks(&self, steps: &mut [Step]) {
        let (mut open_ifs, mut open_loops): (Vec<usize>, Vec<usize>) = (Vec::new(), Vec::new());
        let has_endif = steps.iter().any(|step| step.text.contains("ENDIF") || is_endif(&step.text));
        for at in 0..steps.len() {
            let substeps = count_substeps(steps, at);
            let text = steps[at].text.clone();
            let words = Words::new(&text);
            let opens_block =
                has_endif && !text.contains("ENDIF") && steps[at].clauses.last().is_some_and(Clause::is_conditional);
            let continues_block = words.is(0, "else|elseif") && !open_ifs.is_empty();
            if (continues_block || is_endif(&text))
                && let Some(start) = open_ifs.pop()
            {
                govern(&mut steps[start], at - start - 1);
            } else if text.contains("ENDIF")
                && !words.is(0, "if")
                && let Some(start) = open_ifs.pop()
            {
                govern(&mut steps[start], at - start);
            }
            if opens_block && words.is(0, "if|else|elseif") {
                open_ifs.push(at);
            }
            govern(&mut steps[at], substeps);
            if words.written(0) == "DO" {
                open_loops.push(at);
            } else if words.is(0, "until")
                && let Some(start) = open_loops.pop()
            {
                let when = When::Unless(words.from(1).trim_end_matches('.').to_owned());
                let jump = Some(Jump::understood(Target::Step(self.numbering.position(self.flow, start))));
                steps[at].clauses = vec![Clause { when, jump, ..Clause::default() }];
            }
        }
    }
}

fn govern(step: &mut Step, following: usize) {
    if let Some(clause) =
        step.clauses.last_mut().filter(|clause| !matches!(clause.when, When::Always | When::Meanwhile))
    {
        clause.governs = following;
    }
}

fn is_endif(text: &str) -> bool {
    Words::new(text).any_phrase(0, &["endif", "end if"]).is_some()
}

fn is_keyword(text: &str) -> bool {
    is_endif(text) || text.trim_end_matches(['.', ':']) == "DO"
}

impl Clause {
    fn is_conditional(&self) -> bool {
        self.when.condition().is_some() || self.when == When::Otherwise
    }

    fn absorb(&mut self, next: Self) {
        self.act = [&self.act, &next.act].iter().filter(|act| !act.is_empty()).join(" ");
        self.includes.extend(next.includes);
        self.subflows = match (self.subflows.take(), next.subflows) {
            (Some(Subflows::Each(first)), Some(Subflows::Each(second))) => {
                Some(Subflows::Each([first, second].concat()))
            }
            (
                Some(Subflows::Each(first) | Subflows::OneOf(first)),
                Some(Subflows::Each(second) | Subflows::OneOf(second)),
            ) => Some(Subflows::OneOf([first, second].concat())),
            (first, second) => first.or(second),
        };
        self.jump = next.jump;
    }
}
