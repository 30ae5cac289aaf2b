//! Runs the cases in `cases/`. A case starts with `=== title`. `--- name` starts a file: a bare Java name lies in the
//! package `app` of the module `shop`, and `--- delegate` holds the body of the delegate `app.Task`, whose execution is
//! `e`. Each `? question` is followed by the lines of its answer, each after `> `.

#![cfg(test)]

mod limits;
mod notation;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use abide::code::{
    Argument, Class, Codebase, Effect, Folders, Injection, Lookup, RequestKind, Role, Setup, WorkerKind, Workspace,
};
use abide::source::Location;
use abide::{Reach, Unsaved};
use itertools::Itertools;

const MODEL: &str = "shop/src/main/resources/order.bpmn";

fn file(name: &str, text: &str) -> (PathBuf, String) {
    match name {
        "delegate" => {
            let class =
                format!("class Task implements JavaDelegate {{ void execute(DelegateExecution e) {{ {text} }} }}");
            file("Task.java", &class)
        }
        _ if name.contains('/') || !name.ends_with(".java") => (name.into(), text.into()),
        _ => (Path::new("shop/src/main/java/app").join(name), format!("package app; import org.camunda.*; {text}")),
    }
}

fn codebase(files: BTreeMap<PathBuf, String>) -> Arc<Codebase> {
    let named = |folder: &str| vec![PathBuf::from(folder)];
    let folders = Folders { sources: named("named/java"), resources: named("named/forms") };
    let model = files.keys().find(|path| path.ends_with("order.bpmn")).map_or(MODEL.into(), PathBuf::clone);
    let mut unsaved = Unsaved::new(Reach::Nowhere);
    files.iter().for_each(|(path, text)| unsaved.insert_text(path, text));
    Workspace::new(unsaved, folders).codebase(&model)
}

fn script_start() -> Location {
    Location { file: "order.bpmn".into(), line: 10, column: 5 }
}

fn lookup<T>(lookup: Lookup<T>, show: impl FnOnce(T) -> Vec<String>) -> Vec<String> {
    match lookup {
        Lookup::Found(found) => show(found),
        Lookup::Missing => vec!["missing".into()],
        Lookup::Unknown(reason) => vec![format!("unknown: {reason}")],
    }
}

fn named<T: Debug + Copy>(all: &[T], name: &str) -> T {
    *all.iter().find(|it| format!("{it:?}") == name).unwrap_or_else(|| panic!("there is no {name}"))
}

/// With the word `places`, the answer goes on to say where each access and each unknown is.
fn effect(effect: &Effect, words: &[&str]) -> Vec<String> {
    let place = |at: &Location| format!("{}:{}:{}", at.file.rsplit('/').next().unwrap_or_default(), at.line, at.column);
    let accesses = effect.accesses().map(|it| format!("{} at {}", it.name, place(&it.location)));
    let unknowns = effect.unknowns().map(|it| format!("{} at {}", it.reason, place(&it.location)));
    let places = accesses.chain(unknowns).filter(|_| words.contains(&"places"));
    [notation::effect(effect)].into_iter().chain(places).collect()
}

fn ask_class(class: &Class<'_>, words: &[&str]) -> Vec<String> {
    let roles = [Role::Delegate, Role::ExecutionListener, Role::TaskListener, Role::MapInput, Role::MapOutput];
    match words {
        [] => vec![class.name()],
        ["fits", role] => vec![format!("{:?}", class.fits(named(&roles, role)))],
        ["has", method] => vec![format!("{:?}", class.has_method(method))],
        ["field", name] => lookup(class.field(name), |it| vec![format!("{}, setter: {}", it.type_name, it.has_setter)]),
        ["call", method, arguments @ ..] => {
            let argument = |word: &&str| match *word {
                "execution" => Argument::Execution,
                "_" => Argument::Other,
                text => Argument::Text(text.into()),
            };
            effect(&class.call(method, &arguments.iter().map(argument).collect_vec()), words)
        }
        [role, settings @ ..] => {
            let event = settings.iter().find_map(|word| word.strip_prefix("on:")).map(str::to_owned);
            let inject = |(field, text): (&str, &str)| Injection {
                field: field.into(),
                text: (!text.starts_with('$')).then(|| text.into()),
            };
            let fields = settings.iter().filter_map(|word| word.split_once('=')).map(inject).collect();
            effect(&class.run(named(&roles, role), &Setup { fields, event, element: None }), words)
        }
    }
}

fn ask(files: &BTreeMap<PathBuf, String>, question: &str) -> Vec<String> {
    let code = codebase(files.clone());
    match &question.split_whitespace().collect_vec()[..] {
        ["run", rest @ ..] => ask(files, &format!("class app.Task Delegate {}", rest.join(" "))),
        ["class", name, rest @ ..] => lookup(code.class(name), |class| ask_class(&class, rest)),
        ["bean", name, rest @ ..] => lookup(code.bean(name), |class| ask_class(&class, rest)),
        ["names"] => vec![code.class_names().join(" "), code.bean_names().join(" ")],
        ["workers"] => code.workers().iter().map(notation::worker).collect(),
        ["workers", kind, name] => {
            lookup(code.workers_for(named(&[WorkerKind::Topic, WorkerKind::Job], kind), name), |all| {
                all.into_iter().map(notation::worker).collect()
            })
        }
        ["requests"] => code.requests().iter().map(notation::request).collect(),
        ["starts", key] => code.requests_for(RequestKind::Start, key).into_iter().map(notation::request).collect(),
        ["resource", path] => lookup(code.resource(path), |source| vec![source.name().to_string()]),
        [language, rest @ ..] => {
            let script = code.script(language, &files[Path::new("script")], &script_start());
            script.fault.map_or_else(|| effect(&script.effect, rest), |fault| vec![fault.to_string()])
        }
        [] => panic!("a question is empty"),
    }
}

fn check(cases: &str) {
    let mut failures = Vec::new();
    for case in format!("\n{cases}").split("\n=== ").skip(1) {
        let (setting, questions) = case.split_once("\n? ").expect("a case asks something");
        let mut parts = setting.split("\n--- ");
        let title = parts.next().unwrap_or_default();
        let files = parts.map(|part| part.split_once('\n').unwrap_or((part, ""))).map(|(name, text)| file(name, text));
        let files = files.collect();
        for exchange in questions.split("\n? ") {
            let question = exchange.lines().next().unwrap_or_default();
            let expected = exchange.lines().filter_map(|line| line.strip_prefix("> ")).join("\n    ");
            let answer = ask(&files, question).join("\n    ");
            if answer != expected {
                failures.push(format!("{title}: {question}\n  expected\n    {expected}\n  but got\n    {answer}"));
            }
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

macro_rules! cases {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("cases/", stringify!($name), ".txt")));
        }
    )*};
}

cases!(flow, names, classes, workers, requests, modules, scripts);
