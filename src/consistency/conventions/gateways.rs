//! How a decision is drawn: its question, its answers and its default.

use super::check_name;
use crate::bpmn::Gateway;
use crate::consistency::{Application, Check, Faults, Level, Options, Pattern, Place};
use crate::diagnostic::Diagnostic;

pub struct Gateways {
    question: Option<Pattern>,
    answer: Option<Pattern>,
    needs_default: bool,
}

impl Check for Gateways {
    const NAME: &str = "consistency/gateways";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        let (question, answer) = (options.take("question")?, options.take("answer")?);
        let needs_default = options.take_or_default("needs-default")?;
        if question.is_none() && answer.is_none() && !options.gives("needs-default") {
            return Err(options
                .error("this check demands nothing")
                .with_help("give question, answer or needs-default"));
        }
        Ok(Self { question, answer, needs_default })
    }

    fn demand() -> Option<String> {
        Some(tr!("Decisions are drawn as the project has agreed."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        for (part, node) in application.nodes() {
            if node.outgoing.len() < 2 || !matches!(node.gateway(), Some(Gateway::Exclusive | Gateway::Inclusive)) {
                continue;
            }
            self.question.iter().for_each(|pattern| check_name(part, pattern, faults));
            for flow in node.outgoing.iter().filter_map(|&id| application.part(Place::Flow(id))) {
                self.answer.iter().for_each(|pattern| check_name(flow, pattern, faults));
            }
            if self.needs_default && !node.outgoing.iter().any(|&id| application.document[id].is_default) {
                faults.add(part, tr!("has no default flow; choose one")).about("default");
            }
        }
    }
}
