//! Words that name another use case, or a flow of this one.

use crate::source::Location;
use crate::usecase::format::{Block, Link};
use crate::usecase::label::Label;
use crate::usecase::model::Reference;
use crate::usecase::words::{Words, compact, trim_joints};

const CALLS: &str = "include|includes|included|including|invoke|invokes|invoked|call|calls|perform|performs|execute\
    |executes|run|runs|start|starts|trigger|triggers|initiate|initiates|launches|do|does|follows|uses|completes";
const MEANS: &str = "via|see|using|through|per|in|by|with|to|at|refer";

/// The use cases that a clause names, and what is left of it as an act.
pub struct Citations<'a> {
    pub references: Vec<Reference>,
    pub act: &'a str,
}

impl<'a> Citations<'a> {
    pub fn read(text: &'a str, links: &[Link], location: &Location) -> Self {
        let words = Words::new(text);
        let reference = |name: &str, address: Option<&str>, explicit| Reference {
            text: name.trim_matches(['"', '\'', '.', ' ', ')', ']']).to_owned(),
            address: address.filter(|address| !address.is_empty()).map(str::to_owned),
            explicit,
            called: true,
            means: true,
            from_step: None,
            location: location.clone(),
        };
        let mut references = Vec::new();
        for link in links.iter().filter(|link| text.contains(&link.text) && is_local(&link.address)) {
            let is_whole_step = compact(&link.text) == compact(text);
            let id = identifiers(&Words::new(&link.text)).find(|id| id.explicit).map(|id| id.text);
            let explicit = is_whole_step || id.is_some();
            let is_called = words.has("via|include|includes|invokes");
            references.push(reference(id.unwrap_or(&link.text), Some(&link.address), explicit || is_called));
        }
        let named = named_use_case(&words);
        if references.is_empty() {
            // Names are often shortened, so an identifier beside one counts for more.
            let id = identifiers(&words).find(|id| id.explicit && id.called).map(|id| id.text);
            references.extend(named.as_ref().map(|&(_, name)| reference(id.unwrap_or(name), None, true)));
        }
        if references.is_empty() {
            references.extend(
                identifiers(&words).map(|id| Reference { called: id.called, ..reference(id.text, None, id.explicit) }),
            );
            references.extend(section_number(&words).map(|number| reference(number, None, false)));
        }
        // "... and invokes X" runs X after the act, and "Include X" has no act.
        let call = named.map(|(at, _)| at).or_else(|| words.is(0, "include|includes|invoke").then_some(0));
        let call = call.filter(|&at| !references.is_empty() && words.is(words.skip(at, "<|«|("), CALLS));
        let joint = call.and_then(|call| (0..call).rfind(|&at| words.is(at, "and|then|,|;")));
        // "Gardener books a plot", all underlined, says no more than the use case that it names.
        let mut names = references.iter().map(|reference| &reference.text).chain(links.iter().map(|link| &link.text));
        let is_only_name =
            references.iter().any(|reference| reference.explicit) && names.any(|name| compact(name) == compact(text));
        let act = match (call, joint) {
            (Some(_), Some(joint)) => words.before(words.skip_back(joint, "and|,")),
            (Some(call), None) if !(1..call).any(|at| words.looks_like_verb(at)) => further_act(&words, call),
            _ if is_only_name => "",
            _ => text,
        };
        references.iter_mut().for_each(|reference| reference.means = joint.is_none());
        Self { references, act }
    }
}

/// The use cases in a field such as "Includes: UC2, Check stock".
pub fn listed_references(line: &Block) -> Vec<Reference> {
    let reference = |text: &str, address: Option<&String>| Reference {
        text: text.trim_matches(['"', '.', ' ']).to_owned(),
        address: address.filter(|address| !address.is_empty()).cloned(),
        explicit: true,
        called: true,
        means: false,
        from_step: None,
        location: line.location.clone(),
    };
    if !line.links.is_empty() {
        return line.links.iter().map(|link| reference(&link.text, Some(&link.address))).collect();
    }
    let name = |item| {
        let words = Words::new(item);
        words.from(words.skip(0, "<|>|include|includes|use|case|the|and"))
    };
    let list = if line.label().is_some_and(|label| label.is_simple()) { line.body() } else { &line.text };
    list.split([',', ';']).map(name).filter(|name| !name.is_empty()).map(|name| reference(name, None)).collect()
}

/// The words of a text that could be the label of a flow, as in `[S1]`, `(A2)` or `see 4.1`. "Alternative 2" is `A2`.
pub fn cited_flows(text: &str) -> Vec<Label> {
    let words = Words::new(text);
    let cited = |at: usize| {
        let label = Label::parse(words.written(at))?;
        let cue = words.skip_back(at, ".|#|flow|course|scenario|path").wrapping_sub(1);
        let tag = [("alt|alternative|alternate", 'A'), ("exception", 'E')].into_iter().find(|it| words.is(cue, it.0));
        match tag {
            Some((_, tag)) if label.is_simple() => Label::parse(&format!("{tag}{}", label.first_number()?)),
            _ => (label.is_tag() || label.parts.len() > 1 && (tag.is_some() || words.is(cue, "see"))).then_some(label),
        }
    };
    (0..words.len()).filter_map(cited).collect()
}

/// The "views her orders" of "She invokes the Log In use case and views her orders".
fn further_act<'a>(words: &Words<'a>, call: usize) -> &'a str {
    let name_end = words.find(&["use case"]).map_or(call, |mention| mention.end.max(call));
    (name_end..words.len())
        .find(|&at| starts_further_act(words, at))
        .map_or("", |joint| words.from(words.skip(joint, "and|then")))
}

fn starts_further_act(words: &Words, at: usize) -> bool {
    let is_verb = words.looks_like_verb(at + 1) && !words.is_capitalised(at + 1);
    let is_clause = words.is(at + 1, "the|then") && words.starts_statement(at + 1);
    words.is(at, ";|then") || (words.is(at, "and") && (is_verb || is_clause))
}

fn is_local(address: &str) -> bool {
    let path = address.split('#').next().unwrap_or("");
    !address.contains(':') && (path.is_empty() || crate::usecase::is_candidate(path.as_ref()))
}

/// A word such as "UC-3" or "C03".
struct Identifier<'a> {
    text: &'a str,
    /// It can be nothing but a use case.
    explicit: bool,
    called: bool,
}

fn identifiers<'a>(words: &Words<'a>) -> impl Iterator<Item = Identifier<'a>> {
    (0..words.len()).filter_map(|at| {
        let has_digit = |word: &str| word.contains(|sign: char| sign.is_ascii_digit());
        let is_apart = words.is(at, "uc") && has_digit(words.lower(at + 1));
        let text = if is_apart { words.slice(at..at + 2) } else { words.written(at) };
        let before = words.skip_back(at, ":|the|>").checked_sub(1);
        let called =
            before.is_none_or(|before| words.is(before, "(|[|via|using|through|to") || words.is(before, CALLS));
        let is_code = has_digit(text) && text.starts_with(|sign: char| sign.is_ascii_uppercase());
        is_code.then(|| Identifier { text, explicit: text.starts_with("UC"), called })
    })
}

/// "(3.2)" or "see section 3.2" at the end of a step.
fn section_number<'a>(words: &Words<'a>) -> Option<&'a str> {
    let last = (1..words.len()).rfind(|&at| words.is_word(at))?;
    let is_number = Label::parse(words.written(last)).is_some_and(|label| label.is_numeric() && label.parts.len() > 1);
    is_number.then(|| words.written(last))
}

/// The name in "invokes the X use case" or "INCLUDE USE CASE X", and where the words that call it start.
fn named_use_case<'a>(words: &Words<'a>) -> Option<(usize, &'a str)> {
    let name_from = |start: usize| {
        let start = words.skip(start, ":|-|>|»|(|[|the");
        let is_end = |&at: &usize| words.is(at, ",|;|)|]|.|if|then") || starts_further_act(words, at);
        let end = (start + 1..words.len()).find(is_end).unwrap_or(words.len());
        let end = if words.is(start, "\"") { start + 1 } else { end };
        (!words.ends_at(start) || words.is(start, "\"")).then(|| words.slice(start..end))
    };
    let mention = words.find(&["use case", "use-case|usecase"]);
    let Some(mention) = mention else {
        let stereotype = words.find(&["< < include|includes > >", "« include|includes »", "( include|includes :"]);
        let call = stereotype.or_else(|| {
            Some(0..words.phrase(0, "include|includes")?)
                .filter(|call| words.is_capitalised(call.end) || !words.is_word(call.end))
        })?;
        return Some((call.start, name_from(call.end)?));
    };
    let lead = words.skip_back(mention.start, "the|(|>|»");
    if lead > 0 && (words.is(lead - 1, CALLS) || words.is(lead - 1, MEANS)) || words.is(lead, "(") {
        let is_name =
            |name: &&str| name.starts_with(|sign: char| !sign.is_lowercase()) || words.is(lead.wrapping_sub(1), CALLS);
        return Some((words.skip_back(lead.saturating_sub(1), "<|«"), name_from(mention.end).filter(is_name)?));
    }
    let article = (0..mention.start)
        .rfind(|&at| words.is(at, "the") && at > 0 && (words.is(at - 1, CALLS) || words.is(at - 1, MEANS)));
    let call = article.map(|at| at - 1).or_else(|| (0..mention.start).rfind(|&at| words.is(at, CALLS)))?;
    let name = trim_joints(words.slice(words.skip(call + 1, "the")..mention.start));
    (!name.is_empty() && !words.is(mention.start - 1, "this|the|current")).then_some((call, name))
}
