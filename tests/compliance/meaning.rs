//! The forms of a rule, over steps that are named exactly.

use abide::finding::Verdict::{Excepted, NeedsReview, NonViolation, NotTriggered, Satisfied, Violation};

use crate::harness::{analysis, assert_verdicts, first, report};

const S_THEN_A: &str = "start > S > A > end";
const A_THEN_S: &str = "start > A > S > end";
const A_OR_B: &str = "start > S > xor1 > A > end  xor1 > B > end";
const ONLY_S: &str = "start > S > end";
const RETRY: &str = "start > S > xor1 > B > xor2 > A > end  xor2 > xor1";

#[test]
#[rustfmt::skip]
fn the_seven_forms() {
    assert_verdicts(&[
        ("obligation", "when @S must @A", &[
            (Satisfied, S_THEN_A), (Violation, A_OR_B), (Violation, A_THEN_S), (NotTriggered, "start > A > end"),
        ]),
        ("prohibition", "when @S must not @A", &[(Satisfied, A_THEN_S), (Violation, A_OR_B)]),
        ("permission", "when @S may @A", &[(Satisfied, A_OR_B), (NonViolation, A_THEN_S)]),
        ("exemption", "when @S need not @A", &[(Satisfied, A_OR_B), (NonViolation, S_THEN_A)]),
        ("right", "when @S must allow @A", &[(Satisfied, A_OR_B), (Violation, A_THEN_S)]),
        ("prior obligation", "when @S must @A first", &[
            (Satisfied, A_THEN_S),
            (Violation, S_THEN_A),
            (Violation, "start > and1 > A > and2 > end  and1 > S > and2"),
        ]),
        ("until", "when @S must not @A until @B", &[
            (Satisfied, "start > S > B > A > end"), (Satisfied, ONLY_S), (Violation, "start > B > S > A > B2 > end"),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn moments() {
    assert_verdicts(&[
        ("acts count strictly afterwards", "when @S must not @S", &[
            (Satisfied, ONLY_S), (Violation, "start > xor1 > S > xor2 > end  xor2 > xor1"),
        ]),
        ("no situation", "must @A", &[(Satisfied, S_THEN_A), (Violation, A_OR_B)]),
        ("no situation", "must not @A", &[(Satisfied, ONLY_S), (Violation, A_OR_B)]),
        ("each, in any order", "when @S must @A and @B", &[
            (Satisfied, "start > S > B > A > end"), (Satisfied, "start > S > A > B > end"), (Violation, A_OR_B),
        ]),
        ("either", "when @S must @A or @B", &[(Satisfied, A_OR_B), (Violation, A_THEN_S)]),
        ("not both", "when @S must not @A and @B", &[(Satisfied, A_OR_B), (Violation, "start > S > B > A > end")]),
        ("an act that no step matches", "when @S must @Missing", &[(Violation, S_THEN_A)]),
        ("an act that no step matches", "when @S must not @Missing", &[(Satisfied, S_THEN_A)]),
    ]);
}

#[test]
#[rustfmt::skip]
fn the_past() {
    assert_verdicts(&[
        ("once", "when @S and once @B must @A", &[
            (Violation, "start > B > S > end"), (Satisfied, "start > B > S > A > end"), (NotTriggered, A_OR_B),
        ]),
        ("a fact becomes true", "when once @B and once @S must @A", &[
            (Satisfied, "start > S > B > A > end"), (Violation, "start > S > A > B > end"),
        ]),
        ("unless", "when @S unless once @B must @A", &[
            (Excepted, "start > B > S > end"),
            (Violation, "start > S > B > end"),
            (Satisfied, "start > xor1 > B > xor2 > S > A > end  xor1 > xor2"),
        ]),
        ("since", "when @S unless once @B since @C must @A", &[
            (Excepted, "start > C > B > S > end"), (Violation, "start > B > C > S > end"),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn typed_formulas() {
    assert_verdicts(&[
        ("EX", "holds AG(@S -> EX @A)", &[(Satisfied, S_THEN_A), (Violation, "start > S > B > A > end")]),
        ("AX", "holds AG(@S -> AX not @A)", &[(Satisfied, "start > S > B > A > end"), (Violation, S_THEN_A)]),
        ("EF", "holds EF @A", &[(Satisfied, A_OR_B), (Violation, ONLY_S)]),
        ("AF is literal", "holds AF @A", &[(Satisfied, S_THEN_A), (Violation, A_OR_B), (Violation, RETRY)]),
        ("EG", "holds EG !@A", &[(Satisfied, A_OR_B), (Violation, S_THEN_A)]),
        ("AG", "holds AG ¬@A", &[(Satisfied, ONLY_S), (Violation, A_OR_B)]),
        ("EU", "holds E[not @B U @A]", &[(Satisfied, A_OR_B), (Violation, "start > B > A > end")]),
        ("AU", "holds A[not @A U @S]", &[(Satisfied, S_THEN_A), (Violation, A_THEN_S), (Violation, "start > B > end")]),
        ("AW", "holds A[not @A W @S]", &[(Satisfied, "start > B > end"), (Violation, A_THEN_S)]),
        ("EW", "holds E[not @A W @S]", &[(Satisfied, "start > B > end"), (Violation, A_THEN_S)]),
        ("iff", "holds EF @A <-> EF @B", &[(Satisfied, A_OR_B), (Satisfied, ONLY_S), (Violation, S_THEN_A)]),
    ]);
}

#[test]
#[rustfmt::skip]
fn loops_end() {
    assert_verdicts(&[("loops", "when @S must @A", &[
        (Satisfied, RETRY),
        (Violation, "start > S > xor0 > A > end  xor0 > xor1 > B > xor1"),
        (Violation, "start > S > xor1 > B > and1 > A > end  xor1 > C > and1"),
    ])]);
    let mut strict = analysis("when @S must @A");
    strict.options.strict_loops = true;
    assert_eq!(first(report(&strict, S_THEN_A)).verdict, Satisfied);
    let result = first(report(&strict, RETRY));
    assert_eq!(result.verdict, Violation);
    assert!(result.findings[0].trace.iter().flat_map(|step| &step.note).any(|note| note.contains("repeat for ever")));
}

#[test]
#[rustfmt::skip]
fn pools() {
    assert_verdicts(&[
        ("a pool launched by a message", "when @S must @A", &[
            (Satisfied, "poolX { start > S > send1 > end } poolY { start2[message] > A > end2 } send1 ~> start2"),
            (Violation, "poolX { start > S > xor1 > send1 > end  xor1 > end } poolY { start2[message] > A > end2 } \
                         send1 ~> start2"),
        ]),
        ("a black box", "when @S must @A", &[
            (NeedsReview, "poolX { start > S > receive1 > A > end } poolY  poolY ~> receive1"),
            (Satisfied, "poolX { start > S > A > receive1 > end } poolY  poolY ~> receive1"),
        ]),
        ("one case", "when @S must not @S", &[
            (Satisfied, "poolX { start[message] > S > end } poolY  poolY ~> start"),
        ]),
    ]);
}

#[test]
#[rustfmt::skip]
fn starting_and_completing() {
    const CUT_SHORT: &str = "start > S > A > end  on1[host=A,timer] > B > end";
    assert_verdicts(&[
        ("only completion discharges", "when @S must @A", &[
            (Violation, CUT_SHORT), (Satisfied, "start > S > A > end  on1[host=A,timer,keep] > B > end2"),
        ]),
        ("a start breaks a prohibition", "when @S must not @A and @B", &[(Violation, CUT_SHORT)]),
        ("a situation needs completion", "when @A must not @B", &[(Satisfied, CUT_SHORT)]),
        ("what comes first must be complete", "when @B must @A first", &[(Violation, CUT_SHORT)]),
    ]);
}
