//! What a step comes to as a whole, however its clauses are built: "She wants everything about her wiped".
//!
//! A step with the cues of a `gist` performs `convey gist`, whose rewrites say which acts that amounts to, and for whom.

use std::sync::Arc;

use itertools::Itertools;

use super::nouns::bare;
use super::scene::{Scene, quote};
use super::sense::{Cases, Grounds, Mention, Mentions, Origin, Sense};
use super::sides::PERSON_PRONOUNS;
use super::steps::{Act, Step};
use super::text::Text;
use crate::language::{Form, yes_or_no};
use crate::terms::dictionary::{Case, TermId, Trait};

/// A precondition with one of these tells what could be done, and not what has been.
const POSSIBILITY: [&str; 4] = ["can", "may", "could", "able"];

/// A gist knows no addressee. It tells the person nothing if the step's words go to someone else.
fn is_misaddressed(sense: &Sense, step: &Step) -> bool {
    let is_for_person =
        sense.cases[Case::Target].iter().any(|it| it.origin == Origin::Implied && it.is(TermId::PERSON));
    let own = step.acts.iter().filter_map(|act| act.literal.as_ref()).filter(|it| it.is_by_business());
    let addressees = own.flat_map(|it| &it.cases[Case::Target]).collect_vec();
    let is_other = |it: &&Arc<Mention>| {
        it.origin == Origin::Phrase && it.head.is_empty() && it.kind(TermId::PERSON).is_none() && !it.is(TermId::SYSTEM)
    };
    is_for_person && sense.is_by_business() && !addressees.is_empty() && addressees.iter().all(is_other)
}

/// In "She collects it, and we wipe her details", the wiping is done and not asked for.
fn is_done_unasked(sense: &Sense, step: &Step) -> bool {
    let literal = || step.acts.iter().filter_map(|act| act.literal.as_ref());
    let mut asked = sense.cases[Case::Object].iter().flat_map(|it| it.acts.first());
    !sense.is_by_business()
        && literal().all(|it| it.class != sense.class)
        && asked.any(|asked| literal().any(|it| it.class == asked.class && it.is_by_business()))
}

impl Scene<'_> {
    pub fn add_gist(&self, step: &mut Step) {
        let mut senses = self.conveyed(step).unwrap_or_default();
        senses.retain(|sense| {
            !is_misaddressed(sense, step) && !self.is_denied(sense, step) && !is_done_unasked(sense, step)
        });
        let Some(first) = senses.first() else { return };
        // What both the clauses and the gist say happens once.
        let is_alike = |it: &Sense| it.class == first.class && it.is_by_business() == first.is_by_business();
        let description = self.describe(first);
        match step.acts.iter_mut().find(|act| act.senses.iter().any(is_alike)) {
            Some(act) => act.senses.extend(senses),
            None => step.acts.insert(usize::from(step.is_unread), Act { description, senses, ..Act::default() }),
        }
    }

    /// "The purpose has not been published" has the cues of a notice, and gives none.
    fn is_denied(&self, sense: &Sense, step: &Step) -> bool {
        let is_speech = |it: &Sense| self.dictionary.class(it.class).has(Trait::Speech) && it.is_by_business();
        let is_alike = |denied: &Sense| denied.class == sense.class || is_speech(denied) && is_speech(sense);
        sense.is_by_business() && step.acts.iter().all(|act| act.literal.is_none()) && step.denied.iter().any(is_alike)
    }

    fn conveyed(&self, step: &Step) -> Option<Vec<Sense>> {
        let is_affirmed = match &self.wording.form {
            Form::Caption | Form::Unread => false,
            Form::State => !self.text.has_any(&POSSIBILITY),
            Form::Answer { .. } => yes_or_no(&self.wording.text) != Some(false),
            _ => step.choices.is_empty(),
        };
        let setting = &self.wording.setting;
        let messages = setting.received.iter().chain(&setting.sent);
        let with_messages =
            messages.clone().next().map(|_| format!("{} {}", quote(self.wording), messages.format(" ")));
        let with_messages = with_messages.map(|words| Text::new(&words));
        let gists = self.gists_in(with_messages.as_ref().unwrap_or(&self.text));
        gists.first().filter(|_| is_affirmed && self.world.has_people())?;
        self.convey(&gists, self.speaker(step), self.manners())
    }

    pub fn gists_in(&self, text: &Text) -> Vec<TermId> {
        let cued = text.affirmed(self.dictionary, TermId::GIST);
        let yields = |gist: &TermId| self.dictionary.yields.iter().any(|(one, to)| one == gist && cued.contains(to));
        cued.iter().copied().filter(|gist| !yields(gist)).collect()
    }

    /// The acts that the gists amount to.
    pub fn convey(&self, gists: &[TermId], speaker: Mentions, manners: Mentions) -> Option<Vec<Sense>> {
        gists.first()?;
        let mut cases = Cases::default();
        cases[Case::Actor] = speaker;
        cases[Case::Object] = gists.iter().map(|&gist| Arc::new(self.implied(gist))).collect();
        cases[Case::Instrument] = cases[Case::Object].iter().cloned().chain(manners).collect();
        let class = self.dictionary.class_called("convey gist")?;
        let grounds = Grounds::because(tr!("context: what the words of the step come to"));
        let mut senses = self.unfold(vec![Sense { class, cases, grounds }], true);
        senses.retain(|sense| sense.class != class);
        // The gists have served to choose the rewrites, and are no part of the acts.
        let is_gist = |it: &Arc<Mention>| it.is(TermId::GIST) && !it.is(TermId::MANNER);
        senses.iter_mut().for_each(|sense| sense.cases[Case::Instrument].retain(|it| !is_gist(it)));
        Some(senses)
    }

    /// Whose words or deeds the step tells of. A message that arrives is its sender's.
    fn speaker(&self, step: &Step) -> Mentions {
        let said = step.acts.iter().find_map(|act| act.literal.as_ref()).or(step.denied.first());
        let is_received = |sense: &&Sense| {
            Some(sense.class) == self.dictionary.class_called("get")
                && sense.is_by_business()
                && (self.wording.form == Form::Event
                    || sense.cases[Case::Object].iter().any(|it| it.is(TermId::MESSAGE)))
        };
        // A model may open with the handling of a request, and never say that it is made.
        let request = self.dictionary.term(TermId::REQUEST).act;
        let is_first = request.is_some_and(|request| !self.memory.has_seen(request, false));
        let handles_request = |it: &Sense| {
            it.is_by_business()
                && it.cases[Case::Object]
                    .iter()
                    .any(|it| it.is(TermId::REQUEST) && it.owner.as_ref().is_none_or(|it| it.is(TermId::PERSON)))
        };
        match said {
            Some(sense) if is_received(&sense) && !sense.cases[Case::Source].is_empty() => {
                sense.cases[Case::Source].clone()
            }
            Some(sense)
                if is_first && handles_request(sense) && !sense.mentions().any(|it| it.is(TermId::RECIPIENT)) =>
            {
                self.of_side(TermId::PERSON, Case::Actor)
            }
            Some(sense) if !sense.cases[Case::Actor].is_empty() => sense.cases[Case::Actor].clone(),
            _ => self.first_party(),
        }
    }

    /// Without a parse, the subject is taken to be the party that the words open with.
    fn first_party(&self) -> Mentions {
        let first = self.text.words.first().filter(|word| PERSON_PRONOUNS.contains(&word.as_str()));
        let named = || {
            let (term, _) = self.text.term_at(self.dictionary, 0..self.text.words.len())?;
            self.dictionary.is_kind_of(term, TermId::PARTY).then(|| &self.dictionary.term(term).name)
        };
        first.or_else(named).map(|word| Arc::new(self.party(&bare(word)))).into_iter().collect()
    }
}
