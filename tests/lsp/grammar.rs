//! The TextMate grammar keeps up with the language.

use std::collections::BTreeSet;

use serde_json::Value;

#[test]
fn its_keywords_are_those_of_the_parser() {
    let literals = include_str!("../../grammars/rules.pest").split("^\"").skip(1);
    let of_parser: BTreeSet<_> = literals.filter_map(|rest| rest.split('"').next()).collect();

    let grammar: Value = serde_json::from_str(include_str!("../../editors/vscode/rules.tmLanguage.json")).unwrap();
    let patterns = grammar["repository"]["keywords"]["patterns"].as_array().unwrap();
    let lists = patterns.iter().map(|it| it["match"].as_str().unwrap().split_once("(?i:").unwrap().1);
    let coloured: BTreeSet<_> = lists.flat_map(|list| list.split_once(')').unwrap().0.split('|')).collect();
    assert_eq!(coloured, of_parser);
}
