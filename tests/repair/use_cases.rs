//! Repairs of use cases. Each case of `cases/use-cases.txt` gives the edits, and the text before and after as a diff.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{edits, house_rules, mend};

struct Case {
    title: &'static str,
    edits: Vec<&'static str>,
    before: String,
    after: String,
}

fn cases() -> impl Iterator<Item = Case> {
    include_str!("cases/use-cases.txt").split("=== ").skip(1).map(|case| {
        let (title, rest) = case.split_once("\n--- Edits\n").unwrap();
        let (edits, diff) = rest.split_once("--- Diff\n").unwrap();
        let without = |sign: char| {
            diff.lines()
                .filter(|line| !line.starts_with(sign))
                .map(|line| line.get(1..).unwrap_or("").to_owned() + "\n")
                .collect()
        };
        Case { title, edits: edits.lines().collect(), before: without('+'), after: without('-') }
    })
}

#[test]
fn each_case_gets_its_edits() {
    let analysis = house_rules();
    for case in cases() {
        let (mending, after) = mend(&analysis, "cases.md", case.before.as_bytes());
        assert_eq!(edits(&mending), case.edits, "{}", case.title);
        assert_eq!(String::from_utf8(after).unwrap(), case.after, "{}", case.title);
        assert_eq!(mending.left.is_empty(), !case.edits.is_empty(), "{}", case.title);
    }
}

#[test]
fn a_file_stays_as_it_was_saved() {
    let savings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| text.trim_end().replace('\n', "\r").into_bytes(),
        |text| text.replace("step ", "step\u{A0}").into_bytes(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let analysis = house_rules();
    for case in cases() {
        for (number, save) in savings.iter().enumerate() {
            let after = mend(&analysis, "cases.txt", &save(&case.before)).1;
            assert!(
                after == save(&case.after),
                "{}, saving {number}:\n{}",
                case.title,
                String::from_utf8_lossy(&after)
            );
        }
    }
}

#[test]
fn a_word_file_gets_the_same_edits_as_text_and_is_not_touched() {
    let case = cases().nth(1).unwrap();
    let paragraphs: String =
        case.before.lines().map(|line| format!("<w:p><w:r><w:t>{line}</w:t></w:r></w:p>")).collect();
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    package.start_file("word/document.xml", SimpleFileOptions::default()).unwrap();
    let namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
    write!(package, r#"<w:document xmlns:w="{namespace}"><w:body>{paragraphs}</w:body></w:document>"#).unwrap();

    let (mending, _) = mend(&house_rules(), "cases.docx", &package.finish().unwrap().into_inner());
    assert_eq!(edits(&mending), case.edits);
    assert!(!mending.repairs[0].is_written && mending.revisions.is_empty() && mending.left.is_empty());
}
