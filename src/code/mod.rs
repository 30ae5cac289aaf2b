//! What Java sources and scripts do to process variables. Knows nothing of BPMN.
//!
//! A [`Workspace`] gives the [`Codebase`] that belongs to a model's file. That finds a [`Class`] by its name or as a
//! bean, a [`Worker`] by its topic or job type, and the [`Request`]s that start processes or send messages. What
//! any of them does is an [`Effect`]. Files are read and parsed only when a question needs them.

mod class;
mod codebase;
mod effect;
mod facts;
mod index;
mod parse;
mod run;
mod script;
mod survey;

pub use class::Class;
pub use codebase::{Codebase, MODEL_ENDINGS, Workspace};
pub use effect::{Access, Effect, Operation, Scope, Throw, Thrown, Unknown};
pub use facts::{Argument, Field, Injection, Lookup, Request, RequestKind, Role, Script, Setup, Worker, WorkerKind};
pub use index::{BUILD_FILES, Folders};
