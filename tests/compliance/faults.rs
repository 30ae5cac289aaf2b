//! What is said of a bad rule file, and what is underlined.

use abide::diagnostic::Diagnostic;
use abide::rules;
use abide::source::Source;
use abide::terms::LazyDictionary;

use crate::harness::rule_file;

/// A rule or a file, the underlined text, the message and the help.
#[rustfmt::skip]
const FAULTS: &[(&str, &str, &str, &str)] = &[
    ("wen @S must @A", "wen", "'wen' is not expected here", "did you mean 'when'?"),
    ("when @S mustt @A", "mustt", "'mustt' is not expected here", "did you mean 'must'?"),
    ("when @S must @A frist", "frist", "'frist' is not expected here", "did you mean 'first'?"),
    ("rul r { must @A }", "rul", "'rul' is not expected here", "did you mean 'rule'?"),
    ("rule r { must @A", "", "the text ends too early", "'}'"),
    ("must step \"A", "\"", "this quote is never closed", "a text in quotes"),
    ("must notfy(_, _)", "notfy", "unknown verb 'notfy'", "did you mean 'notify'?"),
    ("must get(_, personal informaton)", "personal informaton", "unknown term 'personal informaton'", "'personal information'"),
    ("must get(objct: consent)", "objct", "'get' has no case 'objct'", "write get(actor, object, source)"),
    ("when @S if mentions helth data must @A", "helth data", "unknown term 'helth data'", "did you mean 'health data'"),
    ("when get(_) and erase(_) must @A", "get(_) and erase(_)", "two acts never happen at the same moment", "write 'once'"),
    ("when not get(_) must @A", "not get(_)", "this situation names nothing that happens", "name the act"),
    ("when @S", "r", "the rule demands nothing", "add 'must'"),
    ("must get(_) must erase(_)", "must erase(_)", "the rule already has its demand", "write a second rule"),
    ("must AF get(_)", "AF", "this is CTL, which only 'holds' takes", "combine acts"),
    ("must erase(_) first", "erase(_)", "nothing can come before the start", "add 'when'"),
    ("must not sell(_) unless once agree(_)", "once agree(_)", "this is tested at the start, when nothing has happened yet", "give the rule a 'when'"),
    ("when @S must erase(_) or once get(_)", "erase(_) or once get(_)", "this demand is about what follows, so it can only name acts", "'must ... first'"),
    ("when @S must @A within 3 dais", "3 dais", "'3 dais' is no length of time", "write a number"),
    ("when @S must @A within 2 months extended to 1 month by get(_)", "extended to 1 month by get(_)", "1 month is no longer than 2 months", "the whole time"),
    ("when @S must @A within 1 month extended to 1 month by get(_)", "extended to 1 month by get(_)", "1 month is no longer than 1 month", "the whole time"),
    ("when @S may @A otherwise must get(_)", "otherwise must get(_)", "a permission or an exemption cannot be broken", "leave out"),
    ("when get(_, _, ?person) must notify(_, _, ?persn)", "notify(_, _, ?persn)", "?persn has no value in the rule 'r'", "did you mean ?person?"),
    ("when pay(?a) must ?a != ?b", "?a != ?b", "?b has no value in the rule 'r'", "name ?b in an act of 'when'"),
    ("when @S must get(?x) and erase(?x)", "get(?x) and erase(?x)", "?x joins two acts, but the situation does not say who or what it is", "name ?x"),
    ("when get(_) and not get(_) must @A", "get(_) and not get(_)", "this rule can never trigger", "its opposite"),
    ("when get(_) unless get(_) or once erase(_) must @A", "get(_) or once erase(_)", "this rule can never trigger", "holds whenever"),
    ("rule a { when get(_, _, ?x) must send(_, address, ?x) }\nrule b { when collect(_, _, ?y) must not send(_, contact details) }",
     "b", "'a' demands an act that 'b' forbids in the same situation", "narrow one of them"),
    ("rule a { must @A }\nrule a { must @B }", "a", "the rule on line 2 is also called 'a'", "its own name"),
    ("rule notice { when @S must @A } exception e { lifts notise when once @B }", "notise", "unknown rule 'notise'", "did you mean 'notice'?"),
    ("define informed = notify(_) rule r { must informd }", "informd", "unknown name 'informd'", "did you mean 'informed'?"),
    ("define told($who) = notify(_, _, $who) rule r { must told(a, b) }", "told(a, b)", "'told' takes 1 argument, not 2", "write told($who)"),
    ("define told($who) = notify(_, _, $whom) rule r { must @A }", "$whom", "unknown parameter '$whom'", "did you mean '$who'?"),
    ("define unused = notfy(_) rule r { must @A }", "notfy", "unknown verb 'notfy'", "'notify'"),
    ("define a = b define b = a rule r { must a }", "a", "'a' is defined by means of itself, or too deeply", "its own definition"),
    ("template answer { must @A } rule r { use anser }", "anser", "unknown template 'anser'", "did you mean 'answer'?"),
    ("fact f { shown by get(_) } rule r { if f must @A }", "shown by get(_)", "a fact lasts, but an act is over in a moment", "'anywhere'"),
    ("override rule r { must @A }", "r", "unknown rule 'r'", "can be overridden"),
    ("extends apppi rule r { must @A }", "apppi", "unknown regulation 'apppi'", "did you mean 'appi'?"),
    ("manual m { must get(_) }", "must get(_)", "a manual provision is not checked", "it takes a summary"),
    ("must @A example violates \"A.\"", "violates", "unknown verdict 'violates'", "did you mean 'violation'"),
    ("terms {\n  term thing\n    knds: a\n}\nrule r { must @A }", "knds", "this term can have no list 'knds'", "'kinds'"),
];

#[test]
fn each_fault_is_underlined_and_comes_with_a_suggestion() {
    let (dictionary, mut wrong) = (LazyDictionary::default(), Vec::new());
    for &(text, underlined, message, help) in FAULTS {
        let faults =
            rules::parse(&rule_file(text), &dictionary).map_or_else(|faults| faults, |loaded| loaded.conflicts);
        let is_right = |fault: &Diagnostic| {
            let excerpt = fault.excerpt.as_ref().unwrap();
            excerpt.line[excerpt.span.clone()].trim() == underlined
                && fault.message == message
                && fault.help.as_ref().is_some_and(|given| given.contains(help))
        };
        if !matches!(&faults[..], [fault] if is_right(fault)) {
            wrong.push(format!(
                "{text}\n  {:?}",
                faults.iter().map(|it| (it.to_string(), &it.excerpt)).collect::<Vec<_>>()
            ));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_file_without_rules_is_refused() {
    let deep = format!("regulation a rule r {{ must {} }}", "(".repeat(5000));
    let doubling: String = (0..14).map(|at| format!("define d{at} = d{0} or d{0}\n", at + 1)).collect();
    let huge = format!("regulation a {doubling} define d14 = get(_) rule r {{ must d0 }}");
    for (text, message) in [
        ("", "this file names no regulation"),
        ("rule r { must step \"A\" }", "this file names no regulation"),
        ("regulation a # and nothing else", "this regulation has no rules"),
        (&deep, "more than 64 brackets are open here"),
        (&huge, "this is too large once its definitions are written out"),
    ] {
        let faults = rules::parse(&Source::new("a.rules", text), &LazyDictionary::default()).unwrap_err();
        assert_eq!(faults[0].message, message);
    }
}

#[test]
fn rules_that_only_seem_wrong_are_accepted() {
    for text in [
        "when pay(?payer) must notify(_, _, ?payee)",
        "rule a { when pay(?x, _, ?y) must notify(_, _, ?x) } rule b { when pay(?x, _, ?y) must not notify(_, _, ?y) }",
        "rule a { when @S must @A or @B } rule b { when @S must not @A }",
        "rule a { when @S must @A } rule b { when @S must not @A until @B }",
        "rule a { when @S unless once @B must @A } rule b { when @S and once @B must not @A }",
    ] {
        assert_eq!(rules::parse(&rule_file(text), &LazyDictionary::default()).unwrap().conflicts, [], "{text}");
    }
}
