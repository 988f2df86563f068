//! DOT's statements, each carried out as soon as it is read.

use std::borrow::Cow;
use std::fmt::Display;
use std::rc::Rc;

use indexmap::IndexSet;

use super::label::{label, label_template};
use super::lexer::{Id, Lexer, Token};
use super::scope::Scopes;
use crate::error::{Error, Result};
use crate::format::appearance::{Appearance, LabelSource};
use crate::format::draft::{Draft, parse_weight};
use crate::format::limits::{MAX_DEPTH, too_deep};
use crate::format::source::Source;
use crate::model::Pid;
use crate::model::network::{Weight, check_limits};
use crate::text::Phrase;

pub(in crate::format) fn read(source: Source, draft: &mut Draft) -> Result<()> {
    let mut lexer = Lexer::new(source);
    let (token, offset) = lexer.token()?;
    let (scopes, nodes) = (Scopes::new(), Vec::new());
    Parser { source, lexer, token, offset, draft, scopes, nodes, directed: false, links: 0 }.graph()
}

struct Parser<'a, 'd, 'w> {
    source: Source<'a>,
    lexer: Lexer<'a>,
    /// The next token, and where it starts.
    token: Token<'a>,
    offset: usize,
    draft: &'d mut Draft<'w>,
    scopes: Scopes,
    /// The nodes, indexed by process. They are kept to the end, since a later statement may still
    /// change a label or a position.
    nodes: Vec<Node<'a>>,
    directed: bool,
    links: u64,
}

struct Node<'a> {
    name: Cow<'a, str>,
    label: Option<Rc<str>>,
    appearance: Option<Box<Appearance>>,
}

struct Attribute<'a> {
    name: Cow<'a, str>,
    value: Id<'a>,
    offset: usize,
}

/// One side of `--`.
enum End {
    Nodes(Vec<Pid>),
    Subgraph(usize),
}

impl<'a> Parser<'a, '_, '_> {
    fn graph(mut self) -> Result<()> {
        self.eat("strict")?;
        self.directed = self.eat("digraph")?;
        if !self.directed && !self.eat("graph")? {
            return Err(self.expected(phrase!("dot-a-graph")));
        }
        let graph = self.optional_id()?.map(|id| id.text).unwrap_or_default();
        self.block()?;
        while self.eat(";")? {}
        match self.token {
            Token::End => {}
            Token::Fixed("strict" | "graph" | "digraph") => self.draft.note_further_graphs(),
            _ => return Err(self.expected(phrase!("dot-the-end"))),
        }
        self.draft.direct(self.directed && self.links > 0);
        for (index, node) in self.nodes.into_iter().enumerate() {
            let mut appearance = node.appearance.map(|boxed| *boxed).unwrap_or_default();
            let label = node.label.map(|template| label(&template, &node.name, &graph));
            if let Some(label) = label.filter(|label| *label != node.name) {
                appearance.caption(LabelSource::Drawn, &label);
            }
            self.draft.show(Pid::from_index(index), &appearance);
        }
        Ok(())
    }

    fn block(&mut self) -> Result<()> {
        self.expect("{")?;
        while !self.eat("}")? {
            if !self.eat(";")? {
                self.statement()?;
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let start = self.offset;
        if let Token::Fixed(kind @ ("graph" | "node" | "edge")) = self.token {
            return self.defaults(kind);
        }
        let first = match self.optional_id()? {
            Some(_) if self.eat("=")? => return self.id(phrase!("dot-a-value")).map(drop),
            Some(name) => self.nodes(name, start)?,
            None => self.end(phrase!("dot-a-statement"))?,
        };
        let mut ends = vec![first];
        while self.edge_operator()? {
            ends.push(self.end(phrase!("dot-an-end"))?);
        }
        let attributes = self.attributes()?;
        match &ends[..] {
            [End::Nodes(processes)] => self.describe(processes, &attributes),
            [End::Subgraph(_)] => {}
            _ => {
                let weight = self.weight(&attributes)?;
                let weight = weight.or_else(|| self.scopes.default(|defaults| defaults.weight));
                for pair in ends.windows(2) {
                    self.link(&pair[0], &pair[1], weight.flatten())
                        .map_err(|error| self.source.place(start, error))?;
                }
            }
        }
        Ok(())
    }

    fn defaults(&mut self, kind: &str) -> Result<()> {
        self.advance()?;
        if self.token != Token::Fixed("[") {
            let help = say!("dot-a-bracket-help", kind);
            return Err(self.expected(say!("dot-a-bracket", kind)).with_help(help));
        }
        let attributes = self.attributes()?;
        match kind {
            "node" if let Some(label) = written_label(&attributes) => {
                self.scopes.defaults_mut().label = Some(label);
            }
            "edge" if let Some(weight) = self.weight(&attributes)? => {
                self.scopes.defaults_mut().weight = Some(weight);
            }
            _ => {}
        }
        Ok(())
    }

    fn edge_operator(&mut self) -> Result<bool> {
        let (kind, right, wrong) =
            if self.directed { ("digraph", "->", "--") } else { ("graph", "--", "->") };
        if self.token == Token::Fixed(wrong) {
            let message = say!("dot-other-operator", kind, right, wrong);
            return Err(self.source.error(self.offset, message));
        }
        self.eat(right)
    }

    fn end(&mut self, expected: Phrase) -> Result<End> {
        let start = self.offset;
        if !matches!(self.token, Token::Fixed("subgraph" | "{")) {
            let name = self.id(expected)?;
            return self.nodes(name, start);
        }
        if self.scopes.depth() == MAX_DEPTH {
            return Err(self.source.place(start, too_deep()));
        }
        let name = if self.eat("subgraph")? { self.optional_id()? } else { None };
        let subgraph = self.scopes.enter(name.as_ref().map(|name| &*name.text));
        // Older files refer to a subgraph by its name alone.
        if name.is_none() || self.token == Token::Fixed("{") {
            self.block()?;
        }
        self.scopes.leave();
        Ok(End::Subgraph(subgraph))
    }

    /// Reads a list of nodes such as `a:port:n, b`, whose first name has been read already.
    fn nodes(&mut self, mut name: Id<'a>, start: usize) -> Result<End> {
        let mut processes = Vec::new();
        loop {
            let process =
                self.draft.mention(&name.text).map_err(|e| self.source.place(start, e))?;
            if process.index() == self.nodes.len() {
                let label = self.scopes.default(|defaults| defaults.label.clone());
                self.nodes.push(Node { name: name.text, label, appearance: None });
            }
            self.scopes.add(process);
            processes.push(process);
            while self.eat(":")? {
                self.id(phrase!("dot-a-port"))?;
            }
            if !self.eat(",")? {
                return Ok(End::Nodes(processes));
            }
            name = self.id(phrase!("dot-a-further-node"))?;
        }
    }

    fn attributes(&mut self) -> Result<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.eat("[")? {
            while !self.eat("]")? {
                let offset = self.offset;
                let name = self.id(phrase!("dot-an-attribute"))?.text;
                // Older files, and pydot, write a flag without a value.
                if self.eat("=")? {
                    attributes.push(Attribute {
                        name,
                        value: self.id(phrase!("dot-a-value"))?,
                        offset,
                    });
                }
                while self.eat(",")? || self.eat(";")? {}
            }
        }
        Ok(attributes)
    }

    fn describe(&mut self, processes: &[Pid], attributes: &[Attribute]) {
        let label = written_label(attributes);
        let mut appearance = Appearance::default();
        for attribute in attributes.iter().filter(|attribute| attribute.name != "label") {
            appearance.set(&attribute.name, &attribute.value.text);
        }
        for process in processes {
            let node = &mut self.nodes[process.index()];
            node.label = label.clone().or(node.label.take());
            if appearance.position().is_some() {
                node.appearance = Some(Box::new(appearance.clone()));
            }
        }
    }

    /// The weight among `attributes`, if it is there; `weight=""` cancels a default.
    fn weight(&mut self, attributes: &[Attribute]) -> Result<Option<Option<Weight>>> {
        let picked = self.draft.pick_weight(attributes.iter().map(|a| (&a.name, a)));
        let parse = |attribute: &Attribute| {
            parse_weight(&attribute.value.text).map_err(|e| self.source.place(attribute.offset, e))
        };
        picked.map(parse).transpose()
    }

    fn link(&mut self, tails: &End, heads: &End, weight: Option<Weight>) -> Result<()> {
        let none = IndexSet::new();
        let [tails, heads] = [tails, heads].map(|end| match end {
            End::Nodes(processes) => (&processes[..], &none),
            End::Subgraph(number) => (&[][..], self.scopes.members(*number)),
        });
        let [from, to] = [tails, heads].map(|(listed, members)| listed.len() + members.len());
        // Two short lists can stand for more links than fit in memory, so count first.
        self.links += from as u64 * to as u64;
        check_limits(0, self.links.into())?;
        for &head in heads.0.iter().chain(heads.1).take_while(|_| from > 0) {
            for &tail in tails.0.iter().chain(tails.1) {
                self.draft.link([tail, head], weight)?;
            }
        }
        Ok(())
    }

    fn advance(&mut self) -> Result<()> {
        (self.token, self.offset) = self.lexer.token()?;
        Ok(())
    }

    fn eat(&mut self, fixed: &'static str) -> Result<bool> {
        let found = self.token == Token::Fixed(fixed);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, fixed: &'static str) -> Result<()> {
        if self.eat(fixed)? { Ok(()) } else { Err(self.expected(format!("`{fixed}`"))) }
    }

    fn optional_id(&mut self) -> Result<Option<Id<'a>>> {
        let Token::Id(id) = &self.token else { return Ok(None) };
        let id = id.clone();
        self.advance()?;
        Ok(Some(id))
    }

    fn id(&mut self, expected: Phrase) -> Result<Id<'a>> {
        self.optional_id()?.ok_or_else(|| self.expected(expected))
    }

    fn expected(&self, what: impl Display) -> Error {
        let error = self.source.error(self.offset, say!("dot-expected", what, found = self.token));
        if self.token == Token::End { error.with_help(say!("file-cut-short")) } else { error }
    }
}

fn written_label(attributes: &[Attribute]) -> Option<Rc<str>> {
    let label = attributes.iter().rfind(|attribute| attribute.name == "label")?;
    Some(label_template(&label.value).into())
}
