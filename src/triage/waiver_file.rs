//! `abide-waivers.toml`: reading it, and adding to it without disturbing the rest.

use std::collections::BTreeSet;

use jiff::civil::Date;
use serde::Deserialize;
use toml::Spanned;
use toml_edit::{ArrayOfTables, Datetime, DocumentMut, Item, Table, Value};

use crate::diagnostic::Diagnostic;
use crate::finding::{Extent, Grant, Site};
use crate::source::{Location, Source};

const FORMAT: i64 = 1;
const NEW_FILE: &str = "\
# Violations that someone has accepted for a time. 'abide waive' adds to this file. Keep it in version control.
format = 1
";

/// The finding that a waiver is for.
pub struct Target {
    pub check: String,
    /// From the folder of the waivers.
    pub file: String,
    pub element: String,
    pub step: String,
    pub seal: String,
    pub extent: Extent,
}

impl Target {
    pub fn covers(&self, site: Option<&Site>) -> bool {
        site.is_some_and(|site| site.seal == self.seal && self.extent.takes_in(&site.extent))
    }
}

pub struct Waiver {
    pub target: Target,
    pub grant: Grant,
    pub location: Location,
}

#[derive(Deserialize)]
struct Version {
    format: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    waiver: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    check: Spanned<String>,
    file: String,
    #[serde(default)]
    element: String,
    #[serde(default)]
    step: String,
    seal: String,
    triggers: Option<BTreeSet<String>>,
    seconds: Option<u64>,
    owner: Spanned<String>,
    reason: Spanned<String>,
    expires: Spanned<toml::Value>,
}

pub fn parse(source: &Source) -> Result<Vec<Waiver>, Diagnostic> {
    if source.text().trim().is_empty() {
        return Ok(Vec::new());
    }
    let misread = |error: toml::de::Error| {
        let help = "the file has 'format = 1', then [[waiver]] tables as 'abide waive' writes them";
        source.toml_error(&error).with_help(help)
    };
    let Version { format } = toml::from_str(source.text()).map_err(misread)?;
    if *format.get_ref() != FORMAT {
        let fault = source.error(format.span(), format!("this version of abide reads only format {FORMAT}"));
        return Err(fault.with_help("use a newer abide"));
    }
    let file: File = toml::from_str(source.text()).map_err(misread)?;
    file.waiver.into_iter().map(|entry| waiver(entry, source)).collect()
}

fn waiver(entry: Entry, source: &Source) -> Result<Waiver, Diagnostic> {
    let Entry { check, file, element, step, seal, triggers, seconds, owner, reason, expires } = entry;
    let filled = |text: Spanned<String>, what: &str, help: &str| match text.get_ref().trim() {
        "" => Err(source.error(text.span(), format!("this waiver has no {what}")).with_help(help)),
        _ => Ok(text.into_inner()),
    };
    let day = match expires.get_ref() {
        toml::Value::Datetime(day) => day.to_string(),
        other => other.as_str().unwrap_or_default().to_owned(),
    };
    let no_date = |_| source.error(expires.span(), "this is no date").with_help("write it as 2030-12-31");
    let grant = Grant {
        owner: filled(owner, "owner", "say who answers for it")?,
        reason: filled(reason, "reason", "say why the violation is accepted")?,
        expires: day.parse::<Date>().map_err(no_date)?,
    };
    let location = source.location(check.span().start);
    // The file may have been edited on Windows.
    let (check, file, extent) = (check.into_inner(), file.replace('\\', "/"), Extent { triggers, seconds });
    Ok(Waiver { target: Target { check, file, element, step, seal, extent }, grant, location })
}

/// The text with each target waived: in place of the waiver with the given index, or else at the end.
pub fn with_waivers(source: &Source, targets: &[(Option<usize>, Target)], grant: &Grant) -> Result<String, Diagnostic> {
    let text = if source.text().trim().is_empty() { NEW_FILE } else { source.text() };
    let damaged = |cause: &str| Diagnostic::new(format!("cannot add to {}: {cause}", source.name()));
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| damaged(error.message()))?;
    let expires: Datetime = grant.expires.to_string().parse().map_err(|_| damaged("the date is out of range"))?;
    let tables = document.entry("waiver").or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    let tables = tables.as_array_of_tables_mut().ok_or_else(|| damaged("its waivers are not [[waiver]] tables"))?;
    for (replaced, Target { check, file, element, step, seal, extent }) in targets {
        let at = replaced.unwrap_or(tables.len());
        tables.extend(replaced.is_none().then(Table::new));
        let Some(table) = tables.get_mut(at) else { continue };
        let texts = [("check", check), ("file", file), ("element", element), ("step", step), ("seal", seal)];
        texts.into_iter().for_each(|(key, text)| set(table, key, text.into()));
        let triggers = extent.triggers.as_ref().map(Value::from_iter);
        let seconds = extent.seconds.and_then(|seconds| i64::try_from(seconds).ok()).map(Value::from);
        for (key, value) in [("triggers", triggers), ("seconds", seconds)] {
            match value {
                Some(value) => set(table, key, value),
                None => drop(table.remove(key)),
            }
        }
        set(table, "owner", (&grant.owner).into());
        set(table, "reason", (&grant.reason).into());
        set(table, "expires", expires.into());
    }
    Ok(document.to_string())
}

/// Keeps the comments around an earlier value.
fn set(table: &mut Table, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(earlier) => {
            value.decor_mut().clone_from(earlier.decor());
            *earlier = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}
