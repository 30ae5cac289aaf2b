//! A model with its calls unfolded: the graph that the machine is built from.

use std::ops::{Index, IndexMut, Range};

use crate::bpmn::{ActivityKind, Document, MessageFlow, Node, Position, Process, SequenceFlow, Trigger};
use crate::machine::index_type;

index_type!(UnitId);
index_type!(ScopeId);
index_type!(EdgeId);
index_type!(ChannelId);

pub(super) struct Plan<'a> {
    pub document: &'a Document,
    pub units: Vec<Unit<'a>>,
    /// Each scope is followed by those nested in it.
    pub scopes: Vec<Scope>,
    pub edges: Vec<Edge<'a>>,
    pub channels: Vec<Channel<'a>>,
    pub pools: Vec<(&'a Process, ScopeId)>,
}

/// One use of a flow node. A process that is called twice has two units for each node.
pub(super) struct Unit<'a> {
    pub document: &'a Document,
    pub node: &'a Node,
    pub scope: ScopeId,
    /// The contents of a subprocess, or the copy of a callee.
    pub inner: Option<ScopeId>,
    pub ins: Vec<EdgeId>,
    pub outs: Vec<EdgeId>,
    pub boundaries: Vec<UnitId>,
    pub host: Option<UnitId>,
    pub sends: Vec<ChannelId>,
    pub receives: Vec<ChannelId>,
    /// One of the alternative starts of its scope.
    pub is_start: bool,
}

/// A pool, or the inside of an activity.
pub(super) struct Scope {
    pub owner: Option<UnitId>,
    pub pool: usize,
    /// The indexes of this scope and all within it.
    pub nested: Range<usize>,
    pub units: Vec<UnitId>,
    pub event_subprocesses: Vec<UnitId>,
    /// Where there is no start event: the edges to the nodes that start together.
    pub implicit: Vec<EdgeId>,
    /// An instance passes a single token along, from its start to its end.
    pub is_sequential: bool,
}

/// A sequence flow, or a way of passing control that is not drawn as one.
pub(super) struct Edge<'a> {
    pub flow: Option<&'a SequenceFlow>,
    pub source: Option<UnitId>,
    pub target: Option<UnitId>,
}

/// A message flow, or the senders and receivers of one message where none is drawn. An end that has no units is
/// outside the model.
pub(super) struct Channel<'a> {
    pub flow: Option<&'a MessageFlow>,
    pub name: &'a str,
    pub senders: Vec<UnitId>,
    pub receivers: Vec<UnitId>,
}

impl Plan<'_> {
    pub fn unit_ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.units.len()).map(UnitId::new)
    }

    pub fn owner(&self, unit: UnitId) -> Option<UnitId> {
        self[self[unit].scope].owner
    }

    /// The activities around a unit, innermost first.
    pub fn owners(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        std::iter::successors(self.owner(unit), |&owner| self.owner(owner))
    }

    pub fn pool(&self, unit: UnitId) -> usize {
        self[self[unit].scope].pool
    }

    pub fn targets(&self, unit: UnitId) -> impl Iterator<Item = UnitId> {
        self[unit].outs.iter().filter_map(|&edge| self[edge].target)
    }

    pub fn is_call(&self, unit: UnitId) -> bool {
        self[unit].node.activity().is_some_and(|activity| matches!(activity.kind, ActivityKind::Call { .. }))
    }

    /// Whether the end of the activity's one inner token can be announced on a place. That spares a test for
    /// emptiness, which would keep the checker from fusing the inside with what surrounds it.
    pub fn announces_end(&self, activity: UnitId) -> bool {
        self[activity].boundaries.is_empty() && self[activity].inner.is_some_and(|inner| self[inner].is_sequential)
    }

    /// Whether a token may come to a subprocess or call that still runs.
    pub fn may_be_reentered(&self, activity: UnitId) -> bool {
        self[activity].inner.is_some() && !self[self[activity].scope].is_sequential
    }

    pub fn is_ad_hoc(&self, unit: UnitId) -> bool {
        self[unit].node.is(&ActivityKind::AdHoc)
    }

    pub fn launches_pool(&self, unit: UnitId) -> bool {
        self[unit].is_start && self.owner(unit).is_none()
    }

    /// The event-based gateway whose choice is made by the target of this edge.
    pub fn deferring_gateway(&self, edge: EdgeId) -> Option<UnitId> {
        let Edge { source, target, .. } = self[edge];
        source
            .filter(|&source| self[source].node.is_event_gateway())
            .filter(|_| target.is_some_and(|target| self[target].node.gateway().is_none()))
    }

    pub fn start_events(&self, activity: UnitId) -> impl Iterator<Item = UnitId> {
        let units = self[activity].inner.into_iter().flat_map(|inner| &self[inner].units);
        units.copied().filter(|&unit| self[unit].node.is_at(Position::Start))
    }

    /// An event subprocess that a compensation throw runs.
    pub fn compensates_parent(&self, unit: UnitId) -> bool {
        self[unit].node.is_event_subprocess()
            && self.start_events(unit).any(|start| self[start].node.catches(Trigger::Compensation))
    }

    /// What sets off an event subprocess: its start events, or itself where none is shown.
    pub fn listeners(&self, subprocess: UnitId) -> Vec<UnitId> {
        let starts: Vec<_> = self.start_events(subprocess).collect();
        match starts.is_empty() {
            true => vec![subprocess],
            false if self.compensates_parent(subprocess) => Vec::new(),
            false => starts,
        }
    }

    pub fn listeners_in(&self, scope: ScopeId) -> Vec<UnitId> {
        self[scope].event_subprocesses.iter().flat_map(|&subprocess| self.listeners(subprocess)).collect()
    }

    /// The event subprocess of which this unit is a listener.
    pub fn listens_for(&self, unit: UnitId) -> Option<UnitId> {
        let node = self[unit].node;
        if node.is_event_subprocess() {
            return self.start_events(unit).next().is_none().then_some(unit);
        }
        let owner = self.owner(unit).filter(|_| node.is_at(Position::Start))?;
        (self[owner].node.is_event_subprocess() && !self.compensates_parent(owner)).then_some(owner)
    }

    pub fn interrupts(&self, catcher: UnitId) -> bool {
        self[catcher].node.event().is_some_and(|event| event.interrupting)
    }

    pub fn interrupts_parent(&self, unit: UnitId) -> bool {
        self[unit].node.is_event_subprocess() && self.listeners(unit).into_iter().any(|start| self.interrupts(start))
    }
}

macro_rules! index_by {
    ($id:ty => $list:ident: $item:ty) => {
        impl<'a> Index<$id> for Plan<'a> {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }

        impl<'a> IndexMut<$id> for Plan<'a> {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.index()]
            }
        }
    };
}
index_by!(UnitId => units: Unit<'a>);
index_by!(ScopeId => scopes: Scope);
index_by!(EdgeId => edges: Edge<'a>);
index_by!(ChannelId => channels: Channel<'a>);
