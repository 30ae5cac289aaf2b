//! Noun phrases, and what hangs on them.

use super::cases::{self, Oblique};
use super::clause::Context;
use super::discourse::Position;
use super::{Act, Builder, phrases};
use crate::language::case::Case;
use crate::language::frame::{Frame, Link, Phrase};
use crate::language::syntax::{Node, Role};
use crate::language::words::{self, Tag, Tags, Word};

/// A quotation with more words than this is a message and not just a name.
const LONGEST_CAPTION: usize = 3;

/// A phrase with the tags of its head.
#[derive(Clone, Default)]
pub(super) struct Mention {
    pub phrase: Phrase,
    pub tags: Tags,
}

impl Mention {
    /// A person, a body, or a pronoun that may stand for one.
    pub fn can_act(&self) -> bool {
        let head = self.phrase.head.as_str();
        self.tags.has(Tag::Party)
            || self.tags.has(Tag::Pronoun) && !matches!(head, "it" | "this" | "that" | "something")
    }

    pub fn qualify(&mut self, word: &str) {
        self.phrase.text = format!("{word} {}", self.phrase.text);
        self.phrase.modifiers.insert(0, word.to_owned());
    }
}

/// What the phrases of a clause hold that belongs to its frame.
#[derive(Default)]
pub(super) struct Attached {
    pub in_subject: bool,
    /// Before the verb, where "on receiving it" means "after".
    pub is_opening: bool,
    /// "no", "nobody", "nothing".
    pub negated: bool,
    pub obliques: Vec<Oblique>,
    pub dependents: Vec<(Link, Act)>,
    pub complement: Vec<Frame>,
    pub quoted: Vec<String>,
}

/// Any words as a name, whose head is its last word: "Check out", "R&D".
pub(in crate::language) fn caption(text: &str) -> Option<Phrase> {
    let words = words::words(text);
    let is_content = |word: &&Word| !word.is(Tag::Punctuation) && !word.is(Tag::Genitive);
    let mut lemmas: Vec<String> =
        words.iter().filter(is_content).map(|word| word.noun.to_lowercase().replace('_', " ")).collect();
    Some(Phrase { text: text.trim().to_owned(), head: lemmas.pop()?, modifiers: lemmas, ..Phrase::default() })
}

impl<'a> Builder<'a> {
    /// The coordinated noun phrases under a node, in a clause whose subject is `subject`.
    pub(super) fn mentions(&mut self, node: &Node, subject: &[Mention], attached: &mut Attached) -> Vec<Mention> {
        let mut mentions: Vec<Mention> = Vec::new();
        let (mut denied, mut is_denied) = (Vec::new(), false);
        for child in node.all(Role::Phrase) {
            // "no name or address" denies both, "no name but the address" only one.
            let opener = self.word(child.first(Role::Determiner).unwrap_or(child));
            is_denied = opener.is(Tag::Negative)
                && (opener.is(Tag::Pronoun) || child.first(Role::Determiner).is_some())
                || is_denied && child.first(Role::Determiner).is_none();
            let Some(mut mention) = self.mention(child, node, subject, attached, &mut mentions) else { continue };
            // In "her name and address", both are hers.
            if mention.phrase.owner.is_none() && child.first(Role::Determiner).is_none() && !mention.can_act() {
                mention.phrase.owner = mentions.last().and_then(|last| last.phrase.owner.clone());
            }
            if is_denied { &mut denied } else { &mut mentions }.push(mention);
        }
        if mentions.is_empty() {
            attached.negated |= is_denied;
            return denied;
        }
        if !denied.is_empty() {
            attached.obliques.push(Oblique { preposition: "not".to_owned(), mentions: denied });
        }
        if mentions.len() > 1 {
            self.discourse.note_group(&mentions, node.role);
        }
        mentions
    }

    /// A pronoun that stands for several nouns adds all but the last to `earlier`.
    fn mention(
        &mut self,
        node: &Node,
        parent: &Node,
        subject: &[Mention],
        attached: &mut Attached,
        earlier: &mut Vec<Mention>,
    ) -> Option<Mention> {
        let head_node = node.first(Role::Head)?;
        let head = self.word(head_node);
        let mut mention = if head.is(Tag::Pronoun) && node.words.start == head_node.words.start && !head.is(Tag::Proper)
        {
            if head.is(Tag::Negative) {
                return None;
            }
            let mut referents = self.referents(node, parent, subject);
            let last = referents.pop();
            earlier.extend(referents);
            last.unwrap_or_else(|| {
                let mention = Mention { phrase: self.bare(node, head), tags: head.tags };
                // In "asks her, and she agrees", someone who has no name yet is still someone.
                if matches!(head.text.as_str(), "her" | "him") {
                    self.discourse
                        .note(&Mention { tags: head.tags | Tag::Person | Tag::Party, ..mention.clone() }, Role::Object);
                }
                mention
            })
        } else {
            let mention = self.noun(node, head, subject, parent.role == Role::Subject);
            if parent.role != Role::Attribute && !self.word(node).is(Tag::Negative) {
                self.discourse.note(&mention, parent.role);
            }
            mention
        };
        let quotes = node.all(Role::Name).chain([head_node]).map(|node| self.word(node));
        for quote in quotes.filter(|word| word.is(Tag::Quote)) {
            if head.is(Tag::ContentNoun) || quote.text.split_whitespace().count() > LONGEST_CAPTION {
                self.quote(quote, attached);
            }
        }
        for part in node.children.iter().filter(|child| child.words.start >= head_node.words.start) {
            self.postmodifier(part, &mut mention, subject, attached);
        }
        if !mention.phrase.of.is_empty() {
            self.discourse.complete(&mention);
        }
        Some(mention)
    }

    fn bare(&self, node: &Node, head: &Word) -> Phrase {
        // The text stops before a clause or a prepositional phrase, which the frame holds in its own right.
        let is_outside = |child: &&Node| {
            !matches!(
                child.role,
                Role::Determiner | Role::Modifier | Role::Head | Role::Name | Role::Of | Role::Particle
            )
        };
        let last = node.children.iter().take_while(|child| !is_outside(child)).last().unwrap_or(node);
        let span = self.word(node).span.start..self.words[last.words.end - 1].span.end;
        Phrase { text: self.text[span].to_owned(), head: head.noun.replace('_', " "), ..Phrase::default() }
    }

    fn noun(&mut self, node: &Node, head: &Word, subject: &[Mention], is_subject: bool) -> Mention {
        let mut phrase = self.bare(node, head);
        if let Some(possessive) = node.all(Role::Determiner).map(|it| self.word(it)).find(|it| it.is(Tag::Possessive)) {
            let owner = self.discourse.resolve(&possessive.text, Position::Owner, subject, &[]).pop();
            let unresolved = || {
                let text = possessive.text.replace('_', " ");
                Phrase { head: text.clone(), text, ..Phrase::default() }
            };
            phrase.owner = Some(Box::new(owner.map_or_else(unresolved, |owner| owner.phrase)));
        }
        let mut previous = head;
        let mut has_name = false;
        for modifier in node.all(Role::Modifier) {
            let word = self.word(modifier);
            if word.is(Tag::Genitive) {
                let text = self.text[self.word(node).span.start..previous.span.end].to_owned();
                let head = phrase.modifiers.pop().unwrap_or_default();
                let modifiers = std::mem::take(&mut phrase.modifiers);
                let owner = Phrase {
                    text,
                    head,
                    modifiers,
                    owner: phrase.owner.take(),
                    of: Vec::new(),
                    proper: is_name(previous),
                };
                self.discourse.note(&Mention { phrase: owner.clone(), tags: previous.tags }, Role::Of);
                (phrase.owner, has_name) = (Some(Box::new(owner)), false);
            } else if let Some(quoted) = word.is(Tag::Quote).then(|| caption(&word.text)).flatten() {
                phrase.modifiers.extend(quoted.modifiers.into_iter().chain([quoted.head]));
            } else {
                has_name |= word.is(Tag::Unknown) && word.is(Tag::Proper);
                phrase.modifiers.push(word.noun.replace('_', " "));
            }
            previous = word;
        }
        let mut tags = self.standing(node, head, &phrase, is_subject);
        if let Some(quoted) = head.is(Tag::Quote).then(|| caption(&head.text)).flatten() {
            phrase.head = quoted.head;
            phrase.modifiers.extend(quoted.modifiers);
        } else if is_subject && has_name && head.is(Tag::Proper) && head.is(Tag::Plural) {
            // A product called "Acme Contacts" is one system, not several people.
            tags = Tags::of(&[Tag::Party, Tag::Proper, Tag::Singular]);
        }
        phrase.proper = tags.has(Tag::Proper) && !tags.has(Tag::Person);
        Mention { phrase, tags }
    }

    fn postmodifier(&mut self, part: &Node, mention: &mut Mention, subject: &[Mention], attached: &mut Attached) {
        let noun = std::slice::from_ref(&*mention);
        let acts = match part.role {
            Role::Head | Role::Name => return mention.phrase.of.extend(self.listed_after(self.word(part))),
            Role::Of => {
                let was_negated = attached.negated;
                let of = self.mentions(part, subject, attached);
                attached.negated = was_negated;
                return mention.phrase.of.extend(phrases(of));
            }
            Role::Pp => return self.attach(part, subject, attached),
            Role::Content => return attached.complement.extend(self.content(part, &[])),
            Role::Infinitive if mention.tags.has(Tag::ContentNoun) => {
                let acts = self.clause(part, Context::default());
                return attached.complement.extend(acts.into_iter().map(Act::into_complement));
            }
            Role::Infinitive => return self.attach(part, subject, attached),
            // Whoever sends "a letter saying why" says why.
            Role::Participial if self.word(part).is(Tag::Saying) && !attached.in_subject && !mention.can_act() => {
                return self.attach(part, subject, attached);
            }
            Role::Relative | Role::Participial => self.clause(part, Context::of(noun)),
            _ => return,
        };
        let has_gap = part.first(Role::Subject).is_some() && part.first(Role::Link).is_none();
        let link = self.link_of_relative(part);
        for mut act in acts {
            if has_gap {
                cases::fill_gap(&mut act.frame, std::slice::from_ref(&*mention));
            } else if matches!(act.frame.verb.as_str(), "contain" | "include" | "comprise") && !act.frame.negated {
                mention.phrase.of.extend_from_slice(act.frame.case(Case::Object));
            }
            attached.dependents.push((if act.is_state { Link::Background } else { link }, act));
        }
    }
}

fn is_name(word: &Word) -> bool {
    word.is(Tag::Proper) && !word.is(Tag::Person)
}
