//! Gives each token the parts of speech that it may have, and a cost for the unlikely ones.

use std::ops::Range;

use super::lexicon::{self, entry};
use super::morphology::{self, Analysis};
use super::neighbours::weigh_in_context;
use super::tag::{Tag, Tags};
use super::token::{Token, tokens};

/// How many words may stand between a verb and its particle: "turns the old camera off".
const PARTICLE_REACH: usize = 7;

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub span: Range<usize>,
    /// In lower case, with underscores in a fixed phrase; for a quotation, what is inside the marks, as written.
    pub text: String,
    pub tags: Tags,
    /// The lemma if the word is read as a noun.
    pub noun: String,
    /// The lemma if the word is read as a verb.
    pub verb: String,
    /// What the brackets after the word hold.
    pub aside: Option<Range<usize>>,
    costs: Costs,
}

/// On the scale of grammar.txt.
#[derive(Clone, Copy, Debug, Default)]
struct Costs {
    noun: u8,
    verb: u8,
    adjective: u8,
    adverb: u8,
}

/// The words of a text, in order.
pub fn words(text: &str) -> Vec<Word> {
    let tokens = tokens(text);
    // In Title Case and in capitals, a capital letter says nothing about a word.
    let is_plain = |token: &Token| {
        text[token.span.clone()].starts_with(char::is_lowercase) && lexicon::function_tags(&token.text) == Tags::NONE
    };
    let capitals_tell = tokens.iter().any(is_plain);
    let mut words: Vec<Word> = Vec::with_capacity(tokens.len());
    for token in tokens {
        let written = &text[token.span.clone()];
        let opens = words.last().is_none_or(|last| last.is(Tag::Punctuation) && last.text != ",");
        let mut word = Word::new(token, written);
        if capitals_tell && (!opens || written == "IT") && written.starts_with(char::is_uppercase) {
            word.read_as_name(written);
        }
        word.relate_to(&words);
        // Any noun can be pressed into service as a verb: "timestamps the entry".
        if let Some(last) =
            words.last_mut().filter(|last| last.is(Tag::Noun) && last.is(Tag::Plural) && last.verb.is_empty())
            && (word.is(Tag::Determiner) || word.is(Tag::Possessive))
        {
            last.add_verb(morphology::guess_verb(&last.text), 7);
        }
        words.push(word);
    }
    weigh_in_context(&mut words);
    words
}

impl Word {
    /// The mark that follows the last word of a sentence.
    pub fn end() -> Word {
        Word { tags: Tag::End.into(), ..Word::default() }
    }

    pub fn is(&self, tag: Tag) -> bool {
        self.tags.has(tag)
    }

    /// The cost of reading the word with these tags.
    pub fn cost(&self, tags: Tags) -> u8 {
        match tags {
            _ if tags.has_any(Tags::VERB_FORMS) => self.costs.verb,
            _ if tags.has_any(Tags::NOUN_FORMS) => self.costs.noun,
            _ if tags.has(Tag::Adjective) => self.costs.adjective,
            _ if tags.has(Tag::Adverb) => self.costs.adverb,
            _ => 0,
        }
    }

    fn new(token: Token, written: &str) -> Word {
        let Token { span, text, shape, aside } = token;
        let tags = shape.map_or_else(|| lexicon::function_tags(&text), Tags::from);

        let mut word = Word { span, noun: text.clone(), text, tags, aside, ..Word::default() };
        let open = Tags::of(&[Tag::Element, Tag::Notation, Tag::Foreign, Tag::Yes, Tag::No]);
        if shape.is_none() && (tags.without(open) == Tags::NONE || tags.has(Tag::Content)) {
            word.read_as_content(written);
        }
        if word.aside.is_some() {
            word.tags |= Tag::Bracketed;
        }
        if tags.has(Tag::Modal) {
            word.tags |= Tags::of(&[Tag::Base, Tag::Third, Tag::Past]);
        }
        if tags.has(Tag::Pronoun) {
            word.tags |= pronoun_number(&word.text);
        }
        if tags.has(Tag::Adverb) {
            word.costs.adverb = if tags.has(Tag::Preposition) || tags.has(Tag::Determiner) { 3 } else { 0 };
        }
        word
    }

    fn read_as_content(&mut self, written: &str) {
        let noun = morphology::noun(&self.text);
        let verb = morphology::verb(&self.text).or_else(|| fused_verb(&self.text));
        let adjective = morphology::adjective_weight(&self.text);
        let adverb = entry(&self.text).weight(b'r');
        let weights = [noun.as_ref().map(|n| n.weight), verb.as_ref().map(|v| v.weight), adjective, adverb];
        let Some(top) = weights.into_iter().flatten().max() else { return self.read_as_unknown(written) };

        let leans = weights[1].cmp(&weights[0]);

        if let Some(verb) = verb {
            let is_ambiguous = weights.iter().flatten().count() > 1;
            let cost = match (lexicon::verb_tags(&verb.lemma).has(Tag::Action), verb.weight) {
                (false, 0..=1) if is_ambiguous => (top - verb.weight).min(5) + 3,
                (false, _) => (top - verb.weight).min(6),
                (true, _) => 0,
            };
            self.add_verb(verb, cost);
            if self.is(Tag::Be) || self.is(Tag::Have) || self.is(Tag::Do) {
                return;
            }
        }
        match noun {
            Some(noun) => {
                let cost = (top - noun.weight).min(if self.is(Tag::Gerund) { 2 } else { 6 });
                self.add_noun(noun, cost);
            }
            None if self.is(Tag::Base) || self.is(Tag::Third) => self.add_noun(morphology::guess_noun(written), 8),
            None => {}
        }
        if self.is(Tag::Body) || self.is(Tag::Staff) || self.is(Tag::Served) {
            self.costs.noun = self.costs.noun.min(1);
        }
        if self.is(Tag::Thing) {
            self.costs.noun = 0;
            self.costs.verb = match lexicon::verb_tags(&self.verb) {
                Tags::NONE => self.costs.verb.max(4),
                _ => u8::from(leans.is_le()) + u8::from(leans.is_lt()),
            };
        } else if self.is(Tag::Action) && !self.is(Tag::Gerund) {
            self.costs.noun = self.costs.noun.max(2);
        }
        if let Some(weight) = adjective {
            self.tags |= Tag::Adjective;
            self.costs.adjective = (top - weight).min(3);
        }
        if let Some(weight) = adverb {
            self.tags |= Tag::Adverb;
            self.costs.adverb = if weight == top { 0 } else { 3 + (top - weight).min(4) };
        }
    }

    /// A compound, a name, a typo or jargon.
    fn read_as_unknown(&mut self, written: &str) {
        let last_part = self.text.rsplit_once('-').map(|(_, last)| last.to_owned());
        let is_lower = written.chars().all(|c| !c.is_uppercase());
        let is_acronym = written.chars().skip(1).any(char::is_uppercase) && last_part.is_none();
        let is_adverb = is_lower && self.text.ends_with("ly");
        self.add_noun(morphology::guess_noun(written), if is_adverb { 6 } else { u8::from(is_lower) });
        if let Some(last) = last_part {
            self.tags |= Tag::Adjective;
            self.costs.adjective = 1;
            if let Some(verb) = morphology::verb(&last).filter(|_| last != "party") {
                let lemma = format!("{}{}", &self.text[..self.text.len() - last.len()], verb.lemma);
                self.add_verb(Analysis { lemma, ..verb }, 3);
            }
            return;
        }
        self.tags |= Tag::Unknown;
        if !is_lower {
            self.tags |= Tags::of(&[Tag::Proper, Tag::Party, Tag::Singular]);
        }
        if is_acronym {
            return;
        }
        match morphology::misspelt_verb(&self.text) {
            Some(verb) => {
                self.tags = self.tags.without(Tag::Party);
                self.add_verb(verb, 2);
            }
            None => self.add_verb(morphology::guess_verb(&self.text), if is_lower { 5 } else { 9 }),
        }
        if is_lower {
            self.tags |= if is_adverb { Tag::Adverb } else { Tag::Adjective };
            self.costs.adjective = 3;
        }
    }

    /// A capital letter inside a sentence marks a name or a caption: "clicks Save".
    fn read_as_name(&mut self, written: &str) {
        let grammatical = Tags::of(&[Tag::Be, Tag::Have, Tag::Do, Tag::Modal, Tag::Negative, Tag::Pronoun]);
        let is_keyword = written.chars().all(char::is_uppercase) && !self.is(Tag::Noun);
        let is_name = matches!(written, "IT" | "US" | "No");
        if !is_name && (self.tags.has_any(grammatical) || is_keyword && self.is_closed()) {
            return;
        }
        if is_keyword && !is_name {
            // A constant, as in "the status SHIPPED".
            self.tags |= Tag::Code;
            return;
        }
        // Labels such as "Claim form Sent" capitalise words at random.
        let is_participle = self.is(Tag::Participle) && !self.is(Tag::Noun);
        self.costs.noun = if self.is_closed() || is_participle { 3 } else { 0 };
        self.costs.verb += if is_participle { 1 } else { 4 };
        self.costs.adverb += 4;
        self.tags |= Tags::of(&[Tag::Noun, Tag::Singular, Tag::Proper]);
    }

    pub(super) fn is_closed(&self) -> bool {
        !self.tags.has_any(Tags::NOUN_FORMS | Tags::VERB_FORMS | Tag::Adjective)
    }

    pub(super) fn lean_to_noun(&mut self) {
        self.costs.verb += 4;
    }

    pub(super) fn settle_as_noun(&mut self) {
        self.costs = Costs { noun: 0, adjective: 0, verb: self.costs.verb.max(8), ..self.costs };
        if !self.is(Tag::Noun) {
            self.tags |= Tags::of(&[Tag::Noun, Tag::Singular]);
        }
    }

    pub(super) fn lean_to_verb(&mut self) {
        self.costs.noun += 4;
        self.costs.adjective += 4;
    }

    fn add_noun(&mut self, noun: Analysis, cost: u8) {
        self.tags |= noun.forms | lexicon::noun_tags(&noun.lemma).without(Tag::Adjective);
        if self.is(Tag::Staff) || self.is(Tag::Served) {
            self.tags |= Tag::Person;
        } else if !self.is(Tag::Body) && !self.is(Tag::Thing) {
            self.tags |= entry(&noun.lemma).personhood();
        }
        if self.is(Tag::Person) || self.is(Tag::Body) {
            self.tags |= Tag::Party;
        }
        let named = lexicon::named_verb(&noun.lemma).or(self.is(Tag::Gerund).then_some(&self.verb));
        if named.is_some_and(|verb| lexicon::verb_tags(verb).has(Tag::Action)) {
            self.tags |= Tag::Nominal;
        }
        (self.noun, self.costs.noun) = (noun.lemma, cost);
    }

    fn add_verb(&mut self, verb: Analysis, cost: u8) {
        self.tags |= verb.forms | lexicon::verb_tags(verb.lemma.split(' ').next().unwrap_or_default());
        self.tags |= match verb.lemma.as_str() {
            "be" => Tag::Be.into(),
            "have" => Tag::Have.into(),
            "do" => Tag::Do.into(),
            "get" => Tag::Get.into(),
            _ => Tags::NONE,
        };
        (self.verb, self.costs.verb) = (verb.lemma, cost);
    }

    fn relate_to(&mut self, before: &[Word]) {
        let mut earlier = before.iter().rev().take(PARTICLE_REACH + 1);
        let Some(previous) = earlier.next() else { return };
        if lexicon::takes_particle(&previous.verb, &self.text) {
            self.tags |= Tag::Particle;
        } else if earlier.any(|word| lexicon::takes_particle(&word.verb, &self.text)) {
            self.tags |= Tag::LateParticle;
        }
        if lexicon::governs(&previous.verb, &self.text) {
            self.tags |= Tag::Governed;
        }
    }
}

/// A phrasal verb written as one word: "login", "signs-up".
fn fused_verb(form: &str) -> Option<Analysis> {
    ["in", "out", "up", "on", "off", "back"].into_iter().find_map(|particle| {
        let (stem, inflected) = match form.strip_suffix(particle) {
            Some(stem) => (stem, false),
            None => (form.strip_suffix('s')?.strip_suffix(particle)?, true),
        };
        let verb = morphology::verb(stem.trim_end_matches('-'))
            .filter(|verb| lexicon::verb_tags(&verb.lemma).has(Tag::Action))?;
        let forms = if inflected { Tag::Third.into() } else { verb.forms };
        let lemma = lexicon::takes_particle(&verb.lemma, particle).then(|| format!("{} {particle}", verb.lemma))?;
        Some(Analysis { lemma, forms, weight: 0 })
    })
}

fn pronoun_number(pronoun: &str) -> Tags {
    match pronoun {
        "i" | "you" | "we" | "they" | "these" | "those" | "both" | "many" => Tag::Plural.into(),
        "me" | "him" | "her" | "us" | "them" => Tags::NONE,
        "there" | "all" | "some" | "any" | "none" | "more" | "most" => Tags::of(&[Tag::Singular, Tag::Plural]),
        _ => Tag::Singular.into(),
    }
}
