//! What changes a fingerprint, and what does not.

use std::fs;

use itertools::Itertools;

use crate::notation::xml;
use crate::{PAYS, Project, abide, findings, use_case};

const APPROVE: &str = "house/approve-first";

#[test]
fn it_survives_renumbering_typing_and_a_reworded_rule() {
    let project = Project::with("docs/pay.md", &use_case(&[PAYS]));
    let before = project.fingerprints(APPROVE);
    let moved = use_case(&["The clerk opens the ledger.", "The  Clerk pays the invoice"]);
    project.write("docs/pay.md", &format!("\u{feff}\n\n{moved}").replace('\n', "\r\n"));
    project.edit("house.rules", "must approve(business, invoice)", "must approve(business, _)");
    assert_eq!(project.fingerprints(APPROVE), before);
}

#[test]
fn it_is_the_same_from_any_folder_in_any_checkout_and_language() {
    let [project, copy] = [(); 2].map(|()| Project::with("docs/pay.md", &use_case(&[PAYS])));
    let whole_path = copy.path("docs/pay.md");
    let runs = [
        (project.path("docs"), vec!["pay.md"]),
        (project.path("docs"), vec![".."]),
        (project.path("."), vec!["--lang", "de"]),
        (project.path("."), vec![whole_path.to_str().unwrap()]),
    ];
    for (folder, arguments) in runs {
        let report = abide(folder, &[&["check", "--format", "json"], &arguments[..]].concat()).json();
        assert_eq!(findings(&report, APPROVE)[0]["fingerprint"], project.fingerprints(APPROVE)[0], "{arguments:?}");
    }
}

/// Waivers and baselines in users' repositories depend on these.
#[test]
fn the_digests_never_change() {
    let project = Project::with("pay.md", &use_case(&[PAYS]));
    project.write("ship.bpmn", &xml("start > Ship > end"));
    let report = project.run("check --format json").json();
    let found = [APPROVE, "house/check-first"].map(|check| findings(&report, check).remove(0));
    let digests = found.iter().flat_map(|it| [&it["fingerprint"], &it["site"]["seal"]]).join(" ").replace('"', "");
    assert_eq!(digests, "fb4534a8928321e0 cf38601e6e072381 97aa9fa4b28cc5ab fee4f1afb60d995c");
}

#[test]
fn equal_steps_and_copied_files_have_their_own() {
    let project = Project::with("a/pay.md", &use_case(&[PAYS, PAYS]));
    project.write("b/pay.md", &use_case(&[PAYS, PAYS]));
    assert_eq!(project.fingerprints(APPROVE).iter().unique().count(), 4);

    fs::remove_file(project.path("abide.toml")).unwrap();
    let found = findings(&project.run("check --rules house.rules --format json").json(), APPROVE);
    assert_eq!(found.iter().map(|finding| finding["fingerprint"].to_string()).unique().count(), 4);
}

#[test]
fn a_bpmn_element_keeps_its_own_when_the_diagram_grows() {
    let project = Project::with("ship.bpmn", &xml("start > Ship > end"));
    let before = project.fingerprints("house/check-first");
    project.write("ship.bpmn", &xml("start > Pack > Label > Ship > end"));
    assert_eq!(project.fingerprints("house/check-first"), before);
}
