//! The acts that a diagram shows with message flows and links to data stores.

use std::sync::Arc;

use itertools::Itertools;

use super::nouns::bare;
use super::scene::Scene;
use super::sense::{Cases, Grounds, Mention, Mentions, Sense};
use super::steps::Act;
use crate::language::{Form, noun_phrase};
use crate::terms::dictionary::{Case, TermId, Trait};

impl Scene<'_> {
    /// Adds what is drawn to what the label says: receiving comes first, and sending last.
    pub fn add_drawn_acts(&self, acts: &mut Vec<Act>) {
        let setting = &self.wording.setting;
        let named = if acts.is_empty() { self.named_by_event() } else { Mentions::new() };
        let arrives = |it: &Arc<Mention>| it.is(TermId::DATA_BREACH) || it.is(TermId::DATA_SUBJECT_REQUEST);
        if !setting.senders.is_empty() || !setting.received.is_empty() || named.iter().any(arrives) {
            let source = (Case::Source, self.labelled_parties(&setting.senders));
            let mut objects: Mentions = self.labelled(&setting.received).into_iter().chain(named).collect();
            // "Request for erasure received" says what the request is for.
            if self.wording.form == Form::Event && objects.is_empty() && self.text.has_any(&["request"]) {
                objects = self.things(&[bare("request")], false);
                objects.extend(self.topics_in(&self.wording.text, &objects));
            }
            let act = self.drawn_act("get", tr!("an incoming message"), objects, source, acts);
            merge(acts, act, 0);
        }
        let erase = self.dictionary.class_called("erase");
        if !setting.stores.is_empty() && acts.iter().flat_map(|act| &act.senses).all(|it| Some(it.class) != erase) {
            // What goes into the customer database is customer data.
            let kept = self.labelled(&setting.stores).into_iter().filter(|it| it.is(TermId::PERSONAL_INFORMATION));
            let objects = self.labelled(&setting.writes).into_iter().chain(kept).collect();
            let target = (Case::Target, self.labelled_parties(&setting.stores));
            let act = self.drawn_act("store", tr!("a link to a data store"), objects, target, acts);
            merge(acts, act, acts.len());
        }
        if !setting.recipients.is_empty() || !setting.sent.is_empty() {
            let objects = self.labelled(if setting.sent.is_empty() { &setting.reads } else { &setting.sent });
            let target = (Case::Target, self.labelled_parties(&setting.recipients));
            let act = self.drawn_act("send", tr!("an outgoing message"), objects, target, acts);
            merge(acts, act, acts.len());
        }
    }

    /// An event may be named after what arrives: "Erasure request".
    fn named_by_event(&self) -> Mentions {
        let phrase = (self.wording.form == Form::Event).then(|| noun_phrase(&self.wording.text)).flatten();
        self.things(phrase.as_slice(), false)
    }

    /// What has no name of its own in the diagram is what the label speaks of.
    fn drawn_act(
        &self,
        verb: &str,
        drawing: String,
        objects: Mentions,
        end: (Case, Mentions),
        said: &[Act],
    ) -> Option<Act> {
        // What arrives with "Consent withdrawn" is no consent.
        let is_handled = |sense: &&Sense| verb != "get" || !self.dictionary.class(sense.class).has(Trait::Reply);
        let is_request =
            |act: &Act| act.senses.first().is_some_and(|it| Some(it.class) == self.dictionary.class_called("request"));
        // Nor does data arrive with "Partner requests data".
        if verb == "get" && objects.is_empty() && self.wording.form == Form::Event && said.iter().any(is_request) {
            return None;
        }
        let spoken_of = said
            .iter()
            .filter_map(|act| act.senses.first())
            .filter(is_handled)
            .flat_map(|it| it.cases[Case::Object].clone());
        let mut cases = Cases::default();
        cases[Case::Object] = if objects.is_empty() { spoken_of.collect() } else { objects };
        cases[end.0] = end.1;
        let grounds = Grounds::because(tr!("diagram: {drawing} is {verb}", drawing, verb));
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
