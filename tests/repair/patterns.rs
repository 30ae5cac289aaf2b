//! Patterns are found exactly in unsound graphs, meet their definitions, and read well.

use abide::finding::{Finding, PatternKind, Verdict};
use abide::soundness::patterns::flaws;
use fastrand::Rng;

use crate::definitions::validate;
use crate::workflow::{Kind, Workflow};
use crate::{models, notation, soundness};

/// The findings that have a pattern, each with its check.
fn explained(model: &str) -> Vec<(String, Finding)> {
    let mut report = soundness().check(&models("model.bpmn", notation::xml(model).as_bytes()));
    let results = report.models.remove(0).results.into_iter();
    let findings = results.flat_map(|result| result.findings.into_iter().map(move |one| (result.check.clone(), one)));
    findings.filter(|(_, finding)| finding.pattern.is_some()).collect()
}

#[test]
fn a_pattern_shows_exactly_when_enumeration_says_unsound() {
    let (mut sound, mut kinds) = (0, [0; 3]);
    for seed in 0..2000 {
        let model = Workflow::random(&mut Rng::with_seed(seed));
        let Some(is_sound) = model.is_sound() else { continue };
        let found = flaws(&notation::document(&model.notation()));
        assert_eq!(found.is_empty(), is_sound, "seed {seed}:\n{}", model.notation());
        found.iter().for_each(validate);
        found.iter().for_each(|flaw| kinds[flaw.shape.kind() as usize] += 1);
        sound += usize::from(is_sound);
    }
    assert!(sound > 500 && kinds.iter().all(|&count| count > 100), "{sound} sound, patterns {kinds:?}");
}

#[test]
fn one_slip_is_one_error_and_its_pattern_names_the_gateway() {
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let sound = Workflow::nested(&mut random, 3, 3);
        let mut model = sound.clone();
        model.slip(&mut random);
        let Some(slip) = (0..model.kinds.len()).find(|&node| model.kinds[node] != sound.kinds[node]) else { continue };
        let document = notation::document(&model.notation());
        let [flaw] = &flaws(&document)[..] else { panic!("seed {seed} has not exactly one flaw") };
        let owners = flaw.fragment.nodes.iter().map(|node| &document[node.owner.unwrap()].element.id[3..]);
        assert!(flaw.fragment.nodes.len() == 2 && { owners }.any(|number| number == slip.to_string()), "seed {seed}");
    }
}

#[test]
fn a_large_graph_without_fragments_is_diagnosed() {
    // Two parallel lanes of choices, tied together like a ladder.
    let mut model = Workflow::default();
    let start = model.add(Kind::Start, &[]);
    let mut lanes = [model.add(Kind::And, &[start]); 2];
    while model.kinds.len() < 5000 {
        let choice = model.add(Kind::Xor, &[lanes[0]]);
        let branches = [(); 2].map(|()| model.add(Kind::And, &[choice]));
        let [own, other] = [(); 2].map(|()| model.add(Kind::Xor, &branches));
        lanes = [own, model.add(Kind::And, &[lanes[1], other])];
    }
    let join = model.add(Kind::And, &lanes);
    model.add(Kind::End, &[join]);
    assert!(flaws(&notation::document(&model.notation())).is_empty());

    (model.kinds[602], model.kinds[4207]) = (Kind::And, Kind::Xor);
    let found = flaws(&notation::document(&model.notation()));
    found.iter().for_each(validate);
    assert!(!found.is_empty() && found[0].fragment.nodes.len() > 4000);
}

#[test]
fn findings_name_the_gateways_that_disagree() {
    use PatternKind::{AndXorHandle, EmptySiphon, XorAndHandle};
    let cases = [
        (
            "start > and1[name=Order_received] > A > xor1[name=Ready?] > Ship[name=Ship] > end  and1 > B > xor1",
            ("safeness", AndXorHandle, ["and1", "xor1"]),
            r#"The branches that split at "Order received" merge at "Ready?" without waiting, so "Ship" can run twice."#,
        ),
        (
            "start > Take[name=Take] > A > Ship[name=Ship] > end  Take > B > Ship",
            ("safeness", AndXorHandle, ["Take", "Ship"]),
            r#"The branches that split at "Take" merge at "Ship" without waiting, so "Ship" can run twice."#,
        ),
        (
            "start > Take[name=Take] > and1 > A > end[name=Done]  and1 > B > end",
            ("proper-completion", AndXorHandle, ["and1", "end"]),
            r#"The branches that split at the gateway after "Take" both run into "Done", so one instance can end there twice."#,
        ),
        (
            "start > xor1[name=Paid?] > A > and1 > Ship[name=Ship] > end  xor1 > B > and1",
            ("option-to-complete", XorAndHandle, ["xor1", "and1"]),
            r#""Paid?" takes only one of its branches, but the gateway before "Ship" waits for more than one, so the process can get stuck there."#,
        ),
        (
            "start > and1[name=Again] > A > xor1[name=Good?] > end  xor1 > Redo[name=Redo] > and1",
            ("option-to-complete", EmptySiphon, ["and1", "start"]),
            r#""Again" waits for the flow from "Redo", but no token can get there before one has passed "Again", so it waits for ever."#,
        ),
        (
            "start > and1[name=Go] > A > and2[name=Both] > end1  and1 > xor1[name=Valid?] > and2  xor1 > end2",
            ("option-to-complete", AndXorHandle, ["and1", "xor1"]),
            r#"One of the branches that split at "Go" can turn away at "Valid?", so "Both" can wait for ever."#,
        ),
        (
            "start > and1[name=Go] > A > and2[name=Both] > end1  and1 > B[name=Ask] > and2  on1[host=B,timer] > end2",
            ("option-to-complete", AndXorHandle, ["and1", "B"]),
            r#"One of the branches that split at "Go" can turn away at "Ask", so "Both" can wait for ever."#,
        ),
        (
            "start > xor1[name=Next] > and1[name=Go] > Mail[name=Mail] > end1  and1 > xor2 > xor1  xor2 > end2",
            ("safeness", AndXorHandle, ["and1", "xor1"]),
            r#""Go" starts another branch in every round of the loop through "Next", so "Mail" can run again before it has finished."#,
        ),
        (
            "start > or1 > C > or2 > end  or1 > sub1 { start2 > xor1[name=Paid?] > A > and1[name=Both] > end2  xor1 > and1 } > or2",
            ("option-to-complete", XorAndHandle, ["xor1", "and1"]),
            r#""Paid?" takes only one of its branches, but "Both" waits for more than one, so the process can get stuck there."#,
        ),
    ];
    for (model, (check, kind, first), message) in cases {
        let [(found_under, finding)] = &explained(model)[..] else { panic!("not one pattern in {model}") };
        let pattern = finding.pattern.as_ref().unwrap();
        assert_eq!((&found_under["soundness/".len()..], pattern.kind), (check, kind), "{model}");
        assert_eq!((&*finding.message, &pattern.elements[..2]), (message, &first.map(String::from)[..]));
        assert!(!finding.trace.is_empty());
    }
}

#[test]
fn separate_errors_are_reported_together() {
    let doubled = |n: usize| format!("and{n} > A{n} > xor{n}  and{n} > B{n} > xor{n}");
    let stuck = |n: usize| format!("xor{n} > A{n} > and{n}  xor{n} > B{n} > and{n}");
    let cases = [
        (format!("start > {} > {} > end", doubled(1), doubled(2)), [("safeness", "xor1"), ("safeness", "xor2")]),
        (
            format!("start > xor0 > {} > end1  xor0 > {} > end2", stuck(1), stuck(2)),
            [("option-to-complete", "and1"), ("option-to-complete", "and2")],
        ),
        (
            format!("start > {} > {} > end", stuck(1), doubled(2)),
            [("option-to-complete", "and1"), ("hidden-errors", "xor2")],
        ),
    ];
    for (model, expected) in cases {
        let found = explained(&model);
        let mut found: Vec<_> =
            found.iter().map(|(check, it)| (&check["soundness/".len()..], it.element.as_deref().unwrap())).collect();
        found.sort_by_key(|&(_, element)| element);
        assert_eq!(found, expected, "{model}");
    }
}

#[test]
fn a_pattern_that_does_no_harm_is_not_shown() {
    // The terminate event ends the branch that would wait for ever.
    let model = "start > and1 > A > and2 > end1  and1 > xor1 > and2  xor1 > end2[terminate]";
    assert_eq!(flaws(&notation::document(model)).len(), 1);
    let report = soundness().check(&models("model.bpmn", notation::xml(model).as_bytes()));
    assert!(report.results().all(|result| result.verdict == Verdict::Satisfied && result.findings.is_empty()));
}
