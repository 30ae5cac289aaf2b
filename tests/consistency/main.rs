//! Consistency checks, their settings and access policies, each case on a small project of its own.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod cases;
mod inheritance;
mod marks;
mod personal_data;
mod project;
mod timers;
