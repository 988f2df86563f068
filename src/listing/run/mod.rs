//! The interpreter.

mod built_ins;
mod calls;
mod declared;
mod domains;
mod draws;
mod evaluate;
mod evaluator;
mod evidence;
mod execute;
mod foreign;
mod handlers;
mod hearing;
mod horizon;
mod loops;
mod meter;
mod obstacles;
mod operators;
mod probe;
mod process;
mod properties;
mod queries;
mod quorums;
mod rounds;
mod thread;

pub(super) use foreign::Foreign;
#[cfg(feature = "cli")]
pub(super) use foreign::Held;
pub(super) use meter::Meter;
pub(super) use operators::exact_arithmetic;
pub(crate) use process::Interpreter;
pub(super) use properties::Properties;

use super::code::Code;
use super::liveness::Liveness;
use super::program::Program;
use super::source::Span;
use super::stamps::Layout;
use super::syntax::Unit;
use crate::model::failure::{Failure, Overrun};
use crate::model::value::Processes;

/// A program, with its instructions and the places of its stamps.
#[derive(Debug)]
pub(super) struct Runnable {
    pub(super) program: Program,
    pub(super) code: Code,
    pub(super) layout: Layout,
    pub(super) liveness: Liveness,
    /// The program in another language that takes its steps, if it is only the header of one.
    pub(super) foreign: Option<Box<dyn Foreign>>,
    /// Whether the processes in its values are written by name. Otherwise they are written by number.
    pub(super) names_processes: bool,
    /// Which of the programs of one system it is. Each has constants and coverage of its own there.
    pub(super) part: Part,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Algorithm,
    Problem,
    /// The problem without the statements that need its shared variables.
    LocalProblem,
}

impl std::ops::Deref for Runnable {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

impl Runnable {
    /// Where the processes are that are written by name, in the value of the name or the expression at `span`.
    pub(super) fn processes_at(&self, span: Span) -> Processes {
        if self.names_processes { self.types.of(span).processes() } else { Processes::None }
    }

    /// The line of `span`, unless that is in a layer. Reports and pictures count lines in the listing alone.
    fn own_line(&self, span: Span) -> Option<u32> {
        (span.file == self.file).then(|| self.sources.line(span))
    }

    /// The line of the instruction at `position`, unless that is in a layer.
    fn line_at(&self, position: usize) -> Option<u32> {
        self.own_line(self.code[position].1)
    }
}

/// What went wrong in running a listing.
#[derive(Clone, Debug)]
struct RunError(Box<Cause>);

#[derive(Clone, Debug)]
struct Cause {
    text: String,
    /// Where it went wrong. This is `None` until the error reaches code that knows its place.
    span: Option<Span>,
    overrun: Option<Overrun>,
}

type RunResult<T> = Result<T, RunError>;

impl RunError {
    #[cold]
    fn new(text: String) -> Self {
        Self(Box::new(Cause { text, span: None, overrun: None }))
    }

    #[cold]
    fn overrun(overrun: Overrun, text: String) -> Self {
        Self(Box::new(Cause { text, span: None, overrun: Some(overrun) }))
    }

    /// Gives the error a place, unless a construct further in has already given it one.
    #[cold]
    fn on(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    /// Words the error like `failed at mine.jeton:12: the cause`. The caller says what failed.
    fn failure(&self, program: &Program) -> Failure {
        let Cause { text, span, overrun } = &*self.0;
        // The work of a problem or an object grows with the run, whatever the algorithm does.
        let overrun =
            overrun.map(|own| if program.unit == Unit::Algorithm { own } else { Overrun::Case });
        let span = span.unwrap_or(program.sources[program.file].span(0..0));
        let (place, cause) = (program.sources.place(span), text);
        let text = match overrun {
            Some(_) => say!("listing-stopped-at", place, cause),
            None => say!("listing-failed-at", place, cause),
        };
        Failure { text, overrun }
    }
}

/// Returns a [`RunError`] with this cause.
macro_rules! run_error {
    ($cause:expr) => {
        return Err($crate::listing::run::RunError::new($cause))
    };
}
use run_error;
