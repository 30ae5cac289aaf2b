//! What the steps of a model do, in the dictionary's terms.
//!
//! Reading has three stages. `survey`, `sides` and `people` look over the whole model to learn who is who. A `Scene`
//! then turns each step's frames into senses (`verbs`, `nouns`, `parties`), fills in what they leave out (`omitted`)
//! and adds what they amount to (`rewriting`). Last, `fit` compares a rule's pattern with the senses of its class.

mod alternatives;
mod branching;
mod circumstances;
mod coded;
mod conduct;
mod content;
mod cueing;
mod declared;
mod drawn;
mod earlier;
mod facts;
mod firms;
mod fit;
mod gist;
mod given;
mod hints;
mod index;
mod listed;
mod naming;
mod nouns;
mod omitted;
mod parties;
mod people;
mod performing;
mod phrasing;
mod pools;
mod rearranging;
mod redoing;
mod relations;
mod rewriting;
mod scene;
mod screening;
mod sense;
mod sides;
mod standing;
mod steps;
mod survey;
mod suspicion;
mod text;
mod titles;
mod verbs;
mod world;

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use branching::BranchRelation;
pub use facts::Fact;
pub use hints::{Hinted, Sign};
pub use phrasing::Phrasing;
pub use screening::{Screen, Since};

use self::fit::{Candidates, Fit, Fitter, surest};
use self::hints::Concordance;
use self::index::ActIndex;
use self::people::People;
use self::relations::Gist;
use self::scene::{Memory, Scene};
use self::sense::{Grounds, Sense};
use self::steps::{Act, Step};
use self::survey::Survey;
use self::world::World;
use super::dictionary::{Case, Dictionary, TermId};
use super::pattern::Value;
use super::{Answers, Bindings, Doubt, Match, Pattern};
use crate::language::{Form, Reading, Wording, read_all};

/// The parties that a document declares.
#[derive(Clone, Debug, Default)]
pub struct Cast {
    pub systems: Vec<String>,
    pub primary_actors: Vec<String>,
    pub other_actors: Vec<String>,
}

/// The acts of a model. Steps are known by their index among the wordings that were read.
pub struct Meaning<'d> {
    world: World<'d>,
    steps: Vec<Step>,
    acts: ActIndex,
    unread: Vec<usize>,
    candidates: Candidates,
    facts: Vec<Fact>,
    screens: Vec<Screen>,
    gists: Vec<OnceLock<Gist>>,
    concordance: OnceLock<Concordance>,
}

impl<'d> Meaning<'d> {
    pub fn read(dictionary: &'d Dictionary, wordings: &[&Wording], cast: &Cast, answers: &Answers) -> Self {
        Self::of_readings(dictionary, wordings, &read_all(wordings), cast, answers)
    }

    /// The readings depend on no dictionary, so one set serves several.
    pub fn of_readings(
        dictionary: &'d Dictionary,
        wordings: &[&Wording],
        readings: &[Reading],
        cast: &Cast,
        answers: &Answers,
    ) -> Self {
        let survey = Survey::new(dictionary, wordings, readings, cast);
        let people = People::new(dictionary, &survey, wordings, readings);
        let touches = wordings.iter().flat_map(|wording| &wording.setting.execution.touches);
        let variables = touches.map(|touch| &touch.name).unique().map(|name| (name.clone(), OnceLock::new())).collect();
        let labelled = survey.labels.keys().map(|label| (label.clone(), OnceLock::new())).collect();
        let world = World { dictionary, answers: answers.clone(), survey, people, labelled, variables };
        let mut steps = read_steps(&world, wordings, readings, FxHashMap::default());
        let occasions = occasions(&world, wordings, &steps);
        if !occasions.is_empty() {
            steps = read_steps(&world, wordings, readings, occasions);
        }
        let mut meaning = Self {
            candidates: Candidates::of(&steps),
            unread: steps.iter().positions(|step| step.is_unread).collect(),
            gists: steps.iter().map(|_| OnceLock::new()).collect(),
            acts: ActIndex::default(),
            concordance: OnceLock::new(),
            facts: Vec::new(),
            screens: Vec::new(),
            world,
            steps,
        };
        meaning.screens = meaning.find_screens();
        meaning.track_facts();
        meaning.acts = ActIndex::of(&meaning.steps);
        meaning
    }

    /// How many acts the step performs.
    pub fn act_count(&self, step: usize) -> usize {
        self.steps[step].acts.len()
    }

    /// Each act as it was understood, in the order performed.
    pub fn describe(&self, step: usize) -> Vec<String> {
        self.steps[step].acts.iter().map(|act| act.description.clone()).collect()
    }

    pub fn is_unread(&self, step: usize) -> bool {
        self.steps[step].is_unread
    }

    /// Whether the step only finds that the act has been done.
    pub fn is_only_found(&self, step: usize, act: usize) -> bool {
        self.steps[step].acts.get(act).is_some_and(|act| act.is_verified || act.is_past)
    }

    /// The words by which a step may not be done every time.
    pub fn hedge(&self, step: usize) -> Option<&str> {
        self.steps[step].hedge.as_deref()
    }

    /// The lasting facts that some step of the model sets.
    pub fn facts(&self) -> Vec<Fact> {
        self.facts.clone()
    }

    pub fn screens(&self) -> &[Screen] {
        &self.screens
    }

    /// Every act that fits under `given`, in the order of the steps: one match per binding of the other variables.
    pub fn matches(&self, pattern: &Pattern, given: &Bindings) -> Vec<Match> {
        let start = Fit { bindings: given.clone(), ..Fit::default() };
        let found = |step, act, fit: Fit| {
            let Fit { bindings, roles, grounds: Grounds { reasons, doubts } } = fit;
            Match { step, act, bindings, roles, reasons, doubts }
        };
        let names_object = pattern
            .arguments
            .iter()
            .any(|(case, value)| *case == Case::Object && !matches!(value, Value::Variable { .. }));
        let mut matches = Vec::new();
        for (step, act) in self.acts.candidates(&self.steps, pattern, given, &self.world.business()) {
            let fitter = self.fitter(&self.steps[step]);
            let senses = self.steps[step].acts[act].senses.iter().filter(|sense| sense.class == pattern.class);
            // What one sense of the act states, another does not leave open.
            let has_object = |sense: &&Sense| !sense.cases[Case::Object].is_empty();
            let is_stated = names_object && senses.clone().any(|sense| sense.is_certain() && has_object(&sense));
            let senses = senses.filter(|sense| !is_stated || has_object(sense));
            let fits = surest(senses.flat_map(|sense| fitter.fits(pattern, sense, &start, false)));
            let fits = fits.into_iter().filter_map(|fit| self.on_its_side(&self.steps[step], pattern, fit));
            matches.extend(fits.map(|fit| found(step, act, fit)));
        }
        matches.extend(
            self.unread.iter().filter_map(|&step| Some(found(step, 0, self.unread_fit(step, pattern, &start)?))),
        );
        matches.sort_by_key(|found| (found.step, found.act));
        alternatives::merge_alternatives(&mut matches, &self.steps);
        matches
    }

    fn unread_fit(&self, step: usize, pattern: &Pattern, start: &Fit) -> Option<Fit> {
        let step = &self.steps[step];
        // English that does not parse still shows its words, and cannot be about what the model never brings up.
        let is_english = step.quote.split_whitespace().any(|word| word.eq_ignore_ascii_case("the"));
        let is_absent = |(case, value): &(Case, Value)| matches!(value, Value::Term(term) if *case != Case::Actor && ![TermId::PERSON, TermId::BUSINESS].contains(term) && !self.brings_up(*term));
        if is_english && step.form != Form::Unread && pattern.arguments.iter().any(is_absent) {
            return None;
        }
        let doubt = Doubt::new(|| {
            tr!("'{step}' could not be read. Does it do something that the rules speak of?", step = step.quote)
        });
        let grounds = Grounds::because(tr!("the step could not be read"));
        // A yes does not say which act it is, so it leads to a question for each.
        let is_relevant = self.world.answers.answer(&doubt) == Some(true);
        let doubt = if is_relevant {
            Doubt::new(|| tr!("Is '{step}' the act {pattern}?", step = step.quote, pattern))
        } else {
            doubt
        };
        let mut fit = Fit { grounds: self.world.doubting(grounds, doubt)?, ..start.clone() };
        pattern.arguments.iter().for_each(|(_, value)| self.fitter(step).bind_unsaid(value, None, &mut fit));
        Some(fit)
    }

    fn fitter<'f>(&'f self, step: &'f Step) -> Fitter<'f> {
        Fitter { world: &self.world, step: &step.quote, choices: &step.choices, candidates: &self.candidates }
    }
}

/// `occasions` are acts to add, by the index of their step.
fn read_steps(
    world: &World,
    wordings: &[&Wording],
    readings: &[Reading],
    mut occasions: FxHashMap<usize, Act>,
) -> Vec<Step> {
    let mut memories: FxHashMap<u32, Memory> = FxHashMap::default();
    let read = |(at, (wording, reading)): (usize, (&&Wording, &Reading))| {
        let memory = memories.entry(wording.passage).or_default();
        let mut step = Scene::new(world, wording, memory).step(reading);
        step.acts.extend(occasions.remove(&at));
        memory.note(world.dictionary, &step);
        step
    };
    wordings.iter().zip(readings).enumerate().map(read).collect()
}

/// What only the title of a passage, which is its first step, tells of.
fn occasions(world: &World, wordings: &[&Wording], steps: &[Step]) -> FxHashMap<usize, Act> {
    let (passages, memory) = ((0..steps.len()).into_group_map_by(|&at| steps[at].passage), Memory::default());
    let occasion = |within: Vec<usize>| {
        let title = Scene::new(world, wordings[within[0]], &memory);
        Some((within[0], title.occasion(within.iter().map(|&at| &steps[at]))?))
    };
    passages.into_values().filter_map(occasion).collect()
}
