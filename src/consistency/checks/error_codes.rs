//! Whether the BPMN errors that code and events throw are those that the model catches.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::slip_for;
use crate::bpmn::{ActivityKind, Node, NodeId, Position, Trigger};
use crate::code::Thrown;
use crate::consistency::{Application, Check, Faults, Level, Options, Part, Place, Usage, Wildcards};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Expression};
use crate::source::Location;

pub struct ErrorCodes {
    /// Codes that are thrown or caught out of sight.
    elsewhere: Wildcards,
}

/// A code is `None` if it may be any.
struct Throw {
    code: Option<String>,
    location: Location,
}

/// A boundary event, or the start of an event subprocess. It takes any code if it has none.
struct Catch<'p> {
    part: &'p Part<'p>,
    code: Option<&'p str>,
    /// The activity or process whose errors it sees.
    scope: Place,
}

impl Check for ErrorCodes {
    const NAME: &str = "consistency/error-codes";
    const LEVEL: Level = Level::Warning;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        Ok(Self { elsewhere: options.take_or_default("elsewhere")? })
    }

    fn demand() -> Option<String> {
        Some(tr!("Every error that is thrown is caught, and every one that is caught is thrown."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let catches = application.nodes().filter_map(|(part, node)| catch(application, part, node));
        let catches = catches.into_group_map_by(|catch| catch.scope);
        let mut reached = FxHashSet::default();
        for (part, node) in application.nodes() {
            let in_reach = || application.outwards(part).filter_map(|scope| catches.get(&scope.place)).flatten();
            for Throw { code, location } in throws(application, part, node) {
                let fits = |catch: &&Catch<'_>| code.is_none() || catch.code.is_none() || catch.code == code.as_deref();
                let takers = in_reach().filter(fits).map(|catch| catch.part.place).collect_vec();
                let is_lost = |code: &&str| {
                    !application.is_elsewhere(code, &self.elsewhere) && !may_be_caught_outside(application, part, node)
                };
                if let Some(code) = code.as_deref().filter(|_| takers.is_empty()).filter(is_lost) {
                    let advice = match slip_for(code, in_reach().filter_map(|catch| catch.code)) {
                        Some(meant) => super::advice(Some(meant)),
                        None => tr!("add an error boundary event or an event subprocess"),
                    };
                    let problem = tr!("throws the error \"{code}\", which nothing catches; {advice}", code, advice);
                    faults.add(part, problem).about(code).at(&location);
                }
                reached.extend(takers);
            }
        }
        let idle = catches.values().flatten().filter(|catch| !reached.contains(&catch.part.place));
        for Catch { part, code, .. } in idle.sorted_by_key(|catch| catch.part.element.offset) {
            // Camunda 7 also takes the name of an exception's class for a code.
            if let Some(code) =
                code.filter(|code| !application.is_elsewhere(code, &self.elsewhere) && !code.ends_with("Exception"))
            {
                faults
                    .add(part, tr!("catches the error \"{code}\", which nothing in its reach throws", code))
                    .about(code);
            }
        }
    }
}

/// `None` if the part has no error, and `Some(None)` if its code is left open or computed.
fn error_code<'p>(part: &Part<'p>) -> Option<Option<&'p str>> {
    let error = part.instructions.events.iter().find(|event| event.trigger == Trigger::Error)?;
    Some(error.name.as_ref().and_then(Expression::fixed).filter(|code| !code.is_empty()))
}

fn catch<'p>(application: &Application<'_>, part: &'p Part<'p>, node: &Node) -> Option<Catch<'p>> {
    let (event, code) = (node.event()?, error_code(part)?);
    let around =
        |subprocess: NodeId| application.document[subprocess].parent.map_or(Place::Process(node.process), Place::Node);
    let scope = match event.position {
        Position::Boundary => Place::Node(event.host?),
        Position::Start => around(node.parent?),
        _ => return None,
    };
    Some(Catch { part, code, scope })
}

fn throws(application: &Application<'_>, part: &Part<'_>, node: &Node) -> Vec<Throw> {
    let (told, own) =
        (part.instructions, |code: Option<&str>| Throw { code: code.map(str::to_owned), location: part.location() });
    let mut throws = Vec::from_iter(error_code(part).filter(|_| node.is_throwing()).map(own));
    // A person, a called process, a connector's error expression and an external task's error definition can raise any.
    let is_open = told.tag == "userTask"
        || node.activity().is_some_and(|activity| matches!(activity.kind, ActivityKind::Call { .. }))
        || told.maps_errors
        || (node.children.is_empty() && !node.boundaries.is_empty() && told.implementation.is_none());
    throws.extend(is_open.then(|| own(None)));
    for usage in Usage::all(part) {
        let effect = usage.effect(application);
        throws.extend(effect.as_ref().is_none_or(|effect| effect.unknowns().next().is_some()).then(|| own(None)));
        for throw in effect.iter().flat_map(|effect| effect.throws()) {
            let code = match &throw.kind {
                Thrown::Error(code) => code.clone(),
                Thrown::Exception(class) if class.is_empty() => None,
                Thrown::Exception(_) => continue,
            };
            throws.push(Throw { code, location: throw.location.clone() });
        }
    }
    throws.into_iter().unique_by(|throw| throw.code.clone()).collect()
}

fn may_be_caught_outside(application: &Application<'_>, part: &Part<'_>, node: &Node) -> bool {
    let process = &application.document.processes[node.process].element.id;
    // An error end event of the process itself is there for a caller, or in Camunda 7 is just an end.
    let is_for_caller = node.is_throwing()
        && node.parent.is_none()
        && error_code(part).is_some()
        && (application.engine == Engine::Camunda7 || !application.code().has_sources());
    is_for_caller || application.callees.is_called(process) || application.module().called.may_hold(process)
}
