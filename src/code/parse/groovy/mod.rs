//! Groovy's statements, as far as scripts in process models use them.
//!
//! The language is larger than this reader. So only what no Groovy allows is a syntax error; anything else that
//! it cannot follow makes the script unreadable.

mod expressions;
mod tokens;

use tokens::{Class, Token};

use super::{Case, Catch, DEEPEST, Fault, Function, Kind, Loop, Node, Variable};

const MODIFIERS: [&str; 7] = ["def", "var", "final", "static", "private", "public", "protected"];
const PRIMITIVES: [&str; 9] = ["int", "long", "short", "byte", "char", "float", "double", "boolean", "void"];

/// The script and its imports.
pub fn parse(text: &str) -> Result<(Node, Vec<String>), Fault> {
    let tokens = tokens::tokens(text)?;
    let mut parser = Parser { tokens: &tokens, next: 0, depth: 0, imports: Vec::new() };
    match parser.script() {
        Ok(script) => Ok((script, parser.imports)),
        Err(Stop::Wrong(fault)) => Err(fault),
        Err(Stop::Beyond(at)) => Ok((Kind::Unreadable.at(at), Vec::new())),
    }
}

enum Stop {
    Wrong(Fault),
    /// Perhaps Groovy, but none that is read here.
    Beyond(usize),
}

type Parsed<T> = Result<T, Stop>;

struct Parser<'t> {
    tokens: &'t [Token<'t>],
    next: usize,
    depth: usize,
    imports: Vec<String>,
}

impl<'t> Parser<'t> {
    fn ahead(&self, by: usize) -> &'t str {
        self.tokens.get(self.next + by).map_or("", |token| token.text)
    }

    fn is_word(&self, by: usize) -> bool {
        self.tokens.get(self.next + by).is_some_and(|token| matches!(token.class, Class::Word))
    }

    fn on_same_line(&self, by: usize) -> bool {
        self.tokens.get(self.next + by).is_some_and(|token| !token.starts_line)
    }

    fn at(&self) -> usize {
        self.tokens.get(self.next).or(self.tokens.last()).map_or(0, |token| token.at)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.ahead(0) == text;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(Stop::Beyond(self.at())) }
    }

    fn word(&mut self) -> Parsed<&'t str> {
        let word = Some(self.ahead(0)).filter(|_| self.is_word(0)).ok_or(Stop::Beyond(self.at()))?;
        self.next += 1;
        Ok(word)
    }

    fn wrong<T>(&self, message: String) -> Parsed<T> {
        Err(Stop::Wrong(Fault { at: self.at(), message }))
    }

    /// Counts one more level of the tree, until the caller restores `depth`.
    fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > DEEPEST { Err(Stop::Beyond(self.at())) } else { Ok(()) }
    }

    fn at_statement_end(&self) -> bool {
        !self.on_same_line(0) || matches!(self.ahead(0), ";" | "}" | "else" | "case" | "default")
    }

    fn script(&mut self) -> Parsed<Node> {
        let mut body = self.statements()?;
        // Methods can be called before their declarations.
        let is_method = |value: &Node| matches!(&value.kind, Kind::Lambda(function) if !function.name.is_empty());
        body.sort_by_key(|part| !matches!(&part.kind, Kind::Declare(it) if it.value.as_ref().is_some_and(is_method)));
        if self.next < self.tokens.len() { Err(Stop::Beyond(self.at())) } else { Ok(Kind::Block(body).at(0)) }
    }

    fn statements(&mut self) -> Parsed<Vec<Node>> {
        let mut body = Vec::new();
        while self.next < self.tokens.len() && !matches!(self.ahead(0), "}" | "case" | "default") {
            if !self.eat(";") {
                body.push(self.statement()?);
                if !self.at_statement_end() && self.tokens[self.next - 1].text != "}" {
                    return Err(Stop::Beyond(self.at()));
                }
            }
        }
        Ok(body)
    }

    fn body(&mut self) -> Parsed<Node> {
        let at = self.at();
        if self.ahead(0) == ";" {
            return Ok(Kind::Block(Vec::new()).at(at));
        }
        if !self.eat("{") {
            return self.statement();
        }
        let body = self.statements()?;
        self.expect("}")?;
        Ok(Kind::Block(body).at(at))
    }

    fn condition(&mut self) -> Parsed<Node> {
        if !self.eat("(") {
            return self
                .wrong(tr!("'{word}' needs a condition in round brackets", word = self.tokens[self.next - 1].text));
        }
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    fn statement(&mut self) -> Parsed<Node> {
        let (at, depth, keyword) = (self.at(), self.depth, self.ahead(0));
        self.descend()?;
        self.next += 1;
        let kind = match keyword {
            "if" => {
                let (condition, then) = (self.condition()?, self.body()?);
                self.next += usize::from(self.ahead(0) == ";" && self.ahead(1) == "else");
                Kind::If(condition.into(), then.into(), if self.eat("else") { Some(self.body()?.into()) } else { None })
            }
            "while" => repeated(Some(self.condition()?), self.body()?, Vec::new()),
            "for" => self.for_loop()?,
            "switch" => self.switch()?,
            "try" => self.attempt()?,
            "return" => Kind::Return(if self.at_statement_end() { None } else { Some(self.expression()?.into()) }),
            "throw" => Kind::Throw(self.expression()?.into()),
            "assert" => self.expression()?.kind,
            "break" => Kind::Break(self.label()),
            "continue" => Kind::Continue(self.label()),
            "import" | "package" => self.import(),
            "class" | "interface" | "enum" | "trait" | "do" | "@" => return Err(Stop::Beyond(at)),
            _ if self.tokens.get(self.next - 1).is_some_and(|label| matches!(label.class, Class::Word))
                && self.eat(":") =>
            {
                Kind::Labelled(keyword.to_owned(), self.statement()?.into())
            }
            _ => {
                self.next -= 1;
                self.simple_statement()?
            }
        };
        self.depth = depth;
        Ok(kind.at(at))
    }

    fn label(&mut self) -> Option<String> {
        if self.at_statement_end() { None } else { self.word().ok().map(str::to_owned) }
    }

    fn import(&mut self) -> Kind {
        self.eat("static");
        let mut path = String::new();
        while !self.at_statement_end() {
            path += self.ahead(0);
            self.next += 1;
        }
        self.imports.push(path);
        Kind::Block(Vec::new())
    }

    fn simple_statement(&mut self) -> Parsed<Kind> {
        let Some(mut variable) = self.declared() else { return self.command() };
        if self.on_same_line(0) && self.eat("(") {
            let parameters = self.parameters(")")?;
            let (name, at, body) = (variable.name.clone(), variable.at, Some(self.body()?));
            let method = Function { name, at, parameters, body, ..Function::default() };
            variable.value = Some(Kind::Lambda(method.into()).at(at));
            return Ok(Kind::Declare(variable.into()));
        }
        let mut declarations = Vec::new();
        loop {
            variable.value = if self.eat("=") { Some(self.expression()?) } else { None };
            declarations.push(Kind::Declare(variable.into()).at(self.at()));
            if !self.eat(",") {
                return Ok(Kind::Block(declarations));
            }
            variable = Variable::untyped(self.word()?, self.at(), None);
        }
    }

    /// Reads a type such as `java.util.List<String>[]`, if one stands here.
    fn type_name(&mut self) -> Option<String> {
        let mut length = 1;
        while self.ahead(length) == "." && self.is_word(length + 1) {
            length += 2;
        }
        let last = self.ahead(length - 1);
        if !self.is_word(0) || !(last.starts_with(char::is_uppercase) || PRIMITIVES.contains(&last)) {
            return None;
        }
        let name = (0..length).map(|by| self.ahead(by)).collect();
        let mut open = 0;
        while open > 0 || self.ahead(length) == "<" {
            match self.ahead(length) {
                "<" => open += 1,
                ">" => open -= 1,
                "," | "." | "?" | "[" | "]" => {}
                _ if self.is_word(length) => {}
                _ => return None,
            }
            length += 1;
        }
        while (self.ahead(length), self.ahead(length + 1)) == ("[", "]") {
            length += 2;
        }
        self.next += length;
        Some(name)
    }

    /// Reads `def x` or `Type x`, if that stands here.
    fn declared(&mut self) -> Option<Variable> {
        let start = self.next;
        while MODIFIERS.contains(&self.ahead(0)) {
            self.next += 1;
        }
        let after_modifiers = self.next;
        let type_name = self.type_name();
        let is_name = self.is_word(0) && self.on_same_line(0) && !matches!(self.ahead(0), "in" | "as" | "instanceof");
        let type_name = type_name.filter(|_| is_name);
        if type_name.is_none() {
            self.next = after_modifiers;
        }
        if self.next == start || !self.is_word(0) {
            self.next = start;
            return None;
        }
        let variable = Variable::untyped(self.ahead(0), self.at(), None);
        self.next += 1;
        Some(Variable { type_name: type_name.unwrap_or_default(), ..variable })
    }

    fn parameter(&mut self) -> Parsed<Variable> {
        self.declared().map_or_else(|| Ok(Variable::untyped(self.word()?, self.at(), None)), Ok)
    }

    fn parameters(&mut self, end: &str) -> Parsed<Vec<Variable>> {
        let mut parameters = Vec::new();
        while !self.eat(end) {
            parameters.push(self.parameter()?);
            if end == ")" && self.eat("=") {
                self.expression()?;
            }
            if self.ahead(0) != end {
                self.expect(",")?;
            }
        }
        Ok(parameters)
    }

    fn for_loop(&mut self) -> Parsed<Kind> {
        self.expect("(")?;
        let (start, at) = (self.next, self.at());
        if let Ok(item) = self.parameter()
            && (self.eat("in") || self.eat(":"))
        {
            let items = self.expression()?;
            self.expect(")")?;
            return Ok(Kind::Each(item.into(), items.into(), self.body()?.into()));
        }
        self.next = start;
        let mut clause = |end| {
            let clause = if self.ahead(0) == end { None } else { Some(self.simple_statement()?.at(at)) };
            self.expect(end).map(|()| clause)
        };
        let (first, test, update) = (clause(";")?, clause(";")?, clause(")")?);
        let repetition = repeated(test, self.body()?, Vec::from_iter(update));
        Ok(Kind::Block(first.into_iter().chain([repetition.at(at)]).collect()))
    }

    fn switch(&mut self) -> Parsed<Kind> {
        let (subject, mut cases) = (self.condition()?, Vec::new());
        self.expect("{")?;
        while !self.eat("}") {
            let labels = if self.eat("case") { vec![self.expression()?] } else { Vec::new() };
            self.eat("default");
            self.expect(":")?;
            cases.push(Case { labels, body: self.statements()? });
        }
        Ok(Kind::Switch(subject.into(), cases))
    }

    fn attempt(&mut self) -> Parsed<Kind> {
        let (body, mut catches) = (self.body()?, Vec::new());
        while self.eat("catch") {
            self.expect("(")?;
            let mut types = Vec::new();
            while let Some(name) = self.type_name() {
                types.push(name);
                self.eat("|");
            }
            let name = self.parameter()?.name;
            self.expect(")")?;
            catches.push(Catch { types, name, body: self.body()? });
        }
        Ok(Kind::Try(body.into(), catches, if self.eat("finally") { Some(self.body()?.into()) } else { None }))
    }
}

fn repeated(test: Option<Node>, body: Node, updates: Vec<Node>) -> Kind {
    Kind::Loop(Loop { test, body, updates, tests_first: true }.into())
}
