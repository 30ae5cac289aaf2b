//! What `extends` makes of the settings that are not about checks.

use std::path::PathBuf;

use abide::files::identity;
use abide::locale::Locale;
use abide::project::Settings;

use crate::project::Project;

#[test]
fn a_child_adds_rules_and_replaces_the_rest_and_each_path_starts_at_its_own_file() {
    let files = [
        (
            "company/base.toml",
            "extends = 'group/top.toml'\nrules = ['own.rules']\nlang = 'de'\nstrict-loops = true\n[facts.gdpr]\na = true\nb = true",
        ),
        (
            "company/group/top.toml",
            "rules = ['gdpr', 'top.rules']\nbaseline = 'old.json'\n[variables]\nsources = ['java']",
        ),
        ("company/group/java/A.java", ""),
    ];
    let folder = Project {
        settings:
            "extends = 'company/base.toml'\nrules = ['mine.rules']\nstrict-loops = false\n[facts.gdpr]\nb = false"
                .into(),
        files: files.map(|(path, text)| (path.to_owned(), text.to_owned())).into(),
        ..Project::default()
    }
    .write();
    let root = identity(folder.path());
    let settings = Settings::find(std::slice::from_ref(&root)).unwrap();

    let own = ["company/group/top.rules", "company/own.rules", "mine.rules"].map(|path| root.join(path));
    assert_eq!(settings.rules, [&[PathBuf::from("gdpr")], &own[..]].concat());
    assert_eq!(settings.baseline, Some(root.join("company/group/old.json")));
    assert_eq!(settings.variables.sources, [root.join("company/group/java")]);
    assert_eq!(settings.waivers, Some(root.join("abide-waivers.toml")));
    assert_eq!((settings.lang, settings.strict_loops), (Locale::German, false));
    assert_eq!(settings.facts["gdpr"], [("a".to_owned(), true), ("b".to_owned(), false)].into());
    assert_eq!(settings.parents, ["company/group/top.toml", "company/base.toml"].map(|path| root.join(path)));
    assert_eq!(settings.root, Some(root));
}

#[test]
fn a_chain_has_a_limit() {
    let files = (0..9).map(|at| (format!("{at}.toml"), format!("extends = '{}.toml'", at + 1))).collect();
    let error = Project { settings: "extends = '0.toml'".into(), files, ..Project::default() }.check().unwrap_err();
    assert_eq!(error, "6.toml:1: more than 8 files extend each other; merge some of them");
}
