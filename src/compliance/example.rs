//! Runs the examples inside rule files.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Options, Subject, Understanding, check};
use crate::diagnostic::Diagnostic;
use crate::finding::CheckResult;
use crate::model::{Built, Input, Load, Model};
use crate::rules::{Example, Regulation, Sample};
use crate::source::Location;
use crate::terms::{Answers, LazyDictionary};
use crate::variables;

/// The results of the example's rules, gravest first. The project's facts and saved answers play no part.
pub fn try_example(
    regulation: &Regulation,
    example: &Example,
    dictionary: &LazyDictionary,
    load: Load<'_>,
) -> Result<Vec<CheckResult>, Vec<Diagnostic>> {
    if example.rules.is_empty() {
        let fault = Diagnostic::at(example.location.clone(), "no rule that is in force is left for this example");
        return Err(vec![fault.with_help("remove it")]);
    }
    let input = |path| [Input { path, named: true, group: None }];
    let (models, added_lines) = match &example.sample {
        Sample::File(path) => (Model::read_all(&input(path.clone()), load), None),
        Sample::Text(text) => {
            let (document, added) = as_use_case(text);
            (Model::read_all(&input(PathBuf::from("example.md")), &|_| Ok(document.clone().into_bytes())), Some(added))
        }
    };
    let in_rule_file = |faults: Vec<Diagnostic>| {
        let relocate = |fault: Diagnostic| {
            let line = match (&fault.location, added_lines) {
                (Some(_), None) => return fault,
                (Some(place), Some(added)) => place.line.saturating_sub(1 + added),
                (None, _) => 0,
            };
            Diagnostic {
                location: Some(Location { line: example.location.line + line, ..example.location.clone() }),
                ..fault
            }
        };
        faults.into_iter().map(relocate).collect_vec()
    };
    let model = match models.first() {
        Some(model) if model.faults.is_empty() => model,
        Some(model) => return Err(in_rule_file(model.faults.clone())),
        None => return Err(in_rule_file(vec![Diagnostic::new("this example holds no model")])),
    };
    let answers = Answers::default();
    let callees = Model::callees(&models);
    let mut built = model.build(&callees, Default::default(), dictionary, &answers).map_err(in_rule_file)?;
    variables::show_to_rules(model, &mut built, &callees, &Default::default())
        .map_err(|fault| in_rule_file(vec![fault]))?;
    let Built { machine, cast, .. } = built;
    let frames = Understanding::frames(&machine, true);
    let understanding =
        Understanding::new(machine, &cast, regulation.dictionary(dictionary), &answers, frames.as_deref())?;
    let subject = Subject::new(&understanding);

    let mut setting = regulation.clone();
    for (at, fact) in setting.facts.iter_mut().enumerate() {
        fact.setting = example.given.iter().find(|given| given.0 == at).map(|given| given.1);
    }
    let rules = regulation.rules.iter().filter(|rule| example.rules.contains(&rule.name));
    Ok(rules
        .map(|rule| check(&subject, &setting, rule, Options::default()))
        .sorted_by_key(|result| result.verdict)
        .collect())
}

/// The text as a use case document, and how many lines were put before it. Plain sentences become a main flow, and
/// numbered steps get the title and the heading that they lack.
fn as_use_case(text: &str) -> (String, u32) {
    let lines = text.lines().map(str::to_owned).collect_vec();
    let starts_with = |line: &str, words: &[&str]| words.iter().any(|word| line.to_lowercase().starts_with(word));
    let is_first_step = |line: &String| starts_with(line, &["1. ", "1) "]);

    let has_title =
        lines.iter().find(|line| !line.is_empty()).is_some_and(|line| starts_with(line, &["#", "use case"]));
    let mut document = Vec::from_iter((!has_title).then(|| "# Use case: Example".to_owned()));
    if !lines.iter().any(is_first_step) {
        let sentences =
            lines.iter().flat_map(|line| line.split_inclusive(". ")).map(str::trim).filter(|it| !it.is_empty());
        let (fields, steps): (Vec<_>, Vec<_>) =
            sentences.partition(|it| starts_with(it, &["precondition:", "postcondition:"]));
        document.extend(fields.iter().map(|field| format!("\n{field}")));
        document.push("\nMain flow:\n".to_owned());
        document.extend(steps.iter().enumerate().map(|(at, step)| format!("{}. {step}", at + 1)));
        return (document.join("\n"), u32::MAX - 1);
    }
    let is_heading =
        |line: &String| starts_with(line.trim_start_matches(['#', '*', ' ']), &["main ", "basic ", "normal "]);
    let (mut is_headed, mut added) = (false, u32::from(!has_title));
    for line in lines {
        is_headed = is_heading(&line)
            || is_headed && !starts_with(line.trim_start_matches(['#', ' ']), &["use case"]) && !line.starts_with("# ");
        if is_first_step(&line) && !std::mem::replace(&mut is_headed, true) {
            document.push("\nMain flow:".to_owned());
            added += 2;
        }
        document.push(line);
    }
    (document.join("\n"), added)
}
