//! What a piece of code does to process variables, in order.

use crate::source::Location;

/// A tree of all the ways through a piece of code. Early returns, `break` and `catch` are already worked in, so
/// one access of the source may stand at several leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// One after the other. Empty for code that does nothing.
    Sequence(Vec<Effect>),
    /// Exactly one of them.
    Choice(Vec<Effect>),
    /// Any number of times, or never.
    Loop(Box<Effect>),
    Access(Access),
    /// Reads whatever is there, so no earlier write is unread. It needs no variable.
    ReadAll(Location),
    /// Evaluates the expression that the model injects into this field.
    Evaluate {
        field: String,
        location: Location,
    },
    Unknown(Unknown),
    /// Leaves the code for good: nothing after this leaf happens, and the activity does not complete.
    Throw(Throw),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    pub name: String,
    pub operation: Operation,
    pub scope: Scope,
    pub location: Location,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// A guarded read copes with an unset variable, as by a null test.
    Read {
        guarded: bool,
    },
    Write,
    Remove,
    /// Asks whether it is set.
    Test,
    /// No access: this way is only taken if the variable is set, as after `if (!hasVariable(x)) … else`.
    Present,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The innermost scope that holds the name; a new variable goes to the process instance.
    Nearest,
    /// The current execution alone.
    Local,
    /// The current user task alone.
    Task,
    /// The process instance itself.
    Process,
    /// The scope of the element with this id.
    Element(String),
    /// As `Nearest`, but gone at the next wait state.
    Transient,
    /// The called process, for a variable mapping delegate.
    Callee,
    /// A script's own global, which the engine keeps only if it is told to store script variables.
    Script,
}

/// Something that may touch variables in a way that the source does not show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub reads: bool,
    pub writes: bool,
    /// It is there to remove variables. Other unknown code is trusted not to.
    pub removes: bool,
    /// A clause for the user, such as "the variable's name is computed".
    pub reason: String,
    /// What every name that it touches starts with, as for `"item_" + i`. Often empty.
    pub prefix: String,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Throw {
    pub kind: Thrown,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Thrown {
    /// A BPMN error, with its code unless that is computed.
    Error(Option<String>),
    /// Any other exception by its class's simple name, which is empty if unknown or if a job is reported as failed.
    Exception(String),
}

impl Default for Effect {
    fn default() -> Self {
        Self::Sequence(Vec::new())
    }
}

impl Effect {
    /// Every leaf, in the order of the source.
    pub fn leaves(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Self::Sequence(parts) | Self::Choice(parts) => pending.extend(parts.iter().rev()),
                    Self::Loop(body) => pending.push(body),
                    leaf => return Some(leaf),
                }
            }
        })
    }

    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.leaves().filter_map(|leaf| if let Self::Access(access) = leaf { Some(access) } else { None })
    }

    pub fn unknowns(&self) -> impl Iterator<Item = &Unknown> {
        self.leaves().filter_map(|leaf| if let Self::Unknown(unknown) = leaf { Some(unknown) } else { None })
    }

    pub fn throws(&self) -> impl Iterator<Item = &Throw> {
        self.leaves().filter_map(|leaf| if let Self::Throw(throw) = leaf { Some(throw) } else { None })
    }
}

impl Unknown {
    /// Code that could read and write anything.
    pub fn anything(reason: impl Into<String>, location: Location) -> Self {
        Self { reads: true, writes: true, removes: false, reason: reason.into(), prefix: String::new(), location }
    }
}
