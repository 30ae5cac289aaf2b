//! The language server, over standard input and output.
//!
//! `server` answers each message in turn. Requests about a `rule_file` are quick and are answered at once. `checks`,
//! above all those of `models`, can be slow, so `schedule` runs them on other threads, and their `markers` reach the
//! editor when they are ready. Every verdict comes from the functions that the command line calls.

mod buffers;
mod checks;
mod markers;
mod models;
mod rule_file;
mod schedule;
mod server;
mod text;
mod transport;

pub use server::serve;
