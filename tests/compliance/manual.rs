//! The examples of the reference and of the tutorial.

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

#[test]
fn the_tutorial_prints_what_it_says() {
    let folder = tempfile::tempdir().unwrap();
    for (kind, file, text) in blocks(include_str!("../../docs/tutorial.md")) {
        if kind != "console" {
            fs::write(folder.path().join(file), text).unwrap();
            continue;
        }
        let mut lines = text.lines();
        let pieces = lines.next().unwrap().strip_prefix("$ abide ").unwrap().split('"').enumerate();
        let arguments =
            pieces.flat_map(|(at, piece)| if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() });
        let (_, said) = abide(folder.path(), &arguments.collect::<Vec<_>>());
        for line in lines {
            assert!(said.lines().any(|printed| printed == line), "'{line}' is not in:\n{said}");
        }
    }
    let model = folder.path().join("pay.md");
    fs::write(&model, fs::read_to_string(&model).unwrap().replace("Resume at step 3", "Resume at step 2")).unwrap();
    assert_eq!(abide(folder.path(), &["check"]).0, 0);
}
