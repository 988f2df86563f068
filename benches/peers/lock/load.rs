//! The load that both clients are put under. Their arguments are the seconds to run for, and
//! where each contender connects. Each has its own thread, and all take one name in a loop.

use std::sync::Barrier;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};
use std::{env, thread};

const WARM_UP_CYCLES: usize = 50;

pub trait Client {
    async fn connect(place: &str) -> Self;
    /// Locks, calls `inside`, and unlocks.
    async fn cycle(&mut self, inside: impl FnOnce());
}

/// Prints the median time of a cycle, and how often the lock went to another contender.
pub fn run<C: Client>() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (seconds, places) = arguments.split_first().expect("give the seconds and the places");
    let time = Duration::from_secs_f64(seconds.parse().expect("the seconds are a number"));
    let (is_held, last, hand_overs) =
        (AtomicBool::new(false), AtomicUsize::new(0), AtomicU64::new(0));
    let start = Barrier::new(places.len());

    let contend = async |me: usize| {
        let mut client = C::connect(&places[me]).await;
        start.wait();
        for _ in 0..WARM_UP_CYCLES {
            client.cycle(|| {}).await;
        }
        start.wait();
        let (started, mut cycles) = (Instant::now(), Vec::new());
        while started.elapsed() < time {
            let asked = Instant::now();
            let inside = || {
                assert!(!is_held.swap(true, SeqCst), "two hold the lock");
                hand_overs.fetch_add(u64::from(last.swap(me, SeqCst) != me), SeqCst);
                is_held.store(false, SeqCst);
            };
            client.cycle(inside).await;
            cycles.push(asked.elapsed());
        }
        cycles
    };
    let mut cycles: Vec<Duration> = thread::scope(|scope| {
        let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build();
        let contend = &contend;
        let spawn = |me| scope.spawn(move || runtime().unwrap().block_on(contend(me)));
        let threads: Vec<_> = (0..places.len()).map(spawn).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    cycles.sort();
    println!(
        r#"{{"microseconds": {}, "hand_overs_per_second": {}}}"#,
        cycles[cycles.len() / 2].as_secs_f64() * 1e6,
        hand_overs.into_inner() as f64 / time.as_secs_f64(),
    );
}
