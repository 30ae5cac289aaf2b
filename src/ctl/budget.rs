//! Limits on one check. Reaching one is an ordinary outcome, and never a verdict.

use std::fmt;
use std::time::{Duration, Instant};

use biodivine_lib_bdd::{Bdd, op_function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most nodes in one BDD.
    pub nodes: usize,
    /// The most moves of a slice that has too many states to list.
    pub moves: usize,
    pub time: Duration,
    /// When the time began to run. Without it, each checker has all of the time.
    pub since: Option<Instant>,
    /// When the time of the whole run is up, whatever is left to this check.
    pub until: Option<Instant>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { nodes: 1_000_000, moves: usize::MAX, time: Duration::from_secs(10), since: None, until: None }
    }
}

impl Limits {
    /// The limits of a check that starts now, and may put many questions.
    #[must_use]
    pub fn starting_now(self) -> Self {
        Self { since: Some(Instant::now()), ..self }
    }

    pub fn check_time(&self) -> Result<(), Limit> {
        let is_up = self.since.is_some_and(|since| since.elapsed() > self.time)
            || self.until.is_some_and(|until| Instant::now() > until);
        if is_up { Err(Limit::Time(self.time)) } else { Ok(()) }
    }
}

/// Why a question stayed open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Nodes(usize),
    Moves(usize),
    Time(Duration),
    Tokens(u32),
    Unsafe,
    Variables(usize),
    States(usize),
    Witness,
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&match self {
            Self::Nodes(count) => tr!("its states need a BDD of more than {count} nodes", count),
            Self::Moves(count) => tr!("it depends on more than {count} moves, in too many orders", count),
            Self::Time(time) => tr!("it took more than {seconds} s", seconds = time.as_secs_f64()),
            Self::Tokens(count) => tr!("tokens or messages can pile up beyond {count} in one place", count),
            Self::Unsafe => tr!("tokens pile up in too many ways; mend the safeness violation first"),
            Self::Variables(count) => tr!("its states need more than {count} BDD variables", count),
            Self::States(count) => tr!("its timed runs pass more than {count} states", count),
            Self::Witness => tr!("no run could be rebuilt to show the answer"),
        })
    }
}

impl std::error::Error for Limit {}

/// The set operations, within the limits.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub limits: Limits,
}

impl Budget {
    pub fn and(&self, left: &Bdd, right: &Bdd) -> Result<Bdd, Limit> {
        self.apply(left, right, op_function::and)
    }

    pub fn or(&self, left: &Bdd, right: &Bdd) -> Result<Bdd, Limit> {
        self.apply(left, right, op_function::or)
    }

    pub fn minus(&self, left: &Bdd, right: &Bdd) -> Result<Bdd, Limit> {
        self.apply(left, right, op_function::and_not)
    }

    fn apply(
        &self,
        left: &Bdd,
        right: &Bdd,
        operator: impl Fn(Option<bool>, Option<bool>) -> Option<bool>,
    ) -> Result<Bdd, Limit> {
        self.limits.check_time()?;
        Bdd::binary_op_with_limit(self.limits.nodes, left, right, operator).ok_or(Limit::Nodes(self.limits.nodes))
    }
}
