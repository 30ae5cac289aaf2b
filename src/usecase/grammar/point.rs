//! Where an alternative flow leaves another: "At step 3", "(step 5)", "RFS Basic Flow 5-7", "at any time".

use std::ops::Range;

use super::jump::JumpPhrase;
use crate::usecase::label::{Label, MAIN_TAGS};
use crate::usecase::model::Timing;
use crate::usecase::words::{Words, sentences, trim_joints};

#[derive(Clone, Debug)]
pub struct Point {
    pub timing: Timing,
    /// Runs of steps, each by its first and last label.
    pub steps: Vec<(Label, Label)>,
    /// The flow of those steps, if the text names one.
    pub flow: Option<Label>,
}

/// A branch point, and its line without it.
pub struct PointPhrase {
    pub point: Point,
    pub rest: String,
}

const LEAD_INS: &str = "this|the|alternative|alternate|exception|flow|scenario|use|case|sequence|path|starts|begins\
    |start|branches|branch|branching|point|occurs|applies|is|can|may|occur|off|diverges|triggered|replaces|:";
const PREPOSITIONS: &str = "at|in|on|during|after|before|from|for|following|instead|of|between|to|@";
const MAIN_FLOW: &str = "the|main|basic|normal|primary|success|flow|scenario|course|path|mss|events|'s";

impl PointPhrase {
    pub fn read(line: &str) -> Option<Self> {
        let words = Words::new(line);
        // The step that a flow returns to is not the one that it leaves.
        let jump = sentences(line).into_iter().find_map(|sentence| {
            let jump = JumpPhrase::read(sentence)?;
            Some(line.find(sentence)? + sentence.find(jump.before)? + jump.before.len())
        });
        let limit =
            (0..words.len()).find(|&at| jump.is_some_and(|jump| words.offset(at) >= jump)).unwrap_or(words.len());
        let (span, point) = (0..limit).find_map(|at| any_time(&words, at).or_else(|| at_steps(&words, at)))?;
        let lead_in = words.skip_back(span.start, LEAD_INS);
        let start = if lead_in == 0 || words.is(lead_in - 1, "(|[") { lead_in } else { span.start };
        let is_after_if = words.skip_back(start, ",") == 1 && words.is(0, "if|when");
        let end = words.skip(span.end, if is_after_if { "," } else { ")|]" });
        let (before, after) = (trim_joints(&line[..words.offset(start)]), &line[words.offset(end)..]);
        let rest = match (before, after) {
            ("", after) => after.trim_start_matches([' ', ',', ':', '.', ';', '-', '–', '—']).to_owned(),
            (before, after) if after.starts_with(char::is_alphanumeric) => format!("{before} {after}"),
            (before, after) => format!("{before}{after}"),
        };
        Some(Self { point, rest })
    }
}

/// Whether a line opens by saying where a flow starts.
pub fn names_branch_point(line: &str) -> bool {
    let words = Words::new(line);
    let start = words.skip(words.skip(0, "if|when|,|("), LEAD_INS);
    (start.saturating_sub(2)..start + 4)
        .any(|at| any_time(&words, at).or_else(|| at_steps(&words, at)).is_some_and(|(span, _)| span.start <= start))
}

fn any_time(words: &Words, at: usize) -> Option<(Range<usize>, Point)> {
    let end =
        words.any_phrase(at, &["at|in|during|from any|every ?other|given time|point|step|stage|moment", "?at anytime"]);
    let end = end.or_else(|| words.phrase(at, "any time|point|step").filter(|&end| at == 0 && words.is(end, ":")))?;
    // "... is told that she may object at any time" says nothing about the flow.
    let is_said_of_flow = words.skip(0, "if|,") == at
        || words.skip(0, LEAD_INS) == at
        || words.is(at.wrapping_sub(1), "(")
        || words.ends_at(end);
    let range = words.phrase(end, "between|during|in|from").and_then(|at| at_steps(words, at));
    match range {
        Some((span, point)) => Some((at..span.end, point)),
        None => is_said_of_flow.then(|| {
            (at..skip_main_flow(words, end), Point { timing: Timing::AnyTime, steps: Vec::new(), flow: None })
        }),
    }
}

fn at_steps(words: &Words, at: usize) -> Option<(Range<usize>, Point)> {
    let is_rucm = words.is(at, "rfs");
    let (mut first, mut flow) = (at + 1, None);
    if is_rucm {
        first = words.skip(first, MAIN_FLOW);
    } else if words
        .phrase(at, "at|after|in")
        .is_some_and(|next| (at == 0 || words.is(at - 1, "(")) && words.is(next + 1, ",|:|)"))
    {
        // "At 3, ..."
    } else if words.is(at, "at|after|during|from|before|point")
        && words.is(at.wrapping_sub(1), "branch|branches|branching|diverges")
        && !words.is_word(words.skip(first, ":") + 1)
    {
        // "Branch after 3"
    } else if words.is(at, "@") && (at == 0 || words.is(at - 1, "(")) {
        // "@3"
    } else if let Some(next) =
        words.phrase(at, "at|in|after|before|during ?the").filter(|_| words.skip(0, "if|when|,") == at)
        && let Some((label, end)) = Label::ordinal(words, next)
        && (!words.is(end, "of") || skip_main_flow(words, end) > end)
    {
        let timing = timing(|cue| words.is(at, cue));
        return Some((
            at..skip_main_flow(words, end),
            Point { timing, steps: vec![(label.clone(), label)], flow: None },
        ));
    } else if words.is(at, "line|lines") && words.skip(0, "at|in|on") == at {
        // "Line 3: ..."
    } else if words.is(at, "at|after|in|from")
        && Label::parse(words.written(first)).is_some_and(|it| it.is_tagged(MAIN_TAGS))
    {
        // "From MC3, ..."
    } else if !words.is(at, "step|steps") {
        return None;
    }
    let (mut steps, mut end) = (Vec::new(), first);
    while let Some((label, next)) =
        Label::cited(words, words.skip(end, if steps.is_empty() { ":" } else { ",|and|or|&|/|step" }))
    {
        let is_amount = !steps.is_empty() && words.is(end, ",") && words.is_word(next) && !words.is(next, "and|or|of");
        if is_amount {
            break;
        }
        let through = if words.is(at.wrapping_sub(1), "between") { "and ?step" } else { "-|to|through|thru ?step" };
        let last = words.phrase(next, through).and_then(|at| Label::cited(words, at));
        end = last.as_ref().map_or(next, |&(_, end)| end);
        steps.push((label.clone(), last.map_or(label, |(last, _)| last)));
    }
    if let Some((label, next)) = words.phrase(end, "of|in ?alternative ?flow").and_then(|at| Label::cited(words, at)) {
        (flow, end) = (Some(label), next);
    }
    let named_flow = words.skip_back(words.skip_back(at, ","), MAIN_FLOW);
    let names_flow = words.position(named_flow..at, "flow|scenario|mss|course").is_some() && !words.is(0, "this");
    // "Starts at: step 2"
    let has_colon = words.is(at.wrapping_sub(1), ":") && words.is(at.wrapping_sub(2), PREPOSITIONS);
    let start = words.skip_back(if names_flow { named_flow } else { at - usize::from(has_colon) }, PREPOSITIONS);
    let says = |cue| words.position(start.saturating_sub(1)..at + 1, cue).is_some();
    let timing = if is_rucm { Timing::After } else { timing(says) };
    (!steps.is_empty()).then(|| (start..skip_main_flow(words, end), Point { timing, steps, flow }))
}

fn timing(says: impl Fn(&'static str) -> bool) -> Timing {
    match () {
        () if says("after|following") => Timing::After,
        () if says("before|instead|replaces") => Timing::Instead,
        () => Timing::At,
    }
}

/// Passes "of the basic flow".
fn skip_main_flow(words: &Words, at: usize) -> usize {
    let Some(start) = words.phrase(at, "of|in|during") else { return at };
    let end = (start..start + 5).take_while(|&at| words.is(at, MAIN_FLOW) || words.is(at, "use|case|process"));
    let end = end.filter(|&at| words.is(at, "flow|scenario|course|path|mss|case|process")).last();
    end.map_or(at, |last| words.phrase(last + 1, "of events").unwrap_or(last + 1))
}
