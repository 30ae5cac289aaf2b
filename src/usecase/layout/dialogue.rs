//! Tells the steps of a use case from other lists, where no field name says which it is.

use itertools::Itertools;

use crate::usecase::format::Block;
use crate::usecase::words::{Words, sentences};

const OTHER_LISTS: &str = "how|test|tests|testing|example|examples|install|installation|setup|usage|works|tutorial\
    |demo|steps|reproduce|implementation|architecture|algorithm|overview|requirements|rules|notes|features|todo\
    |lifecycle|design|criteria|assumptions|stories|data|actors|questions|glossary|references|explanation|legend\
    |relationships|benefits|future|functional|non-functional";

const PERSONS: &str = "user|actor|customer|client|member|visitor|guest|patient|applicant|student|employee|player\
    |buyer|shopper|subscriber|passenger|tenant|parent|caller|candidate|person|clerk|cashier|nurse|doctor|agent\
    |manager|admin|administrator|receptionist|officer|operator|staff|owner|reader|driver|consumer|individual|teacher|instructor|professor|seller|author|worker|she|he";

/// Whether a heading could be the goal of the list below it.
pub fn may_name_goal(heading: &str) -> bool {
    let words = Words::new(heading);
    // "Export my data" is a goal, and "Data flow" is not.
    !(0..words.len()).any(|at| words.is(at, OTHER_LISTS) && !(words.is(at, "data") && at + 1 == words.len()))
}

/// Whether a heading stands above the names of several use cases, rather than the steps of one.
pub fn heads_inventory(heading: &str) -> bool {
    let names = ["use case|cases inventory|list|index|catalogue|catalog", "list|index of use cases"];
    Words::new(heading).find(&names).is_some()
}

/// Whether a heading of the author's own may name the steps of the use case above it.
pub fn may_name_flow(heading: &str) -> bool {
    const NOUNS: &str =
        "flow|steps|sequence|course|journey|walkthrough|events|execution|interaction|interactions|mainline";
    const OTHERS: &str = "the|of|to|main|normal|basic|expected|user|use|case|line|description|order|control|complete\
        |functional|event|system|detailed|typical|business|perform|follow|:";
    let words = Words::new(heading);
    words.has(NOUNS) && (0..words.len()).all(|at| words.is(at, NOUNS) || words.is(at, OTHERS))
}

/// Whether steps say who does what. Unless use cases are `announced`, most must, and a person must be among those who act.
pub fn is_dialogue(steps: &[&Block], announced: bool) -> bool {
    let listed = steps.iter().filter(|step| step.bullet || step.label().is_some());
    let outer = listed.clone().map(|step| step.indent).min().unwrap_or(0);
    let told: Vec<Words> = listed.filter(|step| step.indent <= outer + 1).map(|step| Words::new(step.body())).collect();
    let narrated = told.iter().filter(|words| words.starts_statement(0)).count();
    let are_goals = told.len() > 1 && told.iter().all(|words| words.position(1..4, "wants").is_some());
    if are_goals || told.iter().any(|words| words.is(words.len().saturating_sub(1), "?")) {
        return false;
    }
    match announced {
        // The subject may be left out: "Opens the menu."
        true => narrated > 0 || !told.is_empty() && told.iter().all(|words| words.is_known_act(0)),
        false => narrated * 3 >= told.len() * 2 && told.iter().any(is_by_person),
    }
}

/// "Actor action   System response", above steps that are typed in two columns.
pub fn names_columns(line: &str) -> bool {
    let words = Words::new(line);
    words.len() > 3 && words.ends_at(words.skip(0, "actor|user|system|action|actions|response|responses"))
}

/// "Actor action" or "System response", above the steps of one of two columns.
pub fn names_column(line: &Block) -> bool {
    let words = Words::new(&line.text);
    words.phrase(0, "actor|user|system action|actions|response|responses").is_some_and(|end| words.ends_at(end))
}

/// "This use case begins when ..."
pub fn begins_use_case(line: &Block) -> bool {
    Words::new(line.body()).phrase(0, "this|the use case begins|starts when|with|after").is_some()
}

/// Whether lines without numbers tell what a person and others do, rather than what is so or what should be.
pub fn is_story(lines: &[Block]) -> bool {
    let told: Vec<Words> = lines.iter().flat_map(|line| sentences(line.body())).map(Words::new).collect();
    let acts = || told.iter().filter(|words| tells_act(words));
    told.len() > 1 && acts().count() * 3 >= told.len() * 2 && acts().any(is_by_person)
}

/// Whether a list says who does what in at least half its lines, and a person acts in one.
pub fn has_person_acting(lines: &[Block]) -> bool {
    let told = || lines.iter().map(|line| Words::new(line.body()));
    lines.len() > 1
        && told().filter(|words| words.starts_statement(0)).count() * 2 >= lines.len()
        && told().any(|words| tells_act(&words) && is_by_person(&words))
}

/// Whether a story is one of using the system, rather than of what it is good for.
pub fn is_interaction(lines: &[Block]) -> bool {
    let operates = |line: &Block| {
        let words = Words::new(line.body());
        words.starts_with_system(0) || (1..4).any(|at| words.is_known_act(at))
    };
    is_story(lines) && lines.iter().any(operates)
}

/// Whether each of many lines has a subject of its own, as in a list of the actors.
pub fn is_cast(lines: &[Block]) -> bool {
    let subject = |line: &Block| {
        let words = Words::new(line.body());
        words.lower(words.skip(0, "the|a|an")).to_owned()
    };
    lines.len() > 3 && lines.iter().map(subject).all_unique()
}

/// Whether a sentence says that somebody does something.
pub fn tells_act(words: &Words) -> bool {
    const STATES: &str = "is|are|was|were|has|have|can|cannot|may|must|shall|should|wants|needs|expects|:";
    words.starts_statement(0) && words.position(0..5, STATES).is_none()
}

/// Whether a heading names another way or a mishap: "By phone", "If the card is lost", "Invalid amount".
pub fn names_occasion(heading: &str) -> bool {
    const OPENINGS: &str = "by|via|if|when|without|over|no|invalid|insufficient|wrong|missing|unknown|expired|failed";
    let words = Words::new(heading);
    words.len() > 1 && (words.is(0, OPENINGS) || words.phrase(0, "in case|person").is_some()) && !words.has("?|to")
}

/// Whether a heading says that something has gone wrong: "Failure", "Login fails", "Invalid amount".
pub fn names_mishap(heading: &str) -> bool {
    const MISHAPS: &str =
        "failure|fail|fails|failed|unsuccessful|error|invalid|incorrect|wrong|insufficient|alternative|alternate";
    Words::new(heading).has(MISHAPS)
}

pub fn is_by_person(words: &Words) -> bool {
    words.starts_statement(0) && words.position(0..3, PERSONS).is_some()
}
