//! What forms show and submit.

use abide::engine::Form;
use abide::source::Source;
use itertools::Itertools;

fn fields(form: &Form) -> String {
    form.fields.iter().map(|it| format!("{:?} {}@{}", it.usage, it.variable.name, it.variable.location.line)).join(", ")
}

#[test]
fn embedded_html_with_a_script() {
    let html = r#"<!-- <input cam-variable-name="old"> -->
        <INPUT ng-if="a > b" cam-variable-name='amount' DISABLED>
        <select cam-variable-name="size" cam-choices="sizes" class="readonly">
        <script cam-script>
          manager.fetchVariable('customer'); // manager.fetchVariable('gone');
          manager.createVariable({ name: "basket", type: 'Json' });
        </script>"#;
    let form = Form::from_html(&Source::new("a.html", html));
    assert_eq!(fields(&form), "Shows amount@2, Edits size@3, Shows sizes@3, Shows customer@5, Edits basket@6");
    assert!(!form.submits_more);
    assert!(Form::from_html(&Source::new("a.html", "<script>m.createVariable({name: key})</script>")).submits_more);
}

#[test]
fn camunda_json_with_groups_and_templates() {
    let json = r#"{"id": "order", "components": [
        {"type": "text", "text": "Hello {{customer.name}}"},
        {"type": "group", "components": [{"key": "total", "readonly": true}]},
        {"type": "dynamiclist", "path": "lines", "components": [{"key": "price"}]},
        {"key": "address.city", "conditional": {"hide": "=pickup"}}]}"#;
    let form = Form::from_json(&Source::new("a.form", json)).unwrap();
    assert_eq!(fields(&form), "Consults customer@2, Shows total@3, Edits lines@4, Consults pickup@5, Edits address@5");
}

#[test]
fn flowable_json_with_outcomes() {
    let json = r#"{"key": "leave", "fields": [{"id": "days"}], "outcomes": [{"name": "Accept"}]}"#;
    let form = Form::from_json(&Source::new("a.form", json)).unwrap();
    assert_eq!(fields(&form), "Edits days@1, Edits form_leave_outcome@1");
}

#[test]
fn broken_json_names_its_line() {
    let fault = Form::from_json(&Source::new("a.form", "{\n\"id\" 1}")).unwrap_err();
    assert!(fault.to_string().starts_with("a.form:2: this form is not JSON"), "{fault}");
}
