//! Keys under which different spellings of the same words meet.

use itertools::Either;
use unicode_normalization::UnicodeNormalization;

/// Words that never tell one term from another.
const DETERMINERS: [&str; 13] =
    ["the", "a", "an", "her", "his", "their", "its", "my", "your", "our", "this", "these", "own"];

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
    if lower.contains(['’', '\'']) {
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

pub fn is_determiner(word: &str) -> bool {
    DETERMINERS.contains(&word)
}

/// Evens out regular plurals and British endings in a lower-case word. The result need not be a word.
pub fn fold(mut word: String) -> String {
    fold_from(&mut word, 0);
    word
}

/// Folds the last word of a text, which begins at `start`.
fn fold_from(word: &mut String, start: usize) {
    let ends = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    if word.len() > start + 3 && word.ends_with('s') && !ends(&["ss", "us", "sis"]) {
        let cut = if ends(&["sses", "xes", "ches", "shes"]) { 2 } else { 1 };
        word.truncate(word.len() - cut);
    }
    for (ending, even) in [("ie", "y"), ("isation", "ization"), ("ise", "ize"), ("ised", "ized"), ("ence", "ense")] {
        if word.len() > start + ending.len() + 1 && word.ends_with(ending) {
            word.replace_range(word.len() - ending.len().., even);
        }
    }
}

/// The folded words of a text, without determiners.
pub fn key_words(text: &str) -> impl Iterator<Item = String> {
    words(text).filter(|word| !is_determiner(word)).map(fold)
}

/// What a dictionary files a name under: "the E-mail addresses" and "email address" have one key.
pub fn key(text: &str) -> String {
    // Most entries are plain lower-case words, and loading is on the path of every run.
    if text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ') && !text.split(' ').any(|word| word == "e") {
        return folded(text.split_ascii_whitespace(), text.len());
    }
    folded(words(text), text.len())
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
