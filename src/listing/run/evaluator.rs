//! The state of the interpreter within one step, and the budget of that step.

use std::any::Any;
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use smallvec::SmallVec;

use super::hearing::Hearing;
use super::loops::Loops;
use super::probe::Probe;
use super::thread::Suspended;
use super::{RunError, RunResult, Runnable};
use crate::listing::value::{Parts, Value};
use crate::model::failure::Overrun;
use crate::model::stamps::Sum;
use crate::model::{Pid, PidSet, Site, System};

/// The limits on the units of work in one step, and on the parts of one value. Each is a fixed amount
/// and a further amount for each process.
const WORK: (u64, u64) = (2_000_000, 64);
const PARTS: (u64, u64) = (1_000_000, 4);
const MAX_VALUE_DEPTH: u32 = 64;

/// The units of work that one step may do in a system of `n` processes.
fn work_budget(n: usize) -> u64 {
    WORK.0 + WORK.1 * n as u64
}

/// What all the processes of one system have in common.
pub(super) struct Shared {
    pub(super) processes: OnceLock<Value>,
    pub(super) constants: Vec<OnceLock<Value>>,
    /// Whether the constants have been evaluated, or the error that came of it.
    settled: OnceLock<RunResult<()>>,
    /// For each instruction that begins a handler or a branch, whether any process has run it.
    pub(super) has_run: Vec<AtomicBool>,
    /// For each kind of message, the domain of each field that has one.
    pub(super) domains: OnceLock<RunResult<Vec<Vec<Option<Value>>>>>,
    pub(super) hearing: OnceLock<Hearing>,
}

impl Shared {
    pub(super) fn of<'a>(program: &Runnable, system: &'a System) -> &'a Self {
        system.shared(<[OnceLock<Self>; 3]>::default)[program.part as usize]
            .get_or_init(|| Self::new(program))
    }

    fn new(program: &Runnable) -> Self {
        Self {
            processes: OnceLock::new(),
            settled: OnceLock::new(),
            domains: OnceLock::new(),
            hearing: OnceLock::new(),
            constants: program.constants.iter().map(|_| OnceLock::new()).collect(),
            has_run: program.code.iter().map(|_| AtomicBool::new(false)).collect(),
        }
    }
}

/// Each neighbour of a process with its variables, in ascending order.
pub(super) type Around = Vec<(Pid, Parts)>;

/// What a property sees of the whole system.
pub(super) struct View<'a> {
    pub(super) variables: &'a dyn Fn(Pid) -> &'a [Value],
    /// The shared variables, each in its slot.
    pub(super) shared: &'a [Value],
    pub(super) in_transit: &'a [&'a dyn Any],
    /// The crashed processes, which a property does not find in `processes`.
    pub(super) crashed: &'a PidSet,
    /// Whether the property is an invariant. An invariant still sees the ghosts of crashed processes.
    pub(super) is_invariant: bool,
}

pub(super) struct Evaluator<'a> {
    pub(super) program: &'a Runnable,
    pub(super) site: Site<'a>,
    /// The whole system, if a property is being evaluated.
    pub(super) view: Option<&'a View<'a>>,
    /// In shared state, the variables of each neighbour.
    pub(super) around: Option<&'a Around>,
    pub(super) round: i64,
    /// Whether a new round has begun, for the one handler that is being resumed.
    pub(super) is_new_round: bool,
    /// How the number of the round could have mattered so far, if that is being found out.
    pub(super) probe: Option<Box<Probe>>,
    /// The locals of every routine that is running; those of the innermost begin at `base`.
    pub(super) stack: SmallVec<[Value; 8]>,
    pub(super) base: usize,
    /// Every addition of integers so far, if the checker wants them to follow stamps.
    pub(super) sums: Option<Vec<Sum>>,
    /// What the processes of this system share, cached after the first look-up.
    shared: Cell<Option<&'a Shared>>,
    work_left: u64,
    pub(super) loops: Loops,
    /// How many calls of functions are open, and how deep their expressions nest.
    pub(super) calls: usize,
    pub(super) depth: u32,
    /// What the latest `return` with a value has given.
    pub(super) result: Option<Value>,
    /// The announcements of layers that have yet to be handled, oldest first.
    pub(super) announced: VecDeque<(u32, Parts)>,
    /// The handlers that have begun to wait, and have yet to be put with those of their process.
    pub(super) waiting: Vec<Suspended>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(program: &'a Runnable, site: Site<'a>) -> Self {
        let work_left = work_budget(site.n());
        Self {
            program,
            site,
            view: None,
            around: None,
            round: 0,
            is_new_round: false,
            probe: None,
            stack: SmallVec::new(),
            base: 0,
            sums: None,
            shared: Cell::new(None),
            work_left,
            loops: Loops::default(),
            calls: 0,
            depth: 0,
            result: None,
            announced: VecDeque::new(),
            waiting: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn shared(&self) -> &'a Shared {
        let look_up = || Shared::of(self.program, self.site.system);
        let shared = self.shared.get().unwrap_or_else(look_up);
        self.shared.set(Some(shared));
        shared
    }

    #[inline]
    pub(super) fn record_run(&self, position: usize) {
        self.shared().has_run[position].store(true, Ordering::Relaxed);
    }

    /// The units of work done so far.
    pub(super) fn work_done(&self) -> u64 {
        work_budget(self.site.n()) - self.work_left
    }

    /// Works out the constants, once for a system, in order and on one budget of their own.
    pub(super) fn settle_constants(&self) -> RunResult<()> {
        let shared = self.shared();
        let settle = || {
            let mut evaluator = Self::new(self.program, self.site);
            evaluator.shared.set(Some(shared));
            let mut constants = self.program.constants.iter().zip(&shared.constants);
            constants.try_for_each(|(constant, slot)| {
                // An entry of the catalogue may make a constant a parameter, which `--set` gives a formula.
                let value =
                    match self.site.system.parameters.iter().find(|set| set.0 == constant.name) {
                        Some(&(_, value)) => Value::Integer(value as i64),
                        None => evaluator.function(&constant.value, &[])?,
                    };
                _ = slot.set(value);
                Ok(())
            })
        };
        shared.settled.get_or_init(settle).clone()
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, work: u64) -> RunResult<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or_else(|| self.past_budget())?;
        Ok(())
    }

    #[cold]
    fn past_budget(&self) -> RunError {
        let budget = work_budget(self.site.n());
        if self.loops.seems_endless(&self.program.code, self.site.n()) {
            RunError::new(say!("step-seems-endless", budget))
        } else {
            RunError::overrun(Overrun::Step, say!("step-past-budget", budget))
        }
    }

    #[cold]
    fn too_large(&self, text: String) -> RunResult<()> {
        Err(if self.loops.is_any_open() {
            RunError::new(text)
        } else {
            RunError::overrun(Overrun::Step, text)
        })
    }

    pub(super) fn check_parts(&self, parts: u64) -> RunResult<()> {
        match PARTS.0 + PARTS.1 * self.site.n() as u64 {
            most if parts > most => self.too_large(say!("value-too-many-parts", most)),
            _ => Ok(()),
        }
    }

    /// Charges the work of making a collection to the budget, before it is made.
    pub(super) fn make_room(&mut self, parts: u64) -> RunResult<()> {
        self.check_parts(parts).and_then(|()| self.spend(parts))
    }

    pub(super) fn check_limits(&self, value: &Value) -> RunResult<()> {
        if value.depth() > MAX_VALUE_DEPTH {
            return self.too_large(say!("value-nests-too-deep", most = MAX_VALUE_DEPTH));
        }
        self.check_parts(value.weight())
    }
}
