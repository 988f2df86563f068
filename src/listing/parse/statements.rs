//! Reads blocks and statements.

use super::{Parsed, Parser};
use crate::listing::diagnostic::Diagnostic;
use crate::listing::keywords::{Key, SIMPLE};
use crate::listing::lexer::{Kind, Line};
use crate::listing::stack;
use crate::listing::syntax::{Block, Draw, Expression, Form, Statement};
use crate::text::Phrase;

const COMPOUND: [Key; 5] = ["if", "elif", "else", "for", "while"];
const SEND: Phrase = phrase!("example-send");

impl<'a> Parser<'a> {
    pub(super) fn block(&mut self, lines: &'a [Line]) -> Block {
        let mut block = Block::new();
        for line in lines {
            self.begin(line);
            if let Err(diagnostic) = stack::with_room(|| self.line(line, &mut block)) {
                self.give_up(line, diagnostic);
                block.push((line.span(), Statement::Unread(self.block(&line.block))));
            }
        }
        block
    }

    /// Reads the colon that ends a heading, and the block or the one statement after it.
    pub(super) fn body(&mut self, line: &'a Line) -> Parsed<Block> {
        if !self.eat(":") {
            let missing = self.here().wrong(say!("missing-colon"), say!("missing-colon-help"));
            return Err(self.foreign_syntax().unwrap_or(missing));
        }
        if !self.rest.is_empty() {
            if COMPOUND.iter().any(|key| self.sees(key)) {
                return Err(self
                    .here()
                    .wrong(say!("compound-after-colon"), say!("compound-after-colon-help")));
            }
            return Ok(vec![(self.here(), self.whole_statement(line)?)]);
        }
        if line.block.is_empty() && !line.has_comment {
            return Err(self
                .last
                .wrong(say!("empty-block"), self.example(phrase!("empty-block-help"))));
        }
        Ok(self.block(&line.block))
    }

    pub(super) fn no_block(&mut self, line: &'a Line) {
        if let Some(first) = line.block.first() {
            let help = say!("stray-indentation-help", line = self.source.line(line.span()));
            line.block.iter().skip(1).for_each(|later| self.note_unread(later));
            self.give_up(first, first.tokens[0].span.wrong(say!("stray-indentation"), help));
        }
    }

    fn line(&mut self, line: &'a Line, block: &mut Block) -> Parsed<()> {
        let opening = self.here();
        let statement = match self.eat_any(&COMPOUND) {
            Some("if") => Statement::If(vec![(self.expression()?, self.body(line)?)], None),
            Some("for") => {
                if self.kind(1) == Some(Kind::Word)
                    && self.length_at(1, "in").is_none()
                    && let Some(foreign_syntax) = self.foreign_syntax()
                {
                    return Err(foreign_syntax);
                }
                let pattern = self.patterns()?;
                self.expect("in", "<for> j <in> <neighbours>:")?;
                Statement::For(pattern, self.expression()?, self.body(line)?)
            }
            Some("while") => Statement::While(self.expression()?, self.body(line)?),
            Some("else") if self.sees("if") => {
                return Err(opening
                    .to(self.here())
                    .wrong(say!("split-elif"), say!("write-instead", code = "elif")));
            }
            Some(key) => {
                let condition = (key == "elif").then(|| self.expression()).transpose()?;
                let body = self.body(line)?;
                match (block.last_mut(), condition) {
                    (Some((_, Statement::If(branches, None))), Some(condition)) => {
                        branches.push((condition, body))
                    }
                    (Some((_, Statement::If(_, otherwise @ None))), None) => {
                        *otherwise = Some(body)
                    }
                    (Some((_, Statement::Unread(unread))), _) => {
                        unread.push((opening, Statement::Unread(body)))
                    }
                    _ => {
                        let message =
                            say!("stray-branch", branch = self.spell(key), test = self.spell("if"));
                        self.diagnostics.push(
                            opening.wrong(message, self.example(phrase!("stray-branch-help"))),
                        );
                    }
                }
                return Ok(());
            }
            None => self.whole_statement(line)?,
        };
        block.push((opening, statement));
        Ok(())
    }

    fn whole_statement(&mut self, line: &'a Line) -> Parsed<Statement> {
        let statement = self.statement()?;
        self.end()?;
        self.no_block(line);
        Ok(statement)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        if self.kind(1) == Some(Kind::Word)
            && let Some(key) = self.eat_any(&["set", "cancel"])
        {
            let name = (!self.eat("timer"))
                .then(|| self.name(phrase!("a-timer"), phrase!("example-set")))
                .transpose()?;
            return Ok(if key == "set" {
                Statement::SetTimer(name, self.expression()?)
            } else {
                Statement::CancelTimer(name)
            });
        }
        // A procedure may be called `toss`, but no word follows its call.
        let is_draw =
            self.kind(1) == Some(Kind::Word) || self.text(1) == "(" && self.follows_brackets("in");
        if is_draw && self.eat("toss") {
            let pattern = self.patterns()?;
            self.expect("in", "<toss> b <in> {0, 1}")?;
            return Ok(Statement::Choose(pattern, self.expression()?, Draw::Toss));
        }
        Ok(match self.eat_any(&SIMPLE) {
            Some("let") => {
                let pattern = self.patterns()?;
                self.becomes(phrase!("example-let"))?;
                Statement::Let(pattern, self.expression()?)
            }
            Some("choose") => {
                let pattern = self.patterns()?;
                self.expect("in", "<choose> j <in> <neighbours>")?;
                Statement::Choose(pattern, self.expression()?, Draw::Choose)
            }
            Some("send") => {
                let (name, fields) = (
                    self.name(phrase!("a-message-name"), SEND)?,
                    self.bracketed(Self::expression)?,
                );
                self.expect("to", SEND)?;
                Statement::Send(name, fields, self.expression()?)
            }
            Some("await") if self.eat("next round") => Statement::AwaitRound,
            Some("await") => Statement::Await(self.expression()?),
            Some("announce") => {
                let what = self.word(phrase!("an-announced-word"), "<announce> <parent>(j)")?;
                Statement::Announce(what, self.bracketed(Self::expression)?)
            }
            Some("assert") => {
                let condition = self.expression()?;
                let why =
                    self.eat(",").then(|| self.quoted(phrase!("example-assert"))).transpose()?;
                Statement::Assert(condition, why.map(|why| why.text))
            }
            Some("return") if !self.rest.is_empty() => Statement::ReturnValue(self.expression()?),
            Some("return") => Statement::Return,
            Some("break") => Statement::Break,
            Some(_) => Statement::Skip,
            None => self.assignment_or_call()?,
        })
    }

    /// Whether `key` follows the round brackets that open after the next token.
    fn follows_brackets(&self, key: Key) -> bool {
        let mut depth = 0;
        let closes = |&ahead: &usize| {
            depth += i32::from(self.text(ahead) == "(") - i32::from(self.text(ahead) == ")");
            depth == 0
        };
        (1..self.rest.len()).find(closes).is_some_and(|end| self.length_at(end + 1, key).is_some())
    }

    fn assignment_or_call(&mut self) -> Parsed<Statement> {
        let first = self.text(0);
        let starts_one = matches!(
            self.kind(1),
            Some(Kind::Symbol(":=" | "=" | "+=" | "++" | "(" | "[" | "." | "<" | "," | "-"))
        );
        if self.kind(0) == Some(Kind::Word) && self.kind(1) == Some(Kind::Stray) {
            self.take(1);
            return Err(self.expected("`:=`", phrase!("example-assignment")));
        }
        if self.kind(0) != Some(Kind::Word)
            || !starts_one
            || self.language.reserved(first).is_some()
        {
            return Err(self.no_statement());
        }
        // `si (x) alors` reads like a call, until what follows it.
        let keyword = self.foreign_opening(&[]).filter(|_| self.kind(1) == Some(Kind::Symbol("(")));
        let target = self.postfix()?;
        let written = self.source.slice(target.span);
        let help = match (self.text(0), self.text(1)) {
            _ if self.sees(":=") => return self.assignment(target),
            ("", _) if let Form::Call(name, arguments) = target.form => {
                return Ok(Statement::Call(name, arguments));
            }
            ("", _) if let Form::Method(owner, name, arguments) = target.form => {
                return Ok(Statement::Method(*owner, name, arguments));
            }
            ("=" | "==", _) => {
                return Err(self.here().wrong(
                    say!("equals-assigns"),
                    say!("write-instead", code = format!("{written} := …")),
                ));
            }
            ("+=" | "-=" | "*=", _) => {
                say!(
                    "write-instead",
                    code = format!("{written} := {written} {} …", &self.text(0)[..1])
                )
            }
            ("++", _) | ("-", "-") => {
                say!(
                    "write-instead",
                    code = format!("{written} := {written} {} 1", &self.text(0)[..1])
                )
            }
            ("<", "-") => say!("arrow-help"),
            (",", _) => self.example(phrase!("multiple-assignment-help")),
            _ => {
                return Err(
                    keyword.unwrap_or_else(|| self.expected("`:=`", phrase!("example-assignment")))
                );
            }
        };
        Err(self.here().wrong(say!("foreign-assignment"), help))
    }

    fn assignment(&mut self, mut target: Expression) -> Parsed<Statement> {
        let mut keys = Vec::new();
        loop {
            match target.form {
                Form::Name(name) => {
                    self.take(1);
                    return Ok(Statement::Assign(name, keys, self.expression()?));
                }
                Form::Field(whole, field) => {
                    keys.insert(0, Expression { span: field.span, form: Form::Key(field) });
                    target = *whole;
                }
                Form::Index(parts) => {
                    let [whole, key] = *parts;
                    keys.insert(0, key);
                    target = whole;
                }
                _ => {
                    return Err(target
                        .span
                        .wrong(say!("not-assignable"), say!("not-assignable-help")));
                }
            }
        }
    }

    fn no_statement(&self) -> Diagnostic {
        let found = crate::text::excerpt(self.text(0));
        let help = match self.language.reserved(&found) {
            Some("var" | "const") => self.example(phrase!("local-variable-help")),
            Some(
                "on" | "when" | "procedure" | "function" | "message" | "enum" | "invariant"
                | "finally",
            ) => {
                say!("indented-declaration-help")
            }
            _ => match self.foreign_opening(&[&SIMPLE[..], &COMPOUND].concat()) {
                Some(foreign_syntax) => return foreign_syntax,
                None if self.kind(0) == Some(Kind::Word) && self.rest.len() == 1 => {
                    say!("bare-call-help", found)
                }
                None => self.example(phrase!("no-statement-help")),
            },
        };
        self.here().wrong(say!("no-statement", found), help)
    }
}
