//! Groovy's expressions.

use super::tokens::{Class, Piece};
use super::{Parsed, Parser, Stop};
use crate::code::parse::{Function, Kind, Node, Variable};

/// From the loosest to the tightest. `>>` is read as two signs, because it also closes type arguments.
const LEVELS: [&[&str]; 7] = [
    &["||"],
    &["&&"],
    &["|", "^", "&"],
    &["==", "!=", "===", "!==", "<=>", "=~", "==~"],
    &["<", ">", "<=", ">=", "in", "instanceof", "as"],
    &["<<", "..", "..<"],
    &["+", "-", "*", "/", "%", "**"],
];

impl Parser<'_> {
    /// An expression, or a call without brackets such as `println x`.
    pub(super) fn command(&mut self) -> Parsed<Kind> {
        let head = self.expression()?;
        let starts_value = self.tokens.get(self.next).is_some_and(|token| !matches!(token.class, Class::Sign));
        if self.at_statement_end() || !starts_value {
            return Ok(head.kind);
        }
        if !matches!(head.kind, Kind::Name(_) | Kind::Member(..)) {
            return Err(Stop::Beyond(self.at()));
        }
        let arguments = self.arguments()?;
        Ok(call(head, arguments))
    }

    pub(super) fn expression(&mut self) -> Parsed<Node> {
        let (at, depth) = (self.at(), self.depth);
        self.descend()?;
        let left = self.binary(0)?;
        let sign = self.ahead(0);
        self.next += 1;
        let kind = match sign {
            "=" if matches!(left.kind, Kind::Text(_) | Kind::Join(_) | Kind::Call { .. }) => {
                return self.wrong(tr!("only a variable or property can stand before '='"));
            }
            "=" => Kind::Assign(left.into(), self.expression()?.into()),
            "?:" => Kind::binary(sign, left, self.expression()?),
            "?" => {
                let then = self.expression()?;
                self.expect(":")?;
                Kind::If(left.into(), then.into(), Some(self.expression()?.into()))
            }
            _ if sign.ends_with('=') => Kind::Update(left.into(), vec![self.expression()?]),
            _ => {
                (self.next, self.depth) = (self.next - 1, depth);
                return Ok(left);
            }
        };
        self.depth = depth;
        Ok(kind.at(at))
    }

    fn binary(&mut self, loosest: usize) -> Parsed<Node> {
        let mut left = self.unary()?;
        loop {
            let negated = self.ahead(0) == "!" && matches!(self.ahead(1), "in" | "instanceof");
            let (sign, at) = (self.ahead(negated.into()), left.at);
            let level = LEVELS.iter().position(|signs| signs.contains(&sign)).filter(|&level| level >= loosest);
            let Some(level) = level.filter(|_| self.on_same_line(0) || !matches!(sign, "+" | "-")) else {
                return Ok(left);
            };
            self.next += 1 + usize::from(negated);
            while sign == ">" && self.eat(">") {}
            if !(sign == "+" && matches!(left.kind, Kind::Join(_))) {
                self.descend()?;
            }
            let kind = match sign {
                "as" => Kind::Cast(self.type_name().ok_or(Stop::Beyond(at))?, left.into()),
                "instanceof" => self.type_name().map(|_| Kind::Is(left.into(), None)).ok_or(Stop::Beyond(at))?,
                "<<" => Kind::Call {
                    object: Some(left.into()),
                    name: "add".into(),
                    arguments: vec![self.binary(level + 1)?],
                },
                _ => Kind::binary(sign, left, self.binary(level + 1)?),
            };
            left = if negated { Kind::Not(kind.at(at).into()).at(at) } else { kind.at(at) };
        }
    }

    fn unary(&mut self) -> Parsed<Node> {
        let (at, sign, start, depth) = (self.at(), self.ahead(0), self.next, self.depth);
        self.descend()?;
        self.next += 1;
        let cast = if sign == "(" { self.type_name().filter(|_| self.eat(")")) } else { None };
        let casts = self.on_same_line(0) && (self.is_word(0) || matches!(self.ahead(0), "" | "("));
        let node = match (sign, cast) {
            ("!", _) => Kind::Not(self.unary()?.into()).at(at),
            ("-" | "+" | "~" | "*", _) => Kind::Opaque(vec![self.unary()?]).at(at),
            ("++" | "--", _) => Kind::Update(self.unary()?.into(), Vec::new()).at(at),
            (_, Some(type_name)) if casts => Kind::Cast(type_name, self.unary()?.into()).at(at),
            _ => {
                self.next = start;
                let first = self.primary()?.at(at);
                self.postfix(first)?
            }
        };
        self.depth = depth;
        Ok(node)
    }

    fn postfix(&mut self, mut node: Node) -> Parsed<Node> {
        loop {
            let (sign, at) = (self.ahead(0), node.at);
            let continues = matches!(sign, "." | "?." | "*." | ".@" | ".&" | "::")
                || self.on_same_line(0) && matches!(sign, "(" | "[" | "{" | "++" | "--");
            if !continues {
                return Ok(node);
            }
            self.descend()?;
            self.next += 1;
            node = match sign {
                "(" => call(node, self.enclosed(")")?).at(at),
                "{" => match (self.closure()?.at(at), node.kind) {
                    (closure, Kind::Call { object, name, mut arguments }) => {
                        arguments.push(closure);
                        Kind::Call { object, name, arguments }.at(at)
                    }
                    (closure, kind) => call(kind.at(at), vec![closure]).at(at),
                },
                "[" => {
                    let mut keys = self.enclosed("]")?;
                    let key = if keys.len() == 1 { keys.remove(0) } else { Kind::Opaque(keys).at(at) };
                    Kind::Index(node.into(), key.into()).at(at)
                }
                "++" | "--" => Kind::Update(node.into(), Vec::new()).at(at),
                _ => self.member(node, sign)?,
            };
        }
    }

    fn member(&mut self, object: Node, sign: &str) -> Parsed<Node> {
        let at = self.at();
        let object = Box::new(if sign == "?." { Kind::Probe(object.into()).at(at) } else { object });
        if !self.is_word(0) {
            return Ok(Kind::Index(object, self.primary()?.at(at).into()).at(at));
        }
        let name = self.word()?.to_owned();
        Ok(if matches!(sign, ".&" | "::") { Kind::MethodReference(object, name) } else { Kind::Member(object, name) }
            .at(at))
    }

    fn enclosed(&mut self, end: &str) -> Parsed<Vec<Node>> {
        let values = if self.ahead(0) == end { Vec::new() } else { self.arguments()? };
        self.expect(end).map(|()| values)
    }

    /// Values with commas between them. Those with a name and a colon are gathered into a map, which comes first.
    fn arguments(&mut self) -> Parsed<Vec<Node>> {
        let (at, mut values, mut named) = (self.at(), Vec::new(), Vec::new());
        loop {
            let is_key = self.is_word(0) && self.ahead(1) == ":";
            let value = if is_key { Kind::Text(self.word()?.into()).at(self.at()) } else { self.expression()? };
            if self.eat(":") {
                named.push((value, self.expression()?));
            } else {
                values.push(value);
            }
            if !self.eat(",") || matches!(self.ahead(0), ")" | "]") {
                break;
            }
        }
        if !named.is_empty() {
            values.insert(0, Kind::Map(named).at(at));
        }
        Ok(values)
    }

    fn closure(&mut self) -> Parsed<Kind> {
        let (start, at) = (self.next, self.at());
        let parameters = self.parameters("->").unwrap_or_else(|_| {
            self.next = start;
            vec![Variable::untyped("it", at, None)]
        });
        let body = Some(Kind::Block(self.statements()?).at(at));
        self.expect("}")?;
        Ok(Kind::Lambda(Function { at, parameters, body, ..Function::default() }.into()))
    }

    fn primary(&mut self) -> Parsed<Kind> {
        let Some(token) = self.tokens.get(self.next) else {
            return self.wrong(tr!("the script ends where a value must follow"));
        };
        if matches!(token.text, ")" | "]" | "}" | ";" | "," | "=" | "==" | "!=" | "&&" | "||" | "%" | "^" | "else") {
            return self.wrong(tr!("a value is missing before '{sign}'", sign = token.text));
        }
        self.next += 1;
        Ok(match (&token.class, token.text) {
            (Class::Number, _) | (_, "this") => Kind::Opaque(Vec::new()),
            (Class::Text(pieces), _) => self.template(pieces, token.at)?,
            (_, "null") => Kind::Null,
            (_, "true" | "false") => Kind::Bool(token.text == "true"),
            (_, "new") => {
                let class = self.type_name().ok_or(Stop::Beyond(token.at))?;
                let arguments = if self.eat("(") { self.enclosed(")")? } else { Vec::new() };
                Kind::New { class, arguments, body: None }
            }
            (_, "(") => {
                let inner = self.expression()?;
                self.expect(")").map(|()| inner.kind)?
            }
            (_, "[") if self.eat(":") => self.expect("]").map(|()| Kind::Map(Vec::new()))?,
            (_, "[") => {
                let is_map = self.ahead(1) == ":" || self.ahead(0) == "(" && self.ahead(3) == ":";
                let mut values = self.enclosed("]")?;
                if is_map && values.len() == 1 { values.remove(0).kind } else { Kind::List(values) }
            }
            (_, "{") => self.closure()?,
            (Class::Word, name) if !matches!(name, "def" | "switch" | "if") => Kind::Name(name.to_owned()),
            _ => return Err(Stop::Beyond(token.at)),
        })
    }

    fn template(&self, pieces: &[Piece<'_>], at: usize) -> Parsed<Kind> {
        let read = |piece: &Piece<'_>| match piece {
            Piece::Plain(text) => Ok(Kind::Text(text.clone()).at(at)),
            Piece::Code(tokens) => Parser { tokens, next: 0, depth: self.depth, imports: Vec::new() }.script(),
        };
        pieces.iter().map(read).collect::<Parsed<_>>().map(Kind::Join)
    }
}

fn call(callee: Node, arguments: Vec<Node>) -> Kind {
    match callee.kind {
        Kind::Name(name) => Kind::Call { object: None, name, arguments },
        Kind::Member(object, name) => Kind::Call { object: Some(object), name, arguments },
        kind => Kind::Call { object: Some(kind.at(callee.at).into()), name: "call".into(), arguments },
    }
}
