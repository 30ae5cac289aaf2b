//! A use case as a flow chart: the main flow straight down, and each alternative beside the step that it leaves.

use itertools::Itertools;

use super::grid::{self, Link};
use super::lettering::Lettering;
use super::sheet::{Edge, Figure, Passage, Shape, Sheet, Sign, Stroke};
use crate::bpmn::{self, Trigger};
use crate::geometry::{Point, Rect};
use crate::machine::use_case_names;
use crate::usecase::{Document, Jump, Position, Statement, Status, Subflows, Target, Timing, UseCase, When};

const WIDTH: i64 = 220;
/// The strip on the left of a box that holds its number.
pub const NUMBER_STRIP: i64 = 38;
const MOST_LINES: i64 = 5;
const STAGGER: i64 = 8;
const TERMINAL: i64 = 28;
/// Along the flow, and across it.
const GAP: Point = [26, 50];

pub fn sheets(documents: &[Document]) -> Vec<Sheet> {
    let use_cases = documents.iter().flat_map(|document| &document.use_cases);
    use_cases.zip(use_case_names(documents)).map(|(use_case, name)| Chart::new(use_case, name).sheet()).collect()
}

struct Chart<'a> {
    use_case: &'a UseCase,
    name: String,
    shapes: Vec<Shape>,
    text: Vec<Passage>,
    links: Vec<([usize; 2], Stroke)>,
    /// For each flow, the shape that leads into it and then those of its steps.
    flows: Vec<Vec<usize>>,
    /// The shapes that follow a successful flow.
    success: Vec<usize>,
}

impl<'a> Chart<'a> {
    fn new(use_case: &'a UseCase, name: String) -> Self {
        let (shapes, text, links, flows, success) = Default::default();
        let mut chart = Self { use_case, name, shapes, text, links, flows, success };
        chart.add_shapes();
        (0..use_case.flows.len()).for_each(|flow| chart.link_flow(flow));
        (1..use_case.flows.len()).for_each(|flow| chart.link_entry(flow));
        chart
    }

    fn add_shapes(&mut self) {
        let use_case = self.use_case;
        let mut opening = vec![self.terminal("start", bpmn::Position::Start, None)];
        opening.extend(self.states("precondition", "preconditions", &use_case.preconditions));
        if let Some(trigger) = &use_case.trigger {
            opening.push(self.add(
                "trigger",
                "trigger",
                Figure::Step(String::new()),
                &trigger.text,
                trigger.location.line,
                0,
            ));
        }
        self.chain(&opening);
        for (at, flow) in use_case.flows.iter().enumerate() {
            let (section, depth) = if at == 0 { ("main-flow", 0) } else { ("alternatives", 1) };
            let mut shapes = vec![if at == 0 {
                opening[opening.len() - 1]
            } else {
                let words = flow.condition.as_ref().or(flow.name.as_ref()).map_or("", String::as_str);
                let figure = Figure::Condition(flow.label.clone());
                self.add(&format!("step {}", flow.label), section, figure, words, flow.location.line, 0)
            }];
            for step in &flow.steps {
                let (part, figure) = (format!("step {}", step.number), Figure::Step(step.number.clone()));
                let text = step.role.iter().chain([&step.text]).join(": ");
                shapes.push(self.add(&part, section, figure, &text, step.location.line, depth + step.depth));
            }
            self.flows.push(shapes);
        }
        let mut success = self.states("postcondition", "postconditions", &use_case.postconditions);
        success.push(self.terminal("end", bpmn::Position::End, None));
        self.chain(&success);
        self.success = success;
    }

    fn states(&mut self, part: &str, section: &'static str, states: &[Statement]) -> Vec<usize> {
        let add = |(at, state): (usize, &Statement)| {
            self.add(&format!("{part} {}", at + 1), section, Figure::State, &state.text, state.location.line, 0)
        };
        states.iter().enumerate().map(add).collect()
    }

    fn terminal(&mut self, part: &str, position: bpmn::Position, sign: Option<Sign>) -> usize {
        let figure = Figure::Event { position, sign, interrupts: true };
        self.shapes.push(Shape::new(&format!("{} {part}", self.name), "", figure, Rect::around([0; 2], [TERMINAL; 2])));
        self.shapes.len() - 1
    }

    fn add(&mut self, part: &str, section: &'static str, figure: Figure, text: &str, line: u32, depth: usize) -> usize {
        let element = format!("{} {part}", self.name);
        let number =
            if let Figure::Step(number) | Figure::Condition(number) = &figure { number } else { "" }.to_owned();
        let height = Lettering::wrapped(text, WIDTH - NUMBER_STRIP - 14).size()[1].clamp(14, 14 * MOST_LINES) + 18;
        self.shapes.push(Shape {
            line: Some(line),
            ..Shape::new(&element, text, figure, Rect::around([0; 2], [WIDTH, height]))
        });
        self.text.push(Passage { section, element, line, number, text: text.to_owned(), depth });
        self.shapes.len() - 1
    }

    fn chain(&mut self, shapes: &[usize]) {
        self.links.extend(shapes.iter().tuple_windows().map(|(&from, &to)| ([from, to], Stroke::Sequence)));
    }

    fn link_flow(&mut self, at: usize) {
        let (flow, shapes) = (&self.use_case.flows[at], self.flows[at].clone());
        for (index, &from) in shapes.iter().enumerate() {
            let clauses = index.checked_sub(1).map_or(&[][..], |step| &flow.steps[step].clauses);
            let is_sure = |jump: &Jump| jump.status == Status::Understood && jump.to != Target::Next;
            let leaves = clauses.iter().any(|it| it.when == When::Always && it.jump.as_ref().is_some_and(is_sure));
            let is_nested = index > 0 && flow.steps[index - 1].depth > 0;
            match shapes.get(index + 1) {
                _ if leaves && !is_nested => {}
                Some(&next) => self.links.push(([from, next], Stroke::Sequence)),
                None => self.jump(at, from, &flow.ending),
            }
            for clause in clauses {
                clause.jump.iter().for_each(|jump| self.jump(at, from, jump));
                if let Some(Subflows::Each(called) | Subflows::OneOf(called)) = &clause.subflows {
                    self.links.extend(called.iter().map(|&called| ([from, self.flows[called][0]], Stroke::Sequence)));
                }
            }
        }
    }

    fn link_entry(&mut self, at: usize) {
        let Some(branch) = &self.use_case.flows[at].branch else { return };
        let entry = self.flows[at][0];
        if branch.timing == Timing::AnyTime {
            self.links.push(([self.flows[0][0], entry], Stroke::Assumed));
        } else if branch.timing != Timing::Called {
            let sources = branch.steps.iter().filter_map(|step| self.flows[step.flow].get(step.step + 1));
            self.links.extend(sources.map(|&from| ([from, entry], stroke(branch.status))));
        }
    }

    fn jump(&mut self, flow: usize, from: usize, jump: &Jump) {
        let mut targets = self.targets(flow, &jump.to, self.flows.len());
        if jump.to == Target::Failure {
            targets.push(self.terminal("end", bpmn::Position::End, Some(Sign::One(Trigger::Cancel))));
        }
        self.links.extend(targets.into_iter().map(|to| ([from, to], stroke(jump.status))));
    }

    /// `patience` ends a chain of flows that each go on where another does.
    fn targets(&self, flow: usize, to: &Target, patience: usize) -> Vec<usize> {
        let shape = |flow: usize, step: usize| match self.flows[flow].get(step + 1) {
            Some(&shape) => vec![shape],
            None if patience == 0 => Vec::new(),
            None => self.targets(flow, &self.use_case.flows[flow].ending.to, patience.min(8) - 1),
        };
        let after = |left: &Position| {
            let own = &self.use_case.flows[left.flow];
            shape(left.flow, left.step + 1 + if left.step < own.steps.len() { own.substeps(left.step) } else { 0 })
        };
        let left = self.use_case.flows[flow].branch.iter().flat_map(|branch| &branch.steps);
        match to {
            Target::Step(to) => shape(to.flow, to.step),
            Target::Onward => left.flat_map(after).unique().collect(),
            Target::Retry => left.flat_map(|left| shape(left.flow, left.step)).unique().collect(),
            Target::Success => vec![self.success[0]],
            Target::Next | Target::Failure => Vec::new(),
        }
    }

    fn sheet(mut self) -> Sheet {
        let turned = |[one, other]: Point| [other, one];
        let nodes = self.shapes.iter().map(|shape| grid::Node {
            size: turned(shape.bounds.size),
            band: 0,
            is_junction: true,
            stagger: if matches!(shape.figure, Figure::Step(_)) { STAGGER } else { 0 },
        });
        let links = self.links.into_iter().unique_by(|link| link.0).collect_vec();
        let plain = links.iter().map(|&(ends, _)| Link { ends, outlet: None }).collect_vec();
        let layout = grid::lay_out(&nodes.collect_vec(), &plain, 1, GAP);
        for (shape, bounds) in self.shapes.iter_mut().zip(layout.bounds) {
            shape.bounds.corner = turned(bounds.corner);
        }
        let edges = links.into_iter().zip(layout.routes).map(|((ends, stroke), route)| Edge {
            id: String::new(),
            label: String::new(),
            stroke,
            ends: ends.map(|end| self.shapes[end].id.clone()),
            route: route.into_iter().map(turned).collect(),
            label_bounds: None,
        });
        let use_case = self.use_case;
        let actors = use_case.primary_actors.iter().chain(&use_case.other_actors).join(", ");
        if !actors.is_empty() {
            let (element, number, line) = (String::new(), String::new(), use_case.location.line);
            self.text.insert(0, Passage { section: "actors", element, line, number, text: actors, depth: 0 });
        }
        Sheet {
            title: use_case.id.iter().chain([&use_case.name]).dedup().join(" "),
            file: use_case.location.file.clone(),
            edges: edges.collect(),
            shapes: self.shapes,
            text: self.text,
            ..Sheet::default()
        }
    }
}

fn stroke(status: Status) -> Stroke {
    if status == Status::Understood { Stroke::Sequence } else { Stroke::Assumed }
}
