//! CSV for an audit: a row for each finding, and one for each check that has none.

use std::io;

use csv::{QuoteStyle, Terminator, WriterBuilder};
use itertools::Itertools;

use super::terminal::Plain;
use super::{Report, wording};
use crate::finding::{CheckResult, Finding};

/// Without it, Excel does not read UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

#[derive(Default)]
struct Row<'a> {
    model: String,
    check: &'a str,
    verdict: String,
    /// For a row that has no finding.
    remark: String,
    baseline: String,
    result: Option<&'a CheckResult>,
    finding: Option<&'a Finding>,
}

pub fn csv(report: &Report) -> io::Result<String> {
    let mut builder = WriterBuilder::new();
    let mut sheet = builder.quote_style(QuoteStyle::Always).terminator(Terminator::CRLF).from_writer(Vec::new());
    sheet.write_record(Row::default().cells().map(|(heading, _)| heading))?;
    for row in rows(report) {
        sheet.write_record(row.cells().map(|(_, cell)| inert(&cell)))?;
    }
    let bytes = sheet.into_inner().map_err(csv::IntoInnerError::into_error)?;
    Ok(format!("{BYTE_ORDER_MARK}{}", String::from_utf8_lossy(&bytes)))
}

fn rows(report: &Report) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    for model in &report.models {
        let (title, unchecked) = (model.title(), wording::unchecked(model));
        let of_model = || Row { model: title.clone(), ..Row::default() };
        rows.extend(unchecked.map(|remark| Row { verdict: tr!("not checked"), remark, ..of_model() }));
        for result in &model.results {
            let row = |verdict| Row {
                check: &result.check,
                verdict: wording::name(verdict),
                result: Some(result),
                ..of_model()
            };
            rows.extend(result.findings.is_empty().then(|| row(result.verdict)));
            rows.extend(result.findings.iter().map(|finding| {
                let baseline = report.baseline.as_ref().map(|_| if finding.known { tr!("known") } else { tr!("new") });
                Row {
                    finding: Some(finding),
                    baseline: baseline.unwrap_or_default(),
                    ..row(result.verdict_of(finding))
                }
            }));
        }
    }
    for fixed in report.baseline.iter().flat_map(|comparison| &comparison.fixed) {
        let (model, remark) = (fixed.site.file.clone(), fixed.site.step.clone());
        rows.push(Row { model, check: &fixed.check, remark, baseline: tr!("fixed"), ..Row::default() });
    }
    for idle in &report.idle_waivers {
        let model = idle.location.to_string();
        rows.push(Row { model, check: &idle.check, remark: idle.message.clone(), ..Row::default() });
    }
    rows
}

impl Row<'_> {
    /// Each with the heading of its column.
    fn cells(&self) -> [(String, String); 22] {
        let (provision, finding) = (self.result.and_then(|result| result.provision.as_ref()), self.finding);
        let (location, waiver) =
            (finding.and_then(|it| it.location.as_ref()), finding.and_then(|it| it.waiver.as_ref()));
        let scenario =
            |finding: &Finding| wording::telling_steps(&finding.trace).into_iter().map(wording::step).join(" > ");
        let cells = [
            (tr!("Model"), Some(self.model.clone())),
            (tr!("Check"), Some(self.check.to_owned())),
            (tr!("Verdict"), Some(self.verdict.clone())),
            (tr!("Regulation"), provision.map(|it| it.regulation.clone())),
            (tr!("Edition"), provision.and_then(|it| it.edition.clone())),
            (tr!("Article"), provision.and_then(|it| it.article.clone())),
            (tr!("Modality"), provision.map(wording::modality)),
            (tr!("Requirement"), self.result.and_then(wording::demand)),
            (tr!("File"), location.map(|it| it.file.to_string())),
            (tr!("Line"), location.map(|it| it.line.to_string())),
            (tr!("Element"), finding.and_then(|it| it.element.clone())),
            (tr!("Step"), finding.and_then(|it| it.site.as_ref()).map(|site| site.step.clone())),
            (tr!("Finding"), Some(finding.map_or(&self.remark, |it| &it.message).clone())),
            (tr!("Scenario"), finding.map(scenario)),
            (tr!("Questions"), finding.map(|it| it.questions.join(" "))),
            (tr!("Repair"), finding.and_then(|it| it.repair.clone())),
            (tr!("Rests on"), provision.map(|it| wording::caveats(it).chain(wording::facts(it)).join(" "))),
            (tr!("Waived by"), waiver.map(|it| it.owner.clone())),
            (tr!("Reason"), waiver.map(|it| it.reason.clone())),
            (tr!("Expires"), waiver.map(|it| it.expires.to_string())),
            (tr!("Baseline"), Some(self.baseline.clone())),
            (tr!("Fingerprint"), finding.map(|it| it.fingerprint.clone())),
        ];
        cells.map(|(heading, cell)| (heading, cell.unwrap_or_default()))
    }
}

/// An apostrophe goes before whatever could start a formula. In much of Europe a spreadsheet splits at semicolons and
/// then misreads the quotes, so a cell could also start after one of those.
fn inert(cell: &str) -> String {
    let guarded = |part: &str| {
        let start =
            part.trim_start_matches(|letter: char| letter.is_whitespace() || ['"', '\u{feff}'].contains(&letter));
        format!("{}{part}", if start.starts_with(FORMULA_STARTS) { "'" } else { "" })
    };
    Plain(cell).to_string().split(';').map(guarded).join(";")
}
