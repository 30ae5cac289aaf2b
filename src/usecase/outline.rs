//! A use case as an outline, which shows how each part was read.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::model::{AsideKind, Branch, Clause, Flow, Jump, Status, Step, Subflows, Target, Timing, UseCase, When};

impl Display for UseCase {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let id = self.id.iter().filter(|&id| *id != self.name);
        writeln!(out, "Use case {} ({})", id.chain([&self.name]).join(" "), self.location)?;
        let actors = self.primary_actors.iter().chain(&self.other_actors).join(", ");
        for (field, value) in [("System", self.systems.join(", ")), ("Actors", actors)] {
            if !value.is_empty() {
                writeln!(out, "  {field}: {value}")?;
            }
        }
        self.preconditions.iter().try_for_each(|state| writeln!(out, "  Precondition: {}", state.text))?;
        self.trigger.iter().try_for_each(|trigger| writeln!(out, "  Trigger: {}", trigger.text))?;
        self.includes.iter().try_for_each(|included| writeln!(out, "  Includes: {}", included.text))?;
        for extension in &self.extends {
            let step = extension.step.as_ref().map(|step| format!(" at step {step}")).unwrap_or_default();
            writeln!(out, "  Extends: {}{step}", extension.base.text)?;
        }
        self.flows.iter().try_for_each(|flow| self.write_flow(flow, out))?;
        self.postconditions.iter().try_for_each(|state| writeln!(out, "  Postcondition: {}", state.text))?;
        self.asides.iter().try_for_each(|aside| match aside.kind {
            AsideKind::Stray | AsideKind::Heading => writeln!(out, "  Not taken for a step: {}", aside.text),
            AsideKind::Note => writeln!(out, "  Note: {}", aside.text),
            AsideKind::Picture => {
                writeln!(out, "  Picture or object, line {}{}", aside.location.line, mark(Status::Unread))
            }
        })
    }
}

impl UseCase {
    fn write_flow(&self, flow: &Flow, out: &mut Formatter<'_>) -> fmt::Result {
        let name = flow.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
        match &flow.branch {
            None => write!(out, "  Main flow{name}")?,
            Some(branch) => write!(out, "  Alternative {}{name}, {branch}{}", flow.label, mark(branch.status))?,
        }
        flow.condition.iter().try_for_each(|condition| write!(out, ": {condition}"))?;
        writeln!(out)?;
        flow.steps.iter().try_for_each(|step| self.write_step(step, out))?;
        writeln!(out, "    => {}", flow.ending)
    }

    fn write_step(&self, step: &Step, out: &mut Formatter<'_>) -> fmt::Result {
        let indent = "  ".repeat(step.depth + 2);
        let role = step.role.as_ref().map(|role| format!("({role}) ")).unwrap_or_default();
        writeln!(out, "{indent}{}. {role}{}{}", step.number, step.text, mark(step.status))?;
        let doubt = if step.may_come_later { "may come later" } else { "may be left out" };
        step.exempted_by.iter().try_for_each(|words| writeln!(out, "{indent}     - {doubt}: \"{words}\""))?;
        if step.may_come_later && step.exempted_by.is_none() {
            writeln!(out, "{indent}     - the steps below may not wait for it")?;
        }
        let notes = step.clauses.iter().map(|clause| self.describe(clause)).filter(|note| !note.is_empty());
        notes.into_iter().try_for_each(|note| writeln!(out, "{indent}     - {note}"))
    }

    /// What a clause does beyond its act.
    fn describe(&self, clause: &Clause) -> String {
        let when = match &clause.when {
            When::Always => None,
            When::Presumably => Some("presumably every time".to_owned()),
            When::Optionally => Some("optional".to_owned()),
            When::If(condition) => Some(format!("only if \"{condition}\"")),
            When::Unless(condition) => Some(format!("unless \"{condition}\"")),
            When::ElseIf(condition) => Some(format!("otherwise, if \"{condition}\"")),
            When::Otherwise => Some("otherwise".to_owned()),
            When::Repeatedly => Some("once or more".to_owned()),
            When::Meanwhile => Some("in either order".to_owned()),
        };
        let governed = (clause.governs > 0).then(|| format!("with the next {} step(s)", clause.governs));
        let includes = clause.includes.iter().map(|included| match (&included.from_step, included.explicit) {
            (Some(step), _) => format!("runs {} from step {step}", included.text),
            (None, true) => format!("includes {}", included.text),
            (None, false) => format!("includes {} if that is a use case", included.text),
        });
        let labels = |flows: &[usize], joint| flows.iter().map(|&flow| &self.flows[flow].label).join(joint);
        let subflows = clause.subflows.as_ref().map(|subflows| match subflows {
            Subflows::Each(flows) => format!("runs {}", labels(flows, " and ")),
            Subflows::OneOf(flows) => format!("runs {}", labels(flows, " or ")),
        });
        let jump = clause.jump.as_ref().map(Jump::to_string);
        when.into_iter().chain(governed).chain(includes).chain(subflows).chain(jump).join(", ")
    }
}

impl Display for Branch {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let steps = self.steps.iter().map(|step| &step.number).join(", ");
        out.write_str(&match self.timing {
            Timing::At => tr!("at step {steps}", steps),
            Timing::After => tr!("after step {steps}", steps),
            Timing::Instead => tr!("instead of step {steps}", steps),
            Timing::AnyTime => tr!("at any time"),
            Timing::Called => tr!("where it is called"),
        })
    }
}

impl Display for Jump {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.to, mark(self.status))
    }
}

impl Display for Target {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&match self {
            Self::Step(step) => tr!("goes to step {number}", number = step.number),
            Self::Onward => tr!("goes on after the step that it left"),
            Self::Retry => tr!("goes back to the step that it left"),
            Self::Next => tr!("goes on with the next step"),
            Self::Success => tr!("ends in success"),
            Self::Failure => tr!("ends without success"),
        })
    }
}

/// What has no mark is understood.
fn mark(status: Status) -> &'static str {
    match status {
        Status::Understood => "",
        Status::Assumed => " [assumed]",
        Status::Unread => " [unread]",
    }
}
