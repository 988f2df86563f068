//! Reads declarations.

use super::{Parsed, Parser};
use crate::listing::keywords::{Key, OPENINGS, capitalised};
use crate::listing::lexer::{Kind, Line};
use crate::listing::source::Span;
use crate::listing::syntax::{Declaration, Expression, Form, Name, Tolerance};
use crate::listing::value::Value;
use crate::model::Fault;

use crate::problem::Problem;
use crate::text;

#[rustfmt::skip]
const ASSUMPTIONS: [Key; 17] = [
    "complete", "ring", "tree", "fifo", "registers", "all-initiate", "size", "perfect-detector",
    "eventual-detector", "patient-timers",
    "path", "binary", "anonymous", "synchronous", "shared-state", "central-daemon", "fair-daemon",
];
/// The most processes that `assumes size(…)` may name.
const MAX_ASSUMED_SIZE: i64 = 1000;
impl<'a> Parser<'a> {
    pub(super) fn declaration(&mut self, line: &'a Line) -> Declaration {
        self.begin(line);
        crate::listing::stack::with_room(|| self.read_declaration(line)).unwrap_or_else(
            |diagnostic| {
                self.give_up(line, diagnostic);
                Declaration::Unread(self.block(&line.block))
            },
        )
    }

    fn read_declaration(&mut self, line: &'a Line) -> Parsed<Declaration> {
        // Many openings are not reserved, so this is an assignment to a name such as `show`.
        if self.language.reserved(self.text(0)).is_none()
            && matches!(self.kind(1), Some(Kind::Symbol("=" | ":=")))
        {
            return Err(self.no_declaration());
        }
        let declaration = match self.eat_any(&OPENINGS) {
            Some("solves") if !self.rest.is_empty() => {
                let name = self.take_name(self.rest.len());
                let built_in =
                    Vec::from_iter(Problem::ALL.iter().map(|problem| problem.descriptor().name));
                self.keywords
                    .extend(self.language.find(&built_in, &name.text).map(|key| (name.span, key)));
                Declaration::Solves(name)
            }
            Some("uses") => self.uses()?,
            Some("role") => return self.role(line),
            Some(key @ ("owed input" | "input" | "announcement" | "operation")) => {
                return self.port(key, line);
            }
            Some("record") => {
                let example = phrase!("example-record");
                let name = self.name(phrase!("the-record-name"), example)?;
                self.expect("(", example)?;
                Declaration::Record(
                    name,
                    self.items(")", |this| this.word(phrase!("a-field-name"), example))?,
                )
            }
            Some("solves") => {
                return Err(self.expected(phrase!("a-problem"), "<solves> <election>"));
            }
            Some("assumes") => self.assumptions()?,
            Some("tolerates") => Declaration::Tolerates(self.between_commas(Self::tolerance)?),
            Some("waives") => Declaration::Waives(self.between_commas(Self::property_name)?),
            Some("show") => Declaration::Show(self.between_commas(|this| {
                this.name(phrase!("a-variable"), phrase!("example-show"))
            })?),
            Some("timer") => Declaration::Timers(self.between_commas(Self::timer_name)?),
            Some("enum") => {
                Declaration::Enum(self.between_commas(|this| {
                    this.name(phrase!("a-symbol"), phrase!("example-enum"))
                })?)
            }
            Some("message") => {
                let example = phrase!("example-message");
                let name = self.name(phrase!("the-message-name"), example)?;
                if !name.text.starts_with(char::is_uppercase) {
                    return Err(name.span.wrong(
                        say!("lower-case-message"),
                        say!("write-instead", code = capitalised(&name.text)),
                    ));
                }
                let fields = self.bracketed(|this| {
                    let name = this.word(phrase!("a-field-name"), example)?;
                    Ok((name, this.eat("in").then(|| this.expression()).transpose()?))
                })?;
                if self.sees(",") {
                    return Err(self
                        .here()
                        .wrong(say!("messages-on-one-line"), say!("messages-on-one-line-help")));
                }
                Declaration::Message(name, fields)
            }
            Some("const") => {
                let name = self.name(phrase!("the-constant-name"), "const K = 2 * n")?;
                self.becomes("const K = 2 * n")?;
                Declaration::Constant(name, self.expression()?)
            }
            Some(key @ ("var" | "ghost" | "stable" | "shared")) => {
                let (is_stable, is_shared) = (key == "stable", key == "shared");
                let is_ghost = key == "ghost" || is_shared && self.eat("ghost");
                match key {
                    "var" => {}
                    "ghost" => self.expect("var", phrase!("example-ghost"))?,
                    "stable" => self.expect("var", phrase!("example-stable"))?,
                    _ => self.expect("var", phrase!("example-shared"))?,
                }
                let name = self.name(phrase!("the-variable-name"), phrase!("example-variable"))?;
                let is_chosen = self.eat("in");
                if !is_chosen {
                    self.becomes(phrase!("example-variable"))?;
                }
                Declaration::Variable {
                    name,
                    value: self.expression()?,
                    is_chosen,
                    is_ghost,
                    is_stable,
                    is_shared,
                }
            }
            Some("function") => {
                let example = "<function> double(a) = 2 * a";
                let (name, parameters) = (
                    self.name(phrase!("the-function-name"), example)?,
                    self.bracketed(Self::pattern)?,
                );
                if self.sees(":") {
                    let span = line.tokens[0].span.to(self.last);
                    let body = Expression { span, form: Form::Block(self.body(line)?) };
                    return Ok(Declaration::Function(name, parameters, body));
                }
                self.becomes(example)?;
                Declaration::Function(name, parameters, self.expression()?)
            }
            Some("procedure") => {
                let name =
                    self.name(phrase!("the-procedure-name"), phrase!("example-procedure"))?;
                let parameters = self.bracketed(Self::pattern)?;
                return Ok(Declaration::Procedure(name, parameters, self.body(line)?));
            }
            Some("on") => return self.trigger().and_then(|trigger| self.handler(line, trigger)),
            Some(key @ ("when" | "may")) => {
                return self.action(key == "when").and_then(|trigger| self.handler(line, trigger));
            }
            Some("upon") => return self.rule().and_then(|trigger| self.handler(line, trigger)),
            Some("whenever") => return self.response(line),
            Some(key) => {
                let example = phrase!("example-invariant");
                let name = self.quoted(example)?;
                self.expect(":", example)?;
                return Ok(Declaration::OwnProperty(
                    key,
                    name,
                    self.condition(line, Self::expression)?,
                ));
            }
            None => return Err(self.no_declaration()),
        };
        self.end()?;
        self.no_block(line);
        Ok(declaration)
    }

    fn role(&mut self, line: &'a Line) -> Parsed<Declaration> {
        let example = phrase!("example-role");
        let name = self.name(phrase!("the-role-name"), example)?;
        self.expect("(", example)?;
        let (opening, count) = (self.last, self.expression()?);
        self.close(opening, ")")?;
        self.expect(":", example)?;
        self.end()?;
        Ok(Declaration::Role(
            name,
            count,
            line.block.iter().map(|line| self.declaration(line)).collect(),
        ))
    }

    /// Reads what follows the colon of a property. It may stand on the next line, as a block would.
    fn condition<T>(
        &mut self,
        mut line: &'a Line,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if let ([], [only]) = (self.rest, line.block.as_slice()) {
            self.begin(only);
            line = only;
        }
        let condition = read(self)?;
        self.end()?;
        self.no_block(line);
        Ok(condition)
    }

    fn response(&mut self, line: &'a Line) -> Parsed<Declaration> {
        let example = phrase!("example-response");
        let (name, mut process) = (self.quoted(example)?, None);
        if self.eat("for") {
            process = Some(self.name(phrase!("a-process-name"), example)?);
            self.expect("in", example)?;
            self.expect("processes", example)?;
        }
        self.expect(":", example)?;
        self.condition(line, |this| {
            let trigger = this.expression()?;
            this.expect("leads to", example)?;
            Ok(Declaration::Response { name, process, trigger, answer: this.expression()? })
        })
    }

    fn assumptions(&mut self) -> Parsed<Declaration> {
        let mut size = None;
        let assumptions = self.between_commas(|this| {
            if this.kind(0) != Some(Kind::Word) {
                return Err(this.expected(phrase!("an-assumption"), "<assumes> <complete>, fifo"));
            }
            let is_hyphenated = this.text(1) == "-" && this.kind(2) == Some(Kind::Word);
            let (span, key) = this.one_of(
                |word| say!("unknown-assumption-word", word),
                &ASSUMPTIONS,
                if is_hyphenated { 3 } else { 1 },
            )?;
            if key == "size" {
                let given = this.bracketed(Self::expression)?;
                let [
                    Expression {
                        form: Form::Literal(Value::Integer(number @ 1..=MAX_ASSUMED_SIZE)),
                        ..
                    },
                ] = given[..]
                else {
                    let message = say!("bad-assumed-size", most = MAX_ASSUMED_SIZE);
                    return Err(span
                        .to(this.last)
                        .wrong(message, this.write_like("<assumes> <size>(3)")));
                };
                size = Some(number as usize);
            }
            Ok((span, key))
        })?;
        Ok(Declaration::Assumes(assumptions, size))
    }

    fn tolerance(&mut self) -> Parsed<Tolerance> {
        let example = "<tolerates> <crashes>(1), <losses>";
        if self.kind(0) != Some(Kind::Word) {
            return Err(self.expected(phrase!("a-kind-of-fault"), example));
        }
        let (span, key) = self.one_of(
            |word| say!("unknown-fault-word", word),
            &Fault::ALL.map(Fault::option),
            1,
        )?;
        let mut given = self.bracketed(Self::expression)?;
        if given.len() > 1 {
            return Err(span.to(self.last).wrong(say!("several-bounds"), self.write_like(example)));
        }
        Ok(Tolerance { span, key, most: given.pop() })
    }

    /// Reads a name such as `decided` or `total-order`.
    fn property_name(&mut self) -> Parsed<Name> {
        if self.kind(0) == Some(Kind::Text) {
            return self.quoted("<waives> decided");
        }
        let mut span = self.word(phrase!("a-property-name"), "<waives> decided")?.span;
        while self.text(0) == "-" && self.kind(1) == Some(Kind::Word) {
            span = span.to(self.take(2));
        }
        Ok(Name { text: self.source.slice(span).to_owned(), span })
    }

    fn no_declaration(&self) -> super::Diagnostic {
        let help = match self.kind(1) {
            Some(Kind::Symbol("=" | ":=")) => say!("outer-assignment-help", name = self.text(0)),
            _ if self.language.reserved(self.text(0)).is_some() => {
                self.example(phrase!("outer-statement-help"))
            }
            _ => match self.foreign_opening(&OPENINGS) {
                Some(foreign_syntax) => return foreign_syntax,
                None => self.example(phrase!("no-declaration-help")),
            },
        };
        self.here().wrong(say!("no-declaration"), help)
    }

    fn between_commas<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Takes the next `length` tokens, which must spell one of `keys`.
    fn one_of(
        &mut self,
        unknown: fn(&str) -> String,
        keys: &[Key],
        length: usize,
    ) -> Parsed<(Span, Key)> {
        let Name { text: written, span } = self.take_name(length);
        let written = written.as_str();
        if let Some(key) = self.language.find(keys, written) {
            self.keywords.push((span, key));
            return Ok((span, key));
        }
        let known: Vec<&str> = keys.iter().map(|key| self.spell(key)).collect();
        let help = match text::nearest(written, &known) {
            Some(near) => say!("did-you-mean", name = near),
            None => say!("choose-from", names = text::list(known, keys.len())),
        };
        let (message, help) =
            self.language.foreign(written).unwrap_or((unknown(&text::excerpt(written)), help));
        Err(span.wrong(message, help))
    }
}
