//! What the dictionaries say of one verb or term, in their own spelling, for people who write rules.

use itertools::Itertools;

use super::syntax::{Entry, Piece, entries};
use super::{Case, Dictionary, Link, SHIPPED};
use crate::source::{Location, Source};
use crate::terms::spelling::key;

#[derive(Debug, Default)]
pub struct Gloss {
    /// The main name.
    pub name: String,
    /// A verb's cases in order.
    pub cases: Vec<&'static str>,
    /// The cases that a verb takes only by name.
    pub further_cases: Vec<&'static str>,
    /// Related words, under headings.
    pub lists: Vec<(&'static str, Vec<String>)>,
    /// Where the files that were added to the shipped ones speak of it, and in what words.
    pub entries: Vec<(Location, String)>,
}

impl Dictionary {
    /// `added` are the files that this dictionary was extended with.
    pub fn verb_gloss(&self, verb: &str, added: &[Source]) -> Option<Gloss> {
        let id = self.class_called(verb)?;
        let class = self.class(id);
        let further = Case::CIRCUMSTANCES.into_iter().filter(|case| !class.cases.contains(case));
        let mut gloss = Gloss {
            name: class.name.clone(),
            cases: class.cases.iter().map(|case| case.name()).collect(),
            further_cases: further.map(Case::name).collect(),
            ..Gloss::default()
        };
        let (mut same, mut maybe) = (Vec::new(), Vec::new());
        each_entry(&["act"], added, |entry, is_added| {
            let name = entry.heading.split_once("(").map_or(entry.heading, |(name, _)| name);
            if self.class_called(name.text) == Some(id) {
                same.extend(items(entry, &["same"]).map(|item| item.text.to_owned()));
                maybe.extend(items(entry, &["maybe"]).map(|item| item.text.to_owned()));
                gloss.entries.extend(is_added.then(|| place(name)));
            }
        });
        Some(Gloss { lists: vec![("Also said as", same), ("Perhaps said as", maybe)], ..gloss })
    }

    pub fn term_gloss(&self, term: &str, added: &[Source]) -> Option<Gloss> {
        let id = self.term_with_key(&key(term))?;
        let is_it = |name: &Piece<'_>| self.term_with_key(&key(name.text)) == Some(id);
        let (mut same, mut places) = (Vec::new(), Vec::new());
        each_entry(&["term", "group"], added, |entry, is_added| {
            let own = [entry.heading].into_iter().chain(items(entry, &["same"])).collect_vec();
            let kinds = items(entry, &["kinds", "if personal", "maybe"]).map(|item| item.split(b'=').collect_vec());
            for names in kinds.chain([own]).filter(|names| names.first().is_some_and(is_it)) {
                same.extend(names[1..].iter().map(|name| name.text.to_owned()));
                places.extend(is_added.then(|| place(names[0])));
            }
        });
        let narrower = |link| {
            let linked = self.terms.iter().filter(|term| !term.is_group && term.links.contains(&(id, link)));
            linked.map(|term| term.name.clone()).collect()
        };
        let broader = |link| {
            let linked =
                self.term(id).links.iter().filter(|&&(broad, other)| other == link && !self.term(broad).is_group);
            linked.map(|&(broad, _)| self.term(broad).name.clone()).collect()
        };
        let lists = vec![
            ("Also said as", same),
            ("A kind of", broader(Link::KindOf)),
            ("If it is a person's, a kind of", broader(Link::IfPersonal)),
            ("Conveys", broader(Link::Conveys)),
            ("Kinds", narrower(Link::KindOf)),
            ("Kinds, if they are a person's", narrower(Link::IfPersonal)),
            ("Conveyed by", narrower(Link::Conveys)),
            ("Perhaps", narrower(Link::Maybe)),
        ];
        Some(Gloss { name: self.term(id).name.clone(), lists, entries: places, ..Gloss::default() })
    }
}

/// Visits the entries of some kinds, and tells whether each is from an added file.
fn each_entry(keywords: &[&str], added: &[Source], mut visit: impl FnMut(&Entry<'_>, bool)) {
    let shipped = SHIPPED.map(|(name, text)| Source::new(name, text));
    for (sources, is_added) in [(&shipped[..], false), (added, true)] {
        let all = sources.iter().flat_map(|source| entries(source, &mut Vec::new()));
        all.filter(|entry| keywords.iter().any(|it| it.eq_ignore_ascii_case(entry.keyword.text)))
            .for_each(|entry| visit(&entry, is_added));
    }
}

fn items<'e, 's>(entry: &'e Entry<'s>, labels: &'e [&str]) -> impl Iterator<Item = Piece<'s>> + 'e {
    let lists = entry.lists.iter().filter(|list| labels.iter().any(|it| it.eq_ignore_ascii_case(list.label.text)));
    lists.flat_map(|list| list.items.iter().copied())
}

fn place(name: Piece<'_>) -> (Location, String) {
    (name.source.location(name.span().start), name.text.to_owned())
}
