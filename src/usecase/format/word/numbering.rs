//! Word's automatic numbers, which are counted when a document is shown and stand nowhere in its text.

use rustc_hash::{FxHashMap, FxHashSet};

use super::package::Element;

const LEVELS: usize = 9;

pub struct Numbering<'a> {
    lists: FxHashMap<&'a str, &'a Element>,
    definitions: FxHashMap<&'a str, &'a Element>,
    /// Lists of one definition count on from each other, unless they override its start.
    counters: FxHashMap<&'a str, [Option<u32>; LEVELS]>,
    restarted: FxHashSet<(&'a str, usize)>,
}

pub struct Item {
    /// `None` for a bullet.
    pub number: Option<String>,
    pub margin: Option<u32>,
}

impl<'a> Numbering<'a> {
    pub fn new(part: &'a Element) -> Self {
        let (lists, definitions) =
            (part.by_attribute("num", "numId"), part.by_attribute("abstractNum", "abstractNumId"));
        Self { lists, definitions, counters: FxHashMap::default(), restarted: FxHashSet::default() }
    }

    /// Counts one more paragraph of a list.
    pub fn next(&mut self, list_id: &'a str, level: usize) -> Option<Item> {
        let list = *self.lists.get(list_id).filter(|_| level < LEVELS)?;
        let definition_id = list.value("abstractNumId")?;
        let definition = *self.definitions.get(definition_id)?;
        let at_level = |parent: &'a Element, name: &str, level: usize| {
            parent
                .children
                .iter()
                .find(|child| child.name == name && child.attribute("ilvl") == Some(&level.to_string()))
        };
        let rules = |level| {
            at_level(list, "lvlOverride", level)
                .and_then(|own| own.child("lvl"))
                .or_else(|| at_level(definition, "lvl", level))
        };
        let start = |level| rules(level).and_then(|rules| rules.value("start")?.parse().ok()).unwrap_or(1);
        let own = rules(level)?;
        let restart = at_level(list, "lvlOverride", level).and_then(|own| own.value("startOverride")?.parse().ok());
        let counters = self.counters.entry(definition_id).or_default();
        let counted = counters[level].map_or(start(level), |last: u32| last.saturating_add(1));
        counters[level] = Some(restart.filter(|_| self.restarted.insert((list_id, level))).unwrap_or(counted));
        counters[level + 1..].fill(None);
        let number = (0..=level).fold(own.value("lvlText").unwrap_or("").to_owned(), |text, outer| {
            let format = rules(outer).and_then(|rules| rules.value("numFmt")).filter(|_| own.child("isLgl").is_none());
            text.replace(&format!("%{}", outer + 1), &spell(counters[outer].unwrap_or(start(outer)), format))
        });
        let has_number = !matches!(own.value("numFmt"), Some("bullet" | "none")) && !number.is_empty();
        Some(Item { number: has_number.then_some(number), margin: own.child("pPr").and_then(Element::left_margin) })
    }
}

fn spell(number: u32, format: Option<&str>) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let letter = || char::from(b'a' + (number - 1) as u8).to_string();
    let roman = || "x".repeat(number as usize / 10) + UNITS[number as usize % 10];
    match (format, number) {
        (Some("lowerLetter"), 1..=26) => letter(),
        (Some("upperLetter"), 1..=26) => letter().to_uppercase(),
        (Some("lowerRoman"), 1..40) => roman(),
        (Some("upperRoman"), 1..40) => roman().to_uppercase(),
        _ => number.to_string(),
    }
}
