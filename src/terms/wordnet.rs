//! General English, behind the curated dictionaries. `tools/wordnet.py` derives the tables.

use crate::language::table::Table;

static NOUNS: Table = Table::new(include_str!("../../dictionaries/wordnet/nouns.tsv"), b'\t');
static VERBS: Table = Table::new(include_str!("../../dictionaries/wordnet/verbs.tsv"), b'\t');

/// What a noun names in its commonest sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Human,
    Group,
    /// Something that can be touched.
    Thing,
    Abstract,
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub sort: Sort,
    related: &'static str,
}

impl Entry {
    /// Synonyms and then broader words, the nearest first.
    pub fn related(self) -> impl Iterator<Item = &'static str> {
        self.related.split_terminator(',')
    }
}

pub fn noun(lemma: &str) -> Option<Entry> {
    find(&NOUNS, lemma)
}

pub fn verb(lemma: &str) -> Option<Entry> {
    find(&VERBS, lemma)
}

fn find(table: &Table, lemma: &str) -> Option<Entry> {
    let (sort, related) = table.row(lemma)?.split_once('\t')?;
    let sort = match sort {
        "h" => Sort::Human,
        "g" => Sort::Group,
        "t" => Sort::Thing,
        _ => Sort::Abstract,
    };
    Some(Entry { sort, related })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found() {
        for table in [&NOUNS, &VERBS] {
            for word in table.text.lines().filter_map(|line| line.split('\t').next()) {
                assert!(find(table, word).is_some(), "{word}");
            }
            assert!(["", "aaaa", "naïve", "zzzz"].iter().all(|word| find(table, word).is_none()));
        }
    }
}
