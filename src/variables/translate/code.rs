//! What runs behind an element: classes, beans, scripts, workers, decisions and connectors.

use super::author::{Author, Stance};
use crate::code::{Access, Effect, Lookup, Operation, Role, Scope, Setup, WorkerKind};
use crate::engine::{Decision, Engine, Expression, Field, Implementation, Listener, Script};
use crate::source::Location;
use crate::variables::program::{Action, Kind, Names, Need, Purpose, ScopeId, Supplier};

impl Author<'_, '_> {
    pub fn implementation(&mut self) {
        let told = self.told;
        told.implementation.iter().for_each(|it| self.run(it, &told.fields, Role::Delegate, None));
    }

    pub fn listeners(&mut self, listeners: &[Listener], is_due: impl Fn(&Listener) -> bool) {
        for listener in listeners.iter().filter(|listener| is_due(listener)) {
            let role = if listener.on_task { Role::TaskListener } else { Role::ExecutionListener };
            // What a Camunda 8 start listener returns is local to its element.
            let keeps_writes = self.is_on(Engine::Camunda8) && listener.event == "start";
            self.with(Stance { keeps_writes, ..self.stance }, |author| {
                listener
                    .implementation
                    .iter()
                    .for_each(|it| author.run(it, &listener.fields, role, Some(&listener.event)));
            });
        }
    }

    pub fn run(&mut self, implementation: &Implementation, fields: &[Field], role: Role, event: Option<&str>) {
        let (name, class, location) = match implementation {
            Implementation::Class(class) => (&class.name, self.code().class(&class.name), &class.location),
            Implementation::Delegate(it) => match &it.sole_name {
                Some(bean) => (bean, self.code().bean(bean), &it.location),
                None => {
                    self.needing(Need::Optional, |author| author.expression(it));
                    (&it.text, Lookup::Unknown(String::new()), &it.location)
                }
            },
            Implementation::Expression(expression) => return self.expression(expression),
            Implementation::Script(script) => return self.script(script),
            Implementation::External(topic) => return self.worker(WorkerKind::Topic, topic),
            Implementation::Job(kind) => return self.worker(WorkerKind::Job, kind),
            Implementation::Decision(id) => return self.decision(id),
            Implementation::BuiltIn(kind) => return self.built_in(&kind.name, fields, &kind.location),
            Implementation::Connector { inputs, outputs, .. } => {
                inputs.iter().for_each(|input| self.sources(input));
                for output in outputs {
                    // Any of its names may be part of the response.
                    self.needing(Need::Optional, |author| author.sources(output));
                    self.write(&output.target.name, Purpose::Intended, &output.target.location);
                }
                return;
            }
        };
        if !matches!(class, Lookup::Found(_)) {
            self.needing(Need::Optional, |author| fields.iter().for_each(|field| author.expression(&field.value)));
        }
        let setup = Setup {
            fields: fields.iter().map(Field::injection).collect(),
            event: event.map(str::to_owned),
            element: Some(self.program.actors[self.actor].id.clone()),
        };
        self.found(name, class, location, |author, class| author.effect(&class.run(role, &setup), fields));
    }

    /// Writes what some code does: as far as it is found, and then as the settings declare it under its name.
    pub fn found<T>(&mut self, name: &str, code: Lookup<T>, location: &Location, write: impl FnOnce(&mut Self, T)) {
        let declared = self.declared(name);
        self.with(Stance { is_declared: self.stance.is_declared || declared.is_some(), ..self.stance }, |author| {
            let supplier = if matches!(code, Lookup::Missing) { Supplier::Code } else { Supplier::Outsider };
            let element = author.name();
            match code {
                Lookup::Found(code) => write(author, code),
                _ if name.is_empty() => {
                    author.unseen(supplier, tr!("{task} has no implementation", task = element), location)
                }
                _ => author.unseen(
                    supplier,
                    tr!("{element} runs `{name}`, whose code is not at hand", element, name),
                    location,
                ),
            }
            declared.into_iter().for_each(|declared| author.effect(&declared.effect(location), &[]));
        });
    }

    pub fn script(&mut self, script: &Script) {
        script.resource.iter().for_each(|resource| self.expression(resource));
        let mut effect = self.unit.deployment.script(script).effect;
        if !script.stores_globals {
            forget_globals(&mut effect);
        }
        self.effect(&effect, &[]);
    }

    fn worker(&mut self, kind: WorkerKind, name: &Expression) {
        self.expression(name);
        let workers = name.fixed().and_then(|name| self.code().workers_for(kind, name).found()).unwrap_or_default();
        let workers: Vec<_> = workers.into_iter().filter(|worker| !worker.in_test).collect();
        // Workers often live in other programs, so one that is missing is no fault of this project's code.
        let found = if workers.is_empty() { Lookup::Unknown(String::new()) } else { Lookup::Found(workers) };
        self.found(&name.text, found, &name.location, |author, workers| {
            // Which of several rivals is deployed with this model is not known.
            let need = if workers.len() > 1 { Need::Optional } else { author.stance.need };
            author.needing(need, |author| author.one_of(workers, |author, worker| author.effect(&worker.effect, &[])));
        });
    }

    fn built_in(&mut self, kind: &str, fields: &[Field], location: &Location) {
        fields.iter().for_each(|field| self.expression(&field.value));
        if self.is_on(Engine::Camunda8) {
            self.add(Names::ALL, Kind::MAY_READ, (self.unit.own, true), location);
            // An agent sets variables as it goes, beyond its result.
            if kind.contains("agenticai") {
                self.found(kind, Lookup::<()>::Unknown(String::new()), location, |_, ()| {});
            }
        } else if !["mail", "send-event"].contains(&kind) {
            self.found(kind, Lookup::<()>::Unknown(String::new()), location, |_, ()| {});
        }
    }

    fn decision(&mut self, id: &Expression) {
        self.expression(id);
        let deployment = self.unit.deployment;
        let Some(main) = id.fixed().and_then(|id| deployment.decision(id).found()) else {
            self.unseen_reader(&id.location);
            if self.is_on(Engine::Flowable) {
                self.found(&id.text, Lookup::<()>::Unknown(String::new()), &id.location, |_, ()| {});
            }
            return;
        };
        let (mut needed, mut is_whole) = (vec![main], true);
        let mut done = 0;
        while let Some(&decision) = needed.get(done) {
            for required in decision.requires.iter().map(|id| deployment.decision(id).found()) {
                is_whole &= required.is_some();
                needed.extend(required.filter(|it| needed.iter().all(|known| known.id != it.id)));
            }
            done += 1;
        }
        let results = needed[1..].iter().flat_map(|required| &required.outputs).map(|output| &output.name);
        let own: Vec<_> = needed.iter().flat_map(|decision| &decision.own_names).chain(results).collect();
        for decision in &needed {
            let inputs =
                decision.inputs.iter().map(|it| (it, if is_whole { self.stance.need } else { Need::Optional }));
            for (formula, need) in
                inputs.chain(decision.entries.iter().map(|it| (it, Need::Optional))).collect::<Vec<_>>()
            {
                self.needing(need, |author| author.expression(&formula.without(&own)));
            }
        }
        if self.is_on(Engine::Flowable) {
            self.decision_outputs(&needed);
        }
    }

    /// Flowable keeps each output as a variable, or several hits under the decision's id.
    fn decision_outputs(&mut self, decisions: &[&Decision]) {
        for decision in decisions {
            decision.outputs.iter().for_each(|output| self.write(&output.name, Purpose::Implied, &output.location));
            self.write(&decision.id, Purpose::Implied, &decision.location);
        }
    }

    /// Code that always throws is a stub, or ends in an error that a boundary event takes. The rest of the model is
    /// checked as if it went on.
    pub fn effect(&mut self, effect: &Effect, fields: &[Field]) {
        self.errors.add(effect);
        self.part(effect, fields, can_complete(effect));
    }

    fn part(&mut self, effect: &Effect, fields: &[Field], aborts: bool) {
        match effect {
            Effect::Sequence(parts) => parts.iter().for_each(|part| self.part(part, fields, aborts)),
            Effect::Choice(ways) => self.one_of(ways, |author, way| author.part(way, fields, aborts)),
            Effect::Loop(body) => {
                let body = self.apart(|author| author.part(body, fields, aborts));
                self.actions.push(Action::Loop(body.into()));
            }
            Effect::Access(access) => self.access(access),
            Effect::ReadAll(location) => self.add(Names::ALL, Kind::MAY_READ, (self.stance.scope, false), location),
            Effect::Evaluate { field, .. } => {
                fields.iter().filter(|it| it.name.name == *field).for_each(|it| self.expression(&it.value));
            }
            Effect::Unknown(unknown) => {
                if unknown.reads {
                    self.unseen_reader(&unknown.location);
                }
                if unknown.removes {
                    self.unseen_remover(Names::StartingWith(unknown.prefix.clone()), &unknown.location);
                }
                if unknown.writes {
                    let supplier = if self.code().has_sources() { Supplier::Code } else { Supplier::Outsider };
                    let reason =
                        tr!("in the code of {element}, {reason}", element = self.name(), reason = unknown.reason);
                    self.unseen_writer(
                        Names::StartingWith(unknown.prefix.clone()),
                        supplier,
                        reason,
                        &unknown.location,
                    );
                }
            }
            Effect::Throw(_) => self.actions.extend(aborts.then_some(Action::Abort)),
        }
    }

    pub fn access(&mut self, Access { name, operation, scope, location }: &Access) {
        let here = self.stance.scope;
        let purpose = if *scope == Scope::Transient { Purpose::Transient } else { Purpose::Intended };
        let kind = match operation {
            Operation::Read { guarded: false } => self.reading(Need::Required),
            Operation::Read { guarded: true } | Operation::Test => Kind::MAY_READ,
            Operation::Write => Kind::Write(purpose),
            Operation::Remove => Kind::Remove,
            Operation::Present => Kind::Present,
        };
        let is_write = *operation == Operation::Write;
        let target = match scope {
            Scope::Callee => (self.unit.inner, true),
            // Which execution is the current one depends on the run, so a local read may find any.
            _ if !is_write => (here, false),
            Scope::Nearest | Scope::Transient | Scope::Script => self.target(),
            Scope::Local => (self.execution(), true),
            Scope::Task => (here, true),
            Scope::Process => (self.program.instance(here), true),
            Scope::Element(id) => (self.scope_of(id).unwrap_or(self.program.instance(here)), true),
        };
        self.add(Names::of(name), kind, target, location);
    }

    /// The scope of the current execution. Only some activities have one of their own.
    pub fn execution(&self) -> ScopeId {
        let (unit, told) = (self.unit, self.told);
        let is_mapped = !(told.inputs.is_empty() && told.outputs.is_empty() && unit.node.boundaries.is_empty());
        let is_external = matches!(told.implementation, Some(Implementation::External(_)));
        let has_own = !unit.contents.is_empty() || (!self.is_on(Engine::Flowable) && (is_mapped || is_external));
        if has_own || self.is_on(Engine::Camunda8) || self.stance.scope != unit.own {
            self.stance.scope
        } else {
            unit.each
        }
    }

    fn scope_of(&self, element: &str) -> Option<ScopeId> {
        let mut around = std::iter::successors(Some(self.unit), |unit| Some(&self.units[unit.owner?]));
        around.find(|unit| unit.node.element.id == element).map(|unit| unit.own)
    }
}

fn can_complete(effect: &Effect) -> bool {
    match effect {
        Effect::Sequence(parts) => parts.iter().all(can_complete),
        Effect::Choice(ways) => ways.iter().any(can_complete),
        other => !matches!(other, Effect::Throw(_)),
    }
}

fn forget_globals(effect: &mut Effect) {
    match effect {
        Effect::Sequence(parts) | Effect::Choice(parts) => parts.iter_mut().for_each(forget_globals),
        Effect::Loop(body) => forget_globals(body),
        Effect::Access(Access { scope: Scope::Script, operation: Operation::Write, .. }) => *effect = Effect::default(),
        _ => {}
    }
}
