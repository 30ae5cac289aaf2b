//! Definitions, templates, imports and extension, and what an editor gets from a file.

use std::path::Path;

use abide::analysis::Analysis;
use abide::diagnostic::Diagnostic;
use abide::finding::Verdict::{self, Excepted, Satisfied, Violation};
use abide::rules::{self, Loaded, SymbolKind};
use abide::source::Source;
use abide::terms::LazyDictionary;

use crate::harness::{assert_verdicts, report, rule_file};

#[test]
#[rustfmt::skip]
fn definitions_and_templates() {
    assert_verdicts(&[
        ("a definition under once", "define told = @A or @B rule r { when @S unless once told must told }", &[
            (Excepted, "start > B > S > end"), (Satisfied, "start > S > A > end"), (Violation, "start > S > end"),
        ]),
        ("parameters", "define told($what, $who) = notify(business, $what, $who)
                        rule r { when get(business, personal information, ?person) must told(purpose of use, ?person) }", &[
            (Satisfied, "1. The customer enters her address. | 2. The clerk tells her the purpose of use."),
            (Violation, "1. The customer enters her address. | 2. The clerk tells her the price."),
        ]),
        ("acts, labels and times as arguments", r#"
            template follow($label, $act, $time) { when step $label must $act within $time }
            rule r { use follow("S", pay(_, invoice), 2 days) unless once @B }"#, &[
            (Satisfied, "start > S > catch1[timer=P2D] > A[name=Pay_invoice] > end"),
            (Violation, "start > S > catch1[timer=P3D] > A[name=Pay_invoice] > end"),
            (Excepted, "start > B > S > end"),
        ]),
    ]);
}

const FILES: [(&str, &str); 4] = [
    ("law/shared.rules", "define approved = step \"A\"\ndefine sent($what) = send(_, $what)"),
    (
        "law/base.rules",
        r#"regulation base
        import "shared.rules"
        rule one article "1" { summary "First." when step "S" must approved first }
        rule two article "2" { summary "Second." when step "S" must step "B" }
        rule three article "3" { when step "S" must step "C" }"#,
    ),
    ("ping.rules", "import \"pong.rules\""),
    ("pong.rules", "import \"ping.rules\"\n"),
];

fn load(rules: &str) -> Loaded {
    let fetch = |path: &Path| match FILES.iter().find(|(name, _)| path == Path::new(name)) {
        Some(&(name, text)) => Ok(Source::new(name, text)),
        None => Err(Diagnostic::new(format!("{} does not exist", path.display()))),
    };
    rules::load(&rule_file(&format!("{rules} # {{}}")), &LazyDictionary::default(), &fetch)
}

fn verdicts(rules: &str, model: &str) -> Vec<(String, Verdict)> {
    let analysis = Analysis { regulations: vec![load(rules).complete().unwrap()], ..Analysis::default() };
    report(&analysis, model).results().map(|result| (result.check.replace("test/", ""), result.verdict)).collect()
}

#[test]
fn an_import_brings_definitions_and_no_rules() {
    let rules = r#"import "law/base.rules" import "law/shared.rules" rule own { must approved }"#;
    assert_eq!(verdicts(rules, "start > A > end"), [("own".to_owned(), Satisfied)]);
}

#[test]
fn a_regulation_extends_overrides_and_disables() {
    let rules = r#"extends "law/base.rules"
        override define approved = @Z
        override rule two { must @D }
        disable three because "We have no C."
        exception rush { lifts two when once @R }"#;
    let named = |verdicts: [Verdict; 2]| [("one".to_owned(), verdicts[0]), ("two".to_owned(), verdicts[1])];
    assert_eq!(verdicts(rules, "start > Z > S > D > end"), named([Satisfied, Satisfied]));
    assert_eq!(verdicts(rules, "start > A > S > B > end"), named([Violation, Violation]));
    assert_eq!(verdicts(rules, "start > R > S > end"), named([Violation, Excepted]));
    let coverage = load(rules).regulation.coverage();
    assert_eq!(coverage.checked[1].text.as_deref(), Some("Second."));
    assert_eq!(coverage.left_out[0].citation(), "three (article 3)");
}

#[test]
#[rustfmt::skip]
fn a_fault_between_files_is_reported_where_it_can_be_mended() {
    for (rules, said) in [
        (r#"import "none.rules""#, "test.rules:2: none.rules does not exist; the path starts from the folder of this file"),
        (r#"import "ping.rules""#, "pong.rules:1: these files need each other in a circle; move what they share to a third file"),
        (r#"import "law/shared.rules" rule r { must sent(adres) }"#, "test.rules:2: unknown term 'adres'; did you mean 'address'"),
        (r#"extends "law/base.rules" rule one { must @A }"#,
         "test.rules:2: the rule at law/base.rules:3 is also called 'one'; to change it, write 'override' before this rule"),
        (r#"extends "law/base.rules" disable tree because "No.""#, "test.rules:2: unknown rule 'tree'; did you mean 'three'?"),
    ] {
        let faults: Vec<_> = load(rules).faults.iter().map(ToString::to_string).collect();
        assert!(matches!(&faults[..], [fault] if fault.starts_with(said)), "{faults:?}");
    }
}

#[test]
fn good_rules_and_symbols_survive_beside_faults() {
    let text =
        "import \"law/shared.rules\"\nrule a { must notfy(_) }\nrule b { when must }\nrule c { must sent(address) }";
    let loaded = load(text);
    assert_eq!(loaded.faults.iter().map(|fault| fault.location.as_ref().unwrap().line).collect::<Vec<_>>(), [3, 4]);
    assert_eq!(loaded.regulation.rules.iter().map(|rule| &rule.name).collect::<Vec<_>>(), ["c"]);
    let source = rule_file(text);
    let symbol = |kind| loaded.symbols.iter().rfind(|symbol| symbol.kind == kind).unwrap();
    assert_eq!(&source.text()[symbol(SymbolKind::Act).span.clone()], "notfy(_)");
    assert_eq!(&source.text()[symbol(SymbolKind::Term).span.clone()], "address");
    assert_eq!(symbol(SymbolKind::Definition).declared_at.as_ref().unwrap().to_string(), "law/shared.rules:2");
}

/// A shipped file is parsed when the program is built, and not validated again. One more line makes it an ordinary file.
#[test]
fn a_shipped_file_loads_as_a_copy_of_it_does() {
    let dictionary = LazyDictionary::default();
    for name in rules::shipped_names() {
        let shipped = rules::shipped(name).unwrap();
        let copy = Source::new(shipped.name().clone(), format!("{}\n", shipped.text()));
        let quick = rules::parse(&shipped, &dictionary).unwrap();
        let full = rules::load(&copy, &dictionary, &|_| Err(Diagnostic::new("no file"))).complete().unwrap();
        assert_eq!(format!("{:?}", quick.rules), format!("{:?}", full.rules), "{name}");
        assert_eq!(format!("{:?}", quick.examples), format!("{:?}", full.examples), "{name}");
    }
}
