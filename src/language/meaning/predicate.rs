//! One verb with all that follows it.

use super::cases::{self, Arguments, Oblique};
use super::clause::Context;
use super::phrase::{Attached, Mention};
use super::{Act, Builder, is_state, phrases};
use crate::language::case::Case;
use crate::language::frame::{Frame, Link, Phrase};
use crate::language::syntax::{Node, Role};
use crate::language::words::{self, Tag, Word, takes_particle};

/// Whoever "chooses to pay by entering a code" enters it. Whoever "plans to" has not yet.
const UNDERTAKING: [&str; 10] =
    ["choose", "opt", "elect", "decide", "attempt", "try", "proceed", "continue", "begin", "start"];

/// A frame whose cases are not yet assigned.
struct Draft<'a> {
    verb: Option<&'a Word>,
    is_passive: bool,
    frame: Frame,
    context: Context<'a>,
    objects: Vec<Vec<Mention>>,
    attached: Attached,
}

impl Draft<'_> {
    fn is(&self, tag: Tag) -> bool {
        self.verb.is_some_and(|verb| verb.is(tag))
    }

    /// "keeps no data except her name" keeps her name.
    fn lift_denial(&mut self) {
        let obliques = &mut self.attached.obliques;
        let Some(at) = obliques.iter().position(Oblique::is_exception).filter(|_| self.frame.negated) else { return };
        let excepted = obliques.remove(at).mentions;
        match obliques[..at].last_mut().filter(|it| it.mentions.is_empty() || excepted.iter().all(Mention::can_act)) {
            Some(oblique) => oblique.mentions = excepted,
            None if self.is_passive => self.context.subject = excepted,
            None => self.objects = vec![excepted],
        }
        self.frame.negated = false;
    }
}

impl<'a> Builder<'a> {
    pub(super) fn predicate(&mut self, node: &Node, mut context: Context<'a>) -> Vec<Act> {
        // Without a verb of its own, the node is an auxiliary with further predicates.
        let Some(verb) = self.child_word(node, Role::Verb) else { return self.clause(node, context) };
        let Some(inner) = raised(node, verb) else { return vec![self.act(node, &node.children, Some(verb), context)] };
        node.all(Role::Adverb).for_each(|adverb| context.note(self.word(adverb)));
        context.negated ^= verb.is(Tag::Failing);
        self.own_words(node, &mut context.words);
        let subject = context.subject.clone();
        let mut acts = self.clause(inner, context);
        let mut attached = Attached::default();
        for later in node.children.iter().filter(|child| child.words.start >= inner.words.end) {
            self.attach(later, &subject, &mut attached);
        }
        if let Some(last) = acts.last_mut() {
            last.dependents.extend(attached.dependents);
            attached.obliques.into_iter().for_each(|oblique| cases::assign_oblique(&mut last.frame, oblique, false));
        }
        acts
    }

    /// The act of a verb and its `parts`. Without a verb, as in "Card not valid", it is a state.
    pub(super) fn act(&mut self, node: &Node, parts: &[Node], verb: Option<&'a Word>, context: Context<'a>) -> Act {
        self.discourse.begin_act();
        // "A message appears" is something that happens, and "it appears valid" is not.
        let is_event = |verb: &Word| verb.verb == "appear" && node.first(Role::Attribute).is_none();
        let lemma = verb.filter(|verb| !verb.is(Tag::Linking) || is_event(verb)).map_or("be", |verb| &verb.verb);
        let frame = Frame { verb: lemma.to_owned(), ..Frame::default() };
        let is_passive = node.role == Role::Passive;
        let mut draft = Draft { verb, is_passive, frame, context, objects: Vec::new(), attached: Attached::default() };
        for part in parts {
            self.take_part(part, &mut draft);
        }
        draft.frame.negated = draft.context.negated || draft.attached.negated;
        draft.lift_denial();
        self.measure(node, &draft.context, &mut draft.frame);

        let describes = is_passive && (draft.is(Tag::StativePassive) || is_state(&draft.frame));
        let lasts = is_passive && draft.is(Tag::Lasting) && draft.frame.verb.contains(' ');
        // A list contains names, but a team contains a breach.
        let is_done = !is_passive && draft.is(Tag::Action) && draft.context.subject.iter().any(Mention::can_act);
        let Draft { mut frame, context, objects, attached, .. } = draft;
        let Attached { obliques, mut dependents, complement, quoted, .. } = attached;
        pass_over_means(&obliques, objects.last(), &mut dependents);
        frame.complement.extend(complement);
        frame.quoted.extend(quoted);
        // "cannot" leaves nothing possible.
        frame.possible = context.possible && !frame.negated;
        frame.manner = context.manner;

        let leaves = lasts.then(|| self.as_state(node, &frame, &context.subject));
        if describes {
            frame = self.as_state(node, &frame, &context.subject);
            obliques.into_iter().for_each(|oblique| cases::assign_oblique(&mut frame, oblique, false));
        } else {
            cases::assign(&mut frame, Arguments { subject: context.subject, objects, obliques, is_passive });
        }
        context.obliques.into_iter().for_each(|oblique| cases::assign_circumstance(&mut frame, oblique));
        dependents.iter_mut().for_each(|(link, act)| exchange_cases(&mut frame, *link, &mut act.frame));
        dependents.extend(exclusion(&frame).map(|frame| (Link::Means, Act { frame, ..Act::default() })));
        Act { is_state: is_state(&frame) && !is_done, frame, leaves, dependents }
    }

    fn take_part(&mut self, part: &Node, draft: &mut Draft<'a>) {
        let word = self.word(part);
        let is_message =
            part.words.len() == 1 && word.is(Tag::Quote) && (part.role == Role::Quote || draft.is(Tag::Showing));
        let (is_requesting, governs) = (draft.is(Tag::Requesting), governs_clause(draft.verb, draft.objects.first()));
        let Draft { frame, context, objects, attached, is_passive, .. } = draft;
        match part.role {
            Role::Adverb => context.note(word),
            Role::Particle if takes_particle(&frame.verb, &word.text) => {
                frame.verb = format!("{} {}", frame.verb, word.text)
            }
            Role::Particle if word.text == "out_of" => frame.verb += " out",
            Role::Object | Role::Quote if is_message => self.quote(word, attached),
            Role::Object => objects.push(self.mentions(part, &context.subject, attached)),
            Role::Attribute => frame.fill(Case::Attribute, phrases(self.mentions(part, &context.subject, attached))),
            Role::Listed => {
                let listed = self.mentions(part, &context.subject, attached);
                match objects.last_mut().and_then(|mentions| mentions.last_mut()) {
                    Some(object) => object.phrase.of.extend(phrases(listed)),
                    None => objects.push(listed),
                }
            }
            Role::Content => frame.complement.extend(self.content(part, objects.first().map_or(&[], Vec::as_slice))),
            Role::Infinitive if governs || word.is(Tag::Gerund) => {
                let doer = match objects.first() {
                    Some(object) if !is_requesting || object.iter().any(Mention::can_act) => object.as_slice(),
                    _ if is_requesting && !*is_passive => &[],
                    _ => &context.subject,
                };
                let is_own = !*is_passive && objects.first().is_none_or(|it| !it.iter().any(Mention::can_act));
                let is_underway = is_requesting || UNDERTAKING.contains(&frame.verb.as_str());
                let mut acts = self.clause(part, Context::of(doer));
                if is_own && self.words[part.words.clone()].iter().any(|word| word.text == "by") {
                    let means = acts.iter_mut().flat_map(|act| take_means(act, &context.subject, is_underway));
                    attached.dependents.extend(means);
                }
                frame.complement.extend(acts.into_iter().map(Act::into_complement));
            }
            // In "the list is used by the shop to send offers", it is not the list that sends them.
            _ if *is_passive && !context.subject.iter().any(Mention::can_act) && self.needs_doer(part) => {
                let agent = attached
                    .obliques
                    .iter()
                    .find(|it| it.preposition == "by" && it.mentions.iter().all(Mention::can_act));
                self.attach(part, &agent.map(|it| it.mentions.clone()).unwrap_or_default(), attached);
            }
            // In "stops her from leaving", it is she who would leave.
            Role::Subordinate if word.text == "from" => {
                self.attach(part, objects.first().unwrap_or(&context.subject), attached);
            }
            // In "she is shown a form, asking for her name", it is not she who asks.
            Role::Participial if *is_passive && (word.is(Tag::Saying) || word.is(Tag::Telling)) => {
                let known = attached.dependents.len();
                self.attach(part, &[], attached);
                let listeners = context.subject.iter().filter(|it| it.can_act()).map(|it| it.phrase.clone());
                for (_, act) in attached.dependents[known..].iter_mut() {
                    if act.frame.case(Case::Target).is_empty() {
                        act.frame.fill(Case::Target, listeners.clone());
                    }
                }
            }
            _ => self.attach(part, &context.subject, attached),
        }
    }

    /// A passive as the state that it describes: be(actor: customer, attribute: logged in).
    fn as_state(&self, node: &Node, act: &Frame, subject: &[Mention]) -> Frame {
        let parts = node.all(Role::Verb).chain(node.all(Role::Particle));
        let text = parts.map(|part| self.word(part).text.as_str()).collect::<Vec<_>>().join(" ");
        let mut state = Frame { verb: "be".to_owned(), ..act.clone() };
        state.fill(Case::Actor, phrases(subject.to_vec()));
        state.fill(Case::Attribute, [Phrase { head: text.clone(), text, ..Phrase::default() }]);
        state
    }
}

/// In "gives her consent by e-mail, which the clerk files", it is the consent that is filed.
fn pass_over_means(obliques: &[Oblique], object: Option<&Vec<Mention>>, dependents: &mut [(Link, Act)]) {
    let means = obliques.last().filter(|it| it.preposition == "by").and_then(|it| it.mentions.last());
    let Some((means, object)) = means.filter(|it| it.tags.has(Tag::Channel)).zip(object) else { return };
    for filled in dependents.iter_mut().filter_map(|(_, act)| act.frame.cases.get_mut(&Case::Object)) {
        if filled == std::slice::from_ref(&means.phrase) {
            *filled = phrases(object.clone()).collect();
        }
    }
}

/// In "asks to add a tenant by giving his name", the giving is how the asking is done, and by whoever asks.
fn take_means(act: &mut Act, subject: &[Mention], is_underway: bool) -> Vec<(Link, Act)> {
    let is_means = |(link, means): &mut (Link, Act)| *link == Link::Means && !means.frame.negated;
    let mut taken: Vec<_> = act.dependents.extract_if(.., is_means).collect();
    for (_, means) in &mut taken {
        means.frame.possible |= !is_underway;
        if means.frame.case(Case::Actor).is_empty() {
            means.frame.fill(Case::Actor, phrases(subject.to_vec()));
        }
    }
    taken
}

/// The clause whose verb makes the frame in "fails *to pay*", "has *to pay*" and "has *it deleted*".
fn raised<'n>(node: &'n Node, verb: &Word) -> Option<&'n Node> {
    // "is going to pay", but not "goes to pay".
    let is_auxiliary = verb.is(Tag::AuxiliaryLike) && (verb.verb != "go" || verb.is(Tag::Gerund));
    let is_plain = node.role == Role::Predicate && node.first(Role::Object).or(node.first(Role::Pp)).is_none();
    let infinitive = node.first(Role::Infinitive).filter(|_| is_plain && (is_auxiliary || verb.is(Tag::Failing)));
    infinitive.or(node.first(Role::Small))
}

/// Whether an infinitive is what the verb is about. In "orders a kit to test her blood" it is only a purpose.
fn governs_clause(verb: Option<&Word>, object: Option<&Vec<Mention>>) -> bool {
    let Some(verb) = verb.filter(|verb| verb.is(Tag::Governing) || verb.is(Tag::Letting)) else { return false };
    let addresses = verb.is(Tag::Telling) || verb.is(Tag::Informing) || verb.is(Tag::Letting);
    object.is_none_or(|object| {
        addresses || !verb.is(Tag::Action) || !verb.is(Tag::Saying) && object.iter().any(Mention::can_act)
    })
}

/// In "e-mails the members, saying what happened", it is said to the members. In "sends it to a firm that is based
/// in India", the place counts for the sending. In "may leave by clicking here", the click is only possible too.
fn exchange_cases(main: &mut Frame, link: Link, dependent: &mut Frame) {
    let verb = words::verb_tags(&dependent.verb);
    dependent.possible |= link == Link::Means && (main.possible || main.negated) && !dependent.negated;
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
