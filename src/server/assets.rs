//! The workbench's page. It holds nothing of the folder, so it needs no token.

use std::sync::LazyLock;

use axum::http::StatusCode;
use itertools::Itertools;

use super::dispatch::unrouted;
use super::exchange::{Call, Handled, Reply};
use crate::locale::Locale;
use crate::report::drawing::SYMBOLS;
use crate::report::html::{self, Words};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
/// Where the modules find those of the report, as their sources lie. They are served as one.
const REPORT_MODULES: &str = "\"../../report/html/web/";

macro_rules! embedded {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("web/", $name)))),*] };
}

const MODULES: [(&str, &str); 8] =
    embedded!["api.js", "ask.js", "bar.js", "decisions.js", "drop.js", "editor.js", "verdicts.js", "workbench.js"];

/// Each with its name and its media type.
static ASSETS: LazyLock<Vec<(&str, &str, String)>> = LazyLock::new(|| {
    let relink = |line: &str| match line.split_once(REPORT_MODULES) {
        Some((start, _)) if line.ends_with(".js\";") => format!("{start}\"./report.js\";"),
        _ => line.to_owned(),
    };
    let modules = MODULES.map(|(name, text)| (name, SCRIPT, text.lines().map(relink).join("\n")));
    let others = [
        ("report.js", SCRIPT, html::script()),
        ("workbench.css", STYLE, html::style() + "\n" + include_str!("web/workbench.css")),
        ("icon.svg", "image/svg+xml", include_str!("web/icon.svg").to_owned()),
    ];
    modules.into_iter().chain(others).collect()
});

pub fn page(_: &Call) -> Handled {
    Ok(Reply::new("text/html; charset=utf-8", include_str!("web/index.html").replace("<!-- symbols -->", SYMBOLS)))
}

pub fn asset(call: &Call) -> Handled {
    let wanted = call.uri.path().rsplit('/').next();
    let found = ASSETS.iter().find(|(name, ..)| Some(*name) == wanted);
    found
        .map(|(_, kind, text)| Reply::new(kind, text.as_str()))
        .ok_or_else(|| unrouted(StatusCode::NOT_FOUND, "there is no such asset"))
}

/// The workbench's own, and those of the report that it puts differently.
pub fn words(language: Locale) -> Words {
    html::words_in(include_str!("web/wording.toml"), language)
}
