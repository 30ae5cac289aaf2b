//! `abide query`

use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use super::options::{Format, Overrides};
use super::{Failure, output, show};
use crate::job::{json, read_inputs};
use crate::model::{Input, Model};
use crate::query::{self, Published, Question};
use crate::report::{Forms, Outcome};
use crate::{bpmn, files, project};

const EXAMPLES: &str = "\
Examples:
  abide query order.bpmn
  abide query order.bpmn \"does Pack goods always run?\"
  abide query order.bpmn 'EF completed(\"Pack goods\")'

Exit codes: 0 yes, 1 no, 2 a wrong call or unreadable input, 3 it depends or a limit.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A BPMN file, a use case document, or a folder that holds one model and what it calls
    path: PathBuf,
    /// In plain words, or a CTL formula. Leave it out to see the forms, and the names that the model offers
    question: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    /// How to print it
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let question = (!arguments.question.is_empty()).then(|| Question::parse(&arguments.question.join(" ")));
    let question = match question.transpose() {
        Ok(question) => question,
        Err(fault) => {
            output::complain([&fault]);
            // If this fails, the exit code is all that is left.
            let _ = write!(anstream::stderr(), "\n{Forms}");
            return Ok(Outcome::Failed);
        }
    };
    let paths = [arguments.path];
    let mut settings = arguments.overrides.settings(&paths)?;
    settings.only.clear();
    settings.rules.clear();
    let (analysis, mut models) = (settings.analysis()?, read_inputs(&paths, &settings)?.1);
    let at = query::uncalled(&models).into_iter().exactly_one().or_else(|_| show::position_of(&paths[0], &models))?;
    if paths[0].is_file() && models[at].calls().next().is_some() {
        models.extend(neighbours(&paths[0]));
    }
    let (model, callees) = (&models[at], Model::callees(&models));

    let (format, files) = (arguments.format, &model.files[..]);
    let Some(question) = &question else {
        print(format, files, None, query::overview(model, &callees, &analysis)?)?;
        return Ok(Outcome::Clean);
    };
    let answer = query::answer(model, &callees, &analysis, question)?;
    print(format, files, Some(question), &answer)?;
    Ok(answer.outcome())
}

fn print<T: Serialize + ToString>(
    format: Format,
    files: &[String],
    question: Option<&Question>,
    content: T,
) -> Result<(), Failure> {
    Ok(match format {
        Format::Text => output::emit_styled(&content.to_string(), None),
        Format::Json => output::emit(&json(&Published::new(files, question, content))?, None),
    }?)
}

/// The diagrams beside a file. One that cannot be read is no callee, and the answer lists the call as not shown.
fn neighbours(file: &Path) -> Vec<Model> {
    let others = project::files_beside(file).into_iter().filter(|path| path != file && bpmn::is_candidate(path));
    Model::read_all(&others.map(|path| Input { path, named: false, group: None }).collect_vec(), &files::load)
}
