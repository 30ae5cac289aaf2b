//! A memoising top-down parser that keeps, for each rule and stretch of words, only the cheapest reading.

use std::num::NonZeroU32;
use std::ops::Range;

use smallvec::SmallVec;

use super::Goal;
use super::grammar::{ARGUMENTS, GRAMMAR, Grammar, Item, Symbol};
use super::tree::{Node, Role};
use crate::language::words::Word;

/// The cheapest tree that covers `words`, the last of which is the end mark.
pub fn parse(words: &[Word], goal: Goal) -> Option<Node> {
    let grammar = &*GRAMMAR;
    let mut chart = Chart {
        grammar,
        words,
        known: vec![0; grammar.rules.len() * ARGUMENTS.len() * words.len()],
        matches: Vec::with_capacity(64 * words.len()),
        steps: Vec::with_capacity(128 * words.len()),
        results: Vec::with_capacity(64 * words.len()),
    };
    let found = chart.rule(*grammar.names.get(goal.rule())?, 0, 0);
    let whole = chart.matches[found].iter().find(|found| usize::from(found.end) + 1 == words.len())?;
    let mut children = Vec::new();
    chart.collect(whole.last, &mut children);
    Some(Node { role: Role::Clause, words: 0..words.len() - 1, children })
}

/// A reading of the words from a known start up to `end`.
#[derive(Clone, Copy)]
struct Match {
    end: u16,
    cost: i16,
    last: Option<StepId>,
}

/// A place in `Chart::steps`, counted from 1.
type StepId = NonZeroU32;

/// One item read. Steps form lists, linked backwards, that share their beginnings.
struct Step {
    previous: Option<StepId>,
    role: Option<Role>,
    words: Range<u16>,
    inner: Option<StepId>,
}

/// Readings with one start, ordered by their end.
type Frontier = SmallVec<[Match; 16]>;

struct Chart<'a> {
    grammar: &'static Grammar,
    words: &'a [Word],
    /// For each start, rule and argument, its place in `results`, counted from 1.
    known: Vec<u32>,
    results: Vec<Range<usize>>,
    matches: Vec<Match>,
    steps: Vec<Step>,
}

impl Chart<'_> {
    /// The readings of a rule that start at a word, as a range of `matches`.
    #[inline]
    fn rule(&mut self, rule: usize, argument: usize, start: u16) -> Range<usize> {
        let key = (usize::from(start) * self.grammar.rules.len() + rule) * ARGUMENTS.len() + argument;
        if self.known[key] == 0 {
            let found = self.search(rule, argument, start);
            self.results.push(found);
            self.known[key] = self.results.len() as u32;
        }
        self.results[self.known[key] as usize - 1].clone()
    }

    fn search(&mut self, rule: usize, argument: usize, start: u16) -> Range<usize> {
        let (mut best, mut first, mut second) = (Frontier::new(), Frontier::new(), Frontier::new());
        let (mut frontier, mut next) = (&mut first, &mut second);
        for alternative in &self.grammar.rules[rule] {
            if let Some(Item { symbol: Symbol::Word(test), optional: false, .. }) = alternative.items.first()
                && test.cost(&self.words[usize::from(start)], argument).is_none()
            {
                continue;
            }
            frontier.clear();
            frontier.push(Match { end: start, cost: alternative.cost, last: None });
            for item in &alternative.items {
                self.advance(frontier, item, argument, next);
                std::mem::swap(&mut frontier, &mut next);
                if frontier.is_empty() {
                    break;
                }
            }
            for found in frontier.iter() {
                offer(&mut best, found.end, found.cost, || found.last);
            }
        }
        let found = self.matches.len()..self.matches.len() + best.len();
        self.matches.extend(best);
        found
    }

    fn advance(&mut self, frontier: &Frontier, item: &Item, argument: usize, next: &mut Frontier) {
        next.clear();
        if item.optional {
            next.extend(frontier.iter().copied());
        }
        if item.repeats {
            // An extension ends later than what it extends, so one pass in order reaches every repetition.
            let mut at = 0;
            while let Some(&from) = next.get(at) {
                self.extend(from, item, argument, next);
                at += 1;
            }
        } else {
            for &from in frontier {
                self.extend(from, item, argument, next);
            }
        }
    }

    fn extend(&mut self, from: Match, item: &Item, argument: usize, into: &mut Frontier) {
        let at = usize::from(from.end);
        let mut add = |steps: &mut Vec<Step>, found: Match| {
            offer(into, found.end, from.cost + found.cost, || {
                if item.role.is_none() && found.last.is_none() {
                    return from.last;
                }
                steps.push(Step {
                    previous: from.last,
                    role: item.role,
                    words: from.end..found.end,
                    inner: found.last,
                });
                StepId::new(steps.len() as u32)
            });
        };
        let nothing = Match { end: from.end, cost: 0, last: None };
        match &item.symbol {
            Symbol::Rule { rule, argument: given } => {
                for index in self.rule(*rule, given.unwrap_or(argument), from.end) {
                    add(&mut self.steps, self.matches[index]);
                }
            }
            Symbol::Word(test) => {
                if let Some(cost) = test.cost(&self.words[at], argument).filter(|_| at + 1 < self.words.len()) {
                    add(&mut self.steps, Match { end: from.end + 1, cost, last: None });
                }
            }
            Symbol::Next(test) if test.cost(&self.words[at], argument).is_some() => add(&mut self.steps, nothing),
            Symbol::Previous(test) if at > 0 && test.cost(&self.words[at - 1], argument).is_some() => {
                add(&mut self.steps, nothing);
            }
            Symbol::Next(_) | Symbol::Previous(_) => {}
        }
    }

    /// Appends the nodes of a list of steps. A step without a role gives its own children instead.
    fn collect(&self, last: Option<StepId>, nodes: &mut Vec<Node>) {
        let Some(step) = last.map(|last| &self.steps[last.get() as usize - 1]) else { return };
        self.collect(step.previous, nodes);
        match step.role {
            Some(role) => {
                let mut children = Vec::new();
                self.collect(step.inner, &mut children);
                nodes.push(Node { role, words: step.words.start.into()..step.words.end.into(), children });
            }
            None => self.collect(step.inner, nodes),
        }
    }
}

/// Keeps a reading if it is the cheapest so far to reach its end. The earlier of two equals stays.
fn offer(frontier: &mut Frontier, end: u16, cost: i16, last: impl FnOnce() -> Option<StepId>) {
    let at = frontier.iter().rposition(|known| known.end < end).map_or(0, |at| at + 1);
    match frontier.get_mut(at) {
        Some(known) if known.end == end && cost < known.cost => *known = Match { end, cost, last: last() },
        Some(known) if known.end == end => {}
        None => frontier.push(Match { end, cost, last: last() }),
        Some(_) => frontier.insert(at, Match { end, cost, last: last() }),
    }
}
