//! Both ends of `run --over tcp`: the parent, and the hidden command that each child runs.

use clap::ValueEnum;

use super::Status;
use super::choice::Choice;
use crate::api::{Algorithm, Listing, RealRun, Run};
use crate::cluster::Config;
use crate::error::{Error, Result};
use crate::model::Pid;
use crate::runtime::{ChildProcesses, ChildSetup, Deadline, TcpMember};
use crate::text::Language;
use crate::trace::Schedule;

pub(super) const COMMAND: &str = "__peer";

pub(super) fn run(real: &RealRun) -> Result<Run> {
    let listing =
        real.algorithm.text().filter(|_| real.algorithm.listing().is_none()).map(str::to_owned);
    let setup = ChildSetup {
        config: String::new(),
        purpose: real.purpose()?,
        header: real.header()?,
        listing,
        language: Language::spoken().code().to_owned(),
    };
    let (_children, mut server) = ChildProcesses::start(&real.job.task.system, COMMAND, setup)?;
    real.referee(&mut server)
}

pub(super) fn execute(algorithms: &[Algorithm]) -> Result<Status> {
    let ChildSetup { config, purpose, header, listing, language } = ChildSetup::receive()?;
    Language::from_str(&language, false).map_err(Error::new)?.impose();
    let (config, header) = (Config::parse(&config)?, header.parse::<Schedule>()?);
    let (name, choice) = (header.algorithm().unwrap_or_default(), Choice::default().over(&header));
    let algorithm = match listing {
        Some(text) => choice.compile(algorithms, Listing::named(name, &text).beside(name))?,
        None => choice.algorithm(algorithms, name, &Default::default())?,
    };
    let scenario =
        header.scenario()?.ok_or_else(|| Error::new(say!("tcp-child-without-network")))?;
    let real = RealRun::new(&algorithm, &scenario)?;
    let (me, referee) = (config.me(), Pid::new(config.members.len() as u32));
    // The parent reports the outcome. An error here means that it has gone, so no one is left to
    // tell. The parent also keeps the time, and its children end with it.
    let _ = TcpMember::open(config, purpose, Deadline::never(), |_| ())?.run(
        referee,
        &real.job.task.system,
        &mut *real.node(me),
    );
    Ok(Status::Holds)
}
