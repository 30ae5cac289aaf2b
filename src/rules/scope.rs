//! The values of parameters, where a definition or a template is written out.

use std::rc::Rc;

use itertools::Itertools;

use super::syntax::{Part, Syntax};
use crate::diagnostic::Diagnostic;

/// A part of a file, with the arguments of the definition or template that it stands in.
#[derive(Clone)]
pub struct Scoped<'s> {
    pub part: Part<'s>,
    /// A parameter has no value while a definition is checked on its own.
    arguments: Rc<[(Part<'s>, Option<Scoped<'s>>)]>,
}

impl<'s> std::ops::Deref for Scoped<'s> {
    type Target = Part<'s>;

    fn deref(&self) -> &Part<'s> {
        &self.part
    }
}

impl<'s> Scoped<'s> {
    /// A part that nothing has passed arguments to.
    pub fn alone(part: &Part<'s>) -> Self {
        Self { part: part.clone(), arguments: parameters(part).map(|name| (name, None)).collect() }
    }

    pub fn inner(&self, part: Part<'s>) -> Self {
        Self { part, arguments: self.arguments.clone() }
    }

    pub fn within(&self, kind: Syntax) -> impl Iterator<Item = Self> {
        self.children(kind).map(|part| self.inner(part))
    }

    /// The children that can be a value: a word, a variable, a text or a parameter.
    pub fn values(&self) -> impl Iterator<Item = Self> {
        use Syntax::{act, anything, parameter, phrase, string, term, variable};
        let values = self
            .parts()
            .filter(|part| matches!(part.kind(), act | anything | parameter | phrase | string | term | variable));
        values.map(|part| self.inner(part))
    }

    /// The declaration, with the arguments that this part passes to it.
    pub fn call(&self, declaration: &Part<'s>) -> Result<Self, Diagnostic> {
        let (names, given) = (parameters(declaration).collect_vec(), self.within(Syntax::argument).collect_vec());
        let form = || format!("write {}({})", declaration.name().text(), names.iter().map(Part::text).format(", "));
        if let Some(case) = given.iter().find_map(|argument| argument.child(Syntax::case)) {
            return Err(case.error("only an act takes its cases by name", form()));
        }
        if names.len() != given.len() {
            let (name, count) = (declaration.name().text(), names.len());
            let arguments = if count == 1 { "argument" } else { "arguments" };
            return Err(self.error(format!("'{name}' takes {count} {arguments}, not {}", given.len()), form()));
        }
        let values = given.iter().map(|argument| argument.values().next());
        Ok(Self { part: declaration.clone(), arguments: names.into_iter().zip(values).collect() })
    }

    /// Itself, or for a parameter what was passed.
    pub fn resolved(&self) -> Result<Option<Self>, Diagnostic> {
        if self.kind() != Syntax::parameter {
            return Ok(Some(self.clone()));
        }
        match self.arguments.iter().find(|(name, _)| name.text().eq_ignore_ascii_case(self.text())) {
            Some((_, value)) => value.as_ref().map_or(Ok(None), Self::resolved),
            None => {
                let help = "list it after the name of the definition or template; a variable starts with '?'";
                Err(self.unknown("parameter", self.arguments.iter().map(|(name, _)| name.text()), help))
            }
        }
    }
}

fn parameters<'s>(declaration: &Part<'s>) -> impl Iterator<Item = Part<'s>> + use<'s> {
    declaration.children(Syntax::parameters).flat_map(|list| list.children(Syntax::parameter))
}
