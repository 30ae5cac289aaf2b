//! `abide frames`

use itertools::Itertools;

use super::options::Format;
use super::{Failure, output};
use crate::diagnostic::Diagnostic;
use crate::files::load_standard_input;
use crate::language::{self, Form, Reading, Wording};
use crate::report::Outcome;
use crate::report::terminal::Plain;
use crate::source::Source;

const EXAMPLES: &str = "\
Examples:
  abide frames \"The clerk faxes the passport to an agency\"
  abide frames --label \"Refund approved by supervisor\"";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// One sentence [default: each line of standard input]
    text: Option<String>,
    /// Read BPMN labels, such as "Scan invoice", instead of sentences
    #[arg(long)]
    label: bool,
    /// How to print it
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<Outcome, Failure> {
    let input = match &arguments.text {
        Some(text) => Source::new("the argument", text.split_whitespace().join(" ") + "\n"),
        None => {
            let bytes = load_standard_input().map_err(|error| Diagnostic::unreadable("standard input", &error))?;
            Source::decode("standard input", &bytes)?
        }
    };
    let form = if arguments.label { Form::Activity } else { Form::Sentence };
    let mut output = String::new();
    for line in input.text().lines() {
        let reading =
            language::read(&Wording { text: line.trim().to_owned(), form: form.clone(), ..Wording::default() });
        output += &match arguments.format {
            Format::Text => Plain(describe(&reading)).to_string(),
            Format::Json => serde_json::to_string(&reading).map_err(|error| Diagnostic::new(error.to_string()))?,
        };
        output.push('\n');
    }
    output::emit(&output, None)?;
    Ok(Outcome::Clean)
}

fn describe(reading: &Reading) -> String {
    let main = reading.frames.iter().chain(&reading.states).map(ToString::to_string);
    let subordinate = reading
        .subordinate
        .iter()
        .map(|clause| format!("{:?}: ", clause.link).to_lowercase() + &clause.frame.to_string());
    match main.chain(subordinate).join("; ") {
        _ if reading.unread => "(not read)".to_owned(),
        text if text.is_empty() => "(no act)".to_owned(),
        text => text,
    }
}
