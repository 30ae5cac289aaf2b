//! The names in a rule file and what each stands for, for editors.

use std::ops::Range;

use super::library::described;
use super::syntax::{Part, Syntax};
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

/// A rule, an exception, a definition, a template or a fact, of the file or of one that it names.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: SymbolKind,
    pub name: String,
    /// With their `$`.
    pub parameters: Vec<String>,
    pub article: Option<String>,
    pub summary: Option<String>,
    /// Where its name stands.
    pub location: Location,
    /// The whole of it, in its own file.
    pub span: Range<usize>,
    pub text: String,
}

impl Declaration {
    pub(super) fn new(part: &Part<'_>) -> Self {
        let parameters = part.children(Syntax::parameters).flat_map(|list| list.children(Syntax::parameter));
        Self {
            kind: described(part).0,
            name: part.name().text().to_owned(),
            parameters: parameters.map(|parameter| parameter.text().to_owned()).collect(),
            article: part.quoted(Syntax::article),
            summary: part.quoted(Syntax::summary),
            location: part.name().location(),
            span: part.span(),
            text: part.text().to_owned(),
        }
    }
}
