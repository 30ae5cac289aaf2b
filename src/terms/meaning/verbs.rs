//! Turns a case frame into senses: the classes of its verb, with its phrases as their cases.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::conduct::is_office_act;
use super::naming::{is_indefinite, similar};
use super::rearranging::{Usage, rearrange};
use super::scene::Scene;
use super::sense::{Cases, Grounds, Mention, Mentions, Sense};
use super::text::{PARTICLES, Text};
use crate::language::{Form, Frame, Phrase, is_function_word};
use crate::terms::dictionary::{Case, Class, ClassId, Saying, TermId, Trait};
use crate::terms::spelling::{key, key_words};
use crate::terms::wordnet;

/// Clauses within clauses are followed this far.
const DEEPEST_CLAUSE: usize = 3;
const OPENED: [&str; 6] = ["profile", "case", "ticket", "record", "chart", "dossier"];
/// With a clause and no object, these are ways of saying it.
const WRITING: [&str; 5] = ["write", "e-mail", "email", "text", "message"];
const AGE_OF_MAJORITY: u32 = 18;

/// A frame, and the words of its step from its verb to the end of its clause.
#[derive(Clone)]
pub struct Clause<'f> {
    pub frame: &'f Frame,
    pub words: Option<Range<usize>>,
    /// What it is done for: "to send her offers".
    pub aims: Vec<&'f Frame>,
    /// What is said of its nouns: "who have not opted out".
    pub asides: Vec<&'f Frame>,
    pub depth: usize,
}

impl<'f> Clause<'f> {
    pub fn new(frame: &'f Frame, words: Option<Range<usize>>) -> Self {
        Self { frame, words, aims: Vec::new(), asides: Vec::new(), depth: 0 }
    }

    /// A clause within another whose place in the text does not matter.
    pub fn apart(frame: &'f Frame, outer: &Clause) -> Self {
        Self { depth: outer.depth + 1, ..Self::new(frame, None) }
    }
}

/// What a verb is taken to mean.
struct Verb {
    class: ClassId,
    grounds: Grounds,
    /// The rest of the idiom that the verb starts, if it starts one.
    idiom: Vec<String>,
}

impl Scene<'_> {
    /// The senses that the words give, before anything is filled in or rewritten.
    pub fn literal_senses(&self, clause: &Clause) -> Vec<Sense> {
        let sense = |verb: Verb| Sense { class: verb.class, cases: self.cases(clause, &verb), grounds: verb.grounds };
        let mut verbs = self.verbs(clause);
        // A verb that takes no target and has one all the same is used in a way that the dictionary does not know.
        let takes_target =
            |verb: &Verb| self.dictionary.class(verb.class).cases.contains(&Case::Target) || verb.idiom.len() > 1;
        if !clause.frame.case(Case::Target).is_empty() && !verbs.iter().any(takes_target) {
            verbs.extend(self.unknown_verb(&clause.frame.verb));
        }
        verbs.into_iter().map(sense).collect()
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
            Clause { words, ..Clause::apart(frame, clause) }
        };
        clause.frame.complement.iter().filter(|_| clause.depth < DEEPEST_CLAUSE).map(inner).collect()
    }

    fn verbs(&self, clause: &Clause) -> Vec<Verb> {
        let written = &clause.frame.verb;
        // To "auto-reject" is to reject, in the manner that the prefix says.
        let stem = written.strip_prefix("auto").map(|stem| stem.trim_start_matches('-'));
        // To "spot-check" is to check.
        let stem = stem.or(written.rsplit_once('-').map(|(_, last)| last).filter(|it| !PARTICLES.contains(it)));
        let is_verb = |words: &str| self.dictionary.class_called(words).is_some();
        let stem = stem.filter(|stem| is_verb(stem) && !is_verb(written));
        // To "open a profile" is to create one.
        let is_new = |it: &Phrase| is_indefinite(it) && OPENED.contains(&it.head.as_str());
        let stem =
            stem.or((written == "open" && clause.frame.case(Case::Object).iter().any(is_new)).then_some("create"));
        let tells = WRITING.contains(&written.as_str())
            && !(clause.frame.complement.is_empty() && clause.frame.quoted.is_empty())
            && clause.frame.case(Case::Object).is_empty();
        let stem = stem.or(tells.then_some("say"));
        let words: Vec<_> = key_words(stem.unwrap_or(written)).collect();
        let Some((first, particles)) = words.split_first() else { return Vec::new() };
        // One objects "to" a thing, so "object properties" is a noun that the parse took apart.
        let next = clause.words.as_ref().and_then(|words| self.text.words.get(words.start + 1));
        if first == "object"
            && !clause.frame.case(Case::Object).is_empty()
            && next.is_some_and(|word| !is_function_word(word))
        {
            return Vec::from_iter(self.unknown_verb(written));
        }
        // "Signs the letter on Monday" is no signing on.
        let is_preposition =
            particles == ["on"] && ["sign", "log"].contains(&&**first) && !clause.frame.case(Case::Object).is_empty();
        let particles = if is_preposition { &[] } else { particles };
        let fits = |saying: &&Saying| {
            // A pronoun may stand before the particle: "strikes him off".
            let follows = |words: &Range<usize>| {
                let has_pronoun =
                    self.text.words.get(words.start + 1).is_some_and(|it| ["him", "them", "it"].contains(&&**it));
                let mut starts = words.start + 1
                    ..=words.start
                        + 1
                        + usize::from(has_pronoun && saying.rest.len() == 1 && PARTICLES.contains(&&*saying.rest[0]));
                starts.any(|start| self.text.follow(&saying.rest, start..words.end).is_some())
            };
            // A quoted clause has no place among the step's words: "Get rid of my data".
            let opens_object = || {
                let object = clause.frame.case(Case::Object).first().map(|it| Text::new(&it.text));
                object.is_some_and(|text| {
                    saying.rest[0] != "*" && text.follow(&saying.rest, 0..text.words.len()).is_some()
                })
            };
            // "Reads how to stop" reads nothing to anyone.
            let lacks_party = saying.rest.last().is_some_and(|it| it == "to")
                && saying.rest[0] == "*"
                && clause.frame.case(Case::Target).is_empty();
            saying.rest.is_empty()
                || saying.rest == particles
                || !lacks_party && clause.words.as_ref().map_or_else(opens_object, follows)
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
            let kind = if key(&said) == key(class) { tr!("same word") } else { tr!("synonym") };
            let grounds = Grounds::because(tr!("{kind}: '{said}' is {class}", kind, said, class));
            let grounds = if saying.certain { grounds } else { self.doubting_act(grounds, saying.class)? };
            Some(Verb { class: saying.class, grounds, idiom: saying.rest.clone() })
        };
        sayings.into_iter().unique_by(|saying| saying.class).filter_map(verb).collect()
    }

    /// For a verb that is not listed: its relatives in WordNet, or else a verb that is spelt much the same.
    fn guessed_verbs(&self, written: &str, first: &str) -> Vec<Verb> {
        let entry = wordnet::verb(written).or_else(|| wordnet::verb(written.split(' ').next()?));
        let (kind, guesses) = match entry {
            Some(entry) => (tr!("general English"), entry.related().collect_vec()),
            None => (tr!("similar spelling"), similar(first, self.dictionary.verb_keys()).into_iter().collect()),
        };
        let classes = guesses.into_iter().filter_map(|guess| self.dictionary.class_called(guess));
        let is_plain = |class: &ClassId| !self.dictionary.class(*class).has(Trait::Performing);
        let guessed = classes.filter(is_plain).take(1).filter_map(|class| {
            let reason =
                tr!("{kind}: '{written}' may be {class}", kind, written, class = self.dictionary.class(class).name);
            Some((class, self.doubting_act(Grounds::because(reason), class)?))
        });
        let guessed = guessed.map(|(class, grounds)| Verb { class, grounds, idiom: Vec::new() });
        guessed.chain(self.unknown_verb(written)).collect()
    }

    fn unknown_verb(&self, written: &str) -> Option<Verb> {
        let grounds = Grounds::because(tr!("no dictionary has this use of '{written}'", written));
        Some(Verb { class: self.dictionary.class_called("unknown")?, grounds, idiom: Vec::new() })
    }

    /// In "sends the names of all who stay to the vendor", the parse gives the vendor to an inner verb that needs none.
    fn distant_addressee(&self, clause: &Clause) -> Option<Arc<Mention>> {
        let takes_target = |frame: &Frame| {
            let class = self.dictionary.class_called(&frame.verb).map(|it| self.dictionary.class(it));
            class.is_some_and(|it| it.cases.contains(&Case::Target) || it.name == "agree")
        };
        let inner = clause.frame.complement.last().into_iter().chain(clause.asides.iter().copied());
        let mut parties =
            inner.filter(|it| !takes_target(it)).flat_map(|it| it.case(Case::Target)).map(|it| self.party(it));
        parties.find(|party| party.is(TermId::PERSON) || party.is(TermId::RECIPIENT)).map(Arc::new)
    }

    /// "Posts the same explanation" says again what was last said.
    fn repeated(&self, frame: &Frame) -> Mentions {
        let is_repeat = |it: &Phrase| it.head == "same" || it.modifiers.first().is_some_and(|it| it == "same");
        if frame.case(Case::Object).iter().any(is_repeat) { self.memory.told.clone() } else { Mentions::new() }
    }

    /// "She" is taken for the person served. It is the clerk where only a clerk would do the act.
    fn staff_behind_pronoun(&self, clause: &Clause, class: &Class, cases: &Cases) -> Option<Arc<Mention>> {
        let (staff, actor) = (self.memory.staff.as_ref()?, cases[Case::Actor].first()?);
        let is_pronoun = self.text.has_any(&["she", "he"]) && !self.text.keys.contains(&key(&actor.name));
        let is_outward = class.usually.contains(&(Case::Actor, TermId::BUSINESS))
            && cases[Case::Target].iter().any(|it| it.is(TermId::PERSON) || it.is(TermId::THIRD_PARTY));
        let is_clerical = (is_office_act(class) || is_outward) && !self.memory.is_persons_turn;
        let is_staff = actor.is(TermId::ATTACKER) || actor.is(TermId::PERSON) && is_clerical;
        (clause.depth == 0 && self.wording.form == Form::Sentence && is_pronoun && is_staff).then(|| staff.clone())
    }

    fn cases(&self, clause: &Clause, verb: &Verb) -> Cases {
        let (frame, class) = (clause.frame, self.dictionary.class(verb.class));
        let parties = |case| frame.case(case).iter().map(|phrase| Arc::new(self.party(phrase))).collect_vec();
        let mut cases = Cases::default();
        cases[Case::Actor] = parties(Case::Actor);
        cases[Case::Target] = parties(Case::Target);
        cases[Case::Source] = parties(Case::Source);
        if let Some(staff) = self.staff_behind_pronoun(clause, class, &cases) {
            cases[Case::Actor] = vec![staff];
        }
        let actor = cases[Case::Actor].first().cloned().or_else(|| self.performer());
        let is_by_person = actor.is_some_and(|actor| actor.is(TermId::PERSON));
        let things = |case| self.things(frame.case(case), is_by_person);
        cases[Case::Object] = things(Case::Object);
        cases[Case::Instrument] = things(Case::Instrument);
        cases[Case::Purpose] = things(Case::Purpose);
        cases[Case::Place] = things(Case::Place);
        // To fill in the regulator's form is to write to the regulator.
        if class.usually.contains(&(Case::Actor, TermId::PERSON))
            && class.cases.contains(&Case::Target)
            && cases[Case::Target].is_empty()
        {
            let owners = frame.case(Case::Object).iter().filter_map(|object| object.owner.as_deref());
            cases[Case::Target] =
                owners.map(|it| Arc::new(self.party(it))).filter(|it| it.is(TermId::AUTHORITY)).collect();
        }
        if frame.verb == "be" {
            cases[Case::Object].extend(things(Case::Attribute));
        }
        if let Some(age) = frame.age {
            let is_minor = age.at_most.is_some_and(|years| years < AGE_OF_MAJORITY);
            cases[Case::Object].push(Arc::new(self.implied(if is_minor { TermId::CHILD } else { TermId::ADULT })));
        }

        let mut complements = self.complements(clause);
        // To say that she can withdraw is not to withdraw.
        let is_reserved =
            |it: &Clause| it.frame.possible && it.frame.question.is_none() && self.has_trait(it, Trait::Reply);
        complements.retain(|it| !(is_by_person && is_reserved(it)));
        // In "lets her see the file", the file is the object of the idiom.
        if let Some(at) = complements.iter().position(|it| verb.idiom.last() == Some(&key(&it.frame.verb))) {
            let inner = complements.remove(at);
            let parties = cases[Case::Object].extract_if(.., |object| object.is(TermId::PARTY)).collect_vec();
            cases[Case::Target].extend(parties);
            cases[Case::Object].extend(self.things(inner.frame.case(Case::Object), false));
            if cases[Case::Target].is_empty() {
                cases[Case::Target] = inner.frame.case(Case::Actor).iter().map(|it| Arc::new(self.party(it))).collect();
            }
            complements.extend(self.complements(&inner));
        }
        cases[Case::Object].extend(complements.iter().filter_map(|inner| self.clause_mention(inner)));
        cases[Case::Purpose]
            .extend(clause.aims.iter().filter_map(|aim| self.clause_mention(&Clause::apart(aim, clause))));
        // What she is handed tells her things: "gets a slip that says why".
        let is_handed = is_by_person && class.has(Trait::Crossing) && class.cases.contains(&Case::Source);
        if class.has(Trait::Speech) || is_handed {
            if complements.is_empty() && is_by_person && clause.depth == 0 {
                cases[Case::Object].extend(self.captions(clause));
            }
            let said = self.topics_said(clause, &cases[Case::Object]);
            cases[Case::Object].extend(said);
        }
        if clause.depth == 0 {
            cases[Case::Object].extend(self.repeated(frame));
        }
        rearrange(&mut cases, class, &Usage { frame, idiom: &verb.idiom, text: &self.text });
        if clause.depth == 0 && class.cases.contains(&Case::Target) && cases[Case::Target].is_empty() {
            cases[Case::Target].extend(self.distant_addressee(clause));
        }
        if clause.depth == 0 {
            cases[Case::Instrument].extend(self.manners());
        }
        if let Some(quoted) = frame.quoted.first().filter(|_| cases[Case::Object].is_empty()) {
            cases[Case::Object].push(Arc::new(Mention {
                text: quoted.clone(),
                name: quoted.clone(),
                ..Mention::default()
            }));
        }
        cases
    }
}
