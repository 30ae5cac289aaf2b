//! The acts that a step performs in its code, on variables whose names are personal data.

use std::sync::Arc;

use itertools::Itertools;

use super::nouns::bare;
use super::scene::{Scene, quote};
use super::sense::{Cases, Grounds, Mention, Mentions, Sense};
use super::steps::Act;
use crate::finding::UseKind;
use crate::language::{Phrase, noun_phrase};
use crate::terms::Doubt;
use crate::terms::dictionary::{Case, TermId};

/// A name that starts so holds a yes or no, or a number, about the data and not the data.
const FLAG_WORDS: [&str; 16] = [
    "is", "has", "can", "should", "must", "needs", "send", "skip", "use", "show", "check", "with", "valid", "max",
    "min", "num",
];
/// Say where a variable comes from or how it is kept, and not what it holds.
const TECHNICAL_WORDS: [&str; 14] =
    ["ext", "int", "in", "out", "var", "tmp", "temp", "input", "output", "str", "string", "json", "list", "value"];
/// Machines have names and addresses too. To an engine, a tenant and a worker are no people.
const MACHINE_WORDS: [&str; 24] = [
    "network",
    "subnet",
    "cluster",
    "node",
    "ipv",
    "v",
    "tenant",
    "worker",
    "server",
    "host",
    "service",
    "api",
    "db",
    "database",
    "smtp",
    "ftp",
    "proxy",
    "gateway",
    "endpoint",
    "broker",
    "system",
    "company",
    "warehouse",
    "store",
];

/// Often written without a break before them, as in `firstname`.
const ENDINGS: [&str; 4] = ["name", "email", "address", "number"];

impl Scene<'_> {
    /// To read such a variable is to use the data, and to write it is to store it. What else follows is a question.
    pub fn add_coded_acts(&self, acts: &mut Vec<Act>) {
        let [read, written, removed] = [UseKind::Read, UseKind::Write, UseKind::Remove].map(|kind| self.personal(kind));
        if read.is_empty() && written.is_empty() && removed.is_empty() {
            return;
        }
        let step = quote(self.wording);
        let sends = Doubt::new(|| tr!("Does '{step}' send {data}?", step, data = names(&read)));
        let obtains = Doubt::new(|| tr!("Does '{step}' obtain {data} from the person?", step, data = names(&written)));
        let erases = Doubt::new(|| tr!("Does '{step}' erase every copy of {data}?", step, data = names(&removed)));
        let send = self.dictionary.class_called("send");
        for act in acts.iter_mut() {
            let is_silent = |it: &Sense| !it.cases[Case::Object].iter().any(|it| it.is(TermId::PERSONAL_INFORMATION));
            let sent = act.senses.iter().find(|it| Some(it.class) == send && it.is_by_business() && is_silent(it));
            let carried = sent.and_then(|sent| self.coded_act("send", sent.cases.clone(), &read, Some(sends.clone())));
            act.senses.extend(carried.into_iter().flat_map(|carried| carried.senses));
        }
        let coded = |verb, data, doubt| self.coded_act(verb, Cases::default(), data, doubt);
        let is_said = |verb| {
            let senses = acts.iter().flat_map(|act| &act.senses).filter(|it| it.is_certain() && it.is_by_business());
            let mut objects = senses
                .filter(|it| Some(it.class) == self.dictionary.class_called(verb))
                .flat_map(|it| &it.cases[Case::Object]);
            objects.any(|object| object.is(TermId::PERSONAL_INFORMATION))
        };
        // Data that a step writes without having read any may be new to the business, or come from its own records.
        let obtained = (read.is_empty() && !is_said("get")).then(|| coded("get", &written, Some(obtains)));
        // Other copies may outlast a variable.
        let erased = (!is_said("erase")).then(|| coded("erase", &removed, Some(erases)));
        acts.splice(..0, coded("use", &read, None));
        acts.extend([obtained.flatten(), coded("store", &written, None), erased.flatten()].into_iter().flatten());
    }

    fn coded_act(&self, verb: &str, mut cases: Cases, data: &Mentions, doubt: Option<Doubt>) -> Option<Act> {
        let names = (!data.is_empty()).then(|| names(data))?;
        cases[Case::Object] = data.clone();
        let grounds = Grounds::because(tr!("variables: what it does with {names} is {verb}", names, verb));
        let grounds = doubt.into_iter().try_fold(grounds, |grounds, doubt| self.world.doubting(grounds, doubt))?;
        let act = self.act(vec![Sense { class: self.dictionary.class_called(verb)?, cases, grounds }])?;
        Some(Act { literal: None, ..act })
    }

    fn personal(&self, kind: UseKind) -> Mentions {
        let touches = self.wording.setting.execution.touches.iter().filter(|it| it.kind == kind && it.is_whole_name);
        let held = |name: &String| {
            self.world.variables.get(name)?.get_or_init(|| self.personal_data(name).map(Arc::new)).clone()
        };
        touches.map(|touch| &touch.name).unique().filter_map(held).collect()
    }

    /// What a variable holds, if its name leaves no doubt that this is personal information.
    fn personal_data(&self, variable: &str) -> Option<Mention> {
        let mut words = words_in(variable);
        words.retain(|word| !TECHNICAL_WORDS.contains(&word.as_str()));
        let is_flag = words.len() > 1 && FLAG_WORDS.contains(&words[0].as_str());
        if is_flag || words.iter().any(|word| MACHINE_WORDS.contains(&word.as_str())) {
            return None;
        }
        // Alone, these are a person's in nearly every process.
        words.extend(match words.join(" ").as_str() {
            "email" | "e mail" => Some("address".to_owned()),
            "phone" | "telephone" => Some("number".to_owned()),
            text if text.ends_with("salary") => Some("details".to_owned()),
            _ => None,
        });
        let (text, (head, modifiers)) = (words.join(" "), words.split_last()?);
        let phrase = match modifiers.iter().any(|word| word == "of") {
            true => noun_phrase(&text)?,
            false => Phrase { text, modifiers: modifiers.to_vec(), ..bare(head) },
        };
        // Of the many ids, only those count that the dictionary lists as a whole, such as "customer id".
        let named = self.dictionary.named(&phrase);
        if (named.term.is_none() && phrase.of.is_empty()) || (head == "id" && named.modifiers.len() == modifiers.len())
        {
            return None;
        }
        let mention = self.thing(&phrase, Default::default());
        let is_personal = mention.is(TermId::PERSONAL_INFORMATION) && mention.kind(TermId::PARTY).is_none();
        is_personal.then(|| Mention { text: variable.to_owned(), ..mention })
    }
}

fn names(data: &Mentions) -> String {
    data.iter().map(|it| format!("`{}`", it.text)).join(", ")
}

/// The words of `customerIBAN`, `date_of_birth` or `HTMLBody2`, in lower case.
fn words_in(name: &str) -> Vec<String> {
    let letters = name.chars().collect_vec();
    let mut spaced = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|at| letters[at]), letters.get(at + 1));
        let starts_word = before.is_some_and(char::is_lowercase) || after.is_some_and(|it| it.is_lowercase());
        spaced.extend((!letter.is_alphabetic() || letter.is_uppercase() && starts_word).then_some(' '));
        spaced.extend(letter.to_lowercase().filter(|it| it.is_alphabetic()));
    }
    let apart = |word: &'_ str| {
        let start = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending)).filter(|start| start.len() > 3);
        let (start, ending) = word.split_at(start.map_or(0, str::len));
        [start.to_owned(), ending.to_owned()]
    };
    spaced.split_whitespace().flat_map(apart).filter(|word| !word.is_empty()).collect()
}
