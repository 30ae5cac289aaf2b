//! The words to offer at the cursor.

use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind, TextEdit};
use itertools::Itertools;
use serde_json::{Value, json};

use super::context::{Wanted, wanted_at};
use super::tokens::{part_around, tokens};
use super::{MEANINGS, RuleFile, keywords};
use crate::rules::{self, Expectation, SymbolKind};

/// There are thousands. The editor asks again as more is typed.
const MOST_TERMS: usize = 200;
const UNITS: [&str; 8] = ["seconds", "minutes", "hours", "days", "working days", "weeks", "months", "years"];
/// Variables that range over one side, for a rule that has none yet.
const USUAL_VARIABLES: [&str; 3] = ["?person", "?business", "?third-party"];

struct Offer {
    label: String,
    kind: Kind,
    detail: Option<String>,
}

impl Offer {
    fn new(label: impl Into<String>, kind: Kind) -> Self {
        Self { label: label.into(), kind, detail: None }
    }
}

impl RuleFile {
    /// A `CompletionList`, the likeliest kinds first.
    pub fn completions(&self, cursor: usize) -> Value {
        let (word_start, wanted) = wanted_at(self.text.as_str(), cursor);
        let offers = wanted.iter().flat_map(|wanted| {
            let start = if let Wanted::Terms(start) = wanted { *start } else { word_start };
            self.offers(wanted, cursor).into_iter().map(move |offer| (start, offer))
        });
        let items = offers.enumerate().map(|(rank, (start, Offer { label, kind, detail }))| CompletionItem {
            text_edit: Some(TextEdit { range: self.text.range(start..cursor), new_text: label.clone() }.into()),
            sort_text: Some(format!("{rank:05}")),
            kind: Some(kind),
            label,
            detail,
            ..CompletionItem::default()
        });
        json!({"isIncomplete": wanted.iter().any(|it| matches!(it, Wanted::Terms(_))), "items": items.collect_vec()})
    }

    fn offers(&self, wanted: &Wanted<'_>, cursor: usize) -> Vec<Offer> {
        let explained =
            |word: &&str| Offer { detail: keywords::help(word).map(str::to_owned), ..Offer::new(*word, Kind::Keyword) };
        match wanted {
            Wanted::Keywords(words) => words.iter().map(explained).collect(),
            Wanted::Declared(kinds) => self.declared(kinds),
            Wanted::Verbs => self.verbs(),
            Wanted::Cases { verb, filled, named } => self.cases(verb, *filled, named),
            Wanted::Terms(start) => self.terms(&self.text.as_str()[*start..cursor]),
            Wanted::Variables => self.names_nearby('?', cursor, &USUAL_VARIABLES),
            Wanted::Parameters => self.names_nearby('$', cursor, &[]),
            Wanted::Regulations => rules::shipped_names().map(|name| Offer::new(name, Kind::Module)).collect(),
            Wanted::Verdicts => Expectation::names().map(|name| Offer::new(name, Kind::EnumMember)).collect(),
            Wanted::Units => UNITS.iter().map(|&unit| Offer::new(unit, Kind::Unit)).collect(),
        }
    }

    fn declared(&self, kinds: &[SymbolKind]) -> Vec<Offer> {
        let in_force = self.loaded.declarations.iter().rev().unique_by(|it| (it.name.to_lowercase(), it.kind as u8));
        let chosen = in_force.filter(|it| kinds.contains(&it.kind)).sorted_by_key(|it| &it.name);
        chosen
            .map(|it| {
                let signature =
                    (!it.parameters.is_empty()).then(|| format!("{}({})", it.name, it.parameters.join(", ")));
                let kind = if MEANINGS.contains(&it.kind) { Kind::Function } else { Kind::Reference };
                Offer { detail: signature.or_else(|| it.summary.clone()), ..Offer::new(&it.name, kind) }
            })
            .collect()
    }

    /// A definition hides a verb of the same name.
    fn verbs(&self) -> Vec<Offer> {
        let verbs = self.vocabulary().into_iter().flat_map(|dictionary| dictionary.verbs());
        verbs
            .map(|(name, cases)| (name.replace(' ', "-"), cases))
            .filter(|(name, _)| self.declaration(name, MEANINGS).is_none())
            .map(|(name, cases)| Offer {
                detail: Some(format!("{name}({})", cases.join(", "))),
                ..Offer::new(name, Kind::Method)
            })
            .collect()
    }

    fn cases(&self, verb: &str, filled: usize, named: &[&str]) -> Vec<Offer> {
        let dictionary = self.vocabulary().filter(|_| self.declaration(verb, MEANINGS).is_none());
        let Some(gloss) = dictionary.and_then(|dictionary| dictionary.verb_gloss(verb, &[])) else { return Vec::new() };
        let open = gloss.cases.iter().skip(filled).chain(&gloss.further_cases);
        let open = open.filter(|case| !named.iter().any(|name| name.eq_ignore_ascii_case(case)));
        open.map(|case| Offer::new(format!("{case}:"), Kind::Field)).collect()
    }

    /// Those that start with what is typed, then those that hold it.
    fn terms(&self, typed: &str) -> Vec<Offer> {
        let gap = if typed.ends_with(char::is_whitespace) { " " } else { "" };
        let typed = typed.to_lowercase().split_whitespace().join(" ") + gap;
        let terms = self.vocabulary().into_iter().flat_map(|dictionary| dictionary.terms());
        let fitting = terms.filter_map(|term| Some((term.to_lowercase().find(&typed)?, term)));
        let likeliest = fitting.sorted_by_key(|&(at, _)| at > 0).take(MOST_TERMS);
        likeliest.map(|(_, term)| Offer::new(term, Kind::Constant)).collect()
    }

    /// The variables or parameters of the declaration around the cursor.
    fn names_nearby(&self, sign: char, cursor: usize, usual: &[&str]) -> Vec<Offer> {
        let text = self.text.as_str();
        let others = tokens(text, part_around(text, cursor)).filter(|it| !(it.start..=it.end()).contains(&cursor));
        let names = others.map(|token| token.text).filter(|name| name.starts_with(sign) && name.len() > 1);
        names.chain(usual.iter().copied()).unique().map(|name| Offer::new(name, Kind::Variable)).collect()
    }
}
