//! Java, JavaScript and Groovy as one small syntax tree, so that one interpreter serves them all.

pub mod groovy;
pub mod java;
mod java_body;
pub mod javascript;
mod syntax;
mod tree;

pub use syntax::*;

/// Syntax that nests deeper than this is left unread, so that no input can exhaust the stack.
const DEEPEST: usize = 150;

/// Where a script stops making sense, and why.
#[derive(Debug)]
pub struct Fault {
    pub at: usize,
    pub message: String,
}
