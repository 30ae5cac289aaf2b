//! Word files, built here from their XML.

use std::io::{Cursor, Write};

use abide::usecase;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::content;

const STYLES: &str = r#"<w:styles>
<w:style w:styleId="Kop1"><w:name w:val="heading 1"/></w:style>
<w:style w:styleId="Kop2"><w:name w:val="heading 2"/></w:style>
<w:style w:styleId="Steps"><w:name w:val="Steps"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
</w:styles>"#;

const NUMBERING: &str = r#"<w:numbering>
<w:abstractNum w:abstractNumId="0">
  <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
</w:abstractNum>
<w:abstractNum w:abstractNumId="1">
  <w:lvl w:ilvl="0"><w:start w:val="2"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl>
  <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1%2."/></w:lvl>
  <w:lvl w:ilvl="2"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1%2%3."/></w:lvl>
</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="3"><w:abstractNumId w:val="0"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>
</w:num>
</w:numbering>"#;

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, xml) in parts {
        zip.start_file(path, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read(body: &[String]) -> String {
    let document = format!("<w:document><w:body>{}</w:body></w:document>", body.concat());
    let bytes =
        archive(&[("word/document.xml", &document), ("word/styles.xml", STYLES), ("word/numbering.xml", NUMBERING)]);
    content(&usecase::read("a.docx", &bytes).unwrap())
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>")
}

fn styled(style: &str, text: &str) -> String {
    paragraph(&format!(r#"<w:pStyle w:val="{style}"/>"#), text)
}

fn listed(list: u32, level: u32, text: &str) -> String {
    paragraph(&format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>"#), text)
}

fn row(name: &str, value: &[String]) -> String {
    format!("<w:tr><w:tc>{}</w:tc><w:tc>{}</w:tc></w:tr>", paragraph("", name), value.concat())
}

#[test]
fn automatic_numbers_and_tracked_changes_read_as_they_are_shown() {
    let revised = "The baker</w:t></w:r><w:del><w:r><w:delText> burns</w:delText></w:r></w:del>\
        <w:ins><w:r><w:t xml:space=\"preserve\"> ices &amp; packs</w:t></w:r></w:ins><w:r><w:t> it.";
    let body = [
        styled("Kop1", "Order a cake"),
        styled("Kop2", "Main success scenario"),
        styled("Steps", "The customer names a cake."),
        styled("Steps", revised),
        styled("Kop2", "Extensions"),
        listed(2, 1, "The icing has run out."),
        listed(2, 2, "The baker offers another cake."),
        listed(2, 2, "Resume at step 1."),
        "<w:tbl>".to_owned(),
        row("Use case name", &[paragraph("", "Collect a cake")]),
        row("Normal flow", &[listed(3, 0, "The customer pays."), listed(3, 0, "The baker hands it over.")]),
        "</w:tbl>".to_owned(),
    ];
    let expected = "\
Use case Order a cake
  Main flow
    1. The customer names a cake.
    2. The baker ices & packs it.
    => ends in success
  Alternative 2a, at step 2: The icing has run out
    2a1. The baker offers another cake.
    2a2. Resume at step 1.
    => goes to step 1

Use case Collect a cake
  Main flow
    1. The customer pays.
    2. The baker hands it over.
    => ends in success
";
    assert_eq!(read(&body), expected);
}

#[test]
fn nothing_that_word_shows_is_left_out() {
    let run = |inside: &str| format!("<w:p><w:r>{inside}</w:r></w:p>");
    let text_box = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("", "3. The baker boxes it."));
    let control = |properties: &str, text: &str| {
        format!("<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>", paragraph("", text))
    };
    let body = [
        styled("Kop1", "Order a cake"),
        styled("Kop2", "Main success scenario"),
        run(r#"<w:t>1. The baker bakes it</w:t><w:footnoteReference w:id="2"/>"#),
        control("", "2. The baker ices it."),
        control("<w:showingPlcHdr/>", "Click to enter text."),
        run(&format!(
            "<mc:AlternateContent><mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback></mc:AlternateContent>"
        )),
        "<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr><w:ins><w:r><w:t>4. The customer pays.</w:t></w:r></w:ins></w:p>"
            .into(),
        run(r#"<w:t>5. The customer leaves.</w:t><w:drawing><wp:extent cy="150000"/></w:drawing>"#),
        run("<w:object/>"),
    ];
    let document = format!("<w:document><w:body>{}</w:body></w:document>", body.concat());
    let notes =
        format!(r#"<w:footnotes><w:footnote w:id="2">{}</w:footnote></w:footnotes>"#, paragraph("", "On Sundays."));
    let bytes =
        archive(&[("word/document.xml", &document), ("word/styles.xml", STYLES), ("word/footnotes.xml", &notes)]);
    let expected = "\
Use case Order a cake
  Main flow
    1. The baker bakes it (On Sundays) [assumed]
         - presumably every time
    2. The baker ices it.
    3. The baker boxes it.
    4. The customer pays.
    5. The customer leaves.
    => ends in success
  Picture or object, line 9 [unread]
";
    assert_eq!(content(&usecase::read("a.docx", &bytes).unwrap()), expected);
}

#[test]
fn a_tab_at_the_end_of_a_step_makes_no_heading() {
    let body = |end: &str| {
        let step = |text| paragraph("", &format!("{text}{end}"));
        [styled("Heading1", "Use case: Bake"), step("1. The baker weighs flour."), step("2. The baker kneads it.")]
    };
    assert!(read(&body("")).contains("1. The baker weighs flour."));
    assert_eq!(read(&body("</w:t><w:tab/><w:t>")), read(&body("")));
}

#[test]
fn a_damaged_or_oversized_file_is_refused() {
    let cases = [
        (b"plain text".to_vec(), "a.docx:1: this is not a readable Word file ("),
        (archive(&[("other.xml", "")]), "(it has no word/document.xml); open it in Word and save it again"),
        (archive(&[("word/document.xml", "<w:document><w:p>")]), "(word/document.xml: it breaks off)"),
        (archive(&[("word/document.xml", &"<a>".repeat(200))]), "nested more than 100 deep"),
        (archive(&[("word/document.xml", &" ".repeat(65 << 20))]), "unpacks to more than 64 MB; move the use cases"),
    ];
    for (bytes, message) in cases {
        let error = usecase::read("a.docx", &bytes).unwrap_err()[0].to_string();
        assert!(error.contains(message), "{error}");
    }
}
