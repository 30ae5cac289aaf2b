//! `abide review`

use std::io::{self, IsTerminal};
use std::path::Path;

use itertools::Itertools;

use super::options::Run;
use super::{Failure, output};
use crate::diagnostic::{Diagnostic, nearest};
use crate::files::{Change, Unsaved};
use crate::job::read_inputs;
use crate::locale::Locale;
use crate::model::Model;
use crate::project::{Area, Settings};
use crate::report::Outcome;
use crate::report::terminal::{FAINT, Plain, STRONG};
use crate::source::{Location, Source};
use crate::terms::{Answers, Doubt};

const EXAMPLES: &str = "\
Examples:
  abide review docs/use-cases --rules gdpr
  abide review docs/use-cases --rules gdpr --yes 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    run: Run,
    /// Answer yes to a question, given by its number in the list or by its words
    #[arg(long, value_name = "QUESTION")]
    yes: Vec<String>,
    /// Answer no to a question
    #[arg(long, value_name = "QUESTION")]
    no: Vec<String>,
    /// Only list the open questions, even on a terminal
    #[arg(long)]
    list: bool,
    /// The language of the questions [default: en]
    #[arg(long, ignore_case = true)]
    lang: Option<Locale>,
}

struct Question {
    text: String,
    /// What its answer is saved under.
    english: String,
    /// The checks whose verdicts wait for it, and where.
    uses: Vec<(String, Option<Location>)>,
}

pub fn run(arguments: Arguments) -> Result<Outcome, Failure> {
    let found = arguments.run.settings()?;
    let settings = Settings { only: vec![Area::Compliance], lang: arguments.lang.unwrap_or(found.lang), ..found };
    if settings.rules.is_empty() {
        return Err(Diagnostic::new("there are no rules to ask about")
            .with_help("name a regulation, as in --rules appi")
            .into());
    }
    let (models, file) =
        (read_inputs(&arguments.run.paths, &settings)?.1, settings.answers.clone().unwrap_or_default());
    let mut open = open_questions(&settings, &models)?;
    let given = arguments.yes.iter().map(|typed| (typed, true)).chain(arguments.no.iter().map(|typed| (typed, false)));
    let given: Vec<_> = given.map(|(typed, answer)| identify(typed, &open).map(|text| (text, answer))).try_collect()?;
    if let Some((text, _)) = given.iter().unique().duplicates_by(|(text, _)| text).next() {
        return Err(Diagnostic::new(format!("both answers were given to: {text}"))
            .with_help("give one of them")
            .into());
    }
    if !given.is_empty() {
        save(&file, &given)?;
        open = open_questions(&settings, &models)?;
    } else if !arguments.list && io::stdin().is_terminal() {
        // One answer can settle other questions or raise new ones, so the list is made again after each.
        let mut skipped = Vec::new();
        while let Some(question) = open.iter().find(|question| !skipped.contains(&question.text)) {
            match ask(question)? {
                Reply::Answer(answer) => {
                    save(&file, &[(question.english.clone(), answer)])?;
                    open = open_questions(&settings, &models)?;
                }
                Reply::Skip => skipped.push(question.text.clone()),
                Reply::Quit => break,
            }
        }
    }

    let list = open.iter().enumerate().map(|(at, question)| format!("{}. {}", at + 1, describe(question))).join("");
    let closing = if open.is_empty() { "No question is open.\n" } else { "Answer with --yes NUMBER or --no NUMBER.\n" };
    output::emit_styled(&(list + closing), None)?;
    output::complain(models.iter().flat_map(|model| &model.faults));
    Ok(match (models.iter().all(|model| model.faults.is_empty()), open.is_empty()) {
        (false, _) => Outcome::Failed,
        (true, false) => Outcome::Open,
        (true, true) => Outcome::Clean,
    })
}

/// The questions on which most verdicts wait come first.
fn open_questions(settings: &Settings, models: &[Model]) -> Result<Vec<Question>, Failure> {
    let analysis = settings.analysis()?;
    let report = settings.lang.speaking(|| analysis.check(models));
    let asked = report.findings().flat_map(|(result, finding)| {
        finding.questions_with_keys().map(|words| (words, (result.check.clone(), finding.location.clone())))
    });
    let questions = asked.into_group_map().into_iter().map(|((text, english), uses)| Question {
        text: text.clone(),
        english: english.clone(),
        uses,
    });
    Ok(questions.sorted_by(|a, b| b.uses.len().cmp(&a.uses.len()).then_with(|| a.english.cmp(&b.english))).collect())
}

fn identify(typed: &str, open: &[Question]) -> Result<String, Diagnostic> {
    let by_number = typed.parse::<usize>().ok().and_then(|number| open.get(number.checked_sub(1)?));
    let question = by_number.or_else(|| {
        open.iter()
            .find(|question| [&question.text, &question.english].iter().any(|it| it.eq_ignore_ascii_case(typed.trim())))
    });
    question.map(|question| question.english.clone()).ok_or_else(|| {
        let help = match nearest(typed, open.iter().map(|question| question.text.as_str())).first() {
            Some(text) => format!("did you mean \"{text}\"?"),
            None => "list the open questions with --list".to_owned(),
        };
        Diagnostic::new(format!("no open question is \"{typed}\"")).with_help(help)
    })
}

fn describe(question: &Question) -> String {
    let uses = question.uses.iter().map(|(check, location)| {
        format!("   {FAINT}{}  {}{FAINT:#}\n", Plain(check), Plain(location.iter().format("")))
    });
    format!("{STRONG}{}{STRONG:#}\n{}", Plain(&question.text), uses.format(""))
}

enum Reply {
    Answer(bool),
    Skip,
    Quit,
}

fn ask(question: &Question) -> Result<Reply, Diagnostic> {
    output::emit_styled(&format!("\n{}", describe(question)), None)?;
    loop {
        output::emit("[y]es, [n]o, [s]kip or [q]uit? ", None)?;
        let Some(line) = io::stdin().lines().next() else { return Ok(Reply::Quit) };
        match line.map_err(|error| Diagnostic::unreadable("standard input", &error))?.trim().to_lowercase().as_str() {
            "y" | "yes" => return Ok(Reply::Answer(true)),
            "n" | "no" => return Ok(Reply::Answer(false)),
            "s" | "skip" => return Ok(Reply::Skip),
            "q" | "quit" => return Ok(Reply::Quit),
            _ => {}
        }
    }
}

fn save(file: &Path, answers: &[(String, bool)]) -> Result<(), Failure> {
    let add = |text: String, (question, answer): &(String, bool)| {
        Answers::with_answer(&text, &Doubt::from(question.clone()), *answer)
    };
    let edit = |source: &Source| answers.iter().try_fold(source.text().to_owned(), add);
    let disk = Unsaved::default();
    Change::commit(&[Change::editing(file, &disk, edit)?], &disk)?;
    Ok(output::emit(&format!("Saved in {}.\n", Plain(file.display())), None)?)
}
