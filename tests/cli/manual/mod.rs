//! Every command that the README, the pages under `docs/` and `--help` show is run, and every link is followed.
//!
//! The blocks of a page run in order in one folder. A command in running text gets a folder of its own. A command must
//! not be refused, and must print the lines that a `console` block shows below it.

mod links;
mod page;
mod stage;

use std::fs;
use std::path::Path;

use itertools::Itertools;
use rayon::prelude::*;

use crate::{ROOT, run};
use page::{Page, Shown};
use stage::Stage;

/// It makes all its files itself.
const TUTORIAL: &str = "docs/tutorial.md";

fn pages() -> Vec<Page> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let names = docs.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
    let read = |name: String| Page::read(&name, &fs::read_to_string(Path::new(ROOT).join(&name)).unwrap());
    names.chain(["README.md".to_owned()]).sorted().map(read).collect()
}

/// What goes wrong when the blocks of a page are followed.
fn follow(page: &Page) -> Vec<String> {
    let mut stage = if page.name == TUTORIAL { Stage::empty() } else { Stage::with_project() };
    let faults = page.blocks.iter().filter_map(|shown| stage.take(shown).err());
    faults.map(|fault| format!("{}: {fault}", page.name)).collect()
}

fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn the_blocks_of_every_page_do_what_they_show() {
    let pages = pages();
    assert!(pages.iter().map(|page| page.blocks.len()).sum::<usize>() > 30);
    assert_none(&pages.par_iter().flat_map(follow).collect::<Vec<_>>());
}

#[test]
fn every_command_in_running_text_runs() {
    let mentions = pages().into_iter().flat_map(|page| page.mentions).unique().collect_vec();
    assert!(mentions.len() > 10);
    assert_none(&mentions.par_iter().filter_map(|it| Stage::with_project().mention(it).err()).collect::<Vec<_>>());
}

#[test]
fn the_examples_of_every_help_page_run() {
    let overview = run(ROOT, "--help").out;
    let listed = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help");
    let calls = commands.map(|command| format!("{command} --help")).chain(["--help".to_owned()]).collect_vec();
    let faults = calls.par_iter().flat_map(|call| {
        let help = run(ROOT, call).out;
        let examples = help.split_once("Examples:\n").unwrap().1.split("\n\n").next().unwrap();
        follow(&Page::read(call, &format!("```sh\n{examples}\n```")))
    });
    assert_none(&faults.collect::<Vec<_>>());
}

#[test]
fn a_page_that_is_untrue_is_noticed() {
    for (text, fault) in [
        ("```sh\nabide check --no-such-option\n```", "unexpected argument"),
        ("```yaml\n- run: abide check gone.bpmn\n```", "gone.bpmn does not exist"),
        ("```console\n$ abide frames \"The clerk pays\"\nsing(actor: clerk)\n```", "does not print 'sing"),
        ("```sh\nmake check\n```", "neither run nor excused"),
    ] {
        let faults = follow(&Page::read("a.md", text)).join("\n");
        assert!(faults.contains(fault), "{text}\n{faults}");
    }
}

#[test]
fn the_tutorial_ends_with_a_model_that_can_be_mended() {
    let (page, mut stage) = (pages().into_iter().find(|page| page.name == TUTORIAL).unwrap(), Stage::empty());
    stage.mention("abide init").unwrap();
    for shown in page.blocks {
        if let Shown::File { name, text } = shown {
            stage.take(&Shown::File { name, text: text.replace("Resume at step 3", "Resume at step 2") }).unwrap();
        }
    }
    assert_eq!(run(stage.folder(), "check").code, 0);
}
