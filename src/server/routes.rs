//! All that can be asked for. The router and the OpenAPI document are both made from this list.

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::assets;
use super::exchange::{Call, Handled};
use super::service::{self, Service};
use super::workbench::{Workbench, asking, decisions, drafts, state};
use crate::query::{Answer, Overview, Published};
use crate::report::Report;
use crate::rules::Coverage;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Get,
    Post,
}

#[derive(Clone, Copy)]
pub enum Work {
    Description,
    Catalogue,
    /// On what is posted, and nothing else.
    Service(fn(&Service, &Call) -> Handled),
    /// A part of the workbench's page, which is the same for every folder.
    Asset(fn(&Call) -> Handled),
    /// Reads or changes the folder.
    Folder(fn(&Workbench, &Call) -> Handled),
    /// Waits for the folder to change, and needs no worker for it.
    News,
}

pub type Shape = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    pub verb: Verb,
    pub path: &'static str,
    pub summary: &'static str,
    pub work: Work,
    pub parameters: Option<Shape>,
    pub body: Option<Shape>,
    /// It has one of these shapes. Without any, its shape is not published.
    pub answers: Vec<Shape>,
}

pub fn all(has_workbench: bool) -> impl Iterator<Item = Route> {
    of_service().into_iter().chain(has_workbench.then(of_workbench).into_iter().flatten())
}

fn of_service() -> Vec<Route> {
    let job = |path, summary, handler| {
        post(path, summary, Work::Service(handler)).asking::<service::Shorthand>().taking::<service::Posting>()
    };
    vec![
        get("/openapi.json", "This document", Work::Description),
        get("/v1/regulations", "The shipped regulations", Work::Catalogue).giving::<Vec<Coverage>>(),
        job("/v1/check", "Check models, as abide check does", Service::check).giving::<Report>(),
        job("/v1/query", "Answer a question, or list the names that one can use", Service::query)
            .giving::<Published<'_, Answer>>()
            .giving::<Published<'_, Overview>>(),
        job("/v1/fix", "Find verified repairs, and give the repaired files", Service::fix)
            .giving::<service::Fixed<'_>>(),
    ]
}

fn of_workbench() -> Vec<Route> {
    use Work::{Asset, Folder, News};
    vec![
        get("/", "The workbench's page", Asset(assets::page)),
        get("/assets/{name}", "A script, style sheet or icon of that page", Asset(assets::asset)),
        get("/api/state", "The folder's overview, once it is news; the ETag is its revision", News)
            .asking::<state::Since>(),
        get("/api/model", "The results and drawings of one model", Folder(state::detail)).asking::<state::Which>(),
        post("/api/query", "Ask about a model of the folder", Folder(asking::ask)).taking::<asking::Inquiry>(),
        post("/api/answer", "Save the answer to an open question", Folder(decisions::answer))
            .taking::<decisions::Ruling>(),
        post("/api/waive", "Waive a violation", Folder(decisions::waive)).taking::<decisions::Waiver>(),
        post("/api/repair/seek", "Find a verified repair", Folder(decisions::seek)).taking::<decisions::Target>(),
        post("/api/repair/apply", "Write that repair", Folder(decisions::apply)).taking::<decisions::Target>(),
        post("/api/undo", "Take back the last change to the folder", Folder(decisions::undo)).taking::<state::Seen>(),
        get("/api/file", "The text of a file, or of its draft", Folder(drafts::read)).asking::<drafts::Named>(),
        post("/api/draft", "Check a text in place of its file", Folder(drafts::edit)).taking::<drafts::Edit>(),
        post("/api/drop", "Check a file as if it lay in the folder", Folder(drafts::receive))
            .taking::<drafts::Dropped>(),
        post("/api/save", "Write a draft", Folder(drafts::save)).taking::<drafts::Named>(),
        post("/api/discard", "Forget a draft", Folder(drafts::discard)).taking::<drafts::Named>(),
    ]
}

fn get(path: &'static str, summary: &'static str, work: Work) -> Route {
    Route { verb: Verb::Get, path, summary, work, parameters: None, body: None, answers: Vec::new() }
}

fn post(path: &'static str, summary: &'static str, work: Work) -> Route {
    Route { verb: Verb::Post, ..get(path, summary, work) }
}

impl Route {
    fn asking<T: JsonSchema>(self) -> Self {
        Self { parameters: Some(T::json_schema), ..self }
    }

    fn taking<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    fn giving<T: JsonSchema>(mut self) -> Self {
        self.answers.push(SchemaGenerator::subschema_for::<T>);
        self
    }
}

impl Work {
    pub fn needs_token(self) -> bool {
        matches!(self, Self::Folder(_) | Self::News)
    }
}
