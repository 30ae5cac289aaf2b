//! What the machine takes for granted where the diagram, the standard or the engines leave room.

use std::collections::BTreeMap;
use std::ptr;

use super::builder::Builder;
use super::callees::spellings;
use super::plan::{Unit, UnitId};
use crate::bpmn::{ActivityKind, Position};
use crate::finding::Assumption;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Assumed {
    SomeConditionHolds,
    TokenOnEachEntry,
    OrJoin,
    ComplexGateway,
    ImplicitStart,
    ImplicitEnd,
    SeveralEnds,
    OneEntryAtATime,
    OpaqueCall,
    AtLeastOneRound,
    OneRepresentative,
    AdHoc,
    FiresAnyTime,
    TimerMayWin,
    NonInterruptingOnce,
    TasksMayFail,
    UncaughtError,
    Compensation,
    SignalFromEnvironment,
    MessagesWait,
    AnyOneMessage,
    SendAndReceive,
    PairedMessage,
    MessageFromEnvironment,
    BlackBoxSends,
    LaunchedAtMostOnce,
    OneInstanceAtATime,
}

impl Assumed {
    fn message(self) -> String {
        match self {
            Self::SomeConditionHolds => tr!("any exit of a decision can be taken, and one always is"),
            Self::TokenOnEachEntry => {
                tr!("a parallel join needs a token on each incoming flow; two on one flow do not do")
            }
            Self::OrJoin => {
                tr!("an inclusive join waits for each token that can reach an empty entry and no marked one")
            }
            Self::ComplexGateway => tr!("a complex gateway behaves as an inclusive one"),
            Self::ImplicitStart => tr!("without a start event, all nodes that have no incoming flow start together"),
            Self::ImplicitEnd => tr!("a node without an outgoing flow ends its path"),
            Self::SeveralEnds => tr!("one instance may reach several end events, each of them once"),
            Self::OneEntryAtATime => tr!("a second token waits until a running subprocess has finished, and is unsafe"),
            Self::OpaqueCall => tr!("a call to a process that is missing, computed or recursive behaves as a task"),
            Self::AtLeastOneRound => tr!("a loop or sequential multi-instance activity runs at least once"),
            Self::OneRepresentative => tr!("one instance stands for all parallel instances of an activity or pool"),
            Self::AdHoc => tr!("an ad-hoc subprocess runs one path at a time, and may finish whenever it is idle"),
            Self::FiresAnyTime => tr!("a timer or conditional event may fire whenever it is waited for"),
            Self::TimerMayWin => tr!("a timer may win at an event-based gateway even when a message is pending"),
            Self::NonInterruptingOnce => tr!("a non-interrupting event fires at most once each time its host runs"),
            Self::TasksMayFail => tr!("an activity whose inside is not shown may raise what is caught around it"),
            Self::UncaughtError => {
                tr!("an error or cancellation that nothing catches ends the whole instance as failed")
            }
            Self::Compensation => tr!("each finished activity is compensated once, in any order"),
            Self::SignalFromEnvironment => tr!("a signal that nothing in the model throws may come at any time"),
            Self::MessagesWait => tr!("a message waits until it is read; messages are not ordered and never lost"),
            Self::AnyOneMessage => tr!("a node with several incoming message flows needs a message on one of them"),
            Self::SendAndReceive => tr!("an activity that both sends and receives may do so in either order"),
            Self::PairedMessage => tr!("without a message flow, a message goes to the other pool that names it"),
            Self::MessageFromEnvironment => tr!("a message that nothing in the model sends may come at any time"),
            Self::BlackBoxSends => tr!("a message flow from a black-box pool or a pool's border can always deliver"),
            Self::LaunchedAtMostOnce => tr!("the environment starts a pool at most once, and need not start it"),
            Self::OneInstanceAtATime => {
                tr!("a pool that another one starts runs one instance at a time, or not at all")
            }
        }
    }
}

/// The first node that relies on each assumption. Those of the checked file come before those of its callees.
#[derive(Default)]
pub(super) struct Assumptions<'a>(BTreeMap<Assumed, ((bool, usize), &'a Unit<'a>)>);

impl Assumptions<'_> {
    pub fn into_list(self) -> Vec<Assumption> {
        let listed = |(assumed, (_, unit)): (Assumed, (_, &Unit<'_>))| Assumption {
            message: assumed.message(),
            location: Some(unit.document.location(&unit.node.element)),
        };
        self.0.into_iter().map(listed).collect()
    }
}

impl Builder<'_> {
    pub fn assume(&mut self, assumed: Assumed, unit: UnitId) {
        let unit = &self.plan[unit];
        let position = (!ptr::eq(unit.document, self.plan.document), unit.node.element.offset);
        let first = self.assumptions.0.entry(assumed).or_insert((position, unit));
        if position < first.0 {
            *first = (position, unit);
        }
    }

    /// Notes the assumptions that no single move stands for.
    pub fn note_what_is_drawn(&mut self) {
        let plan = self.plan;
        for scope in &plan.scopes {
            let is_ad_hoc = scope.owner.is_some_and(|owner| plan.is_ad_hoc(owner));
            for start in scope.implicit.iter().filter_map(|&edge| plan[edge].target).filter(|_| !is_ad_hoc) {
                self.assume(Assumed::ImplicitStart, start);
            }
            let ends = scope.units.iter().filter(|&&unit| plan[unit].node.is_at(Position::End));
            ends.skip(1).filter(|_| !scope.is_sequential).for_each(|&end| self.assume(Assumed::SeveralEnds, end));
            for &id in &scope.units {
                let unit = &plan[id];
                if unit.node.is_implicit_end() && !is_ad_hoc {
                    self.assume(Assumed::ImplicitEnd, id);
                }
                if plan.may_be_reentered(id) && !unit.ins.is_empty() {
                    self.assume(Assumed::OneEntryAtATime, id);
                }
                if unit.inner.is_none() && calls_process(unit) {
                    self.assume(Assumed::OpaqueCall, id);
                }
            }
        }
        for &(process, scope) in &plan.pools {
            if process.participant.is_some_and(|pool| plan.document.participants[pool].is_multi_instance) {
                self.assume(Assumed::OneRepresentative, plan[scope].units[0]);
            }
        }
    }
}

fn calls_process(unit: &Unit<'_>) -> bool {
    let Some(ActivityKind::Call { callee }) = unit.node.activity().map(|activity| &activity.kind) else { return false };
    !spellings(callee).any(|id| unit.document.global_tasks.iter().any(|task| task == id))
}
