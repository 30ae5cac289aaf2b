//! The meaning of each form of rule, as CTL over the rule's acts.
//!
//! Every demand is about the runs that follow the trigger, and comes down to one question: is there a run
//! that performs some acts and avoids others?

use super::occurrence::Occurrence;
use super::{Options, Subject};
use crate::ctl::Formula;
use crate::rules::{ActId, Body, Condition, Deadline, Demand, Exception, Norm, Proposition, Rule, Standing};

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
    Standing(Standing),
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
#[derive(Clone, Debug)]
pub struct Claims {
    /// The rule fails.
    pub breach: Formula<Use>,
    /// The situation occurs without its exception.
    pub applies: Formula<Use>,
    /// The situation occurs.
    pub occurs: Formula<Use>,
}

/// What to look out for along a timed run. All but `live` speak of the acts since the trigger.
#[derive(Clone)]
pub struct Watch<'r> {
    pub deadline: &'r Deadline,
    /// The rule triggers at this instant, or with `from_start` as the model starts.
    pub live: Formula<Use>,
    pub from_start: bool,
    pub met: Formula<Use>,
    pub extended: Formula<Use>,
    /// Absent if no remedy counts.
    pub remedied: Option<Formula<Use>>,
}

#[derive(Clone, Copy)]
pub struct Template<'r> {
    pub rule: &'r Rule,
    /// A loop may go on for ever.
    pub strict_loops: bool,
    /// The model does nothing until someone starts it.
    pub waits_for_launch: bool,
    /// A breach counts only if the rule's remedy can fail to follow.
    pub remedied: bool,
    /// Only this much of the rule's acts is demanded.
    pub part: Option<&'r Condition>,
    /// Those of each act, if the formulas are for one instance. Most acts have none, and so drop out at once.
    pub occurrences: Option<&'r [Vec<Occurrence>]>,
}

impl<'r> Template<'r> {
    pub fn new(rule: &'r Rule, subject: &Subject<'_>, options: Options) -> Self {
        Self {
            rule,
            strict_loops: options.strict_loops,
            waits_for_launch: subject.waits_for_launch,
            remedied: false,
            part: None,
            occurrences: None,
        }
    }

    pub fn claims(self) -> Claims {
        let situation = self.situation();
        let live = self.unless_lifted(situation.clone());
        let (applies, occurs) = (live.clone().ef(), situation.ef());
        let breach = match &self.rule.body {
            _ if live == Formula::Const(false) => live,
            Body::Manual => Formula::Const(false),
            Body::Holds(formula, _) => live.and(!self.uses(formula, Point::Finish)),
            Body::Norm(norm) if norm.when.is_some() && norm.looks_back() => live.and(self.failure(norm)).ef(),
            Body::Norm(norm) if norm.when.is_some() => live.and(self.failure(norm).after()).ef(),
            // A run in which nothing is ever started is no case, and breaks no duty.
            Body::Norm(norm) if self.waits_for_launch && matches!(norm.demand, Demand::Must { .. }) => {
                let launch = Formula::Atom(Use::Launch);
                live.and((!launch.clone()).eu(launch.and(self.failure(norm).after())))
            }
            Body::Norm(norm) => live.and(self.failure(norm)),
        };
        Claims { breach, applies, occurs }
    }

    /// Claims under which the rule "applies" if the exception lifts some trigger.
    pub fn lifted_by(self, exception: &Exception) -> Claims {
        let lifted = self.situation().and(self.uses(&exception.condition, Point::Throughout)).ef();
        Claims { breach: Formula::Const(false), applies: lifted, occurs: Formula::Const(false) }
    }

    pub fn watch(self) -> Option<Watch<'r>> {
        let norm = self.rule.norm()?;
        let deadline = norm.deadline()?;
        Some(Watch {
            deadline,
            live: self.live(),
            from_start: norm.when.is_none(),
            met: self.done(&norm.acts),
            extended: Formula::any(deadline.extension.iter().map(|(_, notice)| self.done(notice))),
            remedied: self.remedy().map(|remedy| self.done(remedy)),
        })
    }

    fn remedy(self) -> Option<&'r Condition> {
        self.rule.norm()?.remedy.as_ref().filter(|_| self.remedied)
    }

    /// The instants at which the situation arises within the rule's scope.
    fn situation(self) -> Formula<Use> {
        let when = self.rule.norm().and_then(|norm| {
            Some(self.trigger(norm.when.as_ref()?, if norm.looks_back() { Point::Start } else { Point::Finish }))
        });
        Formula::all(when).and(self.uses(&self.rule.scope, Point::Throughout))
    }

    /// Those of them that no exception lifts.
    pub fn live(self) -> Formula<Use> {
        self.unless_lifted(self.situation())
    }

    fn unless_lifted(self, situation: Formula<Use>) -> Formula<Use> {
        let exceptions = self.rule.norm().into_iter().flat_map(|norm| &norm.exceptions);
        situation.and(!Formula::any(exceptions.map(|it| self.uses(&it.condition, Point::Throughout))))
    }

    /// What makes the demand fail, seen from the trigger.
    fn failure(self, norm: &Norm) -> Formula<Use> {
        let acts = self.part.unwrap_or(&norm.acts);
        let some_run = |condition: &Condition, performed, avoided| {
            Formula::any(cases(condition).into_iter().map(|(wanted, shunned)| {
                let shunned = event(shunned, avoided);
                run(&wanted, performed, &shunned, &self.escape(&shunned))
            }))
        };
        let goes_without = |acts: Condition| some_run(&!acts, Point::Start, Point::Finish);
        let no_remedy = Formula::all(self.remedy().map(|remedy| goes_without(remedy.clone())));
        match &norm.demand {
            Demand::Must { .. } => goes_without(Formula::any([acts].into_iter().chain(self.remedy()).cloned())),
            Demand::NeedNot => !some_run(&!acts.clone(), Point::Finish, Point::Start),
            Demand::MustFirst | Demand::Forbidden => (!self.done(acts)).and(no_remedy.after()),
            Demand::MustNot { until } => {
                let (lifted, rest) = (until.clone().unwrap_or(Formula::Const(false)), &no_remedy.after());
                Formula::any(cases(&!lifted).into_iter().flat_map(|(_, lifting)| {
                    let lifting = event(lifting, Point::Finish);
                    cases(acts).into_iter().map(move |(wanted, _)| run(&wanted, Point::Start, &lifting, rest))
                }))
            }
            Demand::May | Demand::MustAllow => {
                let each = if let Formula::And(parts) = acts { &parts[..] } else { std::slice::from_ref(acts) };
                let is_possible = Formula::all(each.iter().map(|part| {
                    let offered = Proposition::alternatives(part).map(|acts| Formula::Atom(Use::Offered(acts)));
                    Formula::any([some_run(part, Point::Finish, Point::Start)].into_iter().chain(offered))
                }));
                (!is_possible).and(no_remedy)
            }
        }
    }

    /// The condition with each of its acts taken as having been completed.
    fn done(self, condition: &Condition) -> Formula<Use> {
        self.uses(condition, Point::Finish).substitute(&mut |used, _| match used {
            Use::Act(acts, _) => Formula::Atom(Use::Once { acts: acts.clone(), since: Vec::new() }),
            other => Formula::Atom(other.clone()),
        })
    }

    fn uses(self, condition: &Condition, point: Point) -> Formula<Use> {
        self.rule.with_showings(condition).substitute(&mut |proposition, _| match proposition {
            _ if self.never_happens(proposition) => Formula::Const(false),
            Proposition::Act(act) => event(vec![*act], point),
            Proposition::Once { acts, since } => Formula::Atom(Use::Once { acts: acts.clone(), since: since.clone() }),
            Proposition::Standing(standing) => Formula::Atom(Use::Standing(standing.clone())),
        })
    }

    fn never_happens(self, proposition: &Proposition) -> bool {
        let is_absent = |act: &ActId| self.occurrences.is_some_and(|all| all[*act].is_empty());
        match proposition {
            Proposition::Act(act) => is_absent(act),
            Proposition::Once { acts, .. } => acts.iter().all(is_absent),
            Proposition::Standing(_) => false,
        }
    }

    /// The instants at which a situation arises: its act happens, or what it says of the past becomes true.
    fn trigger(self, when: &Condition, point: Point) -> Formula<Use> {
        let (mut with_act, mut lasting) = (Vec::new(), Vec::new());
        // A negated act stays: as a constant it would swallow the cases beside it, and their acts with them.
        let when = when.substitute(&mut |atom, positive| match positive && self.never_happens(atom) {
            true => Formula::Const(false),
            false => Formula::Atom(atom.clone()),
        });
        for case in when.cases(ANY_NUMBER).into_iter().flatten() {
            if case.iter().any(|part| matches!(part, Formula::Atom(Proposition::Act(_)))) {
                with_act.push(Formula::all(case.into_iter().map(|part| match part {
                    Formula::Atom(Proposition::Act(act)) => Formula::Atom(Use::Trigger(*act, point)),
                    other => self.uses(other, Point::Throughout),
                })));
            } else {
                lasting.push(Formula::all(case.into_iter().map(|part| self.uses(part, Point::Throughout))));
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
