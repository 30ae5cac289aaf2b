//! Activities, events and gateways.

use super::{Element, FlowId, NodeId};

/// A flow node, with its references to others resolved.
#[derive(Clone, Debug)]
pub struct Node {
    pub element: Element,
    pub kind: NodeKind,
    /// An index into `Document::processes`.
    pub process: usize,
    /// The subprocess that holds the node.
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// The sequence flows that come from a node.
    pub incoming: Vec<FlowId>,
    /// The sequence flows that leave, even those that lead nowhere.
    pub outgoing: Vec<FlowId>,
    pub boundaries: Vec<NodeId>,
    /// Where control goes without a sequence flow: the catch of a link, or the handler of a compensation boundary.
    pub jumps: Vec<NodeId>,
    /// The innermost named lane that lists the node.
    pub lane: Option<String>,
    pub reads: Vec<Datum>,
    pub writes: Vec<Datum>,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Activity(Activity),
    Event(Event),
    Gateway(Gateway),
}

#[derive(Clone, Debug)]
pub struct Activity {
    pub kind: ActivityKind,
    pub repeat: Repeat,
    pub for_compensation: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActivityKind {
    /// An untyped, user or manual task.
    Task,
    /// A service, script or business rule task.
    Automated,
    Send {
        message: Subject,
    },
    Receive {
        message: Subject,
        instantiates: bool,
    },
    Subprocess,
    EventSubprocess,
    Transaction,
    AdHoc,
    /// `callee` is a process id, an expression or empty.
    Call {
        callee: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Once,
    /// A loop, or sequential instances.
    OnceOrMore,
    /// A loop that tests its condition first.
    ZeroOrMore,
    Parallel,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub position: Position,
    pub definitions: Vec<Definition>,
    /// Matters on a boundary, and at the start of an event subprocess.
    pub interrupting: bool,
    /// A parallel multiple event.
    pub needs_all: bool,
    /// The activity that a boundary event is attached to.
    pub host: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Start,
    Catch,
    Boundary,
    Throw,
    End,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub trigger: Trigger,
    pub subject: Subject,
    /// A timer's duration, cycle or date, as written.
    pub time: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    Message,
    Timer,
    Conditional,
    Signal,
    Error,
    Escalation,
    Cancel,
    Compensation,
    Link,
    Terminate,
}

/// The message, signal, error, escalation or activity that something refers to. What is not given is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Subject {
    pub id: String,
    pub name: String,
    pub code: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gateway {
    Exclusive,
    Parallel,
    Inclusive,
    Complex,
    /// With `needs_all`, the first event starts the process and the others are still awaited.
    EventBased {
        needs_all: bool,
    },
}

/// A named data object or data store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Datum {
    pub name: String,
    pub is_store: bool,
}

impl Gateway {
    pub fn with_article(self) -> String {
        match self {
            Self::Exclusive => tr!("an exclusive gateway"),
            Self::Parallel => tr!("a parallel gateway"),
            Self::Inclusive => tr!("an inclusive gateway"),
            Self::Complex => tr!("a complex gateway"),
            Self::EventBased { .. } => tr!("an event-based gateway"),
        }
    }
}

impl Subject {
    /// What identifies a message or signal: engines go by its name.
    pub fn key(&self) -> Option<&str> {
        [&self.name, &self.id].into_iter().find(|text| !text.is_empty()).map(String::as_str)
    }
}

impl Node {
    pub fn activity(&self) -> Option<&Activity> {
        if let NodeKind::Activity(activity) = &self.kind { Some(activity) } else { None }
    }

    pub fn event(&self) -> Option<&Event> {
        if let NodeKind::Event(event) = &self.kind { Some(event) } else { None }
    }

    pub fn gateway(&self) -> Option<Gateway> {
        if let NodeKind::Gateway(gateway) = self.kind { Some(gateway) } else { None }
    }

    /// What a call activity calls.
    pub fn callee(&self) -> Option<&str> {
        if let ActivityKind::Call { callee } = &self.activity()?.kind { Some(callee) } else { None }
    }

    pub fn is(&self, kind: &ActivityKind) -> bool {
        self.activity().is_some_and(|activity| activity.kind == *kind)
    }

    pub fn is_at(&self, position: Position) -> bool {
        self.event().is_some_and(|event| event.position == position)
    }

    pub fn is_event_gateway(&self) -> bool {
        matches!(self.gateway(), Some(Gateway::EventBased { .. }))
    }

    /// One that a sequence flow enters counts as an ordinary subprocess.
    pub fn is_event_subprocess(&self) -> bool {
        self.is(&ActivityKind::EventSubprocess) && self.incoming.is_empty()
    }

    pub fn forbids_incoming(&self) -> bool {
        self.is_at(Position::Start) || self.is_at(Position::Boundary) || self.is(&ActivityKind::EventSubprocess)
    }

    pub fn forbids_outgoing(&self) -> bool {
        self.is_at(Position::End) || self.is(&ActivityKind::EventSubprocess)
    }

    /// Whether a path stops here although the node is not made for that.
    pub fn is_implicit_end(&self) -> bool {
        let is_aside = self.throws(Trigger::Link)
            || self.catches(Trigger::Compensation)
            || self.activity().is_some_and(|activity| activity.for_compensation);
        self.outgoing.is_empty() && !self.forbids_outgoing() && !is_aside
    }

    pub fn is_throwing(&self) -> bool {
        self.is_at(Position::Throw) || self.is_at(Position::End)
    }

    pub fn definitions(&self) -> &[Definition] {
        self.event().map_or(&[], |event| &event.definitions)
    }

    pub fn subjects(&self, trigger: Trigger) -> impl Iterator<Item = &Subject> {
        self.definitions().iter().filter(move |one| one.trigger == trigger).map(|one| &one.subject)
    }

    pub fn throws(&self, trigger: Trigger) -> bool {
        self.is_throwing() && self.subjects(trigger).next().is_some()
    }

    pub fn catches(&self, trigger: Trigger) -> bool {
        !self.is_throwing() && self.subjects(trigger).next().is_some()
    }

    /// The messages that the node sends by its own type, whatever message flows are drawn.
    pub fn messages_sent(&self) -> Vec<&Subject> {
        match self.activity().map(|activity| &activity.kind) {
            Some(ActivityKind::Send { message }) => vec![message],
            _ => self.subjects(Trigger::Message).filter(|_| self.is_throwing()).collect(),
        }
    }

    /// The messages that the node waits for by its own type.
    pub fn messages_awaited(&self) -> Vec<&Subject> {
        match self.activity().map(|activity| &activity.kind) {
            Some(ActivityKind::Receive { message, .. }) => vec![message],
            _ => self.subjects(Trigger::Message).filter(|_| !self.is_throwing()).collect(),
        }
    }

    /// What the node is, in the words of the notation.
    pub fn noun(&self) -> String {
        match &self.kind {
            NodeKind::Activity(activity) => match activity.kind {
                ActivityKind::Task
                | ActivityKind::Automated
                | ActivityKind::Send { .. }
                | ActivityKind::Receive { .. } => tr!("task"),
                ActivityKind::Subprocess | ActivityKind::AdHoc => tr!("subprocess"),
                ActivityKind::EventSubprocess => tr!("event subprocess"),
                ActivityKind::Transaction => tr!("transaction"),
                ActivityKind::Call { .. } => tr!("call activity"),
            },
            NodeKind::Event(event) => match event.position {
                Position::Start => tr!("start event"),
                Position::Catch | Position::Throw => tr!("event"),
                Position::Boundary => tr!("boundary event"),
                Position::End => tr!("end event"),
            },
            NodeKind::Gateway(_) => tr!("gateway"),
        }
    }

    /// For messages: `task "Scan invoice"`, or the id where there is no label.
    pub fn description(&self) -> String {
        format!("{} \"{}\"", self.noun(), self.element.title())
    }
}
