//! What the decisions of a DMN file read and yield.

use super::markup::{self, Tag, Written};
use super::{Expression, Named};
use crate::diagnostic::Diagnostic;
use crate::source::{Location, Source};

#[derive(Clone, Debug)]
pub struct Decision {
    pub id: String,
    pub location: Location,
    /// The input expressions of its table, or its literal expression.
    pub inputs: Vec<Expression>,
    /// The cells of its rules. Whether one is evaluated depends on the others.
    pub entries: Vec<Expression>,
    pub outputs: Vec<Named>,
    /// The names that it gives a meaning itself, and under which other decisions see its result.
    pub own_names: Vec<String>,
    /// The ids of the decisions and knowledge models that it requires.
    pub requires: Vec<String>,
}

pub(super) fn read(source: &Source) -> Result<Vec<Decision>, Diagnostic> {
    let xml = markup::parse(source)?;
    let kinds = ["decision", "decisionService", "businessKnowledgeModel"];
    Ok(Tag::root(&xml, source).children().filter(|tag| kinds.contains(&tag.name())).map(decision).collect())
}

fn decision(tag: Tag<'_>) -> Decision {
    let id = tag.get_or_nothing("id").text.to_owned();
    let mut read = Decision {
        own_names: vec![id.clone(), "cellInput".into()],
        id,
        location: tag.location(),
        inputs: Vec::new(),
        entries: Vec::new(),
        outputs: Vec::new(),
        requires: Vec::new(),
    };
    for part in tag.descendants() {
        let text = part.child("text").and_then(|text| text.text().filled());
        let name = part.filled("name");
        match part.name() {
            "inputExpression" | "literalExpression" => read.inputs.extend(text.map(|it| formula(part, it))),
            "outputEntry" => read.entries.extend(text.map(|it| formula(part, it))),
            "inputEntry" => read.entries.extend(text.map(|it| Expression::unary_tests(it.text, it.location()))),
            "output" => read.outputs.extend(name.map(Written::named)),
            "variable" | "formalParameter" => read.own_names.extend(name.map(|name| name.text.to_owned())),
            "requiredDecision" | "requiredKnowledge" | "outputDecision" => {
                read.requires.extend(part.filled("href").and_then(|it| it.text.rsplit('#').next()).map(str::to_owned));
            }
            _ => {}
        }
    }
    read
}

/// The default language differs between engines and their versions, but a plain name reads the same in all.
fn formula(tag: Tag<'_>, written: Written<'_>) -> Expression {
    let (text, location) = (written.text, written.location());
    let language = tag.get_or_nothing("expressionLanguage").text.to_lowercase();
    let as_feel = Expression::feel(text, location.clone());
    if as_feel.fault.is_none() && (language.is_empty() || language.contains("feel")) {
        as_feel
    } else if text.contains("${") || text.contains("#{") {
        Expression::juel(text, location)
    } else if language.is_empty() || language == "juel" {
        Expression::juel(&format!("${{{text}}}"), location)
    } else if language.contains("feel") || as_feel.sole_name.is_some() {
        as_feel
    } else {
        Expression { fault: Some(tr!("it is written in {language}", language)), ..Expression::literal(text, location) }
    }
}
