//! Settings, grouping of files, output files and saved answers.

use std::fs;

use crate::{CHECK_FIRST, ORDER, folder, run};

const DOUBTFUL: &str =
    "# Use case: Sign up\n\nMain flow:\n\n1. The system sends the customer's address to the zorblat.\n";
const KEEP: &str = "regulation house\nrule keep { must not disclose(business, personal information, third party) }";

fn files_of_each_model(output: &crate::Output) -> Vec<String> {
    let report = output.json();
    report["models"].as_array().unwrap().iter().map(|model| model["files"].to_string().replace("\\\\", "/")).collect()
}

#[test]
fn settings_are_found_above_the_path_and_flags_win() {
    let files = folder(&[
        ("abide.toml", "rules = [\"rules/house.rules\"]\nformat = \"json\""),
        ("rules/house.rules", CHECK_FIRST),
        ("docs/deep/order.md", ORDER),
    ]);
    let deep = files.path().join("docs/deep");
    assert_eq!(run(&deep, "check").checks("violation"), ["house/check-first"]);
    let overridden = run(&deep, "check --rules appi --format text").out;
    assert!(overridden.contains("appi/") && !overridden.contains("house/"), "{overridden}");
}

#[test]
fn a_folder_is_one_model_unless_the_settings_say_otherwise() {
    let other = ORDER.replace("Order", "Reorder");
    let mut files = vec![
        ("a/one.md", ORDER),
        ("a/two.md", &other),
        ("b/three.md", ORDER),
        ("a/README.md", "Hello."),
        ("house.rules", CHECK_FIRST),
    ];
    let models = |files: &[_]| files_of_each_model(&run(folder(files), "check --rules house.rules --format json"));
    assert_eq!(models(&files), [r#"["a/one.md","a/two.md"]"#, r#"["b/three.md"]"#]);
    files.push(("abide.toml", "[models]\nrest = [\"a/two.md\", \"b\"]"));
    assert_eq!(models(&files), [r#"["a/one.md"]"#, r#"["a/two.md","b/three.md"]"#]);
}

#[test]
fn a_linked_file_joins_the_model() {
    let caller =
        "# Use case: Buy\n\nMain flow:\n\n1. The customer picks a book.\n2. Include [Order](../lib/order.md).\n";
    let files = folder(&[("docs/buy.md", caller), ("lib/order.md", ORDER), ("house.rules", CHECK_FIRST)]);
    let output = run(&files, "check docs/buy.md --rules house.rules --format json");
    assert_eq!(files_of_each_model(&output), [r#"["docs/buy.md","lib/order.md"]"#]);
    assert_eq!(output.checks("violation"), ["house/check-first"]);
}

#[test]
fn a_report_replaces_its_file_and_leaves_nothing_else() {
    let files = folder(&[("order.md", ORDER), ("house.rules", CHECK_FIRST), ("report.json", "old")]);
    let printed = run(&files, "check --rules house.rules --format json");
    let written = run(&files, "check --rules house.rules --format json -o report.json");
    assert_eq!((written.code, written.out.as_str()), (1, ""));
    assert_eq!(fs::read_to_string(files.path().join("report.json")).unwrap(), printed.out);
    assert_eq!(fs::read_dir(&files).unwrap().count(), 3);
    let finding = &printed.json()["models"][0]["results"][0]["findings"][0];
    assert_eq!(finding["location"]["line"], 7);
}

#[test]
fn the_name_of_the_output_gives_its_format_unless_something_else_does() {
    let files = folder(&[("order.md", ORDER), ("house.rules", CHECK_FIRST)]);
    for (arguments, file, start) in [
        ("check --rules house.rules", "a.HTML", "<!"),
        ("check --rules house.rules", "a.json", "{"),
        ("check --rules house.rules", "a.log", "order.md"),
        ("check --rules house.rules --format JSON", "b.html", "{"),
        ("show order.md", "a.smv", "MODULE"),
    ] {
        run(&files, &format!("{arguments} -o {file}"));
        assert!(fs::read_to_string(files.path().join(file)).unwrap().starts_with(start), "{file}");
    }
}

#[test]
fn the_output_never_takes_the_place_of_an_input() {
    let originals = [("order.md", ORDER), ("house.rules", CHECK_FIRST), ("other/a.bpmn", "drawn")];
    let files = folder(&originals);
    for (file, text) in originals {
        for command in ["check", "show"] {
            let output = run(&files, &format!("{command} order.md --rules house.rules -o ./{file}"));
            assert!(output.code == 2 && output.err.contains("would be overwritten"), "{file}: {}", output.err);
            assert_eq!(fs::read_to_string(files.path().join(file)).unwrap(), text);
        }
    }
}

#[test]
fn rules_that_are_typed_are_checked_or_said_not_to_be() {
    let diagram = include_str!("../../examples/shop/complying/checkout.bpmn");
    let files = folder(&[
        ("abide.toml", "only = [\"soundness\"]"),
        ("order.md", ORDER),
        ("a.bpmn", diagram),
        ("house.rules", CHECK_FIRST),
    ]);
    let listed = run(&files, "check order.md --rules psd2,house.rules --format json");
    assert_eq!(listed.checks("violation"), ["house/check-first"]);
    assert!(listed.out.contains("psd2/"));
    let confined = run(&files, "check --rules house.rules --only soundness");
    assert!(confined.code == 0 && confined.err.contains("--rules has no effect"), "{}", confined.err);
}

#[test]
fn a_project_within_the_folder_is_not_passed_without_its_rules() {
    let files = folder(&[
        ("abide.toml", "rules = [\"psd2\"]"),
        ("same/abide.toml", "extends = \"../abide.toml\""),
        ("same/order.md", ORDER),
        ("sub/abide.toml", "rules = [\"house.rules\"]"),
        ("sub/house.rules", CHECK_FIRST),
        ("sub/deep/order.md", ORDER),
    ]);
    let output = run(&files, "check --format json");
    assert!(output.err.contains("abide.toml names rules that this run does not check"), "{}", output.err);
    let is_checked = |at: usize| output.json()["models"][at]["error"].is_null();
    assert_eq!((output.code, is_checked(0), is_checked(1)), (2, true, false));
    assert_eq!(run(&files, "check --rules psd2").code, 0);
    assert_eq!(run(&files, "check sub").code, 1);
    fs::write(files.path().join(".ignore"), "sub").unwrap();
    assert_eq!(run(&files, "check").code, 0);
}

#[test]
fn documents_that_are_passed_over_beside_use_cases_are_named() {
    let others = ["docs/README.md", "docs/logo.png", "docs/notes.md", "docs/refund.doc"].map(|name| (name, "Hello."));
    let files = folder(&[&others[..], &[("docs/order.md", ORDER), ("house.rules", CHECK_FIRST)]].concat());
    let assumed = |path| {
        let report = run(&files, &format!("check {path} --rules house.rules --format json")).json();
        report["models"][0]["assumptions"].to_string().replace("\\\\", "/")
    };
    assert!(
        assumed(".").contains("no use case was read in them: docs/notes.md, docs/refund.doc\""),
        "{}",
        assumed(".")
    );
    assert!(!assumed("docs/order.md").contains("passed over"));
}

#[test]
fn bpmn_conventions_can_be_widened() {
    let model = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">
        <startEvent id="s"/><task id="Open"/><task id="Review"><multiInstanceLoopCharacteristics/></task><task id="Remind"/>
        <boundaryEvent id="late" attachedToRef="Open" cancelActivity="false"><timerEventDefinition/></boundaryEvent>
        <sequenceFlow id="a" sourceRef="s" targetRef="Open"/><sequenceFlow id="b" sourceRef="Open" targetRef="Review"/>
        <sequenceFlow id="c" sourceRef="late" targetRef="Remind"/></process></definitions>"#;
    let rules = r#"regulation house
        rule one-reminder { when step "Remind" must not step "Remind" }
        rule reviewed { when step "Open" must step "Review" }"#;
    let files = folder(&[("model.bpmn", model), ("house.rules", rules)]);
    let violated = |flag| {
        run(&files, &format!("check --rules house.rules --only compliance --format json{flag}")).checks("violation")
    };
    assert_eq!(violated(""), [""; 0]);
    assert_eq!(violated(" --repeat-events"), ["house/one-reminder"]);
    assert_eq!(violated(" --skip-loops"), ["house/reviewed"]);
}

#[test]
fn many_use_cases_are_checked_a_few_at_a_time() {
    let use_case = |at: usize| {
        let check = if at == 17 { "opens" } else { "checks" };
        let before = if at.is_multiple_of(4) { "None".to_owned() } else { format!("Stage {} is done.", at - 1) };
        format!(
            "# Use case: Stage {at}\n\nPrecondition: {before}\n\nMain flow:\n\n1. The clerk {check} the order.\n\
             2. The clerk ships the order.\n\nPostcondition: Stage {at} is done.\n\n"
        )
    };
    let verdicts = |text: String| {
        let files = folder(&[("stages.md", &text), ("house.rules", CHECK_FIRST)]);
        run(&files, "check --rules house.rules --format json").checks("violation").len()
    };
    // Stage 17 relies on the check of stage 16, which it waits for.
    let stages: String = (0..40).map(use_case).collect();
    assert_eq!(verdicts(stages.clone()), 0);
    assert_eq!(verdicts(stages.replace("Precondition: Stage 16 is done.", "Precondition: None")), 1);
}

#[test]
fn without_settings_an_answer_counts_for_the_whole_folder() {
    let files = folder(&[("docs/deep/model.md", DOUBTFUL), ("house.rules", KEEP)]);
    assert_eq!(run(&files, "review docs/deep/model.md --rules house.rules --no 1").code, 0);
    assert_eq!(run(&files, "check docs --rules house.rules").code, 0);
}

#[test]
fn an_answer_settles_a_question_for_later_runs() {
    for (answer, code) in [("--yes", 1), ("--no", 0)] {
        let files =
            folder(&[("model.md", DOUBTFUL), ("house.rules", KEEP), ("abide.toml", "rules = [\"house.rules\"]")]);
        assert_eq!(run(&files, "check").code, 3);
        let listed = run(&files, "review");
        assert!(listed.code == 3 && listed.out.starts_with("1. ") && listed.out.contains("zorblat"), "{}", listed.out);
        assert_eq!(run(&files, "review --yes 9").code, 2);
        assert!(run(&files, &format!("review {answer} 1")).out.contains("No question is open"));
        assert!(fs::read_to_string(files.path().join("abide-answers.toml")).unwrap().contains("zorblat"));
        assert_eq!(run(&files, "check").code, code);
    }
}
