//! Whether a timer's date, duration or cycle can be read.

use jiff::fmt::temporal::{Pieces, SpanParser};

use crate::bpmn::Trigger;
use crate::consistency::{Application, Check, Faults, Level, Options};
use crate::diagnostic::Diagnostic;
use crate::engine::Engine;

const CRON_MACROS: [&str; 7] = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const CRON_WORDS: &str = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC MON TUE WED THU FRI SAT SUN";
/// Of the second, minute, hour, day, month, weekday and year.
const CRON_LIMITS: [u32; 7] = [59, 59, 23, 31, 12, 7, 2199];

pub struct Timers;

impl Check for Timers {
    const NAME: &str = "consistency/timers";
    const LEVEL: Level = Level::Violation;

    fn new(_: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self)
    }

    fn demand() -> Option<String> {
        Some(tr!("Every timer has a date, duration or cycle that the engine can read."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        // A calendar of the application's own reads whatever it likes.
        let has_own_calendar = application.document.source.text().contains("businessCalendarName");
        for part in application.parts() {
            for timer in part.instructions.events.iter().filter(|event| event.trigger == Trigger::Timer) {
                let Some((kind, time)) = timer.time.as_ref().filter(|(_, time)| !time.text.is_empty()) else {
                    faults.add(part, tr!("is a timer without a time; give it a date, a duration or a cycle"));
                    continue;
                };
                let Some(text) = time.fixed().filter(|_| !has_own_calendar) else { continue };
                let is_strict = application.engine == Engine::Camunda8;
                let problem = match kind.as_str() {
                    "timeDate" if !is_date(text, is_strict) => {
                        tr!("has \"{text}\" as its date; write it like 2030-01-31T09:00:00Z", text)
                    }
                    "timeDuration" if !(is_duration(text) || !is_strict && is_interval(text, is_strict)) => {
                        tr!("has \"{text}\" as its duration; write it like PT15M or P2D", text)
                    }
                    "timeCycle" if !(text.starts_with('R') && is_interval(text, is_strict) || is_cron(text)) => {
                        tr!(
                            "has \"{text}\" as its cycle; write it like R3/PT10M, or as a cron expression with seconds",
                            text
                        )
                    }
                    _ => continue,
                };
                faults.add(part, problem).at(&time.location);
            }
        }
    }
}

/// Camunda 8 needs a time and its offset.
fn is_date(text: &str, is_strict: bool) -> bool {
    Pieces::parse(text).is_ok_and(|date| !text.contains(' ') && (!is_strict || date.offset().is_some()))
}

fn is_duration(text: &str) -> bool {
    text.trim_start_matches('-').starts_with('P') && SpanParser::new().parse_span(text).is_ok()
}

/// Such as `R3/2030-01-31T09:00:00Z/P1D`.
fn is_interval(text: &str, is_strict: bool) -> bool {
    let is_count = |part: &str| part.strip_prefix('R').is_some_and(|count| count.bytes().all(|it| it.is_ascii_digit()));
    let rest = text.split_once('/').filter(|(first, _)| is_count(first)).map_or(text, |(_, rest)| rest);
    let is_part = |part: &str| is_duration(part) || is_date(part, is_strict);
    // The name of a time zone has a slash of its own.
    is_part(rest) || rest.match_indices('/').any(|(at, _)| is_part(&rest[..at]) && is_part(&rest[at + 1..]))
}

fn is_cron(text: &str) -> bool {
    let is_item = |item: &str, limit: u32| {
        let item = item.to_ascii_uppercase();
        let number = item.trim_matches(['L', 'W']);
        matches!(item.as_str(), "*" | "?" | "L" | "LW")
            || number.parse::<u32>().is_ok_and(|number| number <= limit)
            || CRON_WORDS.split(' ').any(|word| item.strip_prefix(word).is_some_and(|rest| matches!(rest, "" | "L")))
    };
    let is_range = |range: &str, limit| {
        let (start, step) = range.split_once(['/', '#']).unwrap_or((range, "1"));
        step.parse::<u32>().is_ok() && (start.is_empty() || start.split('-').all(|item| is_item(item, limit)))
    };
    let fields: Vec<_> = text.split_whitespace().collect();
    let is_field = |(field, limit): (&&str, u32)| field.split(',').all(|range| is_range(range, limit));
    CRON_MACROS.contains(&text) || matches!(fields.len(), 6 | 7) && fields.iter().zip(CRON_LIMITS).all(is_field)
}
