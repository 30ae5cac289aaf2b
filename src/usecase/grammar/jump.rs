//! The many ways to say "go to step 2", "repeat" and "the use case ends".

use std::ops::Range;

use crate::usecase::label::Label;
use crate::usecase::model::Status;
use crate::usecase::words::{Words, sentences};

#[derive(Clone, Debug)]
pub enum Destination {
    Step(Label),
    After(Label),
    /// Back to a step, or to the start of what precedes, for as long as it takes.
    Repeat(Option<Label>),
    Start,
    /// "Continues", without saying where.
    Onward,
    /// Back to where the flow was entered.
    Retry,
    /// A step of the use case that is named with it.
    Elsewhere(Label, String),
    /// Words such as "the last step", which can be taken in several ways.
    Unclear,
    /// With `true` if it says "with success", and `false` for "in failure".
    End(Option<bool>),
}

/// A jump, and what else its sentence says.
#[derive(Debug)]
pub struct JumpPhrase<'a> {
    pub before: &'a str,
    pub destination: Destination,
    /// What follows "if" or "until".
    pub condition: Option<&'a str>,
    /// A further act: "... and sends the receipt".
    pub after: &'a str,
    /// What else follows the jump. It may hold an act too.
    pub leftover: &'a str,
    /// Unread if the sentence has another outcome, and assumed if the leftover may qualify the jump.
    pub status: Status,
    /// The step is said to be in the flow that jumps.
    pub in_own_flow: bool,
}

pub(super) const SUBJECTS: &[&str] = &[
    "?the|this use|user case",
    "?the|this use-case|usecase|uc",
    "?the|this ?main|basic|normal|alternative|alternate|exception flow|scenario|process|processing|execution",
];
pub(super) const MOVES: &str = "resume|resumes|resumed|resuming|continue|continues|continued|continuing|return|returns|returned\
    |returning|go|goes|going|goto|proceed|proceeds|rejoin|rejoins|join|joins|restart|restarts|carry|carries|jump|jumps\
    |skip|skips|loop|loops|start|starts|retry|retries|back|redirected|redirects|move|moves|revert|reverts|resets\
    |re-enters|branch|branches";
/// These are acts, unless the word "step" follows.
const CARRIES: &str = "directs|directed|sent|taken|brought";
const LINKS: &str = "at|to|from|with|in|on|into|back|the|main|basic|normal|primary|success|flow|scenario|course|path\
    |of|events|mss|again|over|execution|mainflow|processing|directly|forward|ahead|use|case|after|:|(|,|user|actor|him|her";
const ENDS: &str = "end|ends|ended|terminate|terminates|terminated|stops|finishes|finished|exits|aborts|aborted\
    |completes|completed|complete|fails|concludes|over|cancelled|canceled|abandoned";
const REPEATS: &str = "repeat|repeats|repeated|redo|redoes";
/// After a jump, these only say more about its place or its outcome.
const TRIMMINGS: &str = "of|in|on|at|the|this|a|an|with|without|as|main|basic|normal|primary|alternative|alternate\
    |exception|flow|scenario|course|path|sequence|events|mss|use|case|step|steps|again|above|below|here|there|usual\
    |normally|before|success|successful|successfully|unsuccessfully|failure|error|it|left|off|was|interrupted|to|through";
const JOINTS: &str = ",|;|:|and|then|(|>|→|-|before|so";

impl<'a> JumpPhrase<'a> {
    pub fn read(sentence: &'a str) -> Option<Self> {
        let words = Words::new(sentence);
        let (span, destination) = locate(&words)?;
        let start = clause_start(&words, span.start);
        let condition = words.position(span.end..words.len(), "if|until|when|while");
        let is_repeat = matches!(destination, Destination::Repeat(_));
        let condition = condition.filter(|&at| words.is(at, if is_repeat { "until" } else { "if" }));
        let rest = words.position(span.end..condition.unwrap_or(words.len()), "and|;").filter(|_| !is_repeat);
        let before = words.before(words.skip_back(start, JOINTS));
        let tail = span.end..condition.unwrap_or(words.len());
        let is_trimming =
            |at: usize| !words.is_word(at) || words.is(at, TRIMMINGS) || Label::cited(&words, at).is_some();
        let left = (span.end..rest.unwrap_or(tail.end)).find(|&at| !is_trimming(at));
        let left = left.filter(|_| !is_repeat);
        let is_joined = left.is_some_and(|at| words.is(at, "after|once|having|where"));
        let is_act = is_joined || words.phrase(span.end, "with a|an ?error|warning message").is_some();
        let leftover =
            left.map_or("", |at| words.slice(if is_joined { at + 1 } else { span.end }..rest.unwrap_or(tail.end)));
        let is_second_jump = |text| locate(&Words::new(text)).is_some();
        let offers_choice = |at: usize| {
            let is_near = (words.skip_back(start, JOINTS).saturating_sub(1)..span.start).contains(&at)
                || (at >= span.end && !is_act && rest.is_none_or(|rest| at < rest));
            let is_either = words.position(0..span.start, "either").is_some();
            words.is(at, "or|alternatively") && (is_near || words.is(at.wrapping_sub(1), ",|;") || is_either)
        };
        let status = if (0..tail.end).any(offers_choice) || is_second_jump(before) || is_second_jump(words.slice(tail))
        {
            Status::Unread
        } else if left.is_some() && !is_act || !is_repeat && is_qualified(&words, start, span.start) {
            Status::Assumed
        } else {
            Status::Understood
        };
        Some(Self {
            before,
            leftover,
            status,
            destination,
            condition: condition.map(|at| words.from(at + 1).trim_end_matches('.')),
            after: rest.map_or("", |at| words.slice(at + 1..condition.unwrap_or(words.len()))),
            in_own_flow: words.phrase(span.end, "of|in this").is_some() || words.is(span.end, "above"),
        })
    }
}

/// Whether the words before a jump are more than its subject and an act: "In an emergency go ...", "Members: go ...".
fn is_qualified(words: &Words, start: usize, verb: usize) -> bool {
    const LEADS: &str = "the|this|use|user|case|use-case|usecase|uc|main|basic|normal|alternative|alternate|exception\
        |flow|scenario|process|execution|control|system|actor|she|he|it|they|we|then|now|finally|and|is|are|will|must\
        |shall|should|goes|go|automatically|immediately|step|please";
    let subject = words.skip(start, LEADS);
    let is_singular = |at: usize| !words.looks_like_verb(at) && !words.lower(at).ends_with("ly");
    let is_named = words.is(start, "the") || subject == start && words.is_capitalised(start);
    let noun_end = (subject..verb).take(if words.is(start, "the") { 2 } else { 1 }).take_while(|&at| is_singular(at));
    let noun_end = noun_end.last().filter(|_| is_named).map_or(subject, |last| last + 1);
    let has_more = (noun_end..verb).any(|at| words.is_word(at) && !words.is(at, LEADS));
    let joint = words.skip_back(start, JOINTS);
    let is_caption = !(0..joint).all(|at| !words.is_word(at) || words.is(at, LEADS))
        && words.position(joint..start, "and|then|before|so|(|;").is_none()
        && start > joint
        && !(1..joint).any(|at| words.looks_like_verb(at) && at + 1 < joint);
    has_more || is_caption
}

fn locate(words: &Words) -> Option<(Range<usize>, Destination)> {
    repeat(words).or_else(|| to_step(words)).or_else(|| end(words)).or_else(|| vague(words)).or_else(|| bare(words))
}

/// "Step 2 of the main flow" and nothing else, or "... → step 2".
fn bare(words: &Words) -> Option<(Range<usize>, Destination)> {
    let arrow = words.find(&["→ step", "-|= > step"]).map(|found| found.end - 1);
    let start = arrow.unwrap_or(0);
    let (label, end) = Label::cited(words, words.phrase(start, "step")?)?;
    let end = words.phrase(end, "of|in ?the main|basic|normal ?success flow|scenario|course").or(arrow.map(|_| end))?;
    words.ends_at(end).then_some((start..end, Destination::Step(label)))
}

/// Whether a line does nothing but jump.
pub fn is_only_jump(line: &str) -> bool {
    let is_jump = |sentence| {
        let is_bare = |jump: JumpPhrase| Words::new(jump.before).ends_at(0) && jump.after.is_empty();
        JumpPhrase::read(sentence).is_some_and(is_bare) && !super::opens_with_condition(sentence)
    };
    sentences(line).into_iter().all(is_jump)
}

/// A step that a sentence names in a way that is neither a known jump nor a look back.
pub fn unread_destination(sentence: &str) -> Option<Label> {
    let words = Words::new(sentence);
    let looks_back = |at: usize| at > 0 && words.is(at - 1, "in|from|at|of|during|for|after|since|(|see");
    let mut mentions = (0..words.len()).filter(|&at| words.is(at, "step|steps") && !looks_back(at));
    mentions.find_map(|at| Label::cited(&words, at + 1)).map(|(label, _)| label)
}

/// Takes in the subject of a jump, unless it is long enough to hold an act.
fn clause_start(words: &Words, verb: usize) -> usize {
    const LONGEST_SUBJECT: usize = 4;
    let start = (0..verb).rfind(|&at| words.is(at, JOINTS)).map_or(0, |joint| joint + 1);
    let subject = words.any_phrase(start, SUBJECTS).unwrap_or(start).min(verb);
    let has_act =
        (subject + 1..verb).any(|at| words.looks_like_verb(at) && !words.is(at, "is|are|will|can|may|must|steps|goes"));
    if verb - subject <= LONGEST_SUBJECT && !has_act { start } else { verb }
}

fn repeat(words: &Words) -> Option<(Range<usize>, Destination)> {
    let verb = words.position(0..words.len(), REPEATS)?;
    let steps = words.position(0..words.len(), "step|steps");
    let named =
        steps.and_then(|at| Label::cited(words, at + 1)).or_else(|| Label::cited(words, words.skip(verb + 1, "from")));
    let named = named.or_else(|| Label::cited(words, 0).filter(|&(_, end)| words.phrase(end, "is repeated").is_some()));
    let is_bare = words.ends_at(verb + 1) || words.is(verb + 1, "until|while|for|as");
    let is_about_flow =
        steps.is_some() || (is_bare && (verb == 0 || words.is(verb - 1, JOINTS) || words.has("process|this")));
    let start = steps.map_or(verb, |steps| steps.min(verb));
    (named.is_some() || is_about_flow).then(|| (start..verb + 1, Destination::Repeat(named.map(|(label, _)| label))))
}

fn to_step(words: &Words) -> Option<(Range<usize>, Destination)> {
    let carries = |at: usize| words.is(at, CARRIES) && (words.is(at, "directs") || words.is(at + 1, "to|back"));
    (0..words.len()).filter(|&at| words.is(at, MOVES) || carries(at)).find_map(|verb| {
        // "This flow starts at step 4" is no jump.
        if words.is(verb, "start|starts|branch|branches") && !words.is(verb + 1, "again|over|to|back") {
            return None;
        }
        // "Directs the clerk to step 2"
        let object = words.phrase(verb, "directs|redirects|returns ?the").filter(|&at| !words.is(at, LINKS));
        let target = words.skip(object.filter(|&at| words.is(at + 1, "to|back")).map_or(verb + 1, |at| at + 1), LINKS);
        // "Go to UC5, step 2"
        let is_id = words.lower(target).starts_with("uc") && words.lower(target).ends_with(char::is_numeric);
        if let Some((label, end)) =
            words.phrase(target + 1, "?, ?at step").filter(|_| is_id).and_then(|at| Label::cited(words, at))
        {
            return Some((verb..end, Destination::Elsewhere(label, words.written(target).to_owned())));
        }
        let glued = words.lower(target).strip_prefix("step").and_then(Label::parse).filter(Label::has_number);
        let worded = words.is(target, "step|steps|point|line|item");
        // The first step is the start, whatever its number.
        let ordinal = Label::ordinal(words, target).filter(|_| !words.is(target, "first"));
        let worded = worded || ordinal.is_some();
        let (label, end) = match glued.map(|label| (label, target + 1)).or(ordinal) {
            Some(found) => found,
            None => Label::cited(
                words,
                words.skip(target + usize::from(worded), "number|alternative|alternate|exception|extension|flow|:"),
            )?,
        };
        // "Returns 3 results" and "goes to 10 shops" are acts.
        let is_place = words.is(verb, "goto") || words.position(verb + 1..target, "at|to|from|with").is_some();
        let is_last = words.ends_at(end) || words.is(end, "of|in|if|,") || words.is(target - 1, "mainflow|flow|mss");
        if !(worded || words.lower(target).starts_with("step") || (is_place && is_last && !carries(verb))) {
            return None;
        }
        let owner = words
            .phrase(end, "of|in ?the")
            .filter(|&at| !words.is(at, LINKS) || words.phrase(at, "use case").is_some_and(|at| !words.ends_at(at)));
        let is_named = |at: usize| {
            words.is(at, "use")
                || (words.is_capitalised(at)
                    && !words.is(at, "alternative|alternate|exception")
                    && Label::parse(words.written(at)).is_none())
        };
        if let Some(owner) = owner.filter(|&at| is_named(at) || words.is(at, "\"")) {
            let first = words.phrase(owner, "use case ?:").unwrap_or(owner);
            let end = words.position(first + 1..words.len(), ",|;|.|)|if|and").unwrap_or(words.len());
            let last = words.find(&["use case"]).map(|it| it.start).filter(|at| (first + 1..end).contains(at));
            let name = words.slice(first..last.unwrap_or(end)).trim_matches(['"', '\'']);
            return Some((verb..end, Destination::Elsewhere(label, name.to_owned())));
        }
        let is_past =
            words.position(verb..target, "after").is_some() || words.phrase(verb, "skip|skips step|steps").is_some();
        let last = words.phrase(end, "-|to|and|through").and_then(|at| Label::cited(words, at)).map(|(last, _)| last);
        Some((verb..end, if is_past { Destination::After(last.unwrap_or(label)) } else { Destination::Step(label) }))
    })
}

fn end(words: &Words) -> Option<(Range<usize>, Destination)> {
    let subject_first = |at| {
        let verb = words.skip(words.any_phrase(at, SUBJECTS)?, "then|is|will|has|now|successfully|instance|here");
        let is_act = words.is(verb + 1, "the|a|an|to|its|all")
            || words.is(at.wrapping_sub(1), "when|until|after|before|once|that");
        let is_qualified = at > 0
            && words.is_word(at - 1)
            && !words.is(at - 1, JOINTS)
            && words.is(verb - 1, "process|processing|flow");
        (words.is(verb, ENDS) && !is_act && !is_qualified).then_some(at..verb + 1)
    };
    let verb_first = |at| {
        let object = words.phrase(at, "end|ends|terminate|terminates|abort|aborts|exit|exits|stop ?of")?;
        let end = words.any_phrase(object, SUBJECTS)?;
        (!words.has("process") || words.is(at, "end")).then_some(at..end)
    };
    let alone = |at: usize| {
        // "File > Exit" is an item of a menu.
        let is_item = words.is(at.wrapping_sub(1), ">") && !words.is(at.wrapping_sub(2), "-|=");
        let is_clause = (at == 0 || words.is(at - 1, ";|>|→|-|(|[")) && !is_item && words.ends_at(at + 1);
        let is_keyword = words.written(at) == "ABORT" && words.ends_at(at + 1);
        (is_keyword || (is_clause && words.is(at, "end|ends|abort|stop|exit|fail|terminate"))).then_some(at..at + 1)
    };
    let span = (0..words.len()).find_map(|at| subject_first(at).or_else(|| verb_first(at)).or_else(|| alone(at)))?;
    let says = |outcome| words.position(span.start..words.len(), outcome).is_some();
    let failed =
        says("fail|fails|failure|unsuccessfully|abort|aborts|aborted|error|cancelled|canceled|abandoned|without");
    let succeeded = says("success|successfully|normally|complete|completes|completed");
    Some((span, Destination::End(if failed { Some(false) } else { succeeded.then_some(true) })))
}

/// A jump that names no step.
fn vague(words: &Words) -> Option<(Range<usize>, Destination)> {
    (0..words.len()).filter(|&at| words.is(at, MOVES)).find_map(|verb| {
        let target = words.skip(verb + 1, LINKS);
        let is_about_flow = words.position(verb..target, "flow|scenario|mss|case|course").is_some();
        let start = (0..verb).rfind(|&at| words.is(at, JOINTS)).map_or(0, |joint| joint + 1);
        let has_flow_subject =
            words.any_phrase(start, SUBJECTS).is_some() || (verb == 0 && !words.is(0, "return|start"));
        let goes_on = words.is(verb, "continue|continues|resume|resumes|proceed|proceeds|rejoin|rejoins|carries|goes");
        let place = |patterns| words.any_phrase(target, patterns);
        let (end, destination) = if let Some(end) =
            place(&["?initial preconditions|precondition|pre-conditions", "first step"])
        {
            (end, Destination::Start)
        } else if let Some(end) = place(&["postconditions|postcondition|post-conditions"]) {
            (end, Destination::End(Some(true)))
        } else if let Some(end) = place(&["last step"]).filter(|_| !words.has("back|return|returns")) {
            (end, Destination::Unclear)
        } else if let Some(end) = place(&["previous|same|that|last step", "where", "point|step where|of|at"]) {
            (is_about_flow || has_flow_subject || words.has("step")).then_some((end, Destination::Retry))?
        } else if let Some(end) = place(&["next|following step"]) {
            let skips_it = words.is(verb, "skip|skips|jump|jumps") && words.position(verb..target, "to").is_none();
            (end, if skips_it { Destination::Unclear } else { Destination::Onward })
        } else if place(&["beginning|start|top"]).is_some_and(|end| words.ends_at(end) || words.is(end, "of")) {
            (target + 1, Destination::Start)
        } else if !words.ends_at(words.skip(target, "normally|as|normal|usual|before")) {
            return None;
        } else if (has_flow_subject || is_about_flow) && (words.is(verb, "restart|restarts") || words.has("over|again"))
        {
            (target, Destination::Start)
        } else {
            (is_about_flow || (has_flow_subject && goes_on)).then_some((target, Destination::Onward))?
        };
        Some((verb..end, destination))
    })
}
