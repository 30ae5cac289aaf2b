//! Turns edited text back into bytes, in the encoding that its file had.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::bpmn;
use crate::diagnostic::Diagnostic;
use crate::source::Source;

/// Refuses bytes that would not survive an edit.
pub fn read(file: &str, bytes: &[u8]) -> Result<Source, Diagnostic> {
    Source::decode_as(file, bytes, encoding_of(file, bytes).0)
}

pub fn decode(file: &str, bytes: &[u8]) -> String {
    encoding_of(file, bytes).0.decode(bytes).0.into_owned()
}

/// `None` if even the unchanged text would not come out as `original`.
pub fn encode(file: &str, original: &[u8], text: &str) -> Option<Vec<u8>> {
    let (encoding, mark) = encoding_of(file, original);
    let bytes_of = |text: &str| {
        let units = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        // A letter that the encoding lacks becomes a character reference, which XML reads as that letter.
        let body: Vec<u8> = match encoding {
            _ if encoding == UTF_16LE => units(u16::to_le_bytes),
            _ if encoding == UTF_16BE => units(u16::to_be_bytes),
            _ => encoding.encode(text).0.into_owned(),
        };
        [&original[..mark], &body].concat()
    };
    (encoding == UTF_8 || bytes_of(&decode(file, original)) == original).then(|| bytes_of(text))
}

/// Also gives the length of the byte order mark.
fn encoding_of(file: &str, bytes: &[u8]) -> (&'static Encoding, usize) {
    let declared = || if bpmn::is_candidate(file.as_ref()) { bpmn::declared_encoding(bytes) } else { UTF_8 };
    Encoding::for_bom(bytes).unwrap_or_else(|| (declared(), 0))
}
