//! What makes large models quick to check changes no verdict.

use abide::compliance::{self, Options, Subject};
use abide::finding::Verdict;
use abide::machine::Callees;
use abide::model::{Built, Input, Model};
use fastrand::Rng;

use crate::harness::{analysis, check};

const RULES: [&str; 14] = [
    "when @A must @B",
    "when @A must @B first",
    "when @A must not @B",
    "when @A must not @B until @C",
    "when @A unless once @C must @B",
    "when @A and once @B must not @C",
    "when @A may @B",
    "when @A and once @B must @B first",
    "when @A and (once @B or once @C) must @B first",
    "when @A must allow @B",
    "when @A and once @C must allow @B",
    "when @A unless once @B since @C must @C",
    "when @A and once @B must @C",
    "when @A and once @B since @C must not @B",
];

/// Five use cases of a few steps, most of which need one or two of the earlier ones, and five that only make it many.
fn linked(rng: &mut Rng) -> String {
    let use_case = |at: usize| {
        let mut text = format!("# UC{at} Serve {at}\n\nPreconditions:\n\n");
        for _ in 0..rng.usize(0..3).min(at) {
            text += &format!("- Stage {} is done.\n", rng.usize(0..at) / 2);
        }
        let mut step = || ["A", "B", "C", "D", "D", "D"][rng.usize(..6)];
        text += &format!("\nMain flow:\n\n1. {}\n2. {}\n\n", step(), step());
        text += &format!("Extensions:\n\n- 2a. It fails.\n  - 2a1. {}\n  - 2a2. The use case ends.\n\n", step());
        text + &format!("Postcondition: Stage {} is done.\n\n", at / 2)
    };
    let idle = (5..10).map(|at| format!("# UC{at} Idle {at}\n\nMain flow:\n\n1. D\n\n"));
    (0..5).map(use_case).chain(idle).collect()
}

#[test]
fn bracketing_many_use_cases_gives_the_findings_of_checking_them_together() {
    let (analyses, mut verdicts) = (RULES.map(analysis), Vec::new());
    for seed in 0..std::env::var("ABIDE_CASES").map_or(56, |count| count.parse().unwrap()) {
        let (text, analysis) = (linked(&mut Rng::with_seed(seed)), &analyses[seed as usize % RULES.len()]);
        let input = Input { path: "model.md".into(), named: true, group: None };
        let models = Model::read_all(&[input], &|_| Ok(text.clone().into()));
        let Built { machine, cast, .. } = analysis.build(&models[0], &Callees::new([])).unwrap();
        let mut understanding = analysis.understand(machine, &cast, false).unwrap();
        assert!(understanding.unconditional.is_some());
        let [quick, plain] = [(); 2].map(|()| {
            let (regulation, rule) = analysis.rules().next().unwrap();
            let options = Options { all_findings: true, ..Options::default() };
            let result = compliance::check(&Subject::new(&understanding), regulation, rule, options);
            understanding.unconditional = None;
            let mut steps: Vec<_> = result.findings.into_iter().map(|finding| finding.element).collect();
            steps.sort();
            (result.verdict, steps)
        });
        assert_eq!(quick, plain, "seed {seed}:\n{text}");
        verdicts.push(quick.0);
    }
    assert!(verdicts.contains(&Verdict::Violation) && verdicts.iter().any(|&it| it != Verdict::Violation));
}

#[test]
fn one_failing_trigger_among_many_is_found_wherever_it_stands() {
    for lacking in [0, 7, 8, 29] {
        let steps = (0..30).flat_map(|at| if at == lacking { ["D", "A", "C"] } else { ["B", "A", "C"] });
        let model: Vec<_> = steps.enumerate().map(|(at, step)| format!("{}. {step}", at + 1)).collect();
        let result = check("when @A must once @B since @C first", &model.join("|"));
        let lengths: Vec<_> =
            result.findings.iter().map(|it| it.trace.iter().filter(|it| it.label == "A").count()).collect();
        assert_eq!((result.verdict, lengths), (Verdict::Violation, vec![lacking + 1]));
    }
}

#[test]
#[rustfmt::skip]
fn what_lies_beyond_a_shortcut_still_counts() {
    let idle: String = (3..12).map(|at| format!("# UC{at} Idle {at} | 1. D | ")).collect();
    let cases = [
        // The quickest provider of the precondition does B, but another does not.
        (Verdict::Violation, "when @A must @B first", "# UC0 Quick | 1. B | Postcondition: Stage 1 is done. \
            | # UC1 Slow | 1. D | 2. D | 3. D | Postcondition: Stage 1 is done. | # UC2 Last | Precondition: Stage 1 is done. | 1. A"),
        (Verdict::Satisfied, "when @A must @B first", "# UC0 First | 1. B | Postcondition: Stage 1 is done. \
            | # UC2 Last | Precondition: Stage 1 is done. | 1. A"),
        // What is possible depends on use cases that the trigger does not need.
        (Verdict::Satisfied, "when @A must allow @B", "# UC0 Give | 1. A | # UC1 Ask | 1. B"),
        (Verdict::Violation, "when @A must allow @B", "# UC0 Give | 1. A | # UC1 Ask | Precondition: Stage 1 is done. | 1. B \
            | # UC2 Stuck | 1. D | 2. The use case ends in failure. | Postcondition: Stage 1 is done."),
        (Verdict::Violation, "when @A must once @B since @C first", "# UC0 Agree | 1. B | 2. A | # UC1 Withdraw | Precondition: Stage 1 is done. | 1. C \
            | # UC2 Again | Precondition: Stage 1 is done. | 1. A | # UC12 Join | 1. B | Postcondition: Stage 1 is done."),
    ];
    for (verdict, rule, model) in cases {
        assert_eq!(check(rule, &format!("{idle}{model}")).verdict, verdict, "{rule}: {model}");
    }
}

#[test]
fn a_doubtful_step_counts_however_many_others_come_before_it() {
    let unread = |at: usize| format!("{at}. Der Kunde nennt seine Anschrift zum {at}. Mal.");
    let before = (1..=6).map(unread).collect::<Vec<_>>().join("|");
    let rule = "when @A must not erase(_, personal information)";
    assert_eq!(check(rule, &format!("{before} | 7. A | 8. D")).verdict, Verdict::Satisfied);
    assert_eq!(check(rule, &format!("{before} | 7. A | {}", unread(8))).verdict, Verdict::NeedsReview);
    let rule = "when get(_, personal information) must not @B";
    let rest = "1. The clerk opens the door. | 2. The clerk shuts the door.";
    let other = format!("# UC1 Other | {before} | # UC2 Own | {rest} | # UC3 Last | {} | 2. B", unread(1));
    assert_eq!(check(rule, &other).verdict, Verdict::NeedsReview);
}

#[test]
fn a_model_in_another_language_is_asked_about() {
    let steps: Vec<_> = (1..=12).map(|at| format!("{at}. Der Kunde nennt seine Anschrift zum {at}. Mal.")).collect();
    let result = check("when get(_, personal information) must @B", &steps.join("|"));
    assert_eq!((result.verdict, result.findings.len()), (Verdict::NeedsReview, 2));
    assert!(result.findings[0].message.contains("11 other steps could not be read"), "{}", result.findings[0].message);
}

#[test]
fn a_large_model_is_asked_about_before_a_rule_that_may_not_apply_is_checked() {
    let task = |at, step: usize| format!("T{at}x{step}[name={}] > ", ["A", "B"][step % 2]);
    let branch = |at| format!("and1 > {} and2 ", (0..25).map(|step| task(at, step)).collect::<String>());
    let branches: String = (0..10).map(branch).collect();
    let model = format!("start > Z[name=Collect_the_customer's_fingerprnt] > {branches} and2 > end");
    let result = check("when get(_, personal information) must not @A until @B", &model);
    assert_eq!(result.verdict, Verdict::NeedsReview);
    let finding = &result.findings[0];
    assert!(finding.message.contains("The model is large") && !finding.questions.is_empty(), "{finding:?}");
}
