//! The meaning of each form of rule, as CTL over the rule's acts.
//!
//! Every demand is about the runs that follow the trigger, and comes down to one question: is there a run
//! that performs some acts and avoids others?

use crate::ctl::Formula;
use crate::rules::{ActId, Body, Condition, Demand, Proposition, Rule};

/// Rules that were loaded stay below this; see `rules::validate`.
const ANY_NUMBER: usize = usize::MAX;

/// How a formula uses the acts of its rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Use {
    /// One of the acts reaches this point.
    Act(Vec<ActId>, Point),
    /// The same, as the event that triggers the rule.
    Trigger(ActId, Point),
    Once {
        acts: Vec<ActId>,
        since: Vec<ActId>,
    },
    /// Some use case or pool starts.
    Launch,
    /// Another use case or pool that performs one of the acts has been started already. Each starts at
    /// most once, but a right is not lost by having been used.
    Offered(Vec<ActId>),
}

/// An act counts against a prohibition once it starts, and discharges a duty only when it finishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Start,
    Finish,
    /// At any instant of its step.
    Throughout,
}

/// What is asked about a rule. Each is true or false at the start of the model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Claims<A> {
    /// The rule fails.
    pub breach: Formula<A>,
    /// The situation occurs without its exception.
    pub applies: Formula<A>,
    /// The situation occurs.
    pub occurs: Formula<A>,
}

#[derive(Clone, Copy)]
pub struct Template {
    /// A loop may go on for ever.
    pub strict_loops: bool,
    /// The model does nothing until someone starts it.
    pub waits_for_launch: bool,
}

impl Template {
    pub fn claims(self, rule: &Rule) -> Claims<Use> {
        let (when, unless, demand, acts) = match &rule.body {
            Body::Holds(clause) => {
                let breach = !uses(&clause.condition, Point::Finish);
                return Claims { breach, applies: Formula::Const(true), occurs: Formula::Const(true) };
            }
            Body::Template { when, unless, demand, acts } => (when, unless, demand, &acts.condition),
        };
        let applies =
            unless.as_ref().map_or(Formula::Const(true), |unless| !uses(&unless.condition, Point::Throughout));
        let failure = self.failure(demand, acts);
        let situation = match when {
            Some(when) => {
                trigger(&when.condition, if matches!(demand, Demand::MustFirst) { Point::Start } else { Point::Finish })
            }
            // A run in which nothing is ever started is no case, and breaks no duty.
            None if self.waits_for_launch && matches!(demand, Demand::Must) => {
                let launch = Formula::Atom(Use::Launch);
                let breach = (!launch.clone()).eu(launch.and(failure.after()));
                return Claims { breach: applies.clone().and(breach), applies, occurs: Formula::Const(true) };
            }
            None => return Claims { breach: applies.clone().and(failure), applies, occurs: Formula::Const(true) },
        };
        let failure = if matches!(demand, Demand::MustFirst) { failure } else { failure.after() };
        let live = situation.clone().and(applies);
        Claims { breach: live.clone().and(failure).ef(), applies: live.ef(), occurs: situation.ef() }
    }

    /// What makes the demand fail, seen from the trigger.
    fn failure(self, demand: &Demand, acts: &Condition) -> Formula<Use> {
        let some_run = |condition: &Condition, performed, avoided| {
            Formula::any(cases(condition).into_iter().map(|(wanted, shunned)| {
                let shunned = event(shunned, avoided);
                run(&wanted, performed, &shunned, &self.escape(&shunned))
            }))
        };
        match demand {
            Demand::Must => some_run(&!acts.clone(), Point::Start, Point::Finish),
            Demand::NeedNot => !some_run(&!acts.clone(), Point::Finish, Point::Start),
            Demand::MustFirst => !acts
                .substitute(&mut |act, _| Formula::Atom(Use::Once { acts: act.acts().to_vec(), since: Vec::new() })),
            Demand::MustNot { until: None } => some_run(acts, Point::Start, Point::Finish),
            Demand::MustNot { until: Some(until) } => {
                Formula::any(cases(&!until.condition.clone()).into_iter().flat_map(|(_, lifting)| {
                    let lifting = event(lifting, Point::Finish);
                    cases(acts)
                        .into_iter()
                        .map(move |(wanted, _)| run(&wanted, Point::Start, &lifting, &Formula::Const(true)))
                }))
            }
            Demand::May | Demand::MustAllow => {
                let each = if let Formula::And(parts) = acts { &parts[..] } else { std::slice::from_ref(acts) };
                !Formula::all(each.iter().map(|part| {
                    let offered = Proposition::alternatives(part).map(|acts| Formula::Atom(Use::Offered(acts)));
                    Formula::any([some_run(part, Point::Finish, Point::Start)].into_iter().chain(offered))
                }))
            }
        }
    }

    /// `EG ¬act`. Where loops end, a run has escaped once no moves that are bound to happen lead to the act.
    fn escape(self, act: &Formula<Use>) -> Formula<Use> {
        if self.strict_loops { (!act.clone()).eg() } else { (!act.clone()).eu(!act.clone().due()) }
    }
}

fn event(acts: Vec<ActId>, point: Point) -> Formula<Use> {
    if acts.is_empty() { Formula::Const(false) } else { Formula::Atom(Use::Act(acts, point)) }
}

/// Some run performs all of `wanted`, in any order and without meeting `shunned`, and then satisfies `rest`.
fn run(wanted: &[ActId], point: Point, shunned: &Formula<Use>, rest: &Formula<Use>) -> Formula<Use> {
    if wanted.is_empty() {
        return rest.clone();
    }
    Formula::any(wanted.iter().map(|&first| {
        let others: Vec<ActId> = wanted.iter().copied().filter(|&other| other != first).collect();
        let arrival = Formula::all([event(vec![first], point), !shunned.clone(), run(&others, point, shunned, rest)]);
        (!shunned.clone()).eu(arrival)
    }))
}

/// The ways to make a combination of acts true: the acts that happen, and those that do not.
fn cases(condition: &Condition) -> Vec<(Vec<ActId>, Vec<ActId>)> {
    let acts = |case: &[&Condition], negated: bool| {
        let parts = case.iter().filter(|part| matches!(part, Formula::Not(_)) == negated);
        parts.flat_map(|part| part.atoms()).flat_map(Proposition::acts).copied().collect()
    };
    condition.cases(ANY_NUMBER).iter().flatten().map(|case| (acts(case, false), acts(case, true))).collect()
}

fn uses(condition: &Condition, point: Point) -> Formula<Use> {
    condition.substitute(&mut |proposition, _| match proposition {
        Proposition::Act(act) => event(vec![*act], point),
        Proposition::Once { acts, since } => Formula::Atom(Use::Once { acts: acts.clone(), since: since.clone() }),
    })
}

/// The instants at which a situation arises: its act happens, or what it says of the past becomes true.
fn trigger(when: &Condition, point: Point) -> Formula<Use> {
    let (mut with_act, mut lasting) = (Vec::new(), Vec::new());
    for case in when.cases(ANY_NUMBER).into_iter().flatten() {
        if case.iter().any(|part| matches!(part, Formula::Atom(Proposition::Act(_)))) {
            with_act.push(Formula::all(case.into_iter().map(|part| match part {
                Formula::Atom(Proposition::Act(act)) => Formula::Atom(Use::Trigger(*act, point)),
                other => uses(other, Point::Throughout),
            })));
        } else {
            lasting.push(Formula::all(case.into_iter().map(|part| uses(part, Point::Throughout))));
        }
    }
    let before = Formula::any(lasting);
    let afterwards = before.substitute(&mut |part, _| match part {
        Use::Once { acts, since } => {
            let still = Formula::Atom(part.clone()).and(!event(since.clone(), Point::Finish));
            event(acts.clone(), Point::Finish).or(still)
        }
        other => Formula::Atom(other.clone()),
    });
    Formula::any(with_act).or(afterwards.and(!before))
}
