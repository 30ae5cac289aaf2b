//! Adds the entries of dictionary files to a dictionary.

use itertools::Itertools;

use super::syntax::{Entry, Piece, entries};
use super::{Case, Class, ClassId, Dictionary, LastingFact, Link, Rewrite, Saying, Term, TermId, Trait, suggestion};
use crate::diagnostic::{Diagnostic, nearest};
use crate::source::Source;
use crate::terms::Pattern;
use crate::terms::spelling::{key, key_of};
use crate::terms::written::WrittenAct;

/// Names are declared before anything refers to them, so the order of entries and files is free.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Headings,
    Synonyms,
    Kinds,
    References,
}

const ACT_LISTS: [&str; 6] = ["same", "maybe", "usually", "perhaps", "traits", "negated"];
const TERM_LISTS: [&str; 12] = [
    "same",
    "kinds",
    "if personal",
    "maybe",
    "kind of",
    "conveys",
    "not",
    "cues",
    "names",
    "hinted by",
    "settled by",
    "yields to",
];
const FACT_LISTS: [&str; 2] = ["set by", "cleared by"];

/// What an entry is about.
#[derive(Clone, Copy)]
enum Subject {
    Act(ClassId),
    Term(TermId),
    Fact(usize),
    Rewrite,
}

struct Faults(Vec<Diagnostic>);

impl From<Diagnostic> for Faults {
    fn from(fault: Diagnostic) -> Self {
        Self(vec![fault])
    }
}

impl Dictionary {
    pub(super) fn load(&mut self, sources: &[&Source]) -> Result<(), Vec<Diagnostic>> {
        let mut faults = Vec::new();
        let entries: Vec<_> = sources.iter().flat_map(|source| entries(source, &mut faults)).collect();
        let declared: Vec<_> = entries
            .iter()
            .filter_map(|entry| Some((entry, self.declare(entry).map_err(|fault| faults.push(fault)).ok()?)))
            .collect();
        for pass in [Pass::Headings, Pass::Synonyms, Pass::Kinds, Pass::References] {
            for &(entry, subject) in &declared {
                if pass == Pass::Headings {
                    faults.extend(unknown_labels(entry, subject));
                } else if let (Subject::Rewrite, Pass::References) = (subject, pass) {
                    faults.extend(self.add_rewrite(entry.heading).err().into_iter().flat_map(|more| more.0));
                }
                for list in entry.lists.iter().filter(|list| pass == pass_of(&list.name)) {
                    for &item in &list.items {
                        if let Err(Faults(more)) = self.add(subject, &list.name, item) {
                            faults.extend(more);
                        }
                    }
                }
            }
        }
        self.initials.take();
        self.slips.take();
        self.cues.forget_texts();
        self.terms.iter_mut().for_each(|term| drop(term.reach.take()));
        faults.sort_by(|a, b| a.location.cmp(&b.location));
        if faults.is_empty() { Ok(()) } else { Err(faults) }
    }

    fn declare(&mut self, entry: &Entry<'_>) -> Result<Subject, Diagnostic> {
        let Entry { keyword, heading, .. } = *entry;
        match keyword.text.to_ascii_lowercase().as_str() {
            "act" | "term" | "group" | "fact" | "rewrite" if heading.text.is_empty() => {
                Err(keyword.error(format!("this {} has no name", keyword.text)))
            }
            "act" => self.declare_act(heading).map(Subject::Act),
            "term" | "group" if heading.text.contains([':', ',', '=']) => Err(heading
                .error("a term has one name on its first line")
                .with_help("put other names on an indented line that starts with 'same:'")),
            "term" => Ok(Subject::Term(self.term_or_new(heading.text))),
            "group" => {
                let group = self.term_or_new(heading.text);
                self.terms[group.0 as usize].is_group = true;
                Ok(Subject::Term(group))
            }
            "fact" => {
                Ok(Subject::Fact(self.facts.iter().position(|fact| fact.name == heading.text).unwrap_or_else(|| {
                    self.facts.push(LastingFact { name: heading.text.to_owned(), changes: Vec::new() });
                    self.facts.len() - 1
                })))
            }
            "rewrite" => Ok(Subject::Rewrite),
            _ => Err(keyword.error(format!("unknown kind of entry '{}'", keyword.text)).with_help(
                "start with 'act', 'term', 'group', 'rewrite' or 'fact', or indent the line if it is a list",
            )),
        }
    }

    /// `act send(actor, object, target)` declares a class, and `act send` adds to one.
    fn declare_act(&mut self, heading: Piece<'_>) -> Result<ClassId, Diagnostic> {
        let Some((name, _)) = heading.split_once("(") else {
            return self.class_named(heading.text, heading.span(), heading.source);
        };
        let written = WrittenAct::parse(heading.source, heading.span())?;
        let cases = written.arguments.iter().map(|case| case_named(&case.to_string(), heading));
        let cases: Vec<_> = cases.try_collect()?;
        let fresh = ClassId(self.classes.len() as u32);
        let id = *self.class_keys.entry(key(name.text)).or_insert(fresh);
        if id == fresh {
            self.classes.push(Class { name: name.text.to_owned(), cases, ..Class::default() });
            self.add_saying(id, name, true)?;
        } else if self.class(id).cases != cases {
            let known = self.class(id).cases.iter().format(", ");
            return Err(heading
                .error(format!("'{}' already has the cases ({known})", name.text))
                .with_help(format!("write 'act {}' to add to it", name.text)));
        }
        Ok(id)
    }

    pub(super) fn term_or_new(&mut self, name: &str) -> TermId {
        *self.term_keys.entry(key(name)).or_insert_with(|| {
            self.terms.push(Term { name: name.to_owned(), ..Term::default() });
            TermId(self.terms.len() as u32 - 1)
        })
    }

    fn add(&mut self, subject: Subject, label: &str, item: Piece<'_>) -> Result<(), Faults> {
        match (subject, label) {
            (Subject::Act(class), _) => self.add_to_act(class, label, item)?,
            (Subject::Term(term), "names") => {
                let pattern = self.pattern_in(item)?;
                self.terms[term.0 as usize].act = Some(pattern.class);
                self.classes[pattern.class.0 as usize].nouns.push((term, pattern));
            }
            (Subject::Term(term), _) => self.add_to_term(term, label, item)?,
            (Subject::Fact(fact), "set by" | "cleared by") => {
                let pattern = self.pattern_in(item)?;
                self.facts[fact].changes.push((pattern, label == "set by"));
            }
            _ => {}
        }
        Ok(())
    }

    fn add_to_act(&mut self, class: ClassId, label: &str, item: Piece<'_>) -> Result<(), Diagnostic> {
        let index = class.0 as usize;
        match label {
            "same" | "maybe" => self.add_saying(class, item, label == "same")?,
            "negated" => self.classes[index].negated = Some(self.class_named(item.text, item.span(), item.source)?),
            "traits" => {
                let known = Trait::NAMES.iter().find(|(name, _)| *name == item.text).ok_or_else(|| {
                    let names = Trait::NAMES.iter().map(|(name, _)| name).format(", ");
                    item.error(format!("unknown trait '{}'", item.text)).with_help(format!("the traits are: {names}"))
                })?;
                self.classes[index].traits.push(known.1);
            }
            "usually" | "perhaps" => {
                let wrong = || item.error("expected a case and a side").with_help("for example: target third party");
                let (case, side) = item.split_once(" ").ok_or_else(wrong)?;
                let side = self.term_with_key(&key(side.text)).filter(|side| TermId::SIDES.contains(side));
                let filler = (case_named(case.text, case)?, side.ok_or_else(wrong)?);
                let class = &mut self.classes[index];
                if label == "usually" { &mut class.usually } else { &mut class.perhaps }.push(filler);
            }
            _ => {}
        }
        Ok(())
    }

    fn add_saying(&mut self, class: ClassId, item: Piece<'_>, certain: bool) -> Result<(), Diagnostic> {
        let (first, rest) = first_and_rest(item)?;
        self.sayings.entry(first).or_default().push(Saying { class, rest, certain });
        Ok(())
    }

    fn add_to_term(&mut self, term: TermId, label: &str, item: Piece<'_>) -> Result<(), Diagnostic> {
        let known = |dictionary: &Self| dictionary.term_named(item.text, item.span(), item.source);
        match label {
            "same" => self.add_synonym(term, item.text),
            "kinds" => self.add_kind(term, item, Link::KindOf),
            "if personal" => self.add_kind(term, item, Link::IfPersonal),
            "maybe" => self.add_kind(term, item, Link::Maybe),
            "kind of" => self.link(term, known(self)?, Link::KindOf),
            "conveys" => self.link(term, known(self)?, Link::Conveys),
            "not" => {
                let narrow = known(self)?;
                let links = &mut self.terms[narrow.0 as usize].links;
                let Some(position) = links.iter().position(|&(broad, _)| broad == term) else {
                    let under =
                        links.clone().iter().map(|&(broad, _)| format!("'{}'", self.term(broad).name)).join(", ");
                    return Err(item
                        .error(format!("'{}' is not listed under '{}'", item.text, self.term(term).name))
                        .with_help(format!("it is listed under: {under}")));
                };
                links.remove(position);
            }
            "hinted by" => self.hints.push((known(self)?, term)),
            "settled by" => self.settlers.push((known(self)?, term)),
            "yields to" => self.yields.push((term, known(self)?)),
            "cues" => self.add_cue(term, item)?,
            _ => {}
        }
        Ok(())
    }

    /// A name that is taken keeps its own term, which becomes a kind of this one.
    fn add_synonym(&mut self, term: TermId, name: &str) {
        let named = *self.term_keys.entry(key(name)).or_insert(term);
        self.link(named, term, Link::KindOf);
    }

    /// An item is a term, and then perhaps its synonyms: `postcode = zip code`.
    fn add_kind(&mut self, broad: TermId, item: Piece<'_>, link: Link) {
        let mut names = item.split(b'=');
        let Some(first) = names.next() else { return };
        let kind = self.term_or_new(first.text);
        self.link(kind, broad, link);
        names.for_each(|name| self.add_synonym(kind, name.text));
    }

    fn link(&mut self, narrow: TermId, broad: TermId, link: Link) {
        let links = &mut self.terms[narrow.0 as usize].links;
        match links.iter_mut().find(|(known, _)| *known == broad) {
            Some((_, known)) => *known = link.min(*known),
            None if narrow != broad => links.push((broad, link)),
            None => {}
        }
    }

    fn add_rewrite(&mut self, heading: Piece<'_>) -> Result<(), Faults> {
        let (from, to) = heading.split_once("->").ok_or_else(|| {
            let help = "for example: rewrite send(?x, ?y, ?z) -> get(?z, ?y, ?x)";
            heading.error("a rewrite needs two acts with '->' between them").with_help(help)
        })?;
        let (to, unless) = to.split_once(" unless ").map_or((to, None), |(to, unless)| (to, Some(unless)));
        let (to, except) = to.split_once(" except ").map_or((to, None), |(to, except)| (to, Some(except)));
        let term = |term: Piece<'_>| self.term_named(term.text, term.span(), term.source);
        let doubted = to.split_once("maybe ").filter(|(before, _)| before.text.is_empty()).map(|(_, act)| act);
        let rewrite = Rewrite {
            from: self.pattern_in(from)?,
            to: self.pattern_in(doubted.unwrap_or(to))?,
            certain: doubted.is_none(),
            except: except.map(term).transpose()?,
            unless: unless.map(term).transpose()?,
        };
        if let Some(quote) = heading.split_once("\"") {
            return Err(quote.1.error("a rewrite cannot quote words").with_help("declare them as a term").into());
        }
        let bound = rewrite.from.variables();
        if let Some(name) = rewrite.to.variables().into_iter().find(|name| !bound.contains(name)) {
            return Err(to.error(format!("?{name} does not occur before the '->'")).into());
        }
        self.classes[rewrite.from.class.0 as usize].rewrites.push(rewrite);
        Ok(())
    }

    fn pattern_in(&self, piece: Piece<'_>) -> Result<Pattern, Faults> {
        self.pattern(&WrittenAct::parse(piece.source, piece.span())?, piece.source).map_err(Faults)
    }
}

fn pass_of(label: &str) -> Pass {
    match label {
        "same" => Pass::Synonyms,
        "kinds" | "if personal" | "maybe" => Pass::Kinds,
        _ => Pass::References,
    }
}

fn unknown_labels<'e>(entry: &'e Entry<'_>, subject: Subject) -> impl Iterator<Item = Diagnostic> + 'e {
    let known: &[&str] = match subject {
        Subject::Act(_) => &ACT_LISTS,
        Subject::Term(_) => &TERM_LISTS,
        Subject::Fact(_) => &FACT_LISTS,
        Subject::Rewrite => &[],
    };
    let labels = entry.lists.iter().map(|list| list.label);
    labels.filter(|label| !known.iter().any(|name| name.eq_ignore_ascii_case(label.text))).map(|label| {
        let otherwise = match known {
            [] => "a rewrite is one line".to_owned(),
            _ => format!("the lists are: {}", known.join(", ")),
        };
        label
            .error(format!("this {} can have no list '{}'", entry.keyword.text, label.text))
            .with_help(suggestion(&nearest(label.text, known.iter().copied()), &otherwise))
    })
}

fn case_named(name: &str, at: Piece<'_>) -> Result<Case, Diagnostic> {
    Case::named(name).ok_or_else(|| {
        at.error(format!("unknown case '{name}'"))
            .with_help(format!("the cases are: {}", Case::IN_RULES.iter().format(", ")))
    })
}

fn first_and_rest(item: Piece<'_>) -> Result<(String, Vec<String>), Diagnostic> {
    let key = key_of(item.text);
    let mut words = key.split_ascii_whitespace().map(str::to_owned);
    let first = words.next().filter(|word| word != "*").ok_or_else(|| item.error("this must start with a word"))?;
    Ok((first, words.collect()))
}
