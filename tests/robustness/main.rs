//! Damaged and oversized input gets an answer or a located message, and never a panic.
//!
//! `ABIDE_SECONDS=300 cargo test --test robustness` runs each parser for that long, and `ABIDE_SEED` on other inputs.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a panic is a failed test")]

mod install;
mod limits;
mod mutation;
mod parsers;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const USE_CASE: &str =
    "# Use case: Buy\n\nMain flow\n\n1. The customer enters her address.\n2. The system stores it.\n";

fn word_file(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in parts {
        zip.start_file(format!("word/{name}.xml"), SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(xml).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
