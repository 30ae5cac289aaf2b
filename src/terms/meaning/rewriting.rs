//! Applies the dictionary's rewrites, so that an act is also filed under everything that it amounts to.

use std::borrow::Cow;
use std::sync::Arc;

use itertools::Itertools;

use super::scene::Scene;
use super::sense::{Cases, Grounds, Mention, Mentions, Origin, Sense};
use crate::language::Form;
use crate::terms::Pattern;
use crate::terms::dictionary::{Case, Rewrite, TermId, Trait};
use crate::terms::pattern::Value;

/// A project's rewrites may feed each other without end; the shipped ones stay well below this.
const MOST_SENSES: usize = 64;
const CARRIED_OVER: [Case; 4] = [Case::About, Case::Instrument, Case::Purpose, Case::Place];

/// What a variable of a rewrite stands for.
struct Bound<'r> {
    name: &'r str,
    range: Option<TermId>,
    mentions: Mentions,
}

impl Scene<'_> {
    /// Completes the senses, and adds all that the rewrites make of them. The given ones come first.
    pub fn unfold(&self, literal: Vec<Sense>, is_done: bool) -> Vec<Sense> {
        let mut senses = literal;
        senses.iter_mut().for_each(|sense| self.complete(sense, is_done));
        let mut next = 0;
        while next < senses.len().min(MOST_SENSES) {
            let rewrites = &self.dictionary.class(senses[next].class).rewrites;
            let likely = rewrites.iter().filter(|rewrite| may_fit(&rewrite.from, &senses[next]));
            let derived = likely.filter_map(|rewrite| self.rewritten(&senses[next], rewrite, is_done));
            for mut sense in derived.collect_vec() {
                self.complete(&mut sense, is_done);
                let is_as_sure =
                    |known: &Sense| known.grounds.doubts.iter().all(|it| sense.grounds.doubts.contains(it));
                if !senses.iter().any(|known| known.is_same_act(&sense) && is_as_sure(known)) {
                    senses.push(sense);
                }
            }
            next += 1;
        }
        senses.retain_mut(|sense| self.crosses_if_it_must(sense));
        senses
    }

    /// Nothing is disclosed to, or acquired from, one's own organisation.
    fn crosses_if_it_must(&self, sense: &mut Sense) -> bool {
        let class = self.dictionary.class(sense.class);
        if !class.has(Trait::Crossing) {
            return true;
        }
        let own = sense.cases[Case::Actor].iter().map(|actor| actor.entity()).collect_vec();
        [Case::Target, Case::Source].into_iter().filter(|case| class.cases.contains(case)).all(|case| {
            let was_stated = !sense.cases[case].is_empty();
            sense.cases[case].retain(|other| own.iter().any(|actor| *actor != other.entity()));
            !was_stated || !sense.cases[case].is_empty()
        })
    }

    fn rewritten(&self, sense: &Sense, rewrite: &Rewrite, is_done: bool) -> Option<Sense> {
        let has_inner_act =
            rewrite.to.arguments.iter().any(|(_, it)| matches!(it, Value::Act(act) if !self.is_topic(act)));
        // An act within an act is unfolded in turn, which must not make more of them.
        // A state that only might be an act is not worth a question.
        if has_inner_act && !is_done || !rewrite.certain && self.wording.form == Form::State {
            return None;
        }
        if rewrite.unless.is_some_and(|term| sense.mentions().any(|it| it.is(term))) {
            return None;
        }
        let mut bound = Vec::new();
        let needed = self.bind(&rewrite.from, sense, &mut bound)?;
        let reason = tr!("frame rewrite: {from} is {to}", from = rewrite.from, to = rewrite.to).replace('?', "");
        let grounds = sense.grounds.clone().and(&needed).and(&Grounds::because(reason));
        let grounds = if rewrite.certain { grounds } else { self.doubting_act(grounds, rewrite.to.class)? };
        let mut cases = self.instantiate(&rewrite.to, &bound, sense);
        if let Some(except) = rewrite.except.filter(|_| !cases[Case::Object].is_empty()) {
            cases[Case::Object].retain(|object| !object.is(except));
            cases[Case::Object].first()?;
        }
        for case in CARRIED_OVER {
            if cases[case].is_empty() {
                cases[case] = sense.cases[case].clone();
            }
        }
        Some(Sense { class: rewrite.to.class, cases, grounds })
    }

    pub fn is_instance(&self, sense: &Sense, pattern: &Pattern) -> bool {
        self.bind(pattern, sense, &mut Vec::new()).is_some()
    }

    fn bind<'r>(&self, pattern: &'r Pattern, sense: &Sense, bound: &mut Vec<Bound<'r>>) -> Option<Grounds> {
        if !may_fit(pattern, sense) {
            return None;
        }
        let mut grounds = Grounds::default();
        for (case, value) in &pattern.arguments {
            let mut mentions = Cow::Borrowed(&sense.cases[*case]);
            if let Value::Act(inner) = value {
                let mut acts = mentions.iter().flat_map(|it| &it.acts).filter(|act| act.class == inner.class);
                let known = bound.len();
                grounds = grounds.and(&acts.find_map(|act| {
                    bound.truncate(known);
                    Some(act.grounds.clone().and(&self.bind(inner, act, bound)?))
                })?);
            } else if let Some(term) = range(value) {
                let fits =
                    mentions.iter().filter_map(|it| Some((it.clone(), self.world.counts_as(it, term)?))).collect_vec();
                let mut surest = fits.iter().map(|(_, grounds)| grounds).min_by_key(|it| it.doubts.len())?.clone();
                // Objects go on together, as a notice does with its topics. Of parties, only those that fit go on.
                if *case != Case::Object {
                    mentions = Cow::Owned(fits.into_iter().map(|(mention, _)| mention).collect());
                }
                if Case::PARTIES.contains(case) {
                    surest.reasons.clear();
                }
                grounds = grounds.and(&surest);
            }
            if let Value::Variable { name, named_after } = value {
                bound.push(Bound { name, range: *named_after, mentions: mentions.into_owned() });
            }
        }
        Some(grounds)
    }

    fn is_topic(&self, pattern: &Pattern) -> bool {
        self.dictionary.class(pattern.class).name == "topic"
    }

    fn instantiate(&self, pattern: &Pattern, bound: &[Bound], from: &Sense) -> Cases {
        let find = |wanted: &str| bound.iter().find(|it| it.name == wanted);
        let mut cases = Cases::default();
        for (case, value) in &pattern.arguments {
            cases[*case] = match value {
                Value::Variable { name, .. } => find(name).map(|it| it.mentions.clone()).unwrap_or_default(),
                Value::Term(term) => self.of_side(*term, *case),
                Value::Quoted(_) => Vec::new(),
                Value::Act(inner) if self.is_topic(inner) => {
                    let message = inner.variables().first().and_then(|name| find(name));
                    message.map(|it| self.topic_of(&it.mentions, it.range, from)).unwrap_or_default()
                }
                Value::Act(inner) => {
                    let cases = self.instantiate(inner, bound, from);
                    let act = Sense { class: inner.class, cases, grounds: Grounds::default() };
                    vec![Arc::new(self.act_mention(self.describe(&act), vec![act]))]
                }
            };
        }
        if let Some(human) = cases[Case::About].first().cloned() {
            cases[Case::Object].iter_mut().for_each(|object| Arc::make_mut(object).about = Some(human.clone()));
        }
        cases
    }

    /// What a request, a consent or another message is for.
    pub fn topic_of(&self, objects: &Mentions, message: Option<TermId>, from: &Sense) -> Mentions {
        let is_message = |object: &Mention| message.is_none_or(|term| object.kind(term).is_some());
        let mut topics = Mentions::new();
        for object in objects {
            // An "erasure request" names its own topic.
            let names_more = object.kinds.iter().any(|kind| {
                let is_wish = self.dictionary.is_listed(kind.term, TermId::WISH);
                let is_act = kind.question.is_none() && (self.dictionary.term(kind.term).act.is_some() || is_wish);
                is_act && message.is_some_and(|term| !self.dictionary.is_kind_of(term, kind.term))
            });
            if is_message(object) && object.origin == Origin::Phrase {
                let is_informative = |topic: &&Arc<Mention>| !topic.kinds.is_empty() && !topic.is(TermId::PARTY);
                topics.extend(object.topics.iter().filter(is_informative).cloned());
            }
            if if is_message(object) { names_more } else { object.origin == Origin::Content } {
                topics.push(object.clone());
            }
        }
        topics.extend(from.cases[Case::Purpose].iter().cloned());
        topics
    }

    /// `send(actor: customer, object: her name + address, target: business)`.
    pub fn describe(&self, sense: &Sense) -> String {
        let filled = Case::IN_RULES.into_iter().filter(|&case| case != Case::About && !sense.cases[case].is_empty());
        let name = |it: &Arc<Mention>| format!("{}{}", it.text, if it.doubt.is_some() { "?" } else { "" });
        let cases = filled.map(|case| format!("{case}: {}", sense.cases[case].iter().map(name).join(" + ")));
        let perhaps = if sense.is_certain() { "" } else { "perhaps " };
        format!("{perhaps}{}({})", self.dictionary.class(sense.class).name, cases.format(", "))
    }
}

/// Most rewrites do not apply, and this finds out before any reason is put into words.
fn may_fit(pattern: &Pattern, sense: &Sense) -> bool {
    pattern.arguments.iter().all(|(case, value)| {
        range(value).is_none_or(|term| sense.cases[*case].iter().any(|it| it.is_vague || it.kind(term).is_some()))
    })
}

fn range(value: &Value) -> Option<TermId> {
    match value {
        Value::Variable { named_after, .. } => *named_after,
        Value::Term(term) => Some(*term),
        Value::Quoted(_) | Value::Act(_) => None,
    }
}
