//! The session with an editor: its life cycle, its buffers, and the answer to each message.

use std::collections::BTreeSet;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::{Duration, Instant};

use gen_lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, DocumentSymbolParams, PublishDiagnosticsParams,
    TextDocumentContentChangeEvent as Change, TextDocumentPositionParams, Uri,
};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use super::buffers::{Buffer, Buffers, path_of};
use super::checks::Check;
use super::markers::Marked;
use super::rule_file::{RuleFile, ShippedCopies};
use super::schedule::Schedule;
use super::transport::{self, Incoming};
use crate::project::kinds::is_rule_file;

enum Event {
    Incoming(Incoming),
    Checked(Check, Marked),
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    stage: Stage,
    can_watch_files: bool,
    buffers: Buffers,
    schedule: Schedule,
    shipped: ShippedCopies,
    events: Sender<Event>,
}

/// Serves until the editor says `exit` or goes away. Checks that are still running are abandoned.
pub fn serve() -> ExitCode {
    match session() {
        Ok(Stage::ShutDown) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("abide lsp: the connection to the editor is broken: {error}");
            ExitCode::FAILURE
        }
    }
}

fn session() -> io::Result<Stage> {
    let (events, inbox) = mpsc::channel();
    let from_editor = events.clone();
    thread::spawn(move || {
        loop {
            let incoming = catch_unwind(transport::receive).unwrap_or(Incoming::End(None));
            let is_last = matches!(incoming, Incoming::End(_));
            if from_editor.send(Event::Incoming(incoming)).is_err() || is_last {
                break;
            }
        }
    });
    let mut server = Server {
        stage: Stage::Starting,
        can_watch_files: false,
        buffers: Buffers::default(),
        schedule: Schedule::default(),
        shipped: ShippedCopies::default(),
        events,
    };
    loop {
        let wait = server.schedule.next().map_or(Duration::MAX, |time| time.saturating_duration_since(Instant::now()));
        match inbox.recv_timeout(wait) {
            Ok(Event::Incoming(Incoming::Message(message))) => match message {
                Message::Notification(notification) if notification.method == "exit" => return Ok(server.stage),
                Message::Notification(notification) if server.stage == Stage::Serving => server.take(notification)?,
                Message::Request(request) => transport::send(server.respond(request))?,
                Message::Notification(_) | Message::Response(_) => {}
            },
            Ok(Event::Incoming(Incoming::Malformed)) => transport::reject_malformed()?,
            Ok(Event::Incoming(Incoming::End(error))) => return error.map_or(Ok(server.stage), Err),
            Ok(Event::Checked(check, marked)) => {
                let files = server.schedule.finish(&check, marked);
                server.publish(files)?;
            }
            Err(_) => server.schedule.start().into_iter().for_each(|check| server.spawn(check)),
        }
    }
}

impl Server {
    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let (code, message) = match (self.stage, method.as_str()) {
            (Stage::Starting, "initialize") => return Response::new_ok(id, self.initialize(&params)),
            (Stage::Starting, _) => (ErrorCode::ServerNotInitialized, "send 'initialize' first".to_owned()),
            (Stage::ShutDown, _) => (ErrorCode::InvalidRequest, "the server has been shut down".to_owned()),
            (Stage::Serving, "initialize") => (ErrorCode::InvalidRequest, "the server is initialized".to_owned()),
            (Stage::Serving, "shutdown") => {
                (self.stage, self.schedule) = (Stage::ShutDown, Schedule::default());
                return Response::new_ok(id, ());
            }
            (Stage::Serving, _) => match catch_unwind(AssertUnwindSafe(|| self.answer(&method, params))) {
                Ok(Ok(Some(answer))) => return Response::new_ok(id, answer),
                Ok(Ok(None)) => (ErrorCode::MethodNotFound, format!("abide does not answer {method}")),
                Ok(Err(error)) => (ErrorCode::InvalidParams, format!("{method}: {error}")),
                Err(_) => (ErrorCode::InternalError, format!("abide failed on {method}; its log has the cause")),
            },
        };
        Response::new_err(id, code as i32, message)
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Serving;
        self.can_watch_files =
            params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        json!({
            "serverInfo": {"name": "abide", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": "utf-16",
                // Whole texts, so that one lost message cannot leave a buffer wrong for good.
                "textDocumentSync": {"openClose": true, "change": 1, "save": true},
                "completionProvider": {"triggerCharacters": ["(", ",", ":", "?", "$"]},
                "hoverProvider": true,
                "definitionProvider": true,
                "documentSymbolProvider": true,
            },
        })
    }

    /// None if the method is unknown.
    fn answer(&mut self, method: &str, params: Value) -> serde_json::Result<Option<Value>> {
        let read = |uri: &Uri| {
            let file = path_of(uri).filter(|file| is_rule_file(file) && self.buffers.0.contains_key(file))?;
            Some(RuleFile::read(&file, &self.buffers))
        };
        let at_cursor = |params| {
            let TextDocumentPositionParams { text_document, position } = from_value(params)?;
            serde_json::Result::Ok(read(&text_document.uri).map(|file| (file.text.offset(position), file)))
        };
        Ok(Some(match method {
            "textDocument/completion" => json!(at_cursor(params)?.map(|(at, file)| file.completions(at))),
            "textDocument/hover" => json!(at_cursor(params)?.and_then(|(at, file)| file.hover(at))),
            "textDocument/definition" => {
                json!(at_cursor(params)?.map(|(at, file)| file.definitions(at, &self.buffers, &mut self.shipped)))
            }
            "textDocument/documentSymbol" => {
                json!(read(&from_value::<DocumentSymbolParams>(params)?.text_document.uri).map(|file| file.outline()))
            }
            _ => return Ok(None),
        }))
    }

    fn take(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        if method == "initialized" && self.can_watch_files {
            let options = json!({"watchers": [{"globPattern": "**/*"}]});
            let watch = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options});
            let registrations = json!({"registrations": [watch]});
            return transport::send(Request::new(0.into(), "client/registerCapability".to_owned(), registrations));
        }
        match self.changed_files(&method, params) {
            Ok(files) => files.iter().try_for_each(|file| self.touch(file)),
            Err(error) => {
                let complaint = json!({"type": 1, "message": format!("{method} is ignored: {error}")});
                transport::send(Notification::new("window/logMessage".to_owned(), complaint))
            }
        }
    }

    /// Brings the buffers up to date.
    fn changed_files(&mut self, method: &str, params: Value) -> serde_json::Result<Vec<PathBuf>> {
        let (uri, content) = match method {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                (opened.uri, Some((opened.version, opened.text)))
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                let Some(Change::TextDocumentContentChangeWholeDocument(whole)) = content_changes.pop() else {
                    return Err(serde::de::Error::custom("the whole text is needed"));
                };
                (text_document.text_document_identifier.uri, Some((text_document.version, whole.text)))
            }
            "textDocument/didClose" => (from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri, None),
            "textDocument/didSave" => {
                return Ok(Vec::from_iter(path_of(
                    &from_value::<DidSaveTextDocumentParams>(params)?.text_document.uri,
                )));
            }
            "workspace/didChangeWatchedFiles" => {
                let changes = from_value::<DidChangeWatchedFilesParams>(params)?.changes;
                let files = changes.iter().filter_map(|change| path_of(&change.uri));
                return Ok(files.filter(|file| !file.iter().any(|part| part == ".git")).collect());
            }
            _ => return Ok(Vec::new()),
        };
        let Some(file) = path_of(&uri) else { return Ok(Vec::new()) };
        match content {
            Some((version, text)) => self.buffers.0.insert(file.clone(), Buffer { uri, version, text: text.into() }),
            None => self.buffers.0.remove(&file),
        };
        Ok(vec![file])
    }

    fn touch(&mut self, file: &Path) -> io::Result<()> {
        let cleared = self.schedule.touch(file, &self.buffers);
        self.publish(cleared)
    }

    /// Each check has threads of its own, so that a slow one holds up no other.
    fn spawn(&self, check: Check) {
        let (buffers, events) = (self.buffers.clone(), self.events.clone());
        thread::spawn(move || {
            let run = || Some(rayon::ThreadPoolBuilder::new().build().ok()?.install(|| check.run(&buffers)));
            let marked = catch_unwind(AssertUnwindSafe(run)).ok().flatten().unwrap_or_else(|| check.failure(&buffers));
            // Nobody is waiting if the session has ended.
            let _ = events.send(Event::Checked(check, marked));
        });
    }

    fn publish(&self, files: BTreeSet<PathBuf>) -> io::Result<()> {
        for file in files {
            let Some(uri) = self.buffers.uri(&file) else { continue };
            let version = self.buffers.0.get(&file).map(|buffer| buffer.version);
            let params = PublishDiagnosticsParams { uri, version, diagnostics: self.schedule.diagnostics(&file) };
            transport::send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))?;
        }
        Ok(())
    }
}
