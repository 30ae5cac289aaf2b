//! Each parser on damaged copies of valid input.

use std::fs;
use std::path::{Path, PathBuf};

use abide::analysis::Analysis;
use abide::code::{Folders, Role, Setup, Workspace};
use abide::engine::Expression;
use abide::language::{self, Duration, Form, Wording};
use abide::model::{Input, Model};
use abide::query::{self, Question};
use abide::report::{Report, Text, terminal};
use abide::source::Source;
use abide::terms::{Dictionary, LazyDictionary};
use abide::{Diagnostic, Location, Reach, Settings, Unsaved, rules};

use crate::mutation::for_mutants;
use crate::{USE_CASE, word_file};

const CHECKOUT: &str = include_str!("../../examples/shop/violating/checkout.bpmn");
const RULES: &str = r#"regulation shop "Policy" edition "1"
define told = notify(?business, purpose of use, ?person)
rule notice article "2(1)" {
  summary "Whoever gives us data is told."
  when get(?business, personal information, ?person)
  unless once told
  must told within 3 days
}
rule live { holds AG(step "Pay" -> E[not step "Ship" U step "Pack"]) }
"#;

/// Each fault has a line of the text, or the one after its end, and can be shown.
fn assert_located(faults: &[Diagnostic], text: &str) {
    let lines = text.matches(['\n', '\r']).count() + 1;
    for fault in faults {
        let location = fault.location.as_ref().unwrap_or_else(|| panic!("no location: {fault}"));
        let is_elsewhere = !location.file.starts_with("a.") || location.file.ends_with(".docx");
        assert!(is_elsewhere || (1..=lines).contains(&(location.line as usize)), "{fault}");
        assert!(!fault.message.is_empty() && terminal::diagnostic(fault).contains(&*location.file), "{fault}");
    }
}

fn analysis() -> Analysis {
    let mut unsaved = Unsaved::new(Reach::Nowhere);
    unsaved.insert_text("shop.rules".as_ref(), RULES);
    let rules = vec!["shop.rules".into()];
    Settings { rules, unsaved, max_seconds: Some(0.5), ..Settings::default() }.analysis().unwrap()
}

fn read_models(name: &str, bytes: &[u8]) -> Vec<Model> {
    let input = Input { path: name.into(), named: true, group: None };
    let load = |path: &Path| (path == name).then(|| bytes.to_vec()).ok_or(std::io::ErrorKind::NotFound.into());
    Model::read_all(&[input], &load)
}

/// From the bytes to the written report. A panic that the analysis catches is a fault without a location.
fn check(analysis: &Analysis, name: &str, bytes: &[u8]) {
    let report: Report = analysis.check(&read_models(name, bytes));
    for model in &report.models {
        assert_located(&model.faults, &String::from_utf8_lossy(bytes));
        assert_ne!(model.faults.is_empty(), model.results.is_empty());
    }
    assert!(!Text { report: &report, is_verbose: true }.to_string().is_empty());
}

fn texts_in(folder: &str, extension: &str) -> Vec<String> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.retain(|file| file.extension().is_some_and(|it| it == extension));
    files.iter().map(|file| fs::read_to_string(file).unwrap()).collect()
}

fn start() -> Location {
    Source::new("a.bpmn", "").location(0)
}

#[test]
fn diagrams() {
    let undrawn = CHECKOUT.lines().filter(|line| !line.contains("di:") && !line.contains("dc:"));
    let samples = [
        &undrawn.collect::<Vec<_>>().join("\n"),
        CHECKOUT,
        include_str!("../../examples/camunda7/src/main/resources/expenses.bpmn"),
        include_str!("../../examples/camunda8/src/main/resources/parcels.bpmn"),
    ];
    let analysis = analysis();
    for_mutants("bpmn", 300, &samples, |text| check(&analysis, "a.bpmn", text.as_bytes()));
}

#[test]
fn use_cases_in_markdown_and_text() {
    let samples = ["md", "txt"].map(|extension| texts_in("tests/usecase/documents", extension)).concat();
    let analysis = analysis();
    for_mutants("markdown", 60, &samples, |text| check(&analysis, "a.md", text.as_bytes()));
}

#[test]
fn use_cases_in_word() {
    // The three parts, so that one mutation can strike any of them.
    const PARTS: &str = r#"<document><body>
<p><pPr><pStyle val="H"/></pPr><r><t>Use case: Buy</t></r></p>
<p><r><rPr><b/></rPr><t>Main flow</t></r></p>
<p><pPr><numPr><ilvl val="0"/><numId val="1"/></numPr></pPr><r><t>The customer pays.</t><br/><tab/></r></p>
<p><pPr><numPr><ilvl val="1"/><numId val="1"/></numPr><ind left="720"/></pPr><r><t>Go to step 1.</t></r></p>
<p><pPr><numPr><ilvl val="4294967295"/></numPr></pPr><r><t>It rains.</t></r></p>
<tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr><p><r><t>Actor</t></r></p></tc><tc><p><r><t>Clerk</t></r></p></tc></tr></tbl>
</body></document>~<styles>
<style styleId="H"><name val="heading 1"/><basedOn val="H"/><pPr><outlineLvl val="0"/></pPr></style>
</styles>~<numbering><abstractNum abstractNumId="0">
<lvl ilvl="0"><start val="1"/><numFmt val="upperRoman"/><lvlText val="%1."/></lvl>
<lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="%1%2."/></lvl>
</abstractNum>
<num numId="1"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>
</numbering>"#;
    let analysis = analysis();
    for_mutants("word", 300, &[PARTS], |text| {
        let parts = ["document", "styles", "numbering"].into_iter().zip(text.split('~').map(str::as_bytes));
        check(&analysis, "a.docx", &word_file(&parts.collect::<Vec<_>>()));
    });
}

#[test]
fn sentences_and_labels() {
    let cases = texts_in("tests/language/cases", "txt").concat();
    let samples: Vec<&str> = cases.lines().filter(|line| line.starts_with(char::is_uppercase)).collect();
    for_mutants("sentences", 300, &samples, |text| {
        for form in [Form::Sentence, Form::Activity, Form::Condition] {
            let reading = language::read(&Wording { text: text.to_owned(), form, ..Wording::default() });
            assert!(reading.frames.iter().all(|frame| !frame.verb.is_empty()));
        }
    });
}

#[test]
fn rule_files() {
    let blocks = include_str!("../../docs/rules.md").split("```rules\n").skip(1);
    let samples: Vec<&str> = blocks.filter_map(|block| block.split("```").next()).chain([RULES]).collect();
    let models = read_models("buy.md", USE_CASE.as_bytes());
    for_mutants("rules", 150, &samples, |text| {
        let source = Source::new(
            "a.rules",
            format!("{}{text}", if text.contains("regulation ") { "" } else { "regulation a " }),
        );
        match rules::parse(&source, &LazyDictionary::default()) {
            Err(faults) => assert_located(&faults, text),
            Ok(regulation) => {
                let report = Analysis { regulations: vec![regulation], ..Analysis::default() }.check(&models);
                assert_eq!(report.models[0].faults, []);
            }
        }
    });
}

#[test]
fn questions() {
    let samples = [
        "does Pack goods always run?",
        "can \"Pack goods\" lead to 'Pack goods'",
        "can anything still run after an end event in Web shop",
        "is the model always safe",
        r#"AG(completed("Pack goods") -> EF ends("Web shop"))"#,
        r#"A[not once running("Pack goods") W starts("Web shop") and get(_, address)]"#,
    ];
    let (analysis, models) = (analysis(), read_models("checkout.bpmn", CHECKOUT.as_bytes()));
    for_mutants("queries", 300, &samples, |text| {
        let question = Question::parse(text).map_err(|fault| vec![fault]);
        let answer = question.and_then(|it| query::answer(&models[0], &Model::callees(&models), &analysis, &it));
        assert!(answer.err().is_none_or(|faults| faults.iter().any(|it| !terminal::diagnostic(it).is_empty())));
    });
}

#[test]
fn dictionaries() {
    let entries = texts_in("dictionaries", "terms").concat();
    let shipped = Dictionary::shipped().unwrap();
    let samples: Vec<&str> = entries.split("\n\n").filter(|entry| (20..600).contains(&entry.len())).collect();
    for_mutants("dictionaries", 150, &samples, |text| {
        assert_located(&shipped.with(&[&Source::new("a.terms", text)]).err().unwrap_or_default(), text);
    });
}

/// An expression that cannot be parsed says why, and claims to know nothing.
fn assert_consistent(expression: &Expression) {
    assert!(expression.fault.as_ref().is_none_or(|why| !why.is_empty() && expression.mentions.is_empty()));
}

#[test]
fn juel() {
    let samples = [
        "${not empty order.items and order['total'] >= 1.5e3 ? stock.hold(execution, \"a\\\"b\") : fn:max(a, -b)}",
        "Dear #{execution.hasVariable('name') && name != null}, ${items.stream().map((x, y) -> {x: [y]})}",
        "${execution.setVariable('a', execution.getVariableLocal('b'))}",
    ];
    for_mutants("juel", 3000, &samples, |text| assert_consistent(&Expression::juel(text, start())));
}

#[test]
fn feel() {
    let samples = [
        "if is defined(a) and a.b != null then {x: 1, \"y z\": `a b`[item > 2]} else get or else(c, @\"P1D\") // why",
        "for i in 1..n, j in list return some k in j satisfies k between 1 and i or k instance of date and time",
        "sort(list: all, precedes: function(x, y: number) x < y), ]1..5[, not(< 3), ?",
    ];
    for_mutants("feel", 2000, &samples, |text| {
        assert_consistent(&Expression::feel(text, start()));
        assert_consistent(&Expression::unary_tests(text, start()));
    });
}

#[test]
fn scripts() {
    let samples = [
        "import a.B\ndef size = [a: \"x${x.y}z$w\", 'b': /u/]\nfor (i in 1..2) { execution.setVariable('a' + i, i as int) }",
        "try {\n  items?.each { k, v -> execution.removeVariable k }\n} catch (A | B e) { throw new BpmnError('''E''') }",
        "switch (a ?: b) {\ncase 1: List<String> c = [1, 2][0]; break\ndefault: while (!d) { d = e ==~ 'f' } } /* g */",
        "function f(n) { return `v${n}`.substring(1, 2); }\nvar {a, b} = c;\nexecution.setVariable(f(1), () => a);",
    ];
    let code = Workspace::new(Unsaved::new(Reach::Nowhere), Folders::default()).codebase("a.bpmn".as_ref());
    for_mutants("scripts", 1000, &samples, |text| {
        for language in ["groovy", "javascript"] {
            assert_located(code.script(language, text, &start()).fault.as_slice(), text);
        }
    });
}

#[test]
fn java() {
    let samples = texts_in("examples/camunda7/src/main/java/com/example/expenses", "java");
    for_mutants("java", 500, &samples, |text| {
        let mut files = Unsaved::new(Reach::Nowhere);
        files.insert_text("pom.xml".as_ref(), "<project/>");
        for class in ["Claims", "ConvertCurrency", "Names", "PayRefund"] {
            files.insert_text(format!("src/main/java/com/example/expenses/{class}.java").as_ref(), text);
        }
        let code = Workspace::new(files, Folders::default()).codebase("src/main/resources/a.bpmn".as_ref());
        for class in code.class_names().iter().filter_map(|name| code.class(name).found()) {
            assert!(class.run(Role::Delegate, &Setup::default()).unknowns().all(|it| !it.reason.is_empty()));
        }
        let lines = text.matches(['\n', '\r']).count() + 1;
        assert!(code.requests().iter().all(|request| request.location.line as usize <= lines));
    });
}

#[test]
fn durations() {
    let samples = [
        "P1Y2M3W4DT5H6M7.5S",
        "P1DT-5H",
        "within twenty-one (21) business days",
        "no later than 1,000.5 hours or half a year",
    ];
    for_mutants("durations", 3000, &samples, |text| {
        let read = language::durations(text).into_iter().chain(Duration::exactly(text));
        for duration in read.chain(Duration::from_iso(text).unwrap_or_default()) {
            assert!(duration.amount >= 0.0 && (duration.amount > 0.0 || duration.seconds() == 0));
        }
    });
}
