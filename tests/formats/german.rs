//! Reports in German say the same, and say it in German.

use std::fs;
use std::path::Path;

use ::abide::locale::Locale;
use ::abide::project::Settings;
use ::abide::rules::{Presumption, Speaker, shipped_names};
use itertools::Itertools;
use regex::Regex;

use crate::catalogue::catalogue;
use crate::notation::xml;
use crate::{PAYS, Project, ROOT, abide, findings, list, use_case};

/// Words of English outside quotes, where users' own words stand.
fn english_in(text: &str) -> Vec<String> {
    let unquoted = Regex::new(r#""[^"]*"|'[^']*'"#).unwrap().replace_all(text, "");
    let english = Regex::new(r"(?i)(^| )(the|that|is|are|can|does|and|or|with|from)( |$)").unwrap();
    english.find_iter(&unquoted).map(|word| word.as_str().to_owned()).collect()
}

#[test]
fn the_verdicts_are_the_same_and_no_message_is_left_in_english() {
    let arguments = ["check", "examples/shop/violating", "--rules", "appi", "--rules", "gdpr", "--format", "json"];
    let [english, german] = ["en", "de"].map(|lang| abide(ROOT, &[&arguments[..], &["--lang", lang]].concat()).json());
    assert_eq!(german["lang"], "de");
    for (model, same) in list(&english["models"]).iter().zip_eq(list(&german["models"])) {
        let mut texts = list(&same["assumptions"]).iter().map(|it| &it["message"]).collect_vec();
        for (result, same) in list(&model["results"]).iter().zip_eq(list(&same["results"])) {
            assert_eq!((&result["check"], &result["verdict"]), (&same["check"], &same["verdict"]));
            texts.extend([&same["summary"], &same["reading"], &same["presumed"][0]]);
            for (finding, same) in list(&result["findings"]).iter().zip_eq(list(&same["findings"])) {
                assert_eq!((&finding["fingerprint"], &finding["site"]), (&same["fingerprint"], &same["site"]));
                assert_eq!(finding["questions"], same["english_questions"]);
                texts.extend([&same["message"], &same["questions"][0]]);
                texts.extend(list(&same["trace"]).iter().map(|step| &step["note"]));
                texts.extend(same["matches"][0]["reasons"].as_array().into_iter().flatten());
            }
        }
        texts.iter().filter_map(|text| text.as_str()).for_each(|text| assert!(english_in(text).is_empty(), "{text}"));
    }
}

#[test]
fn findings_read_as_german_in_every_format() {
    let project = Project::with("pay.md", &use_case(&[PAYS]));
    project.write("stuck.bpmn", &xml("start > xor1 > A > and1 > end  xor1 > B > and1"));
    project.edit("abide.toml", "\n", "\nlang = \"de\"\n");
    let said = [
        "beginnt, verlangt die Regel, dass das Unternehmen die Rechnung genehmigt.",
        "Gateway xor1 nimmt nur einen Zweig, doch Gateway and1 wartet auf mehrere",
        "Ein gestarteter Prozess kann immer zu Ende kommen.",
    ];
    ["text", "json"].iter().for_each(|format| project.run(&format!("check --format {format}")).assert(1, &said[..2]));
    ["sarif", "junit", "csv"]
        .iter()
        .for_each(|format| project.run(&format!("check --format {format}")).assert(1, &said));
    project.run("check").assert(1, &["Verstöße", "Korrektur: Machen Sie aus Gateway and1 ein exklusives Gateway."]);
    project.run("check --lang en").assert(1, &["the rule requires that the business approves the invoice"]);
    project.run("check --lang fr").assert(2, &["en, de"]);
}

#[test]
fn an_answer_given_in_german_counts_in_english_too() {
    let project = Project::with("pay.md", &use_case(&["The manager eyeballs the invoice.", PAYS]));
    project.edit(
        "house.rules",
        "rule approve-first",
        "terms {\n  act approve\n    maybe: eyeball\n}\nrule approve-first",
    );
    let found = findings(&project.run("check --lang de --format json").json(), "house/approve-first");
    let question = found[0]["questions"][0].as_str().unwrap();
    assert_eq!(question, "Kommt 'The manager eyeballs the invoice' der Handlung 'approve' gleich?");
    abide(&project.0, &["review", "--lang", "de", "--yes", question]).assert(0, &["Saved"]);
    project.run("check").assert(0, &["1 satisfied"]);
    project.run("check --lang de").assert(0, &["1 erfüllt"]);
}

#[test]
fn a_repair_is_told_in_german_and_written_in_english() {
    let project = Project::with("pay.md", &use_case(&["The clerk receives an invoice.", PAYS]));
    project
        .run("check --lang de --repairs")
        .assert(1, &["Hauptablauf: Fügen Sie \"The ", " approves the invoice\" vor"]);
}

#[test]
fn two_languages_can_be_spoken_at_once() {
    let speak = |locale: Locale| locale.speaking(|| rayon::join(Locale::current, Locale::current));
    std::thread::scope(|scope| {
        for locale in [Locale::German, Locale::English].repeat(4) {
            scope.spawn(move || assert_eq!(speak(locale), (locale, locale)));
        }
    });
}

#[test]
fn the_shipped_regulations_have_their_german() {
    let (mut lacking, foreign) = (Vec::new(), Regex::new(r"(?:^| )'([a-z][^']*)'").unwrap());
    for name in shipped_names() {
        let analysis = Settings { rules: vec![name.into()], ..Settings::default() }.analysis().unwrap();
        let (regulation, file) = (&analysis.regulations[0], format!("regulations/de/{name}.toml"));
        let coverage = regulation.coverage();
        let entries = [coverage.checked, coverage.manual, coverage.exceptions, coverage.left_out].concat();
        let mut texts = entries.into_iter().flat_map(|entry| [entry.text, entry.reading]).flatten().collect_vec();
        texts.extend(coverage.title);
        for fact in &regulation.facts {
            texts.push(fact.summary.clone());
            texts.extend(if let Presumption::Ask(question) = &fact.presumption {
                Some(question.clone())
            } else {
                None
            });
        }
        let (known, rules) =
            (catalogue(&file), fs::read_to_string(Path::new(ROOT).join(format!("regulations/{name}.rules"))));
        let rules = rules.unwrap().split_whitespace().join(" ");
        lacking.extend(
            texts.iter().filter(|text| !known.contains_key(*text)).map(|text| format!("add to {file}: {text}")),
        );
        lacking.extend(
            known.keys().filter(|text| !rules.contains(*text)).map(|text| format!("remove from {file}: {text}")),
        );

        // A verb or a term without German stands in single quotes.
        let dictionary = regulation.dictionary(&analysis.dictionary).get().ok();
        for rule in &regulation.rules {
            let speaker = Speaker { regulation, rule, dictionary, bindings: &Default::default() };
            let said = Locale::German.speaking(|| speaker.outline().into_iter().map(|line| line.1).join(" "));
            let words = foreign.captures_iter(&said).map(|found| found[1].to_owned());
            let words = words.filter(|words| !words.contains(char::is_uppercase));
            lacking.extend(words.map(|words| format!("add to dictionaries/german.toml: {words}")));
        }
    }
    assert!(lacking.is_empty(), "{}", lacking.iter().unique().join("\n"));
}
