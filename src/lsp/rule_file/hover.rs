//! What the name under the cursor means, in Markdown.

use gen_lsp_types::{Hover, MarkupContent, MarkupKind};
use itertools::Itertools;

use super::{RuleFile, keywords, tokens};
use crate::report::Explanation;
use crate::rules::{Symbol, SymbolKind};
use crate::terms::Gloss;

const LONGEST_LIST: usize = 30;

impl RuleFile {
    pub fn hover(&self, cursor: usize) -> Option<Hover> {
        let of_symbol = self.symbol_at(cursor).and_then(|symbol| Some((self.meaning(&symbol)?, symbol.span)));
        let (value, span) = of_symbol.or_else(|| {
            let word = tokens::word_at(self.text.as_str(), cursor)?;
            // "must not" is not "must".
            let words = self.text.as_str()[word.start..].split_whitespace().take(2).join(" ");
            let help = keywords::help(&words).or_else(|| keywords::help(&self.text.as_str()[word.clone()]))?;
            Some((help.to_owned(), word))
        })?;
        let contents = MarkupContent { kind: MarkupKind::Markdown, value }.into();
        Some(Hover { contents, range: Some(self.text.range(span)) })
    }

    fn meaning(&self, symbol: &Symbol) -> Option<String> {
        let as_written = || Some(fenced("abide-rules", self.declaration(&symbol.name, &[symbol.kind])?.text.trim()));
        match symbol.kind {
            SymbolKind::Act | SymbolKind::Term => self.gloss(symbol).map(|gloss| described(&gloss, symbol.kind)),
            SymbolKind::Rule => self.explanation(&symbol.name).or_else(as_written),
            SymbolKind::Exception | SymbolKind::Definition | SymbolKind::Template | SymbolKind::Fact => as_written(),
            SymbolKind::File | SymbolKind::Variable => None,
        }
    }

    /// What `abide rules NAME/RULE` prints. A rule with a fault has none.
    fn explanation(&self, name: &str) -> Option<String> {
        let regulation = &self.loaded.regulation;
        let rule = regulation.rules.iter().find(|rule| rule.name.eq_ignore_ascii_case(name))?;
        let styled = Explanation { regulation, rule, dictionary: self.vocabulary()? }.to_string();
        Some(fenced("text", anstream::adapter::strip_str(&styled).to_string().trim_end()))
    }
}

fn described(gloss: &Gloss, kind: SymbolKind) -> String {
    let cases = if kind == SymbolKind::Act { format!("({})", gloss.cases.join(", ")) } else { String::new() };
    let further = ("Cases by name only", gloss.further_cases.iter().map(|&case| case.to_owned()).collect());
    let lists = [&further].into_iter().chain(&gloss.lists).filter(|(_, words)| !words.is_empty());
    let paragraphs = lists.map(|(heading, words): &(_, Vec<String>)| {
        let more = words.len().saturating_sub(LONGEST_LIST);
        let more = (more > 0).then(|| format!("and {more} more"));
        format!("**{heading}:** {}", words.iter().take(LONGEST_LIST).map(|it| escaped(it)).chain(more).join(", "))
    });
    [fenced("abide-rules", &format!("{}{cases}", gloss.name))].into_iter().chain(paragraphs).join("\n\n")
}

/// The fence is longer than any run of backticks inside, so users' text stays text.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

fn escaped(words: &str) -> String {
    words
        .chars()
        .flat_map(|letter| "\\`*_[]<>&~".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}
