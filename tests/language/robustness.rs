//! Text as people really type it, and text that nobody would.

use abide::language::{Form, Reading, noun_lemma, noun_phrase, read, read_all, verb_lemma};

use crate::wording;

fn heads(reading: &Reading) -> Vec<String> {
    let frames = reading.frames.iter().map(|frame| {
        let cases = frame.cases.iter().flat_map(|(case, phrases)| phrases.iter().map(|it| (*case, it.head.as_str())));
        format!("{} {} {:?}", frame.verb, frame.negated, cases.collect::<Vec<_>>())
    });
    frames.collect()
}

#[test]
fn typography_changes_no_frame() {
    let plain = "The clerk doesn't send the guest's e-mail address to the hotel and clicks \"Done\".";
    let expected = read(&wording(plain, Form::Sentence));
    assert_eq!(expected.frames.len(), 2);
    for variant in [
        plain.replace('\'', "’").replacen('"', "“", 1).replace('"', "”"),
        plain.replace(' ', "\u{a0}"),
        plain.replace(' ', " \t "),
        plain.replace('-', "\u{2011}"),
        plain.replace("address", "ad\u{ad}dress"),
        plain.to_uppercase(),
        plain.to_lowercase(),
        format!("\u{feff}{plain}\r\n"),
    ] {
        assert_eq!(heads(&read(&wording(&variant, Form::Sentence))), heads(&expected), "{variant}");
    }
}

#[test]
fn a_jumble_of_words_and_marks_gives_well_formed_frames() {
    let pieces: Vec<&str> = "the clerk her it they sends is not to and or that which why of with by no than 14 days \
        fails has saved asking İß é 日本 ’s n't ' \" “ ( ) [ { < > / - , ; : ? . re- -ing 's e.g. http:// _ $"
        .split(' ')
        .collect();
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..1500 {
        let piece =
            |_| format!("{}{}", pieces[random.usize(..pieces.len())], if random.u8(..6) > 0 { " " } else { "" });
        let text: String = (0..12).map(piece).collect();
        let form = [Form::Sentence, Form::Activity, Form::Answer { question: text.clone() }][text.len() % 3].clone();
        let reading = read(&wording(&text, form));
        assert!(reading.frames.iter().chain(&reading.states).all(|frame| !frame.verb.is_empty()), "{text}");
        assert!(reading.subordinate.iter().all(|clause| clause.main < reading.frames.len().max(1)), "{text}");
        assert!(noun_phrase(&text).is_none_or(|phrase| !phrase.text.is_empty()), "{text}");
        assert!(!noun_lemma(&text).is_empty() && !verb_lemma(&text).is_empty(), "{text}");
    }
}

#[test]
fn a_very_long_step_keeps_its_acts() {
    let text = "The clerk files the form, ".repeat(300);
    assert_eq!(read(&wording(&text, Form::Sentence)).frames.len(), 300);
}

#[test]
fn pronouns_do_not_make_frames_grow() {
    let first = wording("The guest lists the rooms.", Form::Sentence);
    let step = wording("The guest adds copies of them and them and them to her friend's list of them.", Form::Sentence);
    let readings = read_all(&[&first].into_iter().chain([&step; 40]).collect::<Vec<_>>());
    let size = |at: usize| serde_json::to_string(&readings[at]).unwrap().len();
    assert!(size(40) <= size(20), "{} after {}", size(40), size(20));
}
