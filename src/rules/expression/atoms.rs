//! The leaves of a condition: acts, steps, names and standing conditions. Each gives `None` after a fault, and where
//! a parameter has no value.

use itertools::Itertools;

use super::{Reader, Written, intern};
use crate::ctl::Formula;
use crate::diagnostic::nearest;
use crate::finding::UseKind;
use crate::rules::library::described;
use crate::rules::scope::Scoped;
use crate::rules::syntax::{Part, Syntax};
use crate::rules::{Act, Condition, Executed, Proposition, Standing, Symbol, SymbolKind};
use crate::source::Source;
use crate::terms::{Concept, Sign, Word, WrittenAct, WrittenArgument, WrittenValue};

/// Definitions that use each other twice grow exponentially.
const MOST_CALLS: usize = 500;
const DEEPEST_CALLS: usize = 16;

impl<'s> Reader<'_, 's> {
    pub(super) fn proposition(&mut self, at: &Scoped<'s>) -> Option<Condition> {
        let standing = |standing| Formula::Atom(Proposition::Standing(standing));
        match at.kind() {
            Syntax::act | Syntax::reference | Syntax::term => self.named(at),
            Syntax::step if !at.has(Syntax::kw_by) => {
                let label = self.value(at.values().next(), Syntax::string, "a step's label in quotes")?;
                self.looked_up(Written::Step(label.word()), at.source)
            }
            _ if self.context.is_none() => Some(self.fault(at, "only a rule can say this", "name acts and steps")),
            Syntax::parameter => {
                let value = self.accept(at.resolved())??;
                self.proposition(&value)
            }
            Syntax::step => {
                let label = self.value(at.values().next(), Syntax::string, "a step's label in quotes");
                let performer = self.variable(at.values().nth(1))?;
                Some(self.atom(Act::StepBy { label: label?.word().text, performer }))
            }
            Syntax::executed => {
                let name = self.value(at.values().next(), Syntax::string, "a name in quotes")?.word().text;
                Some(self.atom(Act::Executed(match at.parts().next()?.kind() {
                    Syntax::kw_read => Executed::Access(UseKind::Read, name),
                    Syntax::kw_write => Executed::Access(UseKind::Write, name),
                    Syntax::kw_remove => Executed::Access(UseKind::Remove, name),
                    _ => Executed::Marked(name),
                })))
            }
            Syntax::stated if at.has(Syntax::kw_mentions) => {
                Some(standing(Standing::Mentions(self.concept(at.values().next())?)))
            }
            Syntax::stated => {
                let statement = Act::Statement(self.concept(at.values().next())?);
                Some(Formula::Atom(Proposition::Once {
                    acts: vec![intern(&mut self.acts, statement)],
                    since: Vec::new(),
                }))
            }
            Syntax::comparison => {
                let mut pair = [self.variable(at.values().next())?, self.variable(at.values().nth(1))?];
                pair.sort();
                let differ = if pair[0] == pair[1] { Formula::Const(false) } else { standing(Standing::Differ(pair)) };
                Some(if at.has(Syntax::differs) { differ } else { !differ })
            }
            Syntax::is_a => {
                let kind = self.concept(at.values().nth(1));
                let is = standing(Standing::Kind { variable: self.variable(at.values().next())?, kind: kind? });
                Some(if at.has(Syntax::kw_not) { !is } else { is })
            }
            _ => Some(self.fault(at, "this is used as a condition", "pass an act, or the name of a definition")),
        }
    }

    /// A definition, a fact, or failing those an act.
    fn named(&mut self, at: &Scoped<'s>) -> Option<Condition> {
        let name = at.child(Syntax::verb).unwrap_or_else(|| at.part.clone());
        let library = self.context.map(|(library, _)| library);
        let names = || library.iter().flat_map(|library| library.meanings.keys()).map(String::as_str);
        match library.and_then(|library| library.meaning(name.text())) {
            Some(template) if template.kind() == Syntax::template => {
                Some(self.fault(at, "a template is no condition", &format!("write 'use {}' as a clause", at.text())))
            }
            Some(declaration) => self.call(at, declaration, Self::definition),
            None if library.is_some_and(|library| library.is_absent(name.text())) => {
                self.has_failed = true;
                None
            }
            None if at.kind() == Syntax::act => {
                let known_acts =
                    library.filter(|it| !it.notes_uses && !at.text().contains('$')).map(|it| &it.known_acts);
                if let Some(act) = known_acts.and_then(|acts| acts.borrow().get(at.text()).cloned()) {
                    return Some(self.atom(act));
                }
                let (act, known) = (self.written_act(at), self.faults.len());
                let condition = self.looked_up(Written::Frame(act), at.source);
                if let (Some(acts), Some(Formula::Atom(Proposition::Act(id)))) = (known_acts, &condition) {
                    acts.borrow_mut().insert(at.text().to_owned(), self.acts[*id].clone());
                }
                if let Some(fault) = self.faults.get_mut(known).filter(|fault| fault.location == Some(name.location()))
                    && let Some(meant) = nearest(name.text(), names()).first()
                {
                    fault.help = Some(format!("did you mean '{meant}'?"));
                }
                condition
            }
            None => {
                let help =
                    format!("an act needs brackets, as in {}(); a step is written step \"its label\"", name.text());
                self.accept(Err(name.unknown("name", names(), &help)))
            }
        }
    }

    /// Reads a declaration with the arguments that `at` passes to it.
    pub fn call<T>(
        &mut self,
        at: &Scoped<'s>,
        declaration: &Part<'s>,
        read: impl FnOnce(&mut Self, &Scoped<'s>) -> T,
    ) -> Option<T> {
        let (name, written) = (declaration.name().text(), at.child(Syntax::verb).unwrap_or_else(|| at.part.clone()));
        self.note(&written, || Symbol::new(described(declaration).0, &written, Some(declaration)));
        // A definition may be passed to itself as an argument, so one repeat is not yet a circle.
        if self.calls.len() >= DEEPEST_CALLS {
            let circle = self.calls.iter().duplicates().next().unwrap_or(&name);
            let fault = at.error(
                format!("'{circle}' is defined by means of itself, or too deeply"),
                "give it a name that no verb has, and do not use it in its own definition",
            );
            return self.accept(if self.has_failed { Err(Vec::new()) } else { Err(vec![fault]) });
        }
        self.used.push(name);
        if self.used.len() > MOST_CALLS {
            let fault = at.error("this is too large once its definitions are written out", "split the rule");
            return self.accept(if self.has_failed { Err(Vec::new()) } else { Err(vec![fault]) });
        }
        let called = self.accept(at.call(declaration))?;
        self.calls.push(name);
        let result = read(self, &called);
        self.calls.pop();
        Some(result)
    }

    /// What a definition or a fact stands for.
    pub fn definition(&mut self, declaration: &Scoped<'s>) -> Condition {
        let facts = self.context.iter().flat_map(|(library, _)| library.meanings_of(Syntax::fact));
        let name = (declaration.kind() == Syntax::fact).then(|| declaration.name().text());
        let Some(fact) = name.and_then(|name| facts.into_iter().position(|fact| fact.name().text() == name)) else {
            return Formula::all(self.conditions(declaration));
        };
        if self.shown.iter().all(|&(known, _)| known != fact) {
            let shown = Formula::any(
                declaration.within(Syntax::shown).flat_map(|clause| self.conditions(&clause)).collect_vec(),
            );
            if !self.has_failed && shown.atoms().any(Proposition::is_act) {
                let help = "write 'once', 'anywhere' or 'alongside' before each act";
                self.fault(
                    &declaration.within(Syntax::shown).next().unwrap_or(declaration.clone()),
                    "a fact lasts, but an act is over in a moment",
                    help,
                );
            }
            self.shown.push((fact, shown));
        }
        Formula::Atom(Proposition::Standing(Standing::Fact(fact)))
    }

    fn looked_up(&mut self, written: Written, source: &Source) -> Option<Condition> {
        let Some((_, dictionary)) = self.context else {
            self.written.push(written);
            return Some(Formula::Atom(Proposition::Act(self.written.len() - 1)));
        };
        let act = self.accept(written.look_up(dictionary, source))?;
        Some(self.atom(act))
    }

    fn written_act(&mut self, at: &Scoped<'s>) -> WrittenAct {
        let verb = at.child(Syntax::verb).unwrap_or_else(|| at.part.clone());
        self.note(at, || Symbol { span: at.span(), ..Symbol::new(SymbolKind::Act, &verb, None) });
        let argument = |argument: Scoped<'s>| WrittenArgument {
            case: argument.child(Syntax::case).map(|case| case.word()),
            value: argument.values().next().and_then(|value| self.argument(&value)).unwrap_or(WrittenValue::Any),
        };
        WrittenAct { verb: verb.word(), arguments: at.within(Syntax::argument).map(argument).collect() }
    }

    fn argument(&mut self, written: &Scoped<'s>) -> Option<WrittenValue> {
        let value = self.accept(written.resolved())??;
        // The dictionary underlines in the file of the act, so what another file passed is looked up there first.
        let foreign = self.context.filter(|_| !value.is_in(written.source));
        Some(match value.kind() {
            Syntax::variable => {
                WrittenValue::Variable(Word { text: self.variable(Some(value.clone()))?, span: value.span() })
            }
            Syntax::string => WrittenValue::Quoted(value.word()),
            Syntax::term if foreign.is_some() => {
                self.concept(Some(value.clone())).map(|_| WrittenValue::Term(value.word()))?
            }
            Syntax::term => {
                self.note(&value, || Symbol::new(SymbolKind::Term, &value, None));
                WrittenValue::Term(value.word())
            }
            Syntax::act => {
                let act = self.written_act(&value);
                if let Some((_, dictionary)) = foreign {
                    self.accept(Written::Frame(act.clone()).look_up(dictionary, value.source))?;
                }
                WrittenValue::Act(act)
            }
            _ => WrittenValue::Any,
        })
    }

    fn value(&mut self, written: Option<Scoped<'s>>, kind: Syntax, wanted: &str) -> Option<Scoped<'s>> {
        let value = self.accept(written?.resolved())??;
        let fault = || value.error(format!("this is used as {wanted}"), format!("pass {wanted}"));
        self.accept(if value.kind() == kind { Ok(value.clone()) } else { Err(fault()) })
    }

    fn variable(&mut self, written: Option<Scoped<'s>>) -> Option<String> {
        let variable = self.value(written, Syntax::variable, "a ?variable")?;
        self.note(&variable, || Symbol::new(SymbolKind::Variable, &variable, None));
        Some(variable.word().text.to_lowercase())
    }

    /// The parts of a `hinted by`.
    pub fn signs(&mut self, clause: &Scoped<'s>) -> Vec<Sign> {
        let sign = |written: Scoped<'s>| self.concept(written.values().next()).map(Sign::from);
        clause.within(Syntax::sign).filter_map(sign).collect()
    }

    fn concept(&mut self, written: Option<Scoped<'s>>) -> Option<Concept> {
        let value = self.accept(written?.resolved())??;
        match value.kind() {
            Syntax::string if value.text().contains(char::is_alphanumeric) => Some(Concept::quoted(&value.word().text)),
            Syntax::term | Syntax::phrase => {
                self.note(&value, || Symbol::new(SymbolKind::Term, &value, None));
                let dictionary = self.accept(self.context?.1.get())?;
                self.accept(dictionary.concept(&value.word(), value.source))
            }
            _ => self.accept(Err(value.error("a term is needed here", "write one, or a model's own words in quotes"))),
        }
    }

    pub fn is_term(&self, name: &str, at: &Part<'_>) -> bool {
        let dictionary = self.context.and_then(|(_, dictionary)| dictionary.get().ok());
        dictionary.is_some_and(|it| it.concept(&Word { text: name.to_owned(), span: at.span() }, at.source).is_ok())
    }

    pub fn note(&mut self, at: &Part<'_>, symbol: impl FnOnce() -> Symbol) {
        if self.context.is_some_and(|(library, _)| library.notes_uses && at.is_in(library.root)) {
            self.symbols.push(symbol());
        }
    }
}
