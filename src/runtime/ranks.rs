//! The ranks that `mpirun` has started, and ways to share work among them.
//!
//! The methods are collective: every rank must call the same ones in the same order. Only rank 0
//! prints results and errors.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::exchange::{Exchange, exchange_in_pieces};
use crate::cluster::frame;
use crate::error::{Error, Result};

/// How many jobs each rank does in [`Ranks::share_while`] before the ranks compare results.
const JOBS_PER_ROUND: usize = 4;
/// The most that a rank sends, or receives, in one call to MPI. MPI counts bytes in a signed 32-bit
/// integer, so a call must stay below 2 GiB.
const MAX_CALL_BYTES: usize = 1 << 30;

pub(crate) struct Ranks {
    link: Box<dyn Exchange>,
    pub(super) own: usize,
    pub(super) count: usize,
}

impl Ranks {
    pub(crate) fn join() -> Result<Self> {
        #[cfg(feature = "mpi")]
        let link = super::mpi::initialise();
        #[cfg(not(feature = "mpi"))]
        let link: Option<Box<dyn Exchange>> = None;
        let lacking = || Error::new(say!("mpi-lacking")).with_help(say!("mpi-lacking-help"));
        let ranks =
            |link: Box<dyn Exchange>| Self { own: link.place().0, count: link.place().1, link };
        link.map(ranks).ok_or_else(lacking)
    }

    pub(crate) fn is_first(&self) -> bool {
        self.own == 0
    }

    pub(super) fn exchange<T: Serialize, R: DeserializeOwned>(
        &self,
        buffers: impl Iterator<Item = T>,
    ) -> Vec<R> {
        let encoded: Vec<_> = buffers.map(|buffer| frame::encode(&buffer)).collect();
        exchange_in_pieces(&*self.link, &encoded, MAX_CALL_BYTES / self.count)
            .iter()
            .map(|bytes| frame::decode(bytes).expect("all ranks run one program"))
            .collect()
    }

    /// Gives every rank the `own` value of every rank.
    fn gather<T: Serialize + DeserializeOwned>(&self, own: &T) -> Vec<T> {
        self.exchange(std::iter::repeat_n(own, self.count))
    }

    /// Lets all ranks go on only if `own` is `Ok` at all of them. Otherwise rank 0 gets the first
    /// error, to report it, and the others get `None`.
    pub(crate) fn agree<T>(&self, own: Result<T>) -> Result<Option<T>> {
        let errors = self.gather(&own.as_ref().err().map(Error::to_string));
        match errors.iter().enumerate().find_map(|(rank, error)| Some((rank, error.as_ref()?))) {
            Some(_) if !self.is_first() => Ok(None),
            Some((rank @ 1.., error)) => Err(Error::new(say!("mpi-on-rank", rank, error))),
            _ => own.map(Some),
        }
    }

    /// Deals `jobs` out to the ranks, and has each do `work` on its share. `work` may stop early,
    /// so the results come in the order of the jobs, up to the first job that has none.
    pub(crate) fn share<J, T: Serialize + DeserializeOwned>(
        &self,
        jobs: Vec<J>,
        work: impl FnOnce(Vec<J>) -> Vec<T>,
    ) -> Vec<T> {
        let own = work(jobs.into_iter().skip(self.own).step_by(self.count).collect());
        let mut shares: Vec<_> = self.gather(&own).into_iter().map(Vec::into_iter).collect();
        (0..self.count).cycle().map_while(|rank| shares[rank].next()).collect()
    }

    /// Like [`share`](Self::share), for a long list of jobs. It works in rounds, so that all ranks
    /// stop soon after the first job for which `attempt` returns `None`. `keep` gets the results
    /// before that job, in order.
    pub(crate) fn share_while<J, T: Serialize + DeserializeOwned>(
        &self,
        mut jobs: impl Iterator<Item = J>,
        mut attempt: impl FnMut(J) -> Option<T>,
        mut keep: impl FnMut(T),
    ) {
        loop {
            let round = jobs.by_ref().take(JOBS_PER_ROUND * self.count).collect();
            let results =
                self.share(round, |own| own.into_iter().map_while(&mut attempt).collect());
            let is_last = results.len() < JOBS_PER_ROUND * self.count;
            results.into_iter().for_each(&mut keep);
            if is_last {
                return;
            }
        }
    }
}
