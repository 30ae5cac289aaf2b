//! `abide waive`

use itertools::Itertools;
use jiff::civil::Date;

use super::options::Run;
use super::{Failure, output};
use crate::files::Change;
use crate::finding::{CheckResult, Finding, Grant, Verdict};
use crate::job::{Job, read_inputs};
use crate::project::Settings;
use crate::report::Outcome;
use crate::report::terminal::{FAINT, Plain, STRONG};
use crate::triage::{self, Triage};

const EXAMPLES: &str = "\
Without --finding, it lists the violations with their fingerprints.

Examples:
  abide waive docs/use-cases --rules gdpr
  abide waive --finding 3f9a1c0b7d2e4a68 --owner \"Data protection\" --reason \"Told on paper\" --expires 2030-06-30";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    run: Run,
    /// The fingerprint of a violation; may be given several times
    #[arg(long, value_name = "FINGERPRINT", requires_all = ["owner", "reason", "expires"])]
    finding: Vec<String>,
    /// Who answers for it
    #[arg(long, requires = "finding")]
    owner: Option<String>,
    /// Why it is accepted
    #[arg(long, requires = "finding")]
    reason: Option<String>,
    /// The last day on which the waiver counts
    #[arg(long, value_name = "YYYY-MM-DD", requires = "finding")]
    expires: Option<Date>,
}

pub fn run(Arguments { run, finding: wanted, owner, reason, expires }: Arguments) -> Result<Outcome, Failure> {
    let settings = Settings { all_findings: true, ..run.settings()? };
    let (triage, (inputs, models)) = (Triage::waivers_of(&settings)?, read_inputs(&run.paths, &settings)?);
    let mut report = triage.prepare(settings.analysis()?).check(&models);
    triage.apply(&mut report, &models);
    output::complain(report.models.iter().flat_map(|model| &model.faults));
    Job { settings: &settings, origin: &run.paths[0], inputs: &inputs, models: &models }.refuse_empty(&report)?;

    let text = if let (Some(owner), Some(reason), Some(expires)) = (owner, reason, expires) {
        Change::commit(
            &[triage::waive(&settings, &report, &wanted, &Grant { owner, reason, expires })?],
            &settings.unsaved,
        )?;
        let waived = report.findings().filter(|(_, finding)| wanted.contains(&finding.fingerprint)).map(describe);
        let file = settings.waivers.clone().unwrap_or_default();
        format!("{}Waived until {expires}. Saved in {}.\n", waived.format(""), Plain(file.display()))
    } else {
        let open = report.findings().filter(|(result, finding)| result.verdict_of(finding) == Verdict::Violation);
        match open.map(describe).join("") {
            list if list.is_empty() => "No violation is open.\n".to_owned(),
            list => list + "Waive one with --finding FINGERPRINT --owner WHO --reason WHY --expires YYYY-MM-DD.\n",
        }
    };
    output::emit_styled(&text, None)?;
    Ok(if report.outcome() == Outcome::Failed { Outcome::Failed } else { Outcome::Clean })
}

fn describe((result, finding): (&CheckResult, &Finding)) -> String {
    let (check, place) = (Plain(&result.check), Plain(finding.location.iter().join("")));
    let step = finding.site.as_ref().map(|site| &site.step).filter(|step| !step.is_empty());
    let words = Plain(step.unwrap_or(&finding.message));
    format!("{STRONG}{}{STRONG:#}  {check}  {FAINT}{place}{FAINT:#}\n  {words}\n", finding.fingerprint)
}
