//! What depends on a verb or a noun: prepositional phrases, subordinate clauses, and what is said.

use super::Builder;
use super::cases::{self, Oblique};
use super::clause::Context;
use super::phrase::{Attached, Mention};
use crate::language::case::Case;
use crate::language::frame::{Frame, Link};
use crate::language::syntax::{Node, Role};
use crate::language::words::{Tag, Word};

impl Builder<'_> {
    /// Takes in a prepositional phrase or a dependent clause, whose missing subject is `subject`.
    pub(super) fn attach(&mut self, node: &Node, subject: &[Mention], attached: &mut Attached) {
        let link = match node.role {
            Role::Pp | Role::Time => return self.oblique(node, subject, attached),
            Role::Subordinate => return self.subordinate(node, subject, attached),
            Role::Infinitive => Link::Purpose,
            Role::Participial if self.word(node).text == "having" => Link::Earlier,
            Role::Participial => Link::Means,
            Role::Earlier => Link::Earlier,
            Role::Relative => Link::Background,
            _ => return,
        };
        let acts = self.clause(node, Context::of(subject));
        attached.dependents.extend(acts.into_iter().map(|act| (link, act)));
    }

    /// Whether a clause lacks a subject, and its verb is one that takes a person or a body.
    pub(super) fn needs_doer(&self, node: &Node) -> bool {
        let is_clause = matches!(node.role, Role::Infinitive | Role::Participial | Role::Subordinate);
        let clause = node.first(Role::Clause).unwrap_or(node);
        let predicate = clause.first(Role::Predicate).filter(|_| is_clause && clause.first(Role::Subject).is_none());
        let verb = predicate.and_then(|predicate| self.child_word(predicate, Role::Verb));
        let describes = |verb: &Word| verb.is(Tag::Stative) || verb.is(Tag::Stating) && node.role == Role::Participial;
        verb.is_some_and(|verb| !describes(verb))
    }

    /// In "writes to her mother, who says yes", the story goes on. Any other relative clause only describes.
    pub(super) fn link_of_relative(&self, node: &Node) -> Link {
        let is_set_off = node.words.start.checked_sub(1).is_some_and(|at| self.words[at].text == ",");
        let has_doer =
            self.word(node).text == "who" || self.word(node).text == "which" && node.first(Role::Subject).is_some();
        let verb = node.first(Role::Predicate).map(|predicate| self.word(predicate));
        let is_present = verb.is_some_and(|it| {
            it.is(Tag::Third) && !it.is(Tag::Modal) && !it.is(Tag::Be) && !it.is(Tag::Have)
                || ["will", "shall"].contains(&it.text.as_str())
        });
        let is_last = self.words[node.words.end].is(Tag::End);
        if node.role == Role::Relative && is_set_off && has_doer && is_present && is_last {
            Link::Later
        } else {
            Link::Background
        }
    }

    fn oblique(&mut self, node: &Node, subject: &[Mention], attached: &mut Attached) {
        let mut preposition = self.child_word(node, Role::Link).map_or("during", |word| &word.text).to_owned();
        let (at, was_negated) = (attached.obliques.len(), attached.negated);
        let mentions = self.mentions(node, subject, attached);
        // "to no partner" and "shares with nobody" deny the act; "with no delay" and "with no clerk present" do not.
        let is_shared = self.words[..node.words.start].iter().any(|word| word.is(Tag::Sharing));
        if preposition == "with"
            && attached.negated
            && !was_negated
            && !(is_shared && mentions.iter().all(Mention::can_act))
        {
            "without".clone_into(&mut preposition);
        }
        let is_participant = matches!(preposition.as_str(), "to" | "from" | "by")
            || mentions.iter().all(Mention::can_act) && preposition != "without";
        attached.negated &= was_negated || is_participant;
        attached.obliques.insert(at, Oblique { preposition, mentions });
        if let Some(content) = node.first(Role::Content) {
            attached.complement.extend(self.content(content, subject));
        }
    }

    fn subordinate(&mut self, node: &Node, subject: &[Mention], attached: &mut Attached) {
        let word = self.child_word(node, Role::Link).map_or("", |word| &word.text);
        // The main act is done either way, so the clause says nothing about what is so.
        let is_open = matches!(word, "even_if" | "even_when")
            || word.contains("whether")
            || word == "in_case" && !attached.is_opening;
        let link = match word {
            "upon" | "on" if attached.is_opening => Link::Earlier,
            "after" | "once" | "as_soon_as" | "now_that" => Link::Earlier,
            "before" | "prior_to" | "until" | "till" => Link::Later,
            _ if is_open => Link::Background,
            "so_that" | "such_that" => Link::Purpose,
            "because" | "as" | "since" | "although" | "though" | "whereas" | "even_though" | "despite" | "e.g."
            | "i.e." | "such_as" => Link::Background,
            "by" | "through" | "via" | "while" | "whilst" | "without" | "instead_of" | "rather_than" => Link::Means,
            _ if self.word(node).is(Tag::Subordinator) => Link::Condition,
            _ => Link::Purpose,
        };
        let denies = matches!(word, "unless" | "without" | "instead_of" | "rather_than" | "against" | "from");
        let clauses: Vec<&Node> = node.all(Role::Clause).collect();
        for mut act in self.each_part(&clauses, |builder, clause| builder.clause(clause, Context::of(subject))) {
            act.frame.negated ^= denies;
            // "without asking or telling" denies both.
            act.frame.alternative.take_if(|_| denies);
            act.dependents.retain(|_| !is_open);
            attached.dependents.push((link, act));
        }
    }

    /// The frames of what is said, asked or checked.
    pub(super) fn content(&mut self, node: &Node, subject: &[Mention]) -> Vec<Frame> {
        let mut frames = Vec::new();
        let mut asked_for = Vec::new();
        let question = self.question(node);
        let mut clauses: Vec<&Node> = node.all(Role::Clause).collect();
        for child in &node.children {
            let acts = match child.role {
                // The first clause brings those that are coordinated with it.
                Role::Clause => self.each_part(&std::mem::take(&mut clauses), |builder, clause| {
                    builder.clause(clause, Context::default())
                }),
                Role::Infinitive => self.clause(child, Context::of(subject)),
                Role::Asked => {
                    let mut asked = self.content(child, subject);
                    // In "what we collect and how long we keep it", "it" is nothing that has a name.
                    if self.word(child).text == "what"
                        && asked.iter().any(|it| it.verb != "be" && !it.cases.contains_key(&Case::Object))
                    {
                        self.discourse.note_unnamed();
                    }
                    // A bare "why" asks about the clause before it.
                    if child.children.len() == 1 {
                        let before =
                            frames.last().cloned().unwrap_or(Frame { verb: "do".to_owned(), ..Frame::default() });
                        asked.push(Frame { question: self.question(child), ..before });
                    }
                    frames.extend(asked);
                    continue;
                }
                Role::Object => {
                    asked_for = self.mentions(child, &[], &mut Attached::default());
                    continue;
                }
                _ => continue,
            };
            for act in acts {
                let mut frame = Frame { question: question.clone(), ..act.into_complement() };
                cases::fill_gap(&mut frame, &asked_for);
                frames.push(frame);
            }
        }
        frames
    }

    fn question(&self, node: &Node) -> Option<String> {
        self.child_word(node, Role::Wh).map(|word| word.text.replace('_', " "))
    }
}
