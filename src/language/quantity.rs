//! Durations and ages, as numbers that rules can compare.

use serde::Serialize;

use super::words::{self, Tag, Word};

/// "within two weeks".
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Duration {
    pub bound: Bound,
    pub amount: f64,
    pub unit: Unit,
}

/// How a duration stands to the act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Bound {
    /// The act is done by then: "within", "no later than", "the same day".
    Within,
    /// The act waits until then: "after", "later", "the next day".
    After,
    /// The act or state lasts that long: "for", or no word at all.
    For,
    /// "every".
    Every,
    /// The act precedes something by that much: "two days before".
    Before,
    /// The act waits, and the words do not say just how long: "after a few weeks". It is hardly longer than this.
    Vaguely,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Second,
    Minute,
    Hour,
    Day,
    WorkingDay,
    Week,
    Month,
    Year,
}

/// A range of whole years, both ends included: "under 14" is at most 13.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Age {
    pub at_least: Option<u32>,
    pub at_most: Option<u32>,
}

impl Duration {
    /// Reads a text that is nothing but a length of time: "72 hours", "one working day".
    pub fn exactly(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let (amount, kind, name) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [amount, name] | [amount, "calendar", name] => (amount, None, name),
            [amount, "working" | "business", name @ ("day" | "days")] => (amount, Some(Unit::WorkingDay), name),
            _ => return None,
        };
        let (unit, scale) = unit(name.trim_end_matches('s'))?;
        Some(Self { bound: Bound::For, amount: number(amount)? * scale, unit: kind.unwrap_or(unit) })
    }

    /// The parts of an ISO 8601 duration such as `P1DT12H`, alone or as the period of a cycle.
    pub fn from_iso(text: &str) -> Option<Vec<Self>> {
        let text = text.trim().trim_start_matches('=').trim().trim_matches('"').to_ascii_uppercase();
        let period = text.split('/').find_map(|part| part.strip_prefix('P'))?;
        let (date, time) = period.split_once('T').unwrap_or((period, ""));
        let parts = [(date, false), (time, true)].into_iter().flat_map(|(half, is_time)| {
            half.split_inclusive(char::is_alphabetic).map(move |part| {
                let unit = match (part.chars().next_back()?, is_time) {
                    ('Y', false) => Unit::Year,
                    ('M', false) => Unit::Month,
                    ('W', false) => Unit::Week,
                    ('D', false) => Unit::Day,
                    ('H', true) => Unit::Hour,
                    ('M', true) => Unit::Minute,
                    ('S', true) => Unit::Second,
                    _ => return None,
                };
                let amount = part[..part.len() - 1].parse().ok().filter(|amount| *amount >= 0.0)?;
                Some(Self { bound: Bound::After, amount, unit })
            })
        });
        parts.collect::<Option<Vec<_>>>().filter(|parts| !parts.is_empty())
    }

    /// Months and years have their average length, and five working days make a week.
    pub fn seconds(self) -> u64 {
        const DAY: f64 = 86_400.0;
        /// Longer than any deadline, and short enough to add up.
        const LONGEST: f64 = 1e12;
        let unit = match self.unit {
            Unit::Second => 1.0,
            Unit::Minute => 60.0,
            Unit::Hour => 3600.0,
            Unit::Day => DAY,
            Unit::WorkingDay => DAY * 7.0 / 5.0,
            Unit::Week => DAY * 7.0,
            Unit::Month => DAY * 365.25 / 12.0,
            Unit::Year => DAY * 365.25,
        };
        (self.amount * unit).min(LONGEST).round() as u64
    }
}

/// The durations that a text states, such as the label of a timer.
pub fn durations(text: &str) -> Vec<Duration> {
    durations_in(&words::words(text).iter().collect::<Vec<_>>())
}

pub(super) fn durations_in(words: &[&Word]) -> Vec<Duration> {
    let mut found: Vec<(usize, Duration)> = Vec::new();
    for at in 0..words.len() {
        let Some(duration) = duration_ending(&words[..at], words[at], &words[at + 1..]) else { continue };
        match found.last_mut() {
            // "three weeks and two days"
            Some((end, first)) if at == *end + 3 && words[*end + 1].text == "and" && is_rest_of(duration, *first) => {
                let bound = if first.bound == Bound::For { duration.bound } else { first.bound };
                let whole = Duration { amount: 1.0, ..duration }.seconds() as f64;
                *first = Duration { bound, amount: first.seconds() as f64 / whole + duration.amount, ..duration };
            }
            _ => found.push((at, duration)),
        }
    }
    found.into_iter().map(|(_, duration)| duration).collect()
}

fn is_rest_of(rest: Duration, first: Duration) -> bool {
    (rest.unit as u8) < first.unit as u8 && (rest.bound == Bound::For || first.bound == Bound::For)
}

/// A wait with no number: "weeks later", "after several days", "at the end of the year".
fn vague_wait(before: &[&Word], word: &Word, after: &[&Word]) -> Option<(Bound, f64)> {
    const MANY: f64 = 10.0;
    const QUANTIFIERS: [&str; 8] = ["a_few", "few", "several", "some", "many", "couple", "of", "a"];
    let words: Vec<&str> = before.iter().map(|word| word.text.as_str()).collect();
    if matches!(words[..], [.., "at" | "until" | "till", "the", "end", "of", "the"]) && word.noun != "day" {
        return Some((Bound::Vaguely, 1.0));
    }
    let opener = words.iter().rfind(|word| !QUANTIFIERS.contains(word));
    let is_wait =
        text(after.first()) == "later" || opener.is_some_and(|word| ["after", "waits", "wait"].contains(word));
    match word.noun.as_str() {
        _ if !is_wait || word.noun == word.text => None,
        "month" | "year" => Some((Bound::After, 2.0)),
        _ if words.contains(&"couple") => Some((Bound::After, 2.0)),
        _ => Some((Bound::Vaguely, if words.contains(&"a_few") { MANY / 2.0 } else { MANY })),
    }
}

fn duration_ending(mut before: &[&Word], word: &Word, after: &[&Word]) -> Option<Duration> {
    let (mut amount, name) = fused(word).unwrap_or((None, &word.noun));
    let (mut unit, scale) = unit(name).filter(|_| amount.is_some() || word.is(Tag::TimeUnit))?;
    // "on day 20"
    if let (Some(day), Unit::Day, "on" | "by") = (number(text(after.first())), unit, text(before.last())) {
        let bound = if text(before.last()) == "by" { Bound::Within } else { Bound::After };
        return Some(Duration { bound, amount: day, unit });
    }
    // "on the fifth day"
    if let ([.., link, article, count], Unit::Day, false) = (before, unit, text(after.first()) == "of")
        && let (Some(day), "the", "on" | "by") = (ordinal(&count.text), &*article.text, &*link.text)
    {
        return Some(Duration {
            bound: if link.text == "by" { Bound::Within } else { Bound::After },
            amount: day,
            unit,
        });
    }
    let is_calendar = text(after.first()) == "of" && after.get(2).is_some_and(|word| word.is(Tag::TimeUnit));
    if is_calendar || matches!(text(after.first()), "old" | "'s") || text(after.get(1)) == "age" {
        return None;
    }
    if let [earlier @ .., kind] = before
        && matches!(kind.text.as_str(), "working" | "business" | "calendar" | "more" | "full")
    {
        before = earlier;
        if unit == Unit::Day && matches!(kind.text.as_str(), "working" | "business") {
            unit = Unit::WorkingDay;
        }
    }
    if amount.is_none() {
        (amount, before) = number_ending(before).map_or((None, before), |(number, rest)| (Some(number), rest));
    }
    let mut leading = before.iter().rev().map(|word| word.text.as_str());
    let opener =
        leading.find(|word| amount.is_none() || !matches!(*word, "the" | "next" | "about" | "around" | "least"));
    let bound = match (opener.unwrap_or_default(), text(after.first())) {
        ("every" | "each", _) => Bound::Every,
        ("same" | "that", _) if amount.is_none() => Bound::Within,
        ("next" | "following", _) if amount.is_none() => Bound::After,
        _ if amount.is_none() => {
            let (bound, most) = vague_wait(before, word, after)?;
            return Some(Duration { bound, amount: most * scale, unit });
        }
        ("within" | "in" | "inside" | "no_later_than" | "not_later_than", _) => Bound::Within,
        (_, "before" | "ago" | "earlier" | "prior_to" | "in_advance") => Bound::Before,
        ("at_most" | "less_than" | "under" | "no_more_than" | "up_to" | "<" | "<=", _) => Bound::Within,
        ("after" | "more_than" | "over" | "older_than" | ">" | ">=", _)
        | (_, "later" | "after" | "afterwards" | "afterward") => Bound::After,
        _ => Bound::For,
    };
    Some(Duration { bound, amount: amount.unwrap_or(1.0) * scale, unit })
}

/// A number and its unit in one word: "72h", "30-day".
fn fused(word: &Word) -> Option<(Option<f64>, &str)> {
    let split = word.text.find(char::is_alphabetic).filter(|_| word.is(Tag::Code))?;
    let (number, unit) = word.text.split_at(split);
    Some((Some(number.trim_end_matches('-').parse().ok()?), unit.trim_end_matches('s')))
}

/// From "second" on: "the first day" is no wait.
fn ordinal(word: &str) -> Option<f64> {
    const WORDS: [&str; 9] = ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
    digits.or_else(|| WORDS.iter().position(|known| *known == word).map(|at| at as f64 + 2.0))
}

fn unit(name: &str) -> Option<(Unit, f64)> {
    Some(match name {
        "second" | "sec" => (Unit::Second, 1.0),
        "minute" | "min" => (Unit::Minute, 1.0),
        "hour" | "hr" | "hrs" | "h" => (Unit::Hour, 1.0),
        "day" | "d" => (Unit::Day, 1.0),
        "week" | "wk" | "wks" => (Unit::Week, 1.0),
        "fortnight" => (Unit::Week, 2.0),
        "month" | "mth" | "mths" => (Unit::Month, 1.0),
        "quarter" => (Unit::Month, 3.0),
        "year" | "yr" | "yrs" => (Unit::Year, 1.0),
        _ => return None,
    })
}

/// The number that the words end with, and the words before it.
fn number_ending<'a, 'w>(words: &'a [&'w Word]) -> Option<(f64, &'a [&'w Word])> {
    let (last, rest) = words.split_last()?;
    let value = match (last.text.as_str(), rest) {
        ("a" | "an", _) => 1.0,
        ("half", [whole @ .., and, _]) if and.text == "and" => {
            return number_ending(whole).map(|(it, rest)| (it + 0.5, rest));
        }
        ("hundred", _) => return Some(number_ending(rest).map_or((100.0, rest), |(it, rest)| (it * 100.0, rest))),
        (word, _) => number(word)?,
    };
    let (value, rest) = match rest.split_last() {
        Some((half, rest)) if half.text == "half" => (value / 2.0, rest),
        Some((tens, rest)) if tens.text.ends_with("ty") && number(&tens.text).is_some() => {
            (value + number(&tens.text)?, rest)
        }
        _ => (value, rest),
    };
    // "a hundred and twenty"
    let hundreds = Some(rest.split_last().filter(|(last, _)| last.text == "and").map_or(rest, |(_, rest)| rest))
        .filter(|it| it.last().is_some_and(|word| word.text == "hundred"));
    Some(hundreds.and_then(number_ending).map_or((value, rest), |(hundreds, rest)| (hundreds + value, rest)))
}

fn number(word: &str) -> Option<f64> {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                         sixteen seventeen eighteen nineteen";
    const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        // Of a range such as "3-5", the upper end.
        let upper = word.rsplit('-').next()?;
        // A comma groups thousands in "1,500", and is the decimal mark in "1,5".
        let mark = if upper.split(',').skip(1).all(|group| group.len() >= 3) { "" } else { "." };
        return upper.replace(',', mark).parse().ok().filter(|number: &f64| number.is_finite());
    }
    let position = |names: &str, name: &str| names.split(' ').position(|known| known == name);
    let part = |name| position(SMALL, name).or_else(|| Some(20 + 10 * position(TENS, name)?));
    word.split('-').map(part).sum::<Option<usize>>().map(|sum| sum as f64)
}

/// The age that the words state. A bare number is one only straight after a person, or if `said_of_person`.
pub(super) fn age_in(words: &[&Word], said_of_person: bool) -> Option<Age> {
    (0..words.len()).find_map(|at| {
        let fused_years = words[at].text.strip_suffix("-year-old");
        let years = number(fused_years.unwrap_or(&words[at].text)).filter(|years| *years < 130.0)? as u32;
        let is_filler =
            |word: &&&Word| matches!(word.text.as_str(), "the" | "of" | "age" | "aged" | "year" | "years" | "old");
        let is_marker = |word: &&Word| matches!(word.text.as_str(), "age" | "aged" | "old");
        let mut before = words[..at].iter().rev().skip_while(is_filler);
        let mut after = words[at + 1..].iter().skip_while(is_filler);
        let (opener, closer, last) = (text(before.next()), text(after.next()), text(after.next()));

        let is_marked = fused_years.is_some()
            || words[at.saturating_sub(2)..words.len().min(at + 4)].iter().any(is_marker)
            || opener == "younger_than";
        let counts_things = words.get(at + 1).is_some_and(|next| next.is(Tag::Noun) && next.verb.is_empty());
        let follows_person =
            matches!(opener, "under" | "over") && before.next().is_some_and(|word| word.is(Tag::Person));
        if !(is_marked || (said_of_person || follows_person) && !counts_things) {
            return None;
        }
        let (at_least, at_most) = match (opener, closer, last) {
            ("under" | "below" | "younger_than" | "less_than" | "<", ..) => (None, Some(years.checked_sub(1)?)),
            ("over" | "above" | "older_than" | "more_than" | ">", ..) => (Some(years + 1), None),
            ("at_least" | ">=" | "≥", ..) | (_, "or" | "and", "more" | "over" | "older" | "above") | (_, "+", _) => {
                (Some(years), None)
            }
            ("at_most" | "up_to" | "<=" | "≤", ..) | (_, "or" | "and", "less" | "under" | "younger" | "below") => {
                (None, Some(years))
            }
            (_, "or" | "and" | "to", upper) => (Some(years), Some(number(upper).map_or(years, |upper| upper as u32))),
            _ => (Some(years), Some(years)),
        };
        Some(Age { at_least, at_most })
    })
}

fn text<'a>(word: Option<&&'a Word>) -> &'a str {
    word.map_or("", |word| &word.text)
}
