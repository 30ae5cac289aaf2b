//! Whether the processes, decisions, forms, scripts and messages that a model or its code names exist.
//!
//! Any application can deploy to a shared engine. So what is not in the project is only certainly missing if it has
//! to be there, or if its name is a slip for one that is there and unused.

use std::ffi::OsStr;
use std::path::Path;

use itertools::Itertools;

use super::{advice, slip_for};
use crate::code::{Lookup, RequestKind};
use crate::consistency::module::Names;
use crate::consistency::{Application, Check, Faults, Level, Options, Part, Wildcards};
use crate::diagnostic::Diagnostic;
use crate::engine::{Decision, Engine, Expression, FormReference, Implementation};

pub struct References {
    /// Ids, names and paths.
    elsewhere: Wildcards,
}

#[derive(Clone, Copy)]
enum Sort {
    Process,
    Decision,
    Form,
    /// A form or script by its path.
    File,
}

impl Check for References {
    const NAME: &str = "consistency/references";
    const LEVEL: Level = Level::Violation;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self { elsewhere: options.take_or_default("elsewhere")? })
    }

    fn demand() -> Option<String> {
        Some(tr!("Every process, decision, form, script and message that is named exists."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for part in application.parts() {
            for (sort, reference) in references(part) {
                let Some(name) = reference.fixed().filter(|name| !application.is_elsewhere(name, &self.elsewhere))
                else {
                    continue;
                };
                match (sort, look_up(application, part, sort, reference)) {
                    (Sort::Process, _) if name.is_empty() => {
                        _ = faults.add(part, tr!("calls no process; fill in its id"))
                    }
                    _ if name.is_empty() => {}
                    (_, Lookup::Found(())) => {}
                    (_, Lookup::Unknown(reason)) => faults.unresolved(name, &reference.location, reason),
                    (_, Lookup::Missing) => missing(application, part, sort, reference, faults),
                }
            }
        }
        self.requests(application, faults);
    }
}

fn references<'p>(part: &Part<'p>) -> impl Iterator<Item = (Sort, &'p Expression)> {
    let told = part.instructions;
    let process = told.call.iter().flat_map(|call| &call.process).map(|id| (Sort::Process, id));
    let decision = told.implementation.iter().filter_map(|it| match it {
        Implementation::Decision(id) => Some((Sort::Decision, id)),
        _ => None,
    });
    let form = told.form.iter().filter_map(|form| match form {
        FormReference::Id(id) => Some((Sort::Form, id)),
        FormReference::Key(key) => Some((Sort::File, key)),
        FormReference::Inline(_) => None,
    });
    let scripts = told.scripts().flat_map(|script| &script.resource).map(|path| (Sort::File, path));
    process.chain(decision).chain(form).chain(scripts)
}

fn look_up(application: &Application<'_>, part: &Part<'_>, sort: Sort, reference: &Expression) -> Lookup<()> {
    let (deployment, name) = (application.deployment, reference.text.as_str());
    let found = match (sort, &part.instructions.form) {
        (Sort::Process, _) if application.callees.find(application.document, name).is_some() => Lookup::Found(()),
        (Sort::Process, _) if application.module().processes.may_hold(name) => Lookup::Found(()),
        (Sort::Process, _) => Lookup::Missing,
        (Sort::Decision, _) => deployment.decision(name).map(drop),
        (_, Some(form @ (FormReference::Id(own) | FormReference::Key(own)))) if std::ptr::eq(own, reference) => {
            match deployment.form(form) {
                // Without its form engine, Flowable takes a form key for the application's own business.
                Lookup::Missing if application.engine == Engine::Flowable && deployment.forms().is_empty() => {
                    Lookup::Unknown(tr!("the module has no forms of its own"))
                }
                other => other.map(drop),
            }
        }
        _ => deployment.script_file(reference).map(drop),
    };
    match found {
        Lookup::Missing if !application.code().has_sources() => {
            Lookup::Unknown(tr!("the model is not part of a project with sources"))
        }
        other => other,
    }
}

fn missing(application: &Application<'_>, part: &Part<'_>, sort: Sort, reference: &Expression, faults: &mut Faults) {
    let (deployment, name) = (application.deployment, reference.text.as_str());
    let known = match sort {
        Sort::Process => application.module().processes.iter().map(str::to_owned).collect(),
        Sort::Decision => deployment.decisions().iter().map(|decision| decision.id.clone()).collect(),
        Sort::Form => deployment.forms().iter().map(|form| form.id.clone()).collect(),
        Sort::File => Vec::new(),
    };
    let is_used = |other: &str| application.document.source.text().contains(&format!("\"{other}\""));
    // People take the name of a DMN file for the id of its decision.
    let is_named_after = |decision: &&Decision| {
        let file = Path::new(&*decision.location.file).file_stem().and_then(OsStr::to_str).unwrap_or_default();
        matches!(sort, Sort::Decision) && (file == name || slip_for(name, [file]).is_some())
    };
    let by_file = || Some(deployment.decisions().iter().find(is_named_after)?.id.as_str());
    let meant = slip_for(name, known.iter().map(String::as_str)).or_else(by_file);
    let advice = advice(meant);
    let problem = match sort {
        Sort::Process => tr!("calls the process \"{name}\", which is not in the project; {advice}", name, advice),
        Sort::Decision => tr!("uses the decision \"{name}\", which is not in the project; {advice}", name, advice),
        Sort::Form => tr!("shows the form \"{name}\", which is not in the project; {advice}", name, advice),
        Sort::File => tr!("needs the file \"{name}\", which is not in the project; {advice}", name, advice),
    };
    let has_to_be_there = matches!(sort, Sort::File) || part.instructions.is_bound_to_deployment;
    let is_certain = has_to_be_there || meant.is_some_and(|meant| !is_used(meant));
    faults.add(part, problem).about(name).at(&reference.location).certain(is_certain);
}

impl References {
    /// What the module's code starts, sends and evaluates.
    fn requests(&self, application: &Application<'_>, faults: &mut Faults) {
        let requests = application.code().requests().iter().filter(|request| !request.in_test);
        let named = requests.filter_map(|request| Some((request.name.as_deref()?, request))).collect_vec();
        let Some(process) = application.parts().next().filter(|_| !named.is_empty()) else { return };
        let module = application.module();
        for (name, request) in named.into_iter().filter(|_| module.is_first(application.document)) {
            let unknown =
                |names: &Names| (!names.may_hold(name)).then(|| slip_for(name, names.iter()).map(str::to_owned));
            let meant = match request.kind {
                RequestKind::Start => unknown(&module.processes),
                RequestKind::Message => unknown(&module.messages),
                RequestKind::Signal => unknown(&module.signals),
                RequestKind::Decision => matches!(application.deployment.decision(name), Lookup::Missing).then(|| {
                    slip_for(name, application.deployment.decisions().iter().map(|it| it.id.as_str()))
                        .map(str::to_owned)
                }),
                RequestKind::Complete | RequestKind::Variables => None,
            };
            let Some(meant) = meant
                .filter(|_| !application.is_elsewhere(name, &self.elsewhere) && !application.is_named_elsewhere(name))
            else {
                continue;
            };
            let advice = advice(meant.as_deref());
            let sentence = match request.kind {
                RequestKind::Start => {
                    tr!("the code starts the process \"{name}\", which is not in the project; {advice}", name, advice)
                }
                RequestKind::Decision => tr!(
                    "the code evaluates the decision \"{name}\", which is not in the project; {advice}",
                    name,
                    advice
                ),
                _ => tr!("the code sends \"{name}\", which no model waits for; {advice}", name, advice),
            };
            let is_certain = meant
                .is_some_and(|meant| application.code().requests_for(request.kind, &meant).iter().all(|it| it.in_test));
            faults.state(process, sentence).about(name).at(&request.location).certain(is_certain);
        }
    }
}
