//! Scripts in a model or beside it.

use super::index::{File, View};
use super::parse::{groovy, javascript};
use super::run::Run;
use super::{Effect, Script, Unknown};
use crate::diagnostic::Diagnostic;
use crate::source::Location;

const JAVASCRIPT: [&str; 6] = ["javascript", "js", "ecmascript", "nashorn", "graal.js", "rhino"];

pub fn read(view: View<'_>, language: &str, text: &str, start: &Location) -> Script {
    let unknown = |reason: String| Effect::Unknown(Unknown::anything(reason, start.clone()));
    let format = language.trim().to_lowercase();
    let (name, parsed) = match format.rsplit(['/', '-']).next().unwrap_or_default() {
        "groovy" => ("Groovy", groovy::parse(&text.replace("\r\n", " \n").replace('\r', "\n"))),
        format if JAVASCRIPT.contains(&format) => ("JavaScript", javascript::parse(text).map(|it| (it, Vec::new()))),
        _ => return Script { effect: unknown(tr!("scripts in '{language}' are not read", language)), fault: None },
    };
    match parsed {
        Ok((script, imports)) => {
            let file = File::script(text, start, imports, view.module);
            Script { effect: Run::new(view, &file, None).script(&script), fault: None }
        }
        Err(fault) => {
            let file = File::script(text, start, Vec::new(), view.module);
            let error = file
                .source()
                .error(fault.at..fault.at + 1, tr!("this is not {name}: {fault}", name, fault = fault.message));
            let fault = Diagnostic { location: Some(file.location(fault.at)), ..error };
            Script { effect: unknown(tr!("the script has a syntax error")), fault: Some(fault) }
        }
    }
}
