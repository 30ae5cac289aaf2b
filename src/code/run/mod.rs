//! An abstract interpreter: it runs code on what is known of its values, takes both ways where a condition is
//! unknown, and records each touch of a process variable.
//!
//! Methods with sources are entered, so constants, helpers, inheritance and maps need no rules of their own. Only the
//! engines' APIs and the common collections are built in. Whatever else is handed the variables is an unknown effect.

mod access;
mod calls;
mod collections;
mod commands;
mod control;
mod entries;
mod expressions;
mod factories;
mod foreign;
mod getters;
mod guards;
mod library;
mod names;
mod objects;
mod payload;
mod steps;
mod value;
mod workers;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use commands::{REQUEST_WORDS, SUBSCRIPTION_WORDS};
pub use entries::annotation_texts;
pub use names::{accessor, is_service};
pub use workers::WORKER_ANNOTATIONS;

use control::Target;
use rustc_hash::FxHashMap;
use steps::Step;
use value::{Frame, Id, State, Value};

use super::index::{File, Lineage, TypeRef, View};
use super::parse::Function;
use super::{Effect, Request, Setup, Unknown, Worker};
use crate::source::Location;

/// How many nodes one run evaluates at most.
const FUEL: usize = 200_000;
/// How deeply evaluation nests at most, calls included.
const DEEPEST: usize = 220;

/// A request or worker, with the methods that were running when it was met, outermost first.
pub struct Met<'c, T> {
    pub found: T,
    pub via: Vec<&'c Function>,
}

pub struct Run<'c> {
    view: View<'c>,
    setup: Setup,
    frame: Frame<'c>,
    state: State<'c>,
    steps: Vec<Step>,
    leaves: Vec<Effect>,
    /// The reads from a map of all variables whose values nothing has used yet, and whether each lies in a field. Code
    /// often copies every variable into an object of its own, and then uses a few.
    copies: FxHashMap<usize, bool>,
    /// The reads whose only guard is a test, which may yet turn out to lead to a failure.
    tested: BTreeSet<usize>,
    /// The blocks that a jump can leave, outermost first.
    targets: Vec<Target<'c>>,
    stack: Vec<&'c Function>,
    /// How many of the running methods were given nothing that leads to variables.
    idle_calls: usize,
    /// The execution that the engine's static context would give.
    current: Value<'c>,
    /// The code is a worker's, with a job to complete.
    is_working: bool,
    /// The owner of each class's static fields, and its supertypes.
    classes: FxHashMap<(*const File, usize), (Id, Rc<Lineage<'c>>)>,
    last_id: Id,
    /// The last id at which a closure or inner object kept hold of local variables.
    last_capture: Id,
    fuel: usize,
    depth: usize,
    pub requests: Vec<Met<'c, Request>>,
    pub workers: Vec<Met<'c, Worker>>,
}

impl<'c> Run<'c> {
    pub fn new(view: View<'c>, file: &'c File, class: Option<TypeRef<'c>>) -> Self {
        Self {
            view,
            setup: Setup::default(),
            frame: Frame { id: 0, file, class, this: class.map(Value::Class).unwrap_or_default().into(), outer: None },
            state: State::default(),
            steps: Vec::new(),
            leaves: Vec::new(),
            copies: FxHashMap::default(),
            tested: BTreeSet::new(),
            targets: Vec::new(),
            stack: Vec::new(),
            idle_calls: 0,
            current: Value::Unknown,
            is_working: false,
            classes: FxHashMap::default(),
            last_id: 0,
            last_capture: 0,
            fuel: FUEL,
            depth: 0,
            requests: Vec::new(),
            workers: Vec::new(),
        }
    }

    fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    fn location(&self, at: usize) -> Location {
        self.frame.file.location(at)
    }

    fn class_facts(&mut self, class: TypeRef<'c>) -> (Id, Rc<Lineage<'c>>) {
        let (id, view) = (self.new_id(), self.view);
        self.classes.entry((class.file, class.index)).or_insert_with(|| (id, view.lineage(class).into())).clone()
    }

    fn lineage(&mut self, class: TypeRef<'c>) -> Rc<Lineage<'c>> {
        self.class_facts(class).1
    }

    fn push(&mut self, step: Step) {
        if !self.state.dead {
            self.steps.push(step);
        }
    }

    fn leaf(&mut self, effect: Effect) -> usize {
        self.leaves.push(effect);
        self.leaves.len() - 1
    }

    fn emit(&mut self, effect: Effect) -> usize {
        let leaf = self.leaf(effect);
        self.push(Step::Leaf(leaf));
        leaf
    }

    fn lose_track(&mut self, reason: impl Into<String>, at: usize) {
        self.emit(Effect::Unknown(Unknown::anything(reason, self.location(at))));
    }

    /// The steps that `code` takes, kept out of the record.
    fn apart<T>(&mut self, code: impl FnOnce(&mut Self) -> T) -> (Step, T) {
        let outer = std::mem::take(&mut self.steps);
        let result = code(self);
        (Step::sequence(std::mem::replace(&mut self.steps, outer)), result)
    }

    /// What `code` does, as something that happens at another time.
    fn effect_of(&mut self, code: impl FnOnce(&mut Self)) -> Effect {
        let (state, targets) = (self.state.clone(), std::mem::take(&mut self.targets));
        let first_leaf = self.leaves.len();
        let (step, ()) = self.apart(code);
        (self.state, self.targets) = (state, targets);
        self.drop_vain_guards(&step, first_leaf);
        let is_unused = |leaf: &usize| self.copies.get(leaf) == Some(&true);
        for leaf in (first_leaf..self.leaves.len()).filter(is_unused).collect::<Vec<_>>() {
            self.guard(&Value::Read(leaf));
        }
        step.without_uses().effect(&self.leaves)
    }

    fn within<T>(&mut self, frame: Frame<'c>, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = code(self);
        self.frame = outer;
        result
    }

    /// A frame for code of `class` that runs on `this`.
    fn frame_for(&mut self, class: TypeRef<'c>, this: Value<'c>) -> Frame<'c> {
        let outer = if let Value::Object(object) = &this { object.outer.clone().map(Rc::new) } else { None };
        Frame { id: self.new_id(), file: class.file, class: Some(class), this: this.into(), outer }
    }

    fn captured_frame(&mut self) -> Frame<'c> {
        self.last_capture = self.new_id();
        self.frame.clone()
    }
}
