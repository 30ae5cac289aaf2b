//! A pattern as a clause of plain English: "the shop notifies the customer of the purpose of use".

use itertools::Itertools;

use super::dictionary::{Case, Class, Dictionary, TermId};
use super::pattern::Value;
use super::{Bindings, Pattern};
use crate::locale::{Locale, in_english};

impl Dictionary {
    /// A variable with no value is called by its own name.
    pub fn english(&self, pattern: &Pattern, bindings: &Bindings) -> String {
        let name = self.class(pattern.class).name.as_str();
        if let ("turn out" | "rule out", [(_, Value::Term(found))]) = (name, &pattern.arguments[..]) {
            let verb = if name == "turn out" { "finds" } else { "rules out" };
            return format!("a step {verb} '{}'", self.term(*found).name);
        }
        let verb = third_person(name);
        let actor = self.filler(pattern, Case::Actor, bindings).unwrap_or_else(|| "someone".to_owned());
        format!("{actor} {verb}{}", self.complements(pattern, bindings))
    }

    /// What follows the verb, each part after a space.
    pub(super) fn complements(&self, pattern: &Pattern, bindings: &Bindings) -> String {
        let class = self.class(pattern.class);
        let addressee = self.filler(pattern, Case::Target, bindings).filter(|_| addresses_directly(class));
        let part = |case: Case| {
            let words = self.filler(pattern, case, bindings)?;
            let preposition = match case {
                Case::Actor => return None,
                Case::Target if addressee.is_some() => return None,
                Case::Object if words.starts_with("that ") || words.starts_with("to ") => "",
                Case::Object => object_preposition(class, addressee.is_some()),
                Case::Target => "to ",
                Case::Source => "from ",
                Case::Instrument => "by means of ",
                Case::Purpose => "for ",
                Case::Place => "in ",
                Case::About => "about ",
                Case::Time => "at ",
                Case::Attribute => "as ",
            };
            Some(format!(" {preposition}{words}"))
        };
        let parts = Case::IN_RULES.into_iter().filter_map(part).join("");
        addressee.iter().map(|addressee| format!(" {addressee}")).join("") + &parts
    }

    pub(super) fn filler(&self, pattern: &Pattern, case: Case, bindings: &Bindings) -> Option<String> {
        Some(match &pattern.arguments.iter().find(|(filled, _)| *filled == case)?.1 {
            Value::Variable { name, .. } => in_english(|| value_in_words(name, bindings)),
            Value::Term(term) => self.with_article(*term),
            Value::Quoted(words) => format!("\"{words}\""),
            Value::Act(act) if act.arguments.iter().any(|(case, _)| *case == Case::Actor) => {
                format!("that {}", self.english(act, bindings))
            }
            Value::Act(act) => format!("to {}{}", self.class(act.class).name, self.complements(act, bindings)),
        })
    }

    fn with_article(&self, term: TermId) -> String {
        let name = &self.term(term).name;
        let is_one_of_many = self.is_kind_of(term, TermId::RECIPIENT) || self.is_kind_of(term, TermId::COUNTRY);
        match name {
            _ if name.ends_with("data") || name.ends_with("information") => name.clone(),
            _ if is_one_of_many && name.starts_with(['a', 'e', 'i', 'o', 'u']) => format!("an {name}"),
            _ if is_one_of_many => format!("a {name}"),
            _ => format!("the {name}"),
        }
    }
}

/// What a variable stands for, with its article.
pub fn value_in_words(variable: &str, bindings: &Bindings) -> String {
    match bindings.get(variable).filter(|entity| entity.is_stated()) {
        _ if Locale::current() == Locale::German => super::german::subject(variable, bindings),
        Some(entity) if entity.0.starts_with(char::is_uppercase) => entity.0.clone(),
        Some(entity) => format!("the {}", entity.0),
        None => format!("the {}", variable.replace(['-', '_'], " ")),
    }
}

/// "Notifies the customer", as against "responds to the customer".
fn addresses_directly(class: &Class) -> bool {
    matches!(class.name.as_str(), "notify" | "contact" | "request" | "charge")
}

fn object_preposition(class: &Class, follows_addressee: bool) -> &'static str {
    match class.name.as_str() {
        "agree" | "object" | "subscribe" => "to ",
        "respond" | "complain" | "contact" => "about ",
        "wait" | "request" => "for ",
        "notify" if follows_addressee => "of ",
        "charge" if follows_addressee => "for ",
        _ => "",
    }
}

pub(super) fn third_person(verb: &str) -> String {
    let (head, particle) = verb.split_at(verb.find([' ', '-']).unwrap_or(verb.len()));
    let ends = |endings: &[&str]| endings.iter().any(|ending| head.ends_with(ending));
    let head = match (head, head.strip_suffix('y')) {
        ("be", _) => "is".to_owned(),
        ("have", _) => "has".to_owned(),
        ("request", _) => "asks".to_owned(),
        (_, Some(stem)) if !ends(&["ay", "ey", "oy", "uy"]) => format!("{stem}ies"),
        _ if ends(&["s", "sh", "ch", "x", "o"]) => format!("{head}es"),
        _ => format!("{head}s"),
    };
    head + particle
}
