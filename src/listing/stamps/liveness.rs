//! Live-variable analysis: a stamp that is sure to be overwritten before it is read can be forgotten.
//!
//! Whether it is read often depends on a variable such as `state`. So the analysis follows the exact
//! values of the control variables, which are only ever given a symbol, a truth value or `none`.
//! Every other test may go either way, and any handler may run next.
//!
//! It reads the flat instructions, because it must start from wherever a handler is suspended.

use std::collections::BTreeSet;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::listing::code::{Code, Instruction, Path};
use crate::listing::expression::{Expression, Form, Place, Statement};
use crate::listing::program::{Definition, Program};
use crate::listing::stack;
use crate::listing::syntax::{Comparison, Operator};
use crate::listing::value::Value;

/// A variable is taken to be live if its analysis visits more points than this.
const MAX_POINTS: usize = 10_000;

/// The value of each control variable, where it is known.
type Controls = Vec<Option<Value>>;
/// The control variables of a process between two steps, and where its handlers are suspended.
type Situation = (Controls, BTreeSet<Path>);

/// Ends a search, with the finding that the variable may be read.
struct Live;

#[derive(Debug, Default)]
pub(super) struct Liveness {
    /// The slots of the control variables.
    controls: Vec<usize>,
    /// The slots of the variables that hold stamps and that no property reads. Stable variables and
    /// ghosts are left out: they outlast a restart, and the analysis does not follow restarts.
    candidates: Vec<usize>,
    /// The candidates that are dead, for each situation that has been analysed.
    dead: Mutex<FxHashMap<Situation, Vec<usize>>>,
}

fn control_value(value: &Value) -> Option<Value> {
    matches!(value, Value::None | Value::Bool(_) | Value::Symbol(_)).then(|| value.clone())
}

impl Liveness {
    pub(super) fn new(program: &Program, holds_stamps: impl Fn(usize) -> bool) -> Self {
        let mut controls = BTreeSet::from_iter(0..program.variables.len());
        for statement in program.statements() {
            if let Statement::Assign(Place::Variable(slot), keys, value) = statement {
                let is_control = matches!(&value.form, Form::Literal(literal) if control_value(literal).is_some());
                if !is_control || !keys.is_empty() {
                    controls.remove(slot);
                }
            }
        }
        let is_judged = |slot| program.properties.iter().any(|own| own.variables.contains(&slot));
        let candidates = (0..program.variables.len()).filter(|&slot| {
            let variable = &program.variables[slot];
            holds_stamps(slot) && !is_judged(slot) && !variable.is_stable && !variable.is_ghost
        });
        Self {
            controls: controls.into_iter().collect(),
            candidates: candidates.collect(),
            dead: Mutex::default(),
        }
    }

    /// Sets each of `variables` that is dead to `none`.
    pub(super) fn forget(
        &self,
        program: &Program,
        code: &Code,
        variables: &mut [Value],
        suspended: BTreeSet<Path>,
    ) {
        let controls = self.controls.iter().map(|&slot| control_value(&variables[slot])).collect();
        let mut known = self.dead.lock().expect("no analysis panics");
        let dead = known.entry((controls, suspended)).or_insert_with_key(|situation| {
            let is_dead = |&variable: &usize| {
                Analysis { program, code, controls: &self.controls, variable }
                    .search(situation)
                    .is_ok()
            };
            self.candidates.iter().copied().filter(is_dead).collect()
        });
        dead.iter().for_each(|&slot| variables[slot] = Value::None);
    }
}

/// The search for a read of one variable.
struct Analysis<'a> {
    program: &'a Program,
    code: &'a Code,
    controls: &'a [usize],
    variable: usize,
}

impl Analysis<'_> {
    /// Visits every point that the process may come to before it overwrites the variable.
    /// An empty path is the point between two steps.
    fn search(&self, (first, suspended): &Situation) -> Result<(), Live> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![(first.clone(), Path::new())]);
        let (mut between_steps, mut awaits) = (Vec::new(), suspended.clone());
        while let Some(point) = pending.pop() {
            if !seen.insert(point.clone()) {
                continue;
            }
            if seen.len() > MAX_POINTS {
                return Err(Live);
            }
            let (mut controls, path) = point;
            let Some(&position) = path.last() else {
                let next = self.handlers(&controls)?.into_iter().chain(awaits.iter().cloned());
                pending.extend(next.map(|path| (controls.clone(), path)));
                between_steps.push(controls);
                continue;
            };
            if matches!(self.code[position].0, Instruction::Await(_)) && awaits.insert(path.clone())
            {
                pending
                    .extend(between_steps.iter().map(|controls| (controls.clone(), path.clone())));
            }
            let next = self.after(&path, &mut controls)?;
            pending.extend(next.into_iter().map(|path| (controls.clone(), path)));
        }
        Ok(())
    }

    /// The start of each handler whose guard may hold.
    fn handlers(&self, controls: &Controls) -> Result<Vec<Path>, Live> {
        let mut starts = Vec::new();
        for handler in self.program.handlers() {
            let guard = handler.guard.as_ref().map(|guard| self.value(&guard.test, controls));
            if guard.transpose()?.flatten() != Some(Value::Bool(false)) {
                starts.push(vec![self.code.starts[handler.body]]);
            }
        }
        Ok(starts)
    }

    /// The paths that may follow the instruction at `path`. There are none if it overwrites the variable.
    fn after(&self, path: &[usize], controls: &mut Controls) -> Result<Vec<Path>, Live> {
        let (&position, callers) = path.split_last().expect("the path leads to an instruction");
        let at = |position| [callers, &[position]].concat();
        let (next, own) = (at(position + 1), Place::Variable(self.variable));
        match &self.code[position].0 {
            Instruction::Assign(place, keys, value) => {
                self.read(keys, controls)?;
                let value = self.value(value, controls)?;
                if *place == own {
                    return if keys.is_empty() { Ok(Vec::new()) } else { Err(Live) };
                }
                self.control(*place)
                    .into_iter()
                    .for_each(|number| controls[number] = value.clone());
            }
            Instruction::Update(place, ..) if *place == own => return Err(Live),
            Instruction::Jump(to) => return Ok(vec![at(*to)]),
            Instruction::JumpUnless(test, to) => {
                return Ok(match self.value(test, controls)? {
                    Some(Value::Bool(holds)) => vec![if holds { next } else { at(*to) }],
                    _ => vec![next, at(*to)],
                });
            }
            Instruction::NextRound { end, .. } => return Ok(vec![next, at(*end)]),
            Instruction::Await(condition) => {
                self.value(&condition.test, controls)?;
                return Ok(vec![next, Path::new()]);
            }
            Instruction::Call { routine, arguments, .. } => {
                self.read(arguments, controls)?;
                let Definition::Procedure { body, .. } = self.program.routines[*routine].definition
                else {
                    return Err(Live);
                };
                return Ok(vec![[next, vec![self.code.starts[body]]].concat()]);
            }
            Instruction::Return => return Ok(vec![callers.to_vec()]),
            // The handlers of another layer run within this step, and the analysis does not follow them.
            Instruction::Signal(..) | Instruction::Deferred(..) | Instruction::ReturnValue(_) => {
                return Err(Live);
            }
            Instruction::Send(_, fields, to) => self.read(fields.iter().chain([to]), controls)?,
            Instruction::Announce(_, value) => self.read(value, controls)?,
            Instruction::Update(_, _, value)
            | Instruction::Let(_, value)
            | Instruction::Choose(_, value, _)
            | Instruction::BeginLoop { over: value, .. }
            | Instruction::Assert(value, _)
            | Instruction::SetTimer(_, value) => self.read([value], controls)?,
            Instruction::Branch { .. } | Instruction::CancelTimer(_) => {}
        }
        Ok(vec![next])
    }

    fn control(&self, place: Place) -> Option<usize> {
        self.controls.iter().position(|&slot| Place::Variable(slot) == place)
    }

    fn read<'e>(
        &self,
        expressions: impl IntoIterator<Item = &'e Expression>,
        controls: &Controls,
    ) -> Result<(), Live> {
        expressions
            .into_iter()
            .try_for_each(|expression| self.value(expression, controls).map(drop))
    }

    /// The value of `expression`, if the control variables settle it.
    fn value(&self, expression: &Expression, controls: &Controls) -> Result<Option<Value>, Live> {
        stack::with_room(|| self.form(expression, controls))
    }

    fn form(&self, expression: &Expression, controls: &Controls) -> Result<Option<Value>, Live> {
        let value = |expression| self.value(expression, controls);
        match &expression.form {
            Form::Literal(literal) => return Ok(control_value(literal)),
            Form::Read(place) if *place == Place::Variable(self.variable) => {
                return Err(Live);
            }
            Form::Read(place) => {
                return Ok(self.control(*place).and_then(|number| controls[number].clone()));
            }
            Form::Not(operand) => {
                if let Some(Value::Bool(holds)) = value(operand)? {
                    return Ok(Some(Value::Bool(!holds)));
                }
            }
            Form::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let (left, decisive) =
                    (value(&operands[0])?, Some(Value::Bool(*operator == Operator::Or)));
                if left == decisive {
                    return Ok(left);
                }
                return Ok(value(&operands[1])?.filter(|_| left.is_some()));
            }
            Form::Compare(left, rest)
                if let [(comparison @ (Comparison::Equal | Comparison::Unequal), right)] =
                    &rest[..] =>
            {
                let sides = value(left)?.zip(value(right)?);
                return Ok(sides.map(|(left, right)| {
                    Value::Bool((left == right) == matches!(comparison, Comparison::Equal))
                }));
            }
            Form::Call { routine, arguments, .. } => {
                self.read(arguments, controls)?;
                let Definition::Function(function) = &self.program.routines[*routine].definition
                else {
                    return Err(Live);
                };
                return value(&function.body);
            }
            _ => self.read(expression.operands(), controls)?,
        }
        Ok(None)
    }
}
