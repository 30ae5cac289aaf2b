//! The declarations of a Java file.

use tree_sitter::Node as Syntax;

use super::tree::{self, Parts};
use super::{Annotation, CONSTRUCTOR, DEEPEST, Function, Kind, Modifiers, Type, Unit, Variable, simple};

pub fn parse(text: &str) -> Unit {
    let Some(tree) = tree::parse(&tree_sitter_java::LANGUAGE.into(), text) else {
        return Unit { damaged: true, ..Unit::default() };
    };
    let unit = Unit { damaged: tree.root_node().has_error(), ..Unit::default() };
    let mut reader = Reader { text, unit, owner: None, depth: 0 };
    for part in tree.root_node().parts() {
        let path = || {
            let pieces = part.parts().into_iter().filter(|piece| !piece.kind().ends_with("annotation"));
            pieces.map(|piece| piece.text(text)).collect::<Vec<_>>().join(".")
        };
        match part.kind() {
            "package_declaration" => reader.unit.package = path(),
            "import_declaration" => reader.unit.imports.push(path()),
            _ => reader.declaration(part),
        }
    }
    reader.unit
}

pub(super) struct Reader<'s> {
    pub text: &'s str,
    unit: Unit,
    owner: Option<usize>,
    pub depth: usize,
}

impl Reader<'_> {
    /// Adds a class, interface, enum, record or annotation type to the unit, and passes over anything else.
    pub fn declaration(&mut self, node: Syntax<'_>) {
        let kind = node.kind().strip_suffix("_declaration").unwrap_or_default();
        if !matches!(kind, "class" | "interface" | "enum" | "record" | "annotation_type") {
            return;
        }
        let (modifiers, annotations) = self.modifiers(node);
        let mut supertypes: Vec<_> = node.field("superclass").and_then(Parts::first).into_iter().collect();
        let lists = node.field("interfaces").into_iter().chain(node.parts_of_kind("extends_interfaces"));
        supertypes.extend(lists.filter_map(Parts::first).flat_map(Parts::parts));
        let mut components = self.parameters(node.field("parameters"));
        components.iter_mut().for_each(|component| component.modifiers.is_final = true);
        let declared = Type {
            name: node.field_text("name", self.text).to_owned(),
            at: node.field("name").unwrap_or(node).start_byte(),
            is_abstract: modifiers.is_abstract || kind == "interface",
            is_record: kind == "record",
            supertypes: supertypes.into_iter().map(|name| self.type_name(Some(name))).collect(),
            annotations,
            fields: components,
            ..Type::default()
        };
        self.add(declared, node.field("body"));
    }

    pub fn anonymous(&mut self, supertype: &str, body: Syntax<'_>) -> usize {
        self.add(Type { at: body.start_byte(), supertypes: vec![supertype.to_owned()], ..Type::default() }, Some(body))
    }

    fn add(&mut self, mut declared: Type, body: Option<Syntax<'_>>) -> usize {
        let index = self.unit.types.len();
        self.unit.types.push(Type::default());
        declared.outer = self.owner.replace(index);
        self.depth += 1;
        self.unit.damaged |= self.depth > DEEPEST;
        if let Some(body) = body.filter(|_| self.depth <= DEEPEST) {
            self.members(body, &mut declared);
        }
        self.depth -= 1;
        self.owner = declared.outer;
        self.unit.types[index] = declared;
        index
    }

    fn members(&mut self, body: Syntax<'_>, owner: &mut Type) {
        for member in body.parts() {
            match member.kind() {
                "field_declaration" | "constant_declaration" => owner.fields.extend(self.variables(member)),
                "method_declaration" | "constructor_declaration" => owner.methods.push(self.method(member)),
                "enum_constant" => owner.fields.push(self.enum_constant(member, &owner.name)),
                "enum_body_declarations" => self.members(member, owner),
                "block" => owner.initialisers.push(self.node(member)),
                _ => self.declaration(member),
            }
        }
    }

    fn enum_constant(&mut self, node: Syntax<'_>, class: &str) -> Variable {
        let arguments = self.all(node.field("arguments"));
        let body = node.field("body").map(|body| self.anonymous(class, body));
        let value = Kind::New { class: class.to_owned(), arguments, body }.at(node.start_byte());
        Variable {
            modifiers: Modifiers { is_static: true, is_final: true, is_enum_constant: true, ..Modifiers::default() },
            ..Variable::untyped(node.field_text("name", self.text), node.start_byte(), Some(value))
        }
    }

    fn method(&mut self, node: Syntax<'_>) -> Function {
        let at = node.field("name").unwrap_or(node).start_byte();
        let mut body = node.field("body").map(|body| self.node(body));
        if node.has_error() {
            body = Some(Kind::Block([Kind::Unreadable.at(at)].into_iter().chain(body).collect()).at(at));
        }
        let is_method = node.kind() == "method_declaration";
        let (modifiers, annotations) = self.modifiers(node);
        Function {
            name: if is_method { node.field_text("name", self.text) } else { CONSTRUCTOR }.to_owned(),
            at,
            span: node.byte_range(),
            result_type: self.type_name(node.field("type")),
            modifiers,
            annotations,
            parameters: self.parameters(node.field("parameters")),
            body,
        }
    }

    pub fn parameters(&mut self, list: Option<Syntax<'_>>) -> Vec<Variable> {
        let Some(list) = list else { return Vec::new() };
        let parameters = if list.kind() == "identifier" { vec![list] } else { list.parts() };
        let read = |parameter: Syntax<'_>| match parameter.kind() {
            "identifier" => Some(Variable::untyped(parameter.text(self.text), parameter.start_byte(), None)),
            "formal_parameter" => Some(self.variable(parameter, parameter)),
            "spread_parameter" => {
                let mut rest = self.variable(parameter, parameter.parts().pop()?);
                rest.modifiers.is_variadic = true;
                Some(rest)
            }
            _ => None,
        };
        parameters.into_iter().filter_map(read).collect()
    }

    pub fn variables(&mut self, declaration: Syntax<'_>) -> Vec<Variable> {
        let declarators = declaration.fields("declarator").into_iter();
        declarators.map(|declarator| self.variable(declaration, declarator)).collect()
    }

    pub fn variable(&mut self, declaration: Syntax<'_>, declarator: Syntax<'_>) -> Variable {
        let (mut modifiers, annotations) = self.modifiers(declaration);
        if declaration.kind() == "constant_declaration" {
            (modifiers.is_static, modifiers.is_final) = (true, true);
        }
        Variable {
            name: declarator.field_text("name", self.text).to_owned(),
            at: declarator.field("name").unwrap_or(declarator).start_byte(),
            type_name: self.type_name(declaration.field("type")),
            modifiers,
            annotations,
            value: declarator.field("value").map(|value| self.node(value)),
        }
    }

    pub fn type_name(&self, node: Option<Syntax<'_>>) -> String {
        let written = node.map_or("", |node| node.text(self.text));
        let bare = written.split('<').next().unwrap_or(written);
        bare.split_whitespace().next_back().unwrap_or_default().to_owned()
    }

    fn modifiers(&mut self, declaration: Syntax<'_>) -> (Modifiers, Vec<Annotation>) {
        let (mut modifiers, mut annotations) = (Modifiers::default(), Vec::new());
        if let Some(list) = declaration.child(0).filter(|list| list.kind() == "modifiers") {
            for word in list.children(&mut list.walk()) {
                match word.kind() {
                    "static" => modifiers.is_static = true,
                    "final" => modifiers.is_final = true,
                    "public" => modifiers.is_public = true,
                    "abstract" => modifiers.is_abstract = true,
                    "annotation" | "marker_annotation" => annotations.push(self.annotation(word)),
                    _ => {}
                }
            }
        }
        (modifiers, annotations)
    }

    fn annotation(&mut self, node: Syntax<'_>) -> Annotation {
        let read = |argument: Syntax<'_>| match argument.kind() {
            "element_value_pair" => (argument.field_text("key", self.text).to_owned(), *self.child(argument, "value")),
            _ => ("value".to_owned(), self.node(argument)),
        };
        let arguments = node.field("arguments").into_iter().flat_map(Parts::parts).map(read).collect();
        Annotation { name: simple(node.field_text("name", self.text)).to_owned(), at: node.start_byte(), arguments }
    }
}
