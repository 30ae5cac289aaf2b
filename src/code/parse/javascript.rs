//! JavaScript, as the engines' script tasks use it.

use tree_sitter::Node as Syntax;

use super::tree::{self, Parts, summands, unescaped};
use super::{Case, Catch, DEEPEST, Fault, Function, Kind, Loop, Node, Variable};

pub fn parse(text: &str) -> Result<Node, Fault> {
    // Nashorn's `for each (x in list)` is today's `for (x of list)`; offsets must stay as they are.
    let text = &text.replace("for each", "for     ");
    let Some(tree) = tree::parse(&tree_sitter_javascript::LANGUAGE.into(), text) else {
        return Ok(Kind::Unreadable.at(0));
    };
    if tree.root_node().has_error() {
        return Err(first_fault(tree.root_node(), text));
    }
    Ok(Reader { text, depth: 0, in_function: false }.node(tree.root_node()))
}

fn first_fault(mut node: Syntax<'_>, text: &str) -> Fault {
    while let Some(child) = node.children(&mut node.walk()).find(Syntax::has_error) {
        node = child;
    }
    let message = if node.is_missing() {
        tr!("'{sign}' is missing", sign = node.kind())
    } else {
        let start: String = node.text(text).lines().next().unwrap_or_default().chars().take(30).collect();
        tr!("'{text}' is incomplete or out of place", text = start.trim())
    };
    Fault { at: node.start_byte(), message }
}

struct Reader<'s> {
    text: &'s str,
    depth: usize,
    in_function: bool,
}

impl Reader<'_> {
    fn node(&mut self, node: Syntax<'_>) -> Node {
        self.depth += 1;
        let kind = match node.kind() {
            _ if self.depth > DEEPEST => Kind::Unreadable,
            kind if kind.ends_with("_statement") || kind.ends_with("_declaration") => self.statement(node),
            _ => self.expression(node),
        };
        self.depth -= 1;
        kind.at(node.start_byte())
    }

    fn optional(&mut self, part: Option<Syntax<'_>>) -> Option<Box<Node>> {
        part.map(|part| self.node(part).into())
    }

    fn required(&mut self, part: Option<Syntax<'_>>) -> Box<Node> {
        self.optional(part).unwrap_or_else(|| Kind::Null.at(0).into())
    }

    fn child(&mut self, node: Syntax<'_>, field: &str) -> Box<Node> {
        self.required(node.field(field))
    }

    fn each<'t>(&mut self, parts: impl IntoIterator<Item = Syntax<'t>>) -> Vec<Node> {
        parts.into_iter().map(|part| self.node(part)).collect()
    }

    fn arguments(&mut self, node: Syntax<'_>) -> Vec<Node> {
        self.each(node.field("arguments").into_iter().flat_map(Parts::parts))
    }

    fn statement(&mut self, node: Syntax<'_>) -> Kind {
        let text = self.text;
        let label = || node.field("label").map(|label| label.text(text).to_owned());
        match node.kind() {
            "expression_statement" => self.required(node.first()).kind,
            "variable_declaration" | "lexical_declaration" => {
                let is_global = !self.in_function && node.kind() == "variable_declaration";
                Kind::Block(node.parts().into_iter().map(|part| self.declarator(part, is_global)).collect())
            }
            "function_declaration" | "class_declaration" | "generator_function_declaration" => {
                let value = self.function(node).at(node.start_byte());
                Kind::Declare(Variable::untyped(node.field_text("name", text), value.at, Some(value)).into())
            }
            "if_statement" => Kind::If(
                self.child(node, "condition"),
                self.child(node, "consequence"),
                self.optional(node.field("alternative").and_then(Parts::first)),
            ),
            "while_statement" | "do_statement" | "for_statement" => {
                let repeated = Loop {
                    test: node.field("condition").filter(|test| test.text(text) != ";").map(|test| self.node(test)),
                    body: *self.child(node, "body"),
                    updates: self.each(node.field("increment")),
                    tests_first: node.kind() != "do_statement",
                };
                Kind::Block(vec![*self.child(node, "initializer"), Kind::Loop(repeated.into()).at(node.start_byte())])
            }
            "for_in_statement" => {
                let mut names = self.bound(node.field("left"));
                let item = names.pop().unwrap_or_default();
                let mut body = declarations(names);
                body.push(*self.child(node, "body"));
                Kind::Each(item.into(), self.child(node, "right"), Kind::Block(body).at(node.start_byte()).into())
            }
            "switch_statement" => {
                let subject = self.child(node, "value");
                let cases = node.field("body").into_iter().flat_map(Parts::parts);
                let read = |case: Syntax<'_>| Case {
                    labels: self.each(case.field("value")),
                    body: self.each(case.fields("body")),
                };
                Kind::Switch(subject, cases.map(read).collect())
            }
            "try_statement" => {
                let catch = node.field("handler").map(|clause| Catch {
                    types: Vec::new(),
                    name: clause.field_text("parameter", text).to_owned(),
                    body: *self.child(clause, "body"),
                });
                let finally = self.optional(node.field("finalizer").and_then(Parts::first));
                Kind::Try(self.child(node, "body"), catch.into_iter().collect(), finally)
            }
            "labeled_statement" => Kind::Labelled(label().unwrap_or_default(), self.child(node, "body")),
            "return_statement" => Kind::Return(self.optional(node.first())),
            "throw_statement" => Kind::Throw(self.required(node.first())),
            "break_statement" => Kind::Break(label()),
            "continue_statement" => Kind::Continue(label()),
            "with_statement" | "import_statement" => Kind::Unreadable,
            _ => Kind::Block(self.each(node.parts())),
        }
    }

    fn declarator(&mut self, node: Syntax<'_>, is_global: bool) -> Node {
        let (name, at) = (node.field("name"), node.start_byte());
        let is_plain = name.is_some_and(|name| name.kind() == "identifier");
        let kind = match self.optional(node.field("value")) {
            Some(value) if is_plain && is_global => Kind::Assign(self.required(name), value),
            value if is_plain => {
                let variable = Variable::untyped(node.field_text("name", self.text), at, value.map(|value| *value));
                Kind::Declare(variable.into())
            }
            value => Kind::Block(value.map(|value| *value).into_iter().chain(declarations(self.bound(name))).collect()),
        };
        kind.at(at)
    }

    /// The names that a parameter list or a pattern binds.
    fn bound(&self, pattern: Option<Syntax<'_>>) -> Vec<Variable> {
        let (mut pending, mut names) = (Vec::from_iter(pattern), Vec::new());
        while let Some(part) = pending.pop() {
            match part.kind() {
                "identifier" | "shorthand_property_identifier_pattern" => {
                    names.push(Variable::untyped(part.text(self.text), part.start_byte(), None));
                }
                "assignment_pattern" | "object_assignment_pattern" => pending.extend(part.field("left")),
                _ => pending.extend(part.parts().into_iter().rev()),
            }
        }
        names
    }

    fn function(&mut self, node: Syntax<'_>) -> Kind {
        let outer = std::mem::replace(&mut self.in_function, true);
        let body = Some(*self.child(node, "body"));
        self.in_function = outer;
        let parameters = self.bound(node.field("parameters").or(node.field("parameter")));
        Kind::Lambda(Function { at: node.start_byte(), parameters, body, ..Function::default() }.into())
    }

    fn object_of(&mut self, access: Syntax<'_>) -> Box<Node> {
        let object = self.child(access, "object");
        if access.field("optional_chain").is_some() {
            Kind::Probe(object).at(access.start_byte()).into()
        } else {
            object
        }
    }

    fn call(&mut self, node: Syntax<'_>) -> Kind {
        let callee = node.field("function").unwrap_or(node);
        let (object, name) = match callee.kind() {
            "identifier" => (None, callee.text(self.text)),
            "member_expression" => (Some(self.object_of(callee)), callee.field_text("property", self.text)),
            _ => (Some(self.child(node, "function")), "call"),
        };
        Kind::Call { object, name: name.to_owned(), arguments: self.arguments(node) }
    }

    fn entry(&mut self, node: Syntax<'_>) -> (Node, Node) {
        let key = node.field("key").unwrap_or(node);
        let name = match key.kind() {
            "property_identifier" | "shorthand_property_identifier" => Kind::Text(key.text(self.text).to_owned()),
            "string" => self.node(key).kind,
            "computed_property_name" => self.required(key.first()).kind,
            _ => Kind::Opaque(Vec::new()),
        };
        (name.at(key.start_byte()), self.node(node.field("value").unwrap_or(node)))
    }

    fn expression(&mut self, node: Syntax<'_>) -> Kind {
        let text = self.text;
        let operator = node.field_text("operator", text);
        match node.kind() {
            "program" | "statement_block" | "sequence_expression" => {
                let mut parts = node.parts();
                // Functions can be called before their declarations.
                parts.sort_by_key(|part| part.kind() != "function_declaration");
                Kind::Block(self.each(parts))
            }
            "identifier" | "shorthand_property_identifier" => Kind::Name(node.text(text).to_owned()),
            "string" | "template_string" => Kind::Join(self.each(node.parts())),
            "string_fragment" | "escape_sequence" => Kind::Text(unescaped(node, text)),
            "null" | "undefined" => Kind::Null,
            "true" | "false" => Kind::Bool(node.kind() == "true"),
            "parenthesized_expression" | "template_substitution" => self.required(node.first()).kind,
            "member_expression" => Kind::Member(self.object_of(node), node.field_text("property", text).to_owned()),
            "subscript_expression" => Kind::Index(self.object_of(node), self.child(node, "index")),
            "call_expression" => self.call(node),
            "new_expression" => {
                let class = node.field_text("constructor", text).to_owned();
                Kind::New { class, arguments: self.arguments(node), body: None }
            }
            "function_expression" | "arrow_function" | "method_definition" | "generator_function" => {
                self.function(node)
            }
            "assignment_expression" => Kind::Assign(self.child(node, "left"), self.child(node, "right")),
            "augmented_assignment_expression" => Kind::Update(self.child(node, "left"), self.each(node.field("right"))),
            "update_expression" => Kind::Update(self.child(node, "argument"), Vec::new()),
            "binary_expression" if operator == "+" => Kind::Join(self.each(summands(node, text))),
            "binary_expression" => Kind::binary(operator, *self.child(node, "left"), *self.child(node, "right")),
            "unary_expression" if operator == "!" => Kind::Not(self.child(node, "argument")),
            "unary_expression" if operator == "typeof" => Kind::Probe(self.child(node, "argument")),
            "ternary_expression" => Kind::If(
                self.child(node, "condition"),
                self.child(node, "consequence"),
                Some(self.child(node, "alternative")),
            ),
            "array" => Kind::List(self.each(node.parts())),
            "object" => Kind::Map(node.parts().into_iter().map(|entry| self.entry(entry)).collect()),
            _ => Kind::Opaque(self.each(node.parts())),
        }
    }
}

fn declarations(names: Vec<Variable>) -> Vec<Node> {
    names.into_iter().map(|name| Kind::Declare(name.into()).at(0)).collect()
}
