//! What answers and errors say. Each case is a question, and the lines that its answer or its error must contain.

use abide::analysis::Analysis;
use abide::model::Model;
use abide::query::{Question, Reply};
use abide::source::Source;
use abide::terms::{Answers, Doubt};

use crate::{ask, diagram, model};

type Case = (&'static str, &'static [&'static str]);

pub const SHOP: &str = "
    poolShop { start1 > Take[name=Take_order] > xor1 > Refuse[name=Refuse_order] > end1[name=Refused]
               xor1 > and1 > Pack[name=Pack_goods] > end2[name=Packed]
               and1 > send1[name=Bill_the_buyer,message=Invoice] > receive1[name=Await_payment] > end3[name=Paid] }
    poolBooks { start2[message=Invoice] > Note1[name=Take_note] > Note2[name=Take_note] > send2[message=Report] > end4 }
    poolBank ~> receive1";

const LIBRARY: &str = "
# UC1 Borrow a book

Main flow:

1. The member enters her address.
2. The system checks the card.
3. The system lends the book.

Extensions:

- 2a. The card is unreadable.
  - 2a1. Resume at step 1.
- 3a. The book is reserved.
  - 3a1. The system shows a notice.

Postcondition: The book is lent.

# UC2 Return a book

Precondition: The book is lent.

Main flow:

1. The member hands in the book.
2. The system prints a receipt.

# UC3 Browse

Main flow:

1. The visitor opens the catalogue.
2. The visitor closes the catalogue.
";

fn verify(model: &Model, analysis: &Analysis, cases: &[Case]) {
    let mut faults = String::new();
    for (question, lines) in cases {
        let said = match ask(model, analysis, &Question::parse(question).unwrap()) {
            Ok(answer) => anstream::adapter::strip_str(&answer.to_string()).to_string(),
            Err(faults) => faults.iter().map(|fault| format!("error: {fault}\n")).collect(),
        };
        if !said.starts_with(lines[0]) || !lines.iter().all(|line| said.contains(line)) {
            faults += &format!("{question}\n{said}\n");
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn ready_made_questions_about_a_diagram() {
    #[rustfmt::skip]
    verify(&diagram(SHOP), &Analysis::default(), &[
        ("can the shop pool send the invoice", &["Yes. On some run, \"Shop\" sends \"Invoice\".", "<- here \"Shop\" sends \"Invoice\""]),
        ("does Shop send Invoice", &["No. On some runs \"Shop\" sends \"Invoice\", but not on every run.", "Refuse order", "a loop that can be left"]),
        ("can Books send Invoice", &["No. There is no run on which \"Books\" sends \"Invoice\"."]),
        ("can Books send Report", &["Yes. On some run, \"Books\" sends \"Report\"."]),
        ("does take order always run", &["Yes. On every run, \"Take order\" runs."]),
        ("can Pack goods finish", &["Yes. On some run, \"Pack goods\" completes."]),
        ("can Books run", &["Yes. On some run, \"Books\" starts."]),
        ("can Paid be reached", &["Yes. On some run, \"Paid\" completes."]),
        ("does Shop always end", &["It depends. Possibly: On some runs", "Question: Does a party outside the model send"]),
        ("does Bill buyer imply Note2", &["Yes. Whenever \"Bill the buyer\" completes, \"Take note\" completes afterwards."]),
        ("can Refuse order lead to Pack goods", &["No. There is no run on which \"Pack goods\" completes after \"Refuse order\" completes."]),
        ("does anything still run once Packed is reached", &["Yes. On some run, \"Shop\" is still running after \"Packed\"."]),
        ("does anything still run once Refused is reached", &["No."]),
        ("is Shop sound", &["Yes. \"Shop\" is sound."]),
        ("can Bank start", &["It depends. \"Bank\" is a black box."]),
    ]);
}

#[test]
fn one_pool_is_judged_by_itself() {
    let model = diagram("poolGood { start1 > A > end1 }  poolBad { start2 > xor1 > B > and1 > C > end2  xor1 > and1 }");
    #[rustfmt::skip]
    verify(&model, &Analysis::default(), &[
        ("can Good always finish", &["Yes. \"Good\" can always finish."]),
        ("can Bad always finish", &["No. \"Bad\" cannot always finish.", "and1"]),
        ("is Bad free of dead activities", &["No. \"Bad\" has dead activities.", "C in \"Bad\" can never run"]),
        ("is the model sound", &["No. The model is not sound."]),
        ("does C imply A", &["No. There is no run on which \"C\" completes."]),
    ]);
}

#[test]
fn formulas() {
    #[rustfmt::skip]
    verify(&diagram(SHOP), &Analysis::default(), &[
        ("AG(completed(\"Take order\") -> EF sends(\"Shop\", \"Invoice\"))", &["Yes. The formula holds."]),
        ("AG(completed(Take order) -> AF sends(Invoice))", &["No. The formula does not hold.", "A run on which it is not so."]),
        ("EF(running(Pack goods) and running(Bill the buyer))", &["Yes."]),
        ("EF(running(Take order) and running(Pack goods))", &["No."]),
        ("EF(running(Pack goods) and ends(Shop))", &["No."]),
        ("AG(starts(Books) -> once sends(_, Invoice))", &["Yes."]),
        ("AG(completed(Pack goods) <-> step \"Pack goods\")", &["Yes."]),
        ("AG(completed(Pack goods) -> once enabled(Pack goods))", &["Yes."]),
        ("AF ends(Shop)", &["It depends."]),
        ("EF erase(_, personal data)", &["No.", "no step of the model does erase("]),
    ]);
}

#[test]
fn slips_get_help() {
    #[rustfmt::skip]
    verify(&diagram(SHOP), &Analysis::default(), &[
        ("can Shpo start", &["error: the model has no process \"Shpo\"; did you mean \"Shop\"?"]),
        ("can Warehouse start", &["error: the model has no process \"Warehouse\"; it has \"Shop\", \"Books\""]),
        ("can payment run", &["error: the model has no task \"payment\"; did you mean \"Await payment\"?"]),
        ("can Take note run", &["error: \"Take note\" fits 2 parts of the model", "\"Take note\" (Note1), \"Take note\" (Note2)"]),
        ("can Shop send Invoise", &["error: the model has no message \"Invoise\"; did you mean \"Invoice\"?"]),
        ("can Report be received", &["error: \"Report\" is received outside the model; ask whether it is sent"]),
        ("EF completed(\"Pack good\")", &["error: question:1: the model has no task \"Pack good\"; did you mean \"Pack goods\""]),
        ("EF step \"Pack good\"", &["error: question:1: the model has no step \"Pack good\"; did you mean \"Pack goods\""]),
        ("EF complete(\"Pack goods\")", &["error: question:1: there is no atom 'complete'; did you mean 'completed'?"]),
        ("EF starts(Shop, Books)", &["error: question:1: starts takes other arguments; write starts(\"PROCESS\")"]),
        ("EF starts(Bank)", &["error: question:1: \"Bank\" is a black box"]),
        ("EF once ends(Shop)", &["error: question:1: the end of a pool cannot stand after 'once'"]),
        ("EF send(?x, _, _)", &["error: question:1: a question cannot bind ?x"]),
        ("AG(completed(Take order)", &["error: question:1: the text ends too early"]),
    ]);
}

#[test]
fn use_cases() {
    #[rustfmt::skip]
    verify(&model("library.md", LIBRARY), &Analysis::default(), &[
        ("can Return a book start", &["Yes. On some run, \"Return a book\" starts.", "The book is lent"]),
        ("does UC2 always start", &["No. On some runs \"Return a book\" starts, but not on every run."]),
        ("does use case UC2 always end", &["Yes. On every run in which \"Return a book\" starts, \"Return a book\" ends."]),
        ("can all use cases end", &["Yes. Each use case ends on some run."]),
        ("does UC1 step 1 always run", &["Yes. On every run in which \"Borrow a book\" starts,"]),
        ("does UC1 step 3 imply UC2 step 2", &["No. On some runs", "but not every time."]),
        ("can The system shows a notice lead to UC2 step 1", &["It depends.", "Question: Is it right that"]),
        ("EF(running(UC3 step 1) and running(UC1 step 1))", &["It depends.", "Can the steps of separate use cases overlap?"]),
        ("AG(starts(UC2) -> once ends(UC1))", &["It depends."]),
        ("EF get(_, personal data, _)", &["Yes.", "The member enters her address"]),
        ("does UC1 step 3a1 always run", &["No.", "<- from here on it cannot be counted on"]),
        ("is UC1 sound", &["Yes. \"Borrow a book\" is sound."]),
        ("can UC1 send a notice", &["error: use cases have no messages"]),
    ]);
}

#[test]
fn a_use_case_with_no_way_out() {
    let text = "# UC1 Poll\n\nMain flow:\n\n1. The system reads the sensor.\n2. Go to step 1.\n";
    verify(
        &model("poll.md", text),
        &Analysis::default(),
        &[("can Poll always finish", &["No. \"Poll\" cannot always"])],
    );
    let text = &format!("{text}3. The system stops.\n");
    #[rustfmt::skip]
    verify(&model("poll.md", text), &Analysis::default(), &[
        ("can Poll always finish", &["It depends.", "\"Poll\" cannot always finish.", "UC1 goes to step 1?"]),
        ("is Poll free of dead steps", &["It depends.", "\"The system stops\" (UC1 step 3) can never run."]),
    ]);
}

#[test]
fn frames_within_one_step() {
    let text =
        "# UC1 File\n\nMain flow:\n\n1. The system stores the adress and prints a receipt.\n2. The system waits.\n";
    #[rustfmt::skip]
    verify(&model("file.md", text), &Analysis::default(), &[
        ("EF store(_, personal data)", &["It depends.", "prints a receipt\" count as store(_, personal data)?"]),
        ("EF store(_, _) and AG(completed(UC1 step 1) <-> step \"UC1 step 1\")", &["Yes."]),
        ("AG(store(_, _) -> running(UC1 step 1) and not completed(UC1 step 1))", &["Yes."]),
    ]);
}

#[test]
fn a_saved_answer_settles_what_was_open() {
    let library = model("library.md", LIBRARY);
    let question = Question::parse("can UC1 step 3a1 lead to UC2 step 1").unwrap();
    let open = ask(&library, &Analysis::default(), &question).unwrap();
    let replies = [true, false].map(|yes| {
        let save =
            |file: String, doubt: &String| Answers::with_answer(&file, &Doubt::from(doubt.clone()), yes).unwrap();
        let answers =
            Answers::parse(&Source::new("answers", open.depends_on.iter().fold(String::new(), save))).unwrap();
        ask(&library, &Analysis { answers, ..Analysis::default() }, &question).unwrap().reply
    });
    assert!(replies.contains(&Reply::Yes) && replies.contains(&Reply::No), "{replies:?}");
}

#[test]
fn loops_and_limits() {
    let (model, mut analysis) = (diagram("start > xor1 > A > xor2 > B > end  xor2 > xor1"), Analysis::default());
    verify(&model, &analysis, &[("does B always run", &["Yes."]), ("AF completed(B)", &["No.", "repeat for ever"])]);
    analysis.options.strict_loops = true;
    verify(&model, &analysis, &[("does B always run", &["No.", "from here the run can repeat for ever"])]);
    (analysis.options.strict_loops, analysis.options.limits.nodes) = (false, 1);
    let model = diagram("start > A > B > C > end");
    let question = "AG(completed(A) -> AF(completed(B) and EF completed(C)))";
    verify(&model, &analysis, &[(question, &["Unknown. This could not be decided: its states need"])]);
}
