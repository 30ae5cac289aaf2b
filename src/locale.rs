//! The language of reports.
//!
//! A message is written in English where it is made, inside `tr!`. `locales/de.toml` gives its German. The language
//! belongs to the thread, and each language has its own pool of threads, so runs in both can go on side by side.

use std::cell::Cell;
use std::fmt::{Display, Write};
use std::sync::{LazyLock, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// `format!` in the current language: `tr!("{step} waits for {other}", step, other = name(join))`.
///
/// Every placeholder is named and listed. A test fails until `locales/de.toml` has the message.
macro_rules! tr {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($english:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        match $crate::locale::translation($english) {
            // `concat!` keeps a placeholder from capturing a variable that the translation would not be given.
            None => format!(concat!($english) $(, $name = tr!(@value $name $($value)?))*),
            Some(text) => $crate::locale::fill(text, &[$((stringify!($name), &tr!(@value $name $($value)?))),*]),
        }
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
pub enum Locale {
    #[default]
    #[serde(rename = "en")]
    #[value(name = "en")]
    English,
    #[serde(rename = "de")]
    #[value(name = "de")]
    German,
}

thread_local! {
    static CURRENT: Cell<Locale> = const { Cell::new(Locale::English) };
}

/// A catalogue that does not parse fails a test.
static GERMAN: LazyLock<FxHashMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("../locales/de.toml")).unwrap_or_default());

/// The texts of the shipped regulations.
static GERMAN_RULES: LazyLock<FxHashMap<String, String>> = LazyLock::new(|| {
    let files = [
        include_str!("../regulations/de/appi.toml"),
        include_str!("../regulations/de/ccpa.toml"),
        include_str!("../regulations/de/gdpr.toml"),
        include_str!("../regulations/de/hipaa.toml"),
        include_str!("../regulations/de/house.toml"),
        include_str!("../regulations/de/psd2.toml"),
    ];
    files.into_iter().flat_map(|file| toml::from_str::<FxHashMap<_, _>>(file).unwrap_or_default()).collect()
});

impl Locale {
    pub fn current() -> Self {
        CURRENT.get()
    }

    /// Runs `work`, and all that it does in parallel, in this language. Check a model and write its report inside.
    pub fn speaking<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        static POOLS: [OnceLock<Option<ThreadPool>>; 2] = [const { OnceLock::new() }; 2];
        if self == Self::current() {
            return work();
        }
        let start = || ThreadPoolBuilder::new().start_handler(move |_| CURRENT.set(self)).build().ok();
        match POOLS[self as usize].get_or_init(start) {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// As `speaking`, for work that hands nothing to another thread.
    pub fn on_this_thread<T>(self, work: impl FnOnce() -> T) -> T {
        let current = CURRENT.replace(self);
        let made = work();
        CURRENT.set(current);
        made
    }
}

/// Words that are saved or compared, and so must not depend on the language. They are made on this thread alone.
pub fn in_english<T>(words: impl FnOnce() -> T) -> T {
    Locale::English.on_this_thread(words)
}

/// A text of a rule file. Those of a project's own rules stay as they are written.
pub fn rule_text(text: &str) -> String {
    match Locale::current() {
        Locale::English => text,
        Locale::German => GERMAN_RULES.get(text).map_or(text, String::as_str),
    }
    .to_owned()
}

/// "3 days", for a unit in the English singular.
pub fn time_span(count: u64, unit: &str) -> String {
    let unit = match (unit, count) {
        ("year", 1) => tr!("year"),
        ("year", _) => tr!("years"),
        ("month", 1) => tr!("month"),
        ("month", _) => tr!("months"),
        ("week", 1) => tr!("week"),
        ("week", _) => tr!("weeks"),
        ("day", 1) => tr!("day"),
        ("day", _) => tr!("days"),
        ("hour", 1) => tr!("hour"),
        ("hour", _) => tr!("hours"),
        ("minute", 1) => tr!("minute"),
        ("minute", _) => tr!("minutes"),
        ("second", 1) => tr!("second"),
        ("second", _) => tr!("seconds"),
        (_, 1) => unit.to_owned(),
        _ => format!("{unit}s"),
    };
    format!("{count} {unit}")
}

/// "A or B or C".
pub fn any_of(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().reduce(|one, other| tr!("{one} or {other}", one, other)).unwrap_or_default()
}

/// "A and B and C".
pub fn all_of(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().reduce(|one, other| tr!("{one} and {other}", one, other)).unwrap_or_default()
}

/// For `tr!`.
pub(crate) fn translation(english: &str) -> Option<&'static str> {
    match Locale::current() {
        Locale::English => None,
        Locale::German => GERMAN.get(english).map(String::as_str),
    }
}

/// For `tr!`. Braces inside a value stay as they are.
pub(crate) fn fill(template: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let named = |(name, rest)| Some((values.iter().find(|value| value.0 == name)?.1, rest));
        // Writing to a string cannot fail.
        let _ = match piece.split_once('}').and_then(named) {
            Some((value, rest)) => write!(text, "{value}{rest}"),
            None => write!(text, "{{{piece}"),
        };
    }
    text
}
