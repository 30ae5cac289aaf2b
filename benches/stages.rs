//! The main stages, on the shipped examples and on generated models. Run with `cargo bench`.

#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed benchmark")]

use std::fmt::Write;
use std::path::Path;

use abide::analysis::Analysis;
use abide::language::{self, Form, Wording};
use abide::machine::{self, Callees};
use abide::model::{Input, Model};
use abide::source::Source;
use abide::terms::{Dictionary, LazyDictionary};
use abide::{bpmn, rules, usecase};
use criterion::{Criterion, criterion_group, criterion_main};

const SHOP: &str = include_str!("../examples/shop/violating/shop.md");
const CHECKOUT: &str = include_str!("../examples/shop/violating/checkout.bpmn");

/// Choices and parallel blocks in a row, of two tasks each.
fn blocks(count: usize) -> String {
    let mut xml = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p">"#.to_owned();
    xml += r#"<startEvent id="join0"/>"#;
    let mut flows = vec![(format!("join{count}"), "end".to_owned())];
    for at in 1..=count {
        let kind = ["exclusiveGateway", "parallelGateway"][at % 2];
        let [split, join, a, b] = ["split", "join", "a", "b"].map(|name| format!("{name}{at}"));
        write!(xml, r#"<{kind} id="{split}"/><{kind} id="{join}"/><task id="{a}"/><task id="{b}"/>"#).unwrap();
        flows.push((format!("join{}", at - 1), split.clone()));
        flows.extend([a, b].into_iter().flat_map(|task| [(split.clone(), task.clone()), (task, join.clone())]));
    }
    for (at, (source, target)) in flows.iter().enumerate() {
        write!(xml, r#"<sequenceFlow id="f{at}" sourceRef="{source}" targetRef="{target}"/>"#).unwrap();
    }
    xml + r#"<endEvent id="end"/></process></definitions>"#
}

fn models(name: &str, text: &str) -> Vec<Model> {
    Model::read_all(&[Input { path: name.into(), named: true, group: None }], &|_: &Path| Ok(text.into()))
}

fn against(source: &Source) -> Analysis {
    let dictionary = LazyDictionary::default();
    let regulations = vec![rules::parse(source, &dictionary).unwrap()];
    Analysis { regulations, dictionary, ..Analysis::default() }
}

fn reading(bench: &mut Criterion) {
    let large = blocks(1000);
    bench.bench_function("read/use cases", |run| run.iter(|| usecase::read("shop.md", SHOP.as_bytes())));
    bench.bench_function("read/bpmn", |run| run.iter(|| bpmn::read("checkout.bpmn", CHECKOUT.as_bytes())));
    bench.bench_function("read/1000 blocks", |run| run.iter(|| bpmn::read("blocks.bpmn", large.as_bytes())));
    let document = bpmn::read("blocks.bpmn", large.as_bytes()).unwrap().unwrap();
    bench.bench_function("build/1000 blocks", |run| run.iter(|| machine::from_bpmn(&document, &Callees::default())));
}

fn understanding(bench: &mut Criterion) {
    // Each differs in a number, since a parsed sentence is remembered.
    let mut sentences = (0_u64..).map(|order| {
        let text = format!("The system sends her name and address to the advertising partner for order {order}.");
        Wording { text, form: Form::Sentence, ..Wording::default() }
    });
    bench.bench_function("understand/sentence", |run| run.iter(|| sentences.next().map(|it| language::read(&it))));
    bench.bench_function("understand/load dictionary", |run| run.iter(Dictionary::shipped));
    let (appi, dictionary) = (rules::shipped("appi").unwrap(), LazyDictionary::default());
    bench.bench_function("understand/load regulation", |run| run.iter(|| rules::parse(&appi, &dictionary)));
}

fn deciding(bench: &mut Criterion) {
    let (appi, shop) = (against(&rules::shipped("appi").unwrap()), models("shop.md", SHOP));
    bench.bench_function("decide/shop against appi", |run| run.iter(|| appi.check(&shop)));
    let soundness = Analysis { soundness: true, ..Analysis::default() };
    for count in [100, 1000] {
        let model = models("blocks.bpmn", &blocks(count));
        let rule = format!(r#"regulation house rule r {{ when step "a1" must step "b{count}" }}"#);
        let house = against(&Source::new("house.rules", rule));
        bench.bench_function(&format!("decide/a rule on {count} blocks"), |run| run.iter(|| house.check(&model)));
        bench
            .bench_function(&format!("decide/soundness of {count} blocks"), |run| run.iter(|| soundness.check(&model)));
    }
}

criterion_group!(stages, reading, understanding, deciding);
criterion_main!(stages);
