//! Help with writing a rule file: completion, hover, definitions and the outline.
//!
//! `rules::load` says what the names of the file stand for. Where the text does not parse yet, `tokens` and `context`
//! tell enough of what is being typed.

mod completion;
mod context;
mod hover;
mod keywords;
mod navigation;
mod tokens;

use std::path::Path;

pub use navigation::ShippedCopies;

use super::buffers::Buffers;
use super::text::Text;
use crate::diagnostic::Diagnostic;
use crate::files::identity;
use crate::project::Settings;
use crate::rules::{self, Declaration, Loaded, Symbol, SymbolKind};
use crate::source::Source;
use crate::terms::{Dictionary, Gloss, LazyDictionary};

/// An open rule file, read with the dictionaries of its project.
pub struct RuleFile {
    pub text: Text,
    pub loaded: Loaded,
    pub dictionary: LazyDictionary,
    /// Why the project's dictionaries are missing from `dictionary`.
    pub setup_faults: Vec<Diagnostic>,
    /// The project's dictionary files and the `terms` blocks.
    added_terms: Vec<Source>,
}

impl RuleFile {
    pub fn read(file: &Path, buffers: &Buffers) -> Self {
        let (text, unsaved) = (Text::new(buffers.0.get(file).map_or("", |buffer| &buffer.text)), buffers.unsaved());
        let settings = buffers.settings(file);
        let (dictionary, mut added_terms, setup_faults) = match settings.clone().and_then(dictionary_of) {
            Ok((dictionary, files)) => (dictionary, files, Vec::new()),
            Err(faults) => (LazyDictionary::default(), Vec::new(), faults),
        };
        let source = Source::new(file.to_string_lossy(), text.as_str());
        let mut loaded = rules::load(&source, &dictionary, &|path| unsaved.read_text(path));
        // For explanations. A fact that is set wrongly is a fault of the settings, and their own check reports it.
        let _ = settings.map(|settings| settings.set_facts(&mut loaded.regulation));
        added_terms.append(&mut loaded.terms);
        Self { text, loaded, dictionary, setup_faults, added_terms }
    }

    /// With the regulation's own terms.
    fn vocabulary(&self) -> Option<&Dictionary> {
        self.loaded.regulation.dictionary(&self.dictionary).get().ok()
    }

    fn gloss(&self, symbol: &Symbol) -> Option<Gloss> {
        match symbol.kind {
            SymbolKind::Act => self.vocabulary()?.verb_gloss(&symbol.name, &self.added_terms),
            SymbolKind::Term => self.vocabulary()?.term_gloss(&symbol.name, &self.added_terms),
            _ => None,
        }
    }

    fn is_own(&self, declaration: &Declaration) -> bool {
        declaration.location.file == self.loaded.regulation.location.file
    }

    /// The one that is in force.
    fn declaration(&self, name: &str, kinds: &[SymbolKind]) -> Option<&Declaration> {
        self.loaded.declarations.iter().rfind(|it| kinds.contains(&it.kind) && it.name.eq_ignore_ascii_case(name))
    }

    /// The name at an offset. The span of an act is that of its verb.
    fn symbol_at(&self, offset: usize) -> Option<Symbol> {
        let symbols = self.loaded.symbols.iter().map(|it| (it, it.span.start..it.span.start + it.name.len()));
        let found = symbols.filter(|(_, span)| (span.start..=span.end).contains(&offset)).min_by_key(|it| it.1.len());
        found.map(|(symbol, span)| Symbol { span, ..symbol.clone() }).or_else(|| self.guess_at(offset))
    }

    /// For the parts that do not parse, and those that nothing has read.
    fn guess_at(&self, offset: usize) -> Option<Symbol> {
        let (text, word) = (self.text.as_str(), tokens::word_at(self.text.as_str(), offset)?);
        let (name, is_call) = (&text[word.clone()], text[word.end..].starts_with('('));
        let declaration = self.declaration(name, MEANINGS).filter(|_| is_call || keywords::help(name).is_none());
        let kind = declaration.map(|it| it.kind).or(is_call.then_some(SymbolKind::Act))?;
        Some(Symbol { kind, name: name.to_owned(), span: word, declared_at: declaration.map(|it| it.location.clone()) })
    }
}

const MEANINGS: &[SymbolKind] = &[SymbolKind::Definition, SymbolKind::Template, SymbolKind::Fact];

fn dictionary_of(mut settings: Settings) -> Result<(LazyDictionary, Vec<Source>), Vec<Diagnostic>> {
    // A relative name would pass for that of a shipped file.
    settings.dictionaries.iter_mut().for_each(|path| *path = identity(path));
    Ok((settings.dictionary()?, settings.dictionary_texts().map_err(|fault| vec![fault])?))
}
