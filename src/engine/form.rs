//! The variables that a form shows and submits: Camunda's and Flowable's JSON, and embedded HTML.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

use super::{Expression, Named};
use crate::diagnostic::Diagnostic;
use crate::source::{Location, Source};

#[derive(Clone, Debug, Default)]
pub struct Form {
    /// Empty unless it is a file that has one.
    pub id: String,
    pub fields: Vec<FormField>,
    /// Evaluated when it is shown.
    pub expressions: Vec<Expression>,
    /// A script in it may submit variables that it does not name.
    pub submits_more: bool,
}

#[derive(Clone, Debug)]
pub struct FormField {
    pub variable: Named,
    pub usage: FormUse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormUse {
    /// The form is there to show it, and cannot change it.
    Shows,
    /// A text or a condition uses it if it is there.
    Consults,
    /// It is filled in if it is there, and submitted.
    Edits,
}

/// Comments, scripts and opening tags.
static MARKUP: Pattern =
    LazyLock::new(|| Regex::new(r#"(?is)<!--.*?-->|<script\b.*?</script>|<[a-z](?:"[^"]*"|'[^']*'|[^'">])*>"#).ok());
static ATTRIBUTE: Pattern = LazyLock::new(|| Regex::new(r#"([\w-]+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]+))?"#).ok());
/// A comment, or a call of the variable manager with the name that it is given and what follows that.
static SCRIPT_CALL: Pattern = LazyLock::new(|| {
    Regex::new(concat!(
        r#"(?s)/\*.*?\*/|\s//[^\n]*|\b(fetchVariable|createVariable|variableValue|variable)\s*\(\s*"#,
        r#"(?:\{[^}]*?\bname["']?\s*:\s*)?(?:["']([^"']+)["']\s*(\+|,|\)\.value\s*=[^=])?)?"#
    ))
    .ok()
});

type Pattern = LazyLock<Option<Regex>>;

impl Form {
    pub fn from_html(source: &Source) -> Self {
        let mut form = Self::default();
        for part in MARKUP.iter().flat_map(|markup| markup.find_iter(source.text())) {
            let text = part.as_str();
            if text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("<script")) {
                form.script(text, part.start(), source);
            } else if !text.starts_with("<!--") {
                form.tag(text, &source.location(part.start()));
            }
        }
        form
    }

    fn tag(&mut self, tag: &str, location: &Location) {
        let found = ATTRIBUTE.iter().flat_map(|attribute| attribute.captures_iter(tag));
        let attributes: Vec<_> = found
            .map(|it| (it[1].to_lowercase(), it.get(2).map_or("", |value| value.as_str().trim_matches(['"', '\'']))))
            .collect();
        let is_locked = attributes.iter().any(|(name, _)| name == "readonly" || name == "disabled");
        // Early versions of Camunda marked a field so, and went by its plain name.
        let is_marked = attributes.iter().any(|(name, _)| name == "form-field");
        for (name, value) in &attributes {
            match if is_marked && name == "name" { "cam-variable-name" } else { name.as_str() } {
                "cam-variable-name" | "ng-include" if value.contains("{{") || name == "ng-include" => {
                    self.submits_more = true;
                }
                "cam-variable-name" if !is_locked => self.add(value, FormUse::Edits, location),
                "cam-variable-name" | "cam-choices" | "cam-file-download" => self.add(value, FormUse::Shows, location),
                _ => {}
            }
        }
    }

    fn script(&mut self, script: &str, offset: usize, source: &Source) {
        self.submits_more |= ["$http", "camForm.client", "$.ajax", " src="].iter().any(|way| script.contains(way));
        for call in SCRIPT_CALL.iter().flat_map(|call| call.captures_iter(script)) {
            let Some(method) = call.get(1) else { continue };
            let after = call.get(3).map_or("", |after| after.as_str());
            let usage = match method.as_str() {
                "fetchVariable" => FormUse::Shows,
                "createVariable" => FormUse::Edits,
                _ if after.is_empty() => FormUse::Consults,
                _ => FormUse::Edits,
            };
            match call.get(2).filter(|_| after != "+") {
                Some(name) => self.add(name.as_str(), usage, &source.location(offset + method.start())),
                None => self.submits_more |= usage == FormUse::Edits,
            }
        }
    }

    pub fn from_json(source: &Source) -> Result<Self, Diagnostic> {
        let json: Json = serde_json::from_str(source.text()).map_err(|error| {
            let location = Location { line: error.line() as u32, column: error.column() as u32, ..source.location(0) };
            Diagnostic::at(location, format!("this form is not JSON: {error}"))
                .with_help("save it again in the modeler")
        })?;
        let id = json["key"].as_str().or(json["id"].as_str()).unwrap_or_default();
        let mut form = Self { id: id.to_owned(), ..Self::default() };
        let body = json.get("editorJson").unwrap_or(&json);
        form.components(body, source);
        if !items(&body["outcomes"]).is_empty() {
            let usual = format!("form_{id}_outcome");
            form.add(body["outcomeVariableName"].as_str().unwrap_or(&usual), FormUse::Edits, &source.location(0));
        }
        // Flowable's commercial designer lays fields out in a format of its own.
        form.submits_more = body.get("components").or(body.get("fields")).is_none();
        Ok(form)
    }

    fn components(&mut self, holder: &Json, source: &Source) {
        for component in items(&holder["components"]) {
            self.consulted(component, source);
            let is_locked = component["disabled"] == true || component["readonly"] == true;
            let key = component["path"].as_str().filter(|path| !path.is_empty()).or(component["key"].as_str());
            match key.and_then(|key| key.split('.').next()) {
                Some(_) if component["type"] == "button" => {}
                Some(name) => self.add_json(name, if is_locked { FormUse::Shows } else { FormUse::Edits }, source),
                None => self.components(component, source),
            }
        }
        // Flowable's containers keep their fields in a map by column.
        let columns = holder["fields"].as_object().into_iter().flat_map(|columns| columns.values());
        for field in items(&holder["fields"]).iter().chain(columns.flat_map(items)) {
            let usage = if field["readOnly"] == true { FormUse::Consults } else { FormUse::Edits };
            match field["id"].as_str() {
                Some(name) if field.get("fields").is_none() => self.add_json(name, usage, source),
                _ => self.components(field, source),
            }
        }
    }

    /// The FEEL in any property of a component, alone or as `{{…}}` in a text.
    fn consulted(&mut self, property: &Json, source: &Source) {
        match property {
            Json::String(text) => {
                let embedded = text.split("{{").skip(1).filter_map(|rest| Some(rest.split_once("}}")?.0));
                let bodies = embedded.map(|body| body.trim_start_matches("#if").trim_start_matches("#loop"));
                for body in text.strip_prefix('=').into_iter().chain(bodies) {
                    for name in Expression::feel(body, source.location(0)).names().filter(|&name| name != "this") {
                        self.add_json(name, FormUse::Consults, source);
                    }
                }
            }
            Json::Object(properties) => {
                property["valuesKey"].as_str().into_iter().for_each(|it| self.add_json(it, FormUse::Shows, source));
                let own = properties.iter().filter(|(name, _)| *name != "components");
                own.for_each(|(_, value)| self.consulted(value, source));
            }
            _ => {}
        }
    }

    /// Parsed JSON has no positions, so a field stands where its name first does.
    fn add_json(&mut self, name: &str, usage: FormUse, source: &Source) {
        let offset = source.text().find(&format!("\"{name}\"")).or_else(|| source.text().find(name));
        self.add(name, usage, &source.location(offset.unwrap_or(0)));
    }

    fn add(&mut self, name: &str, usage: FormUse, location: &Location) {
        if !name.is_empty() {
            self.fields
                .push(FormField { variable: Named { name: name.to_owned(), location: location.clone() }, usage });
        }
    }
}

fn items(list: &Json) -> &[Json] {
    list.as_array().map_or(&[], Vec::as_slice)
}
