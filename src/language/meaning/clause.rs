//! Clauses: their subjects and their coordinated verbs.

use super::cases::Oblique;
use super::phrase::{Attached, Mention};
use super::{Act, Builder, phrases};
use crate::language::case::Case;
use crate::language::frame::{Frame, Link};
use crate::language::syntax::{Node, Role};
use crate::language::words::{Tag, Word, verb_tags};

/// What a clause hands down to its verbs.
#[derive(Clone, Default)]
pub(super) struct Context<'a> {
    pub subject: Vec<Mention>,
    pub negated: bool,
    pub possible: bool,
    pub manner: Vec<String>,
    /// Phrases that stand before the verb: "*Within a week* she ...".
    pub obliques: Vec<Oblique>,
    /// The words before the verb, in which a duration or an age may stand.
    pub words: Vec<&'a Word>,
}

impl Context<'_> {
    pub fn of(subject: &[Mention]) -> Self {
        Context { subject: subject.to_vec(), ..Context::default() }
    }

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
    /// The acts of the main clauses, and the dependent clauses that have no main clause.
    pub(super) fn sentence(&mut self, tree: &Node) -> (Vec<Act>, Vec<(Link, Act)>) {
        let mut acts: Vec<Act> = Vec::new();
        let mut attached = Attached::default();
        let parts: Vec<&Node> = tree.children.iter().filter(|node| node.role != Role::Link).collect();
        let mut ranges = Vec::new();
        for node in &parts {
            let start = acts.len();
            match node.role {
                Role::Clause => acts.extend(self.clause(node, Context::default())),
                Role::Fragment => {
                    let listed = self.mentions(node, &[], &mut attached);
                    // "enters the following: name, address"
                    let objects = acts.last_mut().and_then(|act| act.frame.cases.get_mut(&Case::Object));
                    if let Some(object) = objects.and_then(|objects| objects.last_mut()) {
                        object.of.extend(phrases(listed));
                    }
                }
                _ => self.attach(node, &[], &mut attached),
            }
            ranges.push(start..acts.len());
        }
        self.mark_choices(&parts, &self.disjunctions(&parts), &ranges, &mut acts);
        attached.dependents.extend(self.remarks().into_iter().map(|act| (Link::Background, act)));
        if let Some(last) = acts.last_mut() {
            last.dependents.append(&mut attached.dependents);
        }
        (acts, attached.dependents)
    }

    /// The acts of a clause, or of any other node that holds predicates.
    pub(super) fn clause(&mut self, node: &Node, mut context: Context<'a>) -> Vec<Act> {
        let mut attached = Attached { is_opening: true, ..Attached::default() };
        let subject_at = node.children.iter().position(|child| child.role == Role::Subject);
        if let Some(at) = subject_at {
            self.subject(&node.children[at], &node.children[..at], &mut context, &mut attached);
        }
        let rest = &node.children[subject_at.map_or(0, |at| at + 1)..];
        let mut acts = if rest.iter().any(|part| matches!(part.role, Role::Predicate | Role::Passive)) {
            self.own_words(node, &mut context.words);
            self.coordinated(rest, context, &mut attached)
        } else {
            context.obliques.append(&mut attached.obliques);
            vec![self.act(node, rest, None, context)]
        };
        if let Some(first) = acts.first_mut() {
            first.dependents.splice(0..0, attached.dependents);
            first.frame.complement.extend(attached.complement);
        }
        acts
    }

    /// Reads the subject and what stands before it. An opening that names nobody waits for the subject, which it may
    /// point ahead to: "After *she* has paid, the guest leaves".
    fn subject(&mut self, node: &Node, openings: &[Node], context: &mut Context<'a>, attached: &mut Attached) {
        let names_someone = |opening: &&Node| {
            opening.role == Role::Subordinate
                && self.words[opening.words.clone()].iter().any(|word| word.is(Tag::Party))
        };
        let (before, after): (Vec<&Node>, Vec<&Node>) = openings.iter().partition(names_someone);
        for opening in before {
            self.attach(opening, &[], attached);
        }
        // "Nor does she sign"
        context.negated |= openings
            .iter()
            .any(|it| it.role == Role::Adverb && ["nor", "neither", "never"].contains(&&*self.word(it).text))
            && openings.iter().any(|it| it.role == Role::Aux);
        let mut on_subject = Attached { in_subject: true, ..Attached::default() };
        context.subject = self.mentions(node, &[], &mut on_subject);
        context.negated |= on_subject.negated;
        attached.dependents.extend(on_subject.dependents);
        attached.complement.extend(on_subject.complement);
        attached.obliques.extend(on_subject.obliques);
        for opening in after {
            self.attach(opening, &context.subject, attached);
        }
    }

    fn coordinated(&mut self, parts: &[Node], mut context: Context<'a>, attached: &mut Attached) -> Vec<Act> {
        let mut acts: Vec<Act> = Vec::new();
        // Where the run of verbs starts that still wait for an object: "*confirms or* denies cover".
        let mut waiting = 0;
        let (mut joiner, mut was_negated) = ("", false);
        let verbs: Vec<&Node> = parts.iter().filter(|it| matches!(it.role, Role::Predicate | Role::Passive)).collect();
        let (mut tied, mut ranges) = (self.disjunctions(&verbs), Vec::new());
        for part in parts {
            match part.role {
                Role::Link => joiner = &self.word(part).text,
                Role::Aux | Role::Adverb => context.note(self.word(part)),
                Role::Predicate | Role::Passive => {
                    context.obliques.append(&mut attached.obliques);
                    let mut own = context.clone();
                    // "does not sell or share" denies both.
                    let is_or = tied[ranges.len()];
                    let stays_denied = is_or && was_negated;
                    own.negated |= joiner == "nor" || stays_denied;
                    tied[ranges.len()] &= !own.negated;
                    let found = self.predicate(part, own);
                    was_negated = found.last().is_some_and(|act| act.frame.negated)
                        && (stays_denied || self.opens_with_not(part));
                    let start = acts.len();
                    acts.extend(found);
                    ranges.push(start..acts.len());
                    if part.role == Role::Predicate {
                        share_object(&mut acts[waiting.min(start.saturating_sub(1))..], waiting < start);
                    }
                    let is_bare = part.children.last().is_some_and(|it| matches!(it.role, Role::Verb | Role::Particle));
                    if !is_bare || part.role == Role::Passive {
                        waiting = acts.len();
                    }
                }
                _ => self.attach(part, &context.subject, attached),
            }
        }
        self.mark_choices(&verbs, &tied, &ranges, &mut acts);
        acts
    }

    fn opens_with_not(&self, predicate: &Node) -> bool {
        predicate.all(Role::Adverb).any(|adverb| self.word(adverb).is(Tag::Negative))
    }
}

/// Gives the last act's object to the bare verbs before it, or takes over the object of the act before.
fn share_object(acts: &mut [Act], earlier_are_bare: bool) {
    let Some((last, earlier)) = acts.split_last_mut() else { return };
    let wants_object = |frame: &Frame| {
        let verb = verb_tags(frame.verb.split(' ').next().unwrap_or_default());
        frame.case(Case::Object).is_empty()
            && frame.complement.is_empty()
            && (!verb.has(Tag::Intransitive) || matches!(&*frame.verb, "work out" | "log"))
            && frame.verb != "break in"
            && !(verb.has(Tag::Lasting) && frame.verb.contains(' '))
    };
    if earlier_are_bare {
        // Whoever "signs and gets a copy" does not sign the copy.
        let is_return = matches!(last.frame.verb.as_str(), "get" | "receive" | "take" | "leave");
        let shares = |frame: &Frame| wants_object(frame) && !(is_return && verb_tags(&frame.verb).has(Tag::Absolute));
        for act in earlier.iter_mut().filter(|act| shares(&act.frame)) {
            for case in [Case::Object, Case::Target].into_iter().filter(|_| !last.frame.case(Case::Object).is_empty()) {
                act.frame.fill(case, last.frame.case(case).to_vec());
            }
        }
    } else if let Some(previous) = earlier.last()
        && wants_object(&last.frame)
        && verb_tags(&last.frame.verb).has(Tag::Moving)
        && (last.frame.cases.contains_key(&Case::Source) || last.frame.cases.contains_key(&Case::Target))
    {
        // "cancels the visit and removes from the list"
        last.frame.fill(Case::Object, previous.frame.case(Case::Object).to_vec());
    }
}
