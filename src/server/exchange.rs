//! What a handler is given, and what it gives back.

use std::path::{Path, PathBuf};

use axum::body::Bytes;
use axum::extract::Query;
use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::Diagnostic;
use crate::files::Unwritten;
use crate::source::Location;

pub const JSON: &str = "application/json";
const LONGEST_NAME: usize = 1024;

pub type Handled = Result<Reply, Refusal>;

pub struct Call {
    pub uri: Uri,
    pub body: Bytes,
}

pub struct Reply {
    kind: &'static str,
    body: Bytes,
    header: Option<(&'static str, String)>,
}

pub struct Refusal {
    status: StatusCode,
    faults: Vec<Diagnostic>,
}

/// Why a request was refused.
#[derive(Serialize, JsonSchema)]
pub struct Errors {
    pub errors: Vec<Fault>,
}

#[derive(Serialize, JsonSchema)]
pub struct Fault {
    message: String,
    /// What to do about it.
    help: Option<String>,
    location: Option<Location>,
}

impl Call {
    pub fn parameters<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        Query::try_from_uri(&self.uri).map(|Query(it)| it).map_err(|error| Refusal::malformed(error.body_text()))
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let body = self.body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.body);
        serde_json::from_slice(body)
            .map_err(|error| Refusal::malformed(format!("the body is not the JSON expected: {error}")))
    }
}

impl Reply {
    pub fn new(kind: &'static str, body: impl Into<Bytes>) -> Self {
        Self { kind, body: body.into(), header: None }
    }

    pub fn json(value: &impl Serialize) -> Handled {
        Ok(Self::new(JSON, serde_json::to_vec(value).map_err(|error| Refusal::internal(&error.to_string()))?))
    }

    /// For an action that has nothing to tell but that it is done.
    pub fn done() -> Self {
        Self::new(JSON, "{}")
    }

    #[must_use]
    pub fn with_header(self, name: &'static str, value: impl ToString) -> Self {
        Self { header: Some((name, value.to_string())), ..self }
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, self.kind)], AppendHeaders(self.header), self.body).into_response()
    }
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { status, faults: vec![Diagnostic::new(message).with_help(help)] }
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message, "/openapi.json describes each request")
    }

    pub fn internal(cause: &str) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, format!("abide failed: {cause}"), "please report it")
    }
}

impl From<Vec<Diagnostic>> for Refusal {
    fn from(faults: Vec<Diagnostic>) -> Self {
        Self { status: StatusCode::UNPROCESSABLE_ENTITY, faults }
    }
}

impl From<Diagnostic> for Refusal {
    fn from(fault: Diagnostic) -> Self {
        vec![fault].into()
    }
}

impl From<Unwritten> for Refusal {
    fn from(cause: Unwritten) -> Self {
        match cause {
            Unwritten::Outdated(_) => Self { status: StatusCode::CONFLICT, faults: vec![cause.into()] },
            Unwritten::Failed(fault) => fault.into(),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let advice = match self.status {
            StatusCode::UNAUTHORIZED => Some((WWW_AUTHENTICATE, "Bearer")),
            StatusCode::SERVICE_UNAVAILABLE => Some((RETRY_AFTER, "1")),
            _ => None,
        };
        let errors = Errors { errors: self.faults.iter().map(Fault::from).collect() };
        (self.status, AppendHeaders(advice), axum::Json(errors)).into_response()
    }
}

impl From<&Diagnostic> for Fault {
    fn from(Diagnostic { message, help, location, .. }: &Diagnostic) -> Self {
        Self { message: message.clone(), help: help.clone(), location: location.clone() }
    }
}

/// A name from a request, as a path that leads only downwards on any system.
pub fn plain_path(name: &str) -> Result<PathBuf, Refusal> {
    let is_odd = |letter: char| letter.is_control() || letter == '\\' || (cfg!(windows) && letter == ':');
    if name.len() > LONGEST_NAME || name.contains(is_odd) || name.split('/').any(|it| matches!(it, "" | "." | "..")) {
        let help = "give a relative name such as models/order.bpmn, with / between its parts, and without . or ..";
        return Err(Refusal::new(StatusCode::BAD_REQUEST, format!("'{name}' is no name for a file"), help));
    }
    Ok(Path::new(name).to_owned())
}

pub fn from_base64(name: &str, text: &str) -> Result<Vec<u8>, Refusal> {
    let letters: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    STANDARD.decode(letters).map_err(|error| Refusal::malformed(format!("the base64 of {name} is damaged: {error}")))
}
