//! Each document in `documents/` is read as the outline beside it says, however it was saved.

use std::fs;
use std::path::Path;

use abide::usecase;
use serde_json::json;

use crate::{content, outline, read};

fn documents() -> Vec<(String, String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/usecase/documents");
    let paths =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| usecase::is_candidate(path));
    let text = |path: &Path| fs::read_to_string(path).unwrap().replace('\r', "");
    let documents: Vec<_> = paths
        .map(|path| {
            (path.file_name().unwrap().to_str().unwrap().to_owned(), text(&path), text(&path.with_extension("outline")))
        })
        .collect();
    assert!(documents.len() > 10);
    documents
}

#[test]
fn each_layout_gives_its_outline() {
    for (name, text, expected) in documents() {
        let document = read(&name, &text);
        assert_eq!(outline(&document), expected, "{name}");
        assert_eq!(document.faults, [], "{name}");
    }
}

fn each_line(text: &str, change: fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

fn with_bullet(line: &str, bullet: &str) -> String {
    let item = line.trim_start();
    match item.strip_prefix("- ").or(item.strip_prefix("* ")) {
        Some(rest) => format!("{}{bullet} {rest}", &line[..line.len() - item.len()]),
        None => line.to_owned(),
    }
}

#[test]
fn the_way_of_saving_or_typing_changes_nothing() {
    type Rewrite = fn(&str) -> String;
    let rewrites: [(&str, Rewrite); 11] = [
        ("CRLF", |text| text.replace('\n', "\r\n")),
        ("byte order mark", |text| format!("\u{feff}{text}")),
        ("trailing spaces", |text| text.replace('\n', "  \n")),
        ("trailing tabs", |text| text.replace('\n', "\t\n")),
        ("upper-case headings", |text| {
            each_line(text, |line| if line.starts_with('#') { line.to_uppercase() } else { line.to_owned() })
        }),
        ("plus bullets", |text| each_line(text, |line| with_bullet(line, "+"))),
        ("round bullets", |text| each_line(text, |line| with_bullet(line, "•"))),
        ("curly quotes", |text| text.replace(" \"", " “").replace("\".", "”.").replace('\'', "’")),
        ("no-break spaces", |text| text.replace(' ', "\u{a0}")),
        ("marks of direction", |text| each_line(text, |line| format!("\u{200e}{line}"))),
        ("CR", |text| text.replace('\n', "\r")),
    ];
    for (name, text, _) in documents() {
        let expected = content(&read(&name, &text)).to_lowercase();
        for (change, rewrite) in rewrites {
            assert_eq!(content(&read(&name, &rewrite(&text))).to_lowercase(), expected, "{name} with {change}");
        }
    }
}

#[test]
fn no_fragment_of_a_document_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, text, _) in documents() {
        for _ in 0..10 {
            let mut pieces: Vec<&str> = text.split_inclusive([' ', '\n', '.']).collect();
            for _ in 0..pieces.len() / 12 {
                let (at, other) = (random.usize(..pieces.len()), random.usize(..pieces.len()));
                pieces[at] = random.choice(["", "é", "– ", "\"", "(", "\n", pieces[other]]).unwrap();
            }
            let document = read(&name, &pieces.concat());
            assert!(document.use_cases.iter().all(|use_case| !use_case.flows[0].steps.is_empty()));
            crate::runs::build(&[document]).unwrap();
        }
    }
}

#[test]
fn json_lists_flows_and_steps_with_their_marks() {
    let text = "Use case: Vote\nMain flow:\n1. The member votes.\n   1. The member signs.\nExtensions:\n1a. The poll is closed.\n";
    let json = serde_json::to_value(&read("vote.txt", text).use_cases[0]).unwrap();
    let (main, alternative) = (&json["flows"][0], &json["flows"][1]);
    assert_eq!(
        (&json["name"], &main["kind"], &alternative["kind"]),
        (&json!("Vote"), &json!("main"), &json!("alternative"))
    );
    assert_eq!(main["steps"].as_array().unwrap().len(), 1);
    assert_eq!(main["steps"][0]["location"], json!({"file": "vote.txt", "line": 3, "column": 1}));
    assert_eq!(main["steps"][0]["substeps"][0]["number"], "1.1");
    assert_eq!(
        alternative["branch"],
        json!({"timing": "at", "steps": [{"flow": 0, "number": "1"}], "status": "understood"})
    );
    assert_eq!(alternative["ending"], json!({"to": "onward", "status": "assumed", "or": ["failure"]}));
}

#[test]
fn a_jump_to_a_missing_step_is_a_fault_in_a_readable_document() {
    let text =
        "Use case: Vote\nMain flow:\n1. The member votes.\nExtensions:\n1a. The pen is dry.\n1a1. Resume at step 9.\n";
    let document = read("vote.txt", text);
    let message = "vote.txt:6: there is no step 9 to go to; name a step that exists (the main flow ends with step 1), \
        or write \"The use case ends.\"";
    assert_eq!(document.faults.iter().map(ToString::to_string).collect::<Vec<_>>(), [message]);
    assert!(outline(&document).contains("1a1. Resume at step 9. [unread]"));
}

#[test]
fn files_are_chosen_by_extension() {
    let chosen = |name: &&str| usecase::is_candidate(Path::new(name));
    assert!(["a.md", "A.MD", "a.markdown", "a.txt", "a.docx", "a.puml"].iter().all(chosen));
    assert!(!["a.bpmn", "LICENSE", "~$a.docx"].iter().any(chosen));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    let faults = usecase::read("old.DOC", b"\xd0\xcf").unwrap_err();
    assert!(faults[0].to_string().contains("abide does not read .doc files; save use cases as .docx"), "{faults:?}");
}

#[test]
fn a_title_without_a_flow_is_kept_unless_it_is_written_out_elsewhere() {
    let text =
        "# UC1 Vote\n\nIn brief.\n\n# UC2 Count\n\nCount twice.\n\n# UC1 Vote\n\nMain flow:\n1. The member votes.\n";
    let rest = read("poll.md", text).rest.unwrap();
    assert_eq!(rest.asides.iter().map(|aside| &aside.text).collect::<Vec<_>>(), ["UC2 Count", "Count twice."]);
}
