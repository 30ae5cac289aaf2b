//! Java's statements and expressions.

use tree_sitter::Node as Syntax;

use super::java::Reader;
use super::tree::{Parts, summands, unescaped};
use super::{CONSTRUCTOR, Case, Catch, DEEPEST, Function, Kind, Loop, Node, Variable};

impl Reader<'_> {
    pub fn node(&mut self, node: Syntax<'_>) -> Node {
        let node = if node.kind() == "expression_statement" { node.first().unwrap_or(node) } else { node };
        self.depth += 1;
        let kind = match node.kind() {
            _ if self.depth > DEEPEST => Kind::Unreadable,
            kind if kind.ends_with("_statement") || kind.ends_with("_declaration") => self.statement(node),
            "method_invocation" => self.call(node),
            _ => self.expression(node),
        };
        self.depth -= 1;
        // In a chain of calls over several lines, each is found at its own name.
        let name = node.field("name").filter(|_| matches!(kind, Kind::Call { .. }));
        kind.at(name.unwrap_or(node).start_byte())
    }

    pub fn child(&mut self, node: Syntax<'_>, field: &str) -> Box<Node> {
        self.or_unreadable(node.field(field), node)
    }

    fn or_unreadable(&mut self, part: Option<Syntax<'_>>, whole: Syntax<'_>) -> Box<Node> {
        Box::new(part.map_or_else(|| Kind::Unreadable.at(whole.start_byte()), |part| self.node(part)))
    }

    fn optional(&mut self, part: Option<Syntax<'_>>) -> Option<Box<Node>> {
        part.map(|part| self.node(part).into())
    }

    pub fn all(&mut self, list: Option<Syntax<'_>>) -> Vec<Node> {
        self.each(list.map(Parts::parts).unwrap_or_default())
    }

    fn each(&mut self, parts: Vec<Syntax<'_>>) -> Vec<Node> {
        parts.into_iter().map(|part| self.node(part)).collect()
    }

    fn statement(&mut self, node: Syntax<'_>) -> Kind {
        let text = self.text;
        let label = || node.first().map(|label| label.text(text).to_owned());
        match node.kind() {
            "local_variable_declaration" => Kind::Block(self.variables(node).into_iter().map(declare).collect()),
            "if_statement" => Kind::If(
                self.child(node, "condition"),
                self.child(node, "consequence"),
                self.optional(node.field("alternative")),
            ),
            "while_statement" | "do_statement" | "for_statement" => self.repetition(node),
            "enhanced_for_statement" => {
                let mut item = self.variable(node, node);
                let items = item.value.take().unwrap_or_else(|| Kind::Unreadable.at(item.at));
                Kind::Each(item.into(), items.into(), self.child(node, "body"))
            }
            "labeled_statement" => {
                Kind::Labelled(label().unwrap_or_default(), self.or_unreadable(node.parts().pop(), node))
            }
            "try_statement" | "try_with_resources_statement" => self.attempt(node),
            "return_statement" => Kind::Return(self.optional(node.first())),
            "yield_statement" => Kind::Yield(self.or_unreadable(node.first(), node)),
            "throw_statement" => Kind::Throw(self.or_unreadable(node.first(), node)),
            "break_statement" => Kind::Break(label()),
            "continue_statement" => Kind::Continue(label()),
            "assert_statement" | "synchronized_statement" => Kind::Block(self.all(Some(node))),
            _ => {
                self.declaration(node);
                Kind::Block(Vec::new())
            }
        }
    }

    fn repetition(&mut self, node: Syntax<'_>) -> Kind {
        let mut parts = self.each(node.fields("init"));
        let repeated = Loop {
            test: node.field("condition").map(|test| self.node(test)),
            body: *self.child(node, "body"),
            updates: self.each(node.fields("update")),
            tests_first: node.kind() != "do_statement",
        };
        parts.push(Kind::Loop(repeated.into()).at(node.start_byte()));
        Kind::Block(parts)
    }

    fn attempt(&mut self, node: Syntax<'_>) -> Kind {
        let resources = node.field("resources").into_iter().flat_map(Parts::parts);
        let mut body: Vec<_> = resources.map(|resource| declare(self.variable(resource, resource))).collect();
        body.push(*self.child(node, "body"));
        let read = |clause: Syntax<'_>| {
            let parameter = clause.first().unwrap_or(clause);
            let types = parameter.parts_of_kind("catch_type").into_iter().flat_map(Parts::parts);
            Catch {
                types: types.map(|name| self.type_name(Some(name))).collect(),
                name: parameter.field_text("name", self.text).to_owned(),
                body: *self.child(clause, "body"),
            }
        };
        let catches = node.parts_of_kind("catch_clause").into_iter().map(read).collect();
        let finally = self.optional(node.parts_of_kind("finally_clause").pop().and_then(Parts::first));
        Kind::Try(Kind::Block(body).at(node.start_byte()).into(), catches, finally)
    }

    fn case(&mut self, group: Syntax<'_>) -> Case {
        let (labels, body): (Vec<_>, _) = group.parts().into_iter().partition(|part| part.kind() == "switch_label");
        let is_default = labels.iter().any(|label| label.text(self.text).ends_with("default"));
        let labels = self.each(labels.into_iter().flat_map(Parts::parts).filter(|_| !is_default).collect());
        let mut body = self.each(body);
        if group.kind() == "switch_rule" {
            body = body.into_iter().map(|value| Kind::Yield(value.into()).at(group.start_byte())).collect();
        }
        Case { labels, body }
    }

    fn call(&mut self, node: Syntax<'_>) -> Kind {
        Kind::Call {
            object: self.optional(node.field("object")),
            name: node.field_text("name", self.text).to_owned(),
            arguments: self.all(node.field("arguments")),
        }
    }

    fn expression(&mut self, node: Syntax<'_>) -> Kind {
        let text = self.text;
        let operator = node.field_text("operator", text);
        match node.kind() {
            "identifier" | "type_identifier" => Kind::Name(node.text(text).to_owned()),
            "string_literal" => Kind::Text(node.parts().into_iter().map(|piece| unescaped(piece, text)).collect()),
            "null_literal" => Kind::Null,
            "decimal_integer_literal" => Kind::Number,
            "true" | "false" => Kind::Bool(node.kind() == "true"),
            "this" => Kind::This,
            "super" => Kind::Super,
            "block" | "constructor_body" => Kind::Block(self.all(Some(node))),
            "parenthesized_expression" => self.or_unreadable(node.first(), node).kind,
            "field_access" => Kind::Member(self.child(node, "object"), node.field_text("field", text).to_owned()),
            "array_access" => Kind::Index(self.child(node, "array"), self.child(node, "index")),
            "class_literal" => Kind::ClassLiteral(self.type_name(node.first())),
            "cast_expression" => Kind::Cast(self.type_name(node.field("type")), self.child(node, "value")),
            "assignment_expression" if operator == "=" => {
                Kind::Assign(self.child(node, "left"), self.child(node, "right"))
            }
            "assignment_expression" => Kind::Update(self.child(node, "left"), vec![*self.child(node, "right")]),
            "binary_expression" if operator == "+" => Kind::Join(self.each(summands(node, text))),
            "binary_expression" => Kind::binary(operator, *self.child(node, "left"), *self.child(node, "right")),
            "unary_expression" if operator == "!" => Kind::Not(self.child(node, "operand")),
            "ternary_expression" => Kind::If(
                self.child(node, "condition"),
                self.child(node, "consequence"),
                Some(self.child(node, "alternative")),
            ),
            "array_initializer" | "element_value_array_initializer" => Kind::List(self.all(Some(node))),
            "array_creation_expression" if node.field("value").is_some() => self.child(node, "value").kind,
            _ => self.rarer_expression(node),
        }
    }

    fn rarer_expression(&mut self, node: Syntax<'_>) -> Kind {
        match node.kind() {
            "explicit_constructor_invocation" => Kind::Call {
                object: Some(self.child(node, "constructor")),
                name: CONSTRUCTOR.to_owned(),
                arguments: self.all(node.field("arguments")),
            },
            "object_creation_expression" => {
                let class = self.type_name(node.field("type"));
                let body = node.parts_of_kind("class_body").pop().map(|body| self.anonymous(&class, body));
                Kind::New { class, arguments: self.all(node.field("arguments")), body }
            }
            "lambda_expression" => Kind::Lambda(Box::new(Function {
                at: node.start_byte(),
                parameters: self.parameters(node.field("parameters")),
                body: Some(*self.child(node, "body")),
                ..Function::default()
            })),
            "method_reference" => {
                let name = node.text(self.text).rsplit([':', '>']).next().unwrap_or_default().trim().to_owned();
                Kind::MethodReference(self.or_unreadable(node.first(), node), name)
            }
            "instanceof_expression" => {
                let bound = node.field("name").map(|name| Variable {
                    type_name: self.type_name(node.field("right")),
                    ..Variable::untyped(name.text(self.text), name.start_byte(), None)
                });
                Kind::Is(self.child(node, "left"), bound.map(Box::new))
            }
            "switch_expression" => {
                let groups = node.field("body").into_iter().flat_map(Parts::parts);
                Kind::Switch(self.child(node, "condition"), groups.map(|group| self.case(group)).collect())
            }
            _ => Kind::Opaque(self.all(Some(node))),
        }
    }
}

fn declare(variable: Variable) -> Node {
    let at = variable.at;
    Kind::Declare(variable.into()).at(at)
}
