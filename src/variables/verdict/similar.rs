//! The variable that an unset name was probably meant to be.

use std::collections::BTreeSet;

use crate::diagnostic::nearest;
use crate::likeness;
use crate::variables::program::{Kind, Need, Program};

/// In shorter names, one letter makes another word.
const SHORTEST_WITH_TYPO: usize = 5;

pub(super) struct Names<'p> {
    written: BTreeSet<&'p str>,
    needed: BTreeSet<&'p str>,
    handed_in: BTreeSet<&'p str>,
}

impl<'p> Names<'p> {
    pub fn of(program: &'p Program) -> Self {
        let names = |fits: fn(&Kind) -> bool| {
            program.sites.iter().filter(move |site| fits(&site.kind)).filter_map(|site| site.names.one())
        };
        let hints = program.hints.iter().map(String::as_str);
        Self {
            written: names(|kind| matches!(kind, Kind::Write(_) | Kind::Supply(..))).chain(hints).collect(),
            needed: names(|kind| matches!(kind, Kind::Read(need) if *need != Need::Optional)).collect(),
            handed_in: names(|kind| matches!(kind, Kind::Supply(..))).collect(),
        }
    }

    /// Whether some code outside the process gives it by name.
    pub fn is_handed_in(&self, variable: &str) -> bool {
        self.handed_in.contains(variable)
    }

    /// Whether code hands it in and nothing needs it.
    pub fn is_handed_in_vain(&self, variable: &str) -> bool {
        self.is_handed_in(variable) && !self.needed.contains(variable)
    }

    /// A suggestion for a variable that is certainly unset.
    pub fn similar(&self, variable: &str) -> Option<&'p str> {
        let others = || self.written.iter().copied().filter(move |&name| name != variable);
        let wanted = plain(variable);
        let is_affixed = |name: &&str| {
            let (name, wanted) = (plain(name), wanted.as_str());
            name.len().min(wanted.len()) >= 3 && (wanted.ends_with(&name) || name.ends_with(wanted))
        };
        self.misspelt(variable)
            .or_else(|| others().filter(is_affixed).min_by_key(|name| self.needed.contains(name)))
            .or_else(|| nearest(variable, others().filter(|name| !are_numbered(variable, name))).first().copied())
    }

    /// A name so close that the difference is hardly meant, for a variable that something unseen could have set.
    pub fn misspelt(&self, variable: &str) -> Option<&'p str> {
        if self.written.contains(variable) {
            return None;
        }
        let wanted = plain(variable);
        self.written.iter().copied().find(|&name| {
            let other = plain(name);
            // `approver` and `approved` are both words. A name that is needed as it stands may have a look-alike too.
            let is_needed = self.needed.contains(name);
            let has_other_ending = wanted.chars().last() != other.chars().last()
                && (is_needed || strsim::hamming(&wanted, &other) == Ok(1));
            (wanted == other && !is_needed)
                || (wanted.len().min(other.len()) >= SHORTEST_WITH_TYPO
                    && likeness::edits(&wanted, &other) == 1
                    && !are_kin(&wanted, &other)
                    && !has_other_ending)
        })
    }
}

/// Such as `order` and `orders`.
fn are_kin(one: &str, other: &str) -> bool {
    are_numbered(one, other) || one.strip_suffix('s') == Some(other) || other.strip_suffix('s') == Some(one)
}

/// Such as `line1` and `line2`.
fn are_numbered(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| name.replace(|letter: char| letter.is_ascii_digit(), ""));
    one == other
}

/// Without letter case and separators.
fn plain(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
