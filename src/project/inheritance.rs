//! `extends`: the files that settings are built on, and their sum.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::rules::shipped;
use crate::diagnostic::Diagnostic;
use crate::files::{Unsaved, identity};
use crate::source::Source;

const MOST_FILES: usize = 8;
/// These add up, so that a project cannot drop a parent's rules by naming its own.
const ADDED_KEYS: [&str; 2] = ["rules", "dictionaries"];
/// Every text at or below these keys is a path.
const PATH_KEYS: [&[&str]; 9] = [
    &["rules"],
    &["dictionaries"],
    &["answers"],
    &["waivers"],
    &["baseline"],
    &["models"],
    &["variables", "sources"],
    &["variables", "resources"],
    &["variables", "models"],
];

pub struct Layer {
    pub source: Source,
    pub file: PathBuf,
    /// Its folder, from that of the first file.
    folder: PathBuf,
}

#[derive(Deserialize)]
struct Link {
    extends: Option<Spanned<PathBuf>>,
}

/// A file and those that it extends, the last ancestor first.
pub fn layers(file: &Path, unsaved: &Unsaved) -> Result<Vec<Layer>, Diagnostic> {
    let mut layers = vec![Layer { source: unsaved.read_text(file)?, file: file.to_owned(), folder: PathBuf::new() }];
    while let Some(link) = layers[0].parse::<Link>()?.extends {
        let child = &layers[0];
        let (file, fault) =
            (child.file.with_file_name("").join(link.get_ref()), |it| child.source.error(link.span(), it));
        if layers.iter().any(|known| identity(&known.file) == identity(&file)) {
            let circle = layers.iter().rev().map(|known| &known.file).chain([&file]).map(|it| it.display());
            let message = format!("the settings extend each other in a circle: {}", circle.format(" -> "));
            return Err(fault(message).with_help("remove one 'extends'"));
        }
        if layers.len() == MOST_FILES {
            return Err(
                fault(format!("more than {MOST_FILES} files extend each other")).with_help("merge some of them")
            );
        }
        let source = unsaved.read_text(&file).map_err(|error| match error.location {
            Some(_) => error,
            None => fault(error.message).with_help("name a settings file, from the folder of this one"),
        })?;
        let folder = child.folder.join(link.get_ref()).with_file_name("");
        layers.insert(0, Layer { source, file, folder });
    }
    Ok(layers)
}

impl Layer {
    pub fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(self.source.text()).map_err(|error| self.source.toml_error(&error))
    }
}

/// What one file in the place of the first would have to say.
pub fn sum(layers: &[Layer]) -> Result<Value, Diagnostic> {
    let mut sum = Value::Table(Table::new());
    for layer in layers {
        let mut own = Value::Table(layer.parse()?);
        for keys in PATH_KEYS {
            let paths = keys.iter().try_fold(&mut own, |table, key| table.get_mut(key));
            paths.into_iter().for_each(|paths| relocate(paths, &layer.folder, keys == ["rules"]));
        }
        for key in ADDED_KEYS {
            if let (Some(Value::Array(earlier)), Some(Value::Array(more))) = (sum.get(key), own.get_mut(key)) {
                more.splice(..0, earlier.clone());
            }
        }
        overlay(&mut sum, own);
    }
    Ok(sum)
}

fn relocate(value: &mut Value, folder: &Path, may_be_shipped: bool) {
    match value {
        Value::String(name) if may_be_shipped && shipped(Path::new(name)).is_some() => {}
        Value::String(path) => *path = folder.join(&*path).to_string_lossy().into_owned(),
        Value::Array(all) => all.iter_mut().for_each(|one| relocate(one, folder, may_be_shipped)),
        Value::Table(all) => all.iter_mut().for_each(|(_, one)| relocate(one, folder, may_be_shipped)),
        _ => {}
    }
}

/// Tables are joined key by key, and anything else is replaced.
fn overlay(base: &mut Value, top: Value) {
    match (base, top) {
        (Value::Table(base), Value::Table(top)) => {
            for (key, value) in top {
                overlay(base.entry(key).or_insert(Value::Boolean(false)), value);
            }
        }
        (base, top) => *base = top,
    }
}
