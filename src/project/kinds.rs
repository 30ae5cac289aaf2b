//! What a file is, going by its name.

use std::path::Path;

use crate::{bpmn, usecase};

/// Use cases are written in these, whether or not abide reads them.
const DOCUMENTS: [&str; 11] = ["md", "markdown", "txt", "text", "docx", "doc", "odt", "rtf", "pdf", "adoc", "rst"];
/// How the names of documents begin that hold none.
const FIXTURES: [&str; 6] = ["readme", "license", "licence", "changelog", "contributing", "~$"];

pub fn ends_in(file: &Path, endings: &[&str]) -> bool {
    file.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}

pub fn may_hold_model(file: &Path) -> bool {
    bpmn::is_candidate(file) || usecase::is_candidate(file)
}

/// Its author may have meant it to hold use cases.
pub fn is_document(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    ends_in(file, &DOCUMENTS) && !FIXTURES.iter().any(|start| name.starts_with(start))
}

/// Code, forms and decisions, which an executable model is checked against.
pub fn is_deployed(file: &Path) -> bool {
    ends_in(file, &["java", "groovy", "js", "html", "form", "dmn"])
}

pub fn is_rule_file(file: &Path) -> bool {
    ends_in(file, &["rules"])
}

pub fn is_dictionary(file: &Path) -> bool {
    ends_in(file, &["terms"])
}

/// Such as `abide.toml` and `abide-answers.toml`.
pub fn is_settings(file: &Path) -> bool {
    ends_in(file, &["toml"]) && file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"abide"))
}

/// It bears on the verdicts of every model.
pub fn is_setup(file: &Path) -> bool {
    is_rule_file(file) || is_dictionary(file) || is_settings(file)
}
