//! Look-ups in a large sorted table of words, which is searched in place and never parsed as a whole.

use std::cmp::Ordering;
use std::sync::LazyLock;

use quick_cache::sync::Cache;

/// A model uses the same few words again and again.
const REMEMBERED: usize = 16_384;

/// Lines of ASCII, each a word, a gap and the rest.
pub struct Table {
    pub text: &'static str,
    gap: u8,
    recent: LazyLock<Cache<String, Option<&'static str>>>,
}

impl Table {
    pub const fn new(text: &'static str, gap: u8) -> Self {
        Self { text, gap, recent: LazyLock::new(|| Cache::new(REMEMBERED)) }
    }

    /// The rest of the word's line.
    pub fn row(&self, word: &str) -> Option<&'static str> {
        self.recent.get(word).unwrap_or_else(|| {
            let found = search(self.text, word, self.gap);
            self.recent.insert(word.to_owned(), found);
            found
        })
    }
}

fn search(table: &'static str, word: &str, gap: u8) -> Option<&'static str> {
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
