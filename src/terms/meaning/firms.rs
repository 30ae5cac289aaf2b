//! Firms that a model names only by their trade: "the mailing firm", "an outside company", "that shop".

use super::naming::{Named, name_of, words_of};
use super::survey::Survey;
use crate::language::Phrase;
use crate::terms::dictionary::{Dictionary, Link, TermId};

impl Survey {
    /// The side of a firm, where its trade or a fuller mention of it tells.
    pub fn side_of_firm(&self, dictionary: &Dictionary, phrase: &Phrase) -> Option<TermId> {
        let (words, name) = (words_of(phrase), name_of(phrase));
        let (head, modifiers) = words.split_last().filter(|(head, _)| dictionary.is_word_listed(head, TermId::FIRM))?;
        let is_addressed = self.addressed.contains(&name);
        if modifiers.is_empty() {
            let in_full = |full: &Phrase| Phrase { owner: None, of: Vec::new(), ..full.clone() };
            let mut sides = self.full_names.get(head)?.iter().map(|full| self.sides(dictionary, &in_full(full)));
            let outside = sides.find(|sides| matches!(sides[..], [TermId::PROCESSOR | TermId::THIRD_PARTY]))?;
            return is_addressed.then_some(outside[0]);
        }
        let pairs = modifiers.windows(2).map(|pair| pair.join(" "));
        let has_trade =
            modifiers.iter().cloned().chain(pairs).any(|word| dictionary.is_word_listed(&word, TermId::SERVICE_TRADE));
        let is_apart = is_addressed || self.pools.contains(&name) || !self.hosts.contains(&name);
        (has_trade && is_apart).then_some(TermId::PROCESSOR)
    }

    /// In a model that speaks of a processing contract, an outside firm of no known kind is the processor.
    pub fn is_contracted(&self, dictionary: &Dictionary, phrase: &Phrase, named: &Named) -> bool {
        let may_be_processor = |term: TermId| {
            dictionary.sides(Some(term)) == [TermId::BUSINESS]
                || dictionary.term(term).links.contains(&(TermId::PROCESSOR, Link::Maybe))
        };
        [&self.mentioned, &self.cued].iter().any(|terms| terms.contains(&TermId::PROCESSING_CONTRACT))
            && words_of(phrase).last().is_some_and(|head| dictionary.is_word_listed(head, TermId::FIRM))
            && named.term.is_none_or(may_be_processor)
    }
}
