//! What is known of one variable at one moment, and how an action changes that. These are the rules of scope.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::program::{Action, Kind, Program, Purpose, ScopeId, Site, SiteId, Supplier};

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Store {
    /// Sorted by scope.
    held: SmallVec<[(ScopeId, Value); 4]>,
    /// The removal that last took a value, or the write whose value last expired.
    gone: Option<SiteId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Value {
    /// `inherited` is a copy that the caller has passed in.
    Set { write: SiteId, inherited: bool },
    /// Something unseen may have set it.
    Open(SiteId, Supplier),
    /// Something unseen has set it, as a test has shown.
    Confirmed,
}

/// What an access meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    Set,
    /// With the write that is out of reach, or the removal, if there is one.
    Unset(Option<SiteId>),
    Open(SiteId, Supplier, Option<SiteId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    /// A read or a removal, with the scope that it comes to.
    Met(SiteId, ScopeId, Found),
    Wrote(SiteId, ScopeId),
    /// The value of this write is read.
    Used(SiteId),
    /// The value of the first site is replaced or removed by the second.
    Lost(SiteId, SiteId),
}

/// Runs actions for one variable.
pub(super) struct Interpreter<'p> {
    pub program: &'p Program,
    pub variable: &'p str,
    pub events: Vec<Event>,
}

impl Clone for Store {
    /// A derived clone would copy the values one by one.
    fn clone(&self) -> Self {
        Self { held: SmallVec::from_slice(&self.held), gone: self.gone }
    }
}

impl Store {
    fn get(&self, scope: ScopeId) -> Option<Value> {
        self.held.iter().find(|(holder, _)| *holder == scope).map(|&(_, value)| value)
    }

    fn take(&mut self, scope: ScopeId) -> Option<Value> {
        let at = self.held.iter().position(|(holder, _)| *holder == scope)?;
        Some(self.held.remove(at).1)
    }

    fn put(&mut self, scope: ScopeId, value: Value) -> Option<Value> {
        let before = self.take(scope);
        self.held.insert(self.held.partition_point(|(holder, _)| *holder < scope), (scope, value));
        self.gone = self.gone.filter(|_| !value.is_certain());
        before
    }
}

impl Value {
    fn is_certain(self) -> bool {
        !matches!(self, Self::Open(..))
    }

    fn write(self) -> Option<SiteId> {
        if let Self::Set { write, .. } = self { Some(write) } else { None }
    }
}

impl Interpreter<'_> {
    /// Replaces the stores with all that the action can make of them.
    pub fn run(&mut self, action: &Action, stores: &mut Vec<Store>) {
        match action {
            Action::Do(id) => {
                let site = &self.program.sites[*id];
                if site.names.include(self.variable) {
                    stores.retain_mut(|store| self.access(*id, site, store));
                }
            }
            Action::Sequence(parts) => parts.iter().for_each(|part| self.run(part, stores)),
            Action::Choice(ways) => {
                let before = std::mem::take(stores);
                for way in ways {
                    let mut after = before.clone();
                    self.run(way, &mut after);
                    add_new(stores, after);
                }
            }
            Action::Loop(body) => {
                let mut done = 0;
                while done < stores.len() {
                    let mut after = stores[done..].to_vec();
                    done = stores.len();
                    self.run(body, &mut after);
                    add_new(stores, after);
                }
            }
            Action::Abort => stores.clear(),
            Action::Perhaps { write, scope, trusted } if self.program.sites[*write].names.include(self.variable) => {
                let mut written = stores.clone();
                for store in &mut written {
                    store.put(self.target(store, *scope, false), Value::Set { write: *write, inherited: false });
                }
                stores.retain(|store| !trusted || self.holder(store, *scope, false).is_some());
                add_new(stores, written);
            }
            Action::Perhaps { .. } => {}
            other => stores.iter_mut().for_each(|store| self.manage(other, store)),
        }
    }

    /// `false` if the store rules this way out.
    fn access(&mut self, id: SiteId, site: &Site, store: &mut Store) -> bool {
        let target = self.target(store, site.scope, site.is_local);
        match site.kind {
            Kind::Read(_) => {
                self.events.extend(store.get(target).and_then(Value::write).map(Event::Used));
                self.events.push(Event::Met(id, target, self.find(store, site)));
            }
            Kind::Write(_) => {
                self.events.push(Event::Wrote(id, target));
                self.replace(store, target, Value::Set { write: id, inherited: false });
            }
            Kind::Remove => {
                self.events.push(Event::Met(id, target, self.find(store, site)));
                let before = store.take(target);
                self.events.extend(before.and_then(Value::write).map(|write| Event::Lost(write, id)));
                store.gone = before.map(|_| id).or(store.gone);
            }
            Kind::Present => match self.find(store, site) {
                Found::Set => {}
                Found::Unset(_) => return false,
                Found::Open(..) => drop(store.put(target, Value::Confirmed)),
            },
            Kind::Supply(supplier, _) => supply(store, target, id, supplier),
        }
        true
    }

    fn manage(&mut self, action: &Action, store: &mut Store) {
        match *action {
            Action::Clear(scope) => {
                let expired = store.take(scope).filter(|value| !matches!(value, Value::Set { inherited: true, .. }));
                store.gone = expired.and_then(Value::write).or(store.gone);
            }
            Action::Wait => {
                let is_transient = |write: &SiteId| self.program.sites[*write].kind == Kind::Write(Purpose::Transient);
                let transient = |value: Value| value.write().filter(is_transient);
                store.gone = store.held.iter().find_map(|&(_, value)| transient(value)).or(store.gone);
                store.held.retain(|(_, value)| transient(*value).is_none());
            }
            Action::PassIn { from, only_local, to } => match self.visible(store, from, only_local) {
                Some(Value::Set { write, .. }) => drop(store.put(to, Value::Set { write, inherited: true })),
                other => drop(other.map(|value| store.put(to, value))),
            },
            Action::PassOut { from, to, only_local } => {
                let target = self.target(store, to, only_local);
                match store.get(from) {
                    None | Some(Value::Set { inherited: true, .. }) => {}
                    Some(Value::Open(site, supplier)) => supply(store, target, site, supplier),
                    Some(value) => {
                        self.events.extend(value.write().map(|write| Event::Wrote(write, target)));
                        self.replace(store, target, value);
                    }
                }
            }
            _ => {}
        }
    }

    fn replace(&mut self, store: &mut Store, scope: ScopeId, value: Value) {
        let lost = store.put(scope, value).and_then(Value::write);
        self.events.extend(lost.zip(value.write()).map(|(earlier, later)| Event::Lost(earlier, later)));
    }

    fn reach(&self, scope: ScopeId, is_local: bool) -> impl Iterator<Item = ScopeId> {
        self.program.outwards(scope).take(if is_local { 1 } else { usize::MAX })
    }

    /// The innermost scope that is known to hold the variable.
    fn holder(&self, store: &Store, scope: ScopeId, is_local: bool) -> Option<ScopeId> {
        self.reach(scope, is_local).find(|&scope| store.get(scope).is_some_and(Value::is_certain))
    }

    /// The holder, or else where a new variable goes.
    fn target(&self, store: &Store, scope: ScopeId, is_local: bool) -> ScopeId {
        self.holder(store, scope, is_local).or_else(|| self.reach(scope, is_local).last()).unwrap_or(scope)
    }

    fn visible(&self, store: &Store, scope: ScopeId, is_local: bool) -> Option<Value> {
        let certain = self.holder(store, scope, is_local).and_then(|holder| store.get(holder));
        certain.or_else(|| self.reach(scope, is_local).find_map(|scope| store.get(scope)))
    }

    fn find(&self, store: &Store, site: &Site) -> Found {
        let cause = || store.held.iter().find_map(|(_, value)| value.write()).or(store.gone);
        match self.visible(store, site.scope, site.is_local) {
            None => Found::Unset(cause()),
            Some(Value::Open(source, supplier)) => Found::Open(source, supplier, cause()),
            Some(Value::Set { .. } | Value::Confirmed) => Found::Set,
        }
    }
}

/// The first unseen supplier is remembered, unless a later one is harder to rule out.
fn supply(store: &mut Store, scope: ScopeId, site: SiteId, supplier: Supplier) {
    let open = match (store.get(scope), supplier) {
        (None, _) | (Some(Value::Open(_, Supplier::Starter | Supplier::Code)), Supplier::Outsider) => (site, supplier),
        (Some(Value::Open(_, Supplier::Starter)), Supplier::Code) => (site, Supplier::Outsider),
        _ => return,
    };
    store.put(scope, Value::Open(open.0, open.1));
}

fn add_new(stores: &mut Vec<Store>, more: Vec<Store>) {
    /// Up to this many, comparing is quicker than hashing.
    const FEW: usize = 16;
    let mut known: Option<FxHashSet<Store>> = (more.len() > FEW).then(|| stores.iter().cloned().collect());
    for store in more {
        if known.as_mut().map_or_else(|| !stores.contains(&store), |known| known.insert(store.clone())) {
            stores.push(store);
        }
    }
}
