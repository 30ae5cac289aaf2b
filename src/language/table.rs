//! Look-ups in a large sorted table of words, which is searched in place and never parsed as a whole.

use std::cmp::Ordering;

/// The rest of the line that starts with `word` and then `gap`. The table is ASCII.
pub fn row(table: &'static str, word: &str, gap: u8) -> Option<&'static str> {
    let bytes = table.as_bytes();
    let (mut low, mut high) = (0, bytes.len());
    while low < high {
        let start = bytes[..low.midpoint(high)].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        let until = |from: usize, last: u8| {
            bytes[from..].iter().position(|&byte| byte == last || byte == b'\n').map_or(bytes.len(), |at| from + at)
        };
        let key_end = until(start, gap);
        match bytes[start..key_end].iter().cmp(word.as_bytes()) {
            Ordering::Less => low = until(key_end, b'\n') + 1,
            Ordering::Greater => high = start,
            Ordering::Equal => {
                return table.get(key_end + 1..until(key_end, b'\n')).map(|rest| rest.trim_end_matches('\r'));
            }
        }
    }
    None
}
