//! The acts that a diagram shows with message flows and links to data stores.

use itertools::Itertools;

use super::scene::Scene;
use super::sense::{Cases, Grounds, Mentions, Sense};
use super::steps::Act;
use crate::terms::dictionary::{Case, TermId};

impl Scene<'_> {
    /// Adds what is drawn to what the label says: receiving comes first, and sending last.
    pub fn add_drawn_acts(&self, acts: &mut Vec<Act>) {
        let setting = &self.wording.setting;
        if !setting.senders.is_empty() || !setting.received.is_empty() {
            let source = (Case::Source, self.labelled_parties(&setting.senders));
            let act = self.drawn_act("get", "an incoming message", self.labelled(&setting.received), source, acts);
            merge(acts, act, 0);
        }
        let erase = self.dictionary.class_called("erase");
        if !setting.stores.is_empty() && acts.iter().flat_map(|act| &act.senses).all(|it| Some(it.class) != erase) {
            // What goes into the customer database is customer data.
            let kept = self.labelled(&setting.stores).into_iter().filter(|it| it.is(TermId::PERSONAL_INFORMATION));
            let objects = self.labelled(&setting.writes).into_iter().chain(kept).collect();
            let target = (Case::Target, self.labelled_parties(&setting.stores));
            let act = self.drawn_act("store", "a link to a data store", objects, target, acts);
            merge(acts, act, acts.len());
        }
        if !setting.recipients.is_empty() || !setting.sent.is_empty() {
            let objects = self.labelled(if setting.sent.is_empty() { &setting.reads } else { &setting.sent });
            let target = (Case::Target, self.labelled_parties(&setting.recipients));
            let act = self.drawn_act("send", "an outgoing message", objects, target, acts);
            merge(acts, act, acts.len());
        }
    }

    /// What has no name of its own in the diagram is what the label speaks of.
    fn drawn_act(
        &self,
        verb: &str,
        drawing: &str,
        objects: Mentions,
        end: (Case, Mentions),
        said: &[Act],
    ) -> Option<Act> {
        let spoken_of = said.iter().filter_map(|act| act.senses.first()).flat_map(|it| it.cases[Case::Object].clone());
        let mut cases = Cases::default();
        cases[Case::Object] = if objects.is_empty() { spoken_of.collect() } else { objects };
        cases[end.0] = end.1;
        let grounds = Grounds::because(format!("diagram: {drawing} is {verb}"));
        self.act(vec![Sense { class: self.dictionary.class_called(verb)?, cases, grounds }])
    }

    fn labelled(&self, labels: &[String]) -> Mentions {
        let phrases = labels.iter().filter_map(|label| self.world.survey.labels.get(label));
        let mut things: Mentions = phrases.flat_map(|it| self.things(std::slice::from_ref(it), false)).collect();
        things.extend(labels.iter().flat_map(|label| self.topics_in(label, &things)).collect_vec());
        things
    }
}

/// A transfer that is both written and drawn happens once.
fn merge(acts: &mut Vec<Act>, drawn: Option<Act>, position: usize) {
    let Some(drawn) = drawn else { return };
    let actors = |sense: &Sense| sense.cases[Case::Actor].iter().map(|actor| actor.entity()).collect_vec();
    let is_drawn = |said: &Sense| drawn.senses.iter().any(|it| it.class == said.class && actors(it) == actors(said));
    match acts.iter_mut().find(|act| act.senses.iter().any(is_drawn)) {
        Some(act) => act.senses.extend(drawn.senses),
        None => acts.insert(position, drawn),
    }
}
