//! The questions that can be put to code, and the answers.

use super::Effect;
use crate::diagnostic::Diagnostic;
use crate::source::Location;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup<T> {
    Found(T),
    /// The sources are at hand, and it is not in them.
    Missing,
    /// It may be somewhere that cannot be read; the clause says where.
    Unknown(String),
}

impl<T> Lookup<T> {
    pub fn found(self) -> Option<T> {
        if let Self::Found(found) = self { Some(found) } else { None }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Lookup<U> {
        match self {
            Self::Found(found) => Lookup::Found(change(found)),
            Self::Missing => Lookup::Missing,
            Self::Unknown(reason) => Lookup::Unknown(reason),
        }
    }
}

/// What the engine uses a class as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `JavaDelegate`, `ActivityBehavior` and their kin.
    Delegate,
    /// `ExecutionListener`, or a `JavaDelegate` in its place.
    ExecutionListener,
    TaskListener,
    /// `DelegateVariableMapping` on entry: reads the caller, writes `Scope::Callee`.
    MapInput,
    /// `DelegateVariableMapping` on exit: reads `Scope::Callee`, writes the caller.
    MapOutput,
}

/// How the model sets up a class before the engine runs it.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub fields: Vec<Injection>,
    /// For a listener, such as `start` or `complete`: code that tests `getEventName()` takes only that branch.
    pub event: Option<String>,
    /// The id of the element, for code that tests it or builds names from it.
    pub element: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Injection {
    pub field: String,
    /// The fixed text, or nothing for an expression, whose use shows as `Effect::Evaluate`.
    pub text: Option<String>,
}

/// What an expression hands to a bean's method.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Execution,
    Task,
    Text(String),
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// The simple name, such as `Expression`.
    pub type_name: String,
    pub has_setter: bool,
    pub is_public: bool,
    pub is_final: bool,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkerKind {
    /// An external task handler, which subscribes to a topic.
    Topic,
    /// A Camunda 8 job worker.
    Job,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Worker {
    pub kind: WorkerKind,
    /// The topic or job type, unless it is computed.
    pub name: Option<String>,
    /// The only variables that it is given, if it limits them.
    pub fetched: Option<Vec<String>>,
    /// Why it never runs, as a clause.
    pub hindrance: Option<String>,
    pub effect: Effect,
    pub location: Location,
    pub in_test: bool,
}

/// A call to the engine's API that concerns some process instance other than the caller's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub kind: RequestKind,
    /// The process key, message name, signal name or decision key, unless it is computed or the call takes an id.
    pub name: Option<String>,
    /// The variables that it gives (writes) or asks for (reads).
    pub effect: Effect,
    pub location: Location,
    pub in_test: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestKind {
    /// Starts a process by its key.
    Start,
    /// Correlates or publishes a message, which may start a process.
    Message,
    Signal,
    /// Completes a user task, submits its form, or triggers a waiting execution.
    Complete,
    /// Sets, removes or reads variables of a running instance, at any time.
    Variables,
    /// Evaluates a decision.
    Decision,
}

/// What a script does. One with a syntax error has an unknown effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub effect: Effect,
    pub fault: Option<Diagnostic>,
}
