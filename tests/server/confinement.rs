//! The workbench never leaves its folder, and the service reads no file at all.
//!
//! What lies out of reach would mend the violation or show its name if it were read. Each test also shows that it does
//! so once it is within reach.

use std::fs;

use serde_json::json;

use crate::client::{Served, posting, verdict};
use crate::{APPROVE_FIRST, APPROVES, HOUSE, PAYS, RECEIVES, SETTINGS, unapproved, use_case};

const OUTSIDE: &str = "outside the folder that is served";

fn included() -> String {
    use_case(&[RECEIVES, APPROVES]).replace("Use case: Pay", "Use case: Prepare")
}

fn including(path: &str) -> String {
    use_case(&[&format!("Include [Prepare]({path})."), PAYS])
}

/// Its only task runs the class `Hidden`.
const EXECUTABLE: &str = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
  xmlns:camunda="http://camunda.org/schema/1.0/bpmn" targetNamespace="t"><process id="p" isExecutable="true">
  <startEvent id="s"/><serviceTask id="t" camunda:class="Hidden"/><endEvent id="e"/>
  <sequenceFlow id="f" sourceRef="s" targetRef="t"/><sequenceFlow id="g" sourceRef="t" targetRef="e"/>
</process></definitions>"#;
const JAVA: &str = r#"import org.camunda.bpm.engine.delegate.*;
public class Hidden implements JavaDelegate {
  public void execute(DelegateExecution execution) { execution.setVariable("confidential", 1); }
}"#;
const MODEL_FILE: &str = "src/main/resources/a.bpmn";
const JAVA_FILE: &str = "src/main/java/Hidden.java";

#[test]
fn a_posted_model_reads_only_what_is_posted() {
    let on_disk =
        [("lib/prepare.md", &*included()), ("house.rules", HOUSE), (JAVA_FILE, JAVA), ("pom.xml", "<project/>")];
    let served = Served::start(&on_disk, &[]);
    let check = |files: &[(&str, &str)]| {
        let files = [files, &[("own.rules", HOUSE)]].concat();
        served.post("/v1/check", &posting(&files, json!({"rules": ["own.rules"]})))
    };
    for path in ["lib/prepare.md", "../project/lib/prepare.md", served.path("lib/prepare.md").to_str().unwrap()] {
        let response = check(&[("pay.md", &including(path))]);
        assert!(
            verdict(&response.json(), APPROVE_FIRST) != "satisfied" && !response.text.contains("manager"),
            "{path}"
        );
    }
    let whole = check(&[("pay.md", &including("lib/prepare.md")), on_disk[0]]);
    assert_eq!(verdict(&whole.json(), APPROVE_FIRST), "satisfied");

    assert!(!check(&[(MODEL_FILE, EXECUTABLE)]).json().to_string().contains("confidential"));
    check(&[(MODEL_FILE, EXECUTABLE), on_disk[2], on_disk[3]]).assert(200, "confidential");
}

#[test]
fn posted_rules_read_only_what_is_posted() {
    let (served, pay) = (unapproved(), use_case(&[PAYS]));
    for path in ["house.rules", "missing.rules", "../project/house.rules", served.path("house.rules").to_str().unwrap()]
    {
        served.post("/v1/check", &posting(&[("pay.md", &pay)], json!({"rules": [path]}))).assert(422, "was not posted");
        for link in ["import", "extends"] {
            let files = [("pay.md", &*pay), ("own.rules", &format!("regulation own\n{link} {path:?}\n"))];
            served.post("/v1/check", &posting(&files, json!({"rules": ["own.rules"]}))).assert(422, "was not posted");
        }
    }
}

#[test]
fn no_name_leads_upwards() {
    let served = unapproved();
    fs::write(served.path("../outer.md"), included()).unwrap();
    for name in
        ["../outer.md", "a/../../outer.md", served.path("../outer.md").to_str().unwrap(), "..\\outer.md", "a\0.md", ""]
    {
        let encoded: String = name.bytes().map(|byte| format!("%{byte:02x}")).collect();
        served.get(&format!("/api/file?name={encoded}")).assert(400, "no name for a file");
        served.post("/v1/check", &posting(&[(name, "")], json!({}))).assert(400, "no name for a file");
        for path in ["/api/draft", "/api/drop", "/api/save"] {
            served.post(path, &json!({"name": name, "text": "", "base64": ""})).assert(400, "no name for a file");
        }
    }
    served.get("/assets/..%2Fpay.md").assert(404, "no such asset");
    assert_eq!(served.read("../outer.md"), included());
}

#[test]
fn hidden_files_and_other_kinds_are_not_the_workbenchs() {
    let served = Served::start(&[(".private/notes.md", "x"), ("build.sh", "x"), ("Cargo.toml", "")], &[]);
    for (name, part) in [(".private/notes.md", "hidden"), ("build.sh", "no file for"), ("Cargo.toml", "no file for")] {
        served.get(&format!("/api/file?name={name}")).assert(403, part);
        served.post("/api/drop", &json!({"name": name, "base64": ""})).assert(403, part);
    }
}

#[test]
fn edited_text_cannot_reach_out_of_the_folder() {
    let served = unapproved();
    fs::write(served.path("../prepare.md"), included()).unwrap();
    fs::write(served.path("../outer.rules"), HOUSE).unwrap();
    let absolute = served.path("../outer.rules").display().to_string();
    for (name, text) in [
        ("house.rules", "regulation house\nextends \"../outer.rules\"\n".to_owned()),
        ("house.rules", "regulation house\nextends \"../missing.rules\"\n".to_owned()),
        ("house.rules", format!("regulation house\nimport {absolute:?}\n")),
        ("abide.toml", "rules = ['../outer.rules']".to_owned()),
        ("abide.toml", "extends = '../outer.rules'".to_owned()),
        ("abide.toml", format!("{SETTINGS}dictionaries = ['../outer.rules']")),
        ("abide.toml", format!("{SETTINGS}answers = '../answers.toml'")),
        ("abide.toml", format!("{SETTINGS}waivers = '../waivers.toml'")),
        ("abide.toml", format!("{SETTINGS}baseline = '../outer.rules'")),
        ("abide.toml", format!("{SETTINGS}models.all = ['..']")),
        ("abide.toml", format!("{SETTINGS}variables.sources = ['..']")),
    ] {
        served.edit(name, &text).assert(200, "");
        assert!(
            served.state().json["faults"].to_string().contains(OUTSIDE),
            "{text}: {}",
            served.state().json["faults"]
        );
        served.post("/api/discard", &json!({"name": name})).assert(200, "");
    }
    served.edit("pay.md", &including("../prepare.md")).assert(200, "");
    assert_ne!(served.state().verdict("pay.md", APPROVE_FIRST), "satisfied");
    assert!(!served.detail(&served.state(), 0).to_string().contains("manager"));
    served.write("prepare.md", included());
    served.edit("pay.md", &including("prepare.md")).assert(200, "");
    assert_eq!(served.state().verdict("pay.md", APPROVE_FIRST), "satisfied");
}

#[test]
fn a_file_that_the_command_line_names_may_lie_outside() {
    let files = [("../outer.rules", HOUSE), ("pay.md", &use_case(&[PAYS]))];
    let served = Served::start(&files, &["--rules", "../outer.rules"]);
    assert_eq!(served.state().verdict("pay.md", APPROVE_FIRST), "violation");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_is_neither_read_nor_written_and_shows_as_an_error() {
    use std::os::unix::fs::symlink;
    let outer = included();
    let served =
        Served::start(&[("../outer/prepare.md", &outer), ("run.sh", "x"), ("inner/own.md", &use_case(&[PAYS]))], &[]);
    for (target, link) in
        [("../outer/prepare.md", "file.md"), ("../outer", "folder"), ("run.sh", "run.md"), ("inner/own.md", "own.md")]
    {
        symlink(target, served.path(link)).unwrap();
    }
    let state = served.state_where(|state| !state.model("own.md").is_null());
    for link in ["file.md", "folder"] {
        assert!(state.model(link)["errors"].to_string().contains(OUTSIDE), "{}", state.json["overview"]["models"]);
    }
    assert!(!state.json.to_string().contains("prepare"));
    for (name, part) in
        [("file.md", OUTSIDE), ("folder/prepare.md", OUTSIDE), ("folder/new.md", OUTSIDE), ("run.md", "no file for")]
    {
        served.get(&format!("/api/file?name={name}")).assert(403, part);
        served.post("/api/drop", &json!({"name": name, "base64": "eA=="})).assert(403, part);
    }
    served.edit("pay.md", &including("missing/../file.md")).assert(200, "");
    served.edit("abide.toml", "rules = ['missing/../file.md']").assert(200, "");
    assert!(served.state().json["faults"].to_string().contains(OUTSIDE));
    assert_eq!((served.read("../outer/prepare.md"), served.path("../outer/new.md").exists()), (outer, false));
}

#[cfg(unix)]
#[test]
fn code_behind_a_link_is_not_read() {
    let files = [
        (MODEL_FILE, EXECUTABLE),
        ("pom.xml", "<project/>"),
        ("../Hidden.java", JAVA),
        ("src/main/java/A.java", "class A {}"),
    ];
    let served = Served::start(&files, &[]);
    std::os::unix::fs::symlink(served.path("../Hidden.java"), served.path(JAVA_FILE)).unwrap();
    served.post("/api/discard", &json!({"name": "a.md"})).assert(200, "");
    let names_it = |state: &_| served.detail(state, 0).to_string().contains("confidential");
    assert!(!names_it(&served.state()));
    served.write(JAVA_FILE, JAVA);
    served.state_where(names_it);
}
