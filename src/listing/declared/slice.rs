//! Cuts out of a problem all that depends on its shared variables.
//!
//! What is left, a process can follow alone. That must be enough to say which inputs it may get: a search
//! lists the steps of each process by itself, and so does a real machine.

use std::collections::BTreeSet;

use crate::listing::diagnostic::Diagnostic;
use crate::listing::expression::{Block, Expression, Form, Place, Statement};
use crate::listing::program::{Definition, Program};
use crate::listing::source::Span;
use crate::listing::syntax::Unit;
use crate::listing::walk::{self, Node};

/// What is known so far to depend on shared variables.
struct Dependents<'a> {
    program: &'a Program,
    variables: BTreeSet<usize>,
    /// Each local as the position of its body, and its slot.
    locals: BTreeSet<(usize, usize)>,
    bodies: BTreeSet<usize>,
    statements: BTreeSet<Span>,
}

pub(super) fn local_part(program: &Program, diagnostics: &mut Vec<Diagnostic>) -> Program {
    let variables =
        (0..program.variables.len()).filter(|&slot| program.variables[slot].is_shared).collect();
    let (locals, bodies, statements) = Default::default();
    let mut dependents = Dependents { program, variables, locals, bodies, statements };
    loop {
        let known = (dependents.statements.len(), dependents.bodies.len());
        for (position, body) in program.bodies.iter().enumerate() {
            dependents.block(position, &body.block, dependents.bodies.contains(&position), false);
        }
        if known == (dependents.statements.len(), dependents.bodies.len()) {
            break;
        }
    }
    for offers in program.inputs.iter().flat_map(|input| &input.offers) {
        let read = program.variables_read(vec![Node::Expression(&offers.body)]);
        if let Some(&slot) = read.intersection(&dependents.variables).next() {
            let name = &program.variables[slot].name;
            let span = offers.body.span;
            if program.unit == Unit::Object {
                diagnostics.push(span.wrong(
                    say!("operation-has-condition", name),
                    say!("operation-has-condition-help"),
                ));
                continue;
            }
            diagnostics.push(span.wrong(
                say!("inputs-depend-on-others", name),
                say!("inputs-depend-on-others-help"),
            ));
        }
    }
    let mut local = program.clone();
    let mut blocks = Vec::from_iter(local.bodies.iter_mut().map(|body| &mut body.block));
    while let Some(block) = blocks.pop() {
        block.retain(|(span, _)| !dependents.statements.contains(span));
        blocks.extend(block.iter_mut().flat_map(|(_, statement)| statement.blocks_mut()));
    }
    local
}

impl Dependents<'_> {
    fn has(&self, body: usize, place: Place) -> bool {
        match place {
            Place::Variable(slot) => self.variables.contains(&slot),
            Place::Local(slot) => self.locals.contains(&(body, slot)),
        }
    }

    fn are_read(&self, body: usize, expressions: Vec<&Expression>) -> bool {
        let roots = Vec::from_iter(expressions.into_iter().map(Node::Expression));
        let mut within = walk::within(roots.clone()).into_iter().filter_map(Node::expression);
        within.any(|read| matches!(read.form, Form::Read(place) if self.has(body, place)))
            || !self.program.variables_read(roots).is_disjoint(&self.variables)
    }

    /// Goes through a block, which `is_dependent` if shared variables decide whether it runs. `is_in_loop` says
    /// that it is in a loop which stays. Returns whether shared variables decide that it leaves early.
    fn block(
        &mut self,
        body: usize,
        block: &Block,
        mut is_dependent: bool,
        is_in_loop: bool,
    ) -> bool {
        let mut may_leave = false;
        for (span, statement) in block {
            let (expressions, blocks) = statement.parts();
            let is_cut = is_dependent
                || matches!(statement, Statement::Assign(place, ..) if self.has(body, *place))
                || self.are_read(body, expressions);
            if is_cut {
                self.statements.insert(*span);
                match statement {
                    Statement::Assign(Place::Variable(slot), ..) => {
                        _ = self.variables.insert(*slot)
                    }
                    Statement::Assign(Place::Local(slot), ..) => {
                        _ = self.locals.insert((body, *slot))
                    }
                    Statement::Let(pattern, _) => {
                        self.locals.extend(pattern.names().iter().map(|name| (body, name.0)))
                    }
                    Statement::Call { routine, .. } => {
                        if let Definition::Procedure { body, .. } =
                            self.program.routines[*routine].definition
                        {
                            self.bodies.insert(body);
                        }
                    }
                    // The later rounds of the loop depend on this too.
                    Statement::Return | Statement::Break if is_in_loop => {
                        _ = self.bodies.insert(body)
                    }
                    Statement::Return => may_leave = true,
                    _ => {}
                }
            }
            let is_loop = matches!(statement, Statement::For { .. } | Statement::While(..));
            for inner in blocks {
                may_leave |= self.block(body, inner, is_cut, is_in_loop || is_loop && !is_cut);
            }
            is_dependent |= may_leave;
        }
        may_leave
    }
}
