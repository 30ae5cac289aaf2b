//! Makes one rule of its own clauses, its templates, its overrides and the exceptions that lift it.

use itertools::Itertools;

use super::executed;
use super::expression::Reader;
use super::library::Library;
use super::scope::Scoped;
use super::syntax::{Part, Syntax};
use super::validate::{self, Flaw, Spot};
use super::{Body, Condition, Deadline, Demand, Entry, Exception, Norm, Period, Proposition, Rule, variables};
use crate::ctl::Formula;
use crate::language::Duration;

/// The clauses that are in force, in the order written.
struct Clauses<'s>(Vec<Scoped<'s>>);

/// `layers` is the rule and its overrides. `None` after a fault, which is left with the reader.
pub fn rule<'s>(
    layers: &[Part<'s>],
    lifted_by: &[&Part<'s>],
    library: &Library<'s>,
    reader: &mut Reader<'_, 's>,
) -> Option<Rule> {
    let declaration = layers.last()?;
    let mut clauses = Clauses(Vec::new());
    for layer in layers {
        let own = own_clauses(&Scoped::alone(layer), library, reader);
        clauses.0.retain(|old| own.iter().all(|new| slot(new) != slot(old)));
        clauses.0.extend(own);
    }
    let scope_parts = library.scope.iter().map(Scoped::alone).chain(clauses.formulas(Syntax::only_if)).collect_vec();
    let scope = Formula::all(scope_parts.iter().map(|part| reader.condition(part)).collect_vec());
    let body = if declaration.has(Syntax::kw_manual) {
        manual(declaration, reader)
    } else {
        body(declaration, &clauses, lifted_by, reader)
    };
    let hints = clauses.0.iter().filter(|it| it.kind() == Syntax::hinted).map(|it| reader.signs(it)).collect();
    let mut rule = Rule {
        name: layers[0].name().text().to_owned(),
        article: layers.iter().rev().find_map(|layer| layer.quoted(Syntax::article)),
        summary: clauses.last(Syntax::summary).and_then(|summary| summary.string()),
        reading: clauses.last(Syntax::reading).and_then(|reading| reading.string()),
        location: declaration.location(),
        acts: std::mem::take(&mut reader.acts),
        shown: std::mem::take(&mut reader.shown),
        role_filters: Vec::new(),
        scope,
        hints,
        body: body.filter(|_| !reader.has_failed)?,
    };
    let exceptions = || clauses.formulas(Syntax::unless).map(|it| it.part).chain(lifted_by.iter().map(|it| it.name()));
    let underline = |Flaw { spot, message, help }| {
        let part = match spot {
            Spot::Rule => None,
            Spot::When => clauses.formulas(Syntax::when).next().map(|it| it.part),
            Spot::Scope => scope_parts.last().map(|it| it.part.clone()),
            Spot::Exception(at) => exceptions().nth(at),
            Spot::Demand => clauses.last(Syntax::must).map(|it| it.child(Syntax::formula).unwrap_or(it.part.clone())),
            Spot::Remedy => clauses.last(Syntax::otherwise).map(|it| it.part.clone()),
        };
        part.unwrap_or_else(|| declaration.name()).error(message, help)
    };
    let settled = variables::settle(&mut rule, &|name| reader.is_term(name, declaration));
    let validated = |()| if library.is_shipped { Ok(()) } else { validate::check(&rule) };
    reader.accept(settled.and_then(validated).map_err(underline))?;
    Some(rule)
}

/// All demands take one place in a rule.
fn slot(clause: &Part<'_>) -> Syntax {
    use Syntax::{forbidden, holds, may, must, must_allow, must_not, need_not};
    match clause.kind() {
        must_not | must_allow | may | need_not | forbidden | holds => must,
        other => other,
    }
}

/// The clauses of a rule or a template, after those of the templates that it uses.
fn own_clauses<'s>(owner: &Scoped<'s>, library: &Library<'s>, reader: &mut Reader<'_, 's>) -> Vec<Scoped<'s>> {
    let mut clauses = Vec::new();
    for call in owner.within(Syntax::uses).filter_map(|clause| Some(clause.inner(clause.parts().next_back()?))) {
        let name = call.child(Syntax::verb).unwrap_or_else(|| call.part.clone());
        match library.meaning(name.text()).filter(|found| found.kind() == Syntax::template) {
            Some(template) => {
                clauses.extend(
                    reader
                        .call(&call, template, |reader, used| own_clauses(used, library, reader))
                        .into_iter()
                        .flatten(),
                );
            }
            None if library.is_absent(name.text()) => reader.has_failed = true,
            None => {
                let known = library.meanings_of(Syntax::template).map(|template| template.name().text());
                reader.accept::<()>(Err(name.unknown("template", known, "declare it with 'template'")));
            }
        }
    }
    let own = owner.parts().map(|part| owner.inner(part)).collect_vec();
    clauses.retain(|used| !matches!(used.kind(), Syntax::summary | Syntax::reading) || !owner.has(used.kind()));
    for clause in own {
        let (what, help) = match slot(&clause) {
            Syntax::summary => ("a summary", "join the two"),
            Syntax::reading => ("a reading", "join the two"),
            Syntax::when => ("a 'when'", "join the two with 'or', or add conditions with 'if'"),
            Syntax::must => ("its demand", "join acts with 'and', or write a second rule"),
            Syntax::otherwise => ("a remedy", "join the two with 'and' or 'or'"),
            Syntax::example if owner.kind() == Syntax::template => {
                reader
                    .accept::<()>(Err(clause.error("a template has no examples", "move this to a rule that uses it")));
                continue;
            }
            Syntax::only_if | Syntax::unless | Syntax::hinted => {
                clauses.push(clause);
                continue;
            }
            _ => continue,
        };
        if clauses.iter().any(|known| slot(known) == slot(&clause)) {
            reader.accept::<()>(Err(clause.error(format!("the rule already has {what}"), help)));
        }
        clauses.push(clause);
    }
    clauses
}

/// Looks up the names in a template that no rule uses.
pub fn check_template<'s>(template: &Part<'s>, library: &Library<'s>, reader: &mut Reader<'_, 's>) {
    for clause in own_clauses(&Scoped::alone(template), library, reader) {
        if slot(&clause) == Syntax::must {
            demand(&clause, reader);
        } else if clause.kind() == Syntax::hinted {
            reader.signs(&clause);
        } else {
            reader.conditions(&clause);
        }
    }
}

impl<'s> Clauses<'s> {
    fn last(&self, kind: Syntax) -> Option<&Scoped<'s>> {
        self.0.iter().rfind(|clause| slot(clause) == kind)
    }

    fn formulas(&self, kind: Syntax) -> impl Iterator<Item = Scoped<'s>> {
        self.0.iter().filter(move |clause| clause.kind() == kind).flat_map(|clause| clause.within(Syntax::formula))
    }
}

fn manual(declaration: &Part<'_>, reader: &mut Reader<'_, '_>) -> Option<Body> {
    let is_checked = |part: &Part<'_>| {
        matches!(
            slot(part),
            Syntax::when | Syntax::unless | Syntax::must | Syntax::otherwise | Syntax::uses | Syntax::hinted
        )
    };
    let help = "it takes a summary, a reading, and 'if' for the models that it concerns";
    let extra = declaration.parts().find(is_checked);
    reader.accept(extra.map_or(Ok(Body::Manual), |extra| Err(extra.error("a manual provision is not checked", help))))
}

fn body<'s>(
    declaration: &Part<'s>,
    clauses: &Clauses<'s>,
    lifted_by: &[&Part<'s>],
    reader: &mut Reader<'_, 's>,
) -> Option<Body> {
    let mut conditions = |kind| clauses.formulas(kind).map(|formula| reader.condition(&formula)).collect_vec();
    let (when, remedy) = (conditions(Syntax::when).pop(), conditions(Syntax::otherwise).pop());
    let mut exceptions =
        conditions(Syntax::unless).into_iter().map(|condition| Exception { citation: None, condition }).collect_vec();
    exceptions.extend(lifted_by.iter().map(|declaration| exception(declaration, reader)));

    let Some(clause) = clauses.last(Syntax::must) else {
        let help = "add 'must', 'must not', 'must allow', 'may', 'need not', 'forbidden' or 'holds'";
        let fault = declaration.name().error("the rule demands nothing", help);
        return reader.accept(Err(Vec::from_iter((!reader.has_failed).then_some(fault))));
    };
    let (demand, acts) = demand(clause, reader)?;
    if let Some(limit) = clause.child(Syntax::limit) {
        let is_alone = when.is_none() && remedy.is_none() && exceptions.is_empty();
        return reader.accept(executed::limited(&acts, clause, &limit, is_alone));
    }
    if clause.kind() != Syntax::holds {
        return Some(Body::Norm(Box::new(Norm { when, exceptions, demand, acts, remedy })));
    }
    if when.is_some() || remedy.is_some() || !exceptions.is_empty() {
        let help = "put the situation into the formula: holds AG(situation -> ...)";
        return reader.accept(Err(clause.error("'holds' takes no 'when', 'unless', 'otherwise' or exception", help)));
    }
    let lines = clause.child(Syntax::formula)?.text().lines();
    let lines = lines.map(|line| if line.contains('"') { line } else { line.split('#').next().unwrap_or(line) });
    Some(Body::Holds(acts, lines.flat_map(str::split_whitespace).join(" ")))
}

/// Any one of its `when` clauses lifts the rule.
pub fn exception<'s>(declaration: &Part<'s>, reader: &mut Reader<'_, 's>) -> Exception {
    let scoped = Scoped::alone(declaration);
    Exception {
        condition: Formula::any(scoped.within(Syntax::when).flat_map(|when| reader.conditions(&when)).collect_vec()),
        citation: Some(Entry {
            name: Some(declaration.name().text().to_owned()),
            article: declaration.quoted(Syntax::article),
            text: declaration.quoted(Syntax::summary),
            reading: declaration.quoted(Syntax::reading),
        }),
    }
}

fn demand<'s>(clause: &Scoped<'s>, reader: &mut Reader<'_, 's>) -> Option<(Demand, Condition)> {
    reader.typed = clause.kind() == Syntax::holds;
    let mut conditions = reader.conditions(clause).into_iter();
    reader.typed = false;
    let acts = conditions.next().unwrap_or(Formula::Const(false));
    let demand = match (clause.kind(), clause.within(Syntax::deadline).next()) {
        (Syntax::must, Some(within)) => Demand::Must { deadline: Some(deadline(&within, reader)?) },
        // What names no act to come is a demand on the moment itself.
        (Syntax::must, None) if clause.has(Syntax::kw_first) || !acts.atoms().any(Proposition::is_act) => {
            Demand::MustFirst
        }
        (Syntax::must_not, _) => Demand::MustNot { until: conditions.next() },
        (Syntax::forbidden, _) => Demand::Forbidden,
        (Syntax::must_allow, _) => Demand::MustAllow,
        (Syntax::may, _) => Demand::May,
        (Syntax::need_not, _) => Demand::NeedNot,
        _ => Demand::Must { deadline: None },
    };
    Some((demand, acts))
}

fn deadline<'s>(within: &Scoped<'s>, reader: &mut Reader<'_, 's>) -> Option<Deadline> {
    let first = period(within, reader);
    let Some(extended) = within.within(Syntax::extension).next() else {
        return Some(Deadline { period: first?, extension: None });
    };
    let notice = Formula::all(reader.conditions(&extended));
    let (longer, period) = (period(&extended, reader)?, first?);
    if longer.seconds <= period.seconds {
        let help = "give the whole time from the trigger, not what is added";
        return reader.accept(Err(extended.error(format!("{longer} is no longer than {period}"), help)));
    }
    Some(Deadline { period, extension: Some((longer, notice)) })
}

fn period<'s>(owner: &Scoped<'s>, reader: &mut Reader<'_, 's>) -> Option<Period> {
    let written = reader.accept(owner.values().next()?.resolved())??;
    let text = written.word().text;
    let help = "write a number and seconds, minutes, hours, days, working days, weeks, months or years";
    let duration =
        Duration::exactly(&text).ok_or_else(|| written.error(format!("'{text}' is no length of time"), help));
    Some(Period { seconds: reader.accept(duration)?.seconds(), text })
}
