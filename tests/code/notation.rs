//! Effects in one line: `;` for sequence, `{a | b}` for choice, `(a)*` for a loop, `-` for nothing.

use abide::code::{Access, Effect, Operation, Request, Scope, Thrown, Unknown, Worker};
use itertools::Itertools;

pub fn effect(whole: &Effect) -> String {
    match whole {
        Effect::Sequence(parts) if parts.is_empty() => "-".into(),
        Effect::Sequence(parts) => parts.iter().map(effect).join("; "),
        Effect::Choice(ways) => format!("{{{}}}", ways.iter().map(effect).join(" | ")),
        Effect::Loop(body) => format!("({})*", effect(body)),
        Effect::Access(it) => access(it),
        Effect::ReadAll(_) => "read-all".into(),
        Effect::Evaluate { field, .. } => format!("evaluate {field}"),
        Effect::Unknown(it) => unknown(it),
        Effect::Throw(throw) => match &throw.kind {
            Thrown::Error(code) => format!("error {}", code.as_deref().unwrap_or("?")),
            Thrown::Exception(class) => format!("throw {class}").trim().into(),
        },
    }
}

fn access(access: &Access) -> String {
    let verb = match access.operation {
        Operation::Read { guarded: false } => "read",
        Operation::Read { guarded: true } => "peek",
        Operation::Write => "write",
        Operation::Remove => "remove",
        Operation::Test => "test",
        Operation::Present => "set",
    };
    match &access.scope {
        Scope::Nearest => format!("{verb} {}", access.name),
        Scope::Element(id) => format!("{verb} {}@{id}", access.name),
        scope => format!("{verb} {}@{}", access.name, format!("{scope:?}").to_lowercase()),
    }
}

fn unknown(unknown: &Unknown) -> String {
    let letters = [(unknown.reads, 'r'), (unknown.writes, 'w'), (unknown.removes, 'x')];
    let letters: String = letters.into_iter().filter(|(may, _)| *may).map(|(_, letter)| letter).collect();
    format!("unknown-{letters} {}", unknown.prefix).trim().into()
}

pub fn worker(worker: &Worker) -> String {
    let fetched = worker.fetched.as_ref().map(|names| format!(" [{}]", names.join(" "))).unwrap_or_default();
    format!("{:?} {}{fetched}: {}", worker.kind, worker.name.as_deref().unwrap_or("?"), effect(&worker.effect))
}

pub fn request(request: &Request) -> String {
    let place = if request.in_test { " in test" } else { "" };
    format!("{:?} {}{place}: {}", request.kind, request.name.as_deref().unwrap_or("?"), effect(&request.effect))
}
