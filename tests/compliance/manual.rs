//! The examples of the reference.

use std::fs;

use crate::commands::abide;

/// Each fenced block: its kind, the file that it names if any, and its text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| {
        let (opening, text) = block.split_once('\n').unwrap();
        let (kind, file) = opening.trim().split_once(' ').unwrap_or((opening.trim(), ""));
        (kind, file, text)
    })
}

#[test]
fn every_rule_of_the_reference_passes_its_examples() {
    let folder = tempfile::tempdir().unwrap();
    let mut wrong = Vec::new();
    for (_, _, text) in blocks(include_str!("../../docs/rules.md")).filter(|block| block.0 == "rules") {
        let header = if text.starts_with("regulation") { "" } else { "regulation shop\n" };
        fs::write(folder.path().join("shop.rules"), format!("{header}{text}")).unwrap();
        let (code, said) = abide(folder.path(), &["test", "shop.rules"]);
        wrong.extend((code != 0).then_some(said));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
