//! Turns a case frame into senses: the classes of its verb, with its phrases as their cases.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::naming::similar;
use super::scene::Scene;
use super::sense::{Basis, Cases, Grounds, Kind, Mention, Mentions, Origin, Sense};
use super::text::Text;
use crate::language::{self, Frame};
use crate::terms::dictionary::{Case, ClassId, Saying, TermId, Trait};
use crate::terms::spelling::{key, key_words};
use crate::terms::wordnet;

/// Clauses within clauses are followed this far.
const DEEPEST_CLAUSE: usize = 3;
const AGE_OF_MAJORITY: u32 = 18;

/// A frame, and the words of its step from its verb to the end of its clause.
#[derive(Clone)]
pub struct Clause<'f> {
    pub frame: &'f Frame,
    pub words: Option<Range<usize>>,
    pub depth: usize,
}

/// What a verb is taken to mean.
struct Verb {
    class: ClassId,
    grounds: Grounds,
    /// The last word of the idiom that the verb starts, if it starts one.
    idiom_end: Option<String>,
}

impl Scene<'_> {
    /// The senses that the words give, before anything is filled in or rewritten.
    pub fn literal_senses(&self, clause: &Clause) -> Vec<Sense> {
        let sense = |verb: Verb| Sense { class: verb.class, cases: self.cases(clause, &verb), grounds: verb.grounds };
        self.verbs(clause).into_iter().map(sense).collect()
    }

    pub fn has_trait(&self, clause: &Clause, wanted: Trait) -> bool {
        self.verbs(clause).iter().any(|verb| self.dictionary.class(verb.class).has(wanted))
    }

    /// The clauses that a verb governs.
    pub fn complements<'f>(&self, clause: &Clause<'f>) -> Vec<Clause<'f>> {
        let inner = |frame: &'f Frame| {
            let words = clause.words.as_ref().and_then(|outer| {
                Some(self.text.find_verb(&frame.verb, outer.start + 1).filter(|&at| at < outer.end)?..outer.end)
            });
            Clause { frame, words, depth: clause.depth + 1 }
        };
        clause.frame.complement.iter().filter(|_| clause.depth < DEEPEST_CLAUSE).map(inner).collect()
    }

    fn verbs(&self, clause: &Clause) -> Vec<Verb> {
        let written = &clause.frame.verb;
        let words: Vec<_> = key_words(written).collect();
        let Some((first, particles)) = words.split_first() else { return Vec::new() };
        let fits = |saying: &&Saying| {
            let follows = |words: &Range<usize>| self.text.follow(&saying.rest, words.start + 1..words.end).is_some();
            saying.rest.is_empty() || saying.rest == particles || clause.words.as_ref().is_some_and(follows)
        };
        let length = |saying: &&Saying| saying.rest.iter().filter(|word| *word != "*").count();
        let sayings = self.dictionary.sayings(first).iter().filter(fits).max_set_by_key(length);
        if sayings.is_empty() {
            return self.guessed_verbs(written, first);
        }
        let verb = |saying: &Saying| {
            let class = &self.dictionary.class(saying.class).name;
            let said = match &saying.rest[..] {
                rest if rest.is_empty() || rest == particles => written.clone(),
                rest => format!("{first} {}", rest.join(" ").replace('*', "...")),
            };
            let kind = if key(&said) == key(class) { "same word" } else { "synonym" };
            let grounds = Grounds::because(format!("{kind}: '{said}' is {class}"));
            let grounds = if saying.certain { grounds } else { self.doubting_act(grounds, saying.class)? };
            Some(Verb { class: saying.class, grounds, idiom_end: saying.rest.last().cloned() })
        };
        sayings.into_iter().unique_by(|saying| saying.class).filter_map(verb).collect()
    }

    /// For a verb that is not listed: its relatives in WordNet, or else a verb that is spelt much the same.
    fn guessed_verbs(&self, written: &str, first: &str) -> Vec<Verb> {
        let entry = wordnet::verb(written).or_else(|| wordnet::verb(written.split(' ').next()?));
        let (kind, guesses) = match entry {
            Some(entry) => ("general English", entry.related().collect_vec()),
            None => ("similar spelling", similar(first, self.dictionary.verb_keys()).into_iter().collect()),
        };
        let classes = guesses.into_iter().filter_map(|guess| self.dictionary.class_called(guess));
        let is_plain = |class: &ClassId| !self.dictionary.class(*class).has(Trait::Performing);
        let guessed = classes.filter(is_plain).take(1).filter_map(|class| {
            let reason = format!("{kind}: '{written}' may be {}", self.dictionary.class(class).name);
            Some((class, self.doubting_act(Grounds::because(reason), class)?))
        });
        let unknown = self.dictionary.class_called("unknown");
        let unknown = unknown.map(|class| (class, Grounds::because(format!("no dictionary has the verb '{written}'"))));
        guessed.chain(unknown).map(|(class, grounds)| Verb { class, grounds, idiom_end: None }).collect()
    }

    fn cases(&self, clause: &Clause, verb: &Verb) -> Cases {
        let (frame, class) = (clause.frame, self.dictionary.class(verb.class));
        let parties = |case| frame.case(case).iter().map(|phrase| Arc::new(self.party(phrase))).collect_vec();
        let mut cases = Cases::default();
        cases[Case::Actor] = parties(language::Case::Actor);
        cases[Case::Target] = parties(language::Case::Target);
        cases[Case::Source] = parties(language::Case::Source);
        let actor = cases[Case::Actor].first().cloned().or_else(|| self.performer());
        let is_by_person = actor.is_some_and(|actor| actor.is(TermId::PERSON));
        let things = |case| self.things(frame.case(case), is_by_person);
        cases[Case::Object] = things(language::Case::Object);
        cases[Case::Instrument] = things(language::Case::Instrument);
        cases[Case::Purpose] = things(language::Case::Purpose);
        cases[Case::Place] = things(language::Case::Place);
        if frame.verb == "be" {
            cases[Case::Object].extend(things(language::Case::Attribute));
        }
        if let Some(age) = frame.age {
            let is_minor = age.at_most.is_some_and(|years| years < AGE_OF_MAJORITY);
            cases[Case::Object].push(Arc::new(self.implied(if is_minor { TermId::CHILD } else { TermId::ADULT })));
        }
        self.rearrange(&mut cases, verb);

        let mut complements = self.complements(clause);
        // In "lets her see the file", the file is the object of the idiom.
        if let Some(at) = complements.iter().position(|it| Some(key(&it.frame.verb)) == verb.idiom_end) {
            let inner = complements.remove(at);
            cases[Case::Object].retain(|object| !object.is(TermId::PARTY));
            cases[Case::Object].extend(self.things(inner.frame.case(language::Case::Object), false));
            if cases[Case::Target].is_empty() {
                cases[Case::Target] =
                    inner.frame.case(language::Case::Actor).iter().map(|it| Arc::new(self.party(it))).collect();
            }
            complements.extend(self.complements(&inner));
        }
        cases[Case::Object].extend(complements.iter().filter_map(|inner| self.clause_mention(inner)));
        if class.has(Trait::Speech) {
            let said = self.topics_said(clause, &cases[Case::Object]);
            cases[Case::Object].extend(said);
        }
        cases
    }

    /// Moves phrases to the cases that the verb's class has for them.
    fn rearrange(&self, cases: &mut Cases, verb: &Verb) {
        let class = self.dictionary.class(verb.class);
        let mut shift = |from: Case, to: Case, moves: &dyn Fn(&Mention) -> bool| {
            let moved: Mentions = cases[from].extract_if(.., |mention| moves(mention)).collect();
            cases[to].extend(moved);
        };
        let is_party = |it: &Mention| it.is(TermId::PARTY) && it.kind(TermId::DATA).is_none();
        if class.has(Trait::Addressed) {
            shift(Case::Object, Case::Target, &is_party);
        }
        if !class.cases.contains(&Case::Object) {
            // "The customer is logged in" is not done to her, and a breach that occurs is its own actor.
            shift(Case::Object, Case::Actor, &|it| it.is(TermId::HUMAN));
        }
        if verb.idiom_end.is_some() && class.cases.contains(&Case::Target) {
            // "gives the partner access to her file"
            shift(Case::Target, Case::Object, &|it| it.is(TermId::PERSONAL_INFORMATION) && !it.is(TermId::SYSTEM));
        }
        if class.cases.contains(&Case::Target) {
            // What goes with a message goes to its target: "an e-mail with her address".
            let is_sent = class.has(Trait::Speech) || class.usually.contains(&(Case::Actor, TermId::PERSON));
            shift(Case::Instrument, Case::Object, &|it| is_sent && it.is(TermId::PERSONAL_INFORMATION));
        }
        // A party in a country counts as that country.
        let countries = cases[Case::Place].iter().filter(|place| place.kind(TermId::COUNTRY).is_some());
        let kinds: Vec<Kind> = countries.flat_map(|place| place.kinds.clone()).collect();
        for target in cases[Case::Target].iter_mut().filter(|_| !kinds.is_empty()) {
            kinds.iter().for_each(|&kind| Arc::make_mut(target).add(kind));
        }
    }

    /// A governed clause, as something that is asked for, agreed to or told.
    fn clause_mention(&self, clause: &Clause) -> Option<Arc<Mention>> {
        let mention = self.act_mention(clause.frame.to_string(), self.literal_senses(clause));
        if !clause.frame.negated {
            return Some(Arc::new(mention));
        }
        // To ask someone not to sell is to ask them to stop, and "I do not agree" is a refusal.
        let opposite = mention.acts.iter().find_map(|sense| self.dictionary.class(sense.class).negated);
        let class = opposite.or(self.dictionary.class_called("stop"))?;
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
        for sense in acts.iter().filter(|sense| sense.is_certain()) {
            let nouns = self.dictionary.class(sense.class).nouns.first();
            for reach in nouns.iter().flat_map(|&&noun| self.dictionary.broader(noun)).filter(|it| it.link.is_sure()) {
                mention.add(Kind { term: reach.term, basis: Basis::Context, question: None });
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

    fn topics_said(&self, clause: &Clause, objects: &Mentions) -> Mentions {
        let Some(words) = &clause.words else { return Vec::new() };
        self.new_topics(self.text.topics(self.dictionary, words.start + 1..words.end), objects)
    }

    /// The topics in the name of a message, beyond those that `objects` have.
    pub fn topics_in(&self, label: &str, objects: &Mentions) -> Mentions {
        let text = Text::new(label);
        self.new_topics(text.topics(self.dictionary, 0..text.words.len()), objects)
    }

    fn new_topics(&self, found: Vec<(TermId, String)>, objects: &Mentions) -> Mentions {
        let has_clause = objects.iter().any(|object| object.origin == Origin::Content);
        let mention = |(term, text): (TermId, String)| {
            let mut mention = Mention { text, origin: Origin::Content, ..self.implied(term) };
            // A parsed clause tells more of an act than its bare name does.
            if !has_clause && !objects.iter().flat_map(|object| &object.topics).any(|topic| topic.is(term)) {
                self.add_named_acts(&mut mention);
            }
            Arc::new(mention)
        };
        let is_new = |(term, _): &(TermId, String)| !objects.iter().any(|object| object.is(*term));
        found.into_iter().unique_by(|(term, _)| *term).filter(is_new).map(mention).collect()
    }
}
