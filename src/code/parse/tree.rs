//! What the readers of tree-sitter's trees share.

use tree_sitter::{Language, Node, Parser, Tree};

/// A tree takes over a hundred times the memory of its text.
const MOST_BYTES: usize = 4 << 20;

/// `None` if the text is too long.
pub fn parse(language: &Language, text: &str) -> Option<Tree> {
    if text.len() > MOST_BYTES {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    // The grammars let only a line feed end a comment. Offsets stay as they are.
    parser.parse(text.replace('\r', "\n"), None)
}

pub trait Parts: Sized {
    /// The named children, without comments.
    fn parts(self) -> Vec<Self>;
    fn field(self, name: &str) -> Option<Self>;
    fn fields(self, name: &str) -> Vec<Self>;
    fn text(self, source: &str) -> &str;

    fn first(self) -> Option<Self> {
        self.parts().into_iter().next()
    }

    /// Empty if there is no such field.
    fn field_text<'s>(self, name: &str, source: &'s str) -> &'s str {
        self.field(name).map_or("", |field| field.text(source))
    }

    fn parts_of_kind(self, kind: &str) -> Vec<Self>;
}

impl Parts for Node<'_> {
    fn parts(self) -> Vec<Self> {
        self.named_children(&mut self.walk()).filter(|child| !child.is_extra()).collect()
    }

    fn field(self, name: &str) -> Option<Self> {
        self.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Self> {
        self.children_by_field_name(name, &mut self.walk()).filter(Node::is_named).collect()
    }

    fn text(self, source: &str) -> &str {
        source.get(self.byte_range()).unwrap_or_default()
    }

    fn parts_of_kind(self, kind: &str) -> Vec<Self> {
        self.named_children(&mut self.walk()).filter(|child| child.kind() == kind).collect()
    }
}

/// The operands of a chain of `+`, which may be far longer than syntax may nest.
pub fn summands<'t>(mut sum: Node<'t>, source: &str) -> Vec<Node<'t>> {
    let mut operands = Vec::new();
    while let (Some(left), "binary_expression", "+") =
        (sum.field("left"), sum.kind(), sum.field_text("operator", source))
    {
        operands.extend(sum.field("right"));
        sum = left;
    }
    operands.push(sum);
    operands.reverse();
    operands
}

/// The text that a piece of a string literal stands for.
pub fn unescaped(piece: Node<'_>, source: &str) -> String {
    let text = piece.text(source);
    let Some(escape) = text.strip_prefix('\\').filter(|_| piece.kind() == "escape_sequence") else {
        return text.to_owned();
    };
    let code = escape.strip_prefix('u').and_then(|digits| u32::from_str_radix(digits, 16).ok());
    match (escape, code.and_then(char::from_u32)) {
        (_, Some(character)) => character.into(),
        ("n" | "r" | "t", _) => " ".into(),
        _ => escape.into(),
    }
}
