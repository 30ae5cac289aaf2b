//! What is posted to the service, and the run that it describes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Asked;
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::files::{Reach, Unsaved, tidy};
use crate::job::Format;
use crate::locale::Locale;
use crate::model::Input;
use crate::project::kinds::{ends_in, is_dictionary, is_rule_file, is_settings, may_hold_model};
use crate::project::{Area, Settings};
use crate::server::exchange::{Call, Refusal, from_base64, plain_path};

const ANSWERS: &str = "abide-answers.toml";

/// Files, and what to do with them.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Posting {
    /// Models, rule files, the code that models name, dictionaries (`.terms`), and `abide-answers.toml`.
    files: Vec<PostedFile>,
    /// Shipped regulations, and the names of posted rule files.
    rules: Vec<String>,
    /// Empty for all.
    only: Vec<Area>,
    /// For each regulation, the standing facts that the caller vouches for.
    facts: BTreeMap<String, BTreeMap<String, bool>>,
    lang: Locale,
    /// Of the report of `check`. The default is `json`.
    pub format: Option<Format>,
    /// Have `check` seek a repair for every violation.
    pub repairs: bool,
    all_findings: bool,
    strict_loops: bool,
    repeat_events: bool,
    skip_loops: bool,
    /// For the whole request. The server's own limit wins.
    max_seconds: Option<f64>,
    /// For `query`.
    pub question: Option<Asked>,
    /// For `query`: a file of the model to ask about, where several are posted.
    pub model: Option<String>,
    /// A body that is itself the file.
    #[serde(skip)]
    bare: Option<(String, Vec<u8>)>,
}

/// It has either `text` or `base64`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PostedFile {
    /// A relative path, whose ending tells what the file is.
    name: String,
    text: Option<String>,
    base64: Option<String>,
}

/// What the address can say in place of the body.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shorthand {
    /// The body is no JSON, but the one file of this name.
    name: Option<String>,
    /// With commas between them.
    rules: Option<String>,
    format: Option<Format>,
    lang: Option<Locale>,
    question: Option<String>,
}

impl Posting {
    pub fn of(call: &Call) -> Result<Self, Refusal> {
        let Shorthand { name, rules, format, lang, question } = call.parameters()?;
        let mut posting = match name {
            Some(name) => Self { bare: Some((name, call.body.to_vec())), ..Self::default() },
            None => call.json()?,
        };
        posting.rules.extend(rules.iter().flat_map(|all| all.split(',')).map(|name| name.trim().to_owned()));
        posting.format = format.or(posting.format);
        posting.lang = lang.unwrap_or(posting.lang);
        posting.question = question.map(Asked::Words).or(posting.question);
        Ok(posting)
    }

    pub fn run(&self) -> Result<(Settings, Vec<Input>), Refusal> {
        let (unsaved, names) = (self.unpack()?, self.names().sorted().collect_vec());
        if let Some(twice) = names.iter().duplicates().next() {
            return Err(Refusal::malformed(format!("{} is posted twice", twice.display())));
        }
        if let Some(other) = names.iter().find(|name| is_settings(name) && **name != Path::new(ANSWERS)) {
            let help = format!("give the settings as fields of the request; only {ANSWERS} is read as a file");
            return Err(Diagnostic::new(format!("{} would have no effect", other.display())).with_help(help).into());
        }
        // XML beside other files may be the configuration of some code. Anything else is meant as a model.
        let input = |path: &&Path| Input {
            path: path.into(),
            named: names.len() == 1 || !ends_in(path, &["xml"]),
            group: None,
        };
        let settings = Settings {
            rules: self.rules.iter().map(PathBuf::from).collect(),
            only: self.only.clone(),
            dictionaries: names.iter().filter(|name| is_dictionary(name)).map(PathBuf::from).collect(),
            answers: names.contains(&Path::new(ANSWERS)).then(|| ANSWERS.into()),
            all_findings: self.all_findings,
            lang: self.lang,
            strict_loops: self.strict_loops,
            repeat_events: self.repeat_events,
            skip_loops: self.skip_loops,
            max_seconds: self.max_seconds,
            facts: self.facts.clone(),
            root: Some("/".into()),
            unsaved,
            ..Settings::default()
        };
        Ok((settings, names.iter().filter(|name| may_hold_model(name)).map(input).collect()))
    }

    /// A caller who posts rules and forgets to name them must not get a report that looks clean.
    pub fn refuse_unread_rules(&self, settings: &Settings, analysis: &Analysis) -> Result<(), Diagnostic> {
        let read =
            analysis.regulations.iter().flat_map(|it| &it.files).map(|file| tidy(Path::new(&**file))).collect_vec();
        let mut posted = self.names().filter(|name| settings.covers(Area::Compliance) && is_rule_file(name));
        posted.find(|name| !read.iter().any(|file| file == name)).map_or(Ok(()), |name| {
            Err(Diagnostic::new(format!("{} is posted, but not used", name.display())).with_help("name it in 'rules'"))
        })
    }

    fn names(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| &file.name).chain(self.bare.iter().map(|(name, _)| name)).map(Path::new)
    }

    fn unpack(&self) -> Result<Unsaved, Refusal> {
        let mut unsaved = Unsaved::new(Reach::Nowhere);
        for PostedFile { name, text, base64 } in &self.files {
            match (text, base64) {
                (Some(text), None) => unsaved.insert_text(&plain_path(name)?, text),
                (None, Some(letters)) => unsaved.insert(&plain_path(name)?, from_base64(name, letters)?.into()),
                _ => return Err(Refusal::malformed(format!("{name} needs either 'text' or 'base64'"))),
            }
        }
        if let Some((name, bytes)) = &self.bare {
            unsaved.insert(&plain_path(name)?, bytes[..].into());
        }
        Ok(unsaved)
    }
}
