//! What the interpreter knows about a value, and about all values at one point of a run.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::code::index::{File, TypeRef};
use crate::code::parse::Function;
use crate::code::{RequestKind, Scope, WorkerKind};
use crate::source::Location;

/// A value that could be any of more than this many is unknown.
const MOST_ALTERNATIVES: usize = 12;

/// Names a call's local variables, an object, or a collection.
pub type Id = u32;

#[derive(Clone, Default, PartialEq)]
pub enum Value<'c> {
    #[default]
    Unknown,
    /// Unknown, but nothing done with it fails or touches variables: a logger, the reply to a command.
    Inert,
    Null,
    /// In a field: null, and nothing will fill it.
    Absent,
    Bool(bool),
    Text(Rc<str>),
    /// A text that starts so.
    Prefix(Rc<str>),
    Either(Rc<[Value<'c>]>),
    /// What the read at this leaf gave.
    Read(usize),
    /// A condition that shows variables to be set: the first ones if it holds, the others if not.
    Test(Rc<[Vec<String>; 2]>),
    /// A typed value that the engine does not store.
    Transient,
    /// Its content, and the value that it was first made of. It is empty if either is null.
    Optional(Rc<[Value<'c>; 2]>),
    /// A map or list, whose items are in the state.
    Collection(Id),
    /// A key with its value.
    Entry(Rc<[Value<'c>; 2]>),
    Object(Object<'c>),
    Class(TypeRef<'c>),
    /// A dotted name without sources: a package, a library's class, or a member of one.
    Foreign(Rc<str>),
    Closure(Same<'c, Function>, Frame<'c>),
    /// A method with the object or class that it belongs to.
    Bound(Rc<Value<'c>>, &'c str),
    Engine(Handle),
    /// Stands for the variable of this name.
    Factory(Rc<Value<'c>>),
    /// Reads or writes a variable, or any, in what follows.
    Adapter(Rc<Value<'c>>, Rc<[Value<'c>]>),
}

/// What an engine hands to code.
#[derive(Clone, PartialEq)]
pub enum Handle {
    /// An execution or task: where its plain and its local accesses go.
    Variables(Scope, Scope),
    /// The id of such an execution or task.
    IdOf(Scope, Scope),
    /// An external task or activated job.
    Job,
    /// `RuntimeService`, `TaskService`, a client, and their kin.
    Service,
    /// What the model injects into this field, with its text if that is fixed.
    Expression(Rc<str>, Option<Rc<str>>),
    /// The JSON object of all of a job's variables.
    Json,
    Command(Rc<Command>),
    /// A search for variables, past or present, and whether it has been narrowed to some names.
    Search(bool),
}

/// A call to the engine that a builder puts together. What it has been told so far is in the state.
#[derive(PartialEq)]
pub struct Command {
    pub purpose: Purpose,
    pub id: Id,
    pub location: Location,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Request(RequestKind),
    Complete,
    ThrowError,
    Fail,
    Subscribe(WorkerKind),
}

#[derive(Clone, PartialEq)]
pub struct Object<'c> {
    pub id: Id,
    pub class: ClassName<'c>,
    pub origin: Origin<'c>,
    /// The code around an inner or anonymous class.
    pub outer: Option<Frame<'c>>,
}

/// A class as a declaration names it. It is looked up, and so parsed, only if the object is used.
#[derive(Clone, PartialEq)]
pub enum ClassName<'c> {
    Known(TypeRef<'c>),
    Written(&'c str, Same<'c, File>, Option<TypeRef<'c>>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin<'c> {
    /// The run saw it constructed, so it knows all its fields.
    Made,
    /// Only its declared type is known.
    Given,
    /// Its fields are filled from the variables of a job.
    Variables,
    /// What the read at this leaf gave.
    Read(usize),
    Constant(&'c str),
}

/// A reference that equals only itself.
pub struct Same<'c, T>(pub &'c T);

impl<T> Clone for Same<'_, T> {
    fn clone(&self) -> Self {
        Self(self.0)
    }
}

impl<T> PartialEq for Same<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// The code that is running, and whose names it sees.
#[derive(Clone)]
pub struct Frame<'c> {
    pub id: Id,
    pub file: &'c File,
    pub class: Option<TypeRef<'c>>,
    /// An object, or the class in static code.
    pub this: Rc<Value<'c>>,
    pub outer: Option<Rc<Frame<'c>>>,
}

impl PartialEq for Frame<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Collection<'c> {
    pub items: Vec<Item<'c>>,
    /// Besides its items, it holds all the variables of this scope.
    pub mirrors: Option<Scope>,
    pub is_map: bool,
}

/// In a list, the element is the key. An unknown key stands for any number of items.
#[derive(Clone, PartialEq)]
pub struct Item<'c> {
    pub key: Value<'c>,
    pub value: Value<'c>,
    pub location: Location,
    /// It is there on every way to this point.
    pub certain: bool,
}

#[derive(Clone, Default)]
pub struct State<'c> {
    /// Local variables and fields, by their call or object.
    pub slots: FxHashMap<(Id, &'c str), Value<'c>>,
    pub collections: FxHashMap<Id, Rc<Collection<'c>>>,
    /// The process variables that a test has shown to be set.
    pub present: Vec<String>,
    /// No way leads here.
    pub dead: bool,
}

impl<'c> Value<'c> {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn optional(self) -> Self {
        Self::Optional([self.clone(), self].into())
    }

    /// What a method without sources gives, as far as its name tells.
    pub fn result_of(method: &str) -> Self {
        let gives_text = ["BusinessKey", "Id", "Name", "toString"].iter().any(|ending| method.ends_with(ending));
        if gives_text && !method.contains("By") { Self::Prefix("".into()) } else { Self::Unknown }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The leaf of the read that gave it.
    pub fn read(&self) -> Option<usize> {
        if let Self::Read(leaf) | Self::Object(Object { origin: Origin::Read(leaf), .. }) = self {
            Some(*leaf)
        } else {
            None
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(
            self,
            Self::Text(_) | Self::Prefix(_) | Self::Object(Object { class: ClassName::Written("String", ..), .. })
        )
    }

    pub fn alternatives(&self) -> &[Self] {
        if let Self::Either(all) = self { all } else { std::slice::from_ref(self) }
    }

    pub fn or(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let mut all = self.alternatives().to_vec();
        all.extend(other.alternatives().iter().filter(|it| !self.alternatives().contains(it)).cloned());
        if all.len() > MOST_ALTERNATIVES {
            all.retain(|it| matches!(it, Self::Engine(_)));
            all.push(Self::Unknown);
        }
        if all.len() == 1 { all.remove(0) } else { Self::Either(all.into()) }
    }

    pub fn test(if_true: Vec<String>, if_false: Vec<String>) -> Self {
        if if_true.is_empty() && if_false.is_empty() { Self::Unknown } else { Self::Test([if_true, if_false].into()) }
    }

    /// The variables that are set if this condition comes out so.
    pub fn shows(&self, outcome: bool) -> Vec<String> {
        if let Self::Test(sides) = self { sides[usize::from(!outcome)].clone() } else { Vec::new() }
    }

    pub fn negated(&self) -> Self {
        if let Self::Bool(truth) = self { Self::Bool(!truth) } else { Self::test(self.shows(false), self.shows(true)) }
    }

    /// Whether the two are equal, if that is known.
    pub fn equals(&self, other: &Self) -> Self {
        let is_constant = |value: &Self| {
            matches!(
                value,
                Self::Text(_) | Self::Bool(_) | Self::Null | Self::Object(Object { origin: Origin::Constant(_), .. })
            )
        };
        match (self, other) {
            (Self::Object(left), Self::Object(right)) if is_constant(self) && is_constant(other) => {
                Self::Bool(left.origin == right.origin)
            }
            _ if is_constant(self) && is_constant(other) => Self::Bool(self == other),
            (Self::Engine(_) | Self::Collection(_), Self::Null) => Self::Bool(false),
            _ => Self::Unknown,
        }
    }
}

impl State<'_> {
    pub fn unreachable() -> Self {
        Self { dead: true, ..Self::default() }
    }

    /// Keeps what is true on both ways.
    pub fn merge(&mut self, other: Self) {
        if self.dead {
            *self = other;
            return;
        }
        if other.dead {
            return;
        }
        self.present.retain(|name| other.present.contains(name));
        for (slot, theirs) in other.slots {
            let ours = self.slots.entry(slot).or_insert_with(|| theirs.clone());
            *ours = std::mem::take(ours).or(theirs);
        }
        for (id, theirs) in other.collections {
            let ours = self.collections.entry(id).or_insert_with(|| theirs.clone());
            if !Rc::ptr_eq(ours, &theirs) {
                Rc::make_mut(ours).merge(&theirs);
            }
        }
    }
}

impl Collection<'_> {
    pub fn merge(&mut self, other: &Self) {
        self.mirrors = self.mirrors.take().or_else(|| other.mirrors.clone());
        for item in &mut self.items {
            let theirs = other.items.iter().find(|theirs| theirs.key == item.key);
            item.certain &= theirs.is_some_and(|theirs| theirs.certain);
            if let Some(theirs) = theirs {
                item.value = std::mem::take(&mut item.value).or(theirs.value.clone());
            }
        }
        let new: Vec<_> =
            other.items.iter().filter(|theirs| self.items.iter().all(|ours| ours.key != theirs.key)).collect();
        self.items.extend(new.into_iter().map(|item| Item { certain: false, ..item.clone() }));
    }
}
