//! JUnit XML: a suite for each model, and a case for each check.

use std::io;

use itertools::Itertools;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::terminal::Plain;
use super::{ModelReport, Report, wording};
use crate::finding::{CheckResult, Finding, Verdict};

/// The element that tells how a case ended.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Failure,
    /// No verdict yet, which must not look like a pass.
    Error,
    Skipped,
    Passed,
}

struct Case {
    name: String,
    ending: Ending,
    kind: String,
    message: String,
    lines: Vec<String>,
}

pub fn junit(report: &Report) -> io::Result<String> {
    let mut suites = report.models.iter().map(|model| (model.title(), cases(model))).collect_vec();
    let idle = report.idle_waivers.iter().map(|idle| Case {
        name: format!("{} {}", idle.check, idle.location),
        ending: Ending::Skipped,
        kind: String::new(),
        message: idle.message.clone(),
        lines: Vec::new(),
    });
    suites.extend((!report.idle_waivers.is_empty()).then(|| (tr!("Waivers that cover nothing"), idle.collect())));
    let fixed = report.baseline.iter().flat_map(|comparison| &comparison.fixed).map(|fixed| Case {
        name: format!("{fixed}  {}", fixed.fingerprint),
        ending: Ending::Passed,
        kind: String::new(),
        message: String::new(),
        lines: Vec::new(),
    });
    let fixed = fixed.collect_vec();
    suites.extend((!fixed.is_empty()).then(|| (tr!("Fixed since the baseline"), fixed)));

    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals = heading("abide", &suites.iter().flat_map(|(_, cases)| cases).collect_vec());
    xml.create_element("testsuites").with_attributes(borrowed(&totals)).write_inner_content(|xml| {
        for (name, cases) in &suites {
            let totals = heading(name, &cases.iter().collect_vec());
            let suite = xml.create_element("testsuite").with_attributes(borrowed(&totals));
            suite.write_inner_content(|xml| cases.iter().try_for_each(|case| case.write(name, xml)))?;
        }
        Ok(())
    })?;
    Ok(String::from_utf8_lossy(&xml.into_inner()).into_owned() + "\n")
}

fn heading(name: &str, cases: &[&Case]) -> [(&'static str, String); 5] {
    let count = |ending| cases.iter().filter(|case| case.ending == ending).count().to_string();
    [
        ("name", text(name)),
        ("tests", cases.len().to_string()),
        ("failures", count(Ending::Failure)),
        ("errors", count(Ending::Error)),
        ("skipped", count(Ending::Skipped)),
    ]
}

fn borrowed<'a>(attributes: &'a [(&'static str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

/// XML has no way to write most control characters. Jenkins and GitLab take `[[ATTACHMENT|` for an order.
fn text(words: &str) -> String {
    Plain(words).to_string().replace("[ATTACHMENT|", "[ATTACHMENT |")
}

fn cases(model: &ModelReport) -> Vec<Case> {
    let unchecked = wording::unchecked(model).map(|message| Case {
        name: "input".to_owned(),
        ending: if model.faults.is_empty() { Ending::Skipped } else { Ending::Error },
        kind: "unreadable".to_owned(),
        message,
        lines: model.faults.iter().map(ToString::to_string).collect(),
    });
    let reservations = wording::reservations(model).into_iter();
    let lines = reservations.map(|it| [it.message].into_iter().chain(it.location.map(|it| it.to_string())).join("  "));
    // Nothing checks them, so they are not passed.
    let assumed = Some(lines.collect_vec()).filter(|lines| !lines.is_empty()).map(|lines| Case {
        name: "assumptions".to_owned(),
        ending: Ending::Skipped,
        kind: String::new(),
        message: tr!("Assumed"),
        lines,
    });
    unchecked.into_iter().chain(model.results.iter().map(case)).chain(assumed).collect()
}

fn case(result: &CheckResult) -> Case {
    let verdict = result.new_verdict();
    let ending = match verdict {
        Some(Verdict::Violation) => Ending::Failure,
        Some(Verdict::NeedsReview | Verdict::Unknown) => Ending::Error,
        None | Some(Verdict::Waived | Verdict::Manual | Verdict::NotTriggered) => Ending::Skipped,
        Some(_) => Ending::Passed,
    };
    let first = result.findings.iter().find(|finding| !finding.known && Some(result.verdict_of(finding)) == verdict);
    let message = match (verdict, first) {
        (None, _) => tr!("Known from the baseline"),
        (_, Some(finding)) => finding.waiver.as_ref().map_or_else(|| finding.message.clone(), ToString::to_string),
        (Some(verdict), None) => wording::heading(verdict),
    };
    let mut lines = Vec::new();
    if !result.findings.is_empty() {
        lines.extend(result.provision.iter().map(wording::citation).chain(wording::demand(result)));
        lines.extend(result.findings.iter().flat_map(|finding| account(result, finding)));
    }
    Case { name: result.check.clone(), ending, kind: verdict.unwrap_or(result.verdict).to_string(), message, lines }
}

fn account(result: &CheckResult, finding: &Finding) -> Vec<String> {
    let known = finding.known.then(|| tr!("Known from the baseline"));
    let marks = [wording::name(result.verdict_of(finding)), finding.fingerprint.clone()].into_iter().chain(known);
    let opening = finding.location.iter().map(ToString::to_string).chain(marks).join("  ");
    let steps = wording::telling_steps(&finding.trace).into_iter().zip(1..);
    let steps = steps.map(|(step, number)| format!("  {number}. {}", wording::step(step)));
    [String::new(), opening].into_iter().chain(wording::statements(finding)).chain(steps).collect()
}

impl Case {
    fn write(&self, suite: &str, xml: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let names = [("classname", text(suite)), ("name", text(&self.name))];
        let case = xml.create_element("testcase").with_attributes(borrowed(&names));
        let told = [("message", text(&self.message)), ("type", self.kind.clone())];
        let (element, attributes) = match self.ending {
            Ending::Passed if self.lines.is_empty() => return case.write_empty().map(drop),
            Ending::Passed => ("system-out", &told[..0]),
            Ending::Skipped => ("skipped", &told[..1]),
            Ending::Error => ("error", &told[..]),
            Ending::Failure => ("failure", &told[..]),
        };
        let body = self.lines.iter().map(|line| text(line)).join("\n");
        let written = case.write_inner_content(|xml| {
            let inner = xml.create_element(element).with_attributes(borrowed(attributes));
            if body.is_empty() { inner.write_empty() } else { inner.write_text_content(BytesText::new(&body)) }
                .map(drop)
        });
        written.map(drop)
    }
}
