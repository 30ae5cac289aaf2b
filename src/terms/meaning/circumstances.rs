//! What a step finds to be so, or not so: "Reportable? no", "The risk turns out to be low", "Twelve months later".
//!
//! Such a finding often comes after a rule's trigger, where only an act can discharge a duty. So each circumstance that
//! a step speaks of is also an act: `turn out`, or `rule out` if the step denies it.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;

use super::naming::QUOTES;
use super::scene::{Scene, quote};
use super::sense::{Cases, Grounds, Mention, Mentions, Origin, Sense};
use super::steps::Act;
use super::text::Text;
use crate::language::{Alternative, Form, verb_lemma};
use crate::terms::dictionary::{Case, TermId, Trait};

const DENIALS: [&str; 11] =
    ["no", "not", "never", "neither", "nor", "none", "nothing", "non", "cannot", "unlikely", "without"];
/// What follows one of these is only wondered about.
const WONDERING: [&str; 3] = ["whether", "unless", "if"];
/// These deny a matter of record wherever they stand in its clause: "the contract is missing".
const LACKING: [&str; 19] = [
    "missing",
    "lacks",
    "lacking",
    "absent",
    "unsigned",
    "expired",
    "invalid",
    "insufficient",
    "inadequate",
    "fails",
    "refuses",
    "refused",
    "declines",
    "denied",
    "denies",
    "lacked",
    "lapsed",
    "withdraws",
    "withdrawn",
];
/// A matter that is called for is not thereby there.
const DEMANDING: [&str; 6] = ["required", "requires", "needed", "needs", "necessary", "must"];
/// The most words in the time of "Thirteen months later".
const LONGEST_TIME: usize = 4;
/// The most words in the last items of a list, as in "subpoena or signed patient authorisation".
const LONGEST_ITEM: usize = 6;
const OPENINGS: [&str; 10] = ["after", "if", "when", "once", "as", "because", "since", "in", "for", "under"];
/// What follows one of these was so before the step's acts: "deletes it when the retention period ends".
const GROUNDS: [&str; 5] = [" when ", " once ", " as soon as ", " because ", ", as "];
const CURRENCIES: [&str; 8] = ["eur", "euro", "usd", "dollar", "gbp", "jpy", "yen", "chf"];
const SCRUTINY: [&str; 2] = ["check", "assess"];
/// How many words may stand between a number and those whom it counts.
const COUNT_REACH: usize = 4;

/// Whether the part is a later item of "no order, subpoena or consent".
fn is_in_denied_list(parts: &[String], at: usize) -> bool {
    let has = |part: &str, wanted: &[&str]| part.split(' ').any(|word| wanted.contains(&&*word.to_lowercase()));
    let is_item = |part: &String| part.split(' ').count() <= LONGEST_ITEM;
    let opener = parts[..at].iter().rposition(|part| has(part, &["no", "without"]));
    let closer = parts[at..].iter().position(|part| has(part, &["or"])).map(|further| at + further);
    opener.zip(closer).is_some_and(|(opener, closer)| parts[opener + 1..=closer].iter().all(is_item))
}

impl Scene<'_> {
    /// Adds the step's findings after its acts, or before them for an opening or a ground: "After a year, ...".
    pub fn add_circumstances(&self, acts: &mut Vec<Act>, alternatives: &[&Alternative]) {
        let is_fronted = self.text.words.first().is_some_and(|word| OPENINGS.contains(&word.as_str()));
        let opening = self.wording.text.split_once(", ").filter(|_| is_fronted);
        let later = self.wording.text.split_once(" later").filter(|(time, _)| time.split(' ').count() <= LONGEST_TIME);
        let opening = opening.or(later);
        let ground = GROUNDS.iter().find_map(|link| self.wording.text.split_once(link));
        let grounds = opening.map(|it| it.0).into_iter().chain(ground.map(|it| it.1));
        let earlier = grounds.flat_map(|words| self.found_in(words)).collect_vec();
        for found in self.circumstances(acts).into_iter().unique() {
            let at = if earlier.contains(&found) { 0 } else { acts.len() };
            let finding = || self.finding(found.0, found.1);
            // "No contract or consent" denies both.
            let alternatives =
                if !found.1 && self.text.has_any(&["no", "neither", "without"]) { &[] } else { alternatives };
            match &self.alternatives_with(found.0, alternatives)[..] {
                [] => drop(acts.splice(at..at, finding())),
                sides => drop(acts.splice(at..at, sides.iter().filter_map(|side| self.if_chosen(finding()?, side)))),
            }
        }
    }

    /// The alternatives on which a circumstance depends. None, if the rest of the step speaks of it.
    fn alternatives_with<'a>(&self, term: TermId, alternatives: &[&'a Alternative]) -> Vec<&'a str> {
        let sides = alternatives.iter().flat_map(|it| &it.among).map(String::as_str).unique().collect_vec();
        let has_term = |words: &str| self.found_in(words).iter().any(|found| found.0 == term);
        let without = |sides: &[&str]| sides.iter().fold(quote(self.wording), |rest, side| rest.replacen(side, "", 1));
        if sides.is_empty() || has_term(&without(&sides)) {
            return Vec::new();
        }
        let others = |side: &str| sides.iter().copied().filter(|other| *other != side).collect_vec();
        let having = sides.iter().copied().filter(|side| has_term(&without(&others(side)))).collect_vec();
        if having.is_empty() { sides[..1].to_vec() } else { having }
    }

    fn circumstances(&self, done: &[Act]) -> Vec<(TermId, bool)> {
        let is_scrutiny = |sense: &Sense| SCRUTINY.contains(&self.dictionary.class(sense.class).name.as_str());
        let only_looks = done.iter().flat_map(|act| &act.literal).next().is_some_and(is_scrutiny)
            && !self.text.has_any(&["that", "finds", "concludes", "as", "be"]);
        let text = &self.wording.text;
        match &self.wording.form {
            Form::Answer { question } => self.answered(question, text),
            // "Looks for a risk and finds none"
            _ if self
                .text
                .words
                .iter()
                .tuple_windows()
                .any(|(verb, none)| verb_lemma(verb) == "find" && none == "none") =>
            {
                self.found_in(text).into_iter().map(|(term, _)| (term, false)).collect()
            }
            Form::Sentence | Form::Activity if only_looks => Vec::new(),
            Form::Caption | Form::Unread => Vec::new(),
            _ => self.found_in(text),
        }
    }

    fn answered(&self, question: &str, answer: &str) -> Vec<(TermId, bool)> {
        let own = self.found_in(answer);
        match Text::new(answer).words.first().map(String::as_str) {
            _ if !own.is_empty() => own,
            Some("yes" | "true" | "likely" | "probable" | "confirmed" | "present") => self.found_in(question),
            Some("no" | "false" | "not" | "none" | "unlikely" | "improbable" | "absent" | "missing") => {
                self.found_in(question).into_iter().map(|(term, so)| (term, !so)).collect()
            }
            // "Risk?" with "low".
            _ => {
                let asked = self.found_in(question);
                let mut joined = self.found_in(&format!("{answer} {question}"));
                joined.retain(|(term, _)| asked.iter().all(|(other, _)| other != term));
                joined
            }
        }
    }

    /// Each circumstance in the words, and whether they affirm it.
    fn found_in(&self, words: &str) -> Vec<(TermId, bool)> {
        // The link "Do Not Sell" does not find that nothing is sold.
        let is_caption =
            |at: usize, part: &str| at % 2 == 1 && part.contains(' ') && part.starts_with(char::is_uppercase);
        let words =
            words.split(QUOTES).enumerate().filter(|&(at, part)| !is_caption(at, part)).map(|it| it.1).join(" ");
        let spelt_out = words.replace(">=", " at least ").replace('≥', " at least ");
        let spelt_out = spelt_out.replace('>', " more than ").replace('<', " fewer than ");
        let clauses = spelt_out.split([';', ':', '(']).flat_map(|part| part.split(", "));
        let clauses = clauses.flat_map(|part| part.split(" but ")).flat_map(|part| part.split(" and "));
        // The commas that are left stand within numbers.
        let clauses = clauses.map(|clause| clause.replace(',', "")).collect_vec();
        let texts = (0..clauses.len()).map(|at| {
            Text::new(&format!("{}{}", if is_in_denied_list(&clauses, at) { "no " } else { "" }, clauses[at]))
        });
        texts.flat_map(|text| self.found_in_clause(&text)).collect()
    }

    fn found_in_clause(&self, text: &Text) -> Vec<(TermId, bool)> {
        let is_wondering = |at: &usize| *at > 0 && WONDERING.contains(&text.words[*at].as_str());
        let end = (0..text.words.len()).find(is_wondering).unwrap_or(text.words.len());
        let (mut at, mut is_affirmed, mut found) = (0, true, Vec::new());
        while at < end {
            // The words in a gap are still free to be something else.
            let cued = text.cues_at(self.dictionary, at..end).into_iter();
            let cued = cued.map(|it| (it.term, if it.is_unbroken { it.end } else { at + 1 }, !it.is_denied));
            let named = text.term_at(self.dictionary, at..end);
            let here = cued.chain(named.map(|(term, end)| (term, end, true)));
            let here = here.filter(|it| self.dictionary.is_kind_of(it.0, TermId::CIRCUMSTANCE)).collect_vec();
            // "Owes nothing"
            let is_nil = |end: usize| {
                text.words.get(end).is_some_and(|next| next == "nothing")
                    && !text.words[at..end].iter().any(|it| DENIALS.contains(&it.as_str()))
            };
            found.extend(here.iter().map(|&(term, end, holds)| (term, is_affirmed && holds && !is_nil(end))));
            found.extend(self.head_counts(text, at).into_iter().map(|(term, so)| (term, so == is_affirmed)));
            is_affirmed &= here.iter().any(|&(_, end, _)| end > at + 1) || !DENIALS.contains(&text.words[at].as_str());
            at = here.iter().map(|&(_, end, _)| end).max().unwrap_or(at + 1);
        }
        // In "the breach is unlikely to be a risk", the denial belongs to the risk.
        let is_taken =
            found.iter().any(|&(term, holds)| !holds && self.dictionary.is_listed(term, TermId::CIRCUMSTANCE));
        let is_denied_elsewhere =
            |&(term, holds): &(TermId, bool)| is_taken && !holds && found.iter().all(|it| it.0 != term);
        let matters = self
            .matters_in(text)
            .into_iter()
            .filter(|it| end == text.words.len() && !is_denied_elsewhere(it))
            .collect_vec();
        found.extend(matters);
        found
    }

    /// A contract or a consent is found to exist by words that state something, and not by those that handle it.
    fn matters_in(&self, text: &Text) -> Vec<(TermId, bool)> {
        let is_finding = |verb: &str| {
            let class = self.dictionary.class_called(&verb_lemma(verb));
            class.is_some_and(|class| self.dictionary.class(class).has(Trait::Confirming))
        };
        let states = match self.wording.form {
            Form::Sentence | Form::Activity => {
                text.words.iter().tuple_windows().any(|(verb, next)| next == "that" && is_finding(verb))
            }
            Form::Event => false,
            _ => true,
        };
        let holds = !text.has_any(&DENIALS) && !text.has_any(&LACKING);
        let is_called_for =
            |&term: &TermId| text.has_any(&DEMANDING) && self.dictionary.is_kind_of(term, TermId::CONSENT);
        let is_matter = |term: &TermId| {
            states && !is_called_for(term) && self.dictionary.is_kind_of(*term, TermId::MATTER_OF_RECORD)
        };
        text.terms(self.dictionary).into_iter().filter(is_matter).map(|term| (term, holds)).collect()
    }

    /// How the step's acts are done: "automatically", "in plain text".
    pub fn manners(&self) -> Mentions {
        let mut found = self.text.affirmed(self.dictionary, TermId::MANNER);
        found.extend((self.wording.form == Form::State).then_some(TermId::STATED_CONDITION));
        found.into_iter().map(|term| Arc::new(Mention { origin: Origin::Content, ..self.implied(term) })).collect()
    }

    /// A count of people settles each circumstance that is called "more than N people".
    fn head_counts(&self, text: &Text, at: usize) -> Vec<(TermId, bool)> {
        let Ok(number) = text.words[at].parse::<u64>() else { return Vec::new() };
        let around = text.words[at.saturating_sub(2)..text.words.len().min(at + 3)].iter().map(String::as_str);
        let bound = around.rev().find_map(|word| match word {
            "more" | "over" | "above" | "least" | "exceeds" => Some(Ordering::Greater),
            "fewer" | "less" | "under" | "below" | "most" => Some(Ordering::Less),
            _ => None,
        });
        let counts_people = (at + 1..text.words.len()).take(COUNT_REACH).any(|start| {
            let term = text.term_at(self.dictionary, start..text.words.len());
            let is = |term, broad| self.dictionary.is_kind_of(term, broad);
            term.is_some_and(|(term, _)| is(term, TermId::PERSON) || is(term, TermId::PERSONAL_INFORMATION))
        });
        let is_bare = text.words.get(at + 1).is_none_or(|next| ["or", "and", "affected"].contains(&next.as_str()));
        let is_money = || {
            text.terms(self.dictionary).into_iter().any(|term| self.dictionary.is_kind_of(term, TermId::BARGAIN))
                || text.has_any(&CURRENCIES)
        };
        if !counts_people && (bound.is_none() || !is_bare || is_money()) {
            return Vec::new();
        }
        let settled = self.dictionary.term_keys_like("more").filter_map(|key| {
            let threshold: u64 = key.strip_prefix("more than ")?.strip_suffix(" people")?.parse().ok()?;
            let is_more = match (number.cmp(&threshold), bound) {
                (Ordering::Equal, Some(bound)) => bound == Ordering::Greater,
                (side, _) if counts_people && bound.is_none_or(|bound| bound == side) => side == Ordering::Greater,
                _ => return None,
            };
            Some((self.dictionary.term_with_key(key)?, is_more))
        });
        settled.sorted().collect()
    }

    fn finding(&self, term: TermId, holds: bool) -> Option<Act> {
        let class = self.dictionary.class_called(if holds { "turn out" } else { "rule out" })?;
        let mut cases = Cases::default();
        cases[Case::Object].push(Arc::new(self.implied(term)));
        let verb = if holds { tr!("affirms") } else { tr!("denies") };
        let grounds =
            Grounds::because(tr!("context: the step {verb} '{term}'", verb, term = self.dictionary.term(term).name));
        // It is no act of the words themselves, so it has no bearing on how steps relate to each other.
        Some(Act { literal: None, ..self.act(vec![Sense { class, cases, grounds }])? })
    }
}
