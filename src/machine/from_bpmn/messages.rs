//! Sending and receiving. A channel counts its pending messages only if both its ends are in the model.

use super::assumptions::Assumed;
use super::builder::Builder;
use super::part::{Mark, Part};
use super::places::Site;
use super::plan::{Channel, ChannelId, UnitId};
use crate::machine::{PlaceId, PlaceKind};

impl Builder<'_> {
    /// A message on each outgoing channel.
    pub fn sending(&mut self, unit: UnitId) -> Part {
        let channels = self.plan[unit].sends.iter();
        channels.fold(Part::default(), |part, &channel| {
            part.give_all(self.channel_place(channel)).mark(Mark::Sends(channel))
        })
    }

    /// The ways in which the unit can get a message. There are none if it awaits none.
    pub fn receipts(&mut self, unit: UnitId) -> Vec<Part> {
        let channels = &self.plan[unit].receives;
        if channels.is_empty() && !self.plan[unit].node.messages_awaited().is_empty() {
            self.assume(Assumed::MessageFromEnvironment, unit);
            return vec![Part::outside()];
        }
        if channels.len() > 1 {
            self.assume(Assumed::AnyOneMessage, unit);
        }
        channels.iter().map(|&channel| self.receipt(unit, channel).mark(Mark::Receives(channel))).collect()
    }

    fn receipt(&mut self, unit: UnitId, channel: ChannelId) -> Part {
        let Some(place) = self.channel_place(channel) else {
            self.assume(Assumed::BlackBoxSends, unit);
            return Part::outside();
        };
        self.assume(Assumed::MessagesWait, unit);
        if self.plan[channel].flow.is_none() {
            self.assume(Assumed::PairedMessage, unit);
        }
        Part::taking(place)
    }

    fn channel_place(&mut self, channel: ChannelId) -> Option<PlaceId> {
        let Channel { flow, name, senders, receivers } = &self.plan[channel];
        let (&sender, _) = senders.first().zip(receivers.first())?;
        if self.channel_places[channel.index()].is_none() {
            let element = flow.map_or(*name, |flow| &flow.element.id);
            let place = self.add_place(element, PlaceKind::Message, self.beside(Site::Exit(sender)));
            self.channel_places[channel.index()] = Some(place);
        }
        self.channel_places[channel.index()]
    }
}

/// Alternatives of which one is needed, unless there are none.
pub(super) fn or_at_once(cues: Vec<Part>) -> Vec<Part> {
    if cues.is_empty() { vec![Part::default()] } else { cues }
}
