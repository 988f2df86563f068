//! Where each step stands: as far left as its causes and its label allow.

use std::collections::BTreeSet;

use super::{arrows, labels};
use crate::draw::figure::Brief;
use crate::draw::figure::canvas::Canvas;
use crate::trace::recording::{Fate, Message, Role};

/// How far a snapshot's cut passes from its step.
pub(super) const CUT: f64 = 13.0;
/// How near an arrow may pass to an event that is not its own.
const CLEARANCE: f64 = 11.0;

pub(super) struct Spacing {
    /// Between the lines of processes.
    gap: f64,
    stretch: f64,
    pub(super) steps: Vec<f64>,
    /// Where the cycle begins.
    pub(super) cycle: Option<f64>,
    /// For each message, where it meets its receiver's line, or would.
    pub(super) arrivals: Vec<f64>,
    /// Where the lines end.
    pub(super) end: f64,
}

/// What stands on a process's line so far.
#[derive(Clone, Default)]
struct Lane {
    last_event: f64,
    label_end: f64,
    events: BTreeSet<i64>,
    /// Where arrows between other processes cross.
    crossings: BTreeSet<i64>,
}

fn is_near(taken: &BTreeSet<i64>, x: f64) -> bool {
    taken.range((x - CLEARANCE) as i64..=(x + CLEARANCE) as i64).next().is_some()
}

impl Spacing {
    pub(super) fn new(brief: &Brief, labels: &[Canvas], stretch: f64) -> Self {
        let (recording, size) = (brief.recording, brief.recording.processes.len());
        let tallest = labels.iter().map(|label| label.bounds().size.y).fold(0.0, f64::max);
        let tables = (0..size).map(|process| labels::table(brief, process).bounds().size.y + 14.0);
        let clear = if size <= 8 { 56.0 } else { 16.0 };
        let gap = tables.fold((clear + tallest.max(12.0)) * stretch.sqrt(), f64::max);
        let arrivals = vec![0.0; recording.messages.len()];
        let mut spacing = Self { gap, stretch, steps: Vec::new(), cycle: None, arrivals, end: 0.0 };
        spacing.place_steps(brief, labels);
        spacing.place_arrivals(brief);
        spacing
    }

    pub(super) fn lane(&self, process: usize) -> f64 {
        process as f64 * self.gap
    }

    /// The earliest that `message` can arrive with room for its label. Far arrows are steeper, so
    /// that those of one broadcast fan out.
    fn earliest(&self, brief: &Brief, message: &Message) -> f64 {
        let lanes = message.from.abs_diff(message.to) as f64;
        let length = arrows::FONT.width(&arrows::label(brief, message)) + 30.0;
        let for_label = (length * length - (lanes * self.gap).powi(2)).max(0.0).sqrt();
        let slant = (self.gap.min(80.0) * 0.62 * lanes.sqrt()).max(for_label);
        self.steps[message.sent] + slant * self.stretch
    }

    /// The lines that `message` crosses if it arrives at `x`, and where.
    fn crossings(&self, message: &Message, x: f64) -> impl Iterator<Item = (usize, f64)> + use<> {
        let (&Message { from, to, .. }, start) = (message, self.steps[message.sent]);
        let share = move |lane: usize| lane.abs_diff(from) as f64 / to.abs_diff(from) as f64;
        (from.min(to) + 1..from.max(to)).map(move |lane| (lane, start + (x - start) * share(lane)))
    }

    fn place_steps(&mut self, brief: &Brief, labels: &[Canvas]) {
        let recording = brief.recording;
        let mut ending: Vec<Vec<&Message>> = vec![Vec::new(); recording.steps.len()];
        for message in recording.messages.iter().filter(|m| m.fate != Fate::Overwritten) {
            message.ended.into_iter().for_each(|step| ending[step].push(message));
        }
        let mut lanes = vec![Lane::default(); recording.processes.len()];
        let mut is_exclusive = vec![false; lanes.len()];
        // Nothing stands left of `floor`, and no entry or exit left of the one before: bars then
        // overlap exactly if the processes were inside together.
        let (mut floor, mut last_turn) = (0.0_f64, 0.0);
        for (position, step) in recording.steps.iter().enumerate() {
            let half = labels[position].bounds().size.x / 2.0;
            if recording.cycle_from == Some(position) {
                (self.cycle, floor) = (Some(self.end + 8.0), self.end + 8.0);
                lanes
                    .iter_mut()
                    .for_each(|lane| (lane.last_event, lane.label_end) = (floor, floor));
            }
            let lane = &lanes[step.process];
            let least = if step.cut.is_some() { 2.5 * CUT } else { 22.0 } * self.stretch;
            let mut x = floor.max(lane.last_event + least).max(lane.label_end + half + 7.0);
            x = ending[position].iter().map(|m| self.earliest(brief, m)).fold(x, f64::max);
            let mut is_turn = false;
            for &(process, role) in &step.roles {
                let holds = matches!(role, Role::Inside | Role::Privileged);
                is_turn |= std::mem::replace(&mut is_exclusive[process], holds) || holds;
            }
            if is_turn {
                x = x.max(last_turn + 18.0);
            }
            let is_clear = |x: &f64| {
                let mut crossed = ending[position].iter().flat_map(|m| self.crossings(m, *x));
                !is_near(&lane.crossings, *x) && !crossed.any(|(l, x)| is_near(&lanes[l].events, x))
            };
            x = (0..12).map(|nudge| x + 5.0 * f64::from(nudge)).find(is_clear).unwrap_or(x);
            for (lane, x) in ending[position].iter().flat_map(|m| self.crossings(m, x)) {
                lanes[lane].crossings.insert(x as i64);
            }
            if step.kind.is_event() {
                let lane = &mut lanes[step.process];
                lane.last_event = x + if step.cut.is_some() { CUT } else { 0.0 };
                lane.label_end = lane.label_end.max(x + half * self.stretch);
                lane.events.insert(x as i64);
            }
            last_turn = if is_turn { x } else { last_turn };
            // A film moves forwards only.
            floor = if brief.is_film() { x } else { floor };
            self.end = self.end.max(x + half.max(14.0));
            self.steps.push(x);
        }
    }

    /// A message that is still in flight heads for a point after every event of its receiver.
    fn place_arrivals(&mut self, brief: &Brief) {
        let recording = brief.recording;
        let mut free = vec![self.end; recording.processes.len()];
        for (position, message) in recording.messages.iter().enumerate() {
            let earliest = self.earliest(brief, message);
            self.arrivals[position] = match message.ended {
                Some(step) if message.fate == Fate::Received => self.steps[step],
                Some(step) => earliest.max(self.steps[step]),
                None => {
                    let x = earliest.max(free[message.to]);
                    free[message.to] = x + 16.0 * self.stretch;
                    x
                }
            };
        }
        self.end = self.arrivals.iter().fold(self.end.max(60.0), |end, &x| end.max(x)) + 18.0;
    }
}
