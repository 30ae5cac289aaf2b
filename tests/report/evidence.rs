//! What the report knows beyond the verdicts: why a rule holds, where tokens go, and what holds up what.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{folder, outcome, run, view};

const LOAN: &str = "\
# Use case: Loan

Main flow:

1. The clerk stamps the card.
2. The clerk lends the book.
3. The clerk stamps the card.

Extensions:

- 1a. The book is reserved.
  - 1a1. The clerk stamps the card.
  - 1a2. The use case ends.
";

const RULES: &str = r#"
regulation house "House rules"
rule after { when step "The clerk lends the book" must step "The clerk stamps the card" }
rule before { when step "The clerk lends the book" must step "The clerk stamps the card" first }
rule never { when step "The clerk lends the book" must not step "The clerk burns the book" }
"#;

fn elements(list: &Value) -> String {
    list.as_array().unwrap().iter().map(|it| it["element"].as_str().unwrap()).join(", ")
}

#[test]
fn a_pass_names_only_the_steps_that_lie_on_a_run_with_its_trigger() {
    let page = run(folder(&[("loan.md", LOAN), ("house.rules", RULES)]), "check --rules house.rules --format html");
    for (check, discharges) in [("house/after", "Loan step 3"), ("house/before", "Loan step 1"), ("house/never", "")] {
        let result = outcome(&page, 0, check);
        assert_eq!(result["verdict"], "satisfied", "{check}");
        assert_eq!(elements(&result["triggers"]), "Loan step 2", "{check}");
        assert_eq!(elements(&result["discharges"]), discharges, "{check}");
    }
}

#[test]
fn the_tokens_of_a_deadlock_end_before_the_join() {
    let page = run("tests/report/cases", "check stuck.bpmn binding.bpmn --format html");
    let finding = &outcome(&page, 0, "soundness/option-to-complete")["findings"][0];
    let mut tokens = Vec::new();
    for step in finding["moves"].as_array().unwrap() {
        tokens.extend(step[1].as_array().unwrap());
        for left in step[2].as_array().unwrap() {
            tokens.remove(tokens.iter().position(|token| *token == left).unwrap());
        }
    }
    assert!(tokens == ["f5"] || tokens == ["f6"], "{tokens:?}");
    assert_eq!(view(&page, "model-0")["calls"], json!([1]));
}

#[test]
fn a_step_that_holds_up_many_rules_is_asked_about_once() {
    let text = "# Use case: Join\n\nMain flow:\n\n1. The customer enters her name and address.\n2. Der Rest wird später erledigt.\n";
    let page = run(folder(&[("join.md", text)]), "check --rules gdpr --format html");
    let model = &view(&page, "overview")["models"][0];
    let about_it = |question: &&Value| question["asks"].to_string().contains("Der Rest");
    let question = model["questions"].as_array().unwrap().iter().filter(about_it).exactly_one().unwrap();
    assert!(question["holds_up"].as_array().unwrap().len() > 3, "{question}");
}
