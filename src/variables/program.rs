//! What each move of a machine does to variables, whatever the engine.

use std::collections::BTreeSet;

use crate::source::Location;

/// An index into `Program::scopes`.
pub(super) type ScopeId = usize;
/// An index into `Program::sites`.
pub(super) type SiteId = usize;

#[derive(Default)]
pub(super) struct Program {
    pub scopes: Vec<Scope>,
    pub actors: Vec<Actor>,
    pub sites: Vec<Site>,
    pub blocks: Vec<Action>,
    /// For each move, the blocks that it runs.
    pub moves: Vec<Vec<usize>>,
    /// The variables that code outside the process asks for, by name or by the start of their names.
    pub read_outside: Vec<Names>,
    /// Names that only tests give, which are still worth suggesting.
    pub hints: BTreeSet<String>,
}

/// Where variables live: a process instance, an activity, or one instance of a multi-instance activity.
pub(super) struct Scope {
    /// A process instance has none, even if it is called.
    pub parent: Option<ScopeId>,
    /// Several run at once.
    pub is_parallel: bool,
}

/// One use of a process, node or flow.
pub(super) struct Actor {
    pub id: String,
    pub label: String,
    /// For use in a sentence.
    pub name: String,
    pub location: Location,
    /// It starts a process that nothing has called.
    pub is_entry: bool,
    /// Its position along the flow.
    pub rank: usize,
    /// If it is in another file: the call activity of this one that leads to it.
    pub called_by: Option<usize>,
    /// Its extension properties, each with its value.
    pub properties: Vec<(String, String)>,
}

/// One access.
#[derive(Clone)]
pub(super) struct Site {
    pub actor: usize,
    pub names: Names,
    pub kind: Kind,
    pub scope: ScopeId,
    /// It concerns `scope` alone, not those around it.
    pub is_local: bool,
    pub location: Location,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Names {
    One(String),
    StartingWith(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Read(Need),
    Write(Purpose),
    Remove,
    /// This way is only taken if the variable is set.
    Present,
    /// Something that cannot be seen may set it, for the reason that the clause gives.
    Supply(Supplier, String),
}

/// How much a reader depends on the variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    Required,
    /// It gets by without a value, but makes no sense if there never is one: a form's display, a call's `out`.
    Expected,
    /// It is required, unless the name is that of a bean.
    UnlessBean,
    /// A method is called on it, so it is more likely a bean.
    Unlikely,
    /// A method is called on it, and the sources have no such bean. Only a library could bring one.
    UnlessForeignBean,
    Optional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The author wants someone to read it.
    Intended,
    /// As `Intended`, but it lasts only until the next wait state.
    Transient,
    /// The engine keeps it whether or not anyone cares.
    Implied,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Supplier {
    /// Whoever starts the process.
    Starter,
    /// Code of the project that is missing, or that computes a name.
    Code,
    /// A person, a sender or a worker, of whom the project is not expected to tell.
    Outsider,
    /// A process of the run, whose own check follows the call.
    Caller,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Do(SiteId),
    Sequence(Vec<Action>),
    Choice(Vec<Action>),
    Loop(Box<Action>),
    /// The move is not made this way.
    Abort,
    /// A write that may have happened before its activity was cut short, seen from the given scope. If it is
    /// `trusted`, the variable counts as set.
    Perhaps {
        write: SiteId,
        scope: ScopeId,
        trusted: bool,
    },
    /// The scope's variables are gone.
    Clear(ScopeId),
    /// A wait state, which ends transient variables.
    Wait,
    /// A call hands the variables that `from` sees to the process instance `to`.
    PassIn {
        from: ScopeId,
        only_local: bool,
        to: ScopeId,
    },
    /// A called process instance hands back what it has changed.
    PassOut {
        from: ScopeId,
        to: ScopeId,
        only_local: bool,
    },
}

impl Default for Action {
    fn default() -> Self {
        Self::Sequence(Vec::new())
    }
}

impl Names {
    pub const ALL: Self = Self::StartingWith(String::new());

    pub fn of(name: &str) -> Self {
        Self::One(name.to_owned())
    }

    pub fn one(&self) -> Option<&str> {
        if let Self::One(name) = self { Some(name) } else { None }
    }

    pub fn include(&self, variable: &str) -> bool {
        match self {
            Self::One(name) => name == variable,
            Self::StartingWith(prefix) => prefix.is_empty() || variable.starts_with(prefix),
        }
    }
}

impl Kind {
    pub const MAY_READ: Self = Self::Read(Need::Optional);
}

impl Site {
    pub fn can_be_at_fault(&self) -> bool {
        self.is_intended_write() || matches!(self.kind, Kind::Remove | Kind::Read(_)) && self.kind != Kind::MAY_READ
    }

    pub fn is_intended_write(&self) -> bool {
        matches!(self.kind, Kind::Write(Purpose::Intended | Purpose::Transient))
    }
}

impl Action {
    pub fn for_each_leaf(&self, visit: &mut impl FnMut(&Self)) {
        match self {
            Self::Sequence(parts) | Self::Choice(parts) => parts.iter().for_each(|part| part.for_each_leaf(visit)),
            Self::Loop(body) => body.for_each_leaf(visit),
            leaf => visit(leaf),
        }
    }
}

impl Program {
    pub fn add_actor(&mut self, actor: Actor) -> usize {
        self.actors.push(actor);
        self.actors.len() - 1
    }

    /// The scope and those around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    pub fn instance(&self, scope: ScopeId) -> ScopeId {
        self.outwards(scope).last().unwrap_or(scope)
    }

    pub fn actor_of(&self, site: SiteId) -> &Actor {
        &self.actors[self.sites[site].actor]
    }
}
