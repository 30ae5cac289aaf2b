//! Which moves matter to which variable.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::program::{Action, Kind, Names, Program, Purpose, ScopeId, Site, SiteId, Supplier};
use crate::machine::MoveId;

/// The moves by what their programs contain.
#[derive(Default)]
pub(super) struct Index<'p> {
    named: BTreeMap<&'p str, Vec<(MoveId, SiteId, &'p Site)>>,
    unnamed: Vec<(MoveId, SiteId, &'p Site)>,
    clears: FxHashMap<ScopeId, Vec<MoveId>>,
    waits: Vec<MoveId>,
    passes: Vec<MoveId>,
    /// The scopes that may come to hold any variable.
    holders: Vec<ScopeId>,
}

/// The moves that matter to one variable. One move may stand in several lists.
#[derive(Default)]
pub(super) struct Moves {
    pub changing: Vec<MoveId>,
    pub reading: Vec<MoveId>,
    /// Code or people that may read or set anything.
    pub unseen: Vec<MoveId>,
    /// Those of `unseen` that may set the variable.
    pub supplying: Vec<(MoveId, SiteId)>,
}

impl<'p> Index<'p> {
    pub fn of(program: &'p Program) -> Self {
        let mut index = Self::default();
        index.holders.extend((0..program.scopes.len()).filter(|&scope| program.scopes[scope].parent.is_none()));
        for (id, blocks) in (0..).map(MoveId::new).zip(&program.moves) {
            for &block in blocks {
                program.blocks[block].for_each_leaf(&mut |leaf| index.add(program, id, leaf));
            }
        }
        index
    }

    fn add(&mut self, program: &'p Program, id: MoveId, leaf: &Action) {
        match *leaf {
            Action::Do(at) | Action::Perhaps { write: at, .. } => {
                let site = &program.sites[at];
                match &site.names {
                    Names::One(name) => self.named.entry(name).or_default().push((id, at, site)),
                    Names::StartingWith(_) => self.unnamed.push((id, at, site)),
                }
            }
            Action::Clear(scope) => self.clears.entry(scope).or_default().push(id),
            Action::Wait => self.waits.push(id),
            Action::PassIn { .. } => self.passes.push(id),
            Action::PassOut { to, only_local, .. } => {
                self.passes.push(id);
                self.holders.extend(only_local.then_some(to));
            }
            _ => {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty()
    }

    /// Those about which there could be a finding.
    pub fn variables(&self) -> Vec<&'p str> {
        let worthwhile = self.named.iter().filter(|(_, sites)| sites.iter().any(|(_, _, site)| site.can_be_at_fault()));
        worthwhile.map(|(&variable, _)| variable).collect()
    }

    pub fn moves(&self, variable: &str) -> Moves {
        let mut moves = Moves { changing: self.passes.clone(), ..Moves::default() };
        let clears = |scope| self.clears.get(&scope).into_iter().flatten();
        moves.changing.extend(self.holders.iter().copied().flat_map(clears));
        let unnamed = self.unnamed.iter().filter(|(_, _, site)| site.names.include(variable));
        for &(id, at, site) in self.named.get(variable).into_iter().flatten().chain(unnamed) {
            let is_read = matches!(site.kind, Kind::Read(_));
            let is_start = matches!(site.kind, Kind::Supply(Supplier::Starter | Supplier::Caller, _));
            let is_unseen = site.names.one().is_none() && !is_start && site.kind != Kind::Remove;
            let list = match (is_unseen, is_read) {
                (true, _) => &mut moves.unseen,
                (false, true) => &mut moves.reading,
                (false, false) => &mut moves.changing,
            };
            list.push(id);
            list.extend(clears(site.scope).filter(|_| site.is_local && !is_read));
            if site.kind == Kind::Write(Purpose::Transient) {
                list.extend(&self.waits);
            }
            moves.supplying.extend((is_unseen && !is_read).then_some((id, at)));
        }
        moves
    }
}
