//! What can be written at the cursor, going by the words before it. The text need not parse.

use itertools::Itertools;

use super::keywords::{self, Place};
use super::tokens::{Token, part_around, tokens};
use crate::rules::SymbolKind::{self, Definition, Exception, Fact, Rule, Template};

#[derive(Debug)]
pub enum Wanted<'t> {
    Keywords(Vec<&'static str>),
    Declared(&'static [SymbolKind]),
    Verbs,
    /// The cases of a verb, apart from those that are filled: so many by position, and these by name.
    Cases {
        verb: &'t str,
        filled: usize,
        named: Vec<&'t str>,
    },
    /// A term may have several words, and starts at this offset.
    Terms(usize),
    Variables,
    Parameters,
    Regulations,
    Verdicts,
    Units,
}

/// Gives where the word that is being typed starts, and what it can become.
pub fn wanted_at(text: &str, cursor: usize) -> (usize, Vec<Wanted<'_>>) {
    let mut before = tokens(text, part_around(text, cursor).start..cursor).collect_vec();
    if before.last().is_some_and(|last| last.is_open) {
        return (cursor, Vec::new());
    }
    before.retain(|token| !token.is_comment());
    let typed = before.pop_if(|last| last.end() == cursor && (last.is_word() || last.is_variable_or_parameter()));
    let start = typed.map_or(cursor, |typed| typed.start);
    let wanted = match typed.and_then(|typed| typed.text.chars().next()) {
        Some('?') => vec![Wanted::Variables],
        Some('$') => vec![Wanted::Parameters],
        _ => {
            let starts_line = before.last().is_none_or(|last| text[last.end()..start].contains(['\n', '\r']));
            let mut state = State::default();
            before.iter().for_each(|&token| state.read(token));
            state.wanted(start, starts_line)
        }
    };
    (start, wanted)
}

#[derive(Default)]
struct State<'t> {
    /// The keyword of the declaration, until it is closed.
    part: Option<Token<'t>>,
    is_override: bool,
    is_in_braces: bool,
    /// The tokens since the keyword that opened the clause or the declaration, with it.
    clause: Vec<Token<'t>>,
    brackets: Vec<Bracket<'t>>,
}

#[derive(Default)]
struct Bracket<'t> {
    /// Absent for brackets that only group.
    verb: Option<&'t str>,
    filled: usize,
    named: Vec<&'t str>,
}

/// The words after which a condition starts.
const BEFORE_CONDITION: &[&str] = &[
    "when",
    "if",
    "unless",
    "must",
    "may",
    "holds",
    "not",
    "and",
    "or",
    "implies",
    "once",
    "since",
    "until",
    "anywhere",
    "alongside",
    "by",
    "AG",
    "AF",
    "AX",
    "EG",
    "EF",
    "EX",
    "U",
    "W",
];
const BEFORE_TERM: &[&str] = &["stated", "mentions", "is"];
/// No term holds these, so they open a clause even where a bracket is left open.
const RESERVED: &[&str] = &["when", "unless", "must", "may"];

fn is_among(token: &Token<'_>, words: &[&str]) -> bool {
    words.iter().any(|word| token.is(word))
}

impl<'t> State<'t> {
    fn read(&mut self, token: Token<'t>) {
        let previous = self.clause.last().copied();
        match token.text {
            "}" => return *self = Self::default(),
            "{" => return *self = Self { part: self.part, is_in_braces: true, ..Self::default() },
            "(" => {
                let is_verb =
                    |word: &Token<'_>| word.is_word() && !self.awaits_condition() && !is_among(word, BEFORE_TERM);
                self.brackets.push(Bracket { verb: previous.filter(is_verb).map(|it| it.text), ..Bracket::default() });
            }
            ")" => drop(self.brackets.pop()),
            "," => self.brackets.last_mut().into_iter().for_each(|bracket| bracket.filled += 1),
            ":" => self.brackets.last_mut().into_iter().for_each(|it| it.named.extend(previous.map(|case| case.text))),
            _ if self.opens_clause(&token) => {
                self.is_override = previous.is_some_and(|word| word.is("override"));
                (self.clause, self.brackets) = (Vec::new(), Vec::new());
                self.part = if self.is_in_braces { self.part } else { Some(token) };
            }
            _ => {}
        }
        self.clause.push(token);
    }

    /// Some keywords are also verbs, names or words of a term, as in `when use(_)` and `stated terms of use`.
    fn opens_clause(&self, token: &Token<'_>) -> bool {
        let is_free = match self.clause.last() {
            None => true,
            Some(_) if is_among(token, RESERVED) => true,
            Some(last) if last.is("override") => true,
            Some(last) if last.is(",") || last.is("(") || self.awaits_condition() => false,
            Some(last) => token.starts_line || self.brackets.is_empty() && !last.is_word(),
        };
        is_free && self.place().is_some_and(|place| keywords::stands_at(token.text, place))
    }

    /// None among dictionary entries.
    fn place(&self) -> Option<Place> {
        match self.part.filter(|_| self.is_in_braces) {
            None => Some(Place::File),
            Some(part) if part.is("terms") => None,
            Some(part) if part.is("fact") => Some(Place::Fact),
            Some(part) if part.is("exception") => Some(Place::Exception),
            Some(_) => Some(Place::Rule),
        }
    }

    fn awaits_condition(&self) -> bool {
        match &self.clause[..] {
            [.., verb, last] if verb.is("must") && last.is("allow") => true,
            [.., verb, last] if verb.is("is") && last.is("not") => false,
            [.., subject, last] if last.is("=") => !subject.is_variable_or_parameter() && !subject.is("!"),
            [.., last] => is_among(last, BEFORE_CONDITION) || is_among(last, &["(", "[", "!", "&", "|", ">"]),
            [] => false,
        }
    }

    fn wanted(mut self, start: usize, starts_line: bool) -> Vec<Wanted<'t>> {
        let Some(place) = self.place() else { return Vec::new() };
        let openers = || Wanted::Keywords(keywords::at(place).collect());
        let Some((&head, &last)) = self.clause.first().zip(self.clause.last()) else { return vec![openers()] };
        if let Some(bracket) = self.brackets.pop_if(|bracket| bracket.verb.is_some()) {
            let is_heading = is_among(&head, &["define", "template"]) && !self.clause.iter().any(|it| it.is("="));
            let mut wanted = if is_heading { Vec::new() } else { self.argument(bracket, start) };
            wanted.extend((starts_line && !last.is(",") && !last.is("(")).then(openers));
            return wanted;
        }
        if let Some(wanted) = self.name(&head, &last) {
            return wanted;
        }
        let term = self.term_start(start).filter(|&term| term == start || !starts_line);
        if term == Some(start) {
            return vec![Wanted::Terms(start)];
        }
        if self.awaits_condition() {
            let is_demand = self.clause.len() == 1 && head.is("must");
            let words = keywords::at(Place::Condition).chain(is_demand.then_some("allow")).collect();
            return vec![Wanted::Declared(&[Definition, Fact]), Wanted::Verbs, Wanted::Keywords(words)];
        }
        let mut wanted = vec![Wanted::Keywords(self.sequels(&head, &last))];
        wanted.extend(term.map(Wanted::Terms));
        wanted.extend((starts_line || self.is_in_braces && self.clause.len() > 1 && !last.is_word()).then(openers));
        wanted
    }

    fn argument(&self, Bracket { verb, filled, named }: Bracket<'t>, start: usize) -> Vec<Wanted<'t>> {
        let words = self.clause.iter().rev().take_while(|token| token.is_word()).count();
        let (before, words) = self.clause.split_at(self.clause.len() - words);
        match (before.last().map(|mark| mark.text), words.first(), verb) {
            (Some("(" | "," | ":"), Some(first), _) => vec![Wanted::Terms(first.start)],
            (Some(":"), None, _) => vec![Wanted::Variables, Wanted::Parameters, Wanted::Terms(start)],
            (Some("(" | ","), None, Some(verb)) => vec![
                Wanted::Variables,
                Wanted::Parameters,
                Wanted::Cases { verb, filled: filled.saturating_sub(named.len()), named },
                Wanted::Terms(start),
                Wanted::Verbs,
            ],
            _ => Vec::new(),
        }
    }

    /// Where only a name or a fixed word can come.
    fn name(&self, head: &Token<'_>, last: &Token<'_>) -> Option<Vec<Wanted<'t>>> {
        let (is_first, is_listing) = (self.clause.len() == 1, self.clause.len() == 1 || last.is(","));
        let is_overridden = is_first && self.is_override;
        Some(vec![match head.text.to_lowercase().as_str() {
            "import" | "extends" if is_first => Wanted::Regulations,
            "override" if is_first => {
                Wanted::Keywords(vec!["rule", "manual", "exception", "define", "template", "fact"])
            }
            "rule" | "manual" if is_overridden => Wanted::Declared(&[Rule]),
            "exception" if is_overridden => Wanted::Declared(&[Exception]),
            "define" if is_overridden => Wanted::Declared(&[Definition]),
            "template" if is_overridden => Wanted::Declared(&[Template]),
            "fact" if is_overridden => Wanted::Declared(&[Fact]),
            "disable" if is_listing => Wanted::Declared(&[Rule, Exception]),
            "lifts" if is_listing => Wanted::Declared(&[Rule]),
            "use" if is_first => Wanted::Declared(&[Template]),
            "assume" if is_first => Wanted::Keywords(vec!["true", "false"]),
            "example" if is_first => Wanted::Verdicts,
            "example" if is_among(last, &["given", ",", "not"]) => Wanted::Declared(&[Fact]),
            "must" if last.text.parse::<f64>().is_ok() => Wanted::Units,
            _ if last.is("by") && self.clause.iter().rev().nth(1).is_some_and(Token::is_quoted) => Wanted::Variables,
            _ => return None,
        }])
    }

    /// Where the term starts that follows `stated`, `mentions` or `is`, if the cursor is in one.
    fn term_start(&self, start: usize) -> Option<usize> {
        let keyword = self.clause.iter().rposition(|token| is_among(token, BEFORE_TERM))?;
        let words = self.clause[keyword + 1..].iter().skip_while(|it| it.is("not") || it.is("(")).collect_vec();
        let is_unbroken = words.iter().all(|word| word.is_word() && !is_among(word, BEFORE_CONDITION));
        is_unbroken.then(|| words.first().map_or(start, |first| first.start))
    }

    /// The keywords that can go on with the clause.
    fn sequels(&self, head: &Token<'_>, last: &Token<'_>) -> Vec<&'static str> {
        let has = |word| self.clause.iter().any(|token| token.is(word));
        let second = |word| self.clause.get(1).is_some_and(|token| token.is(word));
        match (head.text.to_lowercase().as_str(), self.clause.len()) {
            ("applies", 1) => vec!["if"],
            ("otherwise", 1) => vec!["must"],
            ("need", 1) => vec!["not"],
            ("shown" | "hinted", 1) => vec!["by"],
            ("rule" | "manual" | "exception", 2) => vec!["article"],
            ("regulation", 2 | 3) => vec!["edition"],
            ("example", 2) => vec!["given", "file"],
            ("disable" | "left", 2..) if !has("because") => vec!["because"],
            _ if last.is_variable_or_parameter() && !has("within") => vec!["is"],
            ("must", _) if has("extended") => Vec::from_iter((!has("by")).then_some("by")),
            ("must", _) if has("within") => vec!["extended to"],
            ("when" | "if" | "unless" | "must" | "may" | "need" | "holds" | "shown" | "applies" | "define", 2..)
                if !has("first") && (!head.is("define") || has("=")) =>
            {
                let is_duty = head.is("must") && !second("not") && !second("allow");
                let is_step = last.is_quoted() && has("step");
                let is_ban = head.is("must") && second("not") && !has("until");
                let optional = [
                    (has("once"), "since"),
                    (is_step, "by"),
                    (is_duty, "first"),
                    (is_duty, "within"),
                    (is_ban, "until"),
                ];
                ["and", "or"].into_iter().chain(optional.into_iter().filter(|it| it.0).map(|it| it.1)).collect()
            }
            _ => Vec::new(),
        }
    }
}
