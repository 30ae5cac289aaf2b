//! The names in a rule file and what each stands for, for editors.

use std::ops::Range;

use super::syntax::Part;
use crate::source::Location;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// As written. For an act, its verb.
    pub name: String,
    /// In the file that was loaded. An act spans its brackets, and holds the symbols of its arguments.
    pub span: Range<usize>,
    /// Where a rule file declares it.
    pub declared_at: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    File,
    Rule,
    Exception,
    Definition,
    Template,
    Fact,
    Act,
    Term,
    Variable,
}

impl Symbol {
    pub(super) fn new(kind: SymbolKind, name: &Part<'_>, declaration: Option<&Part<'_>>) -> Self {
        let declared_at = declaration.map(|declaration| declaration.name().location());
        Self { kind, name: name.text().to_owned(), span: name.span(), declared_at }
    }
}
