//! Messages on standard input and output.

use std::io::{self, Write};
use std::string::FromUtf8Error;

use lsp_server::{ErrorCode, Message};
use serde_json::json;

pub enum Incoming {
    Message(Message),
    /// A whole frame that holds no message. The next one can still be read.
    Malformed,
    /// Nothing more will come, and perhaps why.
    End(Option<io::Error>),
}

pub fn receive() -> Incoming {
    // lsp-server gives one kind of error for a bad header, which loses the framing, and for a bad body.
    let is_in_body = |error: &io::Error| {
        error.get_ref().is_some_and(|cause| cause.is::<FromUtf8Error>())
            || error.to_string().starts_with("malformed LSP payload")
    };
    match Message::read(&mut io::stdin().lock()) {
        Ok(Some(message)) => Incoming::Message(message),
        Err(error) if is_in_body(&error) => Incoming::Malformed,
        ended => Incoming::End(ended.err()),
    }
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// The answer has the id `null`, which a `Message` cannot hold.
pub fn reject_malformed() -> io::Result<()> {
    let error = json!({"code": ErrorCode::ParseError as i32, "message": "this is not a JSON-RPC message"});
    let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    let mut out = io::stdout().lock();
    write!(out, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    out.flush()
}
