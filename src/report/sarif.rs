//! SARIF 2.1.0, within what GitHub code scanning takes.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use url::Url;

use super::terminal::Plain;
use super::{ModelReport, Outcome, Report, wording};
use crate::files::Unsaved;
use crate::finding::{Assumption, CheckResult, Finding, Verdict};
use crate::locale::Locale;
use crate::source::{Location, Source};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub refuses a file with more results, and keeps no more steps of a flow or characters of a description.
const MOST_RESULTS: usize = 25_000;
const MOST_FLOW_STEPS: usize = 1000;
const LONGEST_DESCRIPTION: usize = 1024;
/// It also refuses 10 MB, compressed. So the mildest results of a huge run go without their flows.
const MOST_STEPS_IN_ALL: usize = 100_000;

/// Paths start from `root`, which should be the top of the repository. `files` gives the lines that regions end on.
pub fn sarif(report: &Report, root: &Path, files: &Unsaved) -> Value {
    let mut rules = IndexMap::new();
    report.results().for_each(|result| _ = rules.entry(&result.check).or_insert(result));
    let mut log = Log { root, files, uris: FxHashMap::default(), lines: FxHashMap::default(), steps: 0 };
    let checked = report.models.iter().flat_map(|model| model.results.iter().map(move |result| (model, result)));
    let found = checked.flat_map(|(model, result)| result.findings.iter().map(move |finding| (model, result, finding)));
    let found = found.sorted_by_key(|(_, result, finding)| (result.verdict_of(finding), finding.known)).collect_vec();
    let results = found.iter().take(MOST_RESULTS).map(|&(model, result, finding)| {
        let mut entry = log.result(model, result, finding);
        entry["ruleIndex"] = json!(rules.get_index_of(&result.check));
        if report.baseline.is_some() {
            entry["baselineState"] = json!(if finding.known { "unchanged" } else { "new" });
        }
        entry
    });
    let results = results.collect_vec();

    let mut notifications = Vec::new();
    for model in &report.models {
        for fault in &model.faults {
            let place = fault.location.clone().unwrap_or_else(|| top_of(model));
            notifications
                .push(json!({"level": "error", "message": message([fault]), "locations": [log.point(&place)]}));
        }
    }
    let reserved =
        report.models.iter().flat_map(|model| wording::reservations(model).into_iter().map(move |it| (model, it)));
    for (model, Assumption { message: text, location }) in reserved.take(MOST_RESULTS) {
        let place = log.point(&location.unwrap_or_else(|| top_of(model)));
        notifications.push(json!({"level": "note", "message": message([text]), "locations": [place]}));
    }
    for idle in &report.idle_waivers {
        let place = log.point(&idle.location);
        notifications.push(json!({"level": "warning", "message": message([&idle.message]), "locations": [place]}));
    }
    // Code scanning ignores `baselineState`, so an `absent` result would keep its alert open.
    for fixed in report.baseline.iter().flat_map(|comparison| &comparison.fixed) {
        notifications.push(json!({
            "level": "note",
            "message": message([format!("{}: {fixed}", tr!("Fixed since the baseline"))]),
            "properties": {"baselineState": "absent", "check": fixed.check, "fingerprint": fixed.fingerprint},
        }));
    }
    if let Some(count) = found.len().checked_sub(MOST_RESULTS).filter(|&count| count > 0) {
        let text = tr!("The {count} mildest findings are left out, since code scanning takes no more.", count);
        notifications.push(json!({"level": "warning", "message": message([text])}));
    }
    let version = env!("CARGO_PKG_VERSION");
    let rules = rules.into_values().map(rule).collect_vec();
    let mut run = json!({
        "tool": {"driver": {"name": "abide", "version": version, "semanticVersion": version, "rules": rules}},
        "language": match Locale::current() { Locale::English => "en-GB", Locale::German => "de-DE" },
        "columnKind": "unicodeCodePoints",
        "invocations": [{
            "executionSuccessful": report.outcome() != Outcome::Failed,
            "toolExecutionNotifications": notifications,
        }],
    });
    run["results"] = Value::Array(results);
    let mut whole = json!({"$schema": SCHEMA, "version": "2.1.0"});
    whole["runs"] = Value::Array(vec![run]);
    whole
}

fn rule(result: &CheckResult) -> Value {
    let demand = wording::demand(result).unwrap_or_else(|| result.check.clone());
    let provision = result.provision.as_ref();
    let citation = provision.map(wording::citation);
    let reading = provision.and_then(|it| it.reading.as_ref()).map(|reading| tr!("Reading: {reading}", reading));
    let advice = tr!("Mend the model, or accept the violation for a time with 'abide waive'.");
    let family = result.check.split('/').next();
    json!({
        "id": result.check,
        "name": result.check,
        "shortDescription": description(&demand),
        "fullDescription": description(&[&demand].into_iter().chain(&citation).join(" ")),
        "help": message([&demand].into_iter().chain(&citation).chain(&reading).chain([&advice])),
        "properties": {"tags": provision.map(|_| "compliance").into_iter().chain(family).unique().collect_vec()},
    })
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn escaped(letter: char) -> impl Iterator<Item = char> {
    let escape = match letter {
        '[' | ']' | '\\' => Some('\\'),
        '{' | '}' => Some(letter),
        _ => None,
    };
    escape.into_iter().chain([letter])
}

fn message(lines: impl IntoIterator<Item = impl std::fmt::Display>) -> Value {
    json!({"text": lines.into_iter().map(Plain).join("\n").chars().flat_map(escaped).collect::<String>()})
}

fn description(text: &str) -> Value {
    let mut length = 0;
    let fits = |&letter: &char| {
        length += Plain(letter).to_string().chars().flat_map(escaped).count();
        length <= LONGEST_DESCRIPTION
    };
    message([text.chars().take_while(fits).collect::<String>()])
}

fn top_of(model: &ModelReport) -> Location {
    Location { file: model.files.first().map_or("", String::as_str).into(), line: 1, column: 1 }
}

struct Log<'a> {
    root: &'a Path,
    files: &'a Unsaved,
    uris: FxHashMap<String, Value>,
    lines: FxHashMap<String, Vec<String>>,
    /// In the flows so far.
    steps: usize,
}

impl Log<'_> {
    fn result(&mut self, model: &ModelReport, result: &CheckResult, finding: &Finding) -> Value {
        let verdict = result.verdict_of(finding);
        let level = match verdict {
            Verdict::Violation => "error",
            _ if verdict.is_fault() => "warning",
            _ => "note",
        };
        // What is not decided points at its rule, which may be no file of the repository.
        let place = finding.location.clone().filter(|_| verdict != Verdict::Unknown).unwrap_or_else(|| top_of(model));
        let mut location = self.point(&place);
        location["physicalLocation"]["region"]["endLine"] = json!(place.line);
        location["physicalLocation"]["region"]["endColumn"] = json!(self.end_column(&place));
        if let Some(element) = &finding.element {
            location["logicalLocations"] = json!([{"name": element, "kind": "element"}]);
        }
        let mut entry = json!({
            "ruleId": result.check,
            "level": level,
            "message": message(wording::statements(finding)),
            "locations": [location],
            // GitHub reads only the first of these.
            "partialFingerprints": {"primaryLocationLineHash": finding.fingerprint, "abide/v1": finding.fingerprint},
            "properties": {"verdict": verdict},
        });
        if let Some(code) = &finding.code {
            entry["relatedLocations"] = json!([self.point(code)]);
        }
        let flow = self.flow(finding);
        if !flow.is_empty() {
            entry["codeFlows"] = json!([{"threadFlows": [{"locations": flow}]}]);
        }
        if let Some(waiver) = &finding.waiver {
            entry["suppressions"] =
                json!([{"kind": "external", "status": "accepted", "justification": waiver.to_string()}]);
        }
        entry
    }

    /// Of a run that is too long, the end and the steps with a note.
    fn flow(&mut self, finding: &Finding) -> Vec<Value> {
        let steps = wording::telling_steps(&finding.trace).into_iter().enumerate();
        let kept = steps.sorted_by_key(|(at, step)| (step.note.is_none(), usize::MAX - at)).take(MOST_FLOW_STEPS);
        self.steps += kept.len();
        let kept = kept.filter(|_| self.steps <= MOST_STEPS_IN_ALL).sorted_by_key(|&(at, _)| at);
        let entry = |(at, step): (usize, &crate::finding::TraceStep)| {
            let mut location = self.point(&step.location);
            location["message"] = message([wording::step(step)]);
            let importance = if step.note.is_some() { "essential" } else { "important" };
            json!({"location": location, "executionOrder": at + 1, "importance": importance})
        };
        kept.map(entry).collect()
    }

    fn point(&mut self, Location { file, line, column }: &Location) -> Value {
        let artifact = self
            .uris
            .entry(file.to_string())
            .or_insert_with(|| artifact(&self.files.identity((**file).as_ref()), self.root));
        json!({"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line, "startColumn": column}}})
    }

    /// Past the XML tag that starts here, or else the line. A file that is no text gets one character.
    fn end_column(&mut self, Location { file, line, column }: &Location) -> usize {
        let lines = self.lines.entry(file.to_string()).or_insert_with(|| {
            let source = self.files.load((**file).as_ref()).ok().and_then(|bytes| Source::decode("", &bytes).ok());
            source.iter().flat_map(|source| source.text().lines()).map(str::to_owned).collect()
        });
        let line = lines.get((*line as usize).saturating_sub(1)).map_or("", |line| line.trim_end());
        let mut rest = line.chars().skip((*column as usize).saturating_sub(1)).peekable();
        let is_tag = rest.peek() == Some(&'<');
        *column as usize + rest.take_while_inclusive(|&letter| !is_tag || letter != '>').count().max(1)
    }
}

fn artifact(path: &Path, root: &Path) -> Value {
    let encoded = |part: &std::ffi::OsStr| {
        url::form_urlencoded::byte_serialize(part.as_encoded_bytes()).collect::<String>().replace('+', "%20")
    };
    match path.strip_prefix(root) {
        Ok(inner) => json!({"uri": inner.iter().map(encoded).join("/"), "uriBaseId": "%SRCROOT%"}),
        Err(_) => json!({"uri": Url::from_file_path(path).map_or_else(|()| encoded(path.as_os_str()), String::from)}),
    }
}
