//! Lists the violations in some models, one a line.
//!
//! `cargo run --example violations -- appi examples/shop/violating`

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use abide::{Diagnostic, Outcome, Settings, Verdict};

fn main() -> ExitCode {
    let outcome = list_violations().unwrap_or_else(|faults| {
        faults.iter().for_each(|fault| eprintln!("{fault}"));
        Outcome::Failed
    });
    ExitCode::from(outcome.exit_code())
}

fn list_violations() -> Result<Outcome, Vec<Diagnostic>> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (regulation, paths) =
        arguments.split_first().ok_or_else(|| vec![Diagnostic::new("usage: violations REGULATION PATH...")])?;
    let found = Settings::find(paths).map_err(|fault| vec![fault])?;
    let report = abide::check(paths, &Settings { rules: vec![regulation.clone()], ..found })?;

    for fault in report.models.iter().flat_map(|model| &model.faults) {
        eprintln!("{fault}");
    }
    for (result, finding) in report.findings().filter(|(result, it)| result.verdict_of(it) == Verdict::Violation) {
        let place = finding.location.as_ref().map(|location| format!("{location}: ")).unwrap_or_default();
        println!("{place}{}: {}", result.check, finding.message);
    }
    Ok(report.outcome())
}
