//! Code that is huge, deep, circular or cut off gives an answer, and says where it gave up.

use std::collections::BTreeMap;

use abide::code::{Effect, Lookup, Role, Setup};

use super::{codebase, file, notation, script_start};

fn run(name: &str, text: &str) -> Effect {
    let code = codebase(BTreeMap::from([file(name, text)]));
    code.class("app.Task").found().map(|class| class.run(Role::Delegate, &Setup::default())).unwrap_or_default()
}

fn reasons(effect: &Effect) -> Vec<&str> {
    effect.unknowns().map(|unknown| unknown.reason.as_str()).collect()
}

#[test]
fn deep_nesting_is_unknown() {
    let nested = format!("{}1{}", "f(".repeat(5000), ")".repeat(5000));
    assert!(reasons(&run("delegate", &format!("{nested};"))).contains(&"this code cannot be read"));
    for language in ["groovy", "javascript"] {
        for text in [nested.clone(), format!("a{}", ".b()".repeat(5000)), format!("a{}", " * a".repeat(5000))] {
            let script = codebase(BTreeMap::new()).script(language, &text, &script_start());
            assert!(reasons(&script.effect).contains(&"this code cannot be read"), "{language}");
        }
    }
}

#[test]
fn a_huge_source_is_unknown() {
    let comment = format!("/*{}*/", " ".repeat(4 << 20));
    let code = codebase(BTreeMap::from([file("Task.java", &format!("class Task {{}} {comment}"))]));
    assert!(matches!(code.class("app.Task"), Lookup::Unknown(_)));
    assert_eq!(reasons(&code.script("javascript", &comment, &script_start()).effect), ["this code cannot be read"]);
}

#[test]
fn a_carriage_return_ends_a_comment() {
    assert_eq!(run("delegate", "// Why.\r e.getVariable(\"a\");").accesses().count(), 1);
}

#[test]
fn a_long_chain_of_calls_is_unknown() {
    let methods: String =
        (0..500).map(|n| format!("void m{n}(DelegateExecution e) {{ if (x) m{}(e); }}", n + 1)).collect();
    let effect =
        run("Task.java", &format!("class Task {{ void execute(DelegateExecution e) {{ m0(e); }} {methods} }}"));
    assert!(reasons(&effect).contains(&"the code nests too deeply to follow"));
}

#[test]
fn calls_that_multiply_are_cut_short() {
    let method = |n| format!("void m{n}(DelegateExecution e) {{ m{0}(e); m{0}(e); }}", n + 1);
    let methods: String = (0..40).map(method).collect();
    let last = "void m40(DelegateExecution e) {}";
    let effect =
        run("Task.java", &format!("class Task {{ void execute(DelegateExecution e) {{ m0(e); }} {methods} {last} }}"));
    assert!(reasons(&effect).contains(&"the code is too long to follow"));
}

#[test]
fn many_early_returns_keep_every_access() {
    let body: String = (0..1000).map(|n| format!("if (x) {{ if (y) return; }} e.setVariable(\"v{n}\", 1);")).collect();
    let effect = run("delegate", &body);
    assert!((0..1000).step_by(37).all(|n| effect.accesses().any(|access| access.name == format!("v{n}"))));
    assert!(effect.leaves().count() < 5000);
}

#[test]
fn circles_end() {
    let text = "class Task extends Base { static final String A = B, B = A;
        void execute(DelegateExecution e) { e.setVariable(A, 1); } } class Base extends Task {}";
    assert_eq!(notation::effect(&run("Task.java", text)), "unknown-w");
}

#[test]
fn a_script_that_is_cut_off_anywhere_is_read_or_unknown() {
    let text = "def größe = [a: \"é${x}\", 'b': /ü/]; for (i in 1..2) { try { execution.setVariable('ä', i as int) } catch (e) {} }";
    for (end, _) in text.char_indices() {
        for language in ["groovy", "javascript"] {
            let script = codebase(BTreeMap::new()).script(language, &text[..end], &script_start());
            assert!(script.fault.is_none() || reasons(&script.effect) == ["the script has a syntax error"]);
        }
    }
}
