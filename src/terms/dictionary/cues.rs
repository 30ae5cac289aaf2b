//! Cues: rows of words that bring up a term without naming it, such as `what * used for` or `{erase} * <data>`.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::syntax::Piece;
use super::{ClassId, Dictionary, TermId};
use crate::diagnostic::Diagnostic;
use crate::terms::spelling::{key, key_words};

/// A place in a cue that many words can fill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// `{erase}`: any way of saying the act, or a noun that names it.
    Act(ClassId),
    /// `<data>`: the term or any of its kinds.
    Term(TermId),
}

#[derive(Clone, Debug)]
pub enum Token {
    Word(String),
    /// `*`: a few words.
    Gap,
    Slot(Slot),
    /// `old|out-of-date`
    OneOf(Vec<Vec<Token>>),
}

#[derive(Clone, Debug)]
pub struct Cue {
    pub term: TermId,
    pub tokens: Arc<[Token]>,
    /// Whether it has no gap.
    pub is_unbroken: bool,
}

/// Cues are filed under each word or slot that can start them.
#[derive(Clone, Debug, Default)]
pub struct Cues {
    by_word: FxHashMap<String, Vec<Cue>>,
    by_slot: FxHashMap<Slot, Vec<Cue>>,
}

impl Cues {
    pub fn starting_with(&self, word: &str) -> &[Cue] {
        self.by_word.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn starting_in(&self, slot: Slot) -> &[Cue] {
        self.by_slot.get(&slot).map_or(&[], Vec::as_slice)
    }

    fn file(&mut self, cue: &Cue, first: Option<&Token>) -> Option<()> {
        match first? {
            Token::Word(word) => self.by_word.entry(word.clone()).or_default().push(cue.clone()),
            Token::Slot(slot) => self.by_slot.entry(*slot).or_default().push(cue.clone()),
            Token::OneOf(choices) => choices.iter().try_for_each(|choice| self.file(cue, choice.first()))?,
            Token::Gap => return None,
        }
        Some(())
    }
}

impl Dictionary {
    pub(super) fn add_cue(&mut self, term: TermId, item: Piece<'_>) -> Result<(), Diagnostic> {
        let tokens = if item.text.contains(['|', '<', '{']) {
            item.split(b' ').map(|place| self.tokens_at(place)).flatten_ok().try_collect()?
        } else {
            plain_tokens(item.text)
        };
        let is_unbroken = !tokens.iter().any(|token| matches!(token, Token::Gap));
        let cue = Cue { term, tokens: tokens.into(), is_unbroken };
        self.cues.file(&cue, cue.tokens.first()).ok_or_else(|| item.error("this must start with a word"))
    }

    fn tokens_at(&self, place: Piece<'_>) -> Result<Vec<Token>, Diagnostic> {
        let mut choices: Vec<_> = place.split(b'|').map(|choice| self.choice(choice)).try_collect()?;
        Ok(if choices.len() == 1 { choices.swap_remove(0) } else { vec![Token::OneOf(choices)] })
    }

    fn choice(&self, choice: Piece<'_>) -> Result<Vec<Token>, Diagnostic> {
        let within = |open, close| choice.text.strip_prefix(open)?.strip_suffix(close);
        if let Some(verb) = within('{', '}') {
            Ok(vec![Token::Slot(Slot::Act(self.class_named(verb, choice.span(), choice.source)?))])
        } else if let Some(term) = within('<', '>') {
            Ok(vec![Token::Slot(Slot::Term(self.term_named(term, choice.span(), choice.source)?))])
        } else if choice.text.contains(['{', '}', '<', '>']) || key(choice.text).is_empty() {
            let help = "write a word, {VERB} or <TERM>; articles and possessives do not count";
            Err(choice.error("this cannot stand in a cue").with_help(help))
        } else {
            Ok(plain_tokens(choice.text))
        }
    }
}

fn plain_tokens(text: &str) -> Vec<Token> {
    key_words(text).map(|word| if word == "*" { Token::Gap } else { Token::Word(word) }).collect()
}
