//! The names of a use case's fields, in their many spellings.

mod names;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::words::{Words, is_among};
use names::{FOREIGN_NAMES, NAMES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Id,
    Name,
    System,
    PrimaryActor,
    Actors,
    OtherActors,
    Level,
    Description,
    Trigger,
    Precondition,
    Postcondition,
    Includes,
    Extends,
    /// `named` if the name itself says main flow. "Steps" could head anything.
    Main {
        named: bool,
    },
    Branches {
        kind: Branches,
        plural: bool,
    },
    /// A field that says nothing about behaviour.
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Branches {
    #[default]
    Alternatives,
    Exceptions,
    Subflows,
    /// RUCM's flows that can start at any time.
    Global,
}

const FLOW: &str =
    "flow|course|scenario|path|sequence|step|case|event|action|workflow|process|story|condition|handling";
const MAIN: &str = "main|basic|base|normal|nominal|primary|standard|typical|happy|success|successful|default|regular\
    |ideal|principal|fundamental|core|sunny|day";
const ALTERNATIVE: &str = "alternative|alternate|alt|extension|variation|variant|secondary|optional|branch|branching";
const EXCEPTION: &str =
    "exception|exceptional|error|failure|unhappy|abnormal|edge|sad|rainy|unsuccessful|invalid|corner";

/// Words that may stand before the name of a flow or a condition without changing it.
const QUALIFIERS: &str = "updated|new|revised|changed|additional|further|detailed|proposed|current|expected|applicable\
    |relevant|required|key|common|general";

static BY_NAME: LazyLock<BTreeMap<&str, Field>> = LazyLock::new(|| {
    NAMES
        .iter()
        .chain(FOREIGN_NAMES)
        .flat_map(|&(field, names)| names.split('|').map(move |name| (name, field)))
        .collect()
});

impl Field {
    /// The field that goes by this name. Section numbers and bracketed explanations do not count.
    pub fn named(name: &str) -> Option<Self> {
        const LONGEST: usize = 200;
        let spaces = name.bytes().take_while(|&byte| byte != b'(').filter(|&byte| byte == b' ').count();
        let is_sentence = spaces > if name.ends_with('.') { 3 } else { 7 };
        if name.len() > LONGEST || is_sentence || name.contains(" = ") {
            return None;
        }
        let (mut terms, plural) = terms(name);
        if terms.is_empty() || terms.len() > 7 {
            return None;
        }
        // "Use cases and scenarios" heads many.
        if Words::new(name).find(&["use cases and|&", "use case descriptions"]).is_some() {
            return None;
        }
        if terms.starts_with(&["use".into(), "case".into()]) {
            terms.drain(..2);
        } else if is_among(&terms[0], "usecase|uc") {
            terms.remove(0);
        }
        let is_qualified = is_among(terms.first().map_or("", String::as_str), QUALIFIERS) && terms.len() > 1;
        let qualified = is_qualified.then(|| Self::of_terms(&terms[1..], plural, name)).flatten();
        let is_distinct = |field: &Self| {
            field.names_flow()
                || terms.concat().ends_with("businessrule")
                || is_among(&terms[1], "pre|post|precondition|postcondition")
        };
        Self::of_terms(&terms, plural, name).or(qualified.filter(is_distinct))
    }

    fn of_terms(terms: &[String], plural: bool, name: &str) -> Option<Self> {
        let joined = terms.concat();
        if joined.is_empty() && plural {
            return None;
        }
        if joined.is_empty() && name.contains('#') {
            return Some(Self::Id);
        }
        // One "Action" is a column or a part of a step, and one "Test" is a heading of its own.
        match name.trim_end_matches(':').to_lowercase().as_str() {
            "actions" => return Some(Self::Main { named: false }),
            "tests" => return Some(Self::Other),
            _ => {}
        }
        let exact = BY_NAME.get(joined.as_str()).copied();
        let initial = &joined[..joined.floor_char_boundary(1)];
        let mut alike = BY_NAME.range(initial..).take_while(|(known, _)| known.starts_with(initial));
        let mistyped = || alike.find(|(known, _)| is_mistyped(&joined, known)).map(|(_, &field)| field);
        match exact.or_else(|| Self::flow(terms, plural)).or_else(mistyped)? {
            Self::Postcondition if Words::new(name).has("failure|failed|error|minimal") => Some(Self::Other),
            field => Some(field),
        }
    }

    fn flow(terms: &[String], plural: bool) -> Option<Self> {
        let is = |term: &str, list: &str| {
            is_among(term, list) || (term.len() > 5 && list.split('|').any(|known| is_mistyped(term, known)))
        };
        let has = |list| terms.iter().any(|term| is(term, list));
        let fillers = "specific|bounded|global|use|possible|point|sub|note|outcome|recovery|how|they|are|handled|situation\
            |route|potential|other|list|activity|thrown|response";
        if !terms.iter().all(|term| [FLOW, MAIN, ALTERNATIVE, EXCEPTION, fillers].iter().any(|list| is(term, list))) {
            return None;
        }
        let stands_alone =
            has(FLOW) || !has("secondary|optional|edge|failure|branch|unsuccessful|invalid|corner|response|activity");
        match (has(ALTERNATIVE), has(EXCEPTION)) {
            (true, _) if has("global") => Some(Self::Branches { kind: Branches::Global, plural }),
            (true, _) if stands_alone => Some(Self::Branches { kind: Branches::Alternatives, plural }),
            (_, true) if stands_alone => Some(Self::Branches { kind: Branches::Exceptions, plural }),
            _ => (has(MAIN) && has(FLOW) && !has("condition|use")).then_some(Self::Main { named: true }),
        }
    }

    /// Whether it is a flow beyond doubt, as "Steps" is not.
    pub fn names_flow(self) -> bool {
        matches!(self, Self::Main { named: true } | Self::Branches { .. })
    }

    pub fn is_flow(self) -> bool {
        matches!(self, Self::Main { .. } | Self::Branches { .. })
    }
}

/// The words of a name in the singular, and whether any was a plural.
fn terms(name: &str) -> (Vec<String>, bool) {
    let spaced = name.replace(['-', '_', '"'], " ");
    let words = Words::new(&spaced);
    let (mut terms, mut plural, mut brackets) = (Vec::new(), false, 0_usize);
    for at in 0..words.len() {
        match words.lower(at) {
            "(" => brackets += 1,
            ")" => brackets = brackets.saturating_sub(1),
            "of" | "and" | "or" | "the" | "on" => {}
            "an" if terms.is_empty() => {}
            "for" if !terms.is_empty() => {}
            _ if brackets > 0 || !words.is_word(at) => {}
            word if terms.is_empty() && word.starts_with(|sign: char| sign.is_ascii_digit()) => {}
            word => {
                let singular = match word.strip_suffix("ies") {
                    Some(stem) => format!("{stem}y"),
                    None if word.ends_with("ss")
                        || word == "status"
                        || word.ends_with("ous")
                        || is_mistyped(word, "success") =>
                    {
                        word.to_owned()
                    }
                    None => word.strip_suffix('s').unwrap_or(word).to_owned(),
                };
                plural |= singular != word && !is_among(&singular, "event|action|step");
                terms.push(singular);
            }
        }
    }
    (terms, plural)
}

fn is_mistyped(typed: &str, known: &str) -> bool {
    // Shorter words are a letter away from other words, as "product" is from "produce".
    const SHORTEST: usize = 8;
    (known.len() >= SHORTEST || known == "success")
        && typed.len().abs_diff(known.len()) <= 1
        && typed.bytes().next() == known.bytes().next()
        && strsim::osa_distance(typed, known) == 1
}

/// Whether a field's value says that there is nothing to say.
pub fn is_blank(value: &str) -> bool {
    const BLANKS: &str =
        "|none|na|nil|no|nan|null|tbd|tba|todo|notapplicable|nothing|noneidentified|empty|moretobeadded";
    const LONGEST: usize = 80;
    if value.len() > LONGEST {
        return false;
    }
    let words = Words::new(value);
    let denial = words.any_phrase(0, &["no", "there is|are no"]);
    let denies = denial.is_some_and(|end| {
        Field::named(words.from(end)).is_some_and(|field| field.is_flow() || field == Field::Precondition)
    });
    let is_postponed = words.is(words.skip(0, "(|["), "tbd|todo");
    denies || is_postponed || is_among(&super::words::compact(value), BLANKS)
}

/// Whether a heading stands above several use cases, and so is the title of none.
pub fn heads_many(heading: &str) -> bool {
    let names = ["use cases", "use-cases|usecases", "use case descriptions|specifications|model"];
    Words::new(heading).find(&names).is_some()
}
