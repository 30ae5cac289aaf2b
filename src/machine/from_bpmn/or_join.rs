//! The inclusive join: it waits while some token can reach an empty entry and no marked one.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::assumptions::Assumed;
use super::builder::Builder;
use super::part::{Part, all, not};
use super::places::{Area, Site};
use super::plan::UnitId;
use crate::bpmn::Trigger;
use crate::machine::{Guard, PlaceId, ZoneId};

/// Up to this many entries, each subset gets a move of its own.
const MOST_ENUMERATED: usize = 3;

/// Some of a join's entries, by position.
type Entries = BTreeSet<usize>;

impl Builder<'_> {
    pub fn or_join(&mut self, join: UnitId) {
        self.assume(Assumed::OrJoin, join);
        let entries = self.edge_places(&self.plan[join].ins);
        let firing = self.leaving(join).by(self.step(join));
        // A token that can reach every entry can reach a marked one, and so never holds the join up.
        let mut by_reach = BTreeMap::<Entries, Vec<Site>>::new();
        for (site, reach) in self.reach(join).into_iter().filter(|(_, reach)| reach.len() < entries.len()) {
            by_reach.entry(reach).or_default().push(site);
        }
        let groups = by_reach.into_iter().map(|(reach, mut sites)| {
            sites.sort_unstable();
            (reach, self.zone(Area::Sites(sites)))
        });
        let groups: Vec<_> = groups.collect();
        if entries.len() > MOST_ENUMERATED {
            return self.latched_join(join, &entries, &groups, firing);
        }
        for marked in (0..entries.len()).powerset().skip(1) {
            let awaited = groups.iter().filter(|(reach, _)| marked.iter().all(|entry| !reach.contains(entry)));
            let firing = firing.clone().when(all(awaited.map(|&(_, zone)| Guard::empty(zone))));
            self.add(marked.iter().map(|&entry| entries[entry]).fold(firing, Part::take));
        }
    }

    /// Each entry passes one token to a latch, so that a single move can take one from each by clearing the latches.
    /// A token that is not latched yet counts as on its way.
    fn latched_join(&mut self, join: UnitId, entries: &[PlaceId], groups: &[(Entries, ZoneId)], firing: Part) {
        let (mut latches, mut is_marked) = (Vec::new(), Vec::new());
        for (&entry, &edge) in entries.iter().zip(&self.plan[join].ins) {
            let latch = self.hidden_place(join, self.home(Site::Edge(edge)));
            let marked = self.marked(latch);
            self.add(Part::taking(entry).when(not(marked.clone())).give(latch));
            latches.push(latch);
            is_marked.push(marked);
        }
        let none_awaited = groups.iter().map(|(reach, zone)| {
            Guard::Any(reach.iter().map(|&entry| is_marked[entry].clone()).chain([Guard::empty(*zone)]).collect())
        });
        let latches = self.zone(Area::Places(latches));
        self.add(firing.when(Guard::Occupied(latches)).when(all(none_awaited)).clear([latches]));
    }

    /// The entries that a token can reach from each site without passing the join. Sites that reach all may be missing.
    fn reach(&self, join: UnitId) -> FxHashMap<Site, Entries> {
        let entries = &self.plan[join].ins;
        let seeds = entries.iter().enumerate().map(|(at, &edge)| (Site::Edge(edge), Entries::from([at])));
        let mut reach: FxHashMap<_, _> = seeds.collect();
        let mut pending: BTreeSet<_> = reach.keys().map(|&site| (self.rank(site), site)).collect();
        let mut may_stop_early = true;
        while let Some((_, site)) = pending.pop_last() {
            let reached = reach[&site].clone();
            // At the split that opens a closed block, all that lies further back reaches every entry.
            if pending.is_empty() && reached.len() == entries.len() && std::mem::take(&mut may_stop_early) {
                let stays_inside = |next| next == Site::Entry(join) || (next != site && reach.contains_key(&next));
                if reach.keys().all(|&inner| inner == site || self.sites_after(inner).into_iter().all(stays_inside)) {
                    break;
                }
            }
            for earlier in self.sites_before(site).into_iter().filter(|&earlier| earlier != Site::Body(join)) {
                let known = reach.entry(earlier).or_default();
                if !reached.is_subset(known) {
                    known.extend(&reached);
                    pending.insert((self.rank(earlier), earlier));
                }
            }
        }
        reach
    }

    fn sites_before(&self, site: Site) -> Vec<Site> {
        match site {
            Site::Edge(edge) => self.plan[edge].source.map(Site::Exit).into_iter().collect(),
            Site::Exit(unit) => vec![Site::Body(unit)],
            Site::Body(unit) => vec![Site::Entry(unit)],
            Site::Entry(unit) => {
                let host = self.plan[unit].host.filter(|_| !self.plan[unit].node.catches(Trigger::Compensation));
                self.plan[unit].ins.iter().copied().map(Site::Edge).chain(host.map(Site::Body)).collect()
            }
        }
    }

    fn sites_after(&self, site: Site) -> Vec<Site> {
        match site {
            Site::Edge(edge) => self.plan[edge].target.map(Site::Entry).into_iter().collect(),
            Site::Entry(unit) => vec![Site::Body(unit)],
            Site::Body(unit) => {
                self.plan[unit].boundaries.iter().copied().map(Site::Entry).chain([Site::Exit(unit)]).collect()
            }
            Site::Exit(unit) => self.plan[unit].outs.iter().copied().map(Site::Edge).collect(),
        }
    }
}
