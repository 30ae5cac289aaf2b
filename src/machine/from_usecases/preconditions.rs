//! Which preconditions wait for another use case, and which are taken as true.

use itertools::Itertools;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxBuildHasher;

use super::catalogue::Catalogue;
use super::script::{Cue, Script};
use crate::locale::any_of;
use crate::terms::{Doubt, Meaning};
use crate::usecase::Statement;

/// The use cases whose success meets one precondition. With none, it is assumed.
#[derive(Default)]
pub struct Need {
    pub certain: Vec<usize>,
    /// The others, and the question whether they do meet it.
    pub doubtful: Option<(Doubt, Vec<usize>)>,
}

impl Need {
    pub fn providers(&self) -> impl Iterator<Item = usize> {
        self.certain.iter().chain(self.doubtful.iter().flat_map(|(_, providers)| providers)).copied()
    }
}

/// The use cases with each after those that it waits for. BDDs stay small only if what is linked is close.
pub fn providers_first(needs: &[Vec<Need>]) -> Vec<usize> {
    let links = needs
        .iter()
        .enumerate()
        .flat_map(|(at, needs)| needs.iter().flat_map(Need::providers).chain([at]).map(move |provider| (at, provider)));
    let links: DiGraphMap<usize, (), FxBuildHasher> = links.collect();
    let (mut search, mut order) = (DfsPostOrder::empty(&links), Vec::new());
    for at in 0..needs.len() {
        search.move_to(at);
        order.extend(std::iter::from_fn(|| search.next(&links)));
    }
    order
}

/// "Stage 1 is done" does not bring about "Stage 2 is done", although frames leave numbers out.
fn agree_in_numbers(one: &str, other: &str) -> bool {
    let [one, other] = [one, other]
        .map(|text| text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).collect_vec());
    one.is_empty() || other.iter().all(|number| one.contains(number))
}

/// The needs of each use case, in the order of its preconditions.
pub fn find(catalogue: &Catalogue, script: &Script, meaning: &Meaning) -> Vec<Vec<Need>> {
    let postconditions = catalogue.use_cases.iter().enumerate().flat_map(|(at, use_case)| {
        (0..use_case.postconditions.len())
            .filter_map(move |state| Some((at, script.get(at, Cue::Postcondition(state))?.index())))
    });
    let postconditions = postconditions.collect_vec();
    let need = |at: usize, index: usize, precondition: &Statement| {
        let Some(wanted) = script.get(at, Cue::Precondition(index)) else { return Need::default() };
        let named =
            precondition.references.iter().filter_map(|reference| Some((catalogue.find(reference)?, Vec::new())));
        let matched = postconditions
            .iter()
            .filter(|&&(_, state)| agree_in_numbers(&script.steps[state].label, &precondition.text))
            .filter_map(|&(provider, state)| Some((provider, meaning.provides(state, wanted.index())?)));
        let (certain, doubtful): (Vec<_>, Vec<_>) =
            named.chain(matched).filter(|&(provider, _)| provider != at).partition(|(_, doubts)| doubts.is_empty());
        let providers =
            |links: &[(usize, Vec<Doubt>)]| links.iter().map(|&(provider, _)| provider).unique().collect_vec();
        let doubt = match doubtful.iter().flat_map(|(_, doubts)| doubts).unique().at_most_one() {
            Ok(only) => only.cloned(),
            Err(_) => {
                let names = || any_of(providers(&doubtful).iter().map(|&provider| catalogue.names[provider].clone()));
                Some(Doubt::new(|| {
                    tr!("Is \"{state}\" brought about by {names}?", state = precondition.text, names = names())
                }))
            }
        };
        Need { certain: providers(&certain), doubtful: doubt.map(|doubt| (doubt, providers(&doubtful))) }
    };
    let of_use_case = |at: usize| {
        catalogue.use_cases[at].preconditions.iter().enumerate().map(|(index, state)| need(at, index, state)).collect()
    };
    let mut needs = (0..catalogue.use_cases.len()).map(of_use_case).collect_vec();
    break_deadlocks(catalogue, &mut needs);
    needs
}

/// Assumes the preconditions that wait for each other in a circle, since no provider of theirs can start.
fn break_deadlocks(catalogue: &Catalogue, needs: &mut [Vec<Need>]) {
    let mut runs = vec![false; needs.len()];
    let mut waiting = (0..needs.len()).filter(|&at| !catalogue.runs_only_as_part(at)).collect_vec();
    let is_met = |need: &Need, runs: &[bool]| match need.certain.is_empty() {
        true => need.doubtful.is_none() || need.providers().any(|provider| runs[provider]),
        false => need.certain.iter().any(|&provider| runs[provider]),
    };
    while let Some(&first) = waiting.first() {
        let count = waiting.len();
        waiting.retain(|&at| {
            let starts = needs[at].iter().all(|need| is_met(need, &runs));
            let mut reached = Vec::from_iter(starts.then_some(at));
            while let Some(next) = reached.pop() {
                if !std::mem::replace(&mut runs[next], true) {
                    reached.extend(&catalogue.parts[next]);
                }
            }
            !starts
        });
        if waiting.len() == count {
            let awaited = |at: usize| {
                let provider = needs[at].iter().find(|need| !is_met(need, &runs))?.providers().next()?;
                Some(provider).filter(|provider| waiting.contains(provider))
            };
            // Following the waits for long enough leads into the circle.
            let on_circle = (0..count).fold(first, |at, _| awaited(at).unwrap_or(at));
            let circle = std::iter::successors(awaited(on_circle), |&at| awaited(at).filter(|_| at != on_circle));
            let earliest = circle.min().unwrap_or(on_circle);
            needs[earliest].iter_mut().filter(|need| !is_met(need, &runs)).for_each(|need| *need = Need::default());
        }
    }
}
