//! The shipped examples.

use assert_cmd::cargo::cargo_bin_cmd;

use crate::{ROOT, run, run_with};

#[test]
fn the_violating_shop_breaks_the_same_rules_in_both_notations() {
    for file in ["shop.md", "checkout.bpmn"] {
        let output = run(ROOT, &format!("check examples/shop/violating/{file} --rules appi --format json"));
        assert_eq!(output.code, 1);
        for rule in ["purpose-notice", "third-party-consent", "no-disclosure-after-refusal"] {
            assert!(output.checks("violation").contains(&format!("appi/{rule}")), "{file}: {rule}");
        }
    }
}

#[test]
fn the_complying_shop_triggers_those_rules_and_keeps_them() {
    let output = run(ROOT, "check examples/shop/complying --rules appi --format json");
    assert_eq!(output.code, 0, "{}", output.out);
    assert_eq!(output.checks("satisfied").iter().filter(|check| *check == "appi/third-party-consent").count(), 2);
}

#[test]
fn colour_is_for_terminals_only() {
    let arguments = ["check", "examples/shop/violating", "--rules", "appi"];
    assert!(!run_with(ROOT.as_ref(), &arguments, "").out.contains('\u{1b}'));
    let mut forced = cargo_bin_cmd!("abide");
    forced.current_dir(ROOT).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").args(arguments);
    assert!(String::from_utf8(forced.output().unwrap().stdout).unwrap().contains("\u{1b}[31mViolations"));
}

#[test]
fn show_gives_flows_acts_and_matches() {
    let shown = run(ROOT, "show examples/shop/violating/shop.md --rules appi --format json").json();
    let flows = shown["use_cases"][0]["flows"].as_array().unwrap();
    assert_eq!(
        flows.iter().map(|flow| flow["kind"].as_str().unwrap()).collect::<Vec<_>>(),
        ["main", "alternative", "alternative", "alternative"]
    );
    assert_eq!(flows[0]["steps"].as_array().unwrap().len(), 8);
    let text = run(ROOT, "show examples/shop/violating/checkout.bpmn --rules appi").out;
    assert!(text.contains("is get(?business, personal information, ?person)"), "{text}");
}

#[test]
fn the_smv_export_has_a_specification_for_each_rule() {
    let smv = run(ROOT, "show examples/shop/violating/shop.md --rules appi --format smv").out;
    let specification = smv.lines().skip_while(|line| !line.starts_with("-- appi/purpose-notice")).nth(1).unwrap();
    assert!(smv.starts_with("MODULE main") && specification.contains(":= !(EF "), "{specification}");
}

#[test]
fn frames_gives_one_line_for_each_line() {
    let output = run_with(ROOT.as_ref(), &["frames"], "The user sends his personal information to the system\n\n");
    assert_eq!(output.out, "send(actor: user, object: his personal information, target: system)\n(no act)\n");
    let label = run_with(ROOT.as_ref(), &["frames", "--label", "--format", "json", "Scan invoice"], "").json();
    assert_eq!(label["frames"][0]["cases"]["object"][0]["head"], "invoice");
}
