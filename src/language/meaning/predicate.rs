//! One verb with all that follows it.

use super::cases::{self, Arguments, Oblique};
use super::clause::Context;
use super::phrase::{Attached, Mention};
use super::{Act, Builder, is_state, phrases};
use crate::language::frame::{Case, Frame, Link, Phrase};
use crate::language::quantity::{age_in, durations_in};
use crate::language::syntax::{Node, Role};
use crate::language::words::{self, Tag, Word, takes_particle};

impl Context<'_> {
    /// Takes note of an auxiliary or an adverb.
    pub fn note(&mut self, word: &Word) {
        self.negated |= word.is(Tag::Negative);
        self.possible |= word.is(Tag::Possibility);
        if word.is(Tag::Adverb) && !word.is(Tag::Negative) && !word.is(Tag::Possibility) {
            self.manner.push(word.text.replace('_', " "));
        }
    }
}

impl<'a> Builder<'a> {
    pub(super) fn predicate(&mut self, node: &Node, context: Context<'a>) -> Vec<Act> {
        let Some(verb) = self.child_word(node, Role::Verb) else { return self.clause(node, context) };
        let is_passive = node.role == Role::Passive;
        let is_plain = node.first(Role::Object).is_none() && !is_passive;
        let follows_verb = |it: &&Node| self.words[it.words.start - 1].span == verb.span || self.word(it).text == "to";
        let is_helper =
            verb.is(Tag::Failing) || verb.is(Tag::AuxiliaryLike) && (verb.verb != "go" || verb.is(Tag::Gerund));
        let raised = node.first(Role::Infinitive).filter(follows_verb).filter(|_| is_plain && is_helper);
        let Some(inner) = raised.or(node.first(Role::Small)) else {
            return vec![self.act(node, node.children.iter().collect(), Some(verb), &context)];
        };
        // "fails to pay", "has to pay" and "has it deleted" are frames of the inner verb.
        let mut context = context;
        node.all(Role::Adverb).for_each(|adverb| context.note(self.word(adverb)));
        context.negated ^= verb.is(Tag::Failing);
        self.own_words(Some(node), &mut context.words);
        let mut attached = Attached::default();
        let subject = context.subject.clone();
        let mut acts = self.clause(inner, context);
        for later in node.children.iter().filter(|child| child.words.start >= inner.words.end) {
            self.attach(later, &subject, &mut attached);
        }
        if let Some(last) = acts.last_mut() {
            last.dependents.extend(attached.dependents);
            attached.obliques.into_iter().for_each(|oblique| cases::assign_oblique(&mut last.frame, oblique, false));
        }
        acts
    }

    /// The state that a clause without a verb describes: "Card not valid".
    pub(super) fn verbless(&mut self, node: &Node, parts: Vec<&Node>, context: &Context<'a>) -> Vec<Act> {
        vec![self.act(node, parts, None, context)]
    }

    fn act(&mut self, node: &Node, parts: Vec<&Node>, verb: Option<&'a Word>, context: &Context<'a>) -> Act {
        let mut context = context.clone();
        self.discourse.begin_act();
        let is = |tag| verb.is_some_and(|verb| verb.is(tag));
        let mut frame = Frame { verb: verb.map_or("be", |verb| &verb.verb).to_owned(), ..Frame::default() };
        let mut attached = Attached::default();
        let mut objects: Vec<Vec<Mention>> = Vec::new();
        let is_passive = node.role == Role::Passive;
        for part in parts {
            match part.role {
                Role::Adverb => context.note(self.word(part)),
                Role::Particle if takes_particle(&frame.verb, &self.word(part).text) => {
                    frame.verb = format!("{} {}", frame.verb, self.word(part).text);
                }
                Role::Object | Role::Quote if self.is_message(part, is(Tag::Showing)) => self.quote(part, &mut frame),
                Role::Object => objects.push(self.mentions(part, &context.subject, &mut attached)),
                Role::Attribute => {
                    frame.fill(Case::Attribute, phrases(self.mentions(part, &context.subject, &mut attached)))
                }
                Role::Listed => {
                    let listed = self.mentions(part, &context.subject, &mut attached);
                    match objects.last_mut().and_then(|mentions| mentions.last_mut()) {
                        Some(object) => object.phrase.of.extend(phrases(listed)),
                        None => objects.push(listed),
                    }
                }
                Role::Content => {
                    frame.complement.extend(self.content(part, objects.first().map_or(&[], Vec::as_slice)))
                }
                Role::Infinitive if governs_clause(verb, objects.first()) || self.word(part).is(Tag::Gerund) => {
                    let doer = match objects.first() {
                        Some(object) if !is(Tag::Requesting) || object.iter().any(Mention::can_act) => {
                            object.as_slice()
                        }
                        _ if is(Tag::Requesting) && !is_passive => &[],
                        _ => &context.subject,
                    };
                    let acts = self.clause(part, Context::of(doer));
                    frame.complement.extend(acts.into_iter().map(Act::into_complement));
                }
                // In "stops her from leaving", it is she who would leave.
                Role::Subordinate if self.word(part).text == "from" && !objects.is_empty() => {
                    self.attach(part, &objects[0], &mut attached);
                }
                _ => self.attach(part, &context.subject, &mut attached),
            }
        }
        frame.complement.append(&mut attached.complement);
        frame.quoted.append(&mut attached.quoted);
        frame.negated = context.negated || attached.negated;
        // "keeps no data except her name" keeps her name.
        if let Some(at) = attached.obliques.iter().position(Oblique::is_exception).filter(|_| frame.negated) {
            let excepted = attached.obliques.remove(at).mentions;
            match attached.obliques[..at]
                .last_mut()
                .filter(|it| it.mentions.is_empty() || excepted.iter().all(Mention::can_act))
            {
                Some(oblique) => oblique.mentions = excepted,
                None if is_passive => context.subject = excepted,
                None => objects = vec![excepted],
            }
            frame.negated = false;
        }
        // "cannot" leaves nothing possible.
        frame.possible = context.possible && !frame.negated;
        self.measure(node, &context, &mut frame);

        let Context { subject, obliques: opening, manner, .. } = context;
        frame.manner = manner;
        // A list contains names, but a team contains a breach.
        let is_done = is(Tag::Action) && subject.iter().any(Mention::can_act) && !is_passive;
        let leaves = (is_passive && is(Tag::Lasting) && frame.verb.contains(' '))
            .then(|| as_state(node, self, &frame, &subject));
        if is_passive && (is(Tag::StativePassive) || is_state(&frame)) {
            frame = as_state(node, self, &frame, &subject);
            attached.obliques.into_iter().for_each(|oblique| cases::assign_oblique(&mut frame, oblique, false));
        } else {
            cases::assign(&mut frame, Arguments { subject, objects, obliques: attached.obliques, is_passive });
        }
        opening.into_iter().for_each(|oblique| cases::assign_circumstance(&mut frame, oblique));
        if is(Tag::Linking) {
            frame.verb = "be".to_owned();
        }
        let mut dependents = attached.dependents;
        dependents.iter_mut().for_each(|(link, act)| exchange_cases(&mut frame, *link, &mut act.frame));
        dependents.extend(exclusion(&frame).map(|frame| (Link::Means, Act { frame, ..Act::default() })));
        Act { is_state: is_state(&frame) && !is_done, frame, leaves, dependents }
    }

    /// Whether a node is a quotation that says something, as opposed to the name of a button or a field.
    fn is_message(&self, node: &Node, verb_shows: bool) -> bool {
        node.role == Role::Quote || verb_shows && node.words.len() == 1 && self.word(node).is(Tag::Quote)
    }

    fn quote(&mut self, node: &Node, frame: &mut Frame) {
        let message = &self.word(node).text;
        frame.quoted.push(message.clone());
        frame.complement.extend(self.nested(message).into_iter().map(Act::into_complement));
    }

    fn measure(&self, node: &Node, context: &Context<'a>, frame: &mut Frame) {
        let mut own = if node.role == Role::Clause { Vec::new() } else { context.words.clone() };
        self.own_words(Some(node), &mut own);
        let asides = own.iter().filter_map(|word| word.aside.clone());
        let in_brackets: Vec<Word> = asides.flat_map(|aside| words::words(&self.text[aside])).collect();
        own.extend(&in_brackets);
        frame.durations = durations_in(&own);
        let is_of_person =
            |it: &Mention| it.tags.has(Tag::Person) || matches!(it.phrase.head.as_str(), "he" | "she" | "age");
        let is_numeric = |it: &Node| self.words[it.words.clone()].iter().any(|word| word.is(Tag::Number));
        let is_predicated = node.first(Role::Attribute).map_or(
            node.first(Role::Pp).is_some_and(|pp| {
                self.word(pp).is(Tag::Degree) || matches!(self.word(pp).text.as_str(), "below" | "above" | "between")
            }),
            is_numeric,
        );
        frame.age = age_in(&own, frame.verb == "be" && is_predicated && context.subject.iter().any(is_of_person));
    }

    /// Appends the words of a node that belong to no verb inside it.
    pub(super) fn own_words(&self, node: Option<&Node>, own: &mut Vec<&'a Word>) {
        let Some(node) = node else { return };
        let mut at = node.words.start;
        for child in &node.children {
            own.extend(&self.words[at..child.words.start]);
            at = child.words.end;
            if !matches!(child.role, Role::Predicate | Role::Passive | Role::Clause | Role::Relative) {
                self.own_words(Some(child), own);
            }
        }
        own.extend(&self.words[at..node.words.end]);
    }
}

/// Whether an infinitive is what the verb is about. In "orders a kit to test her blood" it is only a purpose.
fn governs_clause(verb: Option<&Word>, object: Option<&Vec<Mention>>) -> bool {
    let Some(verb) = verb.filter(|verb| verb.is(Tag::Governing) || verb.is(Tag::Letting)) else { return false };
    let addresses = verb.is(Tag::Telling) || verb.is(Tag::Informing) || verb.is(Tag::Letting);
    object.is_none_or(|object| addresses || !verb.is(Tag::Saying) && object.iter().any(Mention::can_act))
}

/// A passive as the state that it describes: be(actor: customer, attribute: logged in).
fn as_state(node: &Node, builder: &Builder, act: &Frame, subject: &[Mention]) -> Frame {
    let parts = node.all(Role::Verb).chain(node.all(Role::Particle));
    let text = parts.map(|part| builder.word(part).text.as_str()).collect::<Vec<_>>().join(" ");
    let mut state = Frame { verb: "be".to_owned(), ..act.clone() };
    state.fill(Case::Actor, phrases(subject.to_vec()));
    state.fill(Case::Attribute, [Phrase { head: text.clone(), text, ..Phrase::default() }]);
    state
}

/// In "e-mails the members, saying what happened", it is said to the members. In "sends it to a firm that is based
/// in India", the place counts for the sending.
fn exchange_cases(main: &mut Frame, link: Link, dependent: &mut Frame) {
    let verb = words::verb_tags(&dependent.verb);
    if link == Link::Means && verb.has(Tag::Saying) && dependent.case(Case::Target).is_empty() {
        dependent.fill(Case::Target, main.case(Case::Target).to_vec());
    } else if link == Link::Background && dependent.verb == "be" && !dependent.negated {
        main.fill(Case::Place, dependent.case(Case::Place).to_vec());
    }
}

/// "keeps her out of the export" says that she is not included in it.
fn exclusion(frame: &Frame) -> Option<Frame> {
    let (verb, particle) = frame.verb.split_once(' ').unwrap_or((&frame.verb, ""));
    let is_out = particle == "out" || frame.cases.contains_key(&Case::Source);
    (words::verb_tags(verb).has(Tag::Excluding) && is_out && !frame.negated).then(|| {
        let mut denied = Frame { verb: "put".to_owned(), negated: true, ..Frame::default() };
        for (from, to) in [(Case::Actor, Case::Actor), (Case::Object, Case::Object), (Case::Source, Case::Target)] {
            denied.fill(to, frame.case(from).to_vec());
        }
        denied
    })
}
