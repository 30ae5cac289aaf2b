//! Every ready-made question, in both forms, against plain enumeration on random diagrams.

use std::collections::{BTreeSet, HashSet};

use abide::analysis::Analysis;
use abide::machine::outline::Activity;
use abide::machine::{Duty, MoveId, Outline, Phase};
use abide::model::Model;
use abide::query::{Answer, Question, Reply};
use fastrand::Rng;

use crate::explorer::{StateSpace, is_safe};
use crate::runs::{Goal, Nodes, Runs};
use crate::{ask, diagram, notation, random};

const MOST_STATES: usize = 1500;
const ANY_DUTY: &[Duty] = &[Duty::Bound, Duty::Optional, Duty::Outside];

struct Examiner<'a> {
    text: &'a str,
    model: &'a Model,
    analysis: &'a Analysis,
    runs: &'a Runs<'a>,
    outline: &'a Outline,
    /// Each kind of question with each reply that it got.
    seen: &'a mut BTreeSet<(String, Reply)>,
}

/// Which runs count for "every run".
#[derive(Clone)]
enum Scope {
    Within(Vec<usize>),
    StartOf(Vec<usize>),
}

fn reply(holds: bool) -> Reply {
    if holds { Reply::Yes } else { Reply::No }
}

fn of_moves<'a>(moves: Vec<MoveId>) -> Goal<'a> {
    Box::new(move |id, _| id.is_some_and(|id| moves.contains(&id)))
}

impl<'a> Examiner<'a> {
    /// Asks, compares, and makes sure that whatever is shown is a run.
    fn expect(&mut self, kind: &str, words: &str, expected: Reply) -> Answer {
        let answer = ask(self.model, self.analysis, &Question::parse(words).unwrap()).unwrap();
        assert_eq!(answer.reply, expected, "{words}\n{}\n{answer}", self.text);
        for finding in &answer.findings {
            let any: Goal<'_> = Box::new(|_, _| true);
            assert!(!self.runs.replay(&finding.trace, &any).is_empty(), "{words}\n{}\n{answer}", self.text);
        }
        self.seen.insert((kind.to_owned(), expected));
        answer
    }

    fn moves(&self, activity: &Activity, phase: fn(Phase) -> bool) -> Vec<MoveId> {
        let machine = self.runs.space.machine;
        let is_own = |id: MoveId| machine[id].origin.is_some_and(|step| activity.steps.contains(&step));
        machine.move_ids().filter(|&id| is_own(id) && phase(machine[id].phase)).collect()
    }

    fn id(&self, activity: &Activity) -> &'a str {
        &self.runs.space.machine[activity.steps[0]].element
    }

    fn counts(&self, scope: &Scope, node: usize) -> bool {
        let (runs, pools) = (self.runs, &self.outline.pools);
        let optional = |pool: usize| pools[pool].starts.iter().map(|&id| runs.space.machine[id].duty == Duty::Optional);
        let (owners, started) = match scope {
            Scope::Within(owners) => (&owners[..], &[][..]),
            Scope::StartOf(started) => (&[][..], &started[..]),
        };
        let chosen: Vec<_> = owners.iter().filter(|&&pool| optional(pool).all(|it| it)).collect();
        let others: Vec<_> = (0..pools.len()).filter(|pool| !started.contains(pool)).collect();
        let has_choice = |pool: usize| optional(pool).any(|it| it);
        if !chosen.is_empty() {
            return chosen.iter().all(|&&pool| runs.has_started(node, pool));
        }
        started.iter().any(|&pool| has_choice(pool))
            || !others.iter().any(|&pool| has_choice(pool))
            || others.iter().any(|&pool| runs.has_started(node, pool))
    }

    /// The reply if no run from `from` may escape the goal, and the nodes at which one has.
    fn inevitable(&self, from: &Nodes, goal: &Goal<'_>, counts: impl Fn(usize) -> bool) -> (Reply, Nodes) {
        let before = self.runs.avoiding(from.clone(), goal);
        let [hopeful, wary] = [&[Duty::Bound, Duty::Outside][..], &[Duty::Bound]].map(|duties| -> Nodes {
            let escapes = self.runs.escapes(goal, duties, self.analysis.options.strict_loops);
            escapes.intersection(&before).copied().filter(|&node| counts(node)).collect()
        });
        let verdict = if hopeful.is_empty() == wary.is_empty() { reply(wary.is_empty()) } else { Reply::Depends };
        (verdict, &hopeful | &wary)
    }

    fn happens(&mut self, kind: &str, words: &str, goal: &Goal<'_>, scope: &Scope) {
        let (runs, any): (_, Goal<'_>) = (self.runs, Box::new(|_, _| true));
        let is_possible = !runs.arrivals(goal).is_empty();
        let answer = self.expect(&format!("some {kind}"), &format!("can {words}"), reply(is_possible));
        let trace = answer.findings.first().map_or(&[][..], |finding| &finding.trace);
        let arrives = runs.replay(trace, &any).into_iter().any(|(id, node)| goal(id, node));
        assert_eq!(arrives, is_possible, "{words}\n{}\n{answer}", self.text);

        let start = if goal(None, 0) { Nodes::new() } else { Nodes::from([0]) };
        let (verdict, escapes) = self.inevitable(&start, goal, |node| self.counts(scope, node));
        let expected = if is_possible { verdict } else { Reply::No };
        let answer = self.expect(&format!("every {kind}"), &format!("does {words} on every run"), expected);
        if is_possible && verdict == Reply::No {
            let trace = answer.findings.first().map_or(&[][..], |finding| &finding.trace);
            let avoids: Goal<'_> = Box::new(|id, node| !goal(id, node));
            let escaped = runs.replay(trace, &avoids).into_iter().any(|(_, node)| escapes.contains(&node));
            assert!(escaped, "{words}\n{}\n{answer}", self.text);
        }
    }

    fn processes(&mut self) {
        let (runs, outline) = (self.runs, self.outline);
        let all: Vec<usize> = (0..outline.pools.len()).collect();
        let runs_on = |pool: Option<usize>| -> Goal<'_> {
            let ends = || outline.end_events.iter().filter(|end| end.top_level);
            Box::new(move |id, node| {
                let mut reached = ends().filter(|end| id.is_some_and(|id| end.moves.contains(&id)));
                reached.any(|end| pool.is_none_or(|pool| pool == end.pool) && !runs.is_idle(node, end.pool))
            })
        };
        for (at, pool) in outline.pools.iter().enumerate() {
            let (name, within) = (&pool.id, Scope::Within(vec![at]));
            self.happens("start", &format!("{name} start"), &of_moves(pool.starts.clone()), &Scope::StartOf(vec![at]));
            let ends: Goal<'_> = Box::new(|_, node| runs.has_ended(node, at));
            self.happens("end", &format!("{name} end"), &ends, &within);
            let words = format!("anything still run once an end event is reached in {name}");
            self.happens("run on", &words, &runs_on(Some(at)), &within);
        }
        let anywhere = Scope::Within(Vec::new());
        self.happens("run on", "anything still run after an end event", &runs_on(None), &anywhere);
        let starts = of_moves(outline.pools.iter().flat_map(|pool| pool.starts.clone()).collect());
        self.happens("start", "a process start", &starts, &Scope::StartOf(all.clone()));
        let one_ends: Goal<'_> = Box::new(|_, node| all.iter().any(|&pool| runs.has_ended(node, pool)));
        self.happens("end", "a process end", &one_ends, &anywhere);
        let all_end: Goal<'_> = Box::new(|_, node| all.iter().all(|&pool| runs.has_ended(node, pool)));
        self.happens("all end", "all processes end", &all_end, &Scope::Within(all.clone()));
    }

    fn messages(&mut self) {
        for message in &self.outline.messages {
            for (verb, pool, moves) in
                [("send", message.from, &message.sending), ("receive", message.to, &message.receiving)]
            {
                let Some(pool) = pool else { continue };
                let words = format!("{} {verb} {}", self.outline.pools[pool].id, message.id);
                self.happens(verb, &words, &of_moves(moves.clone()), &Scope::Within(vec![pool]));
            }
        }
    }

    fn tasks(&mut self, first: &Activity, then: &Activity) {
        let (runs, id, scope) = (self.runs, self.id(first), Scope::Within(vec![first.pool]));
        let enabled: Goal<'_> = Box::new(|_, node| runs.occupies(node, &first.enabled));
        if !first.enabled.is_empty() {
            self.happens("enabled", &format!("{id} become enabled"), &enabled, &scope);
        }
        let [completes, follows] = [first, then].map(|activity| of_moves(self.moves(activity, Phase::finishes)));
        let begins = of_moves(self.moves(first, Phase::starts));
        self.happens("run", &format!("{id} run"), &begins, &scope);
        self.happens("complete", &format!("{id} complete"), &completes, &scope);

        let (after, other) = (runs.arrivals(&completes), self.id(then));
        let leading = runs.leading_to(&follows, ANY_DUTY);
        let is_possible = !after.is_disjoint(&leading);
        self.expect("some imply", &format!("can {id} lead to {other}"), reply(is_possible));
        let verdict = if is_possible { self.inevitable(&after, &follows, |_| true).0 } else { Reply::No };
        self.expect("every imply", &format!("does {id} imply {other}"), verdict);

        // Giving the task a state of its own must leave the rest of the behaviour as it is.
        if id != other {
            let formula =
                format!("AG(completed({id}) -> EF completed({other})) and (running({id}) or not running({id}))");
            self.expect("formula", &formula, reply(after.is_subset(&leading)));
        }
        let ask = |text: String| ask(self.model, self.analysis, &Question::Formula { text }).unwrap().reply;
        assert_eq!(ask(format!("EF running({id})")), reply(!runs.arrivals(&begins).is_empty()), "{id} {}", self.text);
    }

    fn soundness(&mut self, at: usize) {
        let (runs, name) = (self.runs, &self.outline.pools[at].id);
        let mut own = self.outline.clone();
        own.flows.retain(|flow| flow.pool == at);
        own.reentries.retain(|scope| scope.pool == at);
        own.end_events.retain(|end| end.pool == at);
        own.activities.retain(|activity| activity.pool == at);
        own.pools = vec![own.pools[at].clone()];
        let verdicts = StateSpace::explore(runs.space.machine, &own, MOST_STATES).unwrap().verdicts();
        let is_sound = verdicts.safeness && verdicts.option_to_complete && verdicts.proper_completion;
        let is_alive = verdicts.no_dead_activities;
        let rules = [
            ("be safe", verdicts.safeness, self.can_end(at, &own, true, false)),
            ("have the option to complete", verdicts.option_to_complete, self.can_end(at, &own, false, false)),
            ("complete properly", verdicts.proper_completion, self.can_end(at, &own, false, true)),
            ("have no dead activities", is_alive, is_alive),
            ("be sound", is_sound && is_alive, is_alive && self.can_end(at, &own, true, true)),
        ];
        for (rule, always, sometimes) in rules {
            self.expect(&format!("every {rule}"), &format!("does {name} {rule}"), reply(always));
            self.expect(&format!("some {rule}"), &format!("can {name} {rule}"), reply(sometimes));
        }

        let inbox: Vec<_> = own.messages.iter().filter(|it| it.to == Some(at)).filter_map(|it| it.place).collect();
        let finished = || runs.all().filter(|&node| (0..self.outline.pools.len()).all(|pool| runs.is_idle(node, pool)));
        let is_read: Goal<'_> = Box::new(|_, node| !runs.occupies(node, &inbox));
        let readable = runs.leading_to(&is_read, ANY_DUTY);
        let always = finished().all(|node| is_read(None, node) || readable.contains(&node));
        let sometimes = finished().any(|node| runs.has_started(node, at) && is_read(None, node));
        self.expect("every read", &format!("does {name} read all its messages"), reply(always));
        self.expect("some read", &format!("can {name} read all its messages"), reply(sometimes));
    }

    /// Searches the nodes together with the end events that have been reached.
    fn can_end(&self, pool: usize, own: &Outline, safely: bool, properly: bool) -> bool {
        let (mut pending, mut seen) = (vec![(0, 0_u64)], HashSet::new());
        while let Some((node, reached)) = pending.pop() {
            if !seen.insert((node, reached)) || (safely && !is_safe(own, self.runs.marking(node))) {
                continue;
            }
            if self.runs.has_ended(node, pool) {
                return true;
            }
            for (id, next) in &self.runs.after[node] {
                let bits = |moves: fn(&abide::machine::outline::EndEvent) -> &Vec<MoveId>| {
                    let ends = own.end_events.iter().enumerate().filter(|(_, end)| properly && moves(end).contains(id));
                    ends.fold(0, |bits, (at, _)| bits | 1 << at)
                };
                let (kept, now) = (reached & !bits(|end| &end.resets), bits(|end| &end.moves));
                pending.extend((kept & now == 0).then_some((*next, kept | now)));
            }
        }
        false
    }
}

/// Returns each kind of question with each reply that it got.
fn examine(models: impl Iterator<Item = String>, strict_loops: bool) -> BTreeSet<(String, Reply)> {
    let (mut analysis, mut seen, mut random) = (Analysis::default(), BTreeSet::new(), Rng::with_seed(0));
    analysis.options.strict_loops = strict_loops;
    for text in models {
        let (model, (machine, outline)) = (diagram(&text), notation::machine(&text));
        let Some(space) = StateSpace::explore(&machine, &outline, MOST_STATES) else { continue };
        let (runs, outline) = (&Runs::new(&space), &outline);
        let mut examiner = Examiner { text: &text, model: &model, analysis: &analysis, runs, outline, seen: &mut seen };
        examiner.processes();
        examiner.messages();
        for _ in 0..outline.activities.len().min(3) {
            let [first, then] = [(); 2].map(|()| &outline.activities[random.usize(..outline.activities.len())]);
            examiner.tasks(first, then);
        }
        (0..outline.pools.len()).filter(|_| !strict_loops).for_each(|pool| examiner.soundness(pool));
    }
    seen
}

/// Outcomes that random models seldom have.
const RARE: [&str; 3] = [
    "poolA { start1 > xor1 > send1 > end1  xor1 > end2 }  poolB { start2 > xor2 > receive1 > end3  xor2 > end4 }
     send1 ~> receive1",
    "poolA { start1 > xor1 > and1 > send1 > end1  xor1 > and1 }  poolB { start2[message] > B > end2 }  send1 ~> start2",
    "start > and1 > A > xor1 > C > end  and1 > B > xor1",
];

fn models(count: u64) -> impl Iterator<Item = String> {
    let random = (0..count).map(|seed| if seed % 4 == 0 { random::sound_model(seed) } else { random::any_model(seed) });
    random.chain(RARE.map(str::to_owned))
}

#[test]
fn every_question_agrees_with_enumeration() {
    let seen = examine(models(40), false);
    for (kind, _) in &seen {
        let has = |reply| seen.contains(&(kind.clone(), reply));
        assert!(has(Reply::Yes) && has(Reply::No), "'{kind}' always got the same answer");
    }
    assert!(seen.contains(&("every complete".to_owned(), Reply::Depends)));
}

#[test]
fn strict_loops_agree_with_enumeration() {
    assert!(examine(models(12), true).contains(&("every end".to_owned(), Reply::No)));
}
