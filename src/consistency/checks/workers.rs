//! Whether topics and job types meet their handlers, and those get the variables that they read.

use itertools::Itertools;

use super::{advice, slip_for};
use crate::code::{Lookup, Operation};
use crate::consistency::{Application, Check, Faults, Level, Options, Wildcards};
use crate::diagnostic::Diagnostic;

pub struct Workers {
    /// Topics and job types.
    elsewhere: Wildcards,
}

impl Check for Workers {
    const NAME: &str = "consistency/worker";
    const LEVEL: Level = Level::Warning;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self { elsewhere: options.take_or_default("elsewhere")? })
    }

    fn demand() -> Option<String> {
        Some(tr!("Every topic and job type has a handler, and every handler has a task."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let own = application.code().workers().iter().filter(|worker| !worker.in_test);
        let own = own.filter_map(|worker| Some((worker.name.as_deref()?, worker))).collect_vec();
        for usage in application.usages() {
            let Some((name, handlers)) = usage.workers(application) else { continue };
            match handlers {
                _ if application.is_elsewhere(name, &self.elsewhere) => {}
                Lookup::Found(workers) => {
                    let reasons: Option<Vec<_>> = workers.iter().map(|it| Some((it.hindrance.as_ref()?, it))).collect();
                    if let Some((reason, worker)) = reasons.iter().flatten().next() {
                        let problem =
                            tr!("waits for a worker for \"{name}\", which never runs: {reason}", name, reason);
                        usage.fault(faults, problem).about(name).at(&worker.location);
                    }
                }
                Lookup::Unknown(reason) => faults.unresolved(name, &usage.part.location(), reason),
                // Workers are often a program of their own, in any language.
                Lookup::Missing if own.is_empty() => {
                    faults.unresolved(name, &usage.part.location(), tr!("the module has no workers of its own"));
                }
                Lookup::Missing => {
                    let advice = advice(slip_for(name, own.iter().map(|(name, _)| *name)));
                    let problem =
                        tr!("waits for a worker for \"{name}\", and the sources have none; {advice}", name, advice);
                    usage.fault(faults, problem).about(name);
                }
            }
        }
        let Some(process) = application.parts().next().filter(|_| !own.is_empty()) else { return };
        let module = application.module();
        let is_idle = |name: &str| {
            !(module.jobs.may_hold(name)
                || application.is_elsewhere(name, &self.elsewhere)
                || application.is_named_elsewhere(name))
        };
        for (name, worker) in own.iter().filter(|(name, _)| module.is_first(application.document) && is_idle(name)) {
            let advice = advice(slip_for(name, module.jobs.iter()));
            let sentence = tr!("a worker handles \"{name}\", and no model has such a task; {advice}", name, advice);
            faults.state(process, sentence).about(name).at(&worker.location);
        }
    }
}

pub struct NotFetched;

impl Check for NotFetched {
    const NAME: &str = "consistency/not-fetched";
    const LEVEL: Level = Level::Violation;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("A worker reads only the variables that it fetches."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for usage in application.usages() {
            let workers = usage.workers(application).and_then(|(_, workers)| workers.found());
            for worker in workers.into_iter().flatten().filter(|worker| !worker.in_test) {
                let Some(fetched) = &worker.fetched else { continue };
                let reads = worker
                    .effect
                    .accesses()
                    .filter(|it| matches!(it.operation, Operation::Read { .. } | Operation::Test));
                for read in reads.filter(|read| !fetched.contains(&read.name)).unique_by(|read| &read.name) {
                    let problem = tr!(
                        "has a worker that reads \"{name}\" but does not fetch it; add it to the variables to fetch",
                        name = read.name
                    );
                    usage.fault(faults, problem).variable(&read.name).at(&read.location);
                }
            }
        }
    }
}
