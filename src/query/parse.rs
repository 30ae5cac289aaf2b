//! From plain words to a `Question`.

use itertools::Itertools;
use pest::Parser;

use self::grammar::{Grammar, Rule as Syntax};
use super::{Happening, Processes, Question, Rule, Runs};
use crate::diagnostic::Diagnostic;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammars/query.pest"]
    pub struct Grammar;
}

impl Question {
    /// A text that is no ready-made question but looks like CTL is kept as a formula, to be read against a model.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim().trim_end_matches(|letter: char| letter.is_whitespace() || "?.!？".contains(letter));
        let words = text.split_whitespace().map(|word| format!("{word} ")).join("");
        let ready_made = Grammar::parse(Syntax::question, &words).ok().and_then(|parts| {
            let parts = parts.flatten().map(|part| (part.as_rule(), part.as_str().trim()));
            Parts(parts.collect()).question()
        });
        match ready_made {
            Some(question) => Ok(question),
            None if is_formula(&words) => Ok(Self::Formula { text: text.to_owned() }),
            None => Err(Diagnostic::new(format!("'{}' is not a question that can be answered", words.trim()))
                .with_help("use one of the ready-made forms, or write a CTL formula")),
        }
    }
}

fn is_formula(words: &str) -> bool {
    let first = words.split(' ').next().unwrap_or_default();
    let is_operator = matches!(first.as_bytes(), [b'A' | b'E', b'X' | b'F' | b'G']);
    let has_atom = words.contains(['(', '[']) || words.contains("step \"") || matches!(first, "true" | "false");
    (is_operator || has_atom) && Grammar::parse(Syntax::opener, words).is_err()
}

/// All that the grammar recognised, in order.
struct Parts<'t>(Vec<(Syntax, &'t str)>);

impl Parts<'_> {
    fn has(&self, wanted: Syntax) -> bool {
        self.0.iter().any(|part| part.0 == wanted)
    }

    fn names(&self) -> impl Iterator<Item = String> {
        use Syntax::{end_name, in_double, in_single, object, party, premise, subject};
        let is_name = |found| matches!(found, subject | premise | party | end_name | object | in_double | in_single);
        self.0.iter().filter(move |part| is_name(part.0)).map(|part| part.1.to_owned())
    }

    /// A bare "does" asks for the stronger answer, so that a yes never says more than was shown. For tokens that
    /// run on past an end, the stronger answer is a no.
    fn runs(&self) -> Runs {
        let says = |words: &[Syntax]| words.iter().any(|&one| self.has(one));
        let says_some = says(&[Syntax::some_run, Syntax::sometimes, Syntax::can])
            || (self.has(Syntax::runs_on) && !self.has(Syntax::must));
        if says_some && !says(&[Syntax::every_run, Syntax::always]) { Runs::Some } else { Runs::Every }
    }

    fn question(&self) -> Option<Question> {
        let (runs, name, last) = (self.runs(), self.names().next(), self.names().last());
        if self.has(Syntax::sequence) {
            return Some(Question::Follows { runs, first: name?, then: last? });
        }
        if let Some(rule) = self.rule() {
            return (!self.has(Syntax::any_process)).then_some(Question::Keeps { runs, process: name, rule });
        }
        let group = if self.has(Syntax::any_process) { Processes::Any } else { Processes::All };
        let processes = name.clone().map_or(group, Processes::Named);
        let party = name.clone().filter(|_| !self.has(Syntax::any_process));
        let happening = self.0.iter().find_map(|part| {
            Some(match part.0 {
                Syntax::runs_on => Happening::RunsOn(name.clone()),
                Syntax::starts => Happening::Starts(processes.clone()),
                Syntax::ends => Happening::Ends(processes.clone()),
                Syntax::enabled => Happening::Enabled(name.clone()?),
                Syntax::running => name.clone().map_or(Happening::Starts(processes.clone()), Happening::Running),
                Syntax::completed => name.clone().map_or(Happening::Ends(processes.clone()), Happening::Completed),
                Syntax::sent => Happening::Sends { process: None, message: name.clone()? },
                Syntax::received => Happening::Receives { process: None, message: name.clone()? },
                Syntax::sends => Happening::Sends { process: party.clone(), message: last.clone()? },
                Syntax::receives => Happening::Receives { process: party.clone(), message: last.clone()? },
                _ => return None,
            })
        })?;
        Some(Question::Happens { runs, happening })
    }

    fn rule(&self) -> Option<Rule> {
        self.0.iter().find_map(|part| match part.0 {
            Syntax::safe => Some(Rule::Safeness),
            Syntax::sound => Some(Rule::Soundness),
            Syntax::option_to_complete => Some(Rule::OptionToComplete),
            Syntax::ends if self.has(Syntax::can) && self.has(Syntax::always) => Some(Rule::OptionToComplete),
            Syntax::proper_completion => Some(Rule::ProperCompletion),
            Syntax::no_dead_activities => Some(Rule::NoDeadActivities),
            Syntax::no_unread_messages => Some(Rule::NoUnreadMessages),
            _ => None,
        })
    }
}
