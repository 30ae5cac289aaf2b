//! The OpenAPI document, from the list of routes and the types that their handlers read and write.

use clap::ValueEnum;
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::exchange::{Errors, Handled, JSON, Reply};
use super::routes::{self, Route, Verb, Work};
use super::service::{EXIT_CODE, media_type};
use crate::job::Format;

/// A field that may be left out of a request can still be in every response, so each direction has its own schemas.
struct Schemas {
    read: SchemaGenerator,
    written: SchemaGenerator,
}

pub fn document(has_workbench: bool) -> Handled {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut schemas =
        Schemas { read: settings.clone().into_generator(), written: settings.for_serialize().into_generator() };
    let mut paths = json!({});
    for route in routes::all(has_workbench) {
        paths[route.path][if route.verb == Verb::Get { "get" } else { "post" }] = schemas.operation(&route);
    }
    let mut definitions = schemas.written.take_definitions(true);
    definitions.extend(schemas.read.take_definitions(true));
    Reply::json(&json!({
        "openapi": "3.1.0",
        "info": {
            "title": "abide",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "What is under /v1 works on posted files alone. What is under /api serves the workbench's \
                page, and may change with it.",
        },
        "paths": paths,
        "components": {"schemas": definitions, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }))
}

impl Schemas {
    fn operation(&mut self, route: &Route) -> Value {
        let name: Vec<_> = route.path.split(['/', '.', '{', '}']).filter(|part| !part.is_empty()).collect();
        let mut operation = json!({
            "operationId": if name.is_empty() { "page".to_owned() } else { name.join("-") },
            "summary": route.summary,
            "parameters": self.parameters(route),
            "responses": self.responses(route),
        });
        if let Some(body) = route.body {
            operation["requestBody"] = json!({"required": true, "content": {JSON: {"schema": body(&mut self.read)}}});
        }
        if matches!(route.work, Work::Service(_)) {
            let content = &mut operation["requestBody"]["content"];
            content["application/octet-stream"] = json!({});
            content[JSON]["example"] = json!({
                "files": [{
                    "name": "order.md",
                    "text": "# Use case: Order\n\nMain flow:\n\n1. The customer enters her name and address.\n",
                }],
                "rules": ["appi"],
            });
        }
        if route.work.needs_token() {
            operation["security"] = json!([{"token": []}]);
        }
        operation
    }

    fn parameters(&mut self, route: &Route) -> Vec<Value> {
        let in_path = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let in_path =
            in_path.map(|name| json!({"name": name, "in": "path", "required": true, "schema": {"type": "string"}}));
        let shape = route.parameters.map(|shape| shape(&mut self.read).to_value()).unwrap_or_default();
        let in_query = shape["properties"].as_object().into_iter().flatten().map(|(name, schema)| {
            let is_required = shape["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
            json!({"name": name, "in": "query", "required": is_required, "schema": schema})
        });
        in_path.chain(in_query).collect()
    }

    fn responses(&mut self, route: &Route) -> Map<String, Value> {
        let shapes: Vec<_> = route.answers.iter().map(|shape| shape(&mut self.written)).collect();
        let mut done = json!({"description": "Done"});
        match (&shapes[..], route.work) {
            ([], Work::Asset(_)) => {}
            ([], _) => done["content"][JSON] = json!({"schema": {"type": "object"}}),
            ([only], _) => done["content"][JSON] = json!({"schema": only}),
            _ => done["content"][JSON] = json!({"schema": {"oneOf": shapes}}),
        }
        if route.path == "/v1/check" {
            let others = Format::value_variants().iter().filter(|&&format| format != Format::Json);
            others.for_each(|&format| done["content"][media_type(format)] = json!({}));
        }
        if matches!(route.work, Work::Service(_)) {
            let description = "What the command would exit with: 0 clean, 1 violated, 2 unreadable, 3 open";
            done["headers"][EXIT_CODE] = json!({"description": description, "schema": {"type": "integer"}});
        }

        let (is_job, is_guarded) = (matches!(route.work, Work::Service(_) | Work::Folder(_)), route.work.needs_token());
        let refusals = [
            ("400", "The request is malformed", is_job || is_guarded),
            ("401", "The token is missing or wrong", is_guarded),
            ("403", "A foreign Host or Origin, or a file that is not the workbench's", true),
            ("404", "There is no such thing", matches!(route.work, Work::Asset(_) | Work::Folder(_))),
            ("408", "The body did not arrive in time", route.body.is_some()),
            ("409", "What it is about has changed since it was read", matches!(route.work, Work::Folder(_))),
            ("413", "The body is too large", route.body.is_some()),
            ("422", "A fault in the rules, the question or another input", is_job),
            ("503", "Too many requests are waiting", is_job),
        ];
        let content = json!({JSON: {"schema": self.written.subschema_for::<Errors>()}});
        let refusals = refusals.into_iter().filter(|it| it.2);
        let refusals =
            refusals.map(|(status, why, _)| (status.to_owned(), json!({"description": why, "content": content})));
        refusals.chain([("200".to_owned(), done)]).collect()
    }
}
