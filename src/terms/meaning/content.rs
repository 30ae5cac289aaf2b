//! What is said, asked for or agreed to: governed clauses, captions, and topics that come up in passing.

use std::sync::Arc;

use itertools::Itertools;

use super::naming::QUOTES;
use super::scene::Scene;
use super::sense::{Basis, Cases, Grounds, Kind, Mention, Mentions, Origin, Sense};
use super::text::Text;
use super::verbs::Clause;
use crate::language::{self, Form, Wording};
use crate::terms::dictionary::{Case, TermId};

impl Scene<'_> {
    /// A button's caption is a command: "Delete my account".
    pub fn captions(&self, clause: &Clause) -> Mentions {
        let objects = clause.frame.case(Case::Object).iter();
        let captions = objects.filter_map(|object| object.text.split(QUOTES).nth(1));
        let read =
            |text: &str| language::read(&Wording { text: text.to_owned(), form: Form::Activity, ..Wording::default() });
        let frames = captions.flat_map(|caption| read(caption).frames);
        frames.filter_map(|frame| self.clause_mention(&Clause::apart(&frame, clause))).collect()
    }

    /// A governed clause, as something that is asked for, agreed to or told.
    pub fn clause_mention(&self, clause: &Clause) -> Option<Arc<Mention>> {
        let mut mention = self.act_mention(clause.frame.to_string(), self.literal_senses(clause));
        // That "we may show her photo" is leave, and no wish to see it.
        if clause.frame.possible
            && mention.acts.first().is_some_and(Sense::is_by_business)
            && clause.frame.question.is_none()
        {
            mention
                .kinds
                .retain(|kind| !self.dictionary.is_kind_of(kind.term, TermId::WISH) && kind.term != TermId::WISH);
        }
        if !clause.frame.negated {
            return Some(Arc::new(mention));
        }
        // "I do not agree" is a refusal, and any other denied act an omission.
        let opposite = mention.acts.iter().find_map(|sense| self.dictionary.class(sense.class).negated);
        let class = opposite.or(self.dictionary.class_called("omit"))?;
        let (text, mut cases) = (mention.text.clone(), Cases::default());
        cases[Case::Object].push(Arc::new(mention));
        Some(Arc::new(self.act_mention(text, vec![Sense { class, cases, grounds: Grounds::default() }])))
    }

    /// An act that is spoken of. It counts as the nouns that name it, and "she has asthma" as what she has.
    pub fn act_mention(&self, text: String, literal: Vec<Sense>) -> Mention {
        let name = literal.first().map_or(&text, |sense| &self.dictionary.class(sense.class).name).clone();
        let mut mention = Mention { text, name, origin: Origin::Content, ..Mention::default() };
        let acts = self.unfold(literal, false);
        let have = self.dictionary.class_called("have");
        for sense in &acts {
            let nouns = self.dictionary.class(sense.class).nouns.iter();
            for &(noun, _) in nouns.filter(|(_, pattern)| self.is_instance(sense, pattern)) {
                for reach in self.dictionary.broader(noun).iter().filter(|it| it.link.is_sure()) {
                    let question = (!sense.is_certain()).then_some(noun);
                    mention.add(Kind { term: reach.term, basis: Basis::Context, question });
                }
            }
            let holder = sense.cases[Case::Actor].iter().find(|actor| actor.is(TermId::PERSON));
            if let Some(holder) = holder.filter(|_| Some(sense.class) == have) {
                let data = sense.cases[Case::Object].iter().filter(|object| object.kind(TermId::DATA).is_some());
                data.flat_map(|object| &object.kinds).for_each(|&kind| mention.add(kind));
                mention.about = Some(holder.clone());
            }
        }
        Mention { acts, ..mention }
    }

    pub fn topics_said(&self, clause: &Clause, objects: &Mentions) -> Mentions {
        let Some(words) = &clause.words else { return Vec::new() };
        self.new_topics(self.text.topics(self.dictionary, words.start + 1..words.end), objects)
    }

    /// The topics in the name of a message, beyond those that `objects` have.
    pub fn topics_in(&self, label: &str, objects: &Mentions) -> Mentions {
        let text = Text::new(label);
        self.new_topics(text.topics(self.dictionary, 0..text.words.len()), objects)
    }

    fn new_topics(&self, found: Vec<(TermId, String)>, objects: &Mentions) -> Mentions {
        let has_clause = objects.iter().flat_map(|object| &object.acts).any(|act| !act.cases[Case::Object].is_empty());
        let mention = |(term, text): (TermId, String)| {
            let mut mention = Mention { text, origin: Origin::Content, ..self.implied(term) };
            // A parsed clause tells more of an act than its bare name does.
            if !has_clause && !objects.iter().flat_map(|object| &object.topics).any(|topic| topic.is(term)) {
                self.add_named_acts(&mut mention);
            }
            Arc::new(mention)
        };
        // In "asks us to wipe everything we have on her", the data is what is wiped, and not what is asked for.
        let mut handled = objects.iter().flat_map(|object| &object.acts).flat_map(|act| &act.cases[Case::Object]);
        let handles_data = handled.any(|it| it.origin == Origin::Phrase && it.is(TermId::PERSONAL_INFORMATION));
        let is_new = |(term, _): &(TermId, String)| {
            (!handles_data || *term != TermId::PERSONAL_INFORMATION)
                && !objects.iter().any(|object| object.is(*term) && (has_clause || object.origin == Origin::Phrase))
        };
        found.into_iter().unique_by(|(term, _)| *term).filter(is_new).map(mention).collect()
    }
}
