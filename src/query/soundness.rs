//! The soundness rules, for one process or for all.
//!
//! On every run of a diagram, these are the checks of `crate::soundness`, shown only the pool's part of the outline.
//! On some run, they ask for one that ends without having broken the rule.

use itertools::Itertools;

use super::claim::{Claim, Plan};
use super::index::{Index, TaskKind};
use super::observer::{Bounds, Observer, Statement, certain};
use super::{Answer, Reply, Rule, Runs};
use crate::bpmn::Document;
use crate::ctl::{Atom, Event, Formula, Limits};
use crate::finding::{CheckResult, Verdict};
use crate::machine::{Machine, Outline};

impl Rule {
    fn parts(self) -> Vec<Self> {
        match self {
            Self::Soundness => {
                vec![Self::Safeness, Self::OptionToComplete, Self::ProperCompletion, Self::NoDeadActivities]
            }
            one => vec![one],
        }
    }

    /// The name of its check, and what is said of a process that keeps it and of one that does not.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Safeness => ["safeness", "is safe", "is not safe"],
            Self::OptionToComplete => ["option-to-complete", "can always finish", "cannot always finish"],
            Self::ProperCompletion => ["proper-completion", "completes properly", "does not always complete properly"],
            Self::NoDeadActivities => ["no-dead-activities", "has no dead activities", "has dead activities"],
            Self::Soundness => ["", "is sound", "is not sound"],
            Self::NoUnreadMessages => ["unread-messages", "leaves no message unread", "can leave a message unread"],
        }
    }
}

/// The parts of a rule that are not known to hold on every run.
pub fn broken_rules(
    document: &Document,
    machine: &Machine,
    outline: &Outline,
    pool: Option<usize>,
    rule: Rule,
    limits: Limits,
) -> Vec<(Rule, CheckResult)> {
    let mut outline = outline.clone();
    if let Some(pool) = pool {
        outline.flows.retain(|flow| flow.pool == pool);
        outline.reentries.retain(|scope| scope.pool == pool);
        outline.end_events.retain(|end| end.pool == pool);
        outline.activities.retain(|activity| activity.pool == pool);
        outline.messages.retain(|message| message.to == Some(pool));
        // A message is left unread only once all pools have finished.
        let others =
            outline.pools.iter_mut().enumerate().filter(|(at, _)| *at != pool && rule != Rule::NoUnreadMessages);
        others.for_each(|(_, other)| other.places.clear());
    }
    let results = crate::soundness::behaviour(document, machine.clone(), &outline, limits);
    let broken = results.into_iter().filter(|result| result.verdict != Verdict::Satisfied);
    let with_rule = |result: CheckResult| {
        Some((rule.parts().into_iter().find(|part| result.check.ends_with(part.words()[0]))?, result))
    };
    broken.filter_map(with_rule).collect()
}

/// The answer, unless it takes a search for one good run. Dead activities are dead on every run.
pub fn settled(
    index: &Index,
    pool: Option<usize>,
    rule: Rule,
    runs: Runs,
    broken: &[(Rule, CheckResult)],
) -> Option<Answer> {
    let decisive = broken.iter().filter(|(part, _)| runs == Runs::Every || *part == Rule::NoDeadActivities);
    let (open, faulty): (Vec<_>, Vec<_>) = decisive.map(|(_, result)| result).partition(|result| is_undecided(result));
    let (who, [_, keeps, breaks]) = (who(index, pool), rule.words());
    if !faulty.is_empty() {
        let findings = faulty.iter().flat_map(|result| &result.findings).cloned().collect();
        Some(Answer { findings, ..Answer::new(Reply::No, format!("{who} {breaks}.")) })
    } else if let Some(finding) = open.iter().flat_map(|result| &result.findings).next() {
        Some(Answer::new(Reply::Unknown, finding.message.clone()))
    } else {
        (runs == Runs::Every || rule == Rule::NoDeadActivities)
            .then(|| Answer::new(Reply::Yes, format!("{who} {keeps}.")))
    }
}

/// A warning that could not be decided keeps its verdict, but points at nothing.
fn is_undecided(result: &CheckResult) -> bool {
    result.verdict == Verdict::Unknown || result.findings.iter().all(|finding| finding.element.is_none())
}

pub fn on_some_run(
    observer: &Observer<'_>,
    outline: &Outline,
    pool: Option<usize>,
    rule: Rule,
    broken: &[(Rule, CheckResult)],
) -> Plan {
    let is_meant = |at: usize| pool.is_none_or(|pool| pool == at);
    let pools = 0..outline.pools.len();
    let idle = Formula::all(pools.clone().map(|at| !observer.has_tokens(at)));
    let mut ended = match pool {
        Some(pool) => observer.ended(pool),
        None => observer.start(&pools.collect_vec()).once().and(idle.clone()),
    };
    if rule == Rule::NoUnreadMessages {
        let messages = outline.messages.iter().filter(|message| message.to.is_some_and(is_meant));
        ended = Formula::all([ended, idle, !certain(Atom::occupied(messages.filter_map(|message| message.place)))]);
    }
    // What holds on every run need not be watched on this one.
    let fault = Formula::any(broken.iter().map(|(part, _)| match part {
        Rule::Safeness => crowding(outline, is_meant),
        Rule::ProperCompletion => Formula::any(outline.end_events.iter().filter(|end| is_meant(end.pool)).map(|end| {
            let reached = observer.completion_of(end.moves.iter().copied());
            reached.clone().now().and(reached.once_since(Bounds::exact(Event::of_moves(end.resets.iter().copied()))))
        })),
        _ => Formula::Const(false),
    }));
    let manner = match rule {
        Rule::Safeness => " without having been unsafe",
        Rule::ProperCompletion => " properly",
        Rule::Soundness => " safely and properly",
        Rule::NoUnreadMessages => " with no message unread",
        Rule::OptionToComplete | Rule::NoDeadActivities => "",
    };
    let words = format!("{} ends{manner}", pool.map_or("the model".to_owned(), |_| who(observer.index, pool)));
    let claim = Claim::new((!fault.clone()).eu(ended.and(!fault)), format!("There is no run on which {words}."));
    Plan { claims: vec![claim], success: format!("On some run, {words}."), assumptions: Vec::new() }
}

fn crowding(outline: &Outline, is_meant: impl Fn(usize) -> bool) -> Statement {
    let flows = outline.flows.iter().filter(|flow| is_meant(flow.pool));
    let scopes = outline.reentries.iter().filter(|scope| is_meant(scope.pool)).map(|scope| {
        Formula::all([&scope.entries, &scope.inside].map(|places| Atom::occupied(places.iter().copied())))
    });
    certain(Formula::any(flows.map(|flow| Formula::Atom(Atom::Crowded(flow.place))).chain(scopes)))
}

/// A use case has one token and no messages, so it can only fail to finish, or have dead steps.
pub fn of_use_cases(observer: &Observer<'_>, use_case: Option<usize>, rule: Rule, runs: Runs) -> Plan {
    let index = observer.index;
    let is_meant = |at: usize| use_case.is_none_or(|meant| meant == at);
    let (mut claims, parts) = (Vec::new(), rule.parts());
    for (at, process) in index.processes.iter().enumerate().filter(|&(at, _)| is_meant(at)) {
        let (name, can_end) = (&process.name, observer.ending(vec![at], true, "").statement.ef());
        if runs == Runs::Some && rule != Rule::NoDeadActivities {
            claims.push(Claim::new(can_end, format!("There is no run on which {name} ends.")));
        } else if parts.contains(&Rule::OptionToComplete) {
            let (start, end) = (observer.start(&[at]).now(), observer.ending(vec![at], true, "").statement);
            let trapped = start.and((!end).eu(!can_end)).ef();
            let notes = [None, Some("from here on it cannot end".to_owned())];
            claims.push(Claim::new(!trapped, format!("{name} cannot always finish.")).noting(notes));
        }
    }
    let steps =
        index.tasks.iter().enumerate().filter(|(_, task)| task.kind == TaskKind::Action && is_meant(task.process));
    for (at, task) in steps.filter(|_| parts.contains(&Rule::NoDeadActivities)) {
        let failure = format!("{} can never run.", task.name.in_full());
        claims.push(Claim::new(observer.beginning(at).now().ef(), failure).without_example());
    }
    let who = who(index, use_case);
    let success = match (runs, rule) {
        (Runs::Some, Rule::OptionToComplete) => format!("{who} can finish."),
        _ => format!("{who} {}.", rule.words()[1]),
    };
    Plan { claims, success, assumptions: Vec::new() }
}

fn who(index: &Index, process: Option<usize>) -> String {
    process.map_or("The model".to_owned(), |at| index.processes[at].name.to_string())
}
