//! The entry points: from wordings to readings.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::frame::{Link, Phrase, Reading, Side};
use super::meaning::{self, Discourse, NounChoice};
use super::parsed::Parsed;
use super::syntax::Goal;
use super::wording::{Form, Wording};
use super::{answer, label};

/// Fewer wordings than this are not worth handing to another thread.
const BATCH: usize = 16;
/// Each side of an "or" costs a parse of the whole wording.
const MOST_CHOICES: usize = 4;

/// Reads one wording. Pronouns are resolved within it.
pub fn read(wording: &Wording) -> Reading {
    understand(wording, parse(wording).as_ref(), &mut Discourse::default())
}

/// Reads each wording. Pronouns also refer back to the earlier wordings of the same passage.
pub fn read_all(wordings: &[&Wording]) -> Vec<Reading> {
    let parsed: Vec<_> = wordings.par_iter().with_min_len(BATCH).map(|wording| parse(wording)).collect();
    let mut passages: FxHashMap<u32, Discourse> = FxHashMap::default();
    let read = |(wording, parsed): (&&Wording, Option<Parsed>)| {
        understand(wording, parsed.as_ref(), passages.entry(wording.passage).or_default())
    };
    wordings.iter().zip(parsed).map(read).collect()
}

/// Reads a name, such as that of a lane or a dictionary term. Of coordinated nouns it gives the first.
pub fn noun_phrase(text: &str) -> Option<Phrase> {
    let first = meaning::names(&Parsed::new(text, Goal::Name)).into_iter().next();
    first.or_else(|| meaning::caption(text))
}

fn parse(wording: &Wording) -> Option<Parsed<'_>> {
    let goal = match wording.form {
        Form::Sentence => Goal::Sentence,
        Form::Condition | Form::State => Goal::Situation,
        Form::Activity => Goal::Activity,
        Form::Event | Form::Answer { .. } => Goal::Event,
        Form::Unread | Form::Caption => return None,
    };
    let is_label = matches!(goal, Goal::Activity | Goal::Event);
    (!is_label || label::is_prose(&wording.text)).then(|| Parsed::new(&wording.text, goal))
}

fn understand(wording: &Wording, parsed: Option<&Parsed>, discourse: &mut Discourse) -> Reading {
    let Some(parsed) = parsed else { return Reading { unread: wording.form == Form::Unread, ..Reading::default() } };
    if let Form::Answer { question } = &wording.form {
        return answer::read(question, parsed, discourse);
    }
    let choices = meaning::noun_choices(parsed).into_iter().take(MOST_CHOICES);
    let choices = choices.map(|choice| sides(wording, choice, discourse)).collect();
    Reading { choices, ..statement(wording, parsed, discourse) }
}

fn sides(wording: &Wording, choice: NounChoice, discourse: &Discourse) -> Vec<Side> {
    let side = |noun: String| {
        let mut alone = wording.clone();
        alone.text.replace_range(choice.span.clone(), &noun);
        let reading = parse(&alone).map(|parsed| statement(&alone, &parsed, &mut discourse.clone()));
        Side { noun, text: alone.text, reading: reading.unwrap_or_default() }
    };
    choice.nouns.into_iter().map(side).collect()
}

fn statement(wording: &Wording, parsed: &Parsed, discourse: &mut Discourse) -> Reading {
    let mut reading = meaning::statements(parsed, discourse);
    let has_main_clause = !reading.frames.is_empty() || !reading.states.is_empty();
    match wording.form {
        Form::Activity | Form::Event if !has_main_clause => {
            reading.named = label::named_acts(parsed, wording.form == Form::Activity);
        }
        // A diagram has no flow around "Notify customer if needed" for the runs that leave it out.
        Form::Activity if reading.hedge.as_deref().is_some_and(is_condition) => {
            reading.frames.iter_mut().for_each(|frame| frame.possible |= !frame.negated);
        }
        // On a branch, what follows "if" is what happens.
        Form::Condition | Form::State if !has_main_clause => {
            for clause in reading.subordinate.extract_if(.., |clause| clause.link == Link::Condition) {
                let kind = if meaning::is_state(&clause.frame) { &mut reading.states } else { &mut reading.frames };
                kind.push(clause.frame);
            }
        }
        _ => {}
    }
    reading
}

fn is_condition(hedge: &str) -> bool {
    let first = hedge.split(' ').next().unwrap_or(hedge);
    ["if", "unless", "where", "only"].iter().any(|word| first.eq_ignore_ascii_case(word))
}

/// Whether a text is in another language than English.
pub fn is_foreign(text: &str) -> bool {
    super::words::is_foreign(text, &super::words::words(text))
}
