//! Runs the files in `cases/`.
//!
//! A line at the margin is a pattern, perhaps followed by `given NAME=VALUE`. Each indented line under it is a small
//! model, and says whether its last step matches: `yes` (certainly), `maybe` or `no`.

use std::fs;
use std::path::Path;

use abide::terms::{Bindings, Entity};

use crate::model::{SHIPPED, meaning, try_pattern};

/// Describes the failure, if the case fails.
fn run(heading: &str, case: &str) -> Option<String> {
    let (pattern, given) = heading.split_once(" given ").unwrap_or((heading, ""));
    let pattern = try_pattern(&SHIPPED, pattern).unwrap();
    let given = given.split_once('=').map(|(name, value)| (name.to_owned(), Entity(value.to_owned())));
    let (expected, model) = case.trim().split_once(": ").unwrap();
    let (meaning, last) = (meaning(model), model.matches(" / ").count());
    let mut found = meaning.matches(&pattern, &Bindings::from_iter(given));
    found.retain(|found| found.step == last);
    let surest = found.iter().min_by_key(|found| found.doubts.len());
    let verdict = surest.map_or("no", |found| if found.doubts.is_empty() { "yes" } else { "maybe" });
    let doubts = surest.iter().flat_map(|found| &found.doubts).map(|doubt| doubt.english()).collect::<Vec<_>>();
    (verdict != expected)
        .then(|| format!("{heading}\n{case}\n  got {verdict}: {:?} {doubts:?}", meaning.describe(last)))
}

#[test]
fn each_step_matches_as_its_case_says() {
    let (mut count, mut failures) = (0, Vec::new());
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/terms/cases")).unwrap() {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let mut heading = "";
        for line in text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#')) {
            if line.starts_with(' ') {
                count += 1;
                failures.extend(run(heading, line));
            } else {
                heading = line;
            }
        }
    }
    assert!(count > 0);
    assert!(failures.is_empty(), "{}\n\n{} of {count} cases fail", failures.join("\n"), failures.len());
}
