//! What the accesses to one variable meet.

use std::collections::BTreeMap;

use super::program::{Program, SiteId, Supplier};
use crate::machine::MoveId;

/// A run of the machine that ends with the move in question.
pub(super) type Run = Vec<MoveId>;

/// What was seen on all runs. While the search goes on, `W` is a place in it rather than a run.
#[derive(Clone)]
pub(super) struct Seen<W = Run> {
    /// For the reads and removals that some run comes to.
    pub met: BTreeMap<SiteId, Met<W>>,
    /// For the writes that some run comes to.
    pub written: BTreeMap<SiteId, Written<W>>,
    /// Two accesses that can come in either order, the first of them a change.
    pub races: BTreeMap<(SiteId, SiteId), W>,
}

#[derive(Clone)]
pub(super) struct Met<W> {
    pub is_set: bool,
    /// With the cause, as in `Found::Unset`.
    pub unset: Option<(Option<SiteId>, W)>,
    /// As `unset`, where nobody but an unseen starter can have set it.
    pub left_to_starter: Option<(Option<SiteId>, W)>,
    pub open: Option<(SiteId, Supplier)>,
}

#[derive(Clone)]
pub(super) struct Written<W> {
    pub is_used: bool,
    pub lost_to: Option<(SiteId, W)>,
    /// Parallel instances of an activity all make it, to one variable.
    pub is_shared: bool,
}

impl<W> Default for Seen<W> {
    fn default() -> Self {
        Self { met: BTreeMap::new(), written: BTreeMap::new(), races: BTreeMap::new() }
    }
}

impl<W> Seen<W> {
    pub fn met(&mut self, site: SiteId) -> &mut Met<W> {
        self.met.entry(site).or_insert(Met { is_set: false, unset: None, left_to_starter: None, open: None })
    }

    pub fn written(&mut self, site: SiteId) -> &mut Written<W> {
        self.written.entry(site).or_insert(Written { is_used: false, lost_to: None, is_shared: false })
    }
}

impl Seen {
    /// Adds what another search saw. Where both have a run, the earlier stays.
    pub fn merged(mut self, other: Self) -> Self {
        for (site, new) in other.met {
            let known = self.met(site);
            known.is_set |= new.is_set;
            known.unset = known.unset.take().or(new.unset);
            known.left_to_starter = known.left_to_starter.take().or(new.left_to_starter);
            known.open = known.open.or(new.open);
        }
        for (site, new) in other.written {
            let known = self.written(site);
            known.is_used |= new.is_used;
            known.is_shared |= new.is_shared;
            known.lost_to = known.lost_to.take().or(new.lost_to);
        }
        for (pair, run) in other.races {
            self.races.entry(pair).or_insert(run);
        }
        self
    }

    /// Whether a finding that shows a run could come of it.
    pub fn has_fault(&self, program: &Program) -> bool {
        let lacks = |(&site, met): (&SiteId, &Met<Run>)| {
            program.sites[site].can_be_at_fault() && (met.unset.is_some() || met.left_to_starter.is_some())
        };
        let is_lost = |written: &Written<Run>| !written.is_used && written.lost_to.is_some();
        !self.races.is_empty() || self.met.iter().any(lacks) || self.written.values().any(is_lost)
    }

    /// For an estimate: only the faults that some real runs bear out, and whatever else may make them good.
    pub fn at_best(&self, real: &Self) -> Self {
        let mut best = Self { races: real.races.clone(), ..self.clone() };
        for (site, met) in &mut best.met {
            let real = real.met.get(site).cloned();
            (met.unset, met.left_to_starter) = real.map(|it| (it.unset, it.left_to_starter)).unwrap_or_default();
        }
        for (site, written) in &mut best.written {
            written.lost_to = real.written.get(site).and_then(|real| real.lost_to.clone());
        }
        best
    }

    /// For an estimate: all its faults, with a read that may lack its value given one only where a real run does so.
    pub fn at_worst(mut self, real: &Self) -> Self {
        for (site, met) in self.met.iter_mut().filter(|(_, met)| met.unset.is_some()) {
            (met.is_set, met.open) = real.met.get(site).map(|real| (real.is_set, real.open)).unwrap_or_default();
        }
        self
    }
}
