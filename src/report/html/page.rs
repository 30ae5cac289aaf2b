//! The report as one file that needs nothing else.
//!
//! Users' text reaches the page only as JSON without any `<`, and the scripts only ever make text nodes of it. Should
//! that fail, the content security policy lets nothing run or load but the one script and the one style sheet.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::Views;
use crate::diagnostic::Diagnostic;
use crate::finding::Verdict;
use crate::report::drawing::{self, Escaped, SYMBOLS};

/// Each comes after those whose constants it uses as it loads.
const MODULES: [&str; 15] = [
    include_str!("web/dom.js"),
    include_str!("web/route.js"),
    include_str!("web/filters.js"),
    include_str!("web/matrix.js"),
    include_str!("web/triage.js"),
    include_str!("web/overview.js"),
    include_str!("web/coverage.js"),
    include_str!("web/board.js"),
    include_str!("web/stage.js"),
    include_str!("web/run.js"),
    include_str!("web/reasons.js"),
    include_str!("web/variables.js"),
    include_str!("web/model.js"),
    include_str!("web/print.js"),
    include_str!("web/app.js"),
];

/// One ES module that exports all that the modules in `web/` do. They share one scope, so their imports are dropped.
pub fn script() -> String {
    bundle(&MODULES)
}

pub fn style() -> String {
    bundle(&[
        drawing::STYLE,
        include_str!("web/page.css"),
        include_str!("web/stage.css"),
        include_str!("web/print.css"),
    ])
}

/// Browsers hash a text after they have made its line ends alike, so that is done here too.
fn bundle(parts: &[&str]) -> String {
    let mut in_import = false;
    let is_kept = |line: &&str| {
        let is_import = in_import || line.starts_with("import ");
        in_import = is_import && !line.ends_with(';');
        !is_import
    };
    parts.iter().flat_map(|part| part.lines()).filter(is_kept).join("\n")
}

pub fn page(views: &Views<'_>) -> Result<String, Diagnostic> {
    let overview = views.overview();
    let word = |key: &str| Escaped(overview.words.get(key).map_or("", String::as_str));
    let (script, style) = (script() + "\n" + &bundle(&[include_str!("web/file.js")]), style());
    let [script_hash, style_hash] = [&script, &style].map(|text| STANDARD.encode(Sha256::digest(text)));
    let details = (0..views.models.len()).into_par_iter().map(|at| data(&format!("model-{at}"), &views.detail(at)));
    let details: Vec<String> = details.collect::<Result<_, _>>()?;
    let head = format!(
        "<!doctype html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src 'sha256-{script_hash}'; \
         style-src 'sha256-{style_hash}'; base-uri 'none'; form-action 'none'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>{style}</style>\n</head>\n<body>\n\
         <svg class=\"symbols\" aria-hidden=\"true\">{SYMBOLS}</svg>\n<div id=\"report\"></div>\n\
         <noscript>\n<h1>{title}</h1>\n<p>{plea}</p>\n<ul>\n{findings}</ul>\n</noscript>\n{overview}",
        language = word("language"),
        title = word("title"),
        plea = word("no-script"),
        findings = plain_findings(views),
        overview = data("overview", &overview)?,
    );
    let foot = format!("<script type=\"module\">{script}</script>\n</body>\n</html>\n");
    Ok([vec![head], details, vec![foot]].into_iter().flatten().collect())
}

fn data(id: &str, value: &impl Serialize) -> Result<String, Diagnostic> {
    let json = serde_json::to_string(value).map_err(|error| Diagnostic::new(error.to_string()))?;
    Ok(format!("<script type=\"application/json\" id=\"{id}\">{}</script>\n", json.replace('<', "\\u003c")))
}

/// For a viewer that runs no scripts: a line for each error, violation and open result.
fn plain_findings(views: &Views<'_>) -> String {
    let lines = views.report.models.iter().flat_map(|model| {
        let file = model.files.first().map_or("", String::as_str);
        let open = model.results.iter().filter(|result| result.verdict <= Verdict::Unknown).map(move |result| {
            let message = result.findings.first().map_or("", |finding| &finding.message);
            format!("{file}: {} ({}): {message}", result.check, result.verdict)
        });
        model.faults.iter().map(ToString::to_string).chain(open)
    });
    lines.map(|line| format!("<li>{}</li>\n", Escaped(&line))).collect()
}
