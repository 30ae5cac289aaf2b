//! The language server, as an editor meets it: the real program, and the real protocol.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a failed unwrap is a failed test")]

mod completion;
mod editor;
mod grammar;
mod models;
mod navigation;
mod protocol;
mod rule_files;

const SETTINGS: &str = "rules = [\"house.rules\"]\n";

const HOUSE: &str = r#"regulation house "House rules"

rule approve-first article "4" {
  summary "An invoice is paid only after it has been approved."
  when pay(business, invoice)
  must approve(business, invoice) first
}
"#;

const UNAPPROVED: &str = "\
# Use case: Pay

Main flow:

1. The clerk receives an invoice.
2. The clerk pays the invoice.
";

fn approved() -> String {
    UNAPPROVED.replace("clerk receives", "manager approves")
}
