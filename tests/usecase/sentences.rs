//! The wordings of jumps, branch points, conditions and includes.

use abide::usecase::{Flow, When};

use crate::read;

const MAIN: &str = "Use case: Hire a van\nMain flow:\n1. The driver asks.\n2. The clerk looks.\n3. The driver signs.\n4. The clerk files it.\n";

fn alternative(text: &str) -> Flow {
    let mut document = read("van.txt", &format!("{MAIN}\nAlternative flows:\n\n{text}\n"));
    assert_eq!((document.faults.len(), document.use_cases[0].flows.len()), (0, 2), "{text}");
    document.use_cases.remove(0).flows.remove(1)
}

#[test]
fn endings() {
    let cases = [
        ("Use case resumes at step 2.", "goes to step 2", ""),
        ("The flow continues from step 4 of the main flow.", "goes to step 4", ""),
        ("Back to Step 1", "goes to step 1", ""),
        ("Return to 2.", "goes to step 2", ""),
        ("goto step #2", "goes to step 2", ""),
        ("The clerk sighs and the use case returns to main flow step 2.", "goes to step 2", "The clerk sighs"),
        ("The clerk sighs (go to step 1).", "goes to step 1", "The clerk sighs"),
        ("The clerk sends a reminder before returning to step 1.", "goes to step 1", "The clerk sends a reminder"),
        ("The use case resumes after step 2.", "goes to step 3", ""),
        ("Step 2 of the main scenario", "goes to step 2", ""),
        ("Return to MC2.", "goes to step 2", ""),
        ("Back to mainflow 2.", "goes to step 2", ""),
        ("The system directs the driver to step 2.", "goes to step 2", ""),
        ("The driver is taken back to step 1.", "goes to step 1", ""),
        (
            "The flow resumes at step 1 with a message that the van is gone.",
            "goes to step 1",
            "with a message that the van is gone.",
        ),
        ("The van is taken to 2.", "goes on after the step that it left [assumed]", "The van is taken to 2."),
        ("Repeat steps 1-3.", "goes to step 1", ""),
        ("Continue at step 9 of Pay the fee.", "ends without success [assumed]", ""),
        ("Go to step 2 of the Main Flow.", "goes to step 2", ""),
        ("The use case starts over.", "goes to step 1", ""),
        ("The use case continues.", "goes on after the step that it left", ""),
        ("Return to the basic flow.", "goes on after the step that it left", ""),
        ("The use case resumes where it left off.", "goes back to the step that it left", ""),
        ("End of use case.", "ends without success", ""),
        ("The clerk shreds the form; use case terminates", "ends without success", "The clerk shreds the form"),
        ("The use case ends successfully.", "ends in success", ""),
        ("The clerk returns 2 keys.", "goes on after the step that it left [assumed]", "The clerk returns 2 keys."),
        ("The clerk ends the call.", "goes on after the step that it left [assumed]", "The clerk ends the call."),
        (
            "The clerk reads the name given in step 1.",
            "goes on after the step that it left [assumed]",
            "The clerk reads the name given in step 1.",
        ),
        ("The clerk shows an error.", "ends without success [assumed]", "The clerk shows an error."),
    ];
    for (step, ending, act) in cases {
        let flow = alternative(&format!("3a. It rains.\n3a1. {step}"));
        assert_eq!((flow.ending.to_string().as_str(), flow.steps[0].clauses[0].act.as_str()), (ending, act), "{step}");
    }
}

#[test]
fn branch_points() {
    let cases = [
        ("At step 2, it rains.", "at step 2"),
        ("In step 2 of the basic flow, if it rains:", "at step 2"),
        ("If, at step 2, it rains:", "at step 2"),
        ("A1: it rains (steps 2-4)", "at step 2, 3, 4"),
        ("After step 3, it rains.", "after step 3"),
        ("Before step 3, it rains.", "instead of step 3"),
        ("At steps 1 and 3, it rains.", "at step 1, 3"),
        ("At any time, it rains.", "at any time"),
        ("At any time between steps 2 and 3, it rains.", "at step 2, 3"),
        ("A1: From MC2, it rains.", "at step 2"),
        ("A1: [Weather] In step 2, if it rains:", "at step 2"),
        ("Line 2: it rains", "at step 2"),
        ("2 a. it rains", "at step 2"),
        ("AF-S2: it rains", "at step 2"),
        ("1.EX.S3: If it rains", "at step 3"),
        ("2A. it rains", "at step 2"),
        ("2.a) it rains", "at step 2"),
        ("2a, 4a. it rains", "at step 2, 4"),
    ];
    for (opening, point) in cases {
        let flow = alternative(&format!("{opening}\n   1. The clerk waits.\n   2. Go to step 1."));
        assert_eq!(
            (flow.branch.unwrap().to_string().as_str(), flow.condition.as_deref()),
            (point, Some("it rains")),
            "{opening}"
        );
    }
}

#[test]
fn conditions() {
    let only_if = |condition: &str| When::If(condition.to_owned());
    let cases = [
        ("If it rains, the clerk waits.", only_if("it rains"), "the clerk waits"),
        (
            "If the name, the age or the town is missing, the clerk asks.",
            only_if("the name, the age or the town is missing"),
            "the clerk asks",
        ),
        ("If licence not found the clerk asks again.", only_if("licence not found"), "the clerk asks again"),
        ("IF it rains THEN the clerk waits ENDIF", only_if("it rains"), "the clerk waits"),
        ("The clerk waits if it is raining.", only_if("it is raining"), "The clerk waits"),
        ("The clerk checks if it rains.", When::Always, "The clerk checks if it rains"),
        (
            "The clerk says that she can complain if it rains.",
            When::Always,
            "The clerk says that she can complain if it rains",
        ),
        ("Optionally, the driver adds a note.", When::Optionally, "the driver adds a note"),
        ("The driver may add a note.", When::Optionally, "The driver will add a note"),
        ("The driver may not smoke.", When::Always, "The driver may not smoke"),
    ];
    for (step, when, act) in cases {
        let document = read("van.txt", &format!("{MAIN}5. {step}\n"));
        let clause = &document.use_cases[0].flows[0].steps[4].clauses[0];
        assert_eq!((&clause.when, clause.act.trim_end_matches('.')), (&when, act), "{step}");
    }
}

#[test]
fn includes() {
    let cases = [
        ("Include Check licence.", "Check licence", ""),
        ("<<include>> Check licence", "Check licence", ""),
        ("The system invokes the \"Check licence\" use case.", "Check licence", ""),
        ("The clerk takes a copy and invokes use case Check licence.", "Check licence", "The clerk takes a copy"),
        ("[Check licence](other/check.md)", "Check licence", ""),
        ("The driver pays via [Pay](pay.md).", "Pay", "The driver pays via Pay."),
        ("The driver invokes the payment use case (UC-07).", "UC-07", ""),
        ("The clerk invokes use case Check and Stamp and sends a letter.", "Check and Stamp", "sends a letter."),
        ("The driver pays (UC-07).", "UC-07", "The driver pays (UC-07)."),
    ];
    for (step, included, act) in cases {
        let document = read("van.md", &format!("{MAIN}5. {step}\n"));
        let clause = &document.use_cases[0].flows[0].steps[4].clauses[0];
        assert_eq!((clause.includes[0].text.as_str(), clause.act.as_str()), (included, act), "{step}");
    }
}

#[test]
fn links_name_only_local_documents() {
    let steps = "5. [Pay](../till/Pay%20now.md#flow)\n6. The clerk opens [a site](https://example.org/a.md) and [a map](map.png).\n";
    assert_eq!(read("van.md", &format!("{MAIN}{steps}")).links, ["../till/Pay now.md"]);
}
