//! Limits on one check. Reaching one is an ordinary outcome, and never a verdict.

use std::time::{Duration, Instant};

use biodivine_lib_bdd::{Bdd, op_function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most nodes in one BDD.
    pub nodes: usize,
    pub time: Duration,
    /// When the time began to run. Without it, each checker has all of the time.
    pub since: Option<Instant>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { nodes: 1_000_000, time: Duration::from_secs(10), since: None }
    }
}

impl Limits {
    /// The limits of a check that starts now, and may put many questions.
    #[must_use]
    pub fn starting_now(self) -> Self {
        Self { since: Some(Instant::now()), ..self }
    }

    pub fn check_time(&self) -> Result<(), Limit> {
        if self.since.is_some_and(|since| since.elapsed() > self.time) { Err(Limit::Time(self.time)) } else { Ok(()) }
    }
}

/// Why a question stayed open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("its states need a BDD of more than {0} nodes")]
    Nodes(usize),
    #[error("it took more than {} s", .0.as_secs_f64())]
    Time(Duration),
    #[error("tokens or messages can pile up beyond {0} in one place")]
    Tokens(u32),
    #[error("tokens pile up in too many ways; mend the safeness violation first")]
    Unsafe,
    #[error("its states need more than {0} BDD variables")]
    Variables(usize),
    #[error("its timed runs pass more than {0} states")]
    States(usize),
    #[error("no run could be rebuilt to show the answer")]
    Witness,
}

/// The set operations, within the limits.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub limits: Limits,
}

impl Budget {
    pub fn start(limits: Limits) -> Self {
        Self { limits: if limits.since.is_some() { limits } else { limits.starting_now() } }
    }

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
