//! The abstract interpreter: runs a listing's code on abstract values.
//!
//! What the values do not settle goes every way, and the code is run again for each series of such
//! choices. For every true run of the code, some series gives a result that covers the true one.

mod built_ins;
mod collections;
mod comprehensions;
mod evaluate;
mod execute;
mod fit;
mod glue;
mod handlers;
mod invariants;
mod numbers;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub(super) use self::handlers::{Effects, Outcome, Trigger};
use super::abstraction::Abstraction;
use super::layout::{Landmark, Layout};
use super::subject::{Code, Hidden, Subject};
use super::value::{Slot, Value, Who};
use crate::listing::program::Function;
use crate::listing::source::Span;
use crate::model::limits::Limit;
use crate::text::Phrase;

/// The most operations in one run of the code, and in all the runs of one step.
const MAX_OPERATIONS: u64 = 4_000;
const MAX_OPERATIONS_IN_ALL: u64 = 3_000_000;
const MAX_CALLS: usize = 24;
const MAX_LANDMARKS: usize = 3;

/// Why a run of the code, or a whole attempt, has no result.
#[derive(Debug)]
pub(super) enum Stop {
    /// This series of choices is impossible, or adds nothing.
    Dead,
    /// The code fails, which ends the true run.
    Fails,
    /// The abstraction has changed, so the attempt must start again.
    Restart,
    /// The attempt gives up, for this reason.
    Unknown(String),
    Limit(Limit),
}

pub(super) type Flow<T> = Result<T, Stop>;

/// The choices of one run, each with its number of options.
#[derive(Default)]
struct Choices {
    script: Vec<(usize, usize)>,
    made: usize,
    /// The states in which the loops of handlers have begun a round, in this run or an earlier one.
    visits: FxHashSet<execute::Visit>,
}

impl Choices {
    /// Moves to the next series, if there is one.
    fn advance(&mut self) -> bool {
        while self.script.pop_if(|(taken, options)| *taken + 1 == *options).is_some() {}
        self.made = 0;
        self.script.last_mut().map(|(taken, _)| *taken += 1).is_some()
    }
}

/// Why code is being run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// For a step of a named process.
    Step,
    /// For a step of a process beside a view. Only what it sends is wanted.
    Interference,
    /// For a property, which is broken if its code fails.
    Judgement,
}

/// What changes as code runs.
#[derive(Clone, Default)]
struct Run {
    /// The parts of the local state of the process that takes the step.
    local: Vec<Value>,
    stack: Vec<Value>,
    base: usize,
    /// The stamps that the step knows of, in ascending order.
    stamps: SmallVec<[u8; 16]>,
    /// Each stamp that is the sum of a constant and of an earlier stamp or else 0.
    sums: Vec<((Option<u8>, i64), u8)>,
    /// The sender of the message being handled, or else the process itself.
    cause: Who,
    /// The member that the latest running `for` loop has reached. A counter counts it in place of the cause.
    member: Option<Value>,
    effects: Effects,
    /// How many functions are being evaluated.
    calls: usize,
    /// The position among the waiting handlers of the one that is going on, if any.
    resumed: Option<usize>,
    /// The constants that have been read, each with its definition.
    constants: Vec<(*const Function, Value)>,
}

pub(super) struct Machine<'a, 's> {
    subject: &'a Subject<'s>,
    abstraction: &'a mut Abstraction,
    layout: &'a Layout,
    me: Slot,
    purpose: Purpose,
    code: Code<'s>,
    /// For a property, the parts of the local state of each named process.
    sites: Vec<Vec<Value>>,
    run: Run,
    /// How many stamps it was given.
    given: u8,

    choices: Choices,
    /// The code that was last begun.
    span: Option<Span>,
    operations: u64,
    /// The count of operations at which the current run is given up.
    deadline: u64,
}

impl<'a, 's> Machine<'a, 's> {
    /// The values that it is given may have the stamps from 0 up to `stamps`, in ascending order.
    pub(super) fn new(
        subject: &'a Subject<'s>,
        abstraction: &'a mut Abstraction,
        (layout, me): (&'a Layout, Slot),
        purpose: Purpose,
        stamps: u8,
    ) -> Self {
        Self {
            subject,
            abstraction,
            layout,
            me,
            purpose,
            code: subject.algorithm,
            sites: Vec::new(),
            run: Run { stamps: (0..stamps).collect(), cause: Some(me), ..Run::default() },
            given: stamps,
            choices: Choices::default(),
            span: None,
            operations: 0,
            deadline: MAX_OPERATIONS,
        }
    }

    pub(super) fn operations(&self) -> u64 {
        self.operations
    }

    /// All the results of `work`, each from the present state, which is then restored.
    fn every<T: PartialEq>(&mut self, work: impl Fn(&mut Self) -> Flow<T>) -> Flow<Vec<T>> {
        let outer = (std::mem::take(&mut self.choices), self.deadline, self.code);
        let (before, mut results) = (self.run.clone(), Vec::new());
        let started = self.operations;
        loop {
            self.deadline = self.operations + MAX_OPERATIONS;
            match work(self) {
                Ok(result) if results.contains(&result) => {}
                Ok(result) => results.push(result),
                Err(Stop::Fails) if self.purpose == Purpose::Judgement => return Err(Stop::Fails),
                Err(Stop::Dead | Stop::Fails) => {}
                Err(stop) => return Err(stop),
            }
            self.operations += (4 + results.len() / 4 + before.local.len() / 64 * 16) as u64;
            self.code = outer.2;
            if self.operations > MAX_OPERATIONS_IN_ALL {
                return self.beyond(phrase!("proof-many-cases"));
            } else if !self.choices.advance() {
                self.run = before;
                (self.choices, self.deadline) = (outer.0, outer.1 + self.operations - started);
                return Ok(results);
            }
            self.run.clone_from(&before);
        }
    }

    fn spend(&mut self) -> Flow<()> {
        self.operations += 1;
        if self.operations > self.deadline {
            self.beyond(phrase!("proof-endless-loop"))
        } else {
            Ok(())
        }
    }

    /// Gives up, because of `what` is in the code being run.
    fn beyond<T>(&self, what: Phrase) -> Flow<T> {
        let place = self.span.map(|span| format!(" ({})", self.code.program.sources.place(span)));
        Err(Stop::Unknown(format!("{what}{}", place.unwrap_or_default())))
    }

    /// One of so many options, by its position.
    fn pick(&mut self, options: usize) -> Flow<usize> {
        let choices = &mut self.choices;
        match options {
            0 => return Err(Stop::Dead),
            1 => return Ok(0),
            _ if choices.made == choices.script.len() => choices.script.push((0, options)),
            _ => {}
        }
        choices.made += 1;
        Ok(choices.script[choices.made - 1].0)
    }

    fn one_of<T: Clone>(&mut self, options: &[T]) -> Flow<T> {
        Ok(options[self.pick(options.len())?].clone())
    }

    fn either(&mut self) -> bool {
        matches!(self.pick(2), Ok(1))
    }

    /// Notes that the true code may fail here. A step goes on as if it does not, since a failure has no sequel.
    fn may_fail(&self) -> Flow<()> {
        if self.purpose == Purpose::Judgement { Err(Stop::Fails) } else { Ok(()) }
    }

    fn anyone(&mut self) -> Flow<Who> {
        let slot = self.pick(usize::from(self.layout.width) + 1)? as Slot;
        Ok((slot < self.layout.width).then_some(slot))
    }

    /// Who `landmark` is, unless the views have too many landmarks to keep this one.
    fn landmark(&mut self, landmark: Landmark) -> Flow<Option<Who>> {
        let known = &mut self.abstraction.landmarks;
        match known.iter().position(|&other| other == landmark) {
            Some(position) => Ok(Some(self.layout.landmarks[position])),
            None if known.len() == MAX_LANDMARKS => Ok(None),
            None => {
                known.push(landmark);
                Err(Stop::Restart)
            }
        }
    }

    fn hidden(&mut self, hidden: Hidden) -> &mut Value {
        &mut self.run.local[self.subject.position(hidden)]
    }

    fn is(&self, hidden: Hidden) -> bool {
        self.run.local[self.subject.position(hidden)] == Value::Bool(true)
    }
}
