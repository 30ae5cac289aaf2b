//! Fits the cases of a pattern to those of a sense, binding its variables.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::sense::{Grounds, Mention, Origin, Sense};
use super::steps::Step;
use super::world::World;
use crate::terms::dictionary::{Case, ClassId, TermId, Trait};
use crate::terms::pattern::Value;
use crate::terms::spelling::key;
use crate::terms::{Bindings, Doubt, Entity, Pattern, term_in_words};

#[derive(Clone, Debug, Default)]
pub struct Fit {
    pub bindings: Bindings,
    pub roles: Bindings,
    pub grounds: Grounds,
}

/// Fits patterns to the acts of one step.
pub struct Fitter<'f> {
    pub world: &'f World<'f>,
    pub step: &'f str,
    pub choices: &'f [Vec<Doubt>],
    pub candidates: &'f Candidates,
}

/// What a step that leaves something out could mean.
pub struct Candidates {
    /// The one thing that the whole model handles, if there is only one.
    only_object: Option<Arc<Mention>>,
    /// The classes of the acts that the model's words name.
    classes: FxHashSet<ClassId>,
    /// What the objects of those acts certainly count as: "her name" is personal information.
    pub handled: FxHashSet<TermId>,
}

impl Candidates {
    pub fn of(steps: &[Step]) -> Self {
        let acts = || steps.iter().flat_map(|step| &step.literal);
        let objects = acts().flat_map(|sense| &sense.cases[Case::Object]);
        let things = objects.filter(|it| it.origin == Origin::Phrase && !it.is(TermId::PARTY));
        Self {
            only_object: things.unique_by(|it| &it.name).exactly_one().ok().cloned(),
            handled: acts()
                .flat_map(|sense| &sense.cases[Case::Object])
                .flat_map(|object| &object.kinds)
                .filter_map(|kind| kind.question.is_none().then_some(kind.term))
                .collect(),
            classes: acts().map(|sense| sense.class).collect(),
        }
    }
}

impl Fitter<'_> {
    /// In an act that is only spoken of (`is_inner`), whatever the words leave out fits anything.
    pub fn fits(&self, pattern: &Pattern, sense: &Sense, start: &Fit, is_inner: bool) -> Vec<Fit> {
        if !pattern.arguments.iter().all(|(case, value)| self.may_fit(sense, *case, value, start, is_inner)) {
            return Vec::new();
        }
        let mut fits = vec![Fit { grounds: start.grounds.clone().and(&sense.grounds), ..start.clone() }];
        for (case, value) in &pattern.arguments {
            let mentions = &sense.cases[*case];
            if is_inner && is_unsaid(sense, *case) && (*case != Case::Object || self.world.has_people()) {
                fits.iter_mut().for_each(|fit| self.bind_unsaid(value, mentions.first().map(|it| &**it), fit));
            } else if mentions.is_empty() {
                fits = fits.into_iter().filter_map(|fit| self.omitted(sense, *case, value, fit)).collect();
            } else {
                // Consent to share her records is consent that concerns her records.
                let looks_inside = *case == Case::Object && self.world.dictionary.class(sense.class).has(Trait::Reply);
                let whoever = whichever_person(mentions, value);
                let mut candidates: Vec<&Mention> = mentions.iter().map(|mention| &**mention).chain(&whoever).collect();
                if looks_inside && matches!(value, Value::Term(_) | Value::Quoted(_)) {
                    candidates.extend(mentions.iter().flat_map(|mention| inside(mention)));
                }
                let each = |fit: &Fit| candidates.iter().flat_map(|it| self.stated(it, value, fit)).collect::<Vec<_>>();
                fits = surest(fits.iter().flat_map(each));
            }
        }
        fits
    }

    /// A quick test that most senses fail, before anything is copied or put into words.
    fn may_fit(&self, sense: &Sense, case: Case, value: &Value, fit: &Fit, is_inner: bool) -> bool {
        let mentions = &sense.cases[case];
        if is_inner || mentions.is_empty() {
            return true;
        }
        match value {
            Value::Term(_) if self.world.dictionary.class(sense.class).has(Trait::Reply) => true,
            Value::Term(term) => mentions.iter().any(|it| it.is_vague || it.kind(*term).is_some()),
            Value::Variable { name, .. } => fit.bindings.get(name).is_none_or(|Entity(bound)| {
                mentions.iter().any(|it| {
                    it.name == *bound
                        || it.kind(TermId::PERSON).or(it.kind(TermId::BUSINESS)).is_some()
                        || it.organisation.is_some()
                })
            }),
            Value::Quoted(_) | Value::Act(_) => true,
        }
    }

    /// A variable that is named after a party ranges over that party's side.
    pub fn range(&self, named_after: Option<TermId>) -> Option<TermId> {
        let (dictionary, term) = (self.world.dictionary, named_after?);
        let is_side_or_broader = TermId::SIDES.iter().any(|&side| dictionary.is_kind_of(side, term));
        if is_side_or_broader {
            Some(term)
        } else {
            dictionary.sides(Some(term)).first().copied().filter(|_| !self.is_also_a_thing(term))
        }
    }

    /// `?record` and `?book` are not meant as data stores.
    fn is_also_a_thing(&self, term: TermId) -> bool {
        term != TermId::SYSTEM && self.world.dictionary.is_kind_of(term, TermId::SYSTEM)
    }

    fn stated(&self, mention: &Mention, value: &Value, fit: &Fit) -> Vec<Fit> {
        let with = |grounds: Grounds| Fit { grounds: fit.grounds.clone().and(&grounds), ..fit.clone() };
        match value {
            Value::Term(term) => self.world.counts_as(mention, *term).map(with).into_iter().collect(),
            Value::Quoted(words) => {
                let is_same =
                    format!(" {} {} ", key(&mention.text), key(&mention.name)).contains(&format!(" {words} "));
                let grounds = || Grounds::because(tr!("same word: '{words}'", words = mention.text));
                is_same.then(|| self.world.present(mention, grounds())).flatten().map(with).into_iter().collect()
            }
            Value::Variable { name, named_after } => {
                self.bind(mention, name, self.range(*named_after), fit).into_iter().collect()
            }
            Value::Act(inner) => {
                let acts = mention.acts.iter().filter(|act| act.class == inner.class);
                // A noun such as "erasure" has no actor and needs no object, but "asks to delete" leaves one out.
                let is_whole = |act: &Sense| act.cases[Case::Actor].is_empty() || !act.cases[Case::Object].is_empty();
                acts.flat_map(|act| self.fits(inner, act, fit, is_whole(act))).collect()
            }
        }
    }

    fn bind(&self, mention: &Mention, name: &str, range: Option<TermId>, fit: &Fit) -> Option<Fit> {
        // A topic that comes up in passing is not a thing that the act handles.
        if mention.origin == Origin::Content && mention.acts.is_empty() {
            return None;
        }
        let mut grounds = match range {
            Some(term) => self.world.counts_as(mention, term)?,
            None => self.world.present(mention, Grounds::default())?,
        };
        let entity = if range == Some(TermId::BUSINESS) { self.world.business() } else { mention.entity() };
        match fit.bindings.get(name) {
            Some(bound) if *bound == self.world.business() && entity != *bound && range.is_none() => {
                mention.kind(TermId::BUSINESS)?.question?;
                grounds = self.world.counts_as(mention, TermId::BUSINESS)?;
            }
            Some(known @ Entity(bound)) if *known != entity && known.is_stated() => {
                if !mention.is(TermId::PERSON) || !self.world.people.may_be_one(bound, &entity.0) {
                    return None;
                }
                let (one, other) = (bound.min(&entity.0), bound.max(&entity.0));
                grounds = self.world.doubting(
                    grounds,
                    Doubt::new(|| tr!("Are 'the {one}' and 'the {other}' the same person?", one, other)),
                )?;
            }
            _ => {}
        }
        let mut fit = Fit { grounds: fit.grounds.clone().and(&grounds), ..fit.clone() };
        fit.bindings.entry(name.to_owned()).or_insert(entity);
        fit.roles.insert(name.to_owned(), Entity(mention.name.clone()));
        Some(fit)
    }

    /// Gives the variables that the words say nothing about the likeliest value.
    pub fn bind_unsaid(&self, value: &Value, likely: Option<&Mention>, fit: &mut Fit) {
        match value {
            Value::Variable { name, named_after } => {
                let range = self.range(*named_after);
                let entity = match (likely.filter(|it| range.is_none_or(|term| it.is(term))), range) {
                    (Some(likely), _) => likely.entity(),
                    (None, Some(TermId::BUSINESS)) => self.world.business(),
                    (None, Some(TermId::PERSON)) => Entity(self.world.people.candidates(u32::MAX).swap_remove(0)),
                    (None, _) => Entity::unstated(),
                };
                let bound = fit.bindings.entry(name.clone()).or_insert(entity);
                fit.roles.entry(name.clone()).or_insert_with(|| bound.clone());
            }
            Value::Act(inner) => inner.arguments.iter().for_each(|(_, value)| self.bind_unsaid(value, None, fit)),
            Value::Term(_) | Value::Quoted(_) => {}
        }
    }

    fn omitted(&self, sense: &Sense, case: Case, value: &Value, mut fit: Fit) -> Option<Fit> {
        let (dictionary, class) = (self.world.dictionary, self.world.dictionary.class(sense.class));
        let is_free = match value {
            Value::Variable { name, named_after } => {
                !fit.bindings.contains_key(name) && self.range(*named_after).is_none()
            }
            _ => false,
        };
        // In "writes to say that it is closed", what is written is not left out.
        let is_said = case == Case::Object
            && class.has(Trait::Addressed)
            && sense.mentions().any(|it| !it.acts.is_empty() && it.origin == Origin::Content);
        if !is_free && (is_said || !class.cases.contains(&case)) {
            return None;
        }
        if let Some(only) = self.candidates.only_object.as_deref().filter(|_| case == Case::Object)
            && let Some(mut fit) = self.stated(only, value, &fit).pop()
        {
            fit.grounds.reasons.push(tr!("context: '{words}' is the model's only candidate", words = only.text).into());
            return Some(fit);
        }
        // A person's bare "I agree", with nothing asked before it, is about whatever the model needs it for.
        let is_blanket = case == Case::Object
            && class.has(Trait::Reply)
            && sense.cases[Case::Actor].iter().any(|actor| actor.is(TermId::PERSON));
        let is_by_party = sense.cases[Case::Actor].iter().all(|it| it.head.is_empty() || it.is(TermId::TOPIC));
        if !is_free && !is_blanket {
            // One guess on top of another is not worth a question.
            if sense.grounds.doubts.iter().any(|it| !self.choices.iter().flatten().contains(it))
                || !self.has_candidate(value, class.has(Trait::Addressed) && sense.is_by_business() && is_by_party)
            {
                return None;
            }
            let wanted = || match value {
                Value::Term(term) => term_in_words(&dictionary.term(*term).name).to_owned(),
                Value::Quoted(words) => format!("'{words}'"),
                Value::Act(inner) => tr!("the act '{act}'", act = dictionary.class(inner.class).name),
                Value::Variable { name, .. } => tr!("the {who}", who = fit.bindings.get(name).map_or(name, |it| &it.0)),
            };
            let doubt =
                Doubt::new(|| tr!("In '{step}', is the {case} {wanted}?", step = self.step, case, wanted = wanted()));
            fit.grounds.reasons.push(tr!("context: the step does not state its {case}", case).into());
            fit.grounds = self.world.doubting(fit.grounds, doubt)?;
        }
        self.bind_unsaid(value, None, &mut fit);
        Some(fit)
    }

    /// A step that leaves something out cannot mean what the model never has, but the business may tell of anything.
    fn has_candidate(&self, value: &Value, is_telling: bool) -> bool {
        let World { dictionary, survey, .. } = self.world;
        match value {
            Value::Term(term) => {
                survey.mentioned.contains(term)
                    || *term == TermId::PERSONAL_INFORMATION && !survey.data_owners.is_empty()
                    || dictionary.term(*term).act.is_some_and(|act| self.candidates.classes.contains(&act))
                    || is_telling && dictionary.is_kind_of(*term, TermId::TOPIC)
                    || dictionary.is_kind_of(*term, TermId::PARTY)
            }
            Value::Act(inner) => {
                let nouns = &dictionary.class(inner.class).nouns;
                (self.candidates.classes.contains(&inner.class)
                    || nouns.iter().any(|it| survey.mentioned.contains(&it.0)))
                    && inner.arguments.iter().all(|(_, value)| self.has_candidate(value, is_telling))
            }
            Value::Variable { .. } | Value::Quoted(_) => true,
        }
    }
}

/// Which of several persons is meant does not matter to a pattern that each of them fits.
fn whichever_person(mentions: &[Arc<Mention>], value: &Value) -> Option<Mention> {
    let Value::Term(term) = value else { return None };
    let guessed =
        mentions.iter().filter(|it| it.origin == Origin::Implied && it.doubt.is_some() && it.is(TermId::PERSON));
    let (first, _) = guessed.clone().next_tuple()?;
    guessed.clone().all(|it| it.is(*term)).then(|| Mention { doubt: None, ..Mention::clone(first) })
}

fn is_unsaid(sense: &Sense, case: Case) -> bool {
    sense.cases[case].iter().all(|mention| mention.origin == Origin::Implied && case != Case::Object)
}

fn inside(mention: &Mention) -> impl Iterator<Item = &Mention> {
    let objects = mention.acts.iter().flat_map(|act| &act.cases[Case::Object]);
    mention.topics.iter().chain(objects).map(|inner| &**inner)
}

/// Of the fits with the same bindings, keeps the one with the fewest doubts.
pub fn surest(fits: impl Iterator<Item = Fit>) -> Vec<Fit> {
    let mut kept: Vec<Fit> = Vec::new();
    for fit in fits {
        match kept.iter_mut().find(|known| known.bindings == fit.bindings) {
            Some(known) if fit.grounds.doubts.len() < known.grounds.doubts.len() => *known = fit,
            Some(_) => {}
            None => kept.push(fit),
        }
    }
    kept
}
