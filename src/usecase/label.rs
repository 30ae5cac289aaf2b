//! The numbers of steps and flows: `3`, `3a`, `2a.1a.1`, `*a`, `A1`, `AF-001A`, `1.0.E1`, `[S1]`.

use std::fmt;

use super::words::{Words, is_among, trim_leading_joints};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Number(u32),
    /// In lower case.
    Letters(String),
    Star,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub parts: Vec<Part>,
    /// The further steps of "3-5a" or "3a, 4a".
    pub also: Vec<u32>,
    written: String,
}

/// A greater number is a year or an amount, unless a full stop, a bracket or the word "step" says otherwise.
const GREATEST_PLAIN: u32 = 999;
const FLOW_TAGS: &str = "a|b|c|d|e|f|s|v|x|af|ac|as|ap|ef|ec|ex|er|ae|se|sf|alt|ext|exc|err|sub|var";
/// `MC2` is step 2 of the main course.
pub const MAIN_TAGS: &str = "mc|mf|bf|bc|nf|mss";

impl Label {
    /// Reads one word as a label.
    pub fn parse(written: &str) -> Option<Self> {
        let mut parts = Vec::new();
        let mut rest = written;
        while let Some(first) = rest.chars().next() {
            let run = |test: fn(&char) -> bool| rest.find(|sign| !test(&sign)).unwrap_or(rest.len());
            let (part, length) = match first {
                '0'..='9' => {
                    let length = run(char::is_ascii_digit);
                    (Some(Part::Number(rest[..length].parse().ok().filter(|&n| n < u32::MAX)?)), length)
                }
                'a'..='z' | 'A'..='Z' => {
                    let length = run(char::is_ascii_alphabetic);
                    (Some(Part::Letters(rest[..length].to_lowercase())), length)
                }
                '*' if parts.is_empty() => (Some(Part::Star), 1),
                '.' | '-' | '_' if !parts.is_empty() => (None, 1),
                _ => return None,
            };
            parts.extend(part);
            rest = &rest[length..];
        }
        let is_roman = |letters: &str| letters.len() <= 4 && letters.chars().all(|letter| "ivx".contains(letter));
        let fits = |part: &Part| match part {
            Part::Letters(letters) => {
                let is_tag = is_among(letters, FLOW_TAGS) || is_among(letters, MAIN_TAGS);
                letters.len() == 1 || is_roman(letters) || (parts.len() > 1 && is_tag)
            }
            _ => true,
        };
        let written = written.trim_end_matches('.').to_owned();
        // `AF-S4` is an alternative flow at step 4.
        if let [.., Part::Letters(tag), Part::Letters(step), number @ Part::Number(_)] = parts.as_slice()
            && is_among(tag, "af|ac|ef|ex")
            && step == "s"
        {
            return Some(Self { parts: vec![number.clone(), Part::Letters(tag.clone())], also: Vec::new(), written });
        }
        (!parts.is_empty() && parts.iter().all(fits)).then_some(Self { parts, also: Vec::new(), written })
    }

    /// Reads the label that a sentence names at `at`, and says where it ends.
    pub fn cited(words: &Words, at: usize) -> Option<(Self, usize)> {
        let at = words.skip(at, "#|[|(|no|.");
        let starred = words.is(at, "*");
        let label = match starred {
            true => Self::parse(&format!("*{}", words.written(at + 1)))?,
            false => Self::parse(words.written(at)).filter(Self::has_number).or_else(|| Self::spelt(words, at))?,
        };
        let is_step = !label.is_large() || words.position(at.saturating_sub(3)..at, "step|steps").is_some();
        (label.has_number() && is_step).then_some((label, at + 1 + usize::from(starred)))
    }

    /// The "four" of "step four".
    fn spelt(words: &Words, at: usize) -> Option<Self> {
        const NUMBERS: &str = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen\
            |fifteen|sixteen|seventeen|eighteen|nineteen|twenty";
        words.position(at.saturating_sub(3)..at, "step|steps")?;
        Self::parse(&(NUMBERS.split('|').position(|number| number == words.lower(at))? + 1).to_string())
    }

    /// Reads "second step" or "2nd step", and says where it ends.
    pub fn ordinal(words: &Words, at: usize) -> Option<(Self, usize)> {
        const ORDINALS: &str = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth";
        let (word, end) = (words.lower(at), words.phrase(at + 1, "step")?);
        let typed = || ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
        let number = ORDINALS.split('|').position(|ordinal| ordinal == word).map(|before| before + 1).or_else(typed)?;
        Some((Self::parse(&number.to_string())?, end))
    }

    /// Splits the label from the line that it opens.
    pub fn split(line: &str) -> Option<(Self, &str)> {
        let (label, text) = Self::split_first(line)?;
        // In "1. 3a. It rains", the first number only counts the items of a list.
        let inner = Self::split_first(text)
            .filter(|(inner, _)| label.is_simple() && (inner.is_keyed() || inner.keyed_flow().is_some()));
        inner.filter(|(_, rest)| !rest.starts_with(char::is_lowercase)).or(Some((label, text)))
    }

    fn split_first(line: &str) -> Option<(Self, &str)> {
        let worded = line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("step "));
        let line = if worded { &line[5..] } else { line };
        let bracketed = line.starts_with(['(', '[']);
        let (mut label, rest) = Self::leading(&line[usize::from(bracketed)..])?;
        let rest = label.read_further_steps(rest).or_else(|| label.read_spaced_letter(rest)).unwrap_or(rest);
        let closed = rest.starts_with(['.', ')', ']', ':'])
            || (label.is_keyed() || label.is_simple() && label.is_numeric())
                && rest
                    .strip_prefix('-')
                    .is_some_and(|text| text.starts_with(|sign: char| sign == ' ' || sign.is_uppercase()));
        let touches = label.is_numeric() && !label.is_simple() && rest.starts_with(char::is_uppercase);
        if (bracketed && !rest.starts_with([')', ']']))
            || !(closed || touches || rest.is_empty() || rest.starts_with(' '))
        {
            return None;
        }
        let dashed = rest.trim_start().starts_with(['-', '–', '—', ':']);
        let text = trim_leading_joints(rest);
        let is_label = match label.parts.as_slice() {
            _ if label.is_large() => {
                worded || rest.starts_with(['.', ')']) && (label.is_simple() || !label.is_numeric())
            }
            // "404 Not Found"
            [Part::Number(100..)] => closed || worded || text.is_empty(),
            [Part::Letters(_)] => closed && rest[1..].starts_with(' '),
            [Part::Number(_)] | [Part::Letters(_), Part::Number(_)] => {
                closed || dashed || !text.starts_with(char::is_lowercase)
            }
            [Part::Star] => closed,
            _ => label.has_number() || label.parts[0] == Part::Star,
        };
        is_label.then_some((label, text))
    }

    /// The longest label at the start, which may touch its text: "1.The user".
    fn leading(text: &str) -> Option<(Self, &str)> {
        const LONGEST: usize = 24;
        let in_label = |sign: char| sign.is_ascii_alphanumeric() || matches!(sign, '*' | '.' | '_');
        let tagged = text.starts_with(|sign: char| sign.is_ascii_alphabetic());
        let end = text.find(|sign| !(in_label(sign) || (tagged && sign == '-'))).unwrap_or(text.len());
        let word = text[..end].trim_end_matches(['.', '-']);
        let is_plain_word = !word.contains(|sign: char| !sign.is_ascii_alphabetic())
            && !text[word.len()..].starts_with(['.', ')', ']', ':']);
        if word.len() > LONGEST || is_plain_word {
            return None;
        }
        let before_text = || word.rsplit_once('.').and_then(|(label, _)| Self::parse(label)).filter(Self::has_number);
        let touching = || {
            let start = word.find(|sign: char| sign.is_ascii_uppercase()).filter(|&at| word.len() > at + 1)?;
            Self::parse(&word[..start]).filter(|label| label.is_numeric() && !label.is_simple())
        };
        let label = Self::parse(word).or_else(touching).or_else(before_text)?;
        let rest = &text[label.written.len()..];
        Some((label, rest))
    }

    /// Reads the rest of "3-5a", "1-2" or "3a, 4a".
    fn read_further_steps<'a>(&mut self, rest: &'a str) -> Option<&'a str> {
        let first = self.first_number()?;
        let joint = rest.trim_start().chars().next().filter(|joint| "-–,/&".contains(*joint))?;
        let (other, rest) = Self::leading(rest.trim_start()[joint.len_utf8()..].trim_start())?;
        let last = other.first_number().filter(|&last| last > first && last - first <= GREATEST_PLAIN)?;
        self.also = if "-–".contains(joint) { (first + 1..=last).collect() } else { vec![last] };
        self.written = format!("{}{joint}{}", self.written, other.written);
        self.parts.splice(1.., other.parts.into_iter().skip(1));
        Some(rest)
    }

    /// Reads the rest of "4 a.", "4-a" or "4(a)".
    fn read_spaced_letter<'a>(&mut self, rest: &'a str) -> Option<&'a str> {
        let letter = match *rest.as_bytes() {
            [b' ', letter @ b'a'..=b'z', b'.' | b')', b' ', ..]
            | [b'-', letter @ b'a'..=b'z', b'.' | b')' | b':' | b' ', ..] => letter,
            [b'-', letter @ b'A'..=b'Z', b'.' | b')' | b':', b' ', ..] => letter,
            [b'(', letter @ b'a'..=b'z', b')', ..] => letter,
            _ => return None,
        };
        *self = Self::parse(&format!("{self}{}", char::from(letter))).filter(|_| self.is_numeric())?;
        Some(&rest[2..])
    }

    pub fn first_number(&self) -> Option<u32> {
        match self.parts.first() {
            Some(&Part::Number(number)) => Some(number),
            _ => None,
        }
    }

    pub fn has_number(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Number(_)))
    }

    fn is_large(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Number(number) if *number > GREATEST_PLAIN))
    }

    /// All but the last part: `3a` of `3a1`.
    pub fn stem(&self) -> &[Part] {
        &self.parts[..self.parts.len() - 1]
    }

    /// `3a`, if this is a step such as `3a1`.
    pub fn keyed_flow(&self) -> Option<Self> {
        self.without_last().filter(|stem| stem.is_keyed() && !self.is_tag())
    }

    fn without_last(&self) -> Option<Self> {
        let last_is_number = matches!(self.parts.last(), Some(Part::Number(_)));
        Self::parse(self.written.trim_end_matches(|sign: char| sign.is_ascii_digit())).filter(|_| last_is_number)
    }

    /// `3` or `b`.
    pub fn is_simple(&self) -> bool {
        self.parts.len() == 1 && self.parts[0] != Part::Star
    }

    /// `3` or `3.1`.
    pub fn is_numeric(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Number(_)))
    }

    /// `3a`, `2a1b` or `*a`: a flow named after the step that it leaves.
    pub fn is_keyed(&self) -> bool {
        use Part::{Letters, Number, Star};
        matches!(
            self.parts.as_slice(),
            [Star] | [Number(_) | Star, .., Letters(_)] | [Letters(_), Number(_), Number(_), Letters(_)]
        )
    }

    /// `A1`, `AF-001A` or `1.0.E1`: a flow with a name of its own.
    pub fn is_tag(&self) -> bool {
        use Part::{Letters, Number};
        matches!(
            self.parts.as_slice(),
            [Letters(_), Number(_)]
                | [Letters(_), Number(_), Letters(_)]
                | [Number(_), Number(_), Letters(_), Number(_)]
        )
    }

    /// Whether its letters are among `tags`, as the E of `E1` and `1.0.E1`.
    pub fn is_tagged(&self, tags: &str) -> bool {
        self.is_tag() && self.parts.iter().any(|part| matches!(part, Part::Letters(tag) if is_among(tag, tags)))
    }

    /// `3a`, `A1` or `E1`, which name an alternative wherever they stand.
    pub fn is_of_alternative(&self) -> bool {
        self.is_keyed() || self.is_tagged("a|af|alt|e|ef|ex|exc")
    }

    pub fn follows(&self, other: &Self) -> bool {
        let numbers = (self.parts.last(), other.parts.last());
        self.stem() == other.stem()
            && matches!(numbers, (Some(Part::Number(own)), Some(Part::Number(last))) if *own == last + 1)
    }

    pub fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |label: &Self| label.parts.iter().map(std::mem::discriminant).collect::<Vec<_>>();
        shape(self) == shape(other)
    }
}

impl fmt::Display for Label {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written)
    }
}
