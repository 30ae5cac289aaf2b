//! The machine's steps: the words of each use case in reading order, which is what pronouns need.

use rustc_hash::FxHashMap;

use super::catalogue::Catalogue;
use super::offers::{Moment, Offers};
use crate::language::{Form, Setting, Wording};
use crate::locale::in_english;
use crate::machine::{Step, StepId, StepKind};
use crate::source::Location;
use crate::terms::Meaning;
use crate::usecase::{self, Aside, AsideKind, Clause, Flow, Statement, UseCase, When};

/// A part of a use case that has a step. The numbers index its flows, steps and clauses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    Start,
    /// No run passes it. It only lets the matcher see what the organisation is.
    Scope,
    Precondition(usize),
    Trigger,
    /// The choice of an alternative flow.
    Entry(usize),
    Act(usize, usize, usize),
    /// A step that may or may not have happened when the alternative `before` is taken.
    Doubtful {
        flow: usize,
        step: usize,
        before: usize,
    },
    /// The condition of a clause is true.
    Holds(usize, usize, usize),
    Fails(usize, usize, usize),
    Postcondition(usize),
    /// Something beside the steps that may be a step too.
    Aside(usize),
    Success,
    Failure,
}

#[derive(Default)]
pub struct Script {
    pub steps: Vec<Step>,
    cues: FxHashMap<(usize, Cue), StepId>,
    /// For each act that may not be done every time, the words that suggest it.
    hedges: FxHashMap<(usize, Cue), String>,
}

impl Script {
    /// `offers` says which steps need a doubtful copy. It may be empty.
    pub fn new(catalogue: &Catalogue, offers: &[Offers]) -> Self {
        let mut script = Self::default();
        for (at, use_case) in catalogue.use_cases.iter().enumerate() {
            Writer { script: &mut script, at, use_case, name: &catalogue.names[at], offers: offers.get(at) }.write();
        }
        script
    }

    /// Takes over what reading the steps of `draft` has shown.
    pub fn learn(&mut self, catalogue: &Catalogue, draft: &Self, meaning: &Meaning) {
        // Notes hold code, addresses and fragments. One that does not parse is not worth doubting every rule for.
        for (key, step) in &draft.cues {
            let is_note = match *key {
                (at, Cue::Aside(aside)) => catalogue.use_cases[at].asides[aside].kind == AsideKind::Note,
                (at, Cue::Precondition(state)) => catalogue.use_cases[at].preconditions[state].is_note,
                _ => false,
            };
            if is_note && meaning.is_unread(step.index()) {
                self.steps[self.cues[key].index()].wording.form = Form::Caption;
            }
        }
        let hedges = draft.cues.iter().filter_map(|(&cue, step)| Some((cue, meaning.hedge(step.index())?.to_owned())));
        self.hedges = hedges.collect();
    }

    pub fn hedge(&self, use_case: usize, cue: Cue) -> Option<&String> {
        self.hedges.get(&(use_case, cue))
    }

    pub fn get(&self, use_case: usize, cue: Cue) -> Option<StepId> {
        self.cues.get(&(use_case, cue)).copied()
    }
}

struct Writer<'a> {
    script: &'a mut Script,
    at: usize,
    use_case: &'a UseCase,
    name: &'a str,
    offers: Option<&'a Offers>,
}

impl Writer<'_> {
    fn write(&mut self) {
        let use_case = self.use_case;
        self.event(Cue::Start, "start", |name| tr!("\"{name}\" starts", name));
        if let Some(Statement { text, location, .. }) = &use_case.scope {
            self.add(Cue::Scope, self.step("scope", text, location, StepKind::Event, Form::Caption));
        }
        for (at, state) in use_case.preconditions.iter().enumerate() {
            self.statement(Cue::Precondition(at), &format!("precondition {}", at + 1), state, StepKind::State);
        }
        if let Some(trigger) = &use_case.trigger {
            self.statement(Cue::Trigger, "trigger", trigger, StepKind::Action);
        }
        self.flow(0, &use_case.flows[0]);
        for (at, state) in use_case.postconditions.iter().enumerate() {
            self.statement(Cue::Postcondition(at), &format!("postcondition {}", at + 1), state, StepKind::State);
        }
        use_case.flows.iter().enumerate().skip(1).for_each(|(at, flow)| self.flow(at, flow));
        use_case.asides.iter().enumerate().for_each(|(at, aside)| self.aside(at, aside));
        self.event(Cue::Success, "end", |name| tr!("\"{name}\" ends", name));
        self.event(Cue::Failure, "end", |name| tr!("\"{name}\" ends early", name));
    }

    fn event(&mut self, cue: Cue, part: &str, happening: fn(&str) -> String) {
        let UseCase { name, location, .. } = self.use_case;
        let step = self.step(part, &in_english(|| happening(name)), location, StepKind::Event, Form::Caption);
        self.add(cue, Step { label: happening(name), ..step });
    }

    fn aside(&mut self, at: usize, aside: &Aside) {
        let (part, location) = (format!("aside {}", at + 1), &aside.location);
        let step = if aside.kind == AsideKind::Heading {
            return;
        } else if aside.kind == AsideKind::Picture {
            let label =
                || tr!("the picture or object at line {line} of {name}", line = location.line, name = self.name);
            Step { label: label(), ..self.step(&part, &in_english(label), location, StepKind::Action, Form::Unread) }
        } else {
            self.step(&part, &aside.text, location, StepKind::Action, Form::Sentence)
        };
        self.add(Cue::Aside(at), step);
    }

    fn statement(&mut self, cue: Cue, part: &str, statement: &Statement, kind: StepKind) {
        let form = if kind == StepKind::State { Form::State } else { Form::Sentence };
        self.add(cue, self.step(part, &statement.text, &statement.location, kind, form));
    }

    fn flow(&mut self, at: usize, flow: &Flow) {
        if at > 0 {
            let label = flow
                .condition
                .as_ref()
                .or(flow.name.as_ref())
                .cloned()
                .unwrap_or(format!("Alternative {}", flow.label));
            let form = if flow.condition.is_some() { Form::Condition } else { Form::Caption };
            self.add(
                Cue::Entry(at),
                self.step(&format!("step {}", flow.label), &label, &flow.location, StepKind::Branch, form),
            );
        }
        for (index, step) in flow.steps.iter().enumerate() {
            let part = format!("step {}", step.number);
            if step.clauses.is_empty() {
                self.add(
                    Cue::Act(at, index, 0),
                    self.step(
                        &part,
                        &format!("{} {part} {}", self.name, step.text),
                        &step.location,
                        StepKind::Action,
                        Form::Unread,
                    ),
                );
            }
            for (number, clause) in step.clauses.iter().enumerate() {
                if let Some(condition) = clause.when.condition() {
                    let part = format!("{part} condition");
                    let holds = self.step(&part, condition, &step.location, StepKind::Branch, Form::Condition);
                    let form = Form::Answer { question: condition.to_owned() };
                    let fails = self.step(&part, "No", &step.location, StepKind::Branch, form);
                    self.add(Cue::Holds(at, index, number), holds);
                    self.add(
                        Cue::Fails(at, index, number),
                        Step { label: tr!("Not so: {condition}", condition), ..fails },
                    );
                }
                if let Some(act) = self.act(&part, step, clause) {
                    self.add(Cue::Act(at, index, number), act);
                }
            }
            for offer in self.offers.map_or(&[][..], |offers| offers.at(at, index)) {
                if let (Moment::Unclear(doubt), Some(act)) =
                    (&offer.moment, self.script.get(self.at, Cue::Act(at, index, 0)))
                {
                    let copy = Step { doubt: Some(doubt.clone()), ..self.script.steps[act.index()].clone() };
                    self.add(Cue::Doubtful { flow: at, step: index, before: offer.flow }, copy);
                }
            }
        }
    }

    /// A step that only jumps or includes still shows in a scenario.
    fn act(&self, part: &str, step: &usecase::Step, clause: &Clause) -> Option<Step> {
        let is_whole = step.clauses.len() == 1;
        let label = if is_whole { &step.text } else { &clause.act };
        if clause.act.is_empty() {
            let shows = is_whole && clause.when == When::Always;
            return shows.then(|| self.step(part, label, &step.location, StepKind::Action, Form::Caption));
        }
        let mut act = self.step(part, label, &step.location, StepKind::Action, Form::Sentence);
        let is_generic =
            |role: &String| role.eq_ignore_ascii_case("actor") || role.eq_ignore_ascii_case("primary actor");
        let primary = self.use_case.primary_actors.first().filter(|_| step.role.as_ref().is_some_and(is_generic));
        act.wording.text.clone_from(&clause.act);
        act.wording.setting.role = primary.or(step.role.as_ref()).cloned();
        Some(act)
    }

    fn step(&self, part: &str, text: &str, location: &Location, kind: StepKind, form: Form) -> Step {
        let wording = Wording { text: text.to_owned(), form, passage: self.at as u32, setting: Setting::default() };
        Step {
            element: format!("{} {part}", self.name),
            label: text.to_owned(),
            location: location.clone(),
            kind,
            wording,
            doubt: None,
        }
    }

    fn add(&mut self, cue: Cue, step: Step) {
        self.script.cues.insert((self.at, cue), StepId::new(self.script.steps.len()));
        self.script.steps.push(step);
    }
}
