//! Live-variable analysis: a search may forget a variable that is sure to be overwritten before it is read.
//!
//! Whether it is read often depends on a variable such as `state`. So the analysis follows the exact
//! values of the control variables, which are only ever given a symbol, a truth value or `none`.
//! Every other test may go either way, and any handler may run next.
//!
//! It reads the flat instructions, because it must start from wherever a handler is suspended.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Code, Instruction, Path};
use super::expression::{BuiltIn, Expression, Form, Place, Statement};
use super::program::{Definition, Program};
use super::stack;
use super::syntax::{Comparison, Operator};
use super::types::Type;
use super::value::{Shape, Value};
use crate::model::automaton::Prospect;
use crate::model::input;
use crate::model::shortcut::Condition;

/// Nothing is dead in a situation whose analysis visits more instructions and expressions than this.
const MAX_WORK: u32 = 100_000;
/// Nor is anything dead where functions call one another more deeply than this.
const MAX_DEPTH: u32 = 16;
/// Each control variable can multiply the situations, so only this many are followed.
const MAX_CONTROLS: usize = 8;

/// One bit for each of the first variables. The others are never forgotten.
type Slots = u128;
/// The value of each control variable, where it is known.
type Controls = SmallVec<[Option<Value>; 4]>;
/// The control variables of a process between two steps, where its handlers are suspended, and what is to come.
type Situation = (Controls, BTreeSet<Path>, Prospect);

fn bit(slot: usize) -> Slots {
    Slots::checked_shl(1, slot as u32).unwrap_or(0)
}

#[derive(Debug, Default)]
pub(super) struct Liveness {
    /// The slots of the control variables.
    controls: Vec<usize>,
    /// The variables that only the process's own code reads, and that a restart does not keep.
    candidates: Slots,
    /// The candidates that are dead, for each situation that has been analysed.
    dead: Mutex<FxHashMap<Situation, Slots>>,
}

fn control_value(value: &Value) -> Option<Value> {
    matches!(value, Value::None | Value::Bool(_) | Value::Symbol(_)).then(|| value.clone())
}

/// The first value of a variable, if that is the same at every process.
fn literal_first(program: &Program, slot: usize) -> Option<&Value> {
    let variable = &program.variables[slot];
    let is_everyones = !variable.is_chosen && variable.role.is_none();
    if let (Form::Literal(value), true) = (&variable.first.body.form, is_everyones) {
        Some(value)
    } else {
        None
    }
}

impl Liveness {
    pub(super) fn new(program: &Program) -> Self {
        let (mut controls, mut others) = (BTreeSet::new(), BTreeSet::new());
        for statement in program.statements() {
            if let Statement::Assign(Place::Variable(slot), keys, value) = statement {
                let is_control = matches!(&value.form, Form::Literal(literal) if control_value(literal).is_some());
                if is_control && keys.is_empty() { &mut controls } else { &mut others }
                    .insert(*slot);
            }
        }
        let judged = program.properties.iter().flat_map(|own| &own.variables);
        let judged = BTreeSet::from_iter(judged.flat_map(|&slot| program.namesakes(slot)));
        // The failure detector changes `suspected`, which is the first variable, outside any handler.
        let slots = usize::from(program.has_suspected)..program.variables.len();
        let candidates = slots.filter(|slot| {
            let variable = &program.variables[*slot];
            !(judged.contains(slot) && Condition::Unjudged.is_kept()
                || variable.is_stable && Condition::Volatile.is_kept()
                || variable.is_ghost)
        });
        Self {
            controls: controls.difference(&others).copied().take(MAX_CONTROLS).collect(),
            candidates: candidates.fold(0, |all, slot| all | bit(slot)),
            dead: Mutex::default(),
        }
    }

    /// The slot of each of `variables` that is dead, with the value that stands for all that it could have.
    pub(super) fn dead<'p, I: Iterator<Item = Path>>(
        &self,
        (program, code): (&'p Program, &Code),
        variables: &[Value],
        suspended: I,
        prospect: Prospect,
    ) -> impl Iterator<Item = (usize, &'p Value)> + use<'p, I> {
        let mut dead = self.candidates;
        if dead != 0 && prospect != Prospect::Restart {
            let controls = self.controls.iter().map(|&slot| control_value(&variables[slot]));
            let mut known = self.dead.lock().expect("no analysis panics");
            let entry = known.entry((controls.collect(), suspended.collect(), prospect));
            dead &= *entry.or_insert_with_key(|situation| {
                let mut analysis = Analysis {
                    program,
                    code,
                    controls: &self.controls,
                    read: 0,
                    work: 0,
                    depth: 0,
                };
                !analysis.live(self.candidates, situation)
            });
        }
        let slots = (0..variables.len()).filter(move |&slot| dead & bit(slot) != 0);
        slots.map(|slot| (slot, literal_first(program, slot).unwrap_or(&Value::None)))
    }
}

/// The search for the variables that are read before they are overwritten.
struct Analysis<'a> {
    program: &'a Program,
    code: &'a Code,
    controls: &'a [usize],
    /// The variables that the current instruction reads.
    read: Slots,
    work: u32,
    depth: u32,
}

impl Analysis<'_> {
    /// Visits every point that the process may come to, with the variables that may still have their present values there.
    /// An empty path is the point between two steps.
    fn live(&mut self, candidates: Slots, (first, suspended, prospect): &Situation) -> Slots {
        let (mut seen, mut live) = (BTreeMap::<(Controls, Path), Slots>::new(), 0);
        let mut pending = vec![(first.clone(), Path::new(), candidates)];
        let (mut between_steps, mut awaits) = (Vec::new(), suspended.clone());
        awaits.retain(|_| Condition::Suspended.is_kept());
        while let Some((mut controls, path, kept)) = pending.pop() {
            let before = seen.entry((controls.clone(), path.clone())).or_default();
            let mut kept = kept & !live & !*before;
            *before |= kept;
            self.work += 1;
            if self.work > MAX_WORK {
                return Slots::MAX;
            } else if kept == 0 {
                continue;
            }
            let (next, written) = match path.last() {
                None => {
                    between_steps.push((controls.clone(), kept));
                    let starts = self.handlers(&controls, *prospect);
                    (starts.into_iter().chain(awaits.iter().cloned()).collect(), 0)
                }
                Some(&position) => {
                    if matches!(self.code[position].0, Instruction::Await(_))
                        && awaits.insert(path.clone())
                    {
                        let earlier = between_steps.iter().cloned();
                        pending.extend(earlier.map(|(own, kept)| (own, path.clone(), kept)));
                    }
                    self.after(&path, &mut controls)
                }
            };
            live |= kept & std::mem::take(&mut self.read);
            kept &= !written;
            pending.extend(next.into_iter().map(|path| (controls.clone(), path, kept)));
        }
        live
    }

    /// The start of each handler that may run.
    fn handlers(&mut self, controls: &Controls, prospect: Prospect) -> Vec<Path> {
        let is_spent = |word: &str| {
            (prospect == Prospect::NoInput || !Condition::InputsSpent.is_kept())
                && [&input::REQUEST, &input::BROADCAST, &input::READ, &input::WRITE]
                    .iter()
                    .any(|kind| kind.word == word)
        };
        let spent = self.program.events.iter().filter(|event| is_spent(&event.0));
        let (spent, mut starts) = (Vec::from_iter(spent.map(|event| event.1.body)), Vec::new());
        for handler in self.program.handlers().filter(|handler| !spent.contains(&handler.body)) {
            let guard = handler.guard.as_ref().and_then(|guard| self.value(&guard.test, controls));
            if guard != Some(Value::Bool(false)) {
                starts.push(vec![self.code.starts[handler.body]]);
            }
        }
        starts
    }

    /// The paths that may follow the instruction at `path`, and the variable that it overwrites.
    fn after(&mut self, path: &[usize], controls: &mut Controls) -> (Vec<Path>, Slots) {
        let (&position, callers) = path.split_last().expect("the path leads to an instruction");
        let at = |position| [callers, &[position]].concat();
        let (next, mut written) = (at(position + 1), 0);
        match &self.code[position].0 {
            Instruction::Assign(Place::Variable(slot), keys, value)
                if keys.is_empty()
                    && let Some(other) = self.beside_itself(*slot, value) =>
            {
                self.read([other], controls)
            }
            Instruction::Assign(place, keys, value) => {
                self.read(keys, controls);
                let value = self.value(value, controls);
                if let Place::Variable(slot) = *place {
                    *(if keys.is_empty() { &mut written } else { &mut self.read }) |= bit(slot);
                }
                self.control(*place)
                    .into_iter()
                    .for_each(|number| controls[number] = value.clone());
            }
            Instruction::Update(place, _, change) => {
                self.read([change], controls);
                if let Place::Variable(slot) = *place
                    && !self.cannot_fail(slot, change, is_set)
                {
                    self.read |= bit(slot);
                }
            }
            Instruction::Jump(to) => return (vec![at(*to)], 0),
            Instruction::JumpUnless(test, to) => {
                return match self.value(test, controls) {
                    Some(Value::Bool(holds)) => (vec![if holds { next } else { at(*to) }], 0),
                    _ => (vec![next, at(*to)], 0),
                };
            }
            Instruction::NextRound { end, .. } => return (vec![next, at(*end)], 0),
            Instruction::Await(condition) => {
                self.read([&condition.test], controls);
                return (vec![next, Path::new()], 0);
            }
            Instruction::Call { routine, arguments, .. } => {
                self.read(arguments, controls);
                let Definition::Procedure { body, .. } = self.program.routines[*routine].definition
                else {
                    unreachable!("only procedures are called as statements")
                };
                // A recursion makes ever longer paths.
                self.work += path.len() as u32;
                return (vec![[next, vec![self.code.starts[body]]].concat()], 0);
            }
            Instruction::Return => return (vec![callers.to_vec()], 0),
            // The handlers of another layer run within this step, and the analysis does not follow them.
            Instruction::Signal(..) | Instruction::Deferred(..) | Instruction::ReturnValue(_) => {
                self.read = Slots::MAX
            }
            Instruction::Send(_, fields, to) => self.read(fields.iter().chain([to]), controls),
            Instruction::Announce(_, value) => self.read(value, controls),
            Instruction::Let(_, value)
            | Instruction::Choose(_, value, _)
            | Instruction::BeginLoop { over: value, .. }
            | Instruction::Assert(value, _)
            | Instruction::SetTimer(_, value) => self.read([value], controls),
            Instruction::Branch { .. } | Instruction::CancelTimer(_) => {}
        }
        (vec![next], written)
    }

    /// `E`, if `value` is the greater or the lesser of the variable in `slot` and `E`, and that cannot fail.
    fn beside_itself<'e>(&self, slot: usize, value: &'e Expression) -> Option<&'e Expression> {
        let Form::BuiltIn(BuiltIn::Min | BuiltIn::Max, both) = &value.form else { return None };
        let [own, other] = &both[..] else { return None };
        let is_own = |read: &Expression| read.is_read_of(Place::Variable(slot));
        let other = if is_own(own) { other } else { is_own(other).then_some(own)? };
        self.cannot_fail(slot, other, Type::is_number).then_some(other)
    }

    /// Whether the variable in `slot` and `other` both have a type that passes `test`, even once the variable is forgotten.
    /// To merge `other` into the variable is then no read, since nothing but the variable depends on it.
    fn cannot_fail(&self, slot: usize, other: &Expression, test: fn(&Type) -> bool) -> bool {
        let types = &self.program.types;
        literal_first(self.program, slot).is_some()
            && test(types.of(self.program.variables[slot].span))
            && test(types.of(other.span))
            || !Condition::CannotFail.is_kept()
    }

    fn control(&self, place: Place) -> Option<usize> {
        self.controls.iter().position(|&slot| Place::Variable(slot) == place)
    }

    fn read<'e>(&mut self, all: impl IntoIterator<Item = &'e Expression>, controls: &Controls) {
        all.into_iter().for_each(|expression| _ = self.value(expression, controls));
    }

    /// The value of `expression`, if the control variables settle it.
    fn value(&mut self, expression: &Expression, controls: &Controls) -> Option<Value> {
        self.work += 1;
        if self.work > MAX_WORK {
            self.read = Slots::MAX;
            return None;
        }
        stack::with_room(|| self.form(expression, controls))
    }

    fn form(&mut self, expression: &Expression, controls: &Controls) -> Option<Value> {
        match &expression.form {
            Form::Literal(literal) => control_value(literal),
            Form::Read(place) => {
                if let Place::Variable(slot) = *place {
                    self.read |= bit(slot);
                }
                controls[self.control(*place)?].clone()
            }
            Form::Not(operand) => match self.value(operand, controls)? {
                Value::Bool(holds) => Some(Value::Bool(!holds)),
                _ => None,
            },
            Form::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let left = self.value(&operands[0], controls);
                if left == Some(Value::Bool(*operator == Operator::Or)) {
                    return left;
                }
                self.value(&operands[1], controls).filter(|_| left.is_some())
            }
            Form::Compare(left, rest)
                if let [(comparison @ (Comparison::Equal | Comparison::Unequal), right)] =
                    &rest[..] =>
            {
                let (left, right) = (self.value(left, controls), self.value(right, controls));
                Some(Value::Bool((left? == right?) == (*comparison == Comparison::Equal)))
            }
            Form::Call { routine, arguments, .. } => {
                self.read(arguments, controls);
                let Definition::Function(function) = &self.program.routines[*routine].definition
                else {
                    unreachable!("only functions stand in expressions")
                };
                // A recursion runs out of work at once, since a browser's stack cannot grow.
                self.work =
                    self.work.saturating_add(if self.depth < MAX_DEPTH { 50 } else { MAX_WORK });
                self.depth += 1;
                let value = self.value(&function.body, controls);
                self.depth -= 1;
                value
            }
            _ => {
                self.read(expression.operands(), controls);
                None
            }
        }
    }
}

fn is_set(of: &Type) -> bool {
    !of.is_any()
        && of.scalars().count() == 0
        && of.collections().iter().all(|collection| collection.shape == Shape::Set)
}
