//! How questions may be worded.

use abide::query::Happening::{Completed, Enabled, Ends, Receives, Running, RunsOn, Sends, Starts};
use abide::query::Processes::{All, Any, Named};
use abide::query::{self, Happening, Question, Rule, Runs};

fn some(happening: Happening) -> Question {
    Question::Happens { runs: Runs::Some, happening }
}

fn every(happening: Happening) -> Question {
    Question::Happens { runs: Runs::Every, happening }
}

fn keeps(runs: Runs, process: Option<&str>, rule: Rule) -> Question {
    Question::Keeps { runs, process: process.map(Into::into), rule }
}

fn follows(runs: Runs, first: &str, then: &str) -> Question {
    Question::Follows { runs, first: first.into(), then: then.into() }
}

#[test]
fn wordings_mean_their_question() {
    let (shop, invoice) = (|| Some("Shop".to_owned()), || "Invoice".to_owned());
    #[rustfmt::skip]
    let cases: &[(Question, &[&str])] = &[
        (some(Starts(Any)), &["Can a Process Start?", "can any use case begin", "does a pool ever start"]),
        (some(Ends(All)), &["Can All the Process End?", "can all end", "could every pool finish ?"]),
        (some(Starts(Named("Shop".into()))), &[
            "can Shop start", "CAN the pool \"Shop\" START?", "can the “Shop” process start", "can 'Shop' start.",
            "  can\u{a0}Shop\n start  ", "On some run, does Shop start?", "does Shop start on at least one run",
        ]),
        (every(Ends(Named("Shop".into()))), &[
            "does Shop end", "does Shop always end", "will Shop eventually finish", "must Shop terminate",
            "can Shop end on every run", "in all runs does Shop end",
        ]),
        (some(Sends { process: shop(), message: invoice() }), &["can Shop send Invoice", "can Shop send the message \"Invoice\""]),
        (every(Receives { process: shop(), message: invoice() }), &["does Shop receive Invoice on every run"]),
        (some(Sends { process: None, message: invoice() }), &["can Invoice be sent", "can anyone send Invoice"]),
        (some(Enabled("Pay".into())), &["can Pay become enabled", "is Pay ever enabled", "can the task \"Pay\" be enabled"]),
        (some(Running("Pack and send goods".into())), &["can Pack and send goods run"]),
        (some(Running("Start the run".into())), &["can Start the run be running"]),
        (every(Completed("Is it the buyer's turn?".into())), &["does \"Is it the buyer's turn?\" always complete?"]),
        (some(Completed("請求書を送る".into())), &["can 請求書を送る complete？"]),
        (follows(Runs::Every, "Pay", "Order complete"), &["does Pay imply Order complete", "is Pay always followed by \"Order complete\""]),
        (follows(Runs::Some, "Pay", "Ship"), &["can Pay lead to Ship", "does Pay imply Ship on some run"]),
        (some(RunsOn(None)), &["does anything still run once an end event is reached", "can anything run after the end"]),
        (every(RunsOn(None)), &["is anything still running after an end event in every run"]),
        (some(RunsOn(shop())), &[
            "does anything still run once an end event is reached in Shop", "is anything still running when an end event of Shop is reached",
        ]),
        (some(RunsOn(Some("End of day".into()))), &["does anything still run once \"End of day\" is reached"]),
        (keeps(Runs::Every, Some("Shop"), Rule::Safeness), &["is Shop safe", "is Shop always safe"]),
        (keeps(Runs::Every, Some("Shop"), Rule::OptionToComplete), &["does Shop have the option to complete", "can Shop always finish"]),
        (keeps(Runs::Some, Some("Shop"), Rule::ProperCompletion), &["can Shop complete properly"]),
        (keeps(Runs::Every, None, Rule::Soundness), &["is the model sound", "are all pools sound"]),
        (keeps(Runs::Every, Some("Shop"), Rule::NoDeadActivities), &["has Shop no dead activities", "is Shop free of dead tasks"]),
        (Question::Formula { text: "EF step \"Pay\"".into() }, &["EF step \"Pay\"", " EF step \"Pay\"? "]),
    ];
    for (question, wordings) in cases {
        for wording in *wordings {
            assert_eq!(Question::parse(wording).as_ref(), Ok(question), "{wording}");
        }
        assert_eq!(&serde_json::from_value::<Question>(serde_json::to_value(question).unwrap()).unwrap(), question);
    }
}

#[test]
fn other_texts_are_refused() {
    for text in
        ["", "?", "can", "can start", "why is Shop slow", "can Shop (EU) dance", "does Shop have dead activities"]
    {
        let fault = Question::parse(text).unwrap_err();
        assert!(fault.message.ends_with("is not a question that can be answered"), "{text}: {fault}");
    }
}

#[test]
fn the_listed_forms_are_understood() {
    let model = crate::diagram("start > end");
    let overview = query::overview(&model, &Default::default(), &Default::default()).unwrap();
    for forms in overview.forms {
        let [some, every] = forms.map(|form| serde_json::to_string(&Question::parse(form).unwrap()).unwrap());
        assert!(some.contains(r#""runs":"some""#), "{some}");
        assert_eq!(some.replace(r#""runs":"some""#, r#""runs":"every""#), every);
    }
}
