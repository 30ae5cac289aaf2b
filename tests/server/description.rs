//! The OpenAPI document tells the truth about the routes, and the page has its words.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use regex::Regex;
use serde_json::{Value, json};

use crate::client::Served;
use crate::unapproved;

fn operations(document: &Value) -> impl Iterator<Item = (&String, String, &Value)> {
    let paths = document["paths"].as_object().unwrap().iter();
    paths.flat_map(|(path, item)| {
        item.as_object().unwrap().iter().map(move |(verb, it)| (path, verb.to_uppercase(), it))
    })
}

#[test]
fn each_operation_is_served_by_its_method_alone_with_the_security_and_statuses_described() {
    let served = unapproved();
    let document = served.get("/openapi.json").json();
    assert_eq!(operations(&document).count(), 20);
    for (path, method, operation) in operations(&document) {
        let path = path.replace("{name}", "workbench.js");
        let example = &operation["requestBody"]["content"]["application/json"]["example"];
        let body = if example.is_null() { json!({}) } else { example.clone() }.to_string();
        let response = served.call(&format!("{method} {path}"), if method == "GET" { b"" } else { body.as_bytes() });
        let needs_more =
            operation["parameters"].as_array().unwrap().iter().any(|it| it["in"] == "query" && it["required"] == true)
                || (method == "POST" && example.is_null());
        assert_eq!(response.status, if needs_more { 400 } else { 200 }, "{path}: {}", response.text);
        let described = &operation["responses"][response.status.to_string()];
        assert!(described.is_object(), "{path}");
        let schema = &described["content"]["application/json"]["schema"];
        assert!(schema.is_null() || fits(&document, schema, &serde_json::from_str(&response.text).unwrap()), "{path}");

        let stranger = served.send(&format!("{method} {path}"), &[&served.host()], b"");
        assert_eq!(stranger.status == 401, operation["security"].is_array(), "{path}");
        assert_eq!(stranger.status == 401, path.starts_with("/api/"), "{path}");
        for other in ["GET", "POST", "PUT", "DELETE"].into_iter().filter(|other| *other != method) {
            served.call(&format!("{other} {path}"), b"").assert(405, "another method");
        }
    }
}

/// Whether each object has the fields that are required of it, and no others.
fn fits(document: &Value, schema: &Value, value: &Value) -> bool {
    if let Some(reference) = schema["$ref"].as_str() {
        return fits(document, document.pointer(&reference[1..]).unwrap(), value);
    }
    if let Some(choices) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        return choices.iter().any(|choice| fits(document, choice, value));
    }
    match (value, schema["properties"].as_object()) {
        (Value::Array(items), _) => items.iter().all(|item| fits(document, &schema["items"], item)),
        (Value::Object(fields), Some(known)) => {
            schema["required"].as_array().into_iter().flatten().all(|name| fields.contains_key(name.as_str().unwrap()))
                && fields.iter().all(|(name, field)| known.get(name).is_some_and(|it| fits(document, it, field)))
        }
        _ => true,
    }
}

#[test]
fn every_reference_leads_to_a_schema_and_a_service_alone_describes_no_workbench() {
    let response = Served::start(&[], &["--no-workbench"]).get("/openapi.json");
    let document = response.json();
    for reference in Regex::new(r##""\$ref":"#([^"]*)""##).unwrap().captures_iter(&response.text) {
        assert!(document.pointer(&reference[1]).is_some(), "{}", &reference[1]);
    }
    let paths: Vec<_> = operations(&document).map(|(path, ..)| path.as_str()).collect();
    assert_eq!(paths, ["/openapi.json", "/v1/check", "/v1/fix", "/v1/query", "/v1/regulations"]);
}

#[test]
fn the_page_has_each_word_that_it_uses_in_both_languages_and_each_module_that_it_imports() {
    let (say, import) = (Regex::new(r#"\bsay\("([\w-]+)""#).unwrap(), Regex::new(r#"(?m) from "([^"]*)";$"#).unwrap());
    for lang in ["en", "de"] {
        let served = Served::start(&[], &["--lang", lang]);
        let state = served.state().json;
        let mut words: BTreeMap<String, String> = serde_json::from_value(state["overview"]["words"].clone()).unwrap();
        words.extend(serde_json::from_value::<BTreeMap<_, _>>(state["words"].clone()).unwrap());
        assert_eq!(words["language"], lang);
        let names = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/server/web")).unwrap();
        for name in
            names.map(|entry| entry.unwrap().file_name().into_string().unwrap()).filter(|it| it.ends_with(".js"))
        {
            let script = served.get(&format!("/assets/{name}"));
            script.assert(200, "");
            say.captures_iter(&script.text).for_each(|key| assert!(words.contains_key(&key[1]), "{name}: {}", &key[1]));
            import
                .captures_iter(&script.text)
                .for_each(|it| served.get(&it[1].replace("./", "/assets/")).assert(200, ""));
        }
    }
}
