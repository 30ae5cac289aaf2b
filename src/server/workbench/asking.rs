//! Questions about a model of the folder, answered with runs that the page can step through.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Workbench;
use crate::model::Model;
use crate::query;
use crate::report::html::Story;
use crate::server::exchange::{Call, Handled, Reply};
use crate::server::service::{Asked, subject};

#[derive(Deserialize, JsonSchema)]
pub struct Inquiry {
    /// It must still be the latest.
    revision: String,
    /// One of its files.
    model: String,
    /// Without it, the answer lists the forms of question and the names in the model.
    question: Option<Asked>,
}

pub fn ask(workbench: &Workbench, call: &Call) -> Handled {
    let Inquiry { revision, model, question } = call.json()?;
    let snapshot = workbench.seen(&revision)?.snapshot()?;
    snapshot.settings.lang.speaking(|| {
        let (model, callees) = (subject(&snapshot.models, Some(&model))?, Model::callees(&snapshot.models));
        let mut analysis = snapshot.settings.analysis()?;
        analysis.options.evidence = true;
        let Some(asked) = question else { return Reply::json(&query::overview(model, &callees, &analysis)?) };
        let answer = query::answer(model, &callees, &analysis, &asked.question()?)?;
        let mut told = json!(answer);
        told["findings"] = json!(answer.findings.iter().map(Story::new).collect::<Vec<_>>());
        Reply::json(&told)
    })
}
