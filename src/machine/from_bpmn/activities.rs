//! Tasks, subprocesses and calls: starting, exchanging messages, repeating and finishing.

use super::assumptions::Assumed;
use super::builder::Builder;
use super::messages::or_at_once;
use super::part::{Part, product};
use super::places::{Area, Role, Site};
use super::plan::{Unit, UnitId};
use crate::bpmn::{Repeat, Trigger};
use crate::machine::{Guard, Phase, PlaceId};

impl Builder<'_> {
    pub fn activity(&mut self, unit: UnitId) {
        let (step, at_once) = (self.step(unit), [Part::default()]);
        let receipts = or_at_once(self.receipts(unit));
        let sending = self.sending(unit);
        let finishing = self.finishing(unit);
        let asking = self.may_ask_first(unit).then(|| sending.clone().give(self.place(unit, Role::Asked)));
        if self.is_split(unit) {
            let (to_start, to_finish) =
                if self.decides_on_arrival(unit) { (&*receipts, &at_once[..]) } else { (&at_once[..], &*receipts) };
            let (running, starts) = (self.place(unit, Role::Running), self.starts(unit, to_start));
            let opening = self.plan[unit].inner.map(|inner| self.open_subprocess(unit, inner)).unwrap_or_default();
            self.add_each(starts, &opening.give(running).phase(step, Phase::Start));
            let over = self.inside_is_over(unit).take(running);
            self.add_each(asking.clone(), &over);
            self.add_each(to_finish.to_vec(), &over.and(&sending).and(&finishing).phase(step, Phase::Finish));
        } else {
            let starts = self.starts(unit, &receipts);
            self.add_each(starts, &sending.and(&finishing).by(step));
            if let Some(asking) = asking.clone() {
                let starts = self.starts(unit, &at_once);
                self.add_each(starts, &asking.phase(step, Phase::Start));
            }
        }
        if asking.is_some() {
            self.assume(Assumed::SendAndReceive, unit);
            let asked = self.place(unit, Role::Asked);
            self.add_each(receipts, &finishing.take(asked).phase(step, Phase::Finish));
        }
        if self.repeat(unit) == Repeat::ZeroOrMore && !self.decides_on_arrival(unit) {
            let (skips, between) = (self.first_starts(unit, &at_once), self.place(unit, Role::Between));
            self.add_each(skips, &Part::giving(between));
        }
    }

    fn inside_is_over(&mut self, unit: UnitId) -> Part {
        match self.plan[unit].inner {
            Some(_) if self.plan.announces_end(unit) => Part::taking(self.place(unit, Role::Over)),
            Some(inner) => Part::default().when(self.vacant(Area::Contents(inner))),
            None => Part::default(),
        }
    }

    /// The places of which one holds a token from the activity's start until it leaves.
    pub fn states(&mut self, unit: UnitId) -> Vec<PlaceId> {
        let roles = [(Role::Running, true), (Role::Asked, self.may_ask_first(unit)), (Role::Between, self.loops(unit))];
        roles.into_iter().filter(|&(_, is_used)| is_used).map(|(role, _)| self.place(unit, role)).collect()
    }

    /// Holds until the last token inside is gone, though the move that finishes the activity comes later.
    pub fn still_runs(&mut self, unit: UnitId) -> Guard {
        let goes_on = self.plan.is_ad_hoc(unit) || self.loops(unit) || !self.plan[unit].receives.is_empty();
        let inner = self.plan[unit].inner.filter(|_| !goes_on);
        inner.map(|inner| Guard::Occupied(self.zone(Area::Contents(inner)))).unwrap_or_default()
    }

    /// Whether something can happen between its start and its finish.
    fn is_split(&self, unit: UnitId) -> bool {
        let can_fire = |&boundary: &UnitId| !self.plan[boundary].node.catches(Trigger::Compensation);
        self.plan[unit].inner.is_some()
            || self.plan[unit].boundaries.iter().any(can_fire)
            || self.fallible.contains(&unit)
    }

    /// An activity that both sends and receives may be the one that asks, or the one that answers.
    fn may_ask_first(&self, unit: UnitId) -> bool {
        let it = &self.plan[unit];
        let awaits = !it.receives.is_empty() || !it.node.messages_awaited().is_empty();
        let is_heard = it.sends.iter().any(|&channel| !self.plan[channel].receivers.is_empty());
        awaits && is_heard && !self.decides_on_arrival(unit)
    }

    fn repeat(&self, unit: UnitId) -> Repeat {
        let Unit { node, inner, sends, receives, .. } = &self.plan[unit];
        match node.activity().filter(|_| !node.is_event_subprocess()).map_or(Repeat::Once, |activity| activity.repeat) {
            Repeat::OnceOrMore | Repeat::Parallel if self.conventions.skip_loops => Repeat::ZeroOrMore,
            // The instances of a task that exchanges no message cannot be told from rounds.
            Repeat::Parallel if inner.is_none() && sends.is_empty() && receives.is_empty() => Repeat::OnceOrMore,
            drawn => drawn,
        }
    }

    fn loops(&self, unit: UnitId) -> bool {
        matches!(self.repeat(unit), Repeat::OnceOrMore | Repeat::ZeroOrMore)
    }

    fn starts(&mut self, unit: UnitId, cues: &[Part]) -> Vec<Part> {
        let mut starts = self.first_starts(unit, cues);
        if self.loops(unit) {
            starts.extend(product(&[Part::taking(self.place(unit, Role::Between))], cues));
        }
        starts
    }

    fn first_starts(&mut self, unit: UnitId, cues: &[Part]) -> Vec<Part> {
        let mut arrivals = self.arrivals(unit, cues);
        if self.plan[unit].node.is_event_subprocess() {
            arrivals.extend(self.set_off(unit));
        }
        let mut entering = Part::default().give_all(self.armed_flags(&self.plan[unit].boundaries));
        if self.plan.may_be_reentered(unit) {
            entering = entering.when(self.vacant(Area::Sites(vec![Site::Body(unit)])));
        }
        arrivals.into_iter().map(|arrival| arrival.and(&entering)).collect()
    }

    /// What follows one round of the activity.
    fn finishing(&mut self, unit: UnitId) -> Part {
        let leaving = self.leaving(unit).and(&self.disarming(unit));
        match self.repeat(unit) {
            Repeat::OnceOrMore => self.assume(Assumed::AtLeastOneRound, unit),
            Repeat::Parallel => self.assume(Assumed::OneRepresentative, unit),
            Repeat::Once | Repeat::ZeroOrMore => {}
        }
        let completion = self.completion(unit);
        if !self.loops(unit) {
            return leaving.and(&completion);
        }
        let between = self.place(unit, Role::Between);
        self.add(leaving.take(between));
        completion.give(between)
    }
}
