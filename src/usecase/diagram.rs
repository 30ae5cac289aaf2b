//! The includes and extends of a PlantUML use case diagram.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::model::{Reference, Relation};
use crate::source::Source;

pub fn relations(source: &Source, part: Range<usize>) -> Vec<Relation> {
    let mut offset = part.start;
    let lines = source.text()[part].split_inclusive('\n').map(|line| {
        offset += line.len();
        (offset - line.len(), line.trim())
    });
    let lines = lines.filter(|(_, line)| !line.starts_with(['\'', '!'])).collect_vec();
    let names: FxHashMap<&str, &str> = lines.iter().filter_map(|(_, line)| alias(line)).collect();
    let relation = |&(offset, line): &(usize, &str)| {
        let (arrow, label) = line.rsplit_once(':')?;
        let label = label.to_lowercase();
        let optional = label.contains("extend");
        let (tail, head) = ends(arrow).filter(|_| optional || label.contains("include"))?;
        let reference = |end: &str| {
            let end = bare(end);
            let name = names.get(end).copied().unwrap_or(end).replace("\\n", " ");
            Reference {
                text: name.split_whitespace().join(" "),
                address: names.contains_key(end).then(|| end.to_owned()),
                explicit: true,
                called: true,
                means: false,
                from_step: None,
                location: source.location(offset),
            }
        };
        // An include points at the part, and an extend at the base.
        let (base, part) = if optional { (head, tail) } else { (tail, head) };
        Some(Relation { base: reference(base), part: reference(part), optional })
    };
    lines.iter().filter_map(relation).collect()
}

/// The short name and the full name in `usecase "Log in" as UC1`, `usecase UC1 as "Log in"` or `(Log in) as UC1`.
fn alias(line: &str) -> Option<(&str, &str)> {
    let declared = line.strip_prefix("usecase").unwrap_or(line).trim();
    let declared = declared.split("<<").next()?.split(" #").next()?.trim();
    match declared.strip_suffix('"').and_then(|rest| rest.split_once(" as \"")) {
        Some((short, full)) => Some((bare(short), full)),
        None => declared.rsplit_once(" as ").map(|(full, short)| (bare(short), bare(full))),
    }
}

/// The tail and head of an arrow such as `..>`, `<..` or `-down->`.
fn ends(arrow: &str) -> Option<(&str, &str)> {
    let arrow = arrow.trim();
    let closing = match arrow.chars().next()? {
        '(' => arrow.find(')')? + 1,
        '"' => arrow[1..].find('"')? + 2,
        _ => arrow.find([' ', '.', '-', '<'])?,
    };
    let (left, rest) = arrow.split_at(closing);
    let rest = rest.trim_start();
    let shaft =
        rest.find('>').filter(|_| !rest.starts_with('<')).map(|tip| tip + 1).or_else(|| rest.find([' ', '(', '"']));
    let right = rest[shaft.or_else(|| rest.rfind(['.', '-']).map(|end| end + 1))?..].trim();
    Some(if rest.starts_with('<') { (right, left) } else { (left, right) })
}

fn bare(name: &str) -> &str {
    let name = name.trim();
    name.strip_prefix('(').and_then(|name| name.strip_suffix(')')).unwrap_or(name).trim_matches('"')
}
