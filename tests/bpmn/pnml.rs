//! The PNML export, read back and played as a Petri net.

use std::collections::{BTreeMap, HashSet};

use abide::report::pnml;
use quick_xml::Reader;
use quick_xml::events::Event;

use crate::cases::cases;
use crate::explorer::StateSpace;
use crate::notation::machine;

type Tokens = BTreeMap<String, usize>;

#[derive(Default)]
struct Net {
    initial: Tokens,
    transitions: Vec<String>,
    /// Source, target and weight.
    arcs: Vec<(String, String, usize)>,
}

impl Net {
    fn parse(text: &str) -> Self {
        let (mut reader, mut net, mut place) = (Reader::from_str(text), Self::default(), String::new());
        loop {
            let tag = match reader.read_event().unwrap() {
                Event::Start(tag) => tag,
                Event::Eof => return net,
                _ => continue,
            };
            let get = |key| tag.try_get_attribute(key).unwrap().unwrap().value.into_owned();
            let mut number =
                || reader.read_text(tag.name()).unwrap().trim_matches(|it: char| !it.is_numeric()).parse().unwrap();
            match tag.name().into_inner() {
                "place" => {
                    place = get("id");
                    net.initial.insert(place.clone(), 0);
                }
                "initialMarking" => _ = net.initial.insert(place.clone(), number()),
                "transition" => net.transitions.push(get("id")),
                "arc" => net.arcs.push((get("source"), get("target"), 1)),
                "inscription" => net.arcs.last_mut().unwrap().2 = number(),
                _ => {}
            }
        }
    }

    fn fire(&self, transition: &str, mut tokens: Tokens) -> Option<Tokens> {
        for (place, _, weight) in self.arcs.iter().filter(|arc| arc.1 == transition) {
            tokens.insert(place.clone(), tokens[place].checked_sub(*weight)?);
        }
        for (_, place, weight) in self.arcs.iter().filter(|arc| arc.0 == transition) {
            tokens.insert(place.clone(), tokens[place] + weight);
        }
        Some(tokens)
    }

    /// The numbers of reachable states, and of the firings between them.
    fn size(&self) -> (usize, usize) {
        let (mut pending, mut seen, mut firings) = (vec![self.initial.clone()], HashSet::new(), 0);
        while let Some(tokens) = pending.pop() {
            if seen.insert(tokens.clone()) {
                let next = self.transitions.iter().filter_map(|transition| self.fire(transition, tokens.clone()));
                pending.extend(next.inspect(|_| firings += 1));
            }
        }
        (seen.len(), firings)
    }
}

#[test]
fn an_exported_net_has_the_states_of_its_machine() {
    let mut with_guards = 0;
    for case in cases() {
        let (machine, outline) = machine(case.model);
        if let Ok(text) = pnml(&machine) {
            let space = StateSpace::explore(&machine, &outline, 2_000).unwrap();
            assert_eq!(Net::parse(&text).size(), (space.states.len(), space.after.concat().len()), "{}", case.model);
            with_guards += usize::from(!machine.zones.is_empty());
        }
    }
    assert!(with_guards >= 15, "only {with_guards} nets test for emptiness");
}

#[test]
fn labels_stay_text() {
    let text = pnml(&machine("A[name=Fish_&amp;_&lt;chips]").0).unwrap();
    assert!(text.contains("<name><text>Fish &amp; &lt;chips</text></name>"), "{text}");
}

#[test]
fn what_a_net_cannot_express_is_named() {
    let refusal = |model| pnml(&machine(model).0).unwrap_err().to_string();
    assert_eq!(
        refusal("start > end[terminate,name=Stop]"),
        "model.bpmn:5: a Petri net cannot express cancelling, or testing for tokens without taking them, as at \"Stop\"; \
         use `--format smv`, which covers every model"
    );
    let unbounded = refusal("start > sub1 { start1 > A > A > B }");
    assert!(
        unbounded.contains("waiting for tokens to be gone, in a model with so many states, as at \"sub1\""),
        "{unbounded}"
    );
}
