//! CTL formulas over any kind of atom.
//!
//! Only the existential operators are stored; the constructors derive the rest and simplify as they go.
//! Negation therefore stands only before an atom or a temporal operator.

use std::ops::Not;

use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Formula<A> {
    Const(bool),
    Atom(A),
    Not(Box<Self>),
    And(Vec<Self>),
    Or(Vec<Self>),
    /// `EX f`: true at the next event or move. A run may stop where no move is bound to happen, and its
    /// last state then follows itself.
    Next(Box<Self>),
    /// `E[f U g]`.
    Until(Box<Self>, Box<Self>),
    /// `EG f`.
    Always(Box<Self>),
    /// `EF f` by moves that are bound to happen.
    Due(Box<Self>),
    /// `f` once the present instant has passed.
    After(Box<Self>),
}

impl<A> Not for Formula<A> {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Const(value) => Self::Const(!value),
            Self::Not(inner) => *inner,
            Self::And(parts) => Self::any(parts.into_iter().map(Not::not)),
            Self::Or(parts) => Self::all(parts.into_iter().map(Not::not)),
            Self::After(inner) => (!*inner).after(),
            other => Self::Not(Box::new(other)),
        }
    }
}

impl<A> Formula<A> {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(parts, true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(parts, false)
    }

    fn junction(parts: impl IntoIterator<Item = Self>, conjunctive: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Const(value) if value == conjunctive => {}
                Self::Const(value) => return Self::Const(value),
                Self::And(inner) if conjunctive => kept.extend(inner),
                Self::Or(inner) if !conjunctive => kept.extend(inner),
                other => kept.push(other),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Self::Const(conjunctive)),
            _ if conjunctive => Self::And(kept),
            _ => Self::Or(kept),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self::all([self, other])
    }

    pub fn or(self, other: Self) -> Self {
        Self::any([self, other])
    }

    pub fn implies(self, other: Self) -> Self {
        (!self).or(other)
    }

    /// Every state has a successor, so each of these operators leaves a constant as it is.
    fn under(self, operator: fn(Box<Self>) -> Self) -> Self {
        if matches!(self, Self::Const(_)) { self } else { operator(Box::new(self)) }
    }

    pub fn after(self) -> Self {
        self.under(Self::After)
    }

    pub fn due(self) -> Self {
        self.under(Self::Due)
    }

    pub fn ex(self) -> Self {
        self.under(Self::Next)
    }

    pub fn eg(self) -> Self {
        self.under(Self::Always)
    }

    pub fn eu(self, goal: Self) -> Self {
        match (&self, &goal) {
            (Self::Const(false), _) | (_, Self::Const(_)) => goal,
            _ => Self::Until(Box::new(self), Box::new(goal)),
        }
    }

    pub fn ef(self) -> Self {
        Self::Const(true).eu(self)
    }

    pub fn ax(self) -> Self {
        !(!self).ex()
    }

    pub fn af(self) -> Self {
        !(!self).eg()
    }

    pub fn ag(self) -> Self {
        !(!self).ef()
    }

    /// The operands, left to right.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (first, rest): (_, &[Self]) = match self {
            Self::Const(_) | Self::Atom(_) => (None, &[]),
            Self::And(parts) | Self::Or(parts) => (None, parts),
            Self::Until(stay, goal) => (Some(&**stay), std::slice::from_ref(goal)),
            Self::Not(inner) | Self::Next(inner) | Self::Always(inner) | Self::Due(inner) | Self::After(inner) => {
                (Some(&**inner), &[])
            }
        };
        first.into_iter().chain(rest)
    }

    /// This formula and all that are inside it, left to right.
    pub fn subformulas(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let depth = pending.len();
            pending.extend(next.parts());
            pending[depth..].reverse();
            Some(next)
        })
    }

    pub fn atoms(&self) -> impl Iterator<Item = &A> {
        self.subformulas().filter_map(|part| if let Self::Atom(atom) = part { Some(atom) } else { None })
    }

    /// The disjunctive normal form: the ways to make it true, each a list of parts that must all hold.
    /// `None` if there are more than `most`.
    pub fn cases(&self, most: usize) -> Option<Vec<Vec<&Self>>> {
        let mut parts = self.parts().map(|part| part.cases(most));
        let cases = match self {
            Self::Or(_) => parts.collect::<Option<Vec<_>>>()?.concat(),
            Self::And(_) => parts.try_fold(vec![Vec::new()], |cases: Vec<Vec<_>>, more| {
                let more = more.filter(|more| more.len() * cases.len() <= most)?;
                Some(cases.iter().cartesian_product(&more).map(|(case, rest)| [&case[..], rest].concat()).collect())
            })?,
            other => vec![vec![other]],
        };
        (cases.len() <= most).then_some(cases)
    }

    /// Replaces each atom. `replace` also learns whether the atom stands under an even number of negations.
    pub fn substitute<B>(&self, replace: &mut impl FnMut(&A, bool) -> Formula<B>) -> Formula<B> {
        self.substitute_under(true, replace)
    }

    fn substitute_under<B>(&self, positive: bool, replace: &mut impl FnMut(&A, bool) -> Formula<B>) -> Formula<B> {
        let mut inner = |part: &Self| part.substitute_under(positive, replace);
        match self {
            Self::Const(value) => Formula::Const(*value),
            Self::And(parts) => Formula::all(parts.iter().map(inner)),
            Self::Or(parts) => Formula::any(parts.iter().map(inner)),
            Self::Next(part) => inner(part).ex(),
            Self::Until(stay, goal) => inner(stay).eu(inner(goal)),
            Self::Always(part) => inner(part).eg(),
            Self::Due(part) => inner(part).due(),
            Self::After(part) => inner(part).after(),
            Self::Not(part) => !part.substitute_under(!positive, replace),
            Self::Atom(atom) => replace(atom, positive),
        }
    }
}

impl<A: Clone> Formula<A> {
    /// `A[f W g] = ¬E[¬g U (¬f ∧ ¬g)]`
    pub fn aw(self, goal: Self) -> Self {
        !(!goal.clone()).eu((!self).and(!goal))
    }

    /// `A[f U g] = A[f W g] ∧ AF g`
    pub fn au(self, goal: Self) -> Self {
        self.aw(goal.clone()).and(goal.af())
    }

    /// `E[f W g] = E[f U g] ∨ EG f`
    pub fn ew(self, goal: Self) -> Self {
        self.clone().eu(goal).or(self.eg())
    }
}
