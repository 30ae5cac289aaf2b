//! Where results, errors and warnings go.

use std::io::{self, Write};
use std::path::Path;

use clap::ValueEnum;
use itertools::Itertools;

use super::interrupt::postponed;
use crate::diagnostic::Diagnostic;
use crate::files::{identity, write_atomically};
use crate::model::Model;
use crate::project::kinds::{ends_in, is_setup};
use crate::report::terminal;

/// The format that a file's name promises, as `report.html` does.
pub fn format_of<T: ValueEnum>(file: Option<&Path>) -> Option<T> {
    T::from_str(file?.extension()?.to_str()?, true).ok()
}

/// A slip such as `-o order.bpmn` must not cost the user a model or a rule file.
pub fn spare_inputs(file: Option<&Path>, models: &[Model]) -> Result<(), Diagnostic> {
    let Some(file) = file.filter(|file| file.is_file()) else { return Ok(()) };
    let (target, mut read) = (identity(file), models.iter().flat_map(|model| &model.files));
    if ends_in(file, &["bpmn", "docx"]) || is_setup(file) || read.any(|name| identity(name.as_ref()) == target) {
        let message = format!("{} is an input, and would be overwritten", file.display());
        return Err(Diagnostic::new(message).with_help("name another file after -o"));
    }
    Ok(())
}

/// Writes text that may hold colours, to a file or to standard output.
pub fn emit_styled(text: &str, file: Option<&Path>) -> Result<(), Diagnostic> {
    match file {
        Some(_) => emit(&anstream::adapter::strip_str(text).to_string(), file),
        None => print(anstream::stdout(), text),
    }
}

pub fn emit(text: &str, file: Option<&Path>) -> Result<(), Diagnostic> {
    file.map_or_else(|| print(io::stdout(), text), |file| postponed(|| write_atomically(file, text.as_bytes())))
}

/// A reader that has seen enough and closed the pipe is no error.
fn print(mut stream: impl Write, text: &str) -> Result<(), Diagnostic> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("the output cannot be written: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn complain<'a>(faults: impl IntoIterator<Item = &'a Diagnostic>) {
    // If even this fails, the exit code is all that is left.
    let _ = print(anstream::stderr(), &faults.into_iter().map(terminal::diagnostic).join("\n"));
}

pub fn warn<'a>(faults: impl IntoIterator<Item = &'a Diagnostic>) {
    // The verdicts do not depend on it.
    let _ = print(anstream::stderr(), &faults.into_iter().map(terminal::warning).join("\n"));
}
