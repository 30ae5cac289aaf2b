//! The names in a diagram: its pools, what they exchange, and which of them is the business.

use itertools::Itertools;

use super::survey::Survey;
use super::text::Text;
use crate::language::{Setting, Wording};
use crate::terms::dictionary::{Dictionary, TermId};

pub fn partners(setting: &Setting) -> impl Iterator<Item = &String> {
    setting.recipients.iter().chain(&setting.senders)
}

pub fn things(setting: &Setting) -> impl Iterator<Item = &String> {
    [&setting.sent, &setting.received, &setting.reads, &setting.writes, &setting.stores].into_iter().flatten()
}

/// "Alder Print" of "Alder Print, Ireland".
pub fn without_place<'l>(dictionary: &Dictionary, label: &'l str) -> &'l str {
    let is_place = |words: &str| {
        let is_country = |term| dictionary.is_kind_of(term, TermId::COUNTRY);
        words.split_whitespace().count() == 1 || Text::new(words).terms(dictionary).into_iter().any(is_country)
    };
    let parts = label.split_once([',', '(']).filter(|(name, place)| name.contains(' ') && is_place(place));
    parts.filter(|(_, place)| place.trim_start().starts_with(char::is_uppercase)).map_or(label, |(name, _)| name.trim())
}

/// Whether what arrives at the step is a request about personal data.
pub fn is_claim(dictionary: &Dictionary, wording: &Wording) -> bool {
    let text = Text::new(&[&wording.text].into_iter().chain(&wording.setting.received).join(" "));
    let topics = text.topics(dictionary, 0..text.words.len());
    let is_wish = |term| [TermId::WISH, TermId::ERASURE].into_iter().any(|it| dictionary.is_kind_of(term, it));
    topics.into_iter().any(|(term, _)| is_wish(term))
}

impl Survey {
    /// The pool whose process is being checked: the busiest one that is not plainly an outsider's.
    pub fn home_pool<'w>(&self, dictionary: &Dictionary, wordings: &[&'w Wording]) -> Option<&'w String> {
        let mut steps = wordings.iter().filter_map(|wording| wording.setting.pool.as_ref()).counts();
        for partner in wordings.iter().flat_map(|wording| partners(&wording.setting)) {
            steps.entry(partner).or_default();
        }
        let ranked = steps.into_iter().filter_map(|(pool, count)| {
            let sides = dictionary.sides(dictionary.named(self.labels.get(pool)?).term);
            let may_be_business = sides.is_empty() || sides.contains(&TermId::BUSINESS);
            let is_organisation = !sides.contains(&TermId::PERSON);
            // "Roamwell Campers" and "Wakaba Casualty, Japan" are firms, though campers and casualties are persons.
            let name = without_place(dictionary, pool);
            let is_trade_name = count > 0 && name.contains(' ') && (name.ends_with('s') || name != pool);
            (sides != [TermId::PERSON] || is_trade_name).then_some((
                count > 0,
                is_organisation,
                may_be_business,
                count,
                pool,
            ))
        });
        ranked.max().map(|(.., pool)| pool)
    }
}
