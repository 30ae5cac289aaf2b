//! The symbolic checker against plain enumeration, on seeded random machines and formulas.

mod explicit;
mod random;

use abide::ctl::{Checker, Limit, Options, Run};
use abide::machine::{Machine, Marking, PlaceId, StepKind, Wiring};
use explicit::{Ctl, Graph};
use fastrand::Rng;
use random::Vocabulary;

/// Set `ABIDE_CASES` for a longer run.
fn cases() -> impl Iterator<Item = (u64, Rng, Machine, Vocabulary)> {
    let count = std::env::var("ABIDE_CASES").map_or(400, |count| count.parse().unwrap_or(0));
    (0..count).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let machine = random::machine(&mut rng);
        let vocabulary = Vocabulary::new(&mut rng, &machine);
        (seed, rng, machine, vocabulary)
    })
}

fn steps(machine: &Machine, run: &Run) -> usize {
    run.moves
        .iter()
        .filter(|&&id| machine[id].origin.is_some_and(|step| machine[step].kind == StepKind::Action))
        .count()
}

#[test]
fn every_operator_agrees_with_enumeration_and_every_witness_replays() {
    let (mut compared, mut lassos) = ([0; 2], 0);
    for (seed, mut rng, machine, vocabulary) in cases() {
        let wiring = Wiring::new(&machine);
        for operator in random::OPERATORS {
            let ctl = vocabulary.formula_around(&mut rng, operator);
            let relies = rng.bool();
            let Some(graph) = Graph::explore(&machine, &ctl, relies) else { break };
            let (expected, formula) = (graph.holds(&ctl), ctl.to_formula());
            compared[usize::from(expected)] += 1;
            let (true_one, true_ctl) = if expected { (formula, ctl) } else { (!formula, Ctl::Not(ctl.into())) };
            for unreduced in [false, true] {
                let context = format!("seed {seed}, unreduced {unreduced}: {true_ctl:?}");
                let options = Options { unreduced, ..Options::default() };
                let mut checker = Checker::new(&wiring, &[&true_one], &options).expect(&context);
                checker.rely_on_outside(relies);
                assert_eq!(checker.holds(&!true_one.clone()), Ok(false), "{context}");
                let run = checker.witness(&true_one).expect(&context).expect(&context);
                assert!(Marking::after(&machine, &run.moves).is_some(), "not a run; {context}");
                assert!(graph.shows(&run, &true_ctl), "{run:?} does not show it; {context}");
                lassos += usize::from(run.repeats_from.is_some());
            }
        }
    }
    assert!(compared.iter().all(|&count| count > 500) && lassos > 20, "too few cases: {compared:?}, {lassos}");
}

#[test]
fn a_witness_has_the_fewest_steps_on_a_sequential_machine() {
    let mut compared = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let machine = random::sequential(&mut rng);
        let (wiring, vocabulary) = (Wiring::new(&machine), Vocabulary::new(&mut rng, &machine));
        let ctl = Ctl::EF(vocabulary.formula_around(&mut rng, "AG").into());
        let Some(graph) = Graph::explore(&machine, &ctl, false) else { continue };
        let formula = ctl.to_formula();
        let Ctl::EF(goal) = &ctl else { continue };
        if let Some(run) = Checker::new(&wiring, &[&formula], &Options::default()).unwrap().witness(&formula).unwrap() {
            assert_eq!(Some(steps(&machine, &run)), graph.fewest_steps_to(goal), "seed {seed}: {ctl:?}");
            compared += usize::from(!run.moves.is_empty());
        }
    }
    assert!(compared > 30, "too few cases: {compared}");
}

#[test]
fn crowding_names_every_place_that_can_hold_two_tokens() {
    let mut crowded_places = 0;
    for (seed, _, machine, _) in cases() {
        let Some(graph) = Graph::explore(&machine, &Ctl::True, false) else { continue };
        let counted: Vec<PlaceId> = (0..machine.places.len()).map(PlaceId::new).collect();
        let (wiring, options) = (Wiring::new(&machine), Options { counted: counted.clone(), ..Options::default() });
        let mut checker = Checker::new(&wiring, &[], &options).unwrap();
        while !checker.is_complete() {
            checker.widen().unwrap();
        }
        let suspects = checker.crowding().unwrap();
        for place in counted.into_iter().filter(|&place| graph.holds(&Ctl::EF(Ctl::Crowded(place).into()))) {
            assert!(suspects.contains(&place), "seed {seed}: {place:?}");
            crowded_places += 1;
        }
    }
    assert!(crowded_places > 100, "too few cases: {crowded_places}");
}

#[test]
fn an_unbounded_machine_gets_the_answers_that_a_finite_part_proves_and_no_other() {
    let (machine, [pump, drain]) = random::pump();
    let wiring = Wiring::new(&machine);
    let answer = |ctl: Ctl| {
        let formula = ctl.to_formula();
        Checker::new(&wiring, &[&formula], &Options::default()).unwrap().holds(&formula)
    };
    let happens = |id| Box::new(Ctl::Now(abide::ctl::Event::of_moves([id])));
    assert_eq!(answer(Ctl::EF(happens(drain))), Ok(true));
    let only_after_pump = Ctl::AW(Ctl::Not(happens(drain)).into(), happens(pump));
    assert_eq!(answer(only_after_pump), Ok(true));
    assert_eq!(answer(Ctl::AG(Ctl::EF(happens(drain)).into())), Err(Limit::Tokens(63)));
}

#[test]
fn a_limit_on_nodes_is_reported_and_gives_no_answer() {
    let (machine, [_, drain]) = random::pump();
    let (wiring, formula) = (Wiring::new(&machine), abide::ctl::Event::of_moves([drain]).now().ef());
    let mut options = Options::default();
    options.limits.nodes = 2;
    assert_eq!(Checker::new(&wiring, &[&formula], &options).err(), Some(Limit::Nodes(2)));
}
