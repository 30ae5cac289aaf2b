//! An act in a rule, with its verb, cases and terms looked up.

use std::fmt::{self, Write};
use std::sync::Arc;

use itertools::Itertools;

use super::dictionary::{Case, ClassId, Dictionary, TermId};
use super::spelling::{key, key_of};
use super::written::{Word, WrittenAct, WrittenValue};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Describes the acts that a rule speaks of. It belongs to the dictionary that made it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub(super) class: ClassId,
    /// The cases that the pattern says something about.
    pub(super) arguments: Vec<(Case, Value)>,
    written: Arc<str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Value {
    /// `named_after` is the term that has the variable's name, if one has.
    Variable {
        name: String,
        named_after: Option<TermId>,
    },
    Term(TermId),
    /// The key of the model's own words.
    Quoted(String),
    Act(Pattern),
}

impl Pattern {
    /// The names of the variables, without `?`, in the order written.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = Vec::new();
        self.gather_variables(&mut names);
        names
    }

    fn gather_variables<'p>(&'p self, names: &mut Vec<&'p str>) {
        for (_, value) in &self.arguments {
            match value {
                Value::Variable { name, .. } if !names.contains(&name.as_str()) => names.push(name),
                Value::Act(act) => act.gather_variables(names),
                _ => {}
            }
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written)
    }
}

impl Dictionary {
    /// Looks up every name in an act. Each fault is underlined, with the nearest known names.
    pub fn pattern(&self, written: &WrittenAct, source: &Source) -> Result<Pattern, Vec<Diagnostic>> {
        let class =
            self.class_named(&written.verb.text, written.verb.span.clone(), source).map_err(|fault| vec![fault])?;
        let cases = self.cases_of(class, written, source)?;
        let mut arguments = Vec::new();
        let mut faults = Vec::new();
        for (case, argument) in cases.into_iter().zip(&written.arguments) {
            match self.value(&argument.value, source) {
                Ok(value) => arguments.extend(value.map(|value| (case, value))),
                Err(more) => faults.extend(more),
            }
        }
        if faults.is_empty() {
            let mut text = String::with_capacity(128);
            let _ = write!(text, "{written}");
            Ok(Pattern { class, arguments, written: text.into() })
        } else {
            Err(faults)
        }
    }

    /// The case of each argument.
    pub(super) fn cases_of(
        &self,
        class: ClassId,
        written: &WrittenAct,
        source: &Source,
    ) -> Result<Vec<Case>, Vec<Diagnostic>> {
        let class = self.class(class);
        let fault = |word: &Word, message: String| {
            let others = Case::CIRCUMSTANCES.iter().filter(|case| !class.cases.contains(case)).format(", ");
            let help =
                format!("write {}({}); it also takes, by name: {others}", class.name, class.cases.iter().format(", "));
            source.error(word.span.clone(), message).with_help(help)
        };
        let mut cases = Vec::new();
        let mut faults = Vec::new();
        for (position, argument) in written.arguments.iter().enumerate() {
            let word = argument.case.as_ref().or(first_word(&argument.value)).unwrap_or(&written.verb);
            let case = match &argument.case {
                Some(name) => Case::named(&name.text)
                    .filter(|case| class.cases.contains(case) || Case::CIRCUMSTANCES.contains(case))
                    .ok_or_else(|| format!("'{}' has no case '{}'", class.name, name.text)),
                None => {
                    class.cases.get(position).copied().ok_or_else(|| format!("too many cases for '{}'", class.name))
                }
            };
            match case {
                Ok(case) if cases.contains(&case) => faults.push(fault(word, format!("the {case} is given twice"))),
                Ok(case) => cases.push(case),
                Err(message) => faults.push(fault(word, message)),
            }
        }
        if faults.is_empty() { Ok(cases) } else { Err(faults) }
    }

    fn value(&self, written: &WrittenValue, source: &Source) -> Result<Option<Value>, Vec<Diagnostic>> {
        Ok(Some(match written {
            WrittenValue::Any => return Ok(None),
            WrittenValue::Variable(name) => {
                Value::Variable { name: name.text.clone(), named_after: self.term_with_key(&key_of(&name.text)) }
            }
            WrittenValue::Term(term) => {
                Value::Term(self.term_named(&term.text, term.span.clone(), source).map_err(|fault| vec![fault])?)
            }
            WrittenValue::Quoted(words) => match key(&words.text) {
                key if key.is_empty() => {
                    let fault = source.error(words.span.clone(), "there are no words to look for between these quotes");
                    return Err(vec![fault.with_help("write _ for anything")]);
                }
                key => Value::Quoted(key),
            },
            WrittenValue::Act(act) => Value::Act(self.pattern(act, source)?),
        }))
    }
}

fn first_word(value: &WrittenValue) -> Option<&Word> {
    match value {
        WrittenValue::Any => None,
        WrittenValue::Variable(word) | WrittenValue::Term(word) | WrittenValue::Quoted(word) => Some(word),
        WrittenValue::Act(act) => Some(&act.verb),
    }
}
