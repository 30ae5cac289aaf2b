//! `abide show --format svg`

use std::fs;

use abide::geometry::Rect;
use itertools::Itertools;
use roxmltree::{Document, Node};

use crate::{folder, run};

const CASES: &str = "tests/report/cases";

fn group<'a>(svg: &'a Document<'a>, id: &str) -> Node<'a, 'a> {
    svg.descendants().find(|node| node.attribute("data-id") == Some(id)).unwrap_or_else(|| panic!("{id} is not drawn"))
}

fn bounds(group: Node<'_, '_>) -> Rect {
    let numbers = group.attribute("data-at").unwrap().split(' ').map(|number| number.parse().unwrap());
    let (x, y, width, height) = numbers.collect_tuple().unwrap();
    Rect { corner: [x, y], size: [width, height] }
}

/// The symbols and classes that an element is drawn with.
fn looks(group: Node<'_, '_>) -> String {
    let parts = group.descendants().skip(1).filter(|node| !node.has_tag_name("text"));
    parts.filter_map(|node| node.attribute("href").or(node.attribute("class"))).join(", ").replace("#bpmn-", "")
}

fn lines<'a>(group: Node<'a, 'a>) -> Vec<&'a str> {
    group.descendants().filter(|node| node.has_tag_name("tspan")).filter_map(|node| node.text()).collect()
}

#[test]
fn each_element_has_its_notation() {
    let text = run(CASES, "show notation.bpmn --format svg");
    let svg = Document::parse(&text).unwrap();
    for (id, expected) in [
        ("library", "body hollow"),
        ("reader", "body shut, parallel"),
        ("asked", "body, caught, message"),
        ("slow", "body thin dashed, thin dashed, caught, timer"),
        ("reminded", "body thick, thrown, signal"),
        ("out", "body thick, thrown, terminate"),
        ("look", "body, user"),
        ("remind", "body, script, sequential"),
        ("again", "body, manual, loop"),
        ("notify", "body, send"),
        ("lift", "body, service"),
        ("fetch", "body, parallel, collapsed"),
        ("bind", "body thick, collapsed"),
        ("found", "body, exclusive"),
        ("slips", "body thin, thin, parallel"),
        ("f1", "line, arrow"),
        ("f2", "line, default, arrow"),
        ("f6", "line, condition, arrow"),
        ("request", "line thin dashed, origin, hollow-arrow"),
        ("reads", "line dotted, open-arrow"),
        ("about", "line dotted"),
    ] {
        assert_eq!(looks(group(&svg, id)), expected, "{id}");
    }
    for used in svg.descendants().filter_map(|node| node.attribute("href")) {
        assert!(svg.descendants().any(|node| node.attribute("id") == Some(&used[1..])), "{used} is not defined");
    }
    assert_eq!(lines(group(&svg, "look")), ["Look the book up", "in the catalogue"]);
    assert_eq!(lines(group(&svg, "hint")), ["Only on weekdays"]);
}

#[test]
fn a_made_up_layout_follows_the_flow_and_keeps_shapes_apart() {
    let text = run(CASES, "show notation.bpmn --format svg");
    let svg = Document::parse(&text).unwrap();
    let at = |id: &str| bounds(group(&svg, id));
    let along = ["asked", "look", "found", "fetch", "bind", "notify", "done"];
    assert!(along.iter().tuple_windows().all(|(one, next)| at(one).far(0) < at(next).corner[0]));
    let all = along.into_iter().chain(["again", "remind", "reminded", "catalogue", "slips", "hint"]).collect_vec();
    for (one, other) in all.iter().tuple_combinations() {
        assert!(!at(one).meets(at(other)), "{one} lies on {other}");
    }
    assert!(along.iter().all(|id| at("library").holds(at(id))));
    assert!(at("slow").meets(at("look")));
    let stacks = svg.descendants().find(|node| node.has_attribute("data-at") && lines(*node) == ["Stacks"]).unwrap();
    assert_eq!(along.into_iter().filter(|id| bounds(stacks).holds(at(id))).collect_vec(), ["fetch", "bind"]);
}

#[test]
fn the_layout_of_the_file_is_kept() {
    let source = fs::read_to_string("examples/shop/violating/checkout.bpmn").unwrap();
    let text = run("examples/shop/violating", "show checkout.bpmn --format svg");
    let (source, svg) = (Document::parse(&source).unwrap(), Document::parse(&text).unwrap());
    let shapes = source.descendants().filter(|node| node.has_tag_name("BPMNShape")).collect_vec();
    assert!(shapes.len() > 10);
    for shape in shapes {
        let given = shape.first_element_child().unwrap();
        let given = ["x", "y", "width", "height"].map(|name| given.attribute(name).unwrap()).join(" ");
        assert_eq!(group(&svg, shape.attribute("bpmnElement").unwrap()).attribute("data-at"), Some(&*given));
    }
}

#[test]
fn a_diagram_that_is_broken_or_partial_still_shows_every_element() {
    let model = fs::read_to_string(format!("{CASES}/binding.bpmn")).unwrap();
    for shape in [
        r#"<BPMNShape bpmnElement="glue"><Bounds x="0" y="0" width="100" height="80"/></BPMNShape>"#,
        r#"<BPMNShape bpmnElement="glue"><Bounds x="NaN" y="1e300" width="-1" height=""/></BPMNShape>"#,
        r#"<BPMNShape bpmnElement="glue"><Bounds x="0" y="0" width="1" height="1"/></BPMNShape>"#,
        r#"<BPMNShape bpmnElement="lost"/><BPMNEdge bpmnElement="f1"><waypoint x="1" y="1"/></BPMNEdge>"#,
        r#"<BPMNShape bpmnElement="&nbsp;"/>"#,
    ] {
        let diagram = format!("<BPMNDiagram><BPMNPlane>{shape}</BPMNPlane></BPMNDiagram></definitions>");
        let text = run(folder(&[("a.bpmn", &model.replace("</definitions>", &diagram))]), "show a.bpmn --format svg");
        let svg = Document::parse(&text).unwrap();
        assert_eq!(
            ["start", "end", "f1", "f2"].map(|id| looks(group(&svg, id))),
            ["body", "body thick", "line, arrow", "line, arrow"]
        );
    }
}

#[test]
fn a_route_that_misses_its_elements_is_made_anew() {
    let model = fs::read_to_string("examples/shop/violating/checkout.bpmn").unwrap();
    let point = crate::between(&model, "waypoint ", "/>");
    let text =
        run(folder(&[("a.bpmn", &model.replacen(point, r#"x="9000" y="9000" "#, 1))]), "show a.bpmn --format svg");
    let edges = |svg: &str| svg.matches("data-from").count();
    assert!(!text.contains("9000"));
    assert_eq!(edges(&text), edges(&run(folder(&[("a.bpmn", &model)]), "show a.bpmn --format svg")));
}

#[test]
fn a_use_case_is_a_flow_chart() {
    let text = run("examples/shop/violating", "show shop.md --format svg");
    let svg = Document::parse(&text).unwrap();
    let after = |part: &str| {
        let leaving = svg.descendants().filter(|node| node.attribute("data-from") == Some(&format!("UC1 {part}")));
        leaving.map(|edge| edge.attribute("data-to").unwrap().trim_start_matches("UC1 ")).join(", ")
    };
    for (part, expected) in [
        ("start", "precondition 1"),
        ("step 1", "step 2, step 1a"),
        ("step 1a2", "step 3"),
        ("step 3a2", "step 3"),
        ("step 5a1", "step 6"),
        ("step 8", "postcondition 1"),
    ] {
        assert_eq!(after(part), expected, "after {part}");
    }
    assert_eq!(lines(group(&svg, "UC1 step 5")), ["5", "The customer agrees."]);
    assert!((1..=8).map(|step| bounds(group(&svg, &format!("UC1 step {step}"))).corner[0]).all_equal());
}

#[test]
fn markup_in_labels_and_ids_stays_text() {
    let model = fs::read_to_string("tests/report/markup/labels.bpmn").unwrap().replace("{count}", "&#1;\u{FFFF}");
    let text = run(folder(&[("a.bpmn", &model)]), "show a.bpmn --format svg");
    let svg = Document::parse(&text).unwrap();
    let tags = svg.descendants().filter(Node::is_element).map(|node| node.tag_name().name()).sorted().dedup().join(" ");
    assert_eq!(tags, "circle defs g path rect style svg text title tspan use");
    assert!(svg.descendants().all(|node| !node.has_attribute("onclick")));
    assert_eq!(lines(group(&svg, "t")).concat(), "</script><script>document.title=1</script>");
    assert_eq!(looks(group(&svg, "s' onclick='document.title=1")), "body");
}
