//! The command line.

mod check;
mod fix;
mod frames;
mod init;
mod install;
mod interrupt;
mod options;
mod output;
mod progress;
mod query;
mod review;
mod rules;
mod serve;
mod show;
mod test;
mod threads;
mod waive;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Diagnostic;
use crate::files::Unwritten;
use crate::report::Outcome;

/// Checks use cases and BPMN processes against regulations, before anything is built.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  abide check docs/use-cases --rules appi
  abide check order.bpmn --rules house.rules -o report.html
  abide show order.bpmn --rules appi
  abide frames \"The user sends his personal information to the system\"

Exit codes: 0 nothing found, 1 a violation, 2 a wrong call or unreadable input, 3 a question or a limit.";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check files and folders
    Check(check::Arguments),
    /// Show how a model was understood, or export it
    Show(show::Arguments),
    /// Show the case frames of a sentence, or of each line of standard input
    Frames(frames::Arguments),
    /// Answer one question about a model, in plain words or CTL
    Query(query::Arguments),
    /// Answer the questions that verdicts depend on
    Review(review::Arguments),
    /// Print verified repairs as a diff, or write them
    Fix(fix::Arguments),
    /// Accept a violation for a time, with an owner and a reason
    Waive(waive::Arguments),
    /// List the regulations, or explain one or one of its rules
    Rules(rules::Arguments),
    /// Run the examples inside rule files
    Test(test::Arguments),
    /// Write abide.toml and a first rule file
    Init(init::Arguments),
    /// Serve a workbench for the browser, and a REST service
    Serve(serve::Arguments),
    /// Serve an editor over standard input and output, as a language server
    #[command(after_help = "Examples:\n  abide lsp\n\nAn editor starts this by itself, once it is given the command.")]
    Lsp {
        /// Changes nothing. Some editors always pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print the script that completes commands and options in a shell
    Completions(install::Completions),
    /// Write the manual pages
    Man(install::Pages),
}

/// Why a command could not do its job.
struct Failure(Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

impl From<Unwritten> for Failure {
    fn from(cause: Unwritten) -> Self {
        Diagnostic::from(cause).into()
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(faults: Vec<Diagnostic>) -> Self {
        Self(faults)
    }
}

pub fn run() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Check(arguments) => check::run(arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Frames(arguments) => frames::run(&arguments),
        Command::Query(arguments) => query::run(arguments),
        Command::Review(arguments) => review::run(arguments),
        Command::Fix(arguments) => fix::run(arguments),
        Command::Waive(arguments) => waive::run(arguments),
        Command::Rules(arguments) => rules::run(arguments),
        Command::Test(arguments) => test::run(arguments),
        Command::Init(arguments) => init::run(&arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Completions(arguments) => arguments.run(),
        Command::Man(arguments) => arguments.run(),
        Command::Lsp { .. } => return crate::lsp::serve(),
    };
    let outcome = outcome.unwrap_or_else(|Failure(faults)| {
        output::complain(&faults);
        Outcome::Failed
    });
    ExitCode::from(outcome.exit_code())
}
