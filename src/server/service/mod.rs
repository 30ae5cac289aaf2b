//! The REST service. A request brings all the files that it is about, and no path in them reaches the disk.

mod posting;

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use posting::{Posting, Shorthand};

use super::exchange::{Call, Handled, JSON, Refusal, Reply};
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::job::{Format, Job, Wishes};
use crate::model::Model;
use crate::project::{Settings, Shelf};
use crate::query::{self, Published, Question};
use crate::repair::{Revision, Scope};
use crate::report::{Outcome, Repairs};
use crate::rules::{self, Coverage};
use crate::terms::LazyDictionary;
use crate::triage::Triage;

pub const EXIT_CODE: &str = "abide-exit-code";

pub struct Service {
    shelf: Arc<Shelf>,
    time: Duration,
    nodes: Option<usize>,
}

/// In plain words or CTL, or as its parts.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Asked {
    Words(String),
    Parts(Question),
}

/// What `abide fix --format json` prints, and the files as it would leave them.
#[derive(Serialize, JsonSchema)]
pub struct Fixed<'a> {
    #[serde(flatten)]
    repairs: Repairs<'a>,
    files: Vec<FixedFile<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct FixedFile<'a> {
    name: &'a str,
    text: String,
}

impl Service {
    pub fn new(time: Duration, nodes: Option<usize>) -> Self {
        Self { shelf: Arc::default(), time, nodes }
    }

    pub fn check(&self, call: &Call) -> Handled {
        self.work(call, |posting, job, analysis| {
            let (triage, format) = (Triage::of(job.settings)?, posting.format.unwrap_or(Format::Json));
            let wishes = Wishes { format, repairs: posting.repairs, is_verbose: false };
            let (report, mut text) = job.check(&mut triage.prepare(analysis), &triage, wishes, &|| {})?;
            if format == Format::Text {
                text = anstream::adapter::strip_str(&text).to_string();
            }
            Ok((Reply::new(media_type(format), text), report.outcome()))
        })
    }

    pub fn query(&self, call: &Call) -> Handled {
        self.work(call, |posting, job, analysis| {
            let (model, callees) = (subject(job.models, posting.model.as_deref())?, Model::callees(job.models));
            let Some(question) = posting.question.clone().map(Asked::question).transpose()? else {
                let names = query::overview(model, &callees, &analysis)?;
                return Ok((Reply::json(&Published::new(&model.files, None, names))?, Outcome::Clean));
            };
            let answer = query::answer(model, &callees, &analysis, &question)?;
            Ok((Reply::json(&Published::new(&model.files, Some(&question), &answer))?, answer.outcome()))
        })
    }

    pub fn fix(&self, call: &Call) -> Handled {
        self.work(call, |_, job, mut analysis| {
            let scope = Scope::of(&analysis);
            let (mending, report) = job.mend(&mut analysis, &Triage::default(), scope);
            job.refuse_empty(&report)?;
            // The answer has no place for a model that could not be read.
            if report.outcome() == Outcome::Failed {
                return Err(report.models.into_iter().flat_map(|model| model.faults).collect_vec().into());
            }
            let files = mending.revisions.iter().map(FixedFile::new).collect();
            let fixed = Fixed { repairs: Repairs::new(&mending, &report, false), files };
            let is_clean = mending.left.is_empty() && mending.repairs.is_empty();
            Ok((Reply::json(&fixed)?, if is_clean { Outcome::Clean } else { Outcome::Violated }))
        })
    }

    /// A worker's pool has one thread, so the language need not follow the work to others.
    fn work(
        &self,
        call: &Call,
        work: impl FnOnce(&Posting, &Job<'_>, Analysis) -> Result<(Reply, Outcome), Refusal>,
    ) -> Handled {
        let (started, posting) = (Instant::now(), Posting::of(call)?);
        let (settings, inputs) = posting.run()?;
        let longest = self.time.as_secs_f64();
        let settings = Settings {
            max_seconds: Some(settings.max_seconds.map_or(longest, |asked| asked.min(longest))),
            max_nodes: self.nodes,
            shelf: Some(self.shelf.clone()),
            ..settings
        };
        settings.lang.on_this_thread(|| {
            let mut analysis = settings.analysis()?;
            posting.refuse_unread_rules(&settings, &analysis)?;
            analysis.options.limits.until = started.checked_add(analysis.options.limits.time);
            let models = Model::read_all(&inputs, &|path| settings.unsaved.load(path));
            if models.is_empty() {
                let help = "post a BPMN file or a use case document, with a name such as order.bpmn or order.md";
                return Err(Diagnostic::new("no model was posted").with_help(help).into());
            }
            let job = Job { settings: &settings, origin: Path::new("/"), inputs: &inputs, models: &models };
            let (reply, outcome) = work(&posting, &job, analysis)?;
            Ok(reply.with_header(EXIT_CODE, outcome.exit_code()))
        })
    }
}

impl Asked {
    pub fn question(self) -> Result<Question, Diagnostic> {
        match self {
            Self::Words(words) => Question::parse(&words),
            Self::Parts(question) => Ok(question),
        }
    }
}

impl<'a> FixedFile<'a> {
    fn new(revision: &'a Revision) -> Self {
        let [_, text] = revision.texts();
        Self { name: &revision.file, text }
    }
}

pub fn regulations() -> Handled {
    static SHIPPED: LazyLock<Result<Vec<Coverage>, Vec<Diagnostic>>> = LazyLock::new(|| {
        let sources = rules::shipped_names().filter_map(rules::shipped);
        sources.map(|source| Ok(rules::parse(&source, &LazyDictionary::default())?.coverage())).collect()
    });
    Reply::json(SHIPPED.as_ref().map_err(Clone::clone)?)
}

pub fn media_type(format: Format) -> &'static str {
    match format {
        Format::Json => JSON,
        Format::Sarif => "application/sarif+json",
        Format::Junit => "application/xml",
        Format::Csv => "text/csv; charset=utf-8",
        Format::Html => "text/html; charset=utf-8",
        Format::Text => "text/plain; charset=utf-8",
    }
}

/// The model that holds the named file, or else the only one that no other calls.
pub fn subject<'m>(models: &'m [Model], file: Option<&str>) -> Result<&'m Model, Diagnostic> {
    let found = match file {
        Some(file) => models.iter().find(|model| model.files.iter().any(|own| own == file)),
        None => query::uncalled(models).into_iter().exactly_one().ok().map(|at| &models[at]),
    };
    found.ok_or_else(|| {
        let message = file.map_or(format!("there are {} models", models.len()), |it| format!("no model is in {it}"));
        Diagnostic::new(message).with_help("name a file of one of them in 'model'")
    })
}
