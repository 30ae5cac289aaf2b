//! Small models and patterns, each written on one line.

use std::sync::LazyLock;

use abide::language::{Form, Wording};
use abide::source::Source;
use abide::terms::{Answers, Bindings, Cast, Dictionary, Match, Meaning, Pattern, WrittenAct};

pub static SHIPPED: LazyLock<Dictionary> = LazyLock::new(|| Dictionary::shipped().unwrap());

/// The pattern, or its faults as they are shown.
pub fn try_pattern(dictionary: &Dictionary, text: &str) -> Result<Pattern, Vec<abide::diagnostic::Diagnostic>> {
    let source = Source::new("test.rules", text);
    dictionary.pattern(&WrittenAct::parse(&source, 0..text.len()).map_err(|fault| vec![fault])?, &source)
}

/// Steps are joined by " / ". Brackets before a step give its form and setting: `[task; lane Sales; to Customer]`.
pub fn read<'d>(dictionary: &'d Dictionary, model: &str, answers: &Answers) -> Meaning<'d> {
    let mut cast = Cast::default();
    let wordings: Vec<_> = model.split(" / ").map(|step| wording(step, &mut cast)).collect();
    Meaning::read(dictionary, &wordings.iter().collect::<Vec<_>>(), &cast, answers)
}

pub fn meaning(model: &str) -> Meaning<'static> {
    read(&SHIPPED, model, &Answers::default())
}

pub fn matches(meaning: &Meaning, pattern: &str) -> Vec<Match> {
    meaning.matches(&try_pattern(&SHIPPED, pattern).unwrap(), &Bindings::new())
}

fn wording(step: &str, cast: &mut Cast) -> Wording {
    let (notes, text) = step.strip_prefix('[').and_then(|rest| rest.split_once("] ")).unwrap_or(("", step));
    let mut wording = Wording { text: text.to_owned(), form: Form::Sentence, ..Wording::default() };
    for note in notes.split_terminator("; ") {
        let (name, value) = note.split_once(' ').unwrap_or((note, ""));
        let (setting, value) = (&mut wording.setting, value.to_owned());
        match name {
            "if" => wording.form = Form::Condition,
            "state" => wording.form = Form::State,
            "task" => wording.form = Form::Activity,
            "event" => wording.form = Form::Event,
            "answer" => wording.form = Form::Answer { question: value },
            "passage" => wording.passage = value.parse().unwrap(),
            "lane" => setting.role = Some(value),
            "pool" => setting.pool = Some(value),
            "to" => setting.recipients.push(value),
            "from" => setting.senders.push(value),
            "sends" => setting.sent.push(value),
            "receives" => setting.received.push(value),
            "reads" => setting.reads.push(value),
            "writes" => setting.writes.push(value),
            "store" => setting.stores.push(value),
            "system" => cast.systems.push(value),
            "primary" => cast.primary_actors.push(value),
            "actor" => cast.other_actors.push(value),
            _ => panic!("unknown note '{note}'"),
        }
    }
    wording
}
