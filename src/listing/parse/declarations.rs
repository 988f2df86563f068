//! Reads declarations.

use super::{Parsed, Parser};
use crate::listing::keywords::Key;
use crate::listing::lexer::{Kind, Line};
use crate::listing::source::Span;
use crate::listing::syntax::{Declaration, Expression, Form, Name, Tolerance};
use crate::listing::value::Value;
use crate::model::Fault;

use crate::problem::Problem;
use crate::text;

#[rustfmt::skip]
const OPENINGS: [Key; 32] = [
    "solves", "assumes", "enum", "message", "const", "var", "function", "procedure", "invariant", "finally",
    "eventually", "on", "when", "ghost", "reachable", "whenever", "stable", "tolerates", "waives", "timer",
    "show", "uses", "role", "record", "shared", "may", "owed input", "input", "announcement", "operation", "upon", "chance",
];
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
                let name = self.unit_name(self.rest.len());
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
                let example = "<record> View(number, primary)";
                let name = self.name("the record's name", example)?;
                self.expect("(", example)?;
                Declaration::Record(
                    name,
                    self.items(")", |this| this.word("a field's name", example))?,
                )
            }
            Some("solves") => return Err(self.expected("a problem", "<solves> <election>")),
            Some("assumes") => self.assumptions()?,
            Some("tolerates") => Declaration::Tolerates(self.between_commas(Self::tolerance)?),
            Some("waives") => Declaration::Waives(self.between_commas(Self::property_name)?),
            Some("show") => Declaration::Show(
                self.between_commas(|this| this.name("a variable", "<show> role, term"))?,
            ),
            Some("timer") => Declaration::Timers(self.between_commas(Self::timer_name)?),
            Some("enum") => Declaration::Enum(
                self.between_commas(|this| this.name("a symbol", "enum out, trying"))?,
            ),
            Some("message") => {
                let example = "message Request(stamp)";
                let name = self.name("the message's name", example)?;
                if !name.text.starts_with(char::is_uppercase) {
                    let mut letters = name.text.chars();
                    let capital: String = letters
                        .next()
                        .into_iter()
                        .flat_map(char::to_uppercase)
                        .chain(letters)
                        .collect();
                    return Err(name.span.wrong(
                        "a message's name starts with a capital",
                        format!("write `{capital}`"),
                    ));
                }
                let fields = self.bracketed(|this| {
                    let name = this.word("a field's name", example)?;
                    Ok((name, this.eat("in").then(|| this.expression()).transpose()?))
                })?;
                if self.sees(",") {
                    return Err(self.here().wrong(
                        "each message has a line of its own",
                        "repeat `message` on the next line",
                    ));
                }
                Declaration::Message(name, fields)
            }
            Some("const") => {
                let name = self.name("the constant's name", "const K = 2 * n")?;
                self.becomes("const K = 2 * n")?;
                Declaration::Constant(name, self.expression()?)
            }
            Some(key @ ("var" | "ghost" | "stable" | "shared")) => {
                let (is_stable, is_shared) = (key == "stable", key == "shared");
                let is_ghost = key == "ghost" || is_shared && self.eat("ghost");
                match key {
                    "var" => {}
                    "ghost" => self.expect("var", "<ghost> var entries = 0")?,
                    "stable" => self.expect("var", "stable var term = 0")?,
                    _ => self.expect("var", "<shared> var sent = {}")?,
                }
                let name = self.name("the variable's name", "var clock = 0")?;
                let is_chosen = self.eat("in");
                if !is_chosen {
                    self.becomes("var clock = 0")?;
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
                let (name, parameters) =
                    (self.name("the function's name", example)?, self.bracketed(Self::pattern)?);
                if self.sees(":") {
                    let span = line.tokens[0].span.to(self.last);
                    let body = Expression { span, form: Form::Block(self.body(line)?) };
                    return Ok(Declaration::Function(name, parameters, body));
                }
                self.becomes(example)?;
                Declaration::Function(name, parameters, self.expression()?)
            }
            Some("procedure") => {
                let name = self.name("the procedure's name", "<procedure> greet(j):")?;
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
                let example = "invariant \"no debts\": <all>(p.owed = 0 <for> p <in> <processes>)";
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
        let example = "<role> server(3):";
        let name = self.name("the role's name", example)?;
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
        let example = "<whenever> \"served\" <for> p <in> <processes>: p.asks <leads to> p.has";
        let (name, mut process) = (self.quoted(example)?, None);
        if self.eat("for") {
            process = Some(self.name("a name for the process", example)?);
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
                return Err(this.expected("an assumption", "<assumes> <complete>, fifo"));
            }
            let is_hyphenated = this.text(1) == "-" && this.kind(2) == Some(Kind::Word);
            let (span, key) =
                this.one_of("assumption", &ASSUMPTIONS, if is_hyphenated { 3 } else { 1 })?;
            if key == "size" {
                let given = this.bracketed(Self::expression)?;
                let [
                    Expression {
                        form: Form::Literal(Value::Integer(number @ 1..=MAX_ASSUMED_SIZE)),
                        ..
                    },
                ] = given[..]
                else {
                    let message =
                        format!("the size is a number of processes, from 1 to {MAX_ASSUMED_SIZE}");
                    return Err(span
                        .to(this.last)
                        .wrong(message, this.example("write it like `<assumes> <size>(3)`")));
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
            return Err(self.expected("a kind of fault", example));
        }
        let (span, key) = self.one_of("kind of fault", &Fault::ALL.map(Fault::option), 1)?;
        let mut given = self.bracketed(Self::expression)?;
        if given.len() > 1 {
            return Err(span.to(self.last).wrong(
                "one number bounds a kind of fault",
                format!("write it like `{}`", self.example(example)),
            ));
        }
        Ok(Tolerance { span, key, most: given.pop() })
    }

    /// Reads a name such as `decided` or `total-order`.
    fn property_name(&mut self) -> Parsed<Name> {
        if self.kind(0) == Some(Kind::Text) {
            return self.quoted("<waives> decided");
        }
        let mut span = self.word("a property's name", "<waives> decided")?.span;
        while self.text(0) == "-" && self.kind(1) == Some(Kind::Word) {
            span = span.to(self.take(2));
        }
        Ok(Name { text: self.source.slice(span).to_owned(), span })
    }

    fn no_declaration(&self) -> super::Diagnostic {
        let help = match self.kind(1) {
            Some(Kind::Symbol("=" | ":=")) => format!("to declare it, write `var {} = …`; else indent it under a handler", self.text(0)),
            _ if self.language.reserved(self.text(0)).is_some() => self.example("indent it under a handler, such as `<on> <start>:`"),
            _ => match self.foreign_opening(&OPENINGS) {
                Some(foreign_syntax) => return foreign_syntax,
                None => self.example("begin with `var`, `message`, `<on>`, `<procedure>`…, or make it a comment with `#`"),
            },
        };
        self.here().wrong("only a declaration or a handler can stand here", help)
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
    fn one_of(&mut self, kind: &str, keys: &[Key], length: usize) -> Parsed<(Span, Key)> {
        let span = self.take(length);
        let written = self.source.slice(span);
        if let Some(key) = self.language.find(keys, written) {
            self.keywords.push((span, key));
            return Ok((span, key));
        }
        let known: Vec<&str> = keys.iter().map(|key| self.spell(key)).collect();
        let help = match text::nearest(written, &known) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("choose from {}", text::list(known, keys.len())),
        };
        let (message, help) = self
            .language
            .foreign(written)
            .unwrap_or((format!("unknown {kind} `{}`", text::excerpt(written)), help));
        Err(span.wrong(message, help))
    }
}
