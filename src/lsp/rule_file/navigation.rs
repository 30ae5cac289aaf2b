//! Where a name is declared, and the outline of a file.

use std::fs;
use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, DocumentSymbol};
use itertools::Itertools;
use tempfile::TempDir;

use super::RuleFile;
use super::tokens::{part_around, tokens};
use crate::files::identity;
use crate::lsp::buffers::Buffers;
use crate::lsp::text::Text;
use crate::rules::{self, Symbol, SymbolKind};
use crate::source::Location;

/// Read-only copies of the rule files that are built into the program, for an editor to show. They last for the session.
#[derive(Default)]
pub struct ShippedCopies(Option<TempDir>);

impl ShippedCopies {
    fn copy(&mut self, name: &Path) -> Option<PathBuf> {
        let source = rules::shipped(name.file_stem()?.to_str()?)?;
        self.0 = self.0.take().or_else(|| TempDir::with_prefix("abide-").ok());
        let file = self.0.as_ref()?.path().join(name.file_name()?);
        if !file.exists() {
            fs::write(&file, source.text()).ok()?;
            let mut permissions = fs::metadata(&file).ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&file, permissions).ok()?;
        }
        Some(file)
    }
}

impl RuleFile {
    /// Several dictionary entries can speak of one verb or term.
    pub fn definitions(&self, cursor: usize, buffers: &Buffers, shipped: &mut ShippedCopies) -> Vec<lsp::Location> {
        let Some(symbol) = self.symbol_at(cursor) else { return Vec::new() };
        let locate = |(location, name): (Location, String)| {
            let named = Path::new(&*location.file);
            let file = identity(&if named.is_absolute() { named.to_owned() } else { shipped.copy(named)? });
            let text = match buffers.0.get(&file) {
                Some(buffer) => Text::new(&buffer.text),
                None => Text::new(buffers.unsaved().read_text(&file).ok()?.text()),
            };
            Some(lsp::Location { uri: buffers.uri(&file)?, range: text.range(text.span_at(&location, Some(&name))) })
        };
        if symbol.kind == SymbolKind::Variable {
            let uri = buffers.uri(Path::new(&*self.loaded.regulation.location.file));
            return Vec::from_iter(uri.zip(self.first_use(&symbol)).map(|(uri, range)| lsp::Location { uri, range }));
        }
        let name = if symbol.kind == SymbolKind::File { String::new() } else { symbol.name.clone() };
        let entries = self.gloss(&symbol).into_iter().flat_map(|gloss| gloss.entries);
        symbol.declared_at.map(|location| (location, name)).into_iter().chain(entries).filter_map(locate).collect()
    }

    /// In the situation, which gives a variable its value, or else anywhere in the declaration.
    fn first_use(&self, variable: &Symbol) -> Option<lsp::Range> {
        let text = self.text.as_str();
        let part = tokens(text, part_around(text, variable.span.start)).collect_vec();
        let from_situation = part.iter().skip_while(|token| !token.is("when"));
        let first = from_situation.chain(&part).find(|token| token.is(&variable.name))?;
        Some(self.text.range(first.start..first.end()))
    }

    pub fn outline(&self) -> Vec<DocumentSymbol> {
        let own = self.loaded.declarations.iter().filter(|it| self.is_own(it)).sorted_by_key(|it| it.span.start);
        own.map(|it| {
            let kind = match it.kind {
                SymbolKind::Definition => lsp::SymbolKind::Function,
                SymbolKind::Template => lsp::SymbolKind::Interface,
                SymbolKind::Fact => lsp::SymbolKind::Boolean,
                SymbolKind::Exception => lsp::SymbolKind::Event,
                _ => lsp::SymbolKind::Class,
            };
            let detail = it.article.as_ref().map(|article| format!("article {article}")).or_else(|| it.summary.clone());
            let whole = self.text.range(it.span.clone());
            let name = self.text.range(self.text.span_at(&it.location, Some(&it.name)));
            DocumentSymbol::new(it.name.clone(), detail, kind, None, None, whole, name, None)
        })
        .collect()
    }
}
