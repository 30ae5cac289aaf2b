//! Whether what a task or listener runs is given, exists, and is of the right sort.

use itertools::Itertools;

use super::{advice, slip_for};
use crate::code::{Argument, Class, Lookup, Role};
use crate::consistency::usage::calls;
use crate::consistency::{Application, Check, Faults, Level, Options, Part, Usage, Wildcards};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Implementation, Language};
use crate::finding::UseKind;

const LEAST_FOR_PROTOCOL: usize = 5;

pub struct Implementations {
    /// Classes and beans.
    elsewhere: Wildcards,
}

impl Check for Implementations {
    const NAME: &str = "consistency/implementation";
    const LEVEL: Level = Level::Violation;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self { elsewhere: options.take_or_default("elsewhere")? })
    }

    fn demand() -> Option<String> {
        Some(tr!("What a task or listener runs exists, and the engine can run it."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let has_own_protocol = has_own_protocol(application);
        for part in application.parts() {
            unimplemented(application, part, faults);
            bean_calls(application, part, &self.elsewhere, faults);
            for usage in Usage::all(part) {
                match (malformed(usage.implementation), usage.class(application)) {
                    (Some(problem), _) => _ = usage.fault(faults, problem),
                    (None, Some((name, Lookup::Found(_)))) if has_own_protocol => {
                        faults.unresolved(
                            name,
                            &part.location(),
                            tr!("the application seems to run classes in its own way"),
                        );
                    }
                    (None, Some((_, Lookup::Found(class)))) => unfit(&usage, &class, faults),
                    (None, Some((name, _))) if application.is_elsewhere(name, &self.elsewhere) => {}
                    (None, Some((name, Lookup::Missing))) => missing(application, &usage, name, faults),
                    (None, Some((name, Lookup::Unknown(reason)))) => faults.unresolved(name, &part.location(), reason),
                    (None, None) => {}
                }
            }
        }
    }
}

/// An application can teach its engine other interfaces. That shows in many classes of which most do not fit.
pub(super) fn has_own_protocol(application: &Application<'_>) -> bool {
    let classes = application.usages().filter_map(|usage| Some((usage.class(application)?.1.found()?, usage.role)));
    let fits = classes.unique_by(|(class, _)| class.name()).filter_map(|(class, role)| class.fits(role)).collect_vec();
    let unfit = fits.iter().filter(|&&fits| !fits).count();
    unfit >= LEAST_FOR_PROTOCOL && unfit * 2 > fits.len()
}

fn unimplemented(application: &Application<'_>, part: &Part<'_>, faults: &mut Faults) {
    let told = part.instructions;
    let needs_one = match told.tag.as_str() {
        "serviceTask" | "sendTask" | "scriptTask" => true,
        // Flowable's runs Drools rules, which are named in other ways.
        "businessRuleTask" => application.engine != Engine::Flowable,
        _ => false,
    };
    if needs_one && told.implementation.is_none() {
        // Flowable can call a web service that the model imports.
        let is_certain =
            application.engine != Engine::Flowable || !application.document.source.text().contains("operationRef");
        faults.add(part, tr!("has no implementation; say what the engine is to run")).certain(is_certain);
    }
    // Flowable's listeners can also throw events.
    let idle = told.listeners.iter().filter(|it| it.implementation.is_none() && application.engine != Engine::Flowable);
    for listener in idle {
        faults.add(part, tr!("has a listener that runs nothing; complete it or delete it")).at(&listener.location);
    }
}

/// What is wrong whatever the code says.
fn malformed(implementation: &Implementation) -> Option<String> {
    let is_class_name = |name: &str| name.chars().all(|it| it.is_alphanumeric() || "._$".contains(it));
    Some(match implementation {
        Implementation::Class(class) if class.name.is_empty() => tr!("has an empty class name; fill it in"),
        Implementation::Class(class) if !is_class_name(&class.name) => {
            tr!(
                "gives \"{name}\" as its class, which is no class name; a bean goes in a delegate expression",
                name = class.name
            )
        }
        Implementation::Delegate(it) | Implementation::Expression(it) if it.text.is_empty() => {
            tr!("has an empty expression as its implementation; fill it in")
        }
        Implementation::Delegate(it) if it.language == Language::Literal => {
            let example = "${myBean}";
            tr!(
                "has the plain text \"{text}\" as its delegate expression; write it like {example}",
                text = it.text,
                example
            )
        }
        Implementation::External(it) if it.text.is_empty() => tr!("has an empty topic; fill it in"),
        Implementation::Job(it) if it.text.is_empty() => tr!("has an empty job type; fill it in"),
        Implementation::Decision(it) if it.text.is_empty() => tr!("names no decision; fill in its id"),
        Implementation::Connector { id, .. } if id.name.is_empty() => tr!("names no connector; fill in its id"),
        _ => return None,
    })
}

fn missing(application: &Application<'_>, usage: &Usage<'_>, name: &str, faults: &mut Faults) {
    let code = application.code();
    if let Implementation::Class(_) = usage.implementation {
        let (known, simple) = (code.class_names(), |full: &str| full.rsplit('.').next().unwrap_or(full).to_owned());
        let moved = known.iter().find(|other| simple(other) == simple(name)).map(String::as_str);
        let simple_names = known.iter().map(|other| simple(other)).collect_vec();
        let renamed = slip_for(&simple(name), simple_names.iter().map(String::as_str))
            .and_then(|meant| known.iter().find(|other| simple(other) == meant));
        let advice = advice(moved.or(renamed.map(String::as_str)));
        usage
            .fault(faults, tr!("runs the class {name}, which is not in the sources; {advice}", name, advice))
            .about(name);
    } else if !application.variables.iter().any(|it| it.variable == name && it.kind == UseKind::Write) {
        // A library can bring any bean along, so only a slip is certain, or a class that is not made a bean.
        let is_named_so = |class: &&String| class.rsplit('.').next().is_some_and(|it| it.eq_ignore_ascii_case(name));
        if let Some(class) = code.class_names().iter().find(is_named_so) {
            let problem =
                tr!("runs the bean \"{name}\", but {class} is no bean of that name; annotate it", name, class);
            usage.fault(faults, problem).about(name);
            return;
        }
        let known = code.bean_names();
        let meant = slip_for(name, known.iter().map(String::as_str));
        let problem =
            tr!("runs the bean \"{name}\", which the sources do not define; {advice}", name, advice = advice(meant));
        usage.fault(faults, problem).about(name).certain(meant.is_some());
    }
}

fn unfit(usage: &Usage<'_>, class: &Class<'_>, faults: &mut Faults) {
    let (name, is_bean) = (class.name(), matches!(usage.implementation, Implementation::Delegate(_)));
    let interface = match usage.role {
        Role::Delegate => "JavaDelegate",
        Role::ExecutionListener => "ExecutionListener",
        Role::TaskListener => "TaskListener",
        Role::MapInput | Role::MapOutput => "DelegateVariableMapping",
    };
    let problem = match class.fits(usage.role) {
        // A bean that is declared by its interface can be of any class.
        _ if is_bean && class.is_abstract() => return,
        Some(false) => tr!("runs the class {name}, which does not implement {interface}", name, interface),
        _ if class.is_abstract() => tr!("runs the class {name}, which is abstract; name one that extends it", name),
        Some(true) => return,
        None => return faults.unresolved(&name, &class.location(), tr!("a supertype is not among the sources")),
    };
    usage.fault(faults, problem).about(&name).at(&class.location());
}

fn bean_calls(application: &Application<'_>, part: &Part<'_>, elsewhere: &Wildcards, faults: &mut Faults) {
    for expression in part.instructions.all_expressions().filter(|it| it.language == Language::Juel) {
        for (bean, method, arguments) in calls(expression) {
            if application.variables.iter().any(|it| it.variable == bean && it.kind == UseKind::Write) {
                continue;
            }
            match application.code().bean(bean) {
                Lookup::Found(class) => {
                    let Some(problem) = uncallable(&class, bean, method, arguments.len()) else { continue };
                    let fault = faults.add(part, problem).about(method).certain(!class.is_abstract());
                    fault.at(&expression.location).at(&class.location());
                }
                Lookup::Missing if !application.is_elsewhere(bean, elsewhere) => {
                    let meant = application.code().bean_meant(bean, method);
                    // Any other name may be a variable, and is followed as one.
                    if meant.is_some() || arguments.iter().any(|it| matches!(it, Argument::Execution | Argument::Task))
                    {
                        let advice = advice(meant.as_deref());
                        let problem = tr!(
                            "runs the bean \"{name}\", which the sources do not define; {advice}",
                            name = bean,
                            advice
                        );
                        faults.add(part, problem).about(bean).certain(meant.is_some()).at(&expression.location);
                    }
                }
                Lookup::Missing | Lookup::Unknown(_) => {}
            }
        }
    }
}

fn uncallable(class: &Class<'_>, bean: &str, method: &str, count: usize) -> Option<String> {
    if class.has_method(method) == Some(false) {
        return Some(tr!(
            "calls {bean}.{method}(), but {class} has no such method",
            bean,
            method,
            class = class.name()
        ));
    }
    class.refuses_call(method, count).then(|| {
        tr!(
            "calls {bean}.{method}(), but no public method of that name in {class} takes as many arguments ({count})",
            bean,
            method,
            class = class.name(),
            count
        )
    })
}
