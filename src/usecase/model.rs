//! Use cases as written, with every branch and jump tied to the steps that it names.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::diagnostic::Diagnostic;
use crate::source::Location;

/// What one file says about use cases.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub file: Arc<str>,
    pub use_cases: Vec<UseCase>,
    /// What seems to be about a use case but has no flow, as a use case that holds only asides.
    pub rest: Option<UseCase>,
    /// The files that its use cases include or link to, relative to its own folder.
    pub links: Vec<String>,
    /// The includes and extends that its diagrams draw.
    pub relations: Vec<Relation>,
    /// Mistakes that leave the document readable but must stop a check, such as a jump to a missing step.
    pub faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize)]
pub struct UseCase {
    pub id: Option<String>,
    pub name: String,
    pub location: Location,
    /// The names of the system, and of the organisation behind it.
    pub systems: Vec<String>,
    /// Those fields as written, if they say more than a name: "Terra, an e-money firm in Spain".
    #[serde(skip)]
    pub scope: Option<Statement>,
    pub primary_actors: Vec<String>,
    pub other_actors: Vec<String>,
    /// Its level says that it runs only as a part of other use cases.
    pub subfunction: bool,
    pub trigger: Option<Statement>,
    pub preconditions: Vec<Statement>,
    /// What holds after a successful end.
    pub postconditions: Vec<Statement>,
    /// The main flow comes first.
    pub flows: Vec<Flow>,
    /// The use cases that a field, rather than a step, says it includes.
    pub includes: Vec<Reference>,
    pub extends: Vec<Extension>,
    pub asides: Vec<Aside>,
    /// The title as written, which links and section numbers refer to.
    #[serde(skip)]
    pub title: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Statement {
    pub text: String,
    pub location: Location,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Reference>,
    /// It stands among the assumptions or in the background, and like a note is ignored if it does not parse.
    #[serde(skip)]
    pub is_note: bool,
}

/// Something that was not taken for a step, and yet may tell of an act.
#[derive(Clone, Debug, Serialize)]
pub struct Aside {
    pub kind: AsideKind,
    /// Empty for a picture.
    pub text: String,
    pub location: Location,
    /// How many steps of the main flow come before it, if it is an act.
    #[serde(skip)]
    pub after: usize,
    /// It says what has happened, so it may hold from the start.
    #[serde(skip)]
    pub is_past: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum AsideKind {
    /// Text among the flows.
    Stray,
    /// A sentence under a heading such as "Notes" or "Business rules".
    Note,
    /// A picture or an embedded object among the flows.
    Picture,
    /// The heading of a part in which no flow was found. It is no act.
    Heading,
}

/// How sure the reading of a step, branch or jump is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Understood,
    /// The text does not say, and the likeliest reading was taken.
    Assumed,
    /// The text says something that could not be made out.
    Unread,
}

#[derive(Clone, Debug, Serialize)]
pub struct Flow {
    pub kind: FlowKind,
    /// "3a" or "A1". An alternative without one is numbered by its place.
    pub label: String,
    pub name: Option<String>,
    /// What makes a run take the flow.
    pub condition: Option<String>,
    pub location: Location,
    /// The main flow has none.
    pub branch: Option<Branch>,
    /// In the order written, sub-steps included.
    #[serde(serialize_with = "nest")]
    pub steps: Vec<Step>,
    pub ending: Jump,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum FlowKind {
    Main,
    Alternative,
}

/// Where a run can enter an alternative flow.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Branch {
    pub timing: Timing,
    pub steps: Vec<Position>,
    pub status: Status,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Timing {
    /// Instead of the step or after it: only the meaning of the words can tell.
    At,
    After,
    Instead,
    AnyTime,
    /// Only where a step calls the flow or jumps to it.
    Called,
}

/// A step of a use case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    /// The index of the flow.
    pub flow: usize,
    /// The index among the flow's steps and sub-steps.
    #[serde(skip)]
    pub step: usize,
    pub number: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// Unique to its flow where the author's numbers are: "3", "3a1", "A1.2".
    pub number: String,
    pub text: String,
    pub location: Location,
    /// Who acts, according to a table column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    pub status: Status,
    /// A flow that is only a picture, or is still to be written, is one step without clauses.
    pub clauses: Vec<Clause>,
    /// Words elsewhere by which some runs may leave the step out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exempted_by: Option<String>,
    /// Those words are about its place in the order. Without them, the step is always done, but the next may not wait.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_come_later: bool,
    /// How many steps it is a sub-step of.
    #[serde(skip)]
    pub depth: usize,
}

/// A part of a step that happens as a whole or not at all.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Clause {
    pub when: When,
    /// What is done, without the words of condition and jump. It may be empty.
    pub act: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub includes: Vec<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subflows: Option<Subflows>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jump: Option<Jump>,
    /// How many of the following steps `when` governs too.
    #[serde(skip)]
    pub governs: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum When {
    #[default]
    Always,
    /// Always, unless words such as "when" or "on request" are meant as a condition.
    Presumably,
    Optionally,
    If(String),
    Unless(String),
    ElseIf(String),
    Otherwise,
    /// Once or more.
    Repeatedly,
    /// Before or after the clause that precedes it.
    Meanwhile,
}

/// The sub-flows that a clause calls, by their indices among the flows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subflows {
    Each(Vec<usize>),
    OneOf(Vec<usize>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Jump {
    pub to: Target,
    pub status: Status,
    /// What else it may mean, unless it is understood. One that is unread may also lead anywhere in the main flow.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub or: Vec<Target>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Step(Position),
    /// On to whatever follows where the flow was entered.
    Onward,
    /// Back to the step where the flow was entered.
    Retry,
    /// No jump after all.
    Next,
    /// The use case ends, and its postconditions hold.
    Success,
    /// The use case ends short of its goal.
    Failure,
}

/// Words that may name another use case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reference {
    /// An identifier, a name or both.
    pub text: String,
    /// The target of the link, or a diagram's short name for the use case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<String>,
    /// The words say that this is a use case, so its absence matters.
    #[serde(skip)]
    pub explicit: bool,
    /// The words say that it runs here, rather than only mentioning it.
    #[serde(skip)]
    pub called: bool,
    /// The use case is how the step's act is done, and so ends before that act is complete.
    #[serde(skip)]
    pub means: bool,
    /// The number of the step at which a jump enters it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_step: Option<String>,
    #[serde(skip)]
    pub location: Location,
}

/// A use case that this one may interrupt.
#[derive(Clone, Debug, Serialize)]
pub struct Extension {
    pub base: Reference,
    /// The number of a step of the base.
    pub step: Option<String>,
}

/// An arrow of a use case diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    pub base: Reference,
    pub part: Reference,
    /// The part extends the base, rather than being included in it.
    pub optional: bool,
}

impl UseCase {
    /// What reports call it.
    pub fn short_name(&self) -> &str {
        self.id.as_deref().unwrap_or(&self.name)
    }

    pub fn included_by_steps(&self) -> impl Iterator<Item = &Reference> {
        let clauses = self.flows.iter().flat_map(|flow| &flow.steps).flat_map(|step| &step.clauses);
        clauses.flat_map(|clause| &clause.includes)
    }
}

impl Flow {
    /// The first words that tell this flow from the others.
    pub fn opening(&self) -> &str {
        let first_step = self.steps.first().map(|step| &step.text);
        self.condition.as_ref().or(self.name.as_ref()).or(first_step).unwrap_or(&self.label)
    }

    /// How many of the steps after `step` are its sub-steps.
    pub fn substeps(&self, step: usize) -> usize {
        count_substeps(&self.steps, step)
    }

    pub fn position(&self, flow: usize, step: usize) -> Position {
        Position { flow, step, number: self.steps.get(step).map_or(&self.label, |step| &step.number).clone() }
    }
}

impl Jump {
    pub fn understood(to: Target) -> Self {
        Self { to, status: Status::Understood, or: Vec::new() }
    }
}

impl When {
    pub fn condition(&self) -> Option<&str> {
        match self {
            Self::If(condition) | Self::Unless(condition) | Self::ElseIf(condition) => Some(condition),
            _ => None,
        }
    }
}

pub(super) fn count_substeps(steps: &[Step], step: usize) -> usize {
    steps[step + 1..].iter().take_while(|next| next.depth > steps[step].depth).count()
}

/// Lists sub-steps inside their step, as the document does.
fn nest<S: Serializer>(steps: &[Step], out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Nested<'a> {
        #[serde(flatten)]
        step: &'a Step,
        #[serde(skip_serializing_if = "<[Step]>::is_empty")]
        substeps: &'a [Step],
    }
    let families = steps.chunk_by(|_, next| next.depth > 0);
    out.collect_seq(families.map(|family| Nested { step: &family[0], substeps: &family[1..] }))
}
