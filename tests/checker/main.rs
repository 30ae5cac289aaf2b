//! The symbolic checker against plain enumeration, on seeded random machines and formulas.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod explicit;
mod random;

use abide::ctl::{Checker, Event, Limit, Options, Run};
use abide::machine::{
    Coverage, Duty, Focus, Goal, Machine, Marking, Move, MoveId, PlaceId, PlaceKind, Search, Slice, StepKind, Survey,
    Wiring,
};
use explicit::{Ctl, Graph};
use fastrand::Rng;
use random::Vocabulary;

/// Set `ABIDE_CASES` for a longer run.
fn cases() -> impl Iterator<Item = (u64, Rng, Machine, Vocabulary)> {
    let count = std::env::var("ABIDE_CASES").map_or(150, |count| count.parse().unwrap());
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
            for (unreduced, symbolic) in [(false, false), (false, true), (true, seed % 2 == 0)] {
                let context = format!("seed {seed}, unreduced {unreduced}, symbolic {symbolic}: {true_ctl:?}");
                let options = Options { unreduced, symbolic, ..Options::default() };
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
    assert!(compared.iter().all(|&count| count > 200) && lassos > 8, "too few cases: {compared:?}, {lassos}");
}

#[test]
fn a_list_of_states_that_is_cut_short_gives_the_right_answer_or_none() {
    let mut answered = 0;
    for (seed, mut rng, machine, vocabulary) in cases() {
        let wiring = Wiring::new(&machine);
        for operator in random::OPERATORS {
            let ctl = vocabulary.formula_around(&mut rng, operator);
            let Some(graph) = Graph::explore(&machine, &ctl, false) else { break };
            let mut options = Options::default();
            options.limits.nodes = rng.usize(1..12);
            let formula = ctl.to_formula();
            let mut checker = Checker::new(&wiring, &[&formula], &options).unwrap();
            let is_cut_short = !checker.is_complete();
            let Ok(holds) = checker.holds(&formula) else { continue };
            assert_eq!(holds, graph.holds(&ctl), "seed {seed}: {ctl:?}");
            if let Ok(Some(run)) = checker.witness(&formula) {
                assert!(graph.shows(&run, &ctl), "seed {seed}: {run:?} does not show {ctl:?}");
            }
            answered += usize::from(is_cut_short);
        }
    }
    assert!(answered > 100, "too few cases: {answered}");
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
fn copies_of_a_flow_are_merged_and_no_answer_changes() {
    let mut places = 0;
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (machine, last, acts) = random::detours(&mut rng);
        let wiring = Wiring::new(&machine);
        let watched = acts.iter().map(|&id| (id, 1)).chain([(last, 2)]).collect();
        places += Slice::new(&wiring, &Focus { watched, ..Focus::default() }).net.places.len();
        let vocabulary = Vocabulary::of_events([Event::of_moves(acts), Event::of_moves([last])], &machine);
        for operator in ["EF", "AG", "EU", "AW", "due"] {
            let ctl = vocabulary.formula_around(&mut rng, operator);
            let (graph, formula) = (Graph::explore(&machine, &ctl, false).unwrap(), ctl.to_formula());
            let run = Checker::new(&wiring, &[&formula], &Options::default()).unwrap().witness(&formula).unwrap();
            assert_eq!(run.is_some(), graph.holds(&ctl), "seed {seed}: {ctl:?}");
            assert!(run.is_none_or(|run| graph.shows(&run, &ctl)), "seed {seed}: {ctl:?}");
        }
    }
    assert!(places < 40 * 12, "each copy still has places of its own: {places}");
}

#[test]
fn crowding_names_every_place_that_can_hold_two_tokens() {
    let mut crowded_places = 0;
    for (seed, _, machine, _) in cases() {
        let Some(graph) = Graph::explore(&machine, &Ctl::True, false) else { continue };
        let counted: Vec<PlaceId> = (0..machine.places.len()).map(PlaceId::new).collect();
        let options = Options { counted: counted.clone(), symbolic: seed % 2 == 0, ..Options::default() };
        let wiring = Wiring::new(&machine);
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
    assert!(crowded_places > 25, "too few cases: {crowded_places}");
}

#[test]
fn searches_with_stubborn_sets_agree_with_enumeration() {
    let mut complete = 0;
    for (seed, mut rng, machine, _) in cases() {
        let (id, wiring) = (MoveId::new(rng.usize(..machine.moves.len())), Wiring::new(&machine));
        let made = Ctl::Now(Event::of_moves([id]));
        let Some(graph) = Graph::explore(&machine, &made, false) else { continue };
        let places: Vec<PlaceId> = (0..machine.places.len()).map(PlaceId::new).collect();
        let sets = [0, 1].map(|_| rng.choose_multiple(places.iter().copied(), 2));
        let both = Ctl::And(Ctl::Occupied(sets[0].clone()).into(), Ctl::Occupied(sets[1].clone()).into());
        let crowded = places.iter().map(|&place| (Goal::Crowded(place), Ctl::Crowded(place)));
        let survey = Survey::new(&wiring, &places, &[&places], false, &|_| true);
        for (goal, state) in crowded.chain([(Goal::Made(id), made), (Goal::Both([&sets[0], &sets[1]]), both)]) {
            let reachable = Ctl::EF(state.into());
            match goal.search(&wiring, &|_| true) {
                Search::Found(moves, _) => {
                    assert!(graph.shows(&Run { moves, ..Run::default() }, &reachable), "seed {seed}")
                }
                other => {
                    assert!(matches!(other, Search::Unreachable) && !graph.holds(&reachable), "seed {seed}: {goal:?}")
                }
            }
            if let (Goal::Crowded(place), Coverage::Complete) = (goal, survey.coverage) {
                assert!(survey.suspects.contains(&place) || !graph.holds(&reachable), "seed {seed}: {place:?}");
            }
        }
        if survey.coverage == Coverage::Complete {
            let can_always_empty = Ctl::AG(Ctl::EF(Ctl::Not(Ctl::Occupied(places).into()).into()).into());
            assert_eq!(survey.standstills[0].is_none(), graph.holds(&can_always_empty), "seed {seed}");
            complete += 1;
        }
    }
    assert!(complete > 40, "too few cases: {complete}");
}

#[test]
fn an_unbounded_machine_gets_the_answers_that_a_finite_part_proves_and_no_other() {
    let (machine, [pump, drain]) = random::pump();
    let wiring = Wiring::new(&machine);
    let answer = |ctl: Ctl| {
        let formula = ctl.to_formula();
        Checker::new(&wiring, &[&formula], &Options::default()).unwrap().holds(&formula)
    };
    let happens = |id| Box::new(Ctl::Now(Event::of_moves([id])));
    assert_eq!(answer(Ctl::EF(happens(drain))), Ok(true));
    let only_after_pump = Ctl::AW(Ctl::Not(happens(drain)).into(), happens(pump));
    assert_eq!(answer(only_after_pump), Ok(true));
    assert_eq!(answer(Ctl::AG(Ctl::EF(happens(drain)).into())), Ok(true));
    let can_drain = Ctl::EF(Ctl::Not(Ctl::Occupied(machine[drain].takes.clone()).into()).into());
    assert_eq!(answer(Ctl::AG(Ctl::Or(happens(drain), can_drain.into()).into())), Err(Limit::Tokens(62)));
}

#[test]
fn a_limit_on_nodes_is_reported_and_gives_no_answer() {
    let (machine, [_, drain]) = random::pump();
    let (wiring, formula) = (Wiring::new(&machine), Event::of_moves([drain]).now().ef().ag());
    let mut options = Options::default();
    options.limits.nodes = 2;
    let mut checker = Checker::new(&wiring, &[&formula], &options).unwrap();
    assert_eq!(checker.holds(&formula), Err(Limit::Nodes(2)));
}

#[test]
fn a_move_that_is_bound_to_happen_stays_so_beside_an_optional_twin() {
    for duties in [[Duty::Bound, Duty::Optional], [Duty::Optional, Duty::Bound]] {
        let mut machine = Machine::default();
        let [from, to] = [1, 0].map(|tokens| machine.add_place("", PlaceKind::Flow, tokens));
        for duty in duties {
            machine.add_move(Move { takes: vec![from], gives: vec![to], duty, ..Move::default() });
        }
        let last = machine.add_move(Move { takes: vec![to], ..Move::default() });
        let (wiring, formula) = (Wiring::new(&machine), Event::of_moves([last]).now().due());
        assert_eq!(Checker::new(&wiring, &[&formula], &Options::default()).unwrap().holds(&formula), Ok(true));
    }
}
