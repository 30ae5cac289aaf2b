//! The dictionaries, and matching a rule's acts against a model's words.

#![cfg(test)]

mod answers;
mod cases;
mod dictionaries;
mod meaning;
mod model;
