//! Keys under which different spellings of the same words meet.

use std::borrow::Cow;

use itertools::Either;
use unicode_normalization::UnicodeNormalization;

/// The words of a text in lower case, without punctuation or possessive endings. A `*` counts as a word.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Either::Left(std::iter::once(text.to_owned()));
    }
    // Only its capitals tell the country from the pronoun.
    let country = (text.contains("US") && text.contains(char::is_lowercase)).then(|| {
        let spelt_out = text.split_inclusive(|letter: char| !letter.is_alphanumeric());
        spelt_out
            .map(|word| match word.strip_prefix("US") {
                Some(mark) if !mark.starts_with(char::is_alphanumeric) => format!("USA{mark}"),
                _ => word.to_owned(),
            })
            .collect::<String>()
    });
    let mut lower = country.as_deref().unwrap_or(text).to_lowercase();
    if !lower.is_ascii() {
        lower = lower.nfkc().collect();
    }
    if lower.contains('\'') || lower.contains('’') {
        lower = lower.replace('’', "'").replace("n't", " not").replace("'s", "");
    }
    let mut found: Vec<String> = Vec::new();
    for word in lower.split(|letter: char| !letter.is_alphanumeric() && letter != '*').filter(|word| !word.is_empty()) {
        match found.last_mut() {
            // "e-mail" is "email".
            Some(last) if last == "e" => last.push_str(word),
            _ => found.push(word.to_owned()),
        }
    }
    Either::Right(found.into_iter())
}

/// Whether it is a word that never tells one term from another.
pub fn is_determiner(word: &str) -> bool {
    matches!(
        word,
        "the" | "a" | "an" | "her" | "his" | "their" | "its" | "my" | "your" | "our" | "this" | "these" | "own"
    )
}

/// Evens out regular plurals and British endings in a lower-case word. The result need not be a word.
pub fn fold(mut word: String) -> String {
    fold_from(&mut word, 0);
    word
}

/// Folds the last word of a text, which begins at `start`.
fn fold_from(word: &mut String, start: usize) {
    word.truncate(word.len() - plural_ending(&word.as_bytes()[start..]));
    if let Some((length, even)) = uneven_ending(&word.as_bytes()[start..]) {
        word.truncate(word.len() - length);
        word.push_str(even);
    }
}

/// Its length, or 0 if there is none.
fn plural_ending(word: &[u8]) -> usize {
    match word {
        [.., b's' | b'u', b's'] | [.., b's', b'i', b's'] => 0,
        // Unlike "causes" and "houses", these have no "e" of their own.
        b"buses" | b"bonuses" | b"campuses" | b"statuses" | b"viruses" | b"censuses" => 2,
        [_, .., b'x', b'e', b's'] | [.., b's', b's', b'e', b's'] | [.., b'c' | b's', b'h', b'e', b's'] => 2,
        [_, _, _, .., b's'] => 1,
        _ => 0,
    }
}

/// The length of an ending that has another spelling, and that spelling.
fn uneven_ending(word: &[u8]) -> Option<(usize, &'static str)> {
    let endings: &[(&str, &str)] = match word.last()? {
        b'e' => &[("ie", "y"), ("ise", "ize"), ("ence", "ense")],
        b'n' => &[("isation", "ization")],
        b'd' => &[("ised", "ized")],
        _ => return None,
    };
    let has = |ending: &str| {
        word.len() > ending.len() + 1 && word.iter().rev().zip(ending.bytes().rev()).all(|(a, b)| *a == b)
    };
    endings.iter().find(|(ending, _)| has(ending)).map(|&(ending, even)| (ending.len(), even))
}

/// The folded words of a text, without determiners.
pub fn key_words(text: &str) -> impl Iterator<Item = String> {
    words(text).filter(|word| !is_determiner(word)).map(fold)
}

/// What a dictionary files a name under: "the E-mail addresses" and "email address" have one key.
pub fn key(text: &str) -> String {
    key_of(text).into_owned()
}

/// As `key`, for a look-up. Most names are their own keys, and loading them is on the path of every run.
pub fn key_of(text: &str) -> Cow<'_, str> {
    let (mut start, mut is_own_key) = (0, true);
    loop {
        let end = start + text.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        let (word, next) = (&text[start..end], text.as_bytes().get(end));
        if word == "e" || next.is_some_and(|&byte| byte != b' ') {
            return folded(words(text), text.len()).into();
        }
        let is_folded = || plural_ending(word.as_bytes()) == 0 && uneven_ending(word.as_bytes()).is_none();
        is_own_key = is_own_key && !word.is_empty() && !is_determiner(word) && is_folded();
        match next {
            Some(_) => start = end + 1,
            None if is_own_key => return text.into(),
            None => return folded(text.split_ascii_whitespace(), text.len()).into(),
        }
    }
}

fn folded(words: impl Iterator<Item: AsRef<str>>, room: usize) -> String {
    let mut key = String::with_capacity(room);
    for word in words.filter(|word| !is_determiner(word.as_ref())) {
        key.extend((!key.is_empty()).then_some(' '));
        let start = key.len();
        key.push_str(word.as_ref());
        fold_from(&mut key, start);
    }
    key
}

#[cfg(test)]
mod tests {
    use super::key;

    #[test]
    fn spellings_of_one_term_share_a_key() {
        for (one, other) in [
            ("the E-mail addresses", "email address"),
            ("driver’s licence", "Driver's License"),
            ("third-party\u{a0}cookies", "third party cookie"),
            ("authorisations", "authorization"),
            ("source of the data", "source of data"),
            ("privacy policies", "privacy policy"),
        ] {
            assert_eq!(key(one), key(other));
        }
        assert_ne!(key("address"), key("addressee"));
    }
}
