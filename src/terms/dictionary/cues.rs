//! Cues: rows of words that bring up a term without naming it, such as `what * used for` or `{erase} * <data>`.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use quick_cache::sync::Cache;
use rustc_hash::FxHashMap;

use super::syntax::Piece;
use super::{ClassId, Dictionary, TermId};
use crate::diagnostic::Diagnostic;
use crate::terms::spelling::key_of;

/// A step is searched for cues many times, and a called process brings the same steps to each caller.
const REMEMBERED_TEXTS: usize = 4096;

/// The key of a word that some cue has, as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordId(u32);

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
    Word(WordId),
    /// `*`: a few words.
    Gap,
    Slot(Slot),
    /// `old|out-of-date`
    OneOf(Box<[Token]>),
    /// A choice of several words: `out-of-date`.
    Row(Box<[Token]>),
}

#[derive(Clone, Debug)]
pub struct Cue {
    pub term: TermId,
    pub tokens: Arc<[Token]>,
    /// Whether it has no gap.
    pub is_unbroken: bool,
}

/// A cue that some words have.
#[derive(Clone, Copy, Debug)]
pub struct Cued {
    pub term: TermId,
    pub end: usize,
    pub is_unbroken: bool,
    /// A denial stands in a gap: "the risk is not high" has the cue `risk * high`.
    pub is_denied: bool,
}

/// A slot that the words from some place on can fill, and where those words end.
pub type Filler = (Slot, usize);

/// A row of words as cues see it.
#[derive(Debug)]
pub struct Scan {
    pub words: Vec<Option<WordId>>,
    pub fillers: Vec<Vec<Filler>>,
    /// The cues that start each range that has been searched.
    pub found: Mutex<FxHashMap<Range<usize>, Vec<Cued>>>,
}

/// Cues are filed under each word or slot that can start them.
#[derive(Clone, Debug, Default)]
pub struct Cues {
    words: FxHashMap<Box<str>, WordId>,
    by_word: Vec<Vec<Cue>>,
    by_slot: FxHashMap<Slot, Vec<Cue>>,
    scans: OnceLock<Arc<Cache<String, Arc<Scan>>>>,
}

impl Cues {
    pub fn word(&self, key: &str) -> Option<WordId> {
        self.words.get(key).copied()
    }

    pub fn starting_with(&self, word: Option<WordId>) -> &[Cue] {
        word.map_or(&[], |word| &self.by_word[word.0 as usize])
    }

    pub fn starting_in(&self, slot: Slot) -> &[Cue] {
        self.by_slot.get(&slot).map_or(&[], Vec::as_slice)
    }

    /// What `scan` makes of a text, unless that is still known.
    pub fn recall_scan(&self, text: &str, scan: impl FnOnce() -> Scan) -> Arc<Scan> {
        let recent = self.scans.get_or_init(|| Cache::new(REMEMBERED_TEXTS).into());
        recent.get(text).unwrap_or_else(|| {
            let made = Arc::new(scan());
            recent.insert(text.to_owned(), made.clone());
            made
        })
    }

    pub(super) fn forget_texts(&mut self) {
        self.scans.take();
    }

    fn file(&mut self, cue: &Cue, first: Option<&Token>) -> Option<()> {
        match first? {
            Token::Word(word) => self.by_word[word.0 as usize].push(cue.clone()),
            Token::Slot(slot) => self.by_slot.entry(*slot).or_default().push(cue.clone()),
            Token::OneOf(choices) => choices.iter().try_for_each(|choice| self.file(cue, Some(choice)))?,
            Token::Row(tokens) => self.file(cue, tokens.first())?,
            Token::Gap => return None,
        }
        Some(())
    }

    fn plain_tokens(&mut self, key: &str) -> Vec<Token> {
        key.split_ascii_whitespace().map(|word| self.plain_token(word)).collect()
    }

    fn plain_token(&mut self, word: &str) -> Token {
        if word == "*" {
            return Token::Gap;
        }
        Token::Word(self.word(word).unwrap_or_else(|| {
            let fresh = WordId(self.by_word.len() as u32);
            self.by_word.push(Vec::new());
            self.words.insert(word.into(), fresh);
            fresh
        }))
    }
}

impl Dictionary {
    pub(super) fn add_cue(&mut self, term: TermId, item: Piece<'_>) -> Result<(), Diagnostic> {
        let tokens = if item.text.bytes().any(|byte| matches!(byte, b'|' | b'<' | b'{')) {
            self.tokens_with_choices(item)?
        } else {
            self.cues.plain_tokens(&key_of(item.text))
        };
        let is_unbroken = !tokens.iter().any(|token| matches!(token, Token::Gap));
        let cue = Cue { term, tokens: tokens.into(), is_unbroken };
        self.cues.file(&cue, cue.tokens.first()).ok_or_else(|| item.error("this must start with a word"))
    }

    fn tokens_with_choices(&mut self, item: Piece<'_>) -> Result<Vec<Token>, Diagnostic> {
        let (mut tokens, mut choices) = (Vec::with_capacity(8), Vec::with_capacity(16));
        for place in item.split(b' ') {
            if place.text == "*" {
                tokens.push(Token::Gap);
                continue;
            }
            for choice in place.split(b'|') {
                choices.push(self.choice(choice)?);
            }
            match choices.drain(..).exactly_one() {
                Ok(Token::Row(row)) => tokens.extend(row),
                Ok(token) => tokens.push(token),
                Err(several) => tokens.push(Token::OneOf(several.collect())),
            }
        }
        Ok(tokens)
    }

    fn choice(&mut self, choice: Piece<'_>) -> Result<Token, Diagnostic> {
        let within = |open, close| choice.text.strip_prefix(open)?.strip_suffix(close);
        if let Some(verb) = within('{', '}') {
            return Ok(Token::Slot(Slot::Act(self.class_named(verb, choice.span(), choice.source)?)));
        }
        if let Some(term) = within('<', '>') {
            return Ok(Token::Slot(Slot::Term(self.term_named(term, choice.span(), choice.source)?)));
        }
        let key = key_of(choice.text);
        if key.is_empty() || choice.text.bytes().any(|byte| matches!(byte, b'{' | b'}' | b'<' | b'>')) {
            let help = "write a word, {VERB} or <TERM>; articles and possessives do not count";
            Err(choice.error("this cannot stand in a cue").with_help(help))
        } else if key.bytes().any(|byte| byte == b' ') {
            Ok(Token::Row(self.cues.plain_tokens(&key).into()))
        } else {
            Ok(self.cues.plain_token(&key))
        }
    }
}
