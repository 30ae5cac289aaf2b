//! `abide completions` and `abide man`

use std::fs;
use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Failure, output};
use crate::diagnostic::Diagnostic;
use crate::report::Outcome;

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  abide completions bash > ~/.local/share/bash-completion/completions/abide
  abide completions fish > ~/.config/fish/completions/abide.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  abide man ~/.local/share/man/man1";

#[derive(clap::Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct Completions {
    shell: Shell,
}

#[derive(clap::Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct Pages {
    /// Where abide.1 and a page for each command go
    folder: PathBuf,
}

impl Completions {
    pub fn run(&self) -> Result<Outcome, Failure> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), env!("CARGO_PKG_NAME"), &mut script);
        output::emit(&String::from_utf8_lossy(&script), None)?;
        Ok(Outcome::Clean)
    }
}

impl Pages {
    pub fn run(&self) -> Result<Outcome, Failure> {
        fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(Arguments::command(), &self.folder))
            .map_err(|error| Diagnostic::new(format!("{} cannot be written: {error}", self.folder.display())))?;
        Ok(Outcome::Clean)
    }
}
