//! Finds the variables and beans that a term uses.

use super::guards::{compared_with_null, flowable_function, implied, named, nullable};
use super::term::{Selector, Term};
use super::{Language, Mention, Usage};
use crate::code::{Argument, Operation, Scope};

/// The names under which JUEL offers the variables themselves.
const VARIABLE_SCOPES: [&str; 7] =
    ["execution", "task", "caseExecution", "variableContainer", "connector", "runtimeService", "taskService"];

const BUILT_IN: [&str; 13] = [
    "externalTask",
    "authenticatedUserId",
    "currentTenantId",
    "variableContext",
    "processEngine",
    "processEngineConfiguration",
    "historyService",
    "repositoryService",
    "identityService",
    "managementService",
    "formService",
    "decisionService",
    "environment",
];

pub(super) fn of(term: &Term, language: Language) -> Vec<Mention> {
    let mut walk = Walk { language, found: Vec::new(), bound: Vec::new(), tested: Vec::new(), is_tolerant: false };
    walk.term(term);
    walk.found
}

struct Walk {
    language: Language,
    found: Vec<Mention>,
    /// The names that the expression itself gives a value here.
    bound: Vec<String>,
    /// The variables that a test on the way here allows for.
    tested: Vec<String>,
    /// Any name here may be unset.
    is_tolerant: bool,
}

impl Walk {
    fn term(&mut self, term: &Term) {
        let (bound, tested) = (self.bound.len(), self.tested.len());
        match term {
            Term::Text(_) | Term::Null => {}
            Term::Name(name) => self.name(name, Usage::Value),
            Term::Not(inner) => self.term(inner),
            Term::Empty(inner) => self.null_test(inner),
            Term::Equal(sides) => match compared_with_null(sides) {
                Some(side) => self.null_test(side),
                None => self.all(&**sides),
            },
            Term::And(parts) | Term::Or(parts) => {
                for part in parts {
                    self.term(part);
                    self.tested.extend(implied(part, matches!(term, Term::And(_)), self.language));
                }
            }
            Term::If(parts) => {
                self.term(&parts[0]);
                for (branch, outcome) in [(&parts[1], true), (&parts[2], false)] {
                    self.tested.truncate(tested);
                    self.tested.extend(implied(&parts[0], outcome, self.language));
                    self.term(branch);
                }
            }
            Term::Path(base, selectors) => self.path(base, selectors),
            Term::Function(function, arguments) => self.function(function, arguments),
            Term::Let(names, body) => {
                // FEEL offers a loop its results so far.
                self.bound.push("partial".into());
                self.bind(names);
                self.term(body);
            }
            Term::Context(entries) => self.bind(entries),
            Term::Other(parts) => self.all(parts),
        }
        self.bound.truncate(bound);
        self.tested.truncate(tested);
    }

    fn all(&mut self, terms: &[Term]) {
        terms.iter().for_each(|term| self.term(term));
    }

    fn bind(&mut self, names: &[(String, Term)]) {
        for (name, value) in names {
            self.term(value);
            self.bound.push(name.clone());
        }
    }

    fn null_test(&mut self, term: &Term) {
        self.tested.extend(nullable(term, self.language).map(str::to_owned));
        self.term(term);
    }

    fn tolerating(&mut self, term: &Term) {
        let before = std::mem::replace(&mut self.is_tolerant, true);
        self.term(term);
        self.is_tolerant = before;
    }

    fn is_guarded(&self, name: &str) -> bool {
        self.is_tolerant || self.tested.iter().any(|tested| tested == name)
    }

    fn name(&mut self, name: &str, usage: Usage) {
        let is_built_in =
            self.language == Language::Juel && (VARIABLE_SCOPES.contains(&name) || BUILT_IN.contains(&name));
        if !is_built_in && !self.bound.iter().any(|bound| bound == name) {
            self.found.push(Mention::Name { name: name.to_owned(), usage, guarded: self.is_guarded(name) });
        }
    }

    fn function(&mut self, function: &str, arguments: &[Term]) {
        let Some((first, others)) = arguments.split_first() else { return };
        match (flowable_function(function), named(first)) {
            (Some(function), Some(name)) => {
                let operation = Operation::Read { guarded: function != "get" || self.is_guarded(name) };
                self.found.push(Mention::Access { name: Some(name.to_owned()), operation, scope: Scope::Nearest });
            }
            // An agent supplies whatever `fromAi` asks for.
            _ if ["is defined", "get or else", "is blank", "fromAi"].contains(&function) => self.tolerating(first),
            _ => self.term(first),
        }
        self.all(others);
    }

    fn path(&mut self, base: &Term, selectors: &[Selector]) {
        for selector in selectors {
            match selector {
                Selector::Member(_) => {}
                Selector::Method(_, arguments) => self.all(arguments),
                Selector::Index(index) => self.term(index),
                Selector::Filter(filter) => {
                    self.bound.push("item".into());
                    self.tolerating(filter);
                    self.bound.pop();
                }
            }
        }
        let Term::Name(root) = base else { return self.term(base) };
        match selectors.first() {
            _ if self.language == Language::Feel => self.name(root, Usage::Value),
            _ if VARIABLE_SCOPES.contains(&root.as_str()) => self.engine_call(root, selectors),
            Some(Selector::Method(method, arguments)) => {
                let arguments = arguments.iter().map(argument).collect();
                self.name(root, Usage::Call { method: method.clone(), arguments });
            }
            _ => self.name(root, Usage::Property),
        }
    }

    /// A path such as `execution.processInstance.setVariable("x", 1)`.
    fn engine_call(&mut self, root: &str, selectors: &[Selector]) {
        let called = selectors.iter().map(|selector| match selector {
            Selector::Member(member) => (member.as_str(), &[][..]),
            Selector::Method(method, arguments) => (method.as_str(), &arguments[..]),
            Selector::Index(_) | Selector::Filter(_) => ("", &[][..]),
        });
        let mut called = called.enumerate();
        let Some((at, (method, arguments))) = called.find(|(_, (name, _))| name.to_lowercase().contains("variable"))
        else {
            return;
        };
        let passes = |wanted: fn(&str) -> bool| {
            let names = selectors[..at].iter().filter_map(|selector| match selector {
                Selector::Member(name) | Selector::Method(name, _) => Some(name.as_str()),
                Selector::Index(_) | Selector::Filter(_) => None,
            });
            names.chain([root]).any(wanted)
        };
        // A builder's variables go with a message or a signal, to some other instance.
        if passes(|name| name.starts_with("create")) {
            return;
        }
        // A service takes the id of an execution first.
        let arguments = arguments.get(usize::from(passes(|name| name.ends_with("Service")))..).unwrap_or_default();
        let name = if let Some(Term::Text(name)) = arguments.first() { Some(name.clone()) } else { None };
        let operation = match method {
            _ if method.starts_with("set") => Operation::Write,
            _ if method.starts_with("remove") => Operation::Remove,
            _ if method.starts_with("has") => Operation::Test,
            // Further up the path lies some other execution, of which nothing is known.
            _ => Operation::Read { guarded: at > 0 || name.as_ref().is_some_and(|name| self.is_guarded(name)) },
        };
        let scope = match arguments.get(2) {
            Some(Term::Text(element)) => Scope::Element(element.clone()),
            _ if method.contains("Transient") && operation == Operation::Write => Scope::Transient,
            _ if !method.contains("Local") || at > 0 => Scope::Nearest,
            _ if root == "task" => Scope::Task,
            _ => Scope::Local,
        };
        self.found.push(Mention::Access { name, operation, scope });
    }
}

fn argument(term: &Term) -> Argument {
    match term {
        Term::Name(name) if name == "execution" => Argument::Execution,
        Term::Name(name) if name == "task" => Argument::Task,
        Term::Text(text) => Argument::Text(text.clone()),
        _ => Argument::Other,
    }
}
