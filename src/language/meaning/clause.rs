//! Clauses: their subjects, their coordinated verbs, and the clauses that depend on them.

use super::cases::{self, Oblique};
use super::phrase::{Attached, Mention};
use super::{Act, Builder, Discourse, phrases};
use crate::language::frame::{Case, Frame, Link};
use crate::language::parsed::Parsed;
use crate::language::syntax::{Goal, Node, Role};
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
}

impl<'a> Builder<'a> {
    /// The acts of the main clauses, and the dependent clauses that have no main clause.
    pub(super) fn sentence(&mut self, tree: &Node) -> (Vec<Act>, Vec<(Link, Act)>) {
        let mut acts: Vec<Act> = Vec::new();
        let mut attached = Attached::default();
        for node in &tree.children {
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
        }
        if let Some(last) = acts.last_mut() {
            last.dependents.append(&mut attached.dependents);
        }
        (acts, attached.dependents)
    }

    /// The acts of a clause, or of any other node that holds predicates.
    pub(super) fn clause(&mut self, node: &Node, mut context: Context<'a>) -> Vec<Act> {
        let mut attached = Attached { is_opening: true, ..Attached::default() };
        let subject = node.first(Role::Subject);
        let is_opening = |child: &&Node| subject.is_some_and(|subject| child.words.end <= subject.words.start);
        // "After *she* has paid, the guest leaves": a pronoun in an opening clause may point ahead to the subject.
        let (subordinate_openings, rest): (Vec<&Node>, Vec<&Node>) =
            node.children.iter().partition(|child| is_opening(child) && !self.names_someone(child));
        let is_verbless = node.first(Role::Predicate).or(node.first(Role::Passive)).is_none();
        if let Some(subject) = subject {
            for opening in rest.iter().copied().filter(is_opening) {
                self.attach(opening, &[], &mut attached);
            }
            let mut on_subject = Attached { in_subject: true, ..Attached::default() };
            context.subject = self.mentions(subject, &[], &mut on_subject);
            context.negated |= on_subject.negated;
            attached.dependents.append(&mut on_subject.dependents);
            attached.complement = on_subject.complement;
            attached.obliques.extend(on_subject.obliques);
        }
        for opening in subordinate_openings {
            self.attach(opening, &context.subject, &mut attached);
        }
        let others = rest.into_iter().filter(|child| !is_opening(child));
        let mut acts = if is_verbless {
            context.obliques.append(&mut attached.obliques);
            self.own_words(subject, &mut context.words);
            self.verbless(node, others.collect(), &context)
        } else {
            self.own_words(Some(node), &mut context.words);
            self.coordinated(others, context, &mut attached)
        };
        if let Some(first) = acts.first_mut() {
            first.dependents.splice(0..0, attached.dependents);
            first.frame.complement.extend(attached.complement);
        }
        acts
    }

    fn names_someone(&self, node: &Node) -> bool {
        node.role == Role::Subordinate && self.words[node.words.clone()].iter().any(|word| word.is(Tag::Party))
    }

    fn coordinated<'n>(
        &mut self,
        parts: impl Iterator<Item = &'n Node>,
        mut context: Context<'a>,
        attached: &mut Attached,
    ) -> Vec<Act> {
        let mut acts: Vec<Act> = Vec::new();
        // Where the run of verbs starts that still wait for an object: "*confirms or* denies cover".
        let mut waiting = 0;
        let (mut joiner, mut was_negated) = ("", false);
        for part in parts {
            match part.role {
                Role::Link => joiner = &self.word(part).text,
                Role::Aux | Role::Adverb => context.note(self.word(part)),
                Role::Predicate | Role::Passive => {
                    context.obliques.append(&mut attached.obliques);
                    let mut own = context.clone();
                    // "does not sell or share" denies both.
                    own.negated |= joiner == "nor" || joiner == "or" && was_negated;
                    let found = self.predicate(part, own);
                    was_negated =
                        found.last().is_some_and(|act| act.frame.negated) && self.opens_with_not(part, joiner);
                    let start = acts.len();
                    acts.extend(found);
                    if part.role == Role::Predicate {
                        share_object(&mut acts[waiting.min(start.saturating_sub(1))..], waiting < start);
                    }
                    let is_bare = part.children.last().is_some_and(|it| matches!(it.role, Role::Verb | Role::Particle));
                    if !is_bare || part.role == Role::Passive {
                        waiting = acts.len();
                    }
                }
                Role::Subject => {}
                _ => self.attach(part, &context.subject, attached),
            }
        }
        acts
    }

    fn opens_with_not(&self, predicate: &Node, joiner: &str) -> bool {
        joiner == "or" || predicate.all(Role::Adverb).any(|adverb| self.word(adverb).is(Tag::Negative))
    }

    /// Takes in a prepositional phrase or a dependent clause, whose missing subject is `subject`.
    pub(super) fn attach(&mut self, node: &Node, subject: &[Mention], attached: &mut Attached) {
        let link = match node.role {
            Role::Pp | Role::Time => {
                let preposition = self.child_word(node, Role::Link).map_or("during", |word| &word.text).to_owned();
                let at = attached.obliques.len();
                let was_negated = attached.negated;
                let mentions = self.mentions(node, subject, attached);
                // "to nobody" denies the act; "with no delay" does not.
                attached.negated &= was_negated
                    || mentions.is_empty() && preposition != "without"
                    || matches!(preposition.as_str(), "to" | "from" | "by");
                attached.obliques.insert(at, Oblique { preposition, mentions });
                if let Some(content) = node.first(Role::Content) {
                    attached.complement.extend(self.content(content, subject));
                }
                return;
            }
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

    fn subordinate(&mut self, node: &Node, subject: &[Mention], attached: &mut Attached) {
        let word = self.child_word(node, Role::Link).map_or("", |word| &word.text);
        let link = match word {
            "upon" | "on" if attached.is_opening => Link::Earlier,
            "after" | "once" | "as_soon_as" | "now_that" => Link::Earlier,
            "before" | "prior_to" | "until" | "till" => Link::Later,
            "so_that" | "such_that" => Link::Purpose,
            "because" | "as" | "since" | "although" | "though" | "whereas" | "even_though" | "despite" | "e.g."
            | "i.e." | "such_as" => Link::Background,
            "by" | "through" | "via" | "while" | "whilst" | "without" | "instead_of" | "rather_than" => Link::Means,
            _ if self.word(node).is(Tag::Subordinator) => Link::Condition,
            _ => Link::Purpose,
        };
        let denies = matches!(word, "unless" | "without" | "instead_of" | "rather_than" | "against" | "from");
        for clause in node.all(Role::Clause) {
            for mut act in self.clause(clause, Context::of(subject)) {
                act.frame.negated ^= denies;
                attached.dependents.push((link, act));
            }
        }
    }

    /// The frames of what is said, asked or checked.
    pub(super) fn content(&mut self, node: &Node, subject: &[Mention]) -> Vec<Frame> {
        let mut frames = Vec::new();
        let mut asked_for = Vec::new();
        let question = self.question(node);
        for child in &node.children {
            let acts = match child.role {
                Role::Clause => self.clause(child, Context::default()),
                Role::Infinitive => self.clause(child, Context::of(subject)),
                Role::Asked => {
                    let mut asked = self.content(child, subject);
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

    /// The acts of a quotation or a remark in brackets.
    pub(super) fn nested(&self, text: &str) -> Vec<Act> {
        if self.is_nested {
            return Vec::new();
        }
        let parsed = Parsed::new(text, Goal::Situation);
        let mut discourse = Discourse::default();
        let mut acts = Vec::new();
        for sentence in &parsed.sentences {
            let mut builder = Builder { is_nested: true, ..Builder::new(&parsed, sentence, &mut discourse) };
            acts.extend(builder.sentence(&sentence.tree).0);
        }
        acts
    }
}

/// Gives the last act's object to the bare verbs before it, or takes over the object of the act before.
fn share_object(acts: &mut [Act], earlier_are_bare: bool) {
    let Some((last, earlier)) = acts.split_last_mut() else { return };
    let wants_object = |frame: &Frame| {
        let verb = verb_tags(frame.verb.split(' ').next().unwrap_or_default());
        frame.case(Case::Object).is_empty()
            && frame.complement.is_empty()
            && !verb.has(Tag::Intransitive)
            && !(verb.has(Tag::Lasting) && frame.verb.contains(' '))
    };
    if earlier_are_bare {
        for act in earlier.iter_mut().filter(|act| wants_object(&act.frame)) {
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
