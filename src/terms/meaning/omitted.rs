//! Fills in the cases that the words of a step leave out.

use std::sync::Arc;

use itertools::Itertools;

use super::scene::{Scene, quote};
use super::sense::{Mention, Mentions, Origin, Sense};
use crate::language::Form;
use crate::terms::Doubt;
use crate::terms::dictionary::{Case, Class, TermId, Trait};
use crate::terms::term_in_words;

impl Scene<'_> {
    /// `is_done` is false for an act that is only spoken of, to which the step's lane and messages do not apply.
    pub fn complete(&self, sense: &mut Sense, is_done: bool) {
        let class = self.dictionary.class(sense.class);
        if is_done {
            self.apply_setting(sense);
            self.apply_firm_at_hand(sense);
            self.apply_authority_at_hand(sense);
        }
        for &(case, side) in &class.usually {
            if sense.cases[case].is_empty() {
                let mut fillers = self.usual(sense, case, side);
                let is_by_business = sense.cases[Case::Actor].iter().any(|actor| actor.is(TermId::BUSINESS));
                let others = class.perhaps.iter().filter(|&&(other, _)| other == case && is_by_business);
                fillers.extend(others.map(|&(_, side)| self.doubted(self.implied(side), case)));
                sense.cases[case] = fillers;
            }
        }
        for &(case, side) in &class.perhaps {
            // The first word of an incident goes to the business itself.
            let is_news = || {
                self.wording.form == Form::Event
                    || sense.cases[Case::Object].iter().any(|it| it.is(TermId::DATA_BREACH))
                        && !self.memory.has_leaked(self.dictionary)
            };
            if sense.cases[case].is_empty() {
                let is_inward = side == TermId::AUTHORITY && is_news();
                sense.cases[case].push(if is_inward {
                    Arc::new(self.implied(TermId::BUSINESS))
                } else {
                    self.doubted(self.implied(side), case)
                });
            }
        }
        if sense.cases[Case::Actor].is_empty() {
            sense.cases[Case::Actor] = self.of_side(TermId::BUSINESS, Case::Actor);
        }
        if is_done && class.has(Trait::Reply) && sense.cases[Case::Object].is_empty() {
            sense.cases[Case::Object] = self.memory.asked_of(&sense.cases[Case::Actor][0]).clone();
        }
        if is_done {
            self.apply_question(sense);
            self.apply_request(sense);
            self.apply_same_request(sense);
            self.apply_incident(sense);
        }
        if sense.cases[Case::About].is_empty() {
            sense.cases[Case::About] = self.data_subjects(sense);
        }
    }

    fn apply_setting(&self, sense: &mut Sense) {
        let (class, setting) = (self.dictionary.class(sense.class), &self.wording.setting);
        // "Quote requested" in the firm's lane is requested of the firm, by whoever sent the message.
        let is_persons = |class: &Class| class.usually.contains(&(Case::Actor, TermId::PERSON));
        let is_by_person = is_persons(class);
        let is_reported = !matches!(self.wording.form, Form::Activity | Form::Sentence);
        // "Consent given" is given by the person, though most things are given by the business.
        let named = sense.cases[Case::Object].iter().filter_map(|it| self.dictionary.term(it.kinds.first()?.term).act);
        let is_reply = named.map(|act| self.dictionary.class(act)).any(|act| is_persons(act) && act.has(Trait::Reply));
        let is_given = is_reply && class.cases.contains(&Case::Target) && !class.has(Trait::Addressed);
        // "Customer response?" with "declined".
        let is_her_answer = matches!(self.wording.form, Form::Answer { .. })
            && class.has(Trait::Reply)
            && sense.cases[Case::Object].iter().all(|it| it.is(TermId::MESSAGE))
            && self
                .text
                .term_at(self.dictionary, 0..self.text.words.len())
                .is_some_and(|(term, _)| self.dictionary.is_kind_of(term, TermId::PERSON));
        if (is_given && self.wording.form != Form::Activity || is_her_answer) && sense.cases[Case::Actor].is_empty() {
            sense.cases[Case::Actor] = self.of_side(TermId::PERSON, Case::Actor);
        }
        if sense.cases[Case::Actor].is_empty() {
            let performer = self.performer().filter(|it| !(is_reported && is_by_person) || it.is(TermId::PERSON));
            let senders = || self.labelled_parties(&setting.senders).into_iter().filter(|_| is_by_person).collect();
            sense.cases[Case::Actor] = performer.map_or_else(senders, |performer| vec![performer]);
        }
        let performer = self.performer().map(|performer| performer.entity());
        let is_own =
            sense.cases[Case::Actor].iter().all(|actor| performer.as_ref().is_none_or(|it| *it == actor.entity()));
        let is_outgoing = class.has(Trait::Speech) || class.has(Trait::Addressed) || class.has(Trait::Crossing);
        let is_outgoing =
            is_outgoing || class.usually.iter().any(|&(case, side)| case == Case::Target && side != TermId::BUSINESS);
        for (case, labels, applies) in
            [(Case::Target, &setting.recipients, is_outgoing), (Case::Source, &setting.senders, true)]
        {
            if applies && is_own && class.cases.contains(&case) && sense.cases[case].is_empty() {
                sense.cases[case] = self.labelled_parties(labels);
            }
        }
    }

    pub fn labelled_parties(&self, labels: &[String]) -> Mentions {
        labels.iter().filter_map(|label| self.labelled_party(label)).collect()
    }

    /// Who usually fills a case. The other end of an exchange is never on the actor's own side.
    fn usual(&self, sense: &Sense, case: Case, side: TermId) -> Mentions {
        let class = self.dictionary.class(sense.class);
        let has = |case: Case, term| sense.cases[case].iter().any(|mention| mention.is(term));
        let is_exchange = class.usually.iter().any(|&(case, side)| case == Case::Actor && side == TermId::PERSON);
        let counterpart = match case {
            Case::Actor if has(Case::Target, TermId::PERSON) || has(Case::Source, TermId::PERSON) => TermId::BUSINESS,
            // What "is written in the ledger" is written by those who keep it.
            Case::Actor if has(Case::Target, TermId::DATA_STORE) && !class.has(Trait::Addressed) => TermId::BUSINESS,
            // An activity with no lane is the process's own: "Request ID", but not "Request deletion".
            Case::Actor
                if class.has(Trait::Addressed)
                    && self.wording.form == Form::Activity
                    && !has(Case::Object, TermId::TOPIC) =>
            {
                TermId::BUSINESS
            }
            // "The member is enrolled", "A mailing firm is chosen", and bought addresses that "are typed in".
            Case::Actor
                if !class.has(Trait::Addressed)
                    && !class.has(Trait::Reply)
                    && class.cases.contains(&Case::Object)
                    && (has(Case::Object, TermId::PERSON) && !has(Case::Object, TermId::DATA)
                        || has(Case::Object, TermId::RECIPIENT)
                        || has(Case::Object, TermId::DATA)
                            && self.memory.source.iter().any(|it| it.is(TermId::RECIPIENT))) =>
            {
                TermId::BUSINESS
            }
            Case::Actor | Case::Object => side,
            // What she has asked to have disclosed is disclosed to her.
            Case::Target if side == TermId::THIRD_PARTY && self.is_asked_for_herself(sense) => TermId::PERSON,
            _ if !has(Case::Actor, TermId::BUSINESS) && side != TermId::THIRD_PARTY => TermId::BUSINESS,
            _ if has(Case::Actor, TermId::PERSON) => TermId::BUSINESS,
            _ if is_exchange && class.has(Trait::Addressed) => TermId::PERSON,
            // A clerk who "lists" the victims tells them nothing.
            Case::Target
                if class.has(Trait::OnScreen)
                    && has(Case::Actor, TermId::HUMAN)
                    && self.text.find_verb("list", 0).is_some_and(|at| !self.text.is_nominal[at]) =>
            {
                TermId::BUSINESS
            }
            // "The inquiry shows that the address is right" tells nobody.
            Case::Target
                if class.has(Trait::OnScreen)
                    && self.text.has_any(&["that"])
                    && sense.cases[Case::Actor].iter().any(|it| !it.head.is_empty() && !it.is(TermId::SYSTEM)) =>
            {
                TermId::BUSINESS
            }
            Case::Target
                if class.has(Trait::OnScreen)
                    && !has(Case::Object, TermId::TOPIC)
                    && self.world.people.is_run_by_staff(self.wording.passage) =>
            {
                TermId::BUSINESS
            }
            _ => side,
        };
        if case == Case::Source && counterpart == TermId::PERSON && has(Case::Object, TermId::PERSONAL_INFORMATION) {
            let from_elsewhere = self.memory.source.iter().filter(|source| !source.is(TermId::PERSON)).cloned();
            let known: Mentions = from_elsewhere.collect();
            let known =
                if known.is_empty() { owners(sense).filter(|it| it.is(TermId::PERSON)).collect() } else { known };
            if !known.is_empty() {
                return known
                    .iter()
                    .map(|it| Arc::new(Mention { origin: Origin::Implied, ..Mention::clone(it) }))
                    .collect();
            }
            // Where a doctor is added to the records, the details are not those of a patient of another use case.
            let staff = owners(sense).find(|it| it.is(TermId::STAFF));
            if let Some(staff) = staff.filter(|_| !self.world.people.are_in(self.wording.passage)) {
                return vec![Arc::new(self.person(staff.name.clone()))];
            }
        }
        // The parent's consent comes from the parent, the lender's request from the lender.
        let is_said = |it: &&Arc<Mention>| it.is(TermId::MESSAGE) || !it.acts.is_empty() || it.is(TermId::CONSENT);
        let senders =
            sense.cases[Case::Object].iter().filter(is_said).filter_map(|it| it.owner.clone().or(it.about.clone()));
        let senders = senders
            .filter(|it| sense.cases[Case::Actor].iter().all(|actor| actor.name != it.name))
            .unique_by(|it| it.name.clone())
            .collect_vec();
        if case == Case::Source && counterpart == TermId::PERSON && !senders.is_empty() {
            return senders;
        }
        self.of_side(counterpart, case)
    }

    fn is_asked_for_herself(&self, sense: &Sense) -> bool {
        let asked = sense.cases[Case::Actor].iter().filter(|it| it.is(TermId::BUSINESS));
        let mut acts = asked.flat_map(|it| self.memory.asked_of(it)).flat_map(|request| &request.acts);
        acts.any(|it| it.class == sense.class && it.cases[Case::Target].iter().any(|to| to.is(TermId::PERSON)))
    }

    /// The model's only candidate on a side, or else each of them with a doubt.
    pub fn of_side(&self, side: TermId, case: Case) -> Mentions {
        if side != TermId::PERSON {
            return vec![Arc::new(self.implied(side))];
        }
        let candidates = self.world.people.candidates(self.wording.passage);
        let is_only = candidates.len() == 1;
        let persons = candidates.into_iter().map(|name| self.person(name));
        persons.map(|person| if is_only { Arc::new(person) } else { self.doubted(person, case) }).collect()
    }

    fn doubted(&self, mention: Mention, case: Case) -> Arc<Mention> {
        let (step, who) = (quote(self.wording), &mention.text);
        let doubt = Doubt::new(|| {
            let who = if mention.is(TermId::PERSON) {
                tr!("the {who}", who)
            } else {
                tr!("some {who}", who = term_in_words(who))
            };
            match case {
                Case::Target => tr!("Does '{step}' go to {who}?", step, who),
                Case::Source => tr!("In '{step}', does it come from {who}?", step, who),
                Case::Actor => tr!("Is '{step}' done by {who}?", step, who),
                _ => tr!("Is '{step}' about {who}?", step, who),
            }
        });
        Arc::new(Mention { doubt: Some(doubt), ..mention })
    }

    fn data_subjects(&self, sense: &Sense) -> Mentions {
        let owners: Mentions = owners(sense).collect();
        let parties =
            [Case::Object, Case::Actor, Case::Source, Case::Target].into_iter().flat_map(|case| &sense.cases[case]);
        match parties.into_iter().find(|party| party.is(TermId::PERSON)) {
            _ if !owners.is_empty() => owners,
            Some(person) => vec![person.clone()],
            None => self.of_side(TermId::PERSON, Case::About),
        }
    }
}

fn owners(sense: &Sense) -> impl Iterator<Item = Arc<Mention>> {
    sense.cases[Case::Object].iter().filter_map(|object| object.about.clone()).unique_by(|owner| owner.name.clone())
}
