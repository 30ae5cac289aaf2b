//! Checks one rule against one model, both written in short form.
//!
//! In a rule, `@A` is `step "A"`. A model is BPMN in the form of `notation`, or use cases with `|` for each line
//! break. A use case may leave out its title, and the heading of its main flow.

use std::path::PathBuf;

use abide::analysis::Analysis;
use abide::finding::{CheckResult, Verdict};
use abide::model::{Input, Model};
use abide::report::Report;
use abide::rules;
use abide::source::Source;

use crate::notation;

/// What is shown, the body of a rule, and models with their verdicts.
pub type Case = (&'static str, &'static str, &'static [(Verdict, &'static str)]);

pub fn assert_verdicts(cases: &[Case]) {
    let mut wrong = Vec::new();
    for (topic, rule, models) in cases {
        let analysis = analysis(rule);
        for (expected, model) in *models {
            let result = first(report(&analysis, model));
            if result.verdict != *expected {
                let said: Vec<_> = result.findings.iter().map(|it| (&it.message, &it.questions)).collect();
                wrong.push(format!("{topic}: {model}\n  is {}, not {expected}: {said:?}", result.verdict));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub fn check(rule: &str, model: &str) -> CheckResult {
    first(report(&analysis(rule), model))
}

pub fn first(mut report: Report) -> CheckResult {
    report.models.remove(0).results.remove(0)
}

/// A text with braces is a file without its first line; any other is the body of one rule.
pub fn rule_file(rules: &str) -> Source {
    let rules = if rules.contains('{') { rules.to_owned() } else { format!("rule r {{ {rules} }}") };
    let mut pieces = rules.split('@');
    let mut text = format!("regulation test\n{}", pieces.next().unwrap());
    for piece in pieces {
        let (name, rest) = piece.split_at(piece.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(piece.len()));
        text += &format!("step \"{name}\"{rest}");
    }
    Source::new("test.rules", text)
}

pub fn analysis(rules: &str) -> Analysis {
    let mut analysis = Analysis::default();
    let regulation = rules::parse(&rule_file(rules), &analysis.dictionary);
    analysis.regulations.push(regulation.unwrap_or_else(|faults| panic!("{rules}: {}", faults[0])));
    analysis
}

pub fn report(analysis: &Analysis, model: &str) -> Report {
    if model.contains(" > ") {
        report_on(analysis, "model.bpmn", &notation::xml(model))
    } else {
        report_on(analysis, "model.md", &use_cases(model))
    }
}

pub fn report_on(analysis: &Analysis, name: &str, text: &str) -> Report {
    let input = Input { path: PathBuf::from(name), named: true, group: None };
    let report = analysis.check(&Model::read_all(&[input], &|_| Ok(text.into())));
    assert_eq!(report.models[0].faults, [], "{text}");
    report
}

fn use_cases(model: &str) -> String {
    let title = if model.starts_with('#') { "" } else { "# Use case: Serve\n" };
    let line = |line: &str| match line.trim() {
        first if first.starts_with("1. ") => format!("\nMain flow:\n\n{first}\n"),
        heading if heading.ends_with(':') || heading.starts_with('#') => format!("\n{heading}\n\n"),
        other => format!("{other}\n"),
    };
    title.to_owned() + &model.split('|').map(line).collect::<String>()
}
