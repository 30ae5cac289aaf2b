//! `abide serve`. Each test starts a server of its own on loopback, in a folder of its own.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed unwrap is a failed test")]

mod client;
mod confinement;
mod description;
mod editing;
#[allow(dead_code, reason = "only its XML is used here")]
#[path = "../bpmn/notation.rs"]
mod notation;
mod refusals;
mod service;
mod workbench;

use itertools::Itertools;

const HOUSE: &str = r#"regulation house "House rules"
rule approve-first {
  when pay(business, invoice)
  must approve(business, invoice) first
}
"#;
const SETTINGS: &str = "rules = [\"house.rules\"]\n";
const APPROVE_FIRST: &str = "house/approve-first";

const RECEIVES: &str = "The clerk receives an invoice.";
const APPROVES: &str = "The manager approves the invoice.";
const PAYS: &str = "The clerk pays the invoice.";

const SOUND: &str = "start > A > B > end";
const STUCK: &str = "start > xor1 > A > and1 > end  xor1 > B > and1";

fn use_case(steps: &[&str]) -> String {
    let steps = steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}\n"));
    format!("# Use case: Pay\n\nMain flow:\n\n{}", steps.format(""))
}

/// A project with one violation.
fn unapproved() -> client::Served {
    let pay = use_case(&[RECEIVES, PAYS]);
    client::Served::start(&[("abide.toml", SETTINGS), ("house.rules", HOUSE), ("pay.md", &pay)], &[])
}
