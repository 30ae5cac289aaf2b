//! Expressions, mappings and results.

use super::author::{Author, Stance};
use crate::code::{Access, Argument, Effect, Lookup, Operation};
use crate::engine::{Engine, Expression, Implementation, Language, Mapping, Mention, Usage, Value};
use crate::source::Location;
use crate::variables::program::{Kind, Names, Need, Purpose, Supplier};

impl Author<'_, '_> {
    pub fn value(&mut self, value: &Value) {
        match value {
            Value::Expression(expression) => self.expression(expression),
            Value::Script(script) => self.script(script),
        }
    }

    pub fn expression(&mut self, expression: &Expression) {
        let location = &expression.location;
        if expression.fault.is_some() {
            self.unseen_reader(location);
            if expression.language == Language::Juel && expression.text.contains("execution") {
                let reason = tr!("an expression of {element} cannot be parsed", element = self.name());
                self.unseen_writer(Names::ALL, Supplier::Code, reason, location);
            }
        }
        for mention in &expression.mentions {
            match mention {
                Mention::Name { name, usage, guarded } => {
                    // A connector may be handed its own last result, of which there is none at first.
                    let is_own_result = self.is_on(Engine::Camunda8)
                        && matches!(self.told.implementation, Some(Implementation::BuiltIn(_)))
                        && self.told.result.as_ref().is_some_and(|result| result.name == *name);
                    let need = if *guarded || is_own_result { Need::Optional } else { Need::Required };
                    match expression.language {
                        Language::Juel => self.variable_or_bean(name, usage, need, location),
                        _ => self.read(name, need, location),
                    }
                }
                Mention::Access { name: Some(name), operation, scope } => {
                    let (name, scope, location) = (name.clone(), scope.clone(), location.clone());
                    self.access(&Access { name, operation: *operation, scope, location });
                }
                Mention::Access { operation: Operation::Write, .. } => {
                    let reason = tr!("{element} computes the name of a variable", element = self.name());
                    self.unseen_writer(Names::ALL, Supplier::Code, reason, location);
                }
                Mention::Access { operation: Operation::Remove, .. } => self.unseen_remover(Names::ALL, location),
                Mention::Access { .. } => self.unseen_reader(location),
            }
        }
    }

    fn variable_or_bean(&mut self, name: &str, usage: &Usage, need: Need, location: &Location) {
        let bean = self.code().bean(name);
        let Usage::Call { method, arguments } = usage else {
            let is_doubtful = *usage == Usage::Property && need == Need::Required && !matches!(bean, Lookup::Missing);
            if !matches!(bean, Lookup::Found(_)) && self.declared(name).is_none() {
                self.read(name, if is_doubtful { Need::UnlessBean } else { need }, location);
            }
            return;
        };
        let is_handed_variables = arguments.iter().any(|it| matches!(it, Argument::Execution | Argument::Task));
        let is_bean = is_handed_variables || matches!(bean, Lookup::Found(_)) || self.declared(name).is_some();
        if !is_bean {
            // A slip for a bean is reported with the implementations.
            let is_unexplained = matches!(bean, Lookup::Missing) && self.code().bean_meant(name, method).is_none();
            let doubt = if is_unexplained { Need::UnlessForeignBean } else { Need::Unlikely };
            return self.read(name, if need == Need::Required { doubt } else { need }, location);
        }
        let stance = Stance { is_declared: self.stance.is_declared || !is_handed_variables, ..self.stance };
        self.with(stance, |author| {
            author.found(name, bean, location, |author, class| author.effect(&class.call(method, arguments), &[]));
        });
    }

    /// A plain name passes null on if it is unset, which is a fault only if it always is.
    pub fn sources(&mut self, mapping: &Mapping) {
        for value in &mapping.values {
            let is_copy = matches!(value, Value::Expression(it) if it.language == Language::Name || it.language == Language::Feel && it.sole_name.is_some());
            let need = if is_copy && self.stance.need == Need::Required { Need::Expected } else { self.stance.need };
            self.needing(need, |author| author.value(value));
        }
    }

    pub fn inputs(&mut self) {
        for mapping in &self.told.inputs {
            self.sources(mapping);
            self.map_to(mapping, (self.unit.own, true));
        }
    }

    pub fn outputs(&mut self) {
        for mapping in &self.told.outputs {
            self.sources(mapping);
            self.map_to(mapping, (self.unit.each, false));
        }
    }

    fn map_to(&mut self, mapping: &Mapping, target: (usize, bool)) {
        let (path, location) = (&mapping.target.name, &mapping.target.location);
        let property = path.split_once('.').filter(|_| self.is_on(Engine::Camunda8));
        let name = property.map_or(path.as_str(), |(name, _)| name);
        // Setting a property keeps the rest of the value.
        if property.is_some() {
            self.add(Names::of(name), Kind::MAY_READ, target, location);
        }
        self.add(Names::of(name), Kind::Write(Purpose::Intended), target, location);
    }

    /// The variables that take what the implementation yields, and what the settings declare.
    pub fn results(&mut self) {
        let told = self.told;
        if let Some(result) = &told.result {
            let target = if told.result_is_local { (self.execution(), true) } else { self.target() };
            self.add(Names::of(&result.name), Kind::Write(Purpose::Intended), target, &result.location);
        }
        if let Some(expression) = &told.result_expression {
            let location = &expression.location;
            // Its other names are parts of the connector's response.
            told.result.iter().for_each(|result| self.read(&result.name, Need::Optional, location));
            expression.keys.iter().flatten().for_each(|key| self.write(key, Purpose::Intended, location));
            if expression.keys.is_none() || expression.fault.is_some() {
                let reason = tr!("{element} computes the name of a variable", element = self.name());
                self.unseen_writer(Names::ALL, Supplier::Outsider, reason, location);
            }
        }
        if told.call.is_none() {
            self.declaration();
        }
    }

    /// What the settings say that the element does.
    pub fn declaration(&mut self) {
        let declared = self.declared(&self.program.actors[self.actor].id);
        let effect = declared.map(|declared| declared.effect(&self.location()));
        effect.iter().for_each(|effect: &Effect| self.effect(effect, &[]));
    }
}
