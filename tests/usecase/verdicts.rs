//! Runs `verdicts.txt`: a violation must not hide behind a wording or a layout, and a plain one must not raise a doubt.

use std::path::PathBuf;

use abide::analysis::Analysis;
use abide::finding::Verdict;
use abide::model::{Input, Model};
use abide::rules;
use abide::source::Source;

const OPENING: &str = "# UC1 Join\n\nPrimary actor: Customer\n\n## Main flow\n\n";
const SENTENCES: [(&str, &str); 4] = [
    ("NOTICE", "The system tells the customer the purpose of use"),
    ("ENTRY", "The customer enters her address"),
    ("CONSENT", "The customer gives consent"),
    ("SALE", "The system sends the customer's address to an advertiser"),
];

fn analysis(rule: &str) -> Analysis {
    let mut analysis = Analysis::default();
    let source = Source::new("test.rules", format!("regulation test\nrule r {{ {rule} }}"));
    analysis.regulations.push(rules::parse(&source, &analysis.dictionary).unwrap());
    analysis
}

fn verdict(analysis: &Analysis, model: &str) -> &'static str {
    let model = SENTENCES.iter().fold(model.to_owned(), |model, (name, sentence)| model.replace(name, sentence));
    let opening = if model.starts_with('#') { "" } else { OPENING };
    let text = format!("{opening}{}\n", model.replace(" // ", "\n\n").replace(" / ", "\n"));
    let input = Input { path: PathBuf::from("model.md"), named: true, group: None };
    let report = analysis.check(&Model::read_all(&[input], &|_| Ok(text.clone().into())));
    match report.models[0].results[0].verdict {
        Verdict::Violation => "fails",
        Verdict::NeedsReview => "asks",
        Verdict::Satisfied | Verdict::Excepted | Verdict::NotTriggered => "passes",
        _ => "is undecided",
    }
}

#[test]
fn each_model_gets_its_verdict() {
    let (mut rule, mut wrong) = (Analysis::default(), Vec::new());
    for line in include_str!("verdicts.txt").lines().filter(|line| !line.is_empty() && !line.trim().starts_with('#')) {
        match line.strip_prefix("  ").and_then(|case| case.split_once(": ")) {
            None => rule = analysis(line),
            Some((expected, model)) => {
                let found = verdict(&rule, model);
                wrong.extend((found != expected).then(|| format!("{line}\n    but it {found}")));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
