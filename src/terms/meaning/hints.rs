//! Finds words that stand near each other and suggest a subject, however the sentences are built.

use std::fmt;
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Meaning;
use super::text::Text;
use crate::language::verb_lemma;
use crate::terms::Concept;
use crate::terms::dictionary::TermId;
use crate::terms::spelling::{fold, key_words};

/// How many steps apart the signs of one hint may be. In a long process, anything turns up somewhere.
const REACH: usize = 16;
/// Shortly after one of these, words tell what could be done: "she can withdraw", "the right to object".
const POSSIBILITY: [&str; 6] = ["can", "may", "could", "right", "how", "free"];
const POSSIBILITY_REACH: usize = 3;

/// One part of a hint: a term with its kinds, or any of several phrases.
#[derive(Clone, Debug)]
pub struct Sign {
    concept: Concept,
    /// The folded words of each phrase. Most rules never need theirs.
    phrases: OnceLock<Vec<Vec<String>>>,
}

impl From<Concept> for Sign {
    fn from(concept: Concept) -> Self {
        Self { concept, phrases: OnceLock::new() }
    }
}

impl fmt::Display for Sign {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.concept.to_string().split_whitespace().join(" "))
    }
}

/// Where a hint was found.
pub struct Hinted {
    /// A step that has its first sign.
    pub step: usize,
    /// The model's words for each sign.
    pub words: Vec<String>,
}

/// The words of all steps.
#[derive(Default)]
pub(super) struct Concordance {
    /// For each step, each word as written, folded, and as the lemma of a verb.
    words: Vec<Vec<[String; 3]>>,
    /// The step and the position of each folded word and each lemma, in order.
    places: FxHashMap<String, Vec<(usize, usize)>>,
    terms: Vec<(usize, TermId)>,
}

impl Meaning<'_> {
    /// The place in a use case or pool where all the signs stand closest together.
    pub fn hinted(&self, signs: &[Sign]) -> Option<Hinted> {
        let concordance = self.concordance.get_or_init(|| self.concordance());
        let sightings = |sign| Some(self.sightings(concordance, sign)).filter(|found| !found.is_empty());
        let sightings: Vec<_> = signs.iter().map(sightings).collect::<Option<_>>()?;
        let around = |&(anchor, _): &(usize, String)| {
            let is_near = |step: usize| self.steps[step].passage == self.steps[anchor].passage;
            let nearest = sightings.iter().map(|found| {
                let from = found.partition_point(|it| it.0 + REACH < anchor);
                let near = found[from..].iter().take_while(|it| it.0 <= anchor + REACH);
                near.filter(|it| is_near(it.0)).min_by_key(|it| it.0.abs_diff(anchor))
            });
            Some((anchor, nearest.collect::<Option<Vec<_>>>()?))
        };
        let spread = |(anchor, found): &(usize, Vec<&(usize, String)>)| {
            found.iter().map(|it| it.0.abs_diff(*anchor)).sum::<usize>()
        };
        let (step, found) = sightings.first()?.iter().filter_map(around).min_by_key(spread)?;
        Some(Hinted { step, words: found.into_iter().map(|it| it.1.clone()).unique().collect() })
    }

    /// The steps that have the sign, in order, each with the words for it.
    fn sightings(&self, concordance: &Concordance, sign: &Sign) -> Vec<(usize, String)> {
        let dictionary = self.world.dictionary;
        if let Some(broad) = sign.concept.term {
            let found = concordance.terms.iter().filter(|&&(_, term)| dictionary.is_kind_of(term, broad));
            return found.map(|&(step, term)| (step, dictionary.term(term).name.clone())).collect();
        }
        let phrases = || sign.concept.written.split(',').map(|phrase| key_words(phrase).collect()).collect();
        let found = sign.phrases.get_or_init(phrases).iter().flat_map(|phrase| concordance.find(phrase));
        found.sorted_by_key(|it| it.0).collect()
    }

    fn concordance(&self) -> Concordance {
        let mut all = Concordance::default();
        for (step, text) in self.steps.iter().map(|step| Text::new(&step.quote)).enumerate() {
            all.terms.extend(text.terms(self.world.dictionary).into_iter().map(|term| (step, term)));
            let forms = text.words.into_iter().zip(text.keys).map(|(word, key)| {
                let lemma = fold(verb_lemma(&word));
                [word, key, lemma]
            });
            all.words.push(forms.collect());
            for (at, forms) in all.words[step].iter().enumerate() {
                forms[1..].iter().dedup().for_each(|form| all.places.entry(form.clone()).or_default().push((step, at)));
            }
        }
        all
    }
}

impl Concordance {
    fn find(&self, phrase: &[String]) -> impl Iterator<Item = (usize, String)> {
        let starts = phrase.first().and_then(|first| self.places.get(first)).into_iter().flatten();
        starts.filter_map(|&(step, start)| {
            let words = self.words[step].get(start..start + phrase.len())?;
            let fits = phrase.iter().zip(words).all(|(wanted, forms)| forms[1..].contains(wanted));
            let before = &self.words[step][start.saturating_sub(POSSIBILITY_REACH)..start];
            let is_real = !before.iter().any(|forms| POSSIBILITY.contains(&forms[0].as_str()));
            (fits && is_real).then(|| (step, words.iter().map(|forms| &forms[0]).join(" ")))
        })
    }
}
