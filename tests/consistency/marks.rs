//! Rules that ask for an extension property.

use abide::finding::Verdict::{Satisfied, Violation};

use crate::project::Project;

#[test]
fn a_step_is_marked_by_a_property_that_is_not_false() {
    for (mark, value, expected) in [
        ("audited", "true", Satisfied),
        ("audited", "False", Violation),
        ("audited=y*", "yes", Satisfied),
        ("audited=yes", "no", Violation),
    ] {
        let properties = format!(r#"<e:properties><e:property name="audited" value="{value}"/></e:properties>"#);
        let project = Project {
            chain: vec!["task".into()],
            process: format!(r#"<userTask id="task"><extensionElements>{properties}</extensionElements></userTask>"#),
            settings: "rules = ['own.rules']\nonly = ['compliance']".into(),
            files: [("own.rules".to_owned(), format!(r#"regulation own rule one {{ must marked "{mark}" }}"#))].into(),
            ..Project::default()
        };
        let report = project.check().unwrap();
        let result = report.results().find(|result| result.check == "own/one").unwrap();
        assert_eq!(result.verdict, expected, "{mark} on {value}");
    }
}
