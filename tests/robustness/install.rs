//! What a user installs beside the program: help, completions and manual pages.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use tempfile::TempDir;

fn printed(arguments: &[&str]) -> String {
    String::from_utf8(cargo_bin_cmd!("abide").args(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn every_command_has_examples_a_manual_page_and_completions() {
    let (folder, help, script) = (TempDir::new().unwrap(), printed(&["--help"]), printed(&["completions", "fish"]));
    printed(&["man", folder.path().to_str().unwrap()]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect();
    assert!(commands.contains(&"check"), "{help}");
    for command in commands {
        assert!(printed(&[command, "--help"]).contains(&format!("Examples:\n  abide {command}")), "{command}");
        let page = fs::read_to_string(folder.path().join(format!("abide-{command}.1"))).unwrap();
        assert!(page.contains("Examples:") && script.contains(&format!("-a \"{command}\"")), "{command}");
    }
}
