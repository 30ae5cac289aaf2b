//! Typed CTL: the rule language's formulas, with further atoms for processes, tasks and messages.

use itertools::Itertools;

use super::claim::{Claim, Plan};
use super::index::{Index, TaskKind};
use super::naming;
use super::observer::{Bounds, Observer, Statement};
use crate::compliance;
use crate::ctl::{Event, Formula};
use crate::diagnostic::{Diagnostic, nearest};
use crate::rules::{self, Act, Condition, Proposition, Written};
use crate::source::Source;
use crate::terms::{LazyDictionary, Word, WrittenAct, WrittenValue};

/// Each atom, and how it is written.
pub const ATOMS: [(&str, &str); 7] = [
    ("starts", "starts(\"PROCESS\")"),
    ("ends", "ends(\"PROCESS\")"),
    ("sends", "sends(\"PROCESS\", \"MESSAGE\")"),
    ("receives", "receives(\"PROCESS\", \"MESSAGE\")"),
    ("enabled", "enabled(\"TASK\")"),
    ("running", "running(\"TASK\")"),
    ("completed", "completed(\"TASK\")"),
];

pub struct Typed {
    source: Source,
    condition: Condition,
    /// Each with the word to point at.
    terms: Vec<(Term, Word)>,
}

#[derive(PartialEq)]
enum Term {
    Starts(usize),
    Ends(usize),
    Transfers { sends: bool, process: Option<usize>, messages: Vec<usize> },
    Enabled(usize),
    Running(usize),
    Completed(usize),
    Act(Act),
}

/// When a term is true, and the event that `once` remembers of it.
type Meaning = (Statement, Option<Bounds<Event>>);

impl Typed {
    pub fn read(text: &str, index: &Index, dictionary: &LazyDictionary) -> Result<Self, Vec<Diagnostic>> {
        let source = Source::new("question", text);
        let look_up = |written: Written| {
            let word = match &written {
                Written::Step(label) => label.clone(),
                Written::Frame(act) => act.verb.clone(),
            };
            let own = if let Written::Frame(act) = &written { own_term(act, index, &source) } else { None };
            let term = match own {
                Some(term) => term.map_err(|fault| vec![fault])?,
                None => Term::Act(act(written, &word, dictionary, &source)?),
            };
            Ok((term, word))
        };
        let (condition, terms) = rules::formula(&source, &look_up)?;
        Ok(Self { source, condition, terms })
    }

    pub fn has_frames(&self) -> bool {
        self.terms.iter().any(|(term, _)| matches!(term, Term::Act(Act::Frame(_))))
    }

    pub fn running_tasks(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().filter_map(|(term, _)| if let Term::Running(task) = term { Some(*task) } else { None })
    }

    pub fn plan(&self, observer: &Observer<'_>) -> Result<Plan, Vec<Diagnostic>> {
        let acts = self.terms.iter().filter_map(|(term, _)| if let Term::Act(act) = term { Some(act) } else { None });
        let mut events = compliance::events(observer.subject, &acts.cloned().collect_vec()).into_iter();
        let mut assumptions = Vec::new();
        let meanings = self.terms.iter().map(|(term, word)| {
            let event = match term {
                Term::Ends(process) => return Ok((observer.ended(*process), observer.end(*process))),
                Term::Enabled(task) => return Ok((observer.enabled(*task), Some(observer.enabling(*task)))),
                Term::Running(task) => return Ok((observer.running(*task), Some(observer.beginning(*task)))),
                Term::Starts(process) => observer.start(&[*process]),
                Term::Completed(task) => observer.completion(*task),
                Term::Transfers { sends, process, messages } => {
                    observer.transfer(*sends, *process, messages).map_err(|fault| at(&self.source, word, fault))?
                }
                Term::Act(Act::Step(label)) if observer.subject.steps_named(label).is_empty() => {
                    let names = observer.index.tasks.iter().map(|task| &task.name).collect_vec();
                    return Err(at(&self.source, word, naming::unknown("step", label, &names)));
                }
                Term::Act(act) => {
                    let event = bounds(observer, act, events.next().unwrap_or_default());
                    let absent = format!("no step of the model does {act}, so it never happens");
                    assumptions.extend(event.possibly.moments().is_empty().then_some(absent));
                    event
                }
            };
            Ok((event.clone().now(), Some(event)))
        });
        let (meanings, mut faults): (Vec<Meaning>, Vec<_>) = meanings.partition_result();
        if !faults.is_empty() {
            return Err(faults);
        }

        let mut onset = |terms: &[usize]| {
            let events = terms.iter().filter_map(|&term| {
                faults.extend(meanings[term].1.is_none().then(|| self.lasting(term)));
                meanings[term].1.clone()
            });
            Bounds::any(&events.collect_vec())
        };
        let statement = self.condition.substitute(&mut |proposition, _| -> Formula<_> {
            match proposition {
                Proposition::Act(term) => meanings[*term].0.clone(),
                Proposition::Once { acts, since } => onset(acts).once_since(onset(since)),
                Proposition::Standing(_) => Formula::Const(false),
            }
        });
        if !faults.is_empty() {
            return Err(faults.into_iter().dedup().collect());
        }
        Ok(Plan {
            claims: vec![Claim::new(statement, "The formula does not hold.".to_owned())],
            success: "The formula holds.".to_owned(),
            assumptions: assumptions.into_iter().unique().collect(),
        })
    }

    fn lasting(&self, term: usize) -> Diagnostic {
        let fault = Diagnostic::new("the end of a pool cannot stand after 'once' or 'since'");
        at(
            &self.source,
            &self.terms[term].1,
            fault.with_help("ends(...) by itself stays true until the pool starts again"),
        )
    }
}

fn bounds(observer: &Observer<'_>, act: &Act, [surely, possibly]: [Event; 2]) -> Bounds<Event> {
    let machine = observer.subject.machine;
    let doubtful = possibly.moments().iter().filter(|moment| surely.moments().binary_search(moment).is_err());
    let steps = doubtful.filter_map(|moment| machine[moment.during].origin).map(|step| &machine[step]);
    let doubts = steps.map(|step| match &step.doubt {
        Some(doubt) => doubt.to_string(),
        None => format!("Does {} count as {act}?", step.name()),
    });
    Bounds { doubts: doubts.unique().collect(), surely, possibly }
}

/// `None` if the verb is none of `ATOMS`.
fn own_term(act: &WrittenAct, index: &Index, source: &Source) -> Option<Result<Term, Diagnostic>> {
    let &(verb, usage) = ATOMS.iter().find(|atom| atom.0.eq_ignore_ascii_case(&act.verb.text))?;
    let misused = || {
        source.error(act.verb.span.clone(), format!("{verb} takes other arguments")).with_help(format!("write {usage}"))
    };
    let arguments = act.arguments.iter().map(|argument| &argument.value).collect_vec();
    let name = |value: &WrittenValue| match value {
        WrittenValue::Quoted(word) | WrittenValue::Term(word) => Ok(word.clone()),
        _ => Err(misused()),
    };
    let process =
        |value| name(value).and_then(|word| index.process(&word.text).map_err(|fault| at(source, &word, fault)));
    let task = |value| {
        name(value).and_then(|word| index.task(&word.text, TaskKind::Action).map_err(|fault| at(source, &word, fault)))
    };
    let transfer = |process: Result<Option<usize>, Diagnostic>, message| {
        let (process, word) = (process?, name(message)?);
        let messages = index.messages(&word.text).map_err(|fault| at(source, &word, fault))?;
        Ok(Term::Transfers { sends: verb == "sends", process, messages })
    };
    Some(match (verb, &arguments[..]) {
        ("starts", [one]) => process(one).map(Term::Starts),
        ("ends", [one]) => process(one).map(Term::Ends),
        ("enabled", [one]) => task(one).map(Term::Enabled),
        ("running", [one]) => task(one).map(Term::Running),
        ("completed", [one]) => task(one).map(Term::Completed),
        ("sends" | "receives", [message] | [WrittenValue::Any, message]) => transfer(Ok(None), message),
        ("sends" | "receives", [party, message]) => transfer(process(party).map(Some), message),
        _ => Err(misused()),
    })
}

fn act(written: Written, word: &Word, dictionary: &LazyDictionary, source: &Source) -> Result<Act, Vec<Diagnostic>> {
    // With nothing but names in quotes, a verb that is nearly an atom is a slip, even if the dictionary knows it.
    if let Written::Frame(frame) = &written
        && frame.arguments.iter().all(|it| it.case.is_none() && matches!(it.value, WrittenValue::Quoted(_)))
        && let Some(atom) = nearest(&word.text, ATOMS.map(|atom| atom.0)).first()
        && frame.arguments.len() <= 2
    {
        let fault = source.error(word.span.clone(), format!("there is no atom '{}'", word.text));
        return Err(vec![fault.with_help(format!("did you mean '{atom}'? For a frame, name its cases"))]);
    }
    let act = written.look_up(dictionary, source)?;
    match act.variables().first() {
        None => Ok(act),
        Some(name) => {
            let fault = source.error(word.span.clone(), format!("a question cannot bind ?{name}"));
            Err(vec![fault.with_help("write _ or a term; for variables, put the formula in a rule, after 'holds'")])
        }
    }
}

/// The same fault, pointing at a word.
fn at(source: &Source, word: &Word, fault: Diagnostic) -> Diagnostic {
    Diagnostic { help: fault.help, ..source.error(word.span.clone(), fault.message) }
}
