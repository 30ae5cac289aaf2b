//! The record of a run: a tree of leaves with jumps in it, and the algebra that takes the jumps out.

use itertools::Itertools;

use crate::code::Effect;

/// After this many jumps out of one sequence, further ones are ignored, to keep the tree shallow.
const MOST_JUMPS: usize = 100;
/// A larger tree is replaced by one that allows its leaves in any order.
const LARGEST: usize = 20_000;

pub type Label = u32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// An index into the run's leaves.
    Leaf(usize),
    /// A leaf after which nothing happens.
    Last(usize),
    /// Fails if the read at this leaf gave null.
    Use(usize),
    /// A worker reports its job as done.
    Completion,
    /// Goes to the end of the block with this label.
    Jump(Label),
    Sequence(Vec<Step>),
    Choice(Vec<Step>),
    Loop(Box<Step>),
}

pub const NOTHING: Step = Step::Sequence(Vec::new());

impl Step {
    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Sequence(inner) => flat.extend(inner),
                part => flat.push(part),
            }
            if matches!(flat.last(), Some(Self::Jump(_) | Self::Last(_))) {
                break;
            }
        }
        flat.dedup();
        if flat.len() == 1 { flat.remove(0) } else { Self::Sequence(flat) }
    }

    /// Nothing if there is no way at all.
    pub fn choice(ways: impl IntoIterator<Item = Self>) -> Option<Self> {
        let flat = ways.into_iter().flat_map(|way| if let Self::Choice(inner) = way { inner } else { vec![way] });
        let mut ways = flat.unique().collect_vec();
        if ways.len() > 1 { Some(Self::Choice(ways)) } else { ways.pop() }
    }

    pub fn repeated(self) -> Self {
        if self == NOTHING { self } else { Self::Loop(self.into()) }
    }

    fn parts(&self) -> &[Self] {
        match self {
            Self::Sequence(parts) | Self::Choice(parts) => parts,
            Self::Loop(body) => std::slice::from_ref(body),
            _ => &[],
        }
    }

    pub fn contains(&self, wanted: &Self) -> bool {
        self == wanted || self.parts().iter().any(|part| part.contains(wanted))
    }

    fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    /// The same ways, with each jump to `label` replaced by the end of the tree.
    pub fn close(self, label: Label) -> Self {
        let closed = self.ways(label, true, true).unwrap_or(NOTHING);
        if closed.size() <= LARGEST {
            return closed;
        }
        let (mut pending, mut leaves) = (vec![&closed], Vec::new());
        while let Some(step) = pending.pop() {
            pending.extend(step.parts().iter().rev());
            leaves.extend(step.parts().is_empty().then(|| step.clone()));
        }
        Self::choice(leaves).unwrap_or(NOTHING).repeated()
    }

    /// The ways that jump to `label`, up to the jump, if `jumping`; and all other ways, if `others`.
    fn ways(&self, label: Label, jumping: bool, others: bool) -> Option<Self> {
        let jump = Self::Jump(label);
        let staying = |step: &Self| step.ways(label, false, true);
        let leaving = |step: &Self| step.ways(label, true, false).filter(|_| jumping);
        match self {
            _ if !self.contains(&jump) => others.then(|| self.clone()),
            Self::Choice(ways) => Self::choice(ways.iter().filter_map(|way| way.ways(label, jumping, others))),
            Self::Loop(body) => {
                let end = Self::choice(others.then_some(NOTHING).into_iter().chain(leaving(body)))?;
                let rounds = staying(body).unwrap_or(NOTHING);
                let rounds = if others { Some(rounds) } else { rounds.ways_through() };
                Some(Self::sequence([rounds.unwrap_or(NOTHING).repeated(), end]))
            }
            Self::Sequence(parts) => {
                // Built from the end: `rest` holds the wanted ways from the next part on, in reverse.
                let (mut rest, mut jumps) = (others.then(Vec::new), 0);
                for part in parts.iter().rev() {
                    if !part.contains(&jump) {
                        let part = if others { Some(part.clone()) } else { part.ways_through() };
                        rest = rest.zip(part).map(|(mut rest, part)| {
                            rest.push(part);
                            rest
                        });
                        continue;
                    }
                    let after = rest.map(|rest| Self::sequence(rest.into_iter().rev()));
                    jumps += usize::from(after.as_ref().is_some_and(|after| *after != NOTHING));
                    let whole = match after {
                        Some(after) if others && after == NOTHING => part.ways(label, jumping, true),
                        Some(after) if jumps > MOST_JUMPS => Some(Self::sequence([part.clone().close(label), after])),
                        after => {
                            let through =
                                staying(part).and_then(|it| if others { Some(it) } else { it.ways_through() });
                            let onward = through.zip(after).map(|(part, after)| Self::sequence([part, after]));
                            Self::choice(leaving(part).into_iter().chain(onward))
                        }
                    };
                    rest = whole.map(|whole| vec![whole]);
                }
                rest.map(|rest| Self::sequence(rest.into_iter().rev()))
            }
            _ => jumping.then_some(NOTHING),
        }
    }

    /// The ways that reach the end without leaving.
    fn ways_through(&self) -> Option<Self> {
        match self {
            Self::Jump(_) | Self::Last(_) => None,
            Self::Leaf(_) | Self::Use(_) | Self::Completion => Some(self.clone()),
            Self::Sequence(parts) => {
                parts.iter().map(Self::ways_through).collect::<Option<Vec<_>>>().map(Self::sequence)
            }
            Self::Choice(ways) => Self::choice(ways.iter().filter_map(Self::ways_through)),
            Self::Loop(body) => Some(body.ways_through().unwrap_or(NOTHING).repeated()),
        }
    }

    /// With `finally` before each jump out of it.
    pub fn before_leaving(self, finally: &Self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(|part| part.before_leaving(finally)).collect_vec();
        match self {
            Self::Jump(_) | Self::Last(_) => Self::sequence([finally.clone(), self]),
            Self::Sequence(parts) => Self::sequence(each(parts)),
            Self::Choice(ways) => Self::Choice(each(ways)),
            Self::Loop(body) => body.before_leaving(finally).repeated(),
            Self::Leaf(_) | Self::Use(_) | Self::Completion => self,
        }
    }

    /// With `failure` at the end of each way on which a worker does not complete its job.
    pub fn or_else(self, failure: &Self) -> Self {
        let completes = |step: &Self| step.contains(&Self::Completion);
        match self {
            _ if !completes(&self) => Self::sequence([self, failure.clone()]),
            Self::Choice(ways) => Self::Choice(ways.into_iter().map(|way| way.or_else(failure)).collect()),
            Self::Loop(body) => body.or_else(failure),
            Self::Sequence(parts) if parts.iter().filter(|part| completes(part)).count() == 1 => Self::sequence(
                parts.into_iter().map(|part| if completes(&part) { part.or_else(failure) } else { part }),
            ),
            other => other,
        }
    }

    pub fn without_uses(self) -> Self {
        match self {
            Self::Use(_) => NOTHING,
            Self::Sequence(parts) => Self::sequence(parts.into_iter().map(Self::without_uses)),
            Self::Choice(ways) => Self::choice(ways.into_iter().map(Self::without_uses)).unwrap_or(NOTHING),
            Self::Loop(body) => body.without_uses().repeated(),
            other => other,
        }
    }

    pub fn effect(&self, leaves: &[Effect]) -> Effect {
        let effects = || self.parts().iter().map(|part| part.effect(leaves));
        match self {
            Self::Leaf(leaf) | Self::Last(leaf) => leaves[*leaf].clone(),
            Self::Use(_) | Self::Completion | Self::Jump(_) => Effect::default(),
            Self::Sequence(_) => Effect::Sequence(effects().filter(|part| *part != Effect::default()).collect()),
            Self::Choice(_) => Effect::Choice(effects().collect()),
            Self::Loop(body) => Effect::Loop(body.effect(leaves).into()),
        }
    }
}
