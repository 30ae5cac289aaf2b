//! Files as tools really save them, and files that are broken.

use std::path::Path;

use abide::bpmn::{self, ActivityKind, Document, Trigger};
use abide::language::{Form, Setting};
use abide::machine::{Callees, from_bpmn};

use crate::notation::xml;

const NAMESPACE: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";

fn file(contents: &str) -> String {
    format!("<definitions xmlns=\"{NAMESPACE}\">\n{contents}\n</definitions>")
}

fn process(contents: &str) -> String {
    file(&format!("<process id=\"p\">{contents}</process>"))
}

fn read(bytes: impl AsRef<[u8]>) -> Document {
    bpmn::read("a.bpmn", bytes.as_ref()).unwrap().unwrap()
}

#[test]
fn candidates_go_by_their_suffix() {
    for name in ["a.bpmn", "A.BPMN", "a.bpmn2", "a.bpmn20.xml", "pom.xml"] {
        assert!(bpmn::is_candidate(Path::new(name)), "{name}");
    }
    assert!(!bpmn::is_candidate(Path::new("a.bpmn.png")));
}

#[test]
fn elements_are_matched_by_namespace() {
    let document = read(format!(
        r#"<b:definitions xmlns:b="{NAMESPACE}" xmlns="urn:vendor" xmlns:own="urn:own"><b:process id="p">
           <b:extensionElements><b:task id="decoy"/></b:extensionElements> <task id="foreign"/>
           <b:task id="a"><b:outgoing>stale</b:outgoing></b:task> <task xmlns="{NAMESPACE}" id="b"/> <task id="late"/>
           <b:sequenceFlow id="f" sourceRef="own:a" targetRef=" b "/></b:process></b:definitions>"#
    ));
    assert_eq!(document.nodes.iter().map(|node| node.element.id.as_str()).collect::<Vec<_>>(), ["a", "b"]);
    assert!(document.ends(&document.flows[0]).is_some());
    assert_eq!(document.location(&document.nodes[0].element).line, 3);
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = process("<task id=\"a\" name=\"Prü-\r\nfe &amp;&#10;sende\"/>");
    let declared = |encoding| format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>{text}");
    let wide: Vec<_> = format!("\u{FEFF}{}", declared("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let legacy: Vec<_> = declared("ISO-8859-1").chars().map(|letter| letter as u8).collect();
    for bytes in [format!("\u{FEFF}{text}").into_bytes(), declared("UTF-16").into_bytes(), wide, legacy] {
        assert_eq!(read(bytes).nodes[0].element.label, "Prüfe & sende");
    }
}

#[test]
fn references_and_extensions_are_followed() {
    let document = read(file(
        r#"<error id="e" errorCode="42"/><errorEventDefinition id="shared" errorRef="e"/><process id="p">
           <endEvent id="end"><eventDefinitionRef>own:shared</eventDefinitionRef></endEvent>
           <callActivity id="call"><extensionElements><z:calledElement xmlns:z="urn:z" processId="q"/></extensionElements></callActivity>
           <intermediateThrowEvent id="out" name="A"><linkEventDefinition id="l1"><target>l2</target></linkEventDefinition></intermediateThrowEvent>
           <intermediateCatchEvent id="decoy" name="A"><linkEventDefinition/></intermediateCatchEvent>
           <intermediateCatchEvent id="in" name="B"><linkEventDefinition id="l2"/></intermediateCatchEvent>
           <subProcess id="sub"><boundaryEvent id="on" attachedToRef="sub"/></subProcess>
           <endEvent id="direct"><eventDefinitionRef>e</eventDefinitionRef></endEvent>
           <endEvent id="twice"><messageEventDefinition id="own"/><eventDefinitionRef>own</eventDefinitionRef></endEvent></process>"#,
    ));
    assert_eq!([0, 7].map(|at| &document.nodes[at].subjects(Trigger::Error).next().unwrap().code), ["42", "42"]);
    assert_eq!(document.nodes[8].definitions().len(), 1);
    assert!(document.nodes[1].is(&ActivityKind::Call { callee: "q".into() }));
    assert_eq!(document[document.nodes[2].jumps[0]].element.id, "in");
    assert_eq!((document.nodes[5].children.len(), document.nodes[6].parent), (0, None));
}

#[test]
fn lanes_pools_messages_and_data_make_the_setting() {
    let document = read(file(
        r#"<dataStore id="store" name="Ledger"/><message id="m" name="Receipt"/>
           <collaboration><participant id="shop" name="Shop" processRef="p"/><participant id="buyer" name="Buyer"/>
             <messageFlow id="in" name="Order" sourceRef="buyer" targetRef="a"/>
             <messageFlow id="out" messageRef="m" sourceRef="a" targetRef="buyer"/></collaboration>
           <process id="p" name="Selling"><laneSet><lane name="Office"><flowNodeRef>sub</flowNodeRef><childLaneSet>
             <lane name="Clerk"><flowNodeRef>sub</flowNodeRef></lane></childLaneSet></lane></laneSet>
             <dataObject id="o" name="Price list"/><dataObjectReference id="r" dataObjectRef="o"/>
             <dataObjectReference id="w" name="Invoice"/><dataStoreReference id="s" dataStoreRef="store"/>
             <subProcess id="sub"><task id="a" name="Book order">
               <dataInputAssociation><sourceRef>r</sourceRef></dataInputAssociation>
               <dataOutputAssociation><targetRef>s</targetRef></dataOutputAssociation></task></subProcess>
             <association sourceRef="a" targetRef="w"/></process>
           <process id="q" name="Not a pool"><task id="b"/></process>"#,
    ));
    let (machine, _) = from_bpmn(&document, &Callees::default()).unwrap();
    let wording = |id| &machine.steps.iter().find(|step| step.element == id).unwrap().wording;
    let one = |name: &str| vec![name.to_owned()];
    let expected = Setting {
        role: Some("Clerk".into()),
        pool: Some("Shop".into()),
        recipients: one("Buyer"),
        senders: one("Buyer"),
        sent: one("Receipt"),
        received: one("Order"),
        reads: one("Price list"),
        execution: Default::default(),
        writes: one("Invoice"),
        stores: one("Ledger"),
    };
    assert_eq!((&wording("a").form, &wording("a").setting), (&Form::Activity, &expected));
    assert_eq!(wording("b").setting, Setting::default());
}

#[test]
fn other_xml_is_no_model() {
    for bytes in [&b"<project><a/></project>"[..], b"<a>caf\xE9</a>", b"", b"<definitions xmlns='urn:wsdl'/>"] {
        assert!(bpmn::read("pom.xml", bytes).unwrap().is_none());
    }
    assert!(bpmn::read("a.xml", process("<task").as_bytes()).is_err());
}

#[test]
fn bad_files_get_a_line_and_a_cause() {
    let laughs = format!("<!DOCTYPE d [<!ENTITY a \"ha\">]>{}", process("<task name=\"&a;\"/>"));
    for (text, expected) in [
        (" \n".to_owned(), "a.bpmn:1: the file is empty; export the diagram as BPMN 2.0 XML"),
        ("hello".to_owned(), "a.bpmn:1: the file holds no XML element"),
        ("<definitions/>".to_owned(), "a.bpmn:1: the root is not <definitions> in the namespace"),
        (process("<task>"), "a.bpmn:2: malformed XML: expected `</task>`, but `</process>` was found"),
        (process("<task id=a/>"), "a.bpmn:2: malformed XML: "),
        (
            process("").replace("</definitions>", ""),
            "a.bpmn:2: malformed XML: the file ends before <definitions> is closed",
        ),
        (process("").repeat(2), "a.bpmn:3: malformed XML: a second document follows the first"),
        (laughs, "a.bpmn:2: malformed XML: "),
        (process(&"<subProcess>".repeat(5_000)), "a.bpmn:2: elements are nested more than 100 deep"),
        (
            process("<choreographyTask/>"),
            "a.bpmn:2: <choreographyTask> is not an element of a process that can be checked",
        ),
        (
            process("<endEvent><oddEventDefinition/></endEvent>"),
            "a.bpmn:2: <oddEventDefinition> names no known kind of event",
        ),
        (
            process("<endEvent><eventDefinitionRef>x</eventDefinitionRef></endEvent>"),
            "a.bpmn:2: <eventDefinitionRef> names no",
        ),
        (file("<choreography><choreographyTask/></choreography>"), "a.bpmn:2: choreographies cannot be checked"),
        (file("<task/>"), "a.bpmn:2: <task> stands outside every process"),
    ] {
        let error = bpmn::read("a.bpmn", text.as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with(expected) && error.help.is_some(), "{error}");
    }
}

#[test]
fn every_truncation_is_an_error() {
    let text = xml("start[name=Grüße] > sub1 { A } > end[error=E]")
        .replace("</definitions>\n", "<BPMNDiagram><shape a='é'/></BPMNDiagram></definitions>");
    read(&text);
    for length in 0..text.len() {
        assert!(bpmn::read("a.bpmn", &text.as_bytes()[..length]).is_err(), "{length}");
    }
}
