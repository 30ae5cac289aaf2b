//! Takes inflections off nouns and verbs.

use std::sync::LazyLock;

use quick_cache::sync::Cache;

use super::lexicon::{self, entry};
use super::tag::{Tag, Tags};

/// The weight of a word that only the curated lists know.
const CURATED_WEIGHT: u8 = 3;
/// How many words keep their lemmas.
const REMEMBERED: usize = 8192;
const VERB_PREFIXES: [&str; 10] = ["re", "un", "pre", "de", "auto", "over", "under", "mis", "co", "post"];

/// One way to read a word form.
pub struct Analysis {
    pub lemma: String,
    pub forms: Tags,
    /// How common the lemma is as this part of speech, from 0 to 9.
    pub weight: u8,
}

/// The lower-case singular of a noun.
pub fn noun_lemma(word: &str) -> String {
    let lower = word.to_lowercase();
    noun(&lower).unwrap_or_else(|| guess_noun(word)).lemma
}

/// The lower-case base form of a verb. A particle stays: "logged in" gives "log in".
pub fn verb_lemma(word: &str) -> String {
    static RECENT: LazyLock<Cache<String, String>> = LazyLock::new(|| Cache::new(REMEMBERED));
    RECENT.get(word).unwrap_or_else(|| {
        let lower = word.to_lowercase();
        let (form, particle) = lower.split_at(lower.find(' ').unwrap_or(lower.len()));
        let lemma = verb(form).unwrap_or_else(|| guess_verb(form)).lemma + particle;
        RECENT.insert(word.to_owned(), lemma.clone());
        lemma
    })
}

pub fn noun(form: &str) -> Option<Analysis> {
    let known = |lemma: &str, number: Tag| {
        let tags = lexicon::noun_tags(lemma);
        let curated = (tags.without(Tag::Adjective) != Tags::NONE).then_some(CURATED_WEIGHT);
        let weight = entry(lemma).weight(b'n').max(curated)?;
        let forms = if tags.has(Tag::Collective) { Tags::NOUN_FORMS } else { Tags::of(&[Tag::Noun, number]) };
        Some(Analysis { lemma: lemma.to_owned(), forms, weight })
    };
    if let Some(singular) = lexicon::irregular_plural(form) {
        return known(singular, Tag::Plural);
    }
    let own = known(form, Tag::Singular);
    if own.is_some() && (form.len() < 4 && form != "ids" || lexicon::noun_tags(form).has(Tag::Invariant)) {
        return own;
    }
    commonest(stems_before_s(form).filter_map(|stem| known(&stem, Tag::Plural))).or(own)
}

pub fn guess_noun(written: &str) -> Analysis {
    let lower = written.to_lowercase();
    let plural = written.ends_with('s') && lower.len() > 2 && !["ss", "us", "is"].iter().any(|e| lower.ends_with(e));
    let (lemma, number) = if plural { (likeliest_before_s(&lower), Tag::Plural) } else { (lower, Tag::Singular) };
    Analysis { lemma, forms: Tags::of(&[Tag::Noun, number]), weight: 0 }
}

pub fn verb(form: &str) -> Option<Analysis> {
    plain_verb(form).or_else(|| {
        VERB_PREFIXES.iter().find_map(|prefix| {
            let stem = form.strip_prefix(prefix)?;
            let stem = stem.strip_prefix('-').unwrap_or(stem);
            let found = plain_verb(stem).filter(|found| found.weight >= 2 && (stem.len() > 3 || found.weight > 5))?;
            let lemma = format!("{}{}", &form[..form.len() - stem.len()], found.lemma);
            Some(Analysis { lemma, weight: 1, ..found })
        })
    })
}

fn plain_verb(form: &str) -> Option<Analysis> {
    let known = |lemma: &str, forms: Tags| {
        let curated = (lexicon::verb_tags(lemma) != Tags::NONE).then_some(CURATED_WEIGHT);
        Some(Analysis { lemma: lemma.to_owned(), forms, weight: entry(lemma).weight(b'v').max(curated)? })
    };
    match form {
        "be" | "am" | "are" => return known("be", Tag::Base.into()),
        "is" => return known("be", Tag::Third.into()),
        "was" | "were" => return known("be", Tag::Past.into()),
        "been" => return known("be", Tag::Participle.into()),
        "being" => return known("be", Tag::Gerund.into()),
        "has" => return known("have", Tag::Third.into()),
        _ => {}
    }
    if let Some((lemma, forms)) = lexicon::irregular_verb(form) {
        return known(lemma, if lemma == form { forms | Tag::Base } else { forms });
    }
    let (stems, forms) = verb_stems(form);
    known(form, Tag::Base.into()).or_else(|| commonest(stems.iter().filter_map(|stem| known(stem, forms))))
}

/// Reads an unknown word as a verb by its ending alone.
pub fn guess_verb(form: &str) -> Analysis {
    let (stems, forms) = verb_stems(form);
    let lemma = match stems.as_slice() {
        [] => form.to_owned(),
        _ if forms.has(Tag::Third) => likeliest_before_s(form),
        [bare, with_e, ..] if ["is", "iz", "at", "v", "c", "od", "ur"].iter().any(|e| bare.ends_with(e)) => {
            with_e.clone()
        }
        [bare] | [bare, _] | [.., bare] => bare.clone(),
    };
    Analysis { lemma, forms, weight: 0 }
}

/// The common verb that an unknown word is one slip of the keyboard away from.
pub fn misspelt_verb(form: &str) -> Option<Analysis> {
    let (mut stems, forms) = verb_stems(form);
    if stems.is_empty() {
        stems.push(form.to_owned());
    }
    let is_near = |verb: &str, stem: &str| {
        verb.as_bytes().first() == stem.as_bytes().first()
            && verb.len().abs_diff(stem.len()) <= 1
            && verb.len().max(stem.len()) > 4
            && strsim::osa_distance(verb, stem) == 1
    };
    let lemma = stems.iter().find_map(|stem| lexicon::actions().iter().find(|verb| is_near(verb, stem)))?;
    Some(Analysis { lemma: (*lemma).to_owned(), forms, weight: 0 })
}

/// "larger" and "largest" are adjectives too.
pub fn adjective_weight(form: &str) -> Option<u8> {
    let curated = lexicon::noun_tags(form).has(Tag::Adjective).then_some(CURATED_WEIGHT);
    entry(form).weight(b'a').max(curated).or_else(|| {
        let stem = form.strip_suffix("est").or_else(|| form.strip_suffix("er"))?;
        restored(stem).iter().filter_map(|stem| entry(stem).weight(b'a')).max().map(|weight| weight / 2)
    })
}

fn commonest(analyses: impl Iterator<Item = Analysis>) -> Option<Analysis> {
    analyses.reduce(|best, next| if next.weight > best.weight { next } else { best })
}

fn verb_stems(form: &str) -> (Vec<String>, Tags) {
    let stem = |ending| form.strip_suffix(ending).filter(|stem| stem.len() > 1);
    if let Some(stem) = stem("ed") {
        (restored(stem), Tags::of(&[Tag::Past, Tag::Participle]))
    } else if let Some(stem) = stem("ing") {
        (restored(stem), Tag::Gerund.into())
    } else {
        let stems: Vec<String> = stems_before_s(form).collect();
        let form = if stems.is_empty() { Tag::Base } else { Tag::Third };
        (stems, form.into())
    }
}

/// What a stem may have been before an ending that starts with a vowel: as it is, with "e", then any other spelling.
fn restored(stem: &str) -> Vec<String> {
    let mut stems = vec![stem.to_owned(), format!("{stem}e")];
    match stem.as_bytes() {
        [.., b'i'] => stems.push(format!("{}y", &stem[..stem.len() - 1])),
        [.., a, b] if a == b && b.is_ascii_alphabetic() && *b != b's' => stems.push(stem[..stem.len() - 1].to_owned()),
        _ => {}
    }
    stems
}

/// The stems that "-s", "-es" or "-ies" may have been added to, the least altered first.
fn stems_before_s(form: &str) -> impl Iterator<Item = String> {
    let hisses = |stem: &&str| ["s", "x", "z", "ch", "sh", "o"].iter().any(|ending| stem.ends_with(ending));
    let plain = form.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.ends_with('s')).map(str::to_owned);
    let hissing = form.strip_suffix("es").filter(hisses).map(str::to_owned);
    [plain, hissing, form.strip_suffix("ies").map(|stem| format!("{stem}y"))].into_iter().flatten()
}

fn likeliest_before_s(form: &str) -> String {
    let mut stems = stems_before_s(form);
    let altered = ["ies", "sses", "xes", "ches", "shes"].iter().any(|ending| form.ends_with(ending));
    if altered { stems.last() } else { stems.next() }.unwrap_or_else(|| form.to_owned())
}

pub fn is_mostly_noun(lemma: &str) -> bool {
    match (noun(lemma), adjective_weight(lemma)) {
        (Some(noun), adjective) => adjective.is_none_or(|weight| weight <= noun.weight),
        (None, adjective) => adjective.is_none() && verb(lemma).is_none(),
    }
}
