//! A waiver covers one violation, for a time, while its step stays as it is.

use crate::notation::xml;
use crate::{PAYS, Project, abide, findings, use_case};

const APPROVE: &str = "house/approve-first";
const FILE: &str = "abide-waivers.toml";

fn waived() -> Project {
    let project = Project::with("docs/pay.md", &use_case(&["The clerk opens the ledger.", PAYS]));
    project.run("check").assert(1, &["Fingerprint: "]);
    project.run("waive").assert(0, &[&project.fingerprints(APPROVE)[0], PAYS]);
    project.waive_shown(APPROVE);
    project
}

#[test]
fn a_waived_violation_passes_and_is_still_shown() {
    let project = waived();
    project.run("check").assert(0, &["Waived by Accounts until 2999-12-31: Trusted", "0 violations, 1 waived"]);
    abide(project.path("docs"), &["check", "pay.md"]).assert(0, &["1 waived"]);
    let report = project.run("check --format json").json();
    assert_eq!(report["models"][0]["results"][0]["verdict"], "waived");
    assert_eq!(findings(&report, APPROVE)[0]["waiver"]["owner"], "Accounts");
    for line in
        ["format = 1", "file = \"docs/pay.md\"", "step = \"The clerk pays the invoice.\"", "expires = 2999-12-31"]
    {
        assert!(project.read(FILE).contains(line), "{line}");
    }
}

#[test]
fn it_follows_its_step_and_ends_with_it() {
    let cases = [
        ("docs/pay.md", "2. The clerk pays", "2. The clerk sits down.\n3. The clerk pays", 0, "1 waived"),
        ("docs/pay.md", "pays the invoice", "pays the invoice twice", 1, "has lapsed"),
        ("docs/pay.md", "opens the ledger", "approves the invoice", 0, "covers no violation, and can be removed"),
        (FILE, "2999-12-31", "2020-01-31", 1, "expired on 2020-01-31"),
        (FILE, "2999-12-31", "\"2999-01-31\"", 0, "until 2999-01-31"),
        (FILE, "docs/pay.md", "docs/gone.md", 1, "covers no violation"),
    ];
    for (file, from, to, code, said) in cases {
        let project = waived();
        project.edit(file, from, to);
        project.run("check").assert(code, &[said]);
    }
}

#[test]
fn a_bpmn_waiver_lapses_when_the_task_talks_to_another_party() {
    let model = |party: &str| xml(&format!("pool1 {{ start > Ship > end }} pool2 pool3 Ship ~> {party}"));
    let project = Project::with("ship.bpmn", &model("pool2"));
    project.waive_shown("house/check-first");
    project.run("check").assert(0, &["1 waived"]);
    project.write("ship.bpmn", &model("pool3"));
    project.run("check").assert(1, &["has lapsed"]);
}

#[test]
fn a_run_on_other_files_or_rules_calls_no_waiver_unused() {
    let project = waived();
    project.write("other/ship.bpmn", &xml("start > Check > Ship > end"));
    for arguments in ["check other", "check --rules psd2 --exit-zero"] {
        let output = project.run(arguments);
        assert!(output.code == 0 && !output.out.contains("aiver"), "{}", output.out);
    }
}

#[test]
fn renewing_keeps_comments_and_line_ends_and_adds_no_second_entry() {
    let project = waived();
    project.edit(FILE, "[[waiver]]", "# Agreed in March.\n[[waiver]]");
    project.edit(FILE, "2999-12-31", "2020-01-31 # after the audit");
    project.write(FILE, &project.read(FILE).replace('\n', "\r\n"));
    project.edit("docs/pay.md", "pays the invoice", "pays the invoice twice");
    project.waive_shown(APPROVE);
    let text = project.read(FILE);
    assert!(text.contains("# Agreed in March.\r\n") && text.contains("2999-12-31 # after the audit\r\n"), "{text}");
    assert_eq!(text.matches("[[waiver]]").count(), 1);
    project.run("check").assert(0, &["1 waived"]);
}

/// The model that is waived, and then one with a second violation of the same check.
#[test]
fn it_never_hides_a_second_violation() {
    let halts = |second: &str| {
        format!(
            "pool1 {{ start > xor1 > receive1 > end1  xor1 > A > {second} > end2 }} \
             pool2 {{ start2 > xor2 > send1 > send2 > end3  xor2 > end4 }} start ~> start2 send1 ~> receive1 send2 ~> {second}"
        )
    };
    let cases = [
        ("house/no-mail", "start > Leave > Mail > end".to_owned(), "start > Leave > Mail > Phone > end".to_owned()),
        (
            "soundness/option-to-complete",
            "start > xor1 > A > B > A  xor1 > end".to_owned(),
            "start > xor1 > A > B > A  xor1 > end  xor1 > C > D > E > F > E".to_owned(),
        ),
        ("soundness/option-to-complete", halts("receive2").replace("send2 ~> receive2", ""), halts("receive2")),
    ];
    for (check, first, second) in cases {
        let project = Project::with("model.bpmn", &xml(&first));
        project.waive_shown(check);
        let open = |project: &Project| {
            let found = findings(&project.run("check --format json").json(), check);
            (found.len(), found.iter().filter(|finding| finding["waiver"].is_null()).count())
        };
        assert_eq!(open(&project), (1, 0), "{first}");
        project.write("model.bpmn", &xml(&second));
        assert_eq!(open(&project), (2, 1), "{second}");
        assert_eq!(project.run("check").code, 1);
    }
}

#[test]
fn it_hides_none_past_the_usual_number_of_findings() {
    let project = Project::with("pay.md", &use_case(&[PAYS; 21]));
    assert_eq!(project.fingerprints(APPROVE).len(), 20);
    project.waive_shown(APPROVE);
    project.run("check").assert(1, &["pay.md:25"]);
}

#[test]
fn it_hides_no_question_at_another_step() {
    let project = Project::with("pay.md", &use_case(&[PAYS, "The manager eyeballs the invoice.", PAYS]));
    project.edit(
        "house.rules",
        "rule approve-first",
        "terms {\n  act approve\n    maybe: eyeball\n}\nrule approve-first",
    );
    project.waive_shown(APPROVE);
    project.run("check").assert(3, &["Needs review", "eyeball", "Waived by Accounts"]);
    let question = &project.fingerprints(APPROVE)[1];
    let arguments = format!("waive --finding {question} --owner A --reason B --expires 2999-01-01");
    project.run(&arguments).assert(2, &["is no violation, but needs-review"]);
}

#[test]
fn the_waiver_of_a_formula_lapses_with_any_edit() {
    let project = Project::with("model.bpmn", &xml("start > Mail > end"));
    project.write("house.rules", "regulation house\nrule quiet { holds AG not (step \"Mail\" or step \"Phone\") }");
    project.waive_shown("house/quiet");
    project.run("check").assert(0, &["1 waived"]);
    project.write("model.bpmn", &xml("start > Mail > Phone > end"));
    project.run("check").assert(1, &["has lapsed"]);
}

#[test]
fn bad_waivers_are_refused_with_their_line() {
    let cases = [
        ("format = 1", "format = 2", "abide-waivers.toml:2", "reads only format 1"),
        ("\"Accounts\"", "\" \"", "abide-waivers.toml:10", "this waiver has no owner"),
        ("2999-12-31", "\"soon\"", "abide-waivers.toml:12", "this is no date"),
        ("expires", "expiry", "abide-waivers.toml:12", "unknown field `expiry`"),
    ];
    for (from, to, place, said) in cases {
        let project = waived();
        project.edit(FILE, from, to);
        project.run("check").assert(2, &[place, said]);
    }
    let project = waived();
    let (before, known) = (project.read(FILE), &project.fingerprints(APPROVE)[0]);
    project.run("waive --finding 00 --owner A --reason B --expires 2999-01-01").assert(2, &["no finding has"]);
    project
        .run(&format!("waive --finding {known} --owner A --reason B --expires 2020-01-01"))
        .assert(2, &["in the past"]);
    project.run(&format!("waive --finding {known} --owner A --reason B")).assert(2, &["--expires"]);
    assert_eq!(project.read(FILE), before);
}

#[test]
fn it_lapses_when_another_part_of_the_demand_fails() {
    let (only_book, both) = ("start > Pay > Book > end", "start > Book > Pay > end");
    let on_another_path = "start > Pay > xor1 > Book > end  xor1 > Wait > Sleep > Tell > end2";
    let cases = [
        (r#"step "Book" and step "Tell""#, both, 1, "has lapsed"),
        (r#"step "Book" and step "Tell""#, on_another_path, 1, "has lapsed"),
        (r#"(step "Book" and step "Tell") or step "Undo""#, both, 1, "has lapsed"),
        (r#"step "Book" and step "Tell""#, "start > Pay > Wait > Book > end", 0, "1 waived"),
    ];
    for (demand, model, code, said) in cases {
        let project = Project::with("model.bpmn", &xml(only_book));
        project.write("house.rules", &format!("regulation house\nrule two {{ when step \"Pay\" must {demand} }}"));
        project.waive_shown("house/two");
        project.write("model.bpmn", &xml(model));
        project.run("check").assert(code, &[said]);
    }
}

#[test]
fn it_lapses_when_a_pronoun_stands_for_other_data() {
    let steps = ["The customer enters her email address.", "The system sends it to the advertising partner."];
    let project = Project::with("shop.md", &use_case(&steps));
    project.write("abide.toml", "rules = [\"appi\"]\n");
    project.waive_shown("appi/third-party-consent");
    let is_waived = |language: &str| {
        let report = project.run(&format!("check --format json --lang {language}")).json();
        !findings(&report, "appi/third-party-consent")[0]["waiver"].is_null()
    };
    assert!(is_waived("en") && is_waived("de"));
    project.edit("shop.md", "email address", "credit card number");
    assert!(!is_waived("en"));
}

#[test]
fn it_lapses_when_the_task_runs_other_code_or_reads_more() {
    let model = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
        xmlns:c="http://camunda.org/schema/1.0/bpmn"><process id="p" isExecutable="true"><startEvent id="s"/>
        <serviceTask id="t" name="Price" c:delegateExpression="${price}"><extensionElements>
        <c:field name="host" stringValue="inside"/></extensionElements></serviceTask><endEvent id="e"/>
        <sequenceFlow id="f" sourceRef="s" targetRef="t"/><sequenceFlow id="g" sourceRef="t" targetRef="e"/>
        </process></definitions>"#;
    let code = r#"@Component public class Price implements JavaDelegate {
        public void execute(DelegateExecution run) { run.getVariable("key_a"); } }
        @Component class Quote extends Price {}"#;
    let (bpmn, java) = ("src/main/resources/order.bpmn", "src/main/java/Price.java");
    let cases: [(_, _, _, _, &[&str]); 5] = [
        (java, "run.get", "run.getVariable(\"key_b\"); run.get", 1, &["has lapsed", "`key_a`", "`key_b`"]),
        (java, "run.get", "run.getVariable(\"total\");\n\n run.get", 0, &["1 waived"]),
        (bpmn, "${price}", "${quote}", 1, &["has lapsed"]),
        (bpmn, "inside", "outside", 1, &["has lapsed"]),
        (bpmn, "<serviceTask", "\n\n<serviceTask", 0, &["1 waived"]),
    ];
    for (file, from, to, status, said) in cases {
        let project = Project::with(bpmn, model);
        project.write(java, code);
        project.write("pom.xml", "<project/>");
        project.write("house.rules", "regulation house\nrule keys { when read \"key_*\" forbidden }");
        project.waive_shown("house/keys");
        project.edit(file, from, to);
        project.run("check --only compliance").assert(status, said);
    }
}

const SLOW: &str = "regulation house
    rule no-mail { when step \"Leave\" or step \"Quit\" must not step \"Mail\" }
    rule answer { when step \"Ask\" must step \"Tell\" within 10 days }";

/// The waits are alternatives, each with one more step before it than the last.
fn waiting(days: &[u32]) -> String {
    let mut text = use_case(&["Ask.", "The clerk looks at the file.", "Tell."]) + "\nExtensions:\n\n";
    for (at, (days, letter)) in days.iter().zip('a'..).enumerate() {
        let steps = vec!["The clerk makes a note.".to_owned(); at].into_iter();
        let steps = steps.chain([format!("The clerk waits {days} days."), "Resume at step 3.".to_owned()]);
        text += &format!("2{letter}. The file is in archive {letter}.\n\n");
        text.extend(steps.zip(1..).map(|(step, number)| format!("2{letter}{number}. {step}\n\n")));
    }
    text
}

#[test]
fn neither_it_nor_a_baseline_covers_a_violation_that_has_grown() {
    let cases = [
        ("no-mail", use_case(&["Leave.", "Mail."]), use_case(&["Leave.", "Quit.", "Mail."]), 1),
        ("no-mail", use_case(&["Leave.", "Mail."]), use_case(&["Sit.", "Leave.", "Sit.", "Mail."]), 0),
        ("no-mail", use_case(&["Leave.", "Quit.", "Mail."]), use_case(&["Quit.", "Mail."]), 0),
        ("answer", waiting(&[20]), waiting(&[90]), 1),
        ("answer", waiting(&[20]), waiting(&[15]), 0),
        ("answer", waiting(&[20, 30]), waiting(&[20, 90]), 1),
    ];
    for (rule, before, after, code) in cases {
        let project = Project::with("model.md", &before);
        project.write("house.rules", SLOW);
        project.run("check --all-findings --format json -o baseline.json").assert(1, &[]);
        project.waive_shown(&format!("house/{rule}"));
        project.run("check").assert(0, &["1 waived"]);
        project.write("model.md", &after);
        project.run("check").assert(code, &[if code == 0 { "1 waived" } else { "has lapsed" }]);
        project.run("check --waivers none.toml --baseline baseline.json").assert(code, &[]);

        // A waiver that does not say how far its violation goes covers it all the same.
        let saved = project.read(FILE);
        let kept = saved.lines().filter(|line| !line.starts_with("triggers") && !line.starts_with("seconds"));
        project.write(FILE, &kept.collect::<Vec<_>>().join("\n"));
        project.run("check").assert(0, &["1 waived"]);
    }
}

#[test]
fn fix_leaves_a_waived_violation_alone() {
    let project = waived();
    let before = project.read("docs/pay.md");
    project.run("fix --apply").assert(0, &["No violation to repair. 1 waived violation is left alone."]);
    assert_eq!(project.read("docs/pay.md"), before);
    project.edit(FILE, "2999-12-31", "2020-01-31");
    project.run("fix").assert(1, &["A verified repair for 1 of 1 violation"]);
}

#[test]
fn its_file_may_be_written_with_backslashes() {
    let project = waived();
    project.edit(FILE, "\"docs/pay.md\"", r"'.\docs\pay.md'");
    project.run("check").assert(0, &["1 waived"]);
}
