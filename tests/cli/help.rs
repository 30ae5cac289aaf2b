//! The help of the commands.

use assert_cmd::cargo::cargo_bin_cmd;

fn help(command: &[&str]) -> String {
    String::from_utf8(cargo_bin_cmd!("abide").args(command).arg("-h").output().unwrap().stdout).unwrap()
}

#[test]
fn the_help_of_each_command_opens_with_its_summary() {
    let overview = help(&[]);
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.trim().split_once(' ')).filter(|it| it.0 != "help").collect();
    assert!(commands.len() > 10, "{overview}");
    for (name, summary) in commands {
        assert_eq!(help(&[name]).lines().next(), Some(summary.trim()));
    }
}
