//! Finds what a typed name means. It forgives how a name is written, but never guesses between two things.

use itertools::Itertools;

use super::Name;
use super::index::{Index, TaskKind};
use crate::diagnostic::{Diagnostic, nearest};

/// How many names an error lists.
const MOST_NAMES: usize = 6;
const ARTICLES: [&str; 3] = ["the", "a", "an"];
/// Words that say what a name stands for, as in "the Shop pool".
const KINDS: [&str; 9] = ["process", "pool", "use case", "task", "activity", "step", "message", "end event", "event"];

impl Index {
    pub fn process(&self, typed: &str) -> Result<usize, Diagnostic> {
        let names = self.processes.iter().map(|process| &process.name).collect_vec();
        if let Some(pool) = self.black_box(typed) {
            return Err(Diagnostic::new(format!("{pool} is a black box: the model does not show what it does"))
                .with_help("name the pool at the other end of its messages"));
        }
        let mut found = matching(typed, &names);
        if found.is_empty() && typed.eq_ignore_ascii_case("it") {
            found.extend(0..names.len());
        }
        only(self.process_noun(), typed, &names, &found)
    }

    pub fn process_noun(&self) -> &'static str {
        if self.is_diagram { "process" } else { "use case" }
    }

    pub fn has_process(&self, typed: &str) -> bool {
        !matching(typed, &self.processes.iter().map(|process| &process.name).collect_vec()).is_empty()
    }

    pub fn black_box(&self, typed: &str) -> Option<&Name> {
        let found = matching(typed, &self.black_boxes.iter().collect_vec());
        found.first().filter(|_| !self.has_process(typed)).map(|&at| &self.black_boxes[at])
    }

    pub fn has_task(&self, typed: &str) -> bool {
        !matching(typed, &self.tasks.iter().map(|task| &task.name).collect_vec()).is_empty()
    }

    /// Where steps of several kinds share the name, one of the `preferred` kind is meant.
    pub fn task(&self, typed: &str, preferred: TaskKind) -> Result<usize, Diagnostic> {
        let names = self.tasks.iter().map(|task| &task.name).collect_vec();
        let (likely, others): (Vec<_>, Vec<_>) =
            matching(typed, &names).into_iter().partition(|&at| self.tasks[at].kind == preferred);
        let noun = match preferred {
            TaskKind::End => "end event",
            _ if self.is_diagram => "task",
            _ => "step",
        };
        only(noun, typed, &names, if likely.is_empty() { &others } else { &likely })
    }

    /// At least one. Message flows with the same name carry the same message.
    pub fn messages(&self, typed: &str) -> Result<Vec<usize>, Diagnostic> {
        let names = self.messages.iter().map(|message| &message.name).collect_vec();
        match matching(typed, &names) {
            found if !found.is_empty() => Ok(found),
            _ if self.is_diagram => Err(unknown("message", typed, &names)),
            _ => Err(Diagnostic::new("use cases have no messages")
                .with_help("ask about a step, or use a frame in a formula: EF send(_, invoice, _)")),
        }
    }
}

/// The names that fit best: as typed, then whatever their case and articles, then without a word such as "task".
fn matching(typed: &str, names: &[&Name]) -> Vec<usize> {
    let select = |fits: &dyn Fn(&Name) -> bool| Some(names.iter().positions(|name| fits(name)).collect_vec());
    let by_key = |wanted: &str| {
        let spellings = |name: &Name| [key(&name.label), key(&name.id), key(&format!("{} {}", name.id, name.label))];
        select(&|name| !wanted.is_empty() && spellings(name).iter().any(|spelling| spelling == wanted))
    };
    let is_found = |found: &Vec<usize>| !found.is_empty();
    let whole = key(typed);
    let bare = KINDS.iter().flat_map(|kind| {
        [whole.strip_prefix(&format!("{kind} ")), whole.strip_suffix(&format!(" {kind}"))].into_iter().flatten()
    });
    select(&|name| name.id == typed)
        .filter(is_found)
        .or_else(|| [&*whole].into_iter().chain(bare).find_map(|wanted| by_key(wanted).filter(is_found)))
        .unwrap_or_default()
}

fn key(name: &str) -> String {
    let letters = name.trim().trim_end_matches(['.', '?', '!']).to_lowercase();
    let letters = letters.replace(['"', '“', '”', '„', '\'', '‘', '’', '`'], "");
    let words = letters.split_whitespace().collect_vec();
    // The last word is no article, as in "Plan A".
    words
        .iter()
        .enumerate()
        .filter(|(at, word)| at + 1 == words.len() || !ARTICLES.contains(word))
        .map(|it| it.1)
        .join(" ")
}

fn only(noun: &str, typed: &str, names: &[&Name], found: &[usize]) -> Result<usize, Diagnostic> {
    match found {
        [] => Err(unknown(noun, typed, names)),
        [one] => Ok(*one),
        _ => {
            let choices = found.iter().take(MOST_NAMES).map(|&at| names[at].in_full()).join(", ");
            Err(Diagnostic::new(format!("\"{typed}\" fits {} parts of the model", found.len()))
                .with_help(format!("name one by what tells it apart: {choices}")))
        }
    }
}

pub fn unknown(noun: &str, typed: &str, names: &[&Name]) -> Diagnostic {
    let spellings = || names.iter().flat_map(|name| [&*name.label, &*name.id]).filter(|name| !name.is_empty());
    let wanted = key(typed);
    let containing = spellings().filter(|name| !wanted.is_empty() && key(name).contains(&wanted));
    let near = nearest(typed, spellings()).into_iter().chain(containing).unique().take(MOST_NAMES).collect_vec();
    let help = if !near.is_empty() {
        format!("did you mean {}?", near.iter().map(|name| format!("\"{name}\"")).join(" or "))
    } else if (1..=MOST_NAMES).contains(&names.len()) {
        format!("it has {}", names.iter().map(ToString::to_string).unique().join(", "))
    } else {
        "leave out the question to see the names that the model offers".to_owned()
    };
    Diagnostic::new(format!("the model has no {noun} \"{typed}\"")).with_help(help)
}
