//! One file, read and parsed when it is first needed.

use std::path::PathBuf;
use std::sync::OnceLock;

use encoding_rs::UTF_8;

use crate::code::parse::{Unit, java};
use crate::files::Unsaved;
use crate::source::{Location, Source};

pub struct File {
    pub path: PathBuf,
    pub module: usize,
    pub in_test: bool,
    origin: Origin,
    source: OnceLock<Source>,
    unit: OnceLock<Unit>,
}

enum Origin {
    Own(Unsaved),
    /// A script, which starts at this place of another file.
    Embedded(Location),
}

impl File {
    pub fn new(path: PathBuf, module: usize, in_test: bool, files: Unsaved) -> Self {
        Self { path, module, in_test, origin: Origin::Own(files), source: OnceLock::new(), unit: OnceLock::new() }
    }

    pub fn script(text: &str, start: &Location, imports: Vec<String>, module: usize) -> Self {
        Self {
            path: PathBuf::new(),
            module,
            in_test: false,
            origin: Origin::Embedded(start.clone()),
            source: Source::new(start.file.clone(), text).into(),
            unit: Unit { imports, ..Unit::default() }.into(),
        }
    }

    pub fn is_script(&self) -> bool {
        matches!(self.origin, Origin::Embedded(_))
    }

    pub fn stem(&self) -> &str {
        self.path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
    }

    pub fn has_ending(&self, endings: &[&str]) -> bool {
        endings.iter().any(|ending| self.path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
    }

    /// Sources often have comments in an old encoding, which do no harm. A file that cannot be read is empty.
    pub fn source(&self) -> &Source {
        self.source.get_or_init(|| match &self.origin {
            Origin::Own(files) => {
                Source::new(files.name(&self.path), UTF_8.decode(&files.load(&self.path).unwrap_or_default()).0)
            }
            Origin::Embedded(start) => Source::new(start.file.clone(), ""),
        })
    }

    pub fn text(&self) -> &str {
        self.source().text()
    }

    pub fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text().contains(word))
    }

    pub fn unit(&self) -> &Unit {
        self.unit.get_or_init(|| java::parse(self.text()))
    }

    pub fn location(&self, at: usize) -> Location {
        let Location { file, line, column } = self.source().location(at);
        match &self.origin {
            Origin::Embedded(start) if line == 1 => {
                Location { file, line: start.line, column: start.column + column - 1 }
            }
            Origin::Embedded(start) => Location { file, line: start.line + line - 1, column },
            Origin::Own(_) => Location { file, line, column },
        }
    }
}
