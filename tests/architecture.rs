//! Data flows one way: a module uses none that stands in a later row of the table in `docs/architecture.md`.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

use std::collections::BTreeMap;
use std::fs;

use regex::Regex;

/// Each module with the number of its row.
fn rows() -> BTreeMap<&'static str, usize> {
    let (_, table) = include_str!("../docs/architecture.md").split_once("| Module | Owns |").unwrap();
    let first_cells = table.lines().skip(2).map_while(|line| line.split('|').nth(1));
    let modules = |cell: &'static str| cell.split(',').map(|name| name.trim().trim_matches('`'));
    first_cells.enumerate().flat_map(|(row, cell)| modules(cell).map(move |name| (name, row))).collect()
}

#[test]
fn no_module_uses_one_below_it() {
    let rows = rows();
    let path_from_root = Regex::new(r"\bcrate::(?:\{([a-z_, ]+)\}|([a-z_]+))").unwrap();
    let mut backwards = Vec::new();
    for entry in ignore::Walk::new("src").map(Result::unwrap) {
        let path = entry.path();
        let Some(module) = path.iter().nth(1).and_then(|name| name.to_str()) else { continue };
        let module = module.trim_end_matches(".rs");
        if path.extension().is_none_or(|ending| ending != "rs") || ["lib", "main"].contains(&module) {
            continue;
        }
        assert!(rows.contains_key(module), "the table lacks {module}");
        let text = fs::read_to_string(path).unwrap();
        let used = path_from_root.captures_iter(&text).flat_map(|found| found.extract::<1>().1[0].split(", "));
        let later = used.filter(|used| rows.get(used) > rows.get(module));
        backwards.extend(later.map(|used| format!("{} uses {used}", path.display())));
    }
    assert!(backwards.is_empty(), "{backwards:#?}");
}
