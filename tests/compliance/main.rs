//! Rules against models: what each form of rule means, what the findings say, and how rule files are checked.

#![expect(clippy::unwrap_used, clippy::panic, reason = "a test helper that fails should stop the test")]

mod authoring;
mod commands;
mod deadlines;
mod faults;
mod findings;
mod flows;
mod guesses;
mod harness;
mod hints;
mod lists;
mod manual;
mod meaning;
#[path = "../bpmn/notation.rs"]
#[expect(dead_code, reason = "shared with the BPMN tests, which use the rest")]
mod notation;
mod nuances;
mod provisions;
mod shortcuts;
mod timed_runs;
mod words;
