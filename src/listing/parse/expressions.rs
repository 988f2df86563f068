//! Reads expressions, from the loosest operator to the tightest.

use super::{Parsed, Parser};
use crate::listing::keywords::Key;
use crate::listing::lexer::Kind;
use crate::listing::source::Span;
use crate::listing::stack;
use crate::listing::syntax::{Clause, Comparison, Expression, Form, Operator};
use crate::listing::value::{Shape, Value};

const COMPARISONS: [(Key, Comparison); 8] = [
    ("=", Comparison::Equal),
    ("!=", Comparison::Unequal),
    ("<", Comparison::Less),
    ("<=", Comparison::AtMost),
    (">", Comparison::Greater),
    (">=", Comparison::AtLeast),
    ("in", Comparison::In),
    ("not in", Comparison::NotIn),
];

impl Parser<'_> {
    /// An expression that began at `start` and ends with the last token taken.
    fn since(&self, start: Span, form: Form) -> Expression {
        Expression { span: start.to(self.last), form }
    }

    /// The literal `true`, where a condition is left out.
    pub(super) fn truth(&self) -> Expression {
        Expression { span: self.here().beginning(), form: Form::Literal(Value::Bool(true)) }
    }

    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        self.descend()?;
        let mut value = stack::with_room(|| self.disjunction())?;
        if self.eat("if") {
            let condition = self.disjunction()?;
            self.expect("else", phrase!("example-conditional"))?;
            let (start, otherwise) = (value.span, self.expression()?);
            value = self.since(start, Form::If(Box::new([condition, value, otherwise])));
        }
        self.nesting -= 1;
        Ok(value)
    }

    /// Reads operands that are joined by any of `operators`, which associate to the left.
    fn chain(
        &mut self,
        operators: &[(Key, Operator)],
        operand: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let (nesting, mut left) = (self.nesting, operand(self)?);
        while let Some(&(_, operator)) = operators.iter().find(|(key, _)| self.eat(key)) {
            self.descend()?;
            let (start, right) = (left.span, operand(self)?);
            left = self.since(start, Form::Binary(operator, Box::new([left, right])));
        }
        self.nesting = nesting;
        Ok(left)
    }

    fn disjunction(&mut self) -> Parsed<Expression> {
        self.chain(&[("or", Operator::Or)], |this| {
            this.chain(&[("and", Operator::And)], Self::negation)
        })
    }

    /// Reads any number of the prefix operator `key`, and then an operand with `tighter`.
    fn prefixed(
        &mut self,
        key: Key,
        form: fn(Box<Expression>) -> Form,
        tighter: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let start = self.here();
        if !self.eat(key) {
            return tighter(self);
        }
        self.descend()?;
        let operand = self.prefixed(key, form, tighter)?;
        self.nesting -= 1;
        Ok(self.since(start, form(Box::new(operand))))
    }

    fn negation(&mut self) -> Parsed<Expression> {
        self.prefixed("not", Form::Not, Self::comparison)
    }

    fn comparison(&mut self) -> Parsed<Expression> {
        let (first, mut rest) = (self.range()?, Vec::new());
        while let Some(&(_, comparison)) = COMPARISONS.iter().find(|(key, _)| self.eat(key)) {
            rest.push((comparison, self.range()?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            self.since(first.span, Form::Compare(Box::new(first), rest))
        })
    }

    fn range(&mut self) -> Parsed<Expression> {
        self.chain(&[("..", Operator::Range)], |this| {
            this.chain(&[("+", Operator::Add), ("-", Operator::Subtract)], Self::product)
        })
    }

    fn product(&mut self) -> Parsed<Expression> {
        let operators =
            [("*", Operator::Multiply), ("/", Operator::Divide), ("mod", Operator::Modulo)];
        self.chain(&operators, |this| this.prefixed("-", Form::Negative, Self::postfix))
    }

    pub(super) fn postfix(&mut self) -> Parsed<Expression> {
        let (nesting, start, mut value) = (self.nesting, self.here(), self.primary()?);
        while let Some(symbol) = self.eat_any(&["[", "."]) {
            self.descend()?;
            let opening = self.last;
            let form = if symbol == "[" {
                let key = self.expression()?;
                if self.sees(":") {
                    return Err(self.here().wrong(say!("colon-slice"), say!("colon-slice-help")));
                }
                self.close(opening, "]")?;
                Form::Index(Box::new([value, key]))
            } else if self.kind(0) == Some(Kind::Number) {
                return Err(start
                    .to(self.here())
                    .wrong(say!("decimal-number"), say!("decimal-number-help")));
            } else {
                let field = self.word(phrase!("a-variable-name"), phrase!("example-field"))?;
                match self.sees("(") {
                    true => Form::Method(Box::new(value), field, self.bracketed(Self::expression)?),
                    false => Form::Field(Box::new(value), field),
                }
            };
            value = self.since(start, form);
        }
        self.nesting = nesting;
        Ok(value)
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let start = self.here();
        let form = match self.eat_any(&["true", "false", "none", "infinity", "∅", "(", "[", "{"])
        {
            Some(truth @ ("true" | "false")) => Form::Literal(Value::Bool(truth == "true")),
            Some("none") => Form::Literal(Value::None),
            Some("infinity") => Form::Literal(Value::Infinity),
            Some("∅") => Form::Collection(Shape::Set, Vec::new()),
            Some("(") => match self.collection(Shape::Tuple, ")")? {
                Form::Collection(_, mut only) if only.len() == 1 && !self.follows_comma => {
                    only.remove(0).form
                }
                form => form,
            },
            Some("[") => self.collection(Shape::List, "]")?,
            Some(_) if self.eat(":") => {
                self.close(start, "}").map(|()| Form::Collection(Shape::Map, Vec::new()))?
            }
            Some(_) => self.collection(Shape::Set, "}")?,
            None if matches!(self.text(0), "Ø" | "ø" | "Φ" | "φ") => {
                return Err(start.wrong(
                    say!("letter-for-empty-set", letter = self.text(0)),
                    say!("letter-for-empty-set-help"),
                ));
            }
            None if self.kind(0) == Some(Kind::Number) => self.number()?,
            None if self.kind(0) == Some(Kind::Text) => {
                return Err(
                    start.wrong(say!("no-strings"), self.example(phrase!("no-strings-help")))
                );
            }
            None if self.rest.is_empty() => {
                let help = say!("missing-value-help");
                return Err(start.wrong(say!("expected-at-end", wanted = phrase!("a-value")), help));
            }
            None if self.kind(0) != Some(Kind::Word)
                || self.language.reserved(self.text(0)).is_some() =>
            {
                return Err(self.expected(phrase!("a-value"), phrase!("example-value")));
            }
            None => {
                let name = self.word(phrase!("a-value"), phrase!("example-value"))?;
                if !self.eat("(") {
                    Form::Name(name)
                } else {
                    let bracket = self.last;
                    match self.collection(Shape::Tuple, ")")? {
                        Form::Collection(_, arguments) => Form::Call(name, arguments),
                        bare => Form::Call(name, vec![self.since(bracket, bare)]),
                    }
                }
            }
        };
        Ok(self.since(start, form))
    }

    fn number(&mut self) -> Parsed<Form> {
        let (digits, span) = (self.text(0).replace('_', ""), self.take(1));
        match (digits.parse(), digits.find(|c: char| !c.is_ascii_digit())) {
            (Ok(number), _) => Ok(Form::Literal(Value::Integer(number))),
            (_, None) => {
                Err(span.wrong(say!("huge-number"), self.example(phrase!("huge-number-help"))))
            }
            (_, Some(at)) => Err(span.wrong(
                say!("number-before-name"),
                say!("number-before-name-help", number = &digits[..at], name = &digits[at..]),
            )),
        }
    }

    /// Reads what stands between the bracket just taken and `closing`. A colon turns a set into a map.
    fn collection(&mut self, mut shape: Shape, closing: Key) -> Parsed<Form> {
        let (opening, mut parts) = (self.last, Vec::new());
        while !self.sees(closing) && !self.rest.is_empty() {
            let is_first = parts.is_empty();
            parts.push(self.expression()?);
            let binds = matches!(&parts[0].form, Form::Compare(_, rest) if matches!(rest[..], [(Comparison::In, _)]));
            if shape == Shape::Set
                && is_first
                && (self.text(0) == "|" || binds && self.sees(":") && !self.has_bare_map())
            {
                let help = self.write_like("{j <for> j <in> <neighbours> <if> j != 1}");
                return Err(self.here().wrong(say!("set-builder-sign"), help));
            }
            if shape == Shape::Map
                || shape != Shape::List
                    && is_first
                    && self.sees(":")
                    && (shape == Shape::Set || self.has_bare_map())
            {
                shape = Shape::Map;
                self.expect(":", "{1: 0, 2: 0}")?;
                parts.push(self.expression()?);
            }
            if is_first && self.sees("for") {
                let clauses = self.clauses()?;
                self.close(opening, closing)?;
                return Ok(Form::Comprehension(
                    if shape == Shape::Tuple { Shape::List } else { shape },
                    parts,
                    clauses,
                ));
            }
            if !self.eat(",") {
                break;
            }
        }
        if shape == Shape::Map && closing == ")" {
            return Err(opening.wrong(say!("map-in-brackets"), self.write_like("{1: 0, 2: 0}")));
        }
        self.close(opening, closing).map(|()| Form::Collection(shape, parts))
    }

    /// Whether the colon ahead belongs to a map comprehension, as in `size(k: 0 for k in S)`.
    fn has_bare_map(&self) -> bool {
        (0..self.rest.len()).any(|ahead| self.length_at(ahead, "for").is_some())
    }

    fn clauses(&mut self) -> Parsed<Vec<Clause>> {
        let (nesting, mut clauses) = (self.nesting, Vec::new());
        while let Some(key) = self.eat_any(&["for", "if"]) {
            self.descend()?;
            let pattern = (key == "for").then(|| self.patterns()).transpose()?;
            if pattern.is_some() {
                self.expect("in", "{j <for> j <in> <neighbours> <if> j != 1}")?;
            }
            let value = self.disjunction()?;
            clauses.push(match pattern {
                Some(pattern) => Clause::For(pattern, value),
                None => Clause::If(value),
            });
        }
        self.nesting = nesting;
        Ok(clauses)
    }
}
