//! The declarations of a rule file, together with those of the files that it imports or extends.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::shipped::packed_tree;
use super::syntax::{self, Part, Syntax};
use super::{Act, Entry, Symbol, SymbolKind, shipped, shipped_names};
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Gives the text of a file that a rule file names.
pub type Fetch<'a> = &'a dyn Fn(&Path) -> Result<Source, Diagnostic>;

/// Each file names the next by a path of its own, so a circle need not repeat a name.
const DEEPEST_FILES: usize = 16;

/// Declarations by their name in lower case. Each has its original first, then its overrides.
pub type Declared<'s> = IndexMap<String, Vec<Part<'s>>>;

pub struct Library<'s> {
    pub root: &'s Source,
    pub header: Option<Part<'s>>,
    /// Rules, manual provisions and exceptions.
    pub provisions: Declared<'s>,
    /// Definitions, templates and facts.
    pub meanings: Declared<'s>,
    /// The conditions of `applies if`.
    pub scope: Vec<Part<'s>>,
    pub terms: Vec<Source>,
    pub left_out: Vec<Entry>,
    /// Those of the root file that stand outside any rule.
    pub examples: Vec<Part<'s>>,
    /// The names of what was disabled or does not parse, which others may still refer to.
    pub absent: Vec<String>,
    pub faults: Vec<Diagnostic>,
    pub symbols: Vec<Symbol>,
    /// A test has found the rules of the shipped files free of flaws.
    pub is_shipped: bool,
    /// Whether the names within conditions become symbols too. Only an editor needs them.
    pub notes_uses: bool,
    /// The acts without parameters that have been looked up, by their text. Definitions are written out many times.
    pub known_acts: RefCell<FxHashMap<String, Act>>,
    shelf: &'s Arena<Source>,
    fetch: Fetch<'s>,
    /// The files read so far, and whether their provisions were taken too.
    read: Vec<(&'s Source, bool)>,
    reading: Vec<&'s Source>,
}

impl<'s> Library<'s> {
    pub fn gather(root: &'s Source, shelf: &'s Arena<Source>, fetch: Fetch<'s>) -> Self {
        let mut library = Self {
            root,
            header: None,
            provisions: Declared::new(),
            meanings: Declared::new(),
            scope: Vec::new(),
            terms: Vec::new(),
            left_out: Vec::new(),
            examples: Vec::new(),
            absent: Vec::new(),
            faults: Vec::new(),
            symbols: Vec::new(),
            is_shipped: packed_tree(root.text()).is_some(),
            notes_uses: false,
            known_acts: RefCell::default(),
            shelf,
            fetch,
            read: Vec::new(),
            reading: Vec::new(),
        };
        library.add_file(root, true);
        library
    }

    /// The names of the rule files and dictionaries that went into it.
    pub fn files(&self) -> Vec<Arc<str>> {
        self.read.iter().map(|&(source, _)| source).chain(&self.terms).map(|source| source.name().clone()).collect()
    }

    /// The definition, template or fact that is in force under a name.
    pub fn meaning(&self, name: &str) -> Option<&Part<'s>> {
        self.meanings.get(&name.to_lowercase())?.last()
    }

    pub fn meanings_of(&self, kind: Syntax) -> impl Iterator<Item = &Part<'s>> {
        self.meanings.values().filter_map(|all| all.last()).filter(move |part| part.kind() == kind)
    }

    pub fn is_absent(&self, name: &str) -> bool {
        self.absent.iter().any(|absent| absent.eq_ignore_ascii_case(name))
    }

    /// An import leaves out the file's provisions.
    fn add_file(&mut self, source: &'s Source, with_provisions: bool) {
        let is_same = |other: &Source| other.text() == source.text();
        let known = self.read.iter().filter(|(other, _)| is_same(other)).map(|&(_, whole)| whole).max();
        let (with_meanings, with_provisions) = (known.is_none(), with_provisions && known != Some(true));
        if !with_meanings && !with_provisions {
            return;
        }
        self.read.push((source, with_provisions));
        let parts = match syntax::parts(source) {
            Ok(parts) => parts.collect_vec(),
            Err(fault) => return self.faults.push(fault),
        };
        self.reading.push(source);
        let (links, parts): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| matches!(part.kind(), Syntax::extends | Syntax::import));
        for link in links {
            match self.linked(&link) {
                Ok(linked) => self.add_file(linked, with_provisions && link.kind() == Syntax::extends),
                Err(fault) => self.faults.push(fault),
            }
        }
        self.reading.pop();
        for part in parts {
            let is_meaning = matches!(
                part.kind(),
                Syntax::define | Syntax::template | Syntax::fact | Syntax::terms | Syntax::broken
            );
            if if is_meaning { with_meanings } else { with_provisions } {
                let added = self.add(part);
                self.faults.extend(added.err());
            }
        }
    }

    fn linked(&mut self, link: &Part<'s>) -> Result<&'s Source, Diagnostic> {
        let name = link.child(Syntax::string).unwrap_or_else(|| link.name());
        let source = if name.kind() == Syntax::string {
            let path = Path::new(&**link.source.name()).with_file_name("").join(name.word().text);
            let place = |fault: Diagnostic| match fault.location {
                Some(_) => fault,
                None => name.error(fault.message, "the path starts from the folder of this file"),
            };
            (self.fetch)(&path).map_err(place)?
        } else {
            let otherwise = format!("put a file's name in quotes, or write one of: {}", shipped_names().format(", "));
            shipped(name.text()).ok_or_else(|| name.unknown("regulation", shipped_names(), &otherwise))?
        };
        if self.reading.iter().any(|open| open.text() == source.text()) {
            return Err(name.error("these files need each other in a circle", "move what they share to a third file"));
        }
        if self.reading.len() > DEEPEST_FILES {
            let message = format!("files import or extend each other more than {DEEPEST_FILES} deep");
            return Err(name.error(message, "join some of them"));
        }
        if link.is_in(self.root) {
            self.symbols
                .push(Symbol { declared_at: Some(source.location(0)), ..Symbol::new(SymbolKind::File, &name, None) });
        }
        Ok(self.shelf.alloc(source))
    }

    fn add(&mut self, part: Part<'s>) -> Result<(), Diagnostic> {
        let is_own = part.is_in(self.root);
        match part.kind() {
            Syntax::header if is_own && self.header.is_some() => {
                return Err(part.error("a file holds one regulation", "give this one a file of its own"));
            }
            Syntax::header if is_own => self.header = Some(part),
            Syntax::example if is_own => self.examples.push(part),
            Syntax::header | Syntax::example => {}
            Syntax::applies => self.scope.extend(part.child(Syntax::formula)),
            Syntax::terms => self.terms.extend(part.child(Syntax::entries).as_ref().map(dictionary_text)),
            Syntax::left_out => self.left_out.extend(part.children(Syntax::string).map(|article| Entry {
                name: None,
                article: Some(article.word().text),
                text: part.quoted(Syntax::because),
                reading: None,
            })),
            Syntax::disable => return part.children(Syntax::name).try_for_each(|name| self.disable(&name, &part)),
            Syntax::broken => {
                let mut words = part.text().split(|letter: char| letter.is_whitespace() || "({=".contains(letter));
                self.absent.extend(
                    words.by_ref().filter(|word| !word.is_empty() && *word != "override").nth(1).map(str::to_owned),
                );
                return Err(syntax::fault(&part));
            }
            _ => return self.declare(part),
        }
        Ok(())
    }

    fn declare(&mut self, part: Part<'s>) -> Result<(), Diagnostic> {
        let (kind, what) = described(&part);
        let is_provision = matches!(kind, SymbolKind::Rule | SymbolKind::Exception);
        let declared = if is_provision { &mut self.provisions } else { &mut self.meanings };
        let name = part.name();
        let earlier = declared.get(&name.text().to_lowercase()).and_then(|all| all.last());
        if part.is_in(self.root) {
            self.symbols.push(Symbol::new(kind, &name, earlier.or(Some(&part))));
        }
        match (earlier, part.has(Syntax::kw_override)) {
            (None, false) => {}
            (Some(earlier), true) if earlier.kind() == part.kind() && !earlier.is_in(part.source) => {}
            (Some(earlier), _) => {
                let (place, other) = (earlier.location(), described(earlier).1);
                return Err(if earlier.is_in(part.source) || earlier.kind() != part.kind() {
                    let place = if earlier.is_in(part.source) {
                        format!("on line {}", place.line)
                    } else {
                        format!("at {place}")
                    };
                    name.error(
                        format!("the {other} {place} is also called '{}'", name.text()),
                        format!("give this {what} its own name"),
                    )
                } else {
                    let help = format!("to change it, write 'override' before this {what}");
                    name.error(format!("the {other} at {place} is also called '{}'", name.text()), help)
                });
            }
            (None, true) => {
                let help = "only what this file extends or imports can be overridden";
                return Err(name.unknown(what, declared.keys().map(String::as_str), help));
            }
        }
        declared.entry(name.text().to_lowercase()).or_default().push(part);
        Ok(())
    }

    fn disable(&mut self, name: &Part<'s>, disabling: &Part<'s>) -> Result<(), Diagnostic> {
        let Some(layers) = self.provisions.shift_remove(&name.text().to_lowercase()) else {
            let help = "name a rule or an exception of the regulation that this one extends";
            return Err(name.unknown("rule", self.provisions.keys().map(String::as_str), help));
        };
        if name.is_in(self.root) {
            self.symbols.push(Symbol::new(described(&layers[0]).0, name, layers.last()));
        }
        self.absent.push(name.text().to_owned());
        self.left_out.push(Entry {
            name: Some(name.text().to_owned()),
            article: layers.iter().rev().find_map(|layer| layer.quoted(Syntax::article)),
            text: disabling.quoted(Syntax::because),
            reading: None,
        });
        Ok(())
    }
}

/// What a declaration is, for editors and for messages.
pub fn described(declaration: &Part<'_>) -> (SymbolKind, &'static str) {
    match declaration.kind() {
        Syntax::define => (SymbolKind::Definition, "definition"),
        Syntax::template => (SymbolKind::Template, "template"),
        Syntax::fact => (SymbolKind::Fact, "fact"),
        Syntax::exception => (SymbolKind::Exception, "exception"),
        _ => (SymbolKind::Rule, "rule"),
    }
}

/// The entries as a dictionary file, each on the line that it has in the rule file.
fn dictionary_text(entries: &Part<'_>) -> Source {
    Source::new(entries.source.name().clone(), "\n".repeat(entries.location().line as usize - 1) + &entries.block(1))
}
