//! Use case documents: how they are read, and the machines that they become.

#![cfg(test)]

mod headings;
mod kinds;
mod layouts;
mod linked;
mod places;
mod runs;
mod sentences;
mod verdicts;
mod word;

use abide::usecase::{self, Document};

fn read(name: &str, text: &str) -> Document {
    usecase::read(name, text.as_bytes()).unwrap()
}

fn outline(document: &Document) -> String {
    document.use_cases.iter().map(|use_case| format!("{use_case}\n")).collect()
}

/// An outline without the places of its use cases.
fn content(document: &Document) -> String {
    let outline = outline(document);
    let lines =
        outline.lines().map(|line| if line.starts_with("Use case") { line.rsplit_once(" (").unwrap().0 } else { line });
    lines.collect::<Vec<_>>().join("\n")
}
