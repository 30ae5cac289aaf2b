//! The syntax tree. It keeps what bears on variables and on the flow of control; positions are byte offsets.

use std::ops::Range;

/// The name under which constructors are listed among methods.
pub const CONSTRUCTOR: &str = "<init>";

/// A Java file or a script.
#[derive(Debug, Default)]
pub struct Unit {
    pub package: String,
    /// As written, so `a.b.*` for a wildcard. Static imports are among them.
    pub imports: Vec<String>,
    /// Nested and anonymous ones too.
    pub types: Vec<Type>,
    /// A syntax error may hide some of its members.
    pub damaged: bool,
}

#[derive(Debug, Default)]
pub struct Type {
    /// Empty for an anonymous class.
    pub name: String,
    pub at: usize,
    pub outer: Option<usize>,
    pub is_abstract: bool,
    pub is_record: bool,
    /// The superclass comes first.
    pub supertypes: Vec<String>,
    pub annotations: Vec<Annotation>,
    pub fields: Vec<Variable>,
    pub methods: Vec<Function>,
    /// The blocks that run for each new instance.
    pub initialisers: Vec<Node>,
}

/// A field, parameter or local variable.
#[derive(Debug, Default)]
pub struct Variable {
    pub name: String,
    pub at: usize,
    /// Without type arguments. Empty where none is declared.
    pub type_name: String,
    pub modifiers: Modifiers,
    pub annotations: Vec<Annotation>,
    pub value: Option<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_final: bool,
    pub is_public: bool,
    pub is_abstract: bool,
    pub is_enum_constant: bool,
    /// Takes all the remaining arguments.
    pub is_variadic: bool,
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: String,
    pub at: usize,
    pub span: Range<usize>,
    pub result_type: String,
    pub modifiers: Modifiers,
    pub annotations: Vec<Annotation>,
    pub parameters: Vec<Variable>,
    pub body: Option<Node>,
}

impl Function {
    /// Whether it can be called with this many arguments.
    pub fn takes(&self, count: usize) -> bool {
        match &self.parameters[..] {
            [fixed @ .., last] if last.modifiers.is_variadic => fixed.len() <= count,
            parameters => parameters.len() == count,
        }
    }
}

#[derive(Debug)]
pub struct Annotation {
    /// The simple name.
    pub name: String,
    pub at: usize,
    pub arguments: Vec<(String, Node)>,
}

/// A statement or an expression.
#[derive(Debug)]
pub struct Node {
    pub at: usize,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Null,
    Bool(bool),
    Text(String),
    Number,
    /// Evaluates its parts and gives an unknown value.
    Opaque(Vec<Node>),
    /// Has a syntax error, or nests too deeply.
    Unreadable,
    Name(String),
    This,
    Super,
    Member(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    Call {
        object: Option<Box<Node>>,
        name: String,
        arguments: Vec<Node>,
    },
    /// `body` is the index of an anonymous class in the unit.
    New {
        class: String,
        arguments: Vec<Node>,
        body: Option<usize>,
    },
    ClassLiteral(String),
    Lambda(Box<Function>),
    MethodReference(Box<Node>, String),
    Cast(String, Box<Node>),
    Assign(Box<Node>, Box<Node>),
    /// `+=`, `++` and the like: reads the target, and leaves something unknown in it.
    Update(Box<Node>, Vec<Node>),
    /// Operands of `+`, or the pieces of a template.
    Join(Vec<Node>),
    Binary(Operator, Box<Node>, Box<Node>),
    Not(Box<Node>),
    /// True only for a value that is not null: `instanceof`, with the variable that it binds.
    Is(Box<Node>, Option<Box<Variable>>),
    /// The value itself, used in a way that copes with its absence: `typeof x`, `x?.y`.
    Probe(Box<Node>),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
    Declare(Box<Variable>),
    Block(Vec<Node>),
    If(Box<Node>, Box<Node>, Option<Box<Node>>),
    Switch(Box<Node>, Vec<Case>),
    Loop(Box<Loop>),
    Each(Box<Variable>, Box<Node>, Box<Node>),
    Labelled(String, Box<Node>),
    Try(Box<Node>, Vec<Catch>, Option<Box<Node>>),
    Return(Option<Box<Node>>),
    Yield(Box<Node>),
    Break(Option<String>),
    Continue(Option<String>),
    Throw(Box<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    And,
    Or,
    Equal,
    NotEqual,
    /// The left value unless it is null: `?:`, `??`.
    Otherwise,
}

#[derive(Debug)]
pub struct Loop {
    pub test: Option<Node>,
    pub body: Node,
    pub updates: Vec<Node>,
    pub tests_first: bool,
}

#[derive(Debug)]
pub struct Case {
    /// Empty for the default.
    pub labels: Vec<Node>,
    pub body: Vec<Node>,
}

#[derive(Debug)]
pub struct Catch {
    /// Empty to catch everything.
    pub types: Vec<String>,
    pub name: String,
    pub body: Node,
}

impl Kind {
    pub fn at(self, at: usize) -> Node {
        Node { at, kind: self }
    }

    pub fn binary(operator: &str, left: Node, right: Node) -> Self {
        let operator = match operator {
            "&&" => Operator::And,
            "||" => Operator::Or,
            "==" | "===" => Operator::Equal,
            "!=" | "!==" => Operator::NotEqual,
            "?:" | "??" => Operator::Otherwise,
            "instanceof" => return Self::Is(left.into(), None),
            _ => {
                // A long chain of operators stays flat.
                return match (operator, left.kind) {
                    ("+", Self::Join(parts)) => Self::Join(parts.into_iter().chain([right]).collect()),
                    ("+", kind) => Self::Join(vec![kind.at(left.at), right]),
                    (_, kind) => Self::Opaque(vec![kind.at(left.at), right]),
                };
            }
        };
        Self::Binary(operator, left.into(), right.into())
    }
}

impl Variable {
    pub fn untyped(name: &str, at: usize, value: Option<Node>) -> Self {
        Self { name: name.to_owned(), at, value, ..Self::default() }
    }
}

impl Annotation {
    /// The first of these arguments that is given. One without a name is called `value`.
    pub fn argument(&self, names: &[&str]) -> Option<&Node> {
        self.arguments.iter().find(|(name, _)| names.contains(&name.as_str())).map(|(_, value)| value)
    }
}

/// The first of the annotations that has one of these names.
pub fn annotation<'a>(annotations: &'a [Annotation], names: &[&str]) -> Option<&'a Annotation> {
    annotations.iter().find(|annotation| names.contains(&annotation.name.as_str()))
}

/// A name without its package or outer class.
pub fn simple(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
