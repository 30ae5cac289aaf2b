//! Labels without their formatting, and without the line breaks that make them fit a shape.

use std::borrow::Cow;

/// Words before and after a hyphen that belongs to the spelling: "e-mail", "follow-up", "pre- and post-check".
const KEPT_BEFORE: [&str; 8] = ["e", "non", "self", "cross", "third", "one", "two", "well"];
const KEPT_AFTER: [&str; 8] = ["up", "in", "out", "off", "on", "to", "of", "based"];
const CONJUNCTIONS: [&str; 4] = ["and", "or", "und", "oder"];
/// The HTML that drawing tools leave in labels: the tags that end a line, and the others.
const BREAKING_TAGS: [&str; 8] = ["br", "div", "p", "li", "ul", "h1", "h2", "h3"];
const INLINE_TAGS: [&str; 9] = ["b", "i", "u", "em", "strong", "font", "span", "sub", "sup"];

/// Joins the lines of a label, and the words that were hyphenated across them.
pub(super) fn on_one_line(written: &str) -> String {
    let mut label = String::with_capacity(written.len());
    for line in without_html(written).split(['\n', '\r', '\u{2028}']) {
        for (at, word) in line.split_whitespace().enumerate() {
            match label.strip_suffix(['-', '\u{2010}', '\u{AD}']).filter(|stem| stem.ends_with(char::is_alphabetic)) {
                Some(stem) if at == 0 && !CONJUNCTIONS.contains(&word) => {
                    if is_one_word(stem, word) {
                        label.pop();
                    }
                }
                _ if label.is_empty() => {}
                _ => label.push(' '),
            }
            label.push_str(word);
        }
    }
    if !label.is_ascii() {
        label.retain(|character| !matches!(character, '\u{AD}' | '\u{200B}' | '\u{FEFF}'));
    }
    label
}

fn without_html(written: &str) -> Cow<'_, str> {
    let Some((first, rest)) = written.split_once('<') else { return written.into() };
    let mut plain = first.to_owned();
    for piece in rest.split('<') {
        let name = piece.strip_prefix('/').unwrap_or(piece).split([' ', '/', '>']).next().unwrap_or_default();
        let is_among = |tags: &[&str]| tags.iter().any(|tag| tag.eq_ignore_ascii_case(name));
        plain.extend(match piece.split_once('>') {
            Some((_, text)) if is_among(&BREAKING_TAGS) => ["\n", text],
            Some((_, text)) if is_among(&INLINE_TAGS) => ["", text],
            _ => ["<", piece],
        });
    }
    // Without a tag it is no HTML, and "&amp;" is what the author wrote.
    if plain == written { written.into() } else { plain.replace("&nbsp;", " ").replace("&amp;", "&").into() }
}

fn is_one_word(before: &str, after: &str) -> bool {
    let start = before.rsplit(' ').next().unwrap_or(before);
    after.starts_with(char::is_lowercase)
        && start.ends_with(char::is_lowercase)
        && !KEPT_BEFORE.iter().any(|kept| kept.eq_ignore_ascii_case(start))
        && !KEPT_AFTER.contains(&after)
}

#[cfg(test)]
mod tests {
    use super::on_one_line;

    #[test]
    fn lines_and_broken_words_are_joined() {
        for (written, expected) in [
            ("Scan\r\n  the\u{A0}invoice ", "Scan the invoice"),
            ("Confirm regis-\r\ntration", "Confirm registration"),
            ("Confirm regis\u{AD}tration", "Confirm registration"),
            ("Send e-\nmail", "Send e-mail"),
            ("Plan follow-\nup", "Plan follow-up"),
            ("Ask IT-\nsupport", "Ask IT-support"),
            ("Prüfe Kunden-\nAntrag", "Prüfe Kunden-Antrag"),
            ("Run pre-\nand post-checks", "Run pre- and post-checks"),
            ("<div><b>Record</b>&nbsp;the<br/><font color=\"red\">sale</font></div>", "Record the sale"),
            ("Is a < b and <amount> > 5?", "Is a < b and <amount> > 5?"),
            ("Step 1 -\nprepare", "Step 1 - prepare"),
        ] {
            assert_eq!(on_one_line(written), expected);
        }
    }
}
