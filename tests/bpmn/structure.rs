//! The checks of how a diagram is drawn.

use abide::bpmn;
use abide::finding::Verdict;
use abide::soundness::structure;

use crate::notation::xml;
use crate::random::sound_model;

/// Each finding as a line, and whether the other verdicts are provisional.
fn findings(xml: &str) -> (Vec<String>, bool) {
    let document = bpmn::read("a.bpmn", xml.as_bytes()).unwrap().unwrap();
    let mut lines = Vec::new();
    for result in structure(&document) {
        assert_eq!(result.verdict == Verdict::Satisfied, result.findings.is_empty());
        lines.extend(result.findings.iter().map(|it| format!("{} {}: {}", result.verdict, result.check, it.message)));
    }
    (lines, document.is_broken())
}

#[test]
fn errors_make_verdicts_provisional() {
    for (model, expected) in [
        (
            xml("start > A > ?"),
            r#"dangling-flow: a sequence flow from task "A" leads nowhere; connect it or delete it"#,
        ),
        (xml("start  ? > A > B"), r#"dangling-flow: a sequence flow into task "A" comes from nowhere"#),
        (
            xml("poolP { A }  poolQ { A > B }"),
            r#"crossing-flow: the sequence flow from task "A" to task "B" runs between two pools"#,
        ),
        (
            xml("sub1 { A }  A > B"),
            r#"crossing-flow: the sequence flow from task "A" to task "B" crosses the border of a subprocess"#,
        ),
        (
            xml("end > A"),
            r#"forbidden-flow: the sequence flow from end event "end" to task "A" is not allowed: no flow may leave"#,
        ),
        (xml("throw1[link=L,name=On]"), r#"link-without-target: event "On" throws a link that nothing catches"#),
        (xml("start  on1[host=?] > A"), r#"unattached-boundary: boundary event "on1" is attached to no activity"#),
        (xml("A B").replace("\"B\"", "\"A\""), r#"duplicate-id: the id "A" is already used on line 4"#),
    ] {
        let (lines, provisional) = findings(&model);
        assert!(provisional && lines.len() == 1, "{lines:?}");
        assert!(lines[0].starts_with(&format!("violation structure/{expected}")), "{lines:?}");
    }
}

#[test]
fn other_findings_leave_verdicts_firm() {
    for (model, expected) in [
        (
            "start  B > C  A > B",
            r#"violation structure/unreachable-node: no path leads from a start to task "A", nor to the 2 nodes"#,
        ),
        (
            "start  A > B > A",
            r#"violation structure/unreachable-node: no path leads from a start to task "A", nor to the node"#,
        ),
        (
            "start > sub1 { start1  A }",
            r#"violation structure/unreachable-node: no path leads from a start to task "A";"#,
        ),
        (
            "poolP { xor1 }  poolQ ~> xor1",
            r#"warning structure/message-flow: message flow "flow1" touches gateway "xor1""#,
        ),
        ("A ~> B", r#"warning structure/message-flow: message flow "flow1" stays within one pool"#),
        ("A ~> ?", r#"warning structure/message-flow: message flow "flow1" has an end that touches no node or pool"#),
        (
            "poolP { start }  poolQ ~> start",
            r#"warning structure/message-flow: message flow "flow1" enters start event "start""#,
        ),
        (
            "poolP { end }  end ~> poolQ",
            r#"warning structure/message-flow: message flow "flow1" leaves end event "end""#,
        ),
        ("complex1", r#"warning structure/complex-gateway: gateway "complex1" is complex"#),
        ("poolP", "warning structure/empty-model: the file holds no task, event or gateway"),
    ] {
        let (lines, provisional) = findings(&xml(model));
        assert!(!provisional && lines.len() == 1 && lines[0].starts_with(expected), "{lines:?}");
    }
}

#[test]
fn well_drawn_models_have_no_findings() {
    for model in (0..100).map(sound_model).filter(|model| !model.contains("complex")) {
        assert_eq!(findings(&xml(&model)), (Vec::new(), false), "{model}");
    }
}
