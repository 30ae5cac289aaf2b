//! The list of who reads, writes and removes each variable.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::program::{Kind, Need, Program, Purpose, Site};
use crate::finding::{UseKind, VariableUse};

pub(super) fn rows(program: &Program) -> Vec<VariableUse> {
    let names = |fits: fn(&Kind) -> bool| -> FxHashSet<&str> {
        program.sites.iter().filter(|site| fits(&site.kind)).filter_map(|site| site.names.one()).collect()
    };
    let (read, written) = (names(|kind| matches!(kind, Kind::Read(_))), names(|kind| matches!(kind, Kind::Write(_))));
    let row = |site: &Site| {
        let (actor, variable) = (&program.actors[site.actor], site.names.one()?);
        let kind = match site.kind {
            // That is a bean, and this a counter that nobody cares about.
            Kind::Read(Need::Unlikely) if !written.contains(variable) => return None,
            Kind::Write(Purpose::Implied) if !read.contains(variable) => return None,
            Kind::Read(_) => UseKind::Read,
            Kind::Write(_) => UseKind::Write,
            Kind::Remove => UseKind::Remove,
            Kind::Present | Kind::Supply(..) => return None,
        };
        let (element, label, location) = (actor.id.clone(), actor.label.clone(), site.location.clone());
        let row = VariableUse { variable: variable.to_owned(), element, label, kind, location };
        actor.called_by.is_none().then_some((actor.rank, row))
    };
    let rows = program.sites.iter().filter_map(row).sorted_by(|a, b| (&a.1.variable, a.0).cmp(&(&b.1.variable, b.0)));
    let key = |row: &VariableUse| (row.variable.clone(), row.element.clone(), row.kind, row.location.clone());
    rows.map(|(_, row)| row).unique_by(key).collect()
}
