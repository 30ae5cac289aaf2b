//! Texts that are being typed and files that were dropped. They are checked at once, and written only when saved.

use std::path::{Path, PathBuf};

use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Desk, Workbench};
use crate::diagnostic::Diagnostic;
use crate::files::{Change, Unwritten, encoding};
use crate::project::kinds::{ends_in, is_setup, may_hold_model};
use crate::server::exchange::{Call, Handled, Refusal, Reply, from_base64, plain_path};

/// With the limit on a body, this bounds the memory that drafts take.
const MOST_DRAFTS: usize = 100;

#[derive(Deserialize, JsonSchema)]
pub struct Named {
    /// From the folder.
    name: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Edit {
    name: String,
    /// That of the text which was edited. Null for a new file.
    version: Option<String>,
    text: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct Dropped {
    name: String,
    base64: String,
}

/// Tells one content from another.
pub fn version(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

pub fn is_text(file: &Path) -> bool {
    !ends_in(file, &["docx"])
}

pub fn read(workbench: &Workbench, call: &Call) -> Handled {
    let Named { name } = call.parameters()?;
    let (_, current) = workbench.contents(&workbench.desk(), &workbench.text_file(&name)?)?;
    let source = encoding::read(&name, current.as_deref().unwrap_or_default())?;
    Reply::json(&json!({"text": source.text(), "version": current.as_deref().map(version)}))
}

pub fn edit(workbench: &Workbench, call: &Call) -> Handled {
    let Edit { name, version: edited, text } = call.json()?;
    let (file, mut desk) = (workbench.text_file(&name)?, workbench.desk());
    let (before, current) = workbench.contents(&desk, &file)?;
    if current.as_deref().map(version) != edited {
        return Err(Unwritten::Outdated(file).into());
    }
    workbench.draft(&mut desk, Change::to_text(&file, before, &text)?)
}

pub fn receive(workbench: &Workbench, call: &Call) -> Handled {
    let Dropped { name, base64 } = call.json()?;
    let (file, mut desk) = (workbench.own_file(&name)?, workbench.desk());
    let (before, _) = workbench.contents(&desk, &file)?;
    workbench.draft(&mut desk, Change { file, before, after: Some(from_base64(&name, &base64)?) })
}

pub fn save(workbench: &Workbench, call: &Call) -> Handled {
    let (file, mut desk) = (workbench.own_file(&call.json::<Named>()?.name)?, workbench.desk());
    if let Some(draft) = desk.drafts.remove(&file) {
        workbench
            .perform(&mut desk, "save", vec![draft.clone()])
            .inspect_err(|_| drop(desk.drafts.insert(file, draft)))?;
    }
    Ok(Reply::done())
}

pub fn discard(workbench: &Workbench, call: &Call) -> Handled {
    let (file, mut desk) = (plain_path(&call.json::<Named>()?.name)?, workbench.desk());
    desk.drafts.remove(&file);
    workbench.refresh(&mut desk);
    Ok(Reply::done())
}

/// `None` stands for no file.
type Content = Option<Vec<u8>>;

impl Workbench {
    /// A model, rules, a dictionary or settings, in the folder.
    fn own_file(&self, name: &str) -> Result<PathBuf, Refusal> {
        let file = plain_path(name)?;
        self.admit(&file)?;
        // A link must not lend a harmless name to another kind of file.
        if ![&file, &self.disk.identity(&file)].into_iter().all(|path| may_hold_model(path) || is_setup(path)) {
            let help = "it takes BPMN files, use case documents, .rules and .terms files, and abide's settings";
            return Err(Refusal::new(StatusCode::FORBIDDEN, format!("{name} is no file for the workbench"), help));
        }
        Ok(file)
    }

    fn text_file(&self, name: &str) -> Result<PathBuf, Refusal> {
        let file = self.own_file(name)?;
        let no_text = || Diagnostic::new(format!("{name} is no plain text")).with_help("edit it in its own program");
        if is_text(&file) { Ok(file) } else { Err(no_text().into()) }
    }

    /// What the file held when work on it began, and what it is checked as.
    fn contents(&self, desk: &Desk, file: &Path) -> Result<(Content, Content), Diagnostic> {
        match desk.drafts.get(file) {
            Some(draft) => Ok((draft.before.clone(), draft.after.clone())),
            None => self.disk.load_if_there(file).map(|saved| (saved.clone(), saved)),
        }
    }

    fn draft(&self, desk: &mut Desk, change: Change) -> Handled {
        let reply = Reply::json(&json!({"version": change.after.as_deref().map(version)}));
        if change.before == change.after {
            desk.drafts.remove(&change.file);
        } else if desk.drafts.len() < MOST_DRAFTS || desk.drafts.contains_key(&change.file) {
            desk.drafts.insert(change.file.clone(), change);
        } else {
            let fault = Diagnostic::new(format!("{MOST_DRAFTS} files are unsaved already"));
            return Err(fault.with_help("save or discard some").into());
        }
        self.refresh(desk);
        reply
    }
}
