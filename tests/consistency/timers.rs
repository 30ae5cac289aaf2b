//! Which dates, durations and cycles each engine reads.

use crate::project::Project;

const CASES: &[(&str, &str, &str, bool)] = &[
    ("", "timeDuration", "PT15M", true),
    ("", "timeDuration", "P1Y2M3DT4H5M6.5S", true),
    ("", "timeDuration", "P2W", true),
    ("", "timeDuration", "${delay}", true),
    ("", "timeDuration", "P1H", false),
    ("", "timeDuration", "PT2D", false),
    ("", "timeDuration", "PT", false),
    ("", "timeDuration", "15 minutes", false),
    ("", "timeDate", "2030-01-31T09:00:00", true),
    ("", "timeDate", "2030-01-31", true),
    ("", "timeDate", "2030-02-30T09:00:00Z", false),
    ("", "timeDate", "31.01.2030", false),
    ("", "timeCycle", "R/PT10S", true),
    ("", "timeCycle", "R3/2030-01-31T09:00:00/P1D", true),
    ("", "timeCycle", "0 0/5 8-18 ? * MON-FRI", true),
    ("", "timeCycle", "0 15 10 ? * 6L 2030", true),
    ("", "timeCycle", "0 0 25 * * ?", false),
    ("", "timeCycle", "*/5 * * * *", false),
    ("", "timeCycle", "PT10S", false),
    ("", "timeCycle", "Rx/PT10S", false),
    ("camunda8", "timeDate", "2030-01-31T09:00:00+01:00[Europe/Berlin]", true),
    ("camunda8", "timeDate", "2030-01-31T09:00:00", false),
    ("camunda8", "timeCycle", "R/2030-01-31T09:00:00+01:00[Europe/Berlin]/P1D", true),
    ("camunda8", "timeCycle", "@hourly", true),
    ("camunda8", "timeDuration", "=delay", true),
    ("camunda8", "timeDuration", "${delay}", false),
];

#[test]
fn a_time_is_refused_only_if_the_engine_cannot_read_it() {
    for &(engine, tag, time, is_valid) in CASES {
        let project = Project {
            engine: engine.into(),
            process: format!(
                "<startEvent id='s'><timerEventDefinition><{tag}>{time}</{tag}></timerEventDefinition></startEvent>"
            ),
            settings: "[checks.'consistency/timers']".into(),
            ..Project::default()
        };
        let report = project.check().unwrap();
        let result = report.results().find(|result| result.check == "consistency/timers").unwrap();
        assert_eq!(result.findings.is_empty(), is_valid, "{time}");
        assert!(result.findings.iter().all(|finding| finding.message.contains(time)));
    }
}
