//! Every engine, behind one trait that hides an algorithm's process type.

use std::ops::Range;
use std::sync::Arc;

use crate::check::Mode;
use crate::check::plan::definition::Code;
use crate::check::random::{self, Growth};
use crate::check::{Finding, Handlers, Interned};
use crate::error::Result;
use crate::listing::Interpreter;
#[cfg(feature = "cli")]
use crate::model::Pid;
use crate::model::automaton::{Automaton, Factory};
use crate::model::erased::Erased;
#[cfg(feature = "cli")]
use crate::model::erased::ErasedMessage;
use crate::model::limits::Watch;
use crate::model::message::Vocabulary;
use crate::model::panics::{catching_panics, silence_caught_panics};
use crate::model::{Init, Process};
#[cfg(feature = "cli")]
use crate::runtime::{self, Decode, LocalNode, Node, RefereeOutcome, Reports};
use crate::simulate::{self, Job, Offer, Summary};
use crate::trace::{Observer, Schedule};

pub(crate) trait Engines: Code {
    #[cfg(feature = "cli")]
    fn node<'a>(&'a self, job: &'a Job, process: Pid) -> Box<dyn Node + 'a>;
    #[cfg(feature = "cli")]
    fn referee(&self, job: &Job, reports: &mut dyn Reports) -> Result<RefereeOutcome>;
    fn offers(&self, job: &Job, schedule: &Schedule) -> Result<Vec<Offer>>;
    fn run_on<'a>(
        &'a self,
        job: &'a Job,
        schedule: &Schedule,
        observer: &'a mut dyn Observer,
    ) -> Result<()>;
    fn run<'a>(
        &'a self,
        job: &'a Job,
        schedule: Option<&Schedule>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Result<Summary>;
}

type PlainRun = dyn Fn(&Job) -> Result<Summary> + Send + Sync;

/// The engines are compiled twice: for the interpreter, and for all Rust processes with their
/// types erased.
struct Compiled<P: Automaton> {
    factory: Box<Factory<P>>,
    #[cfg(feature = "cli")]
    decode: Decode<P>,
    /// For a Rust process, a faster simulator of plain runs, compiled for the process's own type.
    plain_run: Option<Box<PlainRun>>,
}

/// The engines of an algorithm in Rust, and its types of message.
pub(super) type InRust = (Arc<dyn Engines>, Vocabulary);

pub(super) fn of_rust<P: Process>(
    factory: impl Fn(&mut Init) -> P + Send + Sync + 'static,
) -> InRust {
    silence_caught_panics();
    let typed: Arc<Factory<P>> = Arc::new(move |site, chooser| {
        Ok(catching_panics(|| factory(&mut Init::new(site, chooser)))?)
    });
    let original = typed.clone();
    let engines = Arc::new(Compiled::<Erased> {
        factory: Box::new(move |site, chooser| original(site, chooser).map(Erased::new)),
        #[cfg(feature = "cli")]
        decode: |bytes| postcard::from_bytes::<P::Message>(bytes).map(ErasedMessage::new),
        plain_run: Some(Box::new(move |job| simulate::simulate(job, &*typed, None))),
    });
    (engines, Vocabulary::of::<P::Message>())
}

pub(super) fn of_listing(factory: Box<Factory<Interpreter>>) -> Arc<dyn Engines> {
    Arc::new(Compiled {
        factory,
        #[cfg(feature = "cli")]
        decode: |bytes| postcard::from_bytes(bytes),
        plain_run: None,
    })
}

impl<P: Automaton> Code for Compiled<P> {
    fn handlers<'a>(&'a self, job: &'a Job, mode: Mode) -> Box<dyn Handlers + 'a> {
        Box::new(Interned::new(job, &*self.factory, mode))
    }

    fn sample(&self, job: &Job, runs: Range<u64>, watch: &mut Watch) -> Result<Finding> {
        random::sample(job, &*self.factory, runs, watch)
    }

    fn growth(&self, job: &Job) -> Option<Growth> {
        random::growth(job, &*self.factory)
    }

    fn channels_grow(&self, job: &Job, watch: &mut Watch) -> bool {
        random::channels_grow(job, &*self.factory, watch)
    }

    fn replay(&self, job: &Job, schedule: &Schedule) -> Result<Summary> {
        simulate::replay(job, &*self.factory, schedule, None)
    }
}

impl<P: Automaton> Engines for Compiled<P> {
    #[cfg(feature = "cli")]
    fn node<'a>(&'a self, job: &'a Job, process: Pid) -> Box<dyn Node + 'a> {
        Box::new(LocalNode::new(job, &*self.factory, self.decode, process))
    }

    #[cfg(feature = "cli")]
    fn referee(&self, job: &Job, reports: &mut dyn Reports) -> Result<RefereeOutcome> {
        runtime::referee(job, &*self.factory, self.decode, reports)
    }

    fn offers(&self, job: &Job, schedule: &Schedule) -> Result<Vec<Offer>> {
        simulate::offers(job, &*self.factory, schedule)
    }

    fn run_on<'a>(
        &'a self,
        job: &'a Job,
        schedule: &Schedule,
        observer: &'a mut dyn Observer,
    ) -> Result<()> {
        simulate::run_on(job, &*self.factory, schedule, observer)
    }

    fn run<'a>(
        &'a self,
        job: &'a Job,
        schedule: Option<&Schedule>,
        observer: Option<&'a mut dyn Observer>,
    ) -> Result<Summary> {
        if let Some(schedule) = schedule {
            return simulate::replay(job, &*self.factory, schedule, observer);
        }
        job.check_bounded()?;
        match &self.plain_run {
            _ if simulate::goes_in_turns(job) => simulate::in_turns(job, &*self.factory, observer),
            Some(plain_run) if observer.is_none() && job.is_plain() => plain_run(job),
            _ => simulate::simulate(job, &*self.factory, observer),
        }
    }
}
