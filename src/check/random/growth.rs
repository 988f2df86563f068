//! Looks for evidence that a system has endless states.
//!
//! Endless states need an endless run in which something keeps growing. So a few long runs are
//! taken, and measured each time that their length doubles. The result is a hint, not a proof.

use std::collections::BTreeMap;
use std::time::Duration;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::injector::Injector;
use super::scheduler::{self, Picked, Scheduler};
use crate::check::witness::trail::Walk;
use crate::model::Pid;
use crate::model::automaton::{Automaton, Factory};
use crate::model::limits::{Limits, Watch};
use crate::model::random::{Random, Stream};
use crate::model::step::Step;
use crate::model::value::Value;
use crate::simulate::{Ending, Job, World};
use crate::text;

const FIRST_MEASURE: usize = 64;
const MAX_STEPS: usize = 8192;
/// The time for all the runs together. A run that is cut short is judged by its measures so far.
const MAX_TIME: Duration = Duration::from_secs(1);

/// The chances to try that a run prefers another step to a delivery. A channel grows only if deliveries
/// fall behind, and a clock only if they keep up.
const EAGERNESS: [f64; 3] = [0.5, 0.99, 0.01];

/// A channel is taken to grow if it comes to hold this many messages, in a run of this many steps.
const LONG_CHANNEL: usize = 16;
const PILING_STEPS: usize = 1000;

/// Schedules only `processes`, and prefers steps other than deliveries with the chance `eagerness`.
struct Eager {
    processes: Vec<Pid>,
    eagerness: f64,
}

impl<P: Automaton> Scheduler<P> for Eager {
    fn pick(
        &mut self,
        world: &mut World<P>,
        _: &Injector,
        random: &mut Random,
    ) -> Picked<P::Message> {
        let (wants_delivery, mut unwanted) = (!random.random_bool(self.eagerness), None);
        self.processes.shuffle(random);
        for &process in &self.processes {
            let possible = world.possible(process)?;
            let wanted = possible.iter().filter(|step| step.sender().is_some() == wants_delivery);
            if let Some(&step) = Vec::from_iter(wanted).choose(random) {
                return Ok(Some((process, step.clone())));
            }
            unwanted = unwanted.or_else(|| Some((process, possible.choose(random)?.clone())));
        }
        Ok(unwanted)
    }
}

/// Whether messages pile up in a run in which the first or the last process is too slow to take any step.
pub(crate) fn channels_grow<P: Automaton>(
    job: &Job,
    factory: &Factory<P>,
    watch: &mut Watch,
) -> bool {
    let (network, job) = (&job.task.system.network, &job.without_limits());
    [Pid::FIRST, Pid::from_index(network.size() - 1)].into_iter().any(|slow| {
        let processes = network.processes().filter(|&process| process != slow).collect();
        let (eager, mut grows) = (&mut Eager { processes, eagerness: 0.5 }, false);
        let look = &mut |Walk { world, trail }: &Walk<P>, work| {
            let Some(latest) = trail.steps.last() else { return Ok(()) };
            let is_long = |&to: &Pid| world.channel(latest.process, to).count() >= LONG_CHANNEL;
            grows = world.addressed.iter().any(is_long);
            watch.charge(work).and_then(|()| watch.look_again()).map_err(Ending::Limit)?;
            if grows || trail.steps.len() == PILING_STEPS { Err(Ending::Paused) } else { Ok(()) }
        };
        let (walk, random) = (&mut Walk::new(job, factory, None), &mut Stream::Delays.seeded(0));
        _ = scheduler::run(walk, (eager, &mut Injector::default()), random, look);
        grows
    })
}

/// What keeps growing in a run that does not end.
pub(crate) struct Growth {
    pub(crate) sentence: String,
    /// The variables and the types of message that the sentence names.
    pub(crate) names: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Quantity {
    Channel { from: Pid, to: Pid },
    Variable(String),
    Field { kind: String },
}

/// The largest size of each quantity, at one point of a run.
type Sizes = BTreeMap<Quantity, u128>;

/// Looks for a run in which something keeps growing.
pub(crate) fn growth<P: Automaton>(job: &Job, factory: &Factory<P>) -> Option<Growth> {
    let job = job.without_limits();
    let mut watch = Watch::start(&Limits { time: Some(MAX_TIME), ..job.scenario.limits.clone() });
    let system = &job.task.system;
    // Even a finite system may count up to a small multiple of its processes and links.
    let usual = 2 * (system.network.size() + system.network.link_count()) as u128;
    EAGERNESS.into_iter().find_map(|eagerness| {
        let [.., early, middle, late] = &measures(&job, factory, eagerness, &mut watch)?[..] else {
            return None;
        };
        let size = |sizes: &Sizes, quantity| sizes.get(quantity).copied().unwrap_or(0);
        let mut growing = Vec::from_iter(late.iter().map(|(quantity, &last)| (quantity, last)));
        growing.retain(|&(quantity, last)| {
            let (first, second) = (size(early, quantity), size(middle, quantity));
            first < second && second + second / 4 < last && last > usual
        });
        sentence(&job, growing)
    })
}

/// The sizes measured along one run; `None` if the run ends, or is likely to end.
fn measures<P: Automaton>(
    job: &Job,
    factory: &Factory<P>,
    eagerness: f64,
    watch: &mut Watch,
) -> Option<Vec<Sizes>> {
    let (system, random) = (&job.task.system, &mut Stream::Delays.seeded(job.scenario.seed));
    let (mut walk, mut measures) = (Walk::new(job, factory, None), Vec::new());
    let eager = &mut Eager { processes: system.network.processes().collect(), eagerness };
    let look = &mut |walk: &Walk<P>, _| {
        let taken = walk.trail.steps.len();
        if taken >= FIRST_MEASURE && taken.is_power_of_two() {
            measures.push(sizes(job, &walk.world));
        }
        if taken == MAX_STEPS { Err(Ending::Paused) } else { watch.visit(1).map_err(Ending::Limit) }
    };
    scheduler::run(&mut walk, (eager, &mut Injector::default()), random, look).err()?;
    let last_input =
        walk.trail.steps.iter().rposition(|taken| matches!(taken.step, Step::Input(_)));
    // A run that is still using up a bounded number of inputs is long, but not endless.
    (system.is_unbounded() || last_input < Some(walk.trail.steps.len() / 4)).then_some(measures)
}

fn sizes<P: Automaton>(job: &Job, world: &World<P>) -> Sizes {
    let mut sizes = Sizes::new();
    let mut note = |quantity, size: u128| {
        let largest = sizes.entry(quantity).or_insert(0);
        *largest = size.max(*largest);
    };
    for process in job.task.system.network.processes() {
        for (name, value) in world.execution.process(process).variables().fields() {
            note(Quantity::Variable(name.to_owned()), magnitude(value));
        }
    }
    for (channel, position, message) in world.messages() {
        note(Quantity::Channel { from: channel.from, to: channel.to }, position as u128 + 1);
        let label = P::label(&job.vocabulary, message);
        let carried = label.fields.iter().map(magnitude).max().unwrap_or(0);
        note(Quantity::Field { kind: label.kind }, carried);
    }
    sizes
}

fn sentence(job: &Job, mut growing: Vec<(&Quantity, u128)>) -> Option<Growth> {
    let is_channel = |quantity: &Quantity| matches!(quantity, Quantity::Channel { .. });
    growing.sort_by_key(|&(quantity, last)| {
        (matches!(quantity, Quantity::Field { .. }), is_channel(quantity), std::cmp::Reverse(last))
    });
    growing.dedup_by(|a, b| is_channel(a.0) && is_channel(b.0));
    let phrases = growing.iter().take(3).map(|&(quantity, last)| match quantity {
        &Quantity::Channel { from, to } => {
            let [from, to] = [from, to].map(|process| job.task.system.shown(process));
            say!("growth-of-channel", from, to, n = last)
        }
        Quantity::Variable(name) => say!("growth-of-variable", name, size = text::grouped(last)),
        Quantity::Field { kind } => say!("growth-of-field", kind, size = text::grouped(last)),
    });
    let sentence = say!("growth-endless", things = text::list(phrases, 3), n = growing.len());
    let names = growing.iter().take(3).filter_map(|(quantity, _)| match quantity {
        Quantity::Variable(name) | Quantity::Field { kind: name } => Some(name.clone()),
        Quantity::Channel { .. } => None,
    });
    (!growing.is_empty()).then(|| Growth { sentence, names: names.collect() })
}

/// The largest number in `value`, or the length of its longest collection.
fn magnitude(value: &Value) -> u128 {
    let largest = |parts: &mut dyn Iterator<Item = &Value>| parts.map(magnitude).max().unwrap_or(0);
    match value {
        Value::Integer(number) => number.unsigned_abs(),
        Value::Real(number) => number.abs() as u128,
        Value::Text(text) => text.len() as u128,
        Value::List(parts) | Value::Set(parts) => {
            largest(&mut parts.iter()).max(parts.len() as u128)
        }
        Value::Tuple(parts) | Value::Symbol(_, parts) => largest(&mut parts.iter()),
        Value::Map(entries) => {
            largest(&mut entries.iter().map(|entry| &entry.1)).max(entries.len() as u128)
        }
        Value::Record(fields) => largest(&mut fields.iter().map(|field| &field.1)),
        Value::None | Value::Bool(_) | Value::Process(_) => 0,
    }
}
