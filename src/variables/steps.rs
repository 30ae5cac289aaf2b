//! What each step of a machine does to variables, in the form in which rules ask about it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::program::{Actor, Kind, Names, Need, Program, Site, Supplier};
use crate::finding::UseKind;
use crate::language::{Execution, Touch};
use crate::machine::{Machine, StepKind};

/// One for each step of the machine, or none at all.
#[derive(Default)]
pub struct Executions(Vec<Execution>);

impl Executions {
    pub(super) fn of(machine: &Machine, program: &Program) -> Self {
        let branches = machine.steps.iter().enumerate().filter(|(_, step)| step.kind == StepKind::Branch);
        let branches = branches.map(|(at, step)| (&step.location, at)).into_group_map();
        // A flow without a step of its own counts for the node that it leaves.
        let steps_of = |actor: &Actor| branches.get(&actor.location).cloned().unwrap_or_else(|| vec![actor.rank]);
        let mut executions = vec![Execution::default(); machine.steps.len()];
        for actor in program.actors.iter().filter(|actor| !actor.properties.is_empty()) {
            steps_of(actor).into_iter().for_each(|step| executions[step].properties.extend(actor.properties.clone()));
        }
        let writes = program.sites.iter().filter(|site| matches!(site.kind, Kind::Write(_)));
        let written: FxHashSet<_> = writes.filter_map(|site| site.names.one()).collect();
        for (site, touch) in program.sites.iter().filter_map(|site| Some((site, touch(site, &written)?))) {
            steps_of(&program.actors[site.actor])
                .into_iter()
                .for_each(|step| executions[step].touches.push(touch.clone()));
        }
        Self(executions)
    }

    pub fn attach_to(self, machine: &mut Machine) {
        machine.steps.iter_mut().zip(self.0).for_each(|(step, execution)| step.wording.setting.execution = execution);
    }
}

fn touch(site: &Site, written: &FxHashSet<&str>) -> Option<Touch> {
    let (Names::One(name) | Names::StartingWith(name)) = &site.names;
    let is_whole_name = site.names.one().is_some();
    let kind = match site.kind {
        // That is a bean, and this a connector, which sees only what the model maps into it.
        Kind::Read(Need::Unlikely | Need::UnlessForeignBean) if !written.contains(name.as_str()) => return None,
        Kind::Read(_) if site.is_local && !is_whole_name => return None,
        Kind::Read(_) => UseKind::Read,
        Kind::Present | Kind::Supply(Supplier::Caller, _) => return None,
        Kind::Write(_) | Kind::Supply(..) => UseKind::Write,
        Kind::Remove => UseKind::Remove,
    };
    Some(Touch { kind, name: name.clone(), is_whole_name, location: site.location.clone() })
}
