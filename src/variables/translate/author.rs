//! Writes the actions of one element.

use super::errors::Errors;
use super::units::Unit;
use crate::code::Codebase;
use crate::engine::{Engine, Executable, Instructions};
use crate::source::Location;
use crate::variables::program::{Action, Kind, Names, Need, Program, Purpose, ScopeId, Site, Supplier};
use crate::variables::{Context, Declaration, Subject};

pub(super) struct Author<'p, 'a> {
    pub program: &'p mut Program,
    pub subject: Subject<'a>,
    pub context: &'a Context,
    pub units: &'a [Unit<'a>],
    pub unit: &'a Unit<'a>,
    pub executable: &'a Executable,
    pub told: &'a Instructions,
    pub actor: usize,
    /// Written so far.
    pub actions: Vec<Action>,
    pub stance: Stance,
    /// Those that the code written so far throws.
    pub errors: Errors,
}

/// How the accesses that are written next are meant.
#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// Where names are looked up.
    pub scope: ScopeId,
    /// What is written stays in `scope`, as the results of a Camunda 8 element with output mappings do.
    pub keeps_writes: bool,
    /// The most that a read can need.
    pub need: Need,
    /// The settings say what the unseen parts do, so that these count for nothing.
    pub is_declared: bool,
}

impl<'p, 'a> Author<'p, 'a> {
    pub fn new(
        program: &'p mut Program,
        subject: Subject<'a>,
        context: &'a Context,
        units: &'a [Unit<'a>],
        step: usize,
    ) -> Option<Self> {
        let unit = &units[step];
        let (executable, told) = unit.told?;
        let is_declared = context.declared.contains_key(&unit.node.element.id);
        let stance = Stance { scope: unit.own, keeps_writes: false, need: Need::Required, is_declared };
        Some(Self {
            program,
            subject,
            context,
            units,
            unit,
            executable,
            told,
            actor: step,
            actions: Vec::new(),
            stance,
            errors: Errors::default(),
        })
    }

    pub fn is_on(&self, engine: Engine) -> bool {
        self.executable.engine == engine
    }

    pub fn code(&self) -> &'a Codebase {
        &self.unit.deployment.code
    }

    pub fn declared(&self, key: &str) -> Option<&'a Declaration> {
        self.context.declared.get(key)
    }

    /// That of the element.
    pub fn location(&self) -> Location {
        self.program.actors[self.actor].location.clone()
    }

    /// The element, for use in a sentence.
    pub fn name(&self) -> String {
        self.program.actors[self.actor].name.clone()
    }

    pub fn with(&mut self, stance: Stance, write: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.stance, stance);
        write(self);
        self.stance = before;
    }

    pub fn within(&mut self, scope: ScopeId, write: impl FnOnce(&mut Self)) {
        self.with(Stance { scope, ..self.stance }, write);
    }

    pub fn needing(&mut self, need: Need, write: impl FnOnce(&mut Self)) {
        self.with(Stance { need, ..self.stance }, write);
    }

    /// What `write` adds, as one action that is not added.
    pub fn apart(&mut self, write: impl FnOnce(&mut Self)) -> Action {
        let before = std::mem::take(&mut self.actions);
        write(self);
        Action::Sequence(std::mem::replace(&mut self.actions, before))
    }

    pub fn one_of<T>(&mut self, ways: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let ways = ways.into_iter().map(|way| self.apart(|author| write(author, way))).collect();
        self.actions.push(Action::Choice(ways));
    }

    pub fn add(&mut self, names: Names, kind: Kind, (scope, is_local): (ScopeId, bool), location: &Location) {
        if names.one() != Some("") {
            self.actions.push(Action::Do(self.program.sites.len()));
            self.program.sites.push(Site {
                actor: self.actor,
                names,
                kind,
                scope,
                is_local,
                location: location.clone(),
            });
        }
    }

    /// Where a write goes by default.
    pub fn target(&self) -> (ScopeId, bool) {
        (self.stance.scope, self.stance.keeps_writes)
    }

    /// A read with this need, as far as the stance allows.
    pub fn reading(&self, need: Need) -> Kind {
        Kind::Read(if need == Need::Required || self.stance.need == Need::Optional { self.stance.need } else { need })
    }

    pub fn read(&mut self, name: &str, need: Need, location: &Location) {
        self.add(Names::of(name), self.reading(need), (self.stance.scope, false), location);
    }

    pub fn write(&mut self, name: &str, purpose: Purpose, location: &Location) {
        self.add(Names::of(name), Kind::Write(purpose), self.target(), location);
    }

    pub fn write_local(&mut self, name: &str, purpose: Purpose, scope: ScopeId, location: &Location) {
        self.add(Names::of(name), Kind::Write(purpose), (scope, true), location);
    }

    /// Something that cannot be seen may read any variable.
    pub fn unseen_reader(&mut self, location: &Location) {
        if !self.stance.is_declared {
            self.add(Names::ALL, Kind::MAY_READ, (self.stance.scope, false), location);
        }
    }

    /// Something that cannot be seen may set these variables, for the reason that the clause gives.
    pub fn unseen_writer(&mut self, names: Names, supplier: Supplier, reason: String, location: &Location) {
        if !self.stance.is_declared {
            self.add(names, Kind::Supply(supplier, reason), self.target(), location);
        }
    }

    /// Any of these variables may be removed, or none.
    pub fn unseen_remover(&mut self, names: Names, location: &Location) {
        if !self.stance.is_declared {
            let target = (self.stance.scope, false);
            let remove = self.apart(|author| author.add(names, Kind::Remove, target, location));
            self.actions.push(Action::Choice(vec![remove, Action::default()]));
        }
    }

    pub fn unseen(&mut self, supplier: Supplier, reason: String, location: &Location) {
        self.unseen_reader(location);
        self.unseen_writer(Names::ALL, supplier, reason, location);
    }
}
