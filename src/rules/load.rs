//! From a rule file to a regulation.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use super::expression::Reader;
use super::library::Library;
use super::scope::Scoped;
use super::syntax::{Part, Syntax};
use super::{
    Declaration, Example, Fact, Fetch, Presumption, Regulation, Rule, Symbol, SymbolKind, assemble, conflicts,
};
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::terms::LazyDictionary;

/// All that is known of a rule file, however much is wrong with it.
pub struct Loaded {
    /// Holds the rules that have no fault. It has no name if the file gives none.
    pub regulation: Regulation,
    /// In the order of their files and lines.
    pub faults: Vec<Diagnostic>,
    /// In the order of the file.
    pub symbols: Vec<Symbol>,
    /// An override comes after what it overrides.
    pub declarations: Vec<Declaration>,
    /// The `terms` blocks, each on the lines that it has in its file.
    pub terms: Vec<Source>,
}

impl Loaded {
    /// Whether the file is sound, and only holds definitions for others to import.
    pub fn is_for_import(&self) -> bool {
        let Regulation { name, rules, .. } = &self.regulation;
        let has_content = !self.declarations.is_empty() || !self.terms.is_empty();
        self.faults.is_empty() && name.is_empty() && rules.is_empty() && has_content
    }

    /// The regulation, if it is fit for checking models.
    pub fn complete(self) -> Result<Regulation, Vec<Diagnostic>> {
        let (message, help) = match &self.regulation {
            _ if !self.faults.is_empty() => return Err(self.faults),
            Regulation { name, .. } if name.is_empty() => (
                "this file names no regulation",
                "start the file with a line such as: regulation house \"House rules\"",
            ),
            Regulation { rules, .. } if rules.is_empty() => (
                "this regulation has no rules",
                "add one, such as: rule approve-first { when step \"Pay\" must step \"Approve\" first }",
            ),
            _ => return Ok(self.regulation),
        };
        Err(vec![Diagnostic::at(self.regulation.location, message).with_help(help)])
    }
}

/// Reads and checks a rule file that needs no other, apart from the shipped ones.
pub fn parse(source: &Source, dictionary: &LazyDictionary) -> Result<Regulation, Vec<Diagnostic>> {
    let fetch = |path: &Path| Err(Diagnostic::new(format!("{} cannot be read from here", path.display())));
    read(source, dictionary, &fetch)
}

/// Reads and checks a rule file, for checking models against it.
pub fn read(source: &Source, dictionary: &LazyDictionary, fetch: Fetch<'_>) -> Result<Regulation, Vec<Diagnostic>> {
    load_noting(source, dictionary, fetch, false).complete()
}

/// Reads and checks a rule file. One fault hides neither the other rules nor their faults.
pub fn load(source: &Source, dictionary: &LazyDictionary, fetch: Fetch<'_>) -> Loaded {
    load_noting(source, dictionary, fetch, true)
}

/// Without `names`, it leaves out the symbols and declarations that only an editor or a listing needs.
fn load_noting(source: &Source, dictionary: &LazyDictionary, fetch: Fetch<'_>, names: bool) -> Loaded {
    let shelf = Arena::new();
    let mut library = Library::gather(source, &shelf, fetch);
    library.notes_uses = names;
    let (mut faults, symbols) = (std::mem::take(&mut library.faults), std::mem::take(&mut library.symbols));
    let own_terms = (!library.terms.is_empty())
        .then(|| dictionary.get()?.with(&library.terms.iter().collect_vec()))
        .and_then(|extended| extended.map_err(|more| faults.extend(more)).ok())
        .map(|extended| Arc::new(LazyDictionary::from(extended)));
    let dictionary = own_terms.as_deref().unwrap_or(dictionary);
    let mut loader = Loader { library: &library, dictionary, faults, symbols, used: FxHashSet::default() };

    let facts = library.meanings_of(Syntax::fact).map(|declaration| loader.fact(declaration)).collect_vec();
    let (rules, conflicts) = loader.rules();
    let examples = loader.examples(&rules, &facts);
    loader.check_unused();
    let Loader { mut faults, mut symbols, .. } = loader;
    faults.sort_by(|a, b| (&a.location, &a.message).cmp(&(&b.location, &b.message)));
    faults.dedup();
    symbols.sort_by_key(|symbol| (symbol.span.start, symbol.span.end));
    symbols.dedup();

    let header = library.header.as_ref();
    let regulation = Regulation {
        name: header.map(|header| header.name().text().to_owned()).unwrap_or_default(),
        title: header.and_then(Part::string),
        edition: header.and_then(|header| header.quoted(Syntax::edition)),
        location: header.map_or_else(|| source.location(0), Part::location),
        files: library.files(),
        left_out: std::mem::take(&mut library.left_out),
        rules,
        facts,
        examples,
        conflicts,
        own_terms,
    };
    let declared = library.provisions.values().chain(library.meanings.values()).flatten();
    let declarations = declared.filter(|_| names).map(Declaration::new).collect();
    Loaded { regulation, faults, symbols, declarations, terms: std::mem::take(&mut library.terms) }
}

struct Loader<'a, 's> {
    library: &'a Library<'s>,
    dictionary: &'a LazyDictionary,
    faults: Vec<Diagnostic>,
    symbols: Vec<Symbol>,
    /// The definitions, templates and facts that have been checked in the course of their use.
    used: FxHashSet<&'s str>,
}

impl<'a, 's> Loader<'a, 's> {
    fn read<T>(&mut self, read: impl FnOnce(&mut Reader<'a, 's>) -> T) -> T {
        let mut reader = Reader::new(self.library, self.dictionary);
        let result = read(&mut reader);
        self.faults.append(&mut reader.faults);
        self.symbols.append(&mut reader.symbols);
        self.used.extend(reader.used);
        result
    }

    fn provisions(&self, kind: Syntax) -> impl Iterator<Item = (&'a [Part<'s>], &'a Part<'s>)> + use<'a, 's> {
        let all = self.library.provisions.values().filter_map(|layers| Some((&layers[..], layers.last()?)));
        all.filter(move |(_, last)| last.kind() == kind)
    }

    /// The rules that have no fault, and their conflicts.
    fn rules(&mut self) -> (Vec<Rule>, Vec<Diagnostic>) {
        let (library, lifting) = (self.library, self.lifting());
        let (mut rules, mut names) = (Vec::new(), Vec::new());
        for (layers, last) in self.provisions(Syntax::rule) {
            let lifted_by = lifting.get(&last.name().text().to_lowercase()).map_or(&[][..], Vec::as_slice);
            if let Some(rule) = self.read(|reader| assemble::rule(layers, lifted_by, library, reader)) {
                rules.push(rule);
                names.push(last.name());
            }
        }
        let conflict = |(obliging, forbidding): (usize, usize)| {
            let (duty, ban) = (&rules[obliging].name, &rules[forbidding].name);
            names[obliging.max(forbidding)].error(
                format!("'{duty}' demands an act that '{ban}' forbids in the same situation"),
                "narrow one of them with 'if' or 'unless', or disable one",
            )
        };
        let conflicts = conflicts::find(&rules, self.dictionary).into_iter().map(conflict).collect();
        (rules, conflicts)
    }

    /// For each rule's name in lower case, the exceptions that lift it.
    fn lifting(&mut self) -> FxHashMap<String, Vec<&'a Part<'s>>> {
        let mut lifting: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (_, exception) in self.provisions(Syntax::exception) {
            if !exception.has(Syntax::lifts) || !exception.has(Syntax::when) {
                let help = "write 'lifts' and the names of rules, then 'when' and a condition";
                self.faults.push(exception.name().error("this exception does not say what it lifts, or when", help));
                continue;
            }
            let mut is_used = false;
            for name in lifted(exception) {
                let key = name.text().to_lowercase();
                let found = self.library.provisions.get(&key).and_then(|layers| layers.last());
                match found.filter(|found| found.kind() == Syntax::rule) {
                    Some(rule) => {
                        self.read(|reader| reader.note(&name, || Symbol::new(SymbolKind::Rule, &name, Some(rule))));
                        is_used |= !rule.has(Syntax::kw_manual);
                        lifting.entry(key).or_default().push(exception);
                    }
                    None if self.library.is_absent(name.text()) => {}
                    None => {
                        let known = self.provisions(Syntax::rule).map(|(_, rule)| rule.name().text());
                        self.faults.push(name.unknown("rule", known, "name a rule of this regulation"));
                    }
                }
            }
            if !is_used {
                self.read(|reader| assemble::exception(exception, reader));
            }
        }
        lifting
    }

    fn fact(&mut self, declaration: &Part<'s>) -> Fact {
        let mut given = declaration.parts().filter(|part| matches!(part.kind(), Syntax::assume | Syntax::ask));
        let presumption = match given.next() {
            Some(ask) if ask.kind() == Syntax::ask => Presumption::Ask(ask.string().unwrap_or_default()),
            assume => Presumption::Assume(assume.is_some_and(|it| it.text().to_lowercase().ends_with("true"))),
        };
        let help = "keep either 'assume' or 'ask'";
        self.faults.extend(given.map(|second| second.error("the fact already says what to do if nothing tells", help)));
        let name = declaration.name().text().to_owned();
        let summary = declaration.quoted(Syntax::summary).unwrap_or_else(|| format!("The fact '{name}' holds."));
        Fact { name, summary, presumption, setting: None }
    }

    /// Those of the file itself. An inherited example need not hold for the regulation that extends its own.
    fn examples(&mut self, rules: &[Rule], facts: &[Fact]) -> Vec<Example> {
        let all = rules.iter().map(|rule| rule.name.as_str()).collect_vec();
        let mut examples =
            self.library.examples.iter().map(|part| Example::read(part, None, &all, facts)).collect_vec();
        let provisions = self.library.provisions.values().flatten();
        for owner in provisions.filter(|owner| owner.is_in(self.library.root) && owner.has(Syntax::example)) {
            let names = if owner.kind() == Syntax::rule { vec![owner.name()] } else { lifted(owner).collect() };
            let is_named = |rule: &&str| names.iter().any(|name| name.text().eq_ignore_ascii_case(rule));
            let (rules, name) = (all.iter().copied().filter(is_named).collect_vec(), owner.name().text());
            examples
                .extend(owner.children(Syntax::example).map(|part| Example::read(&part, Some(name), &rules, facts)));
        }
        let (mut examples, faults): (Vec<Example>, Vec<_>) = examples.into_iter().partition_result();
        self.faults.extend(faults);
        examples.sort_by_key(|example| example.location.line);
        examples
    }

    /// A slip in a definition should show before anything uses it.
    fn check_unused(&mut self) {
        let library = self.library;
        for declaration in library.meanings.values().filter_map(|all| all.last()).filter(|it| it.is_in(library.root)) {
            if self.used.contains(declaration.name().text()) {
                continue;
            }
            self.read(|reader| match declaration.kind() {
                Syntax::template => assemble::check_template(declaration, library, reader),
                kind => {
                    reader.typed = kind == Syntax::define;
                    reader.definition(&Scoped::alone(declaration));
                }
            });
        }
    }
}

fn lifted<'s>(exception: &Part<'s>) -> impl Iterator<Item = Part<'s>> + use<'s> {
    exception.children(Syntax::lifts).flat_map(|lifts| lifts.children(Syntax::name))
}
