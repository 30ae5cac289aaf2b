//! The variables that come from outside the process: with its start, with a message, or from a person.
//!
//! A source is closed if the project shows all that it hands in, as a form or a call with a known map does. Any other
//! may set anything, so that no later read is certain to fail.

use itertools::Itertools;

use super::author::{Author, Stance};
use crate::bpmn::{Position, Trigger};
use crate::code::{Effect, Operation, Request, RequestKind};
use crate::engine::{Form, FormUse};
use crate::variables::program::{Action, Kind, Names, Need, Purpose, Supplier};

/// One way in which variables are handed in.
enum Source<'a> {
    Request(&'a Request),
    Form(Form),
    Unseen(Supplier, String),
    /// A timer, which has nothing to hand in.
    Nothing,
}

impl<'a> Author<'_, 'a> {
    pub fn new_instance(mut self, has_start_event: bool) -> Vec<Action> {
        self.stance = Stance { scope: self.unit.outer, is_declared: false, ..self.stance };
        self.actions.push(Action::Clear(self.unit.outer));
        if !has_start_event {
            self.hand_in(vec![self.unseen_starter()]);
        }
        self.set_from_outside();
        self.actions
    }

    /// Code that changes or asks for the variables of running instances may do so at any time.
    pub fn set_from_outside(&mut self) {
        for request in self.own_requests(RequestKind::Variables) {
            self.may_hand_in(request);
            let asked = request.effect.leaves().filter_map(|leaf| match leaf {
                Effect::Access(access) if access.operation != Operation::Write => Some(Names::of(&access.name)),
                Effect::Unknown(unknown) if unknown.reads => Some(Names::StartingWith(unknown.prefix.clone())),
                Effect::ReadAll(_) => Some(Names::ALL),
                _ => None,
            });
            self.program.read_outside.extend(asked);
        }
    }

    fn process_id(&self) -> &'a str {
        &self.unit.document.processes[self.unit.node.process].element.id
    }

    pub fn is_called(&self) -> bool {
        self.subject.callees.is_called(self.process_id())
    }

    fn unseen_starter(&self) -> Source<'a> {
        match self.is_called() {
            true => Source::Unseen(Supplier::Caller, tr!("the process is called by another")),
            false => Source::Unseen(Supplier::Starter, tr!("the project does not show who starts the process")),
        }
    }

    /// What a start event of the process itself is given.
    pub fn starters(&mut self) {
        let (document, node) = (self.unit.document, self.unit.node);
        let declared = self.declared(self.process_id());
        let mut sources = self.senders();
        let mut starts =
            document.processes[node.process].children.iter().filter(|&&it| document[it].is_at(Position::Start));
        if node.definitions().is_empty() || starts.nth(1).is_none() {
            sources.extend(self.requests(RequestKind::Start, self.process_id()));
        }
        if let Some(reference) = &self.told.form {
            sources
                .push(self.unit.deployment.form(reference).found().map_or_else(|| self.unseen_starter(), Source::Form));
        }
        if sources.is_empty() {
            let is_closed = node.catches(Trigger::Timer) || self.names_its_payload();
            sources.push(if is_closed { Source::Nothing } else { self.unseen_starter() });
        }
        self.with(Stance { is_declared: self.stance.is_declared || declared.is_some(), ..self.stance }, |author| {
            author.hand_in(sources);
            author.may_hand_in_unnamed(if node.catches(Trigger::Message) {
                RequestKind::Message
            } else {
                RequestKind::Start
            });
        });
        declared.into_iter().for_each(|declared| self.effect(&declared.effect(&self.location()), &[]));
        self.results();
    }

    /// What the message or signal that the element waits for carries.
    pub fn payload(&mut self) {
        // Senders find the right execution by its local variables.
        self.add(Names::ALL, Kind::MAY_READ, (self.unit.own, true), &self.location());
        let mut sources = self.senders();
        if sources.is_empty() && !self.names_its_payload() {
            let reason = tr!("the project does not show what is sent to {element}", element = self.name());
            sources.push(Source::Unseen(Supplier::Outsider, reason));
        }
        self.hand_in(sources);
        self.may_hand_in_unnamed(RequestKind::Message);
    }

    /// A Camunda 8 worker or connector can throw an error with variables, which output mappings then pick from.
    pub fn thrown_payload(&mut self) {
        if !self.told.outputs.is_empty() {
            let reason = tr!("the project does not show what is sent to {element}", element = self.name());
            self.unseen_writer(Names::ALL, Supplier::Outsider, reason, &self.location());
        }
    }

    /// An inbound connector does.
    fn names_its_payload(&self) -> bool {
        self.told.result.is_some() || self.told.result_expression.is_some()
    }

    pub fn user_task(&mut self) {
        match self.told.form.as_ref().and_then(|reference| self.unit.deployment.form(reference).found()) {
            Some(form) => self.form(&form),
            None => {
                let reason = tr!("the project does not show what is entered at {task}", task = self.name());
                self.unseen(Supplier::Outsider, reason, &self.location());
            }
        }
        // Such code takes a task's id, so it could complete any.
        self.own_requests(RequestKind::Complete).for_each(|request| self.may_hand_in(request));
    }

    fn form(&mut self, form: &Form) {
        let is_start = self.unit.node.is_at(Position::Start);
        self.needing(Need::Expected, |author| form.expressions.iter().for_each(|it| author.expression(it)));
        let is_edited =
            |name: &str| form.fields.iter().any(|it| it.usage == FormUse::Edits && it.variable.name == name);
        for field in form.fields.iter().filter(|_| !is_start) {
            let is_shown = field.usage == FormUse::Shows && !is_edited(&field.variable.name);
            self.read(
                &field.variable.name,
                if is_shown { Need::Expected } else { Need::Optional },
                &field.variable.location,
            );
        }
        let edited = form
            .fields
            .iter()
            .filter(|field| field.usage == FormUse::Edits || (is_start && field.usage == FormUse::Shows));
        for field in edited.unique_by(|field| &field.variable.name) {
            self.write(&field.variable.name, Purpose::Intended, &field.variable.location);
        }
        if form.submits_more {
            let reason = tr!("a script in the form of {element} may submit more", element = self.name());
            self.unseen(Supplier::Outsider, reason, &self.location());
        }
    }

    fn senders(&mut self) -> Vec<Source<'a>> {
        let mut sources = Vec::new();
        for event in &self.told.events {
            let kind = if event.trigger == Trigger::Signal { RequestKind::Signal } else { RequestKind::Message };
            let name = event.name.as_ref().and_then(|name| name.fixed());
            sources.extend(name.map(|name| self.requests(kind, name)).unwrap_or_default());
        }
        sources
    }

    /// A test shows one way to call, not all that production does.
    fn requests(&mut self, kind: RequestKind, name: &str) -> Vec<Source<'a>> {
        let (tests, real): (Vec<_>, Vec<_>) =
            self.code().requests_for(kind, name).into_iter().partition(|it| it.in_test);
        self.program
            .hints
            .extend(tests.iter().flat_map(|test| test.effect.accesses()).map(|access| access.name.clone()));
        real.into_iter().map(Source::Request).collect()
    }

    fn own_requests(&self, kind: RequestKind) -> impl Iterator<Item = &'a Request> + use<'a> {
        self.code().requests().iter().filter(move |request| request.kind == kind && !request.in_test)
    }

    fn hand_in(&mut self, sources: Vec<Source<'_>>) {
        if sources.is_empty() {
            return;
        }
        self.one_of(sources, |author, source| match source {
            Source::Request(request) => {
                let first = author.program.sites.len();
                author.effect(&request.effect, &[]);
                // A map that comes from elsewhere is what a request is there to pass on.
                for site in &mut author.program.sites[first..] {
                    if let Kind::Supply(supplier, reason) = &mut site.kind {
                        *supplier = Supplier::Outsider;
                        *reason = tr!("{place} hands in variables that it does not name", place = request.location);
                    }
                }
            }
            Source::Form(form) => author.form(&form),
            Source::Unseen(supplier, reason) => author.unseen_writer(Names::ALL, supplier, reason, &author.location()),
            Source::Nothing => {}
        });
    }

    /// Requests that compute their process or message may mean this one.
    fn may_hand_in_unnamed(&mut self, kind: RequestKind) {
        let unnamed: Vec<_> = self.own_requests(kind).filter(|request| request.name.is_none()).collect();
        if !unnamed.is_empty() {
            let ways = unnamed.into_iter().map(Some).chain([None]);
            self.one_of(ways, |author, request| request.into_iter().for_each(|it| author.may_hand_in(it)));
        }
    }

    /// For a request that may or may not concern this element.
    fn may_hand_in(&mut self, request: &Request) {
        for leaf in request.effect.leaves() {
            let (names, location) = match leaf {
                Effect::Access(it) if it.operation == Operation::Write => (Names::of(&it.name), &it.location),
                Effect::Unknown(it) if it.writes => (Names::StartingWith(it.prefix.clone()), &it.location),
                _ => continue,
            };
            let reason = tr!("{place} may hand in variables", place = request.location);
            self.unseen_writer(names, Supplier::Outsider, reason, location);
        }
    }
}
