//! Where the steps of a diagram go. Each is as far left as its causes and its label allow.

use std::collections::BTreeSet;

use super::cut_places::{self, CUT_OFFSET};
use super::{labels, order};
use crate::draw::figure::canvas::Canvas;
use crate::draw::figure::content::Content;
use crate::trace::recording::{Fate, Kind, Message, Role};

/// How near an arrow may pass to an event that is not its own.
const CLEARANCE: f64 = 14.0;

/// A round is at least as wide as its title.
const NARROWEST_ROUND: f64 = 44.0;

pub(super) struct Spacing {
    /// The distance between the lines of two neighbouring processes.
    gap: f64,
    stretch: f64,
    /// For each process, the row of its line, counted from the top.
    pub(super) rows: Vec<usize>,
    pub(super) steps: Vec<f64>,
    /// The x at which the steps that repeat for ever begin.
    pub(super) cycle: Option<f64>,
    /// In lockstep, the first step drawn of each round, with the x of the line before it.
    pub(super) rounds: Vec<(usize, f64)>,
    /// For each message, where it meets its receiver's line or stops short of it.
    pub(super) arrivals: Vec<f64>,
    /// For each cut of `--cut`, the x at which it crosses the line of each process.
    pub(super) cuts: Vec<Vec<f64>>,
    /// The x at which the lines end.
    pub(super) end: f64,
    /// How many steps could not be placed without an arrow passing close by another event.
    pub(super) near_misses: usize,
}

/// What stands on a process's line so far.
#[derive(Clone, Default)]
struct Lane {
    last_event: f64,
    label_end: f64,
    events: BTreeSet<i64>,
    /// The x of each place where an arrow between two other processes crosses this line.
    crossings: BTreeSet<i64>,
}

/// The distance from `x` to the nearest of `taken`, or `CLEARANCE` if that is less.
fn gap(taken: &BTreeSet<i64>, x: f64) -> f64 {
    let near = taken.range((x - CLEARANCE) as i64..=(x + CLEARANCE) as i64);
    near.map(|&other| (other as f64 - x).abs()).fold(CLEARANCE, f64::min)
}

/// `x`, moved to the right if the `clearance` that this gains is worth the width that it adds.
fn nudged(x: f64, clearance: impl Fn(f64) -> f64) -> f64 {
    let mut best = (f64::MIN, x);
    for nudge in (0..40).map(|rank| 4.0 * f64::from(rank)) {
        let price = nudge / 24.0;
        if CLEARANCE - price <= best.0 {
            break;
        }
        let worth = clearance(x + nudge) - price;
        best = if worth > best.0 { (worth, x + nudge) } else { best };
    }
    best.1
}

/// Whether no two processes should have this role at once.
fn excludes(role: Role) -> bool {
    matches!(role, Role::Inside | Role::Privileged)
}

impl Spacing {
    pub(super) fn new(content: &Content, labels: &[Canvas], [stretch, rise]: [f64; 2]) -> Self {
        let (recording, size) = (&*content.recording, content.recording.processes.len());
        let tallest = labels.iter().map(|label| label.bounds().size.y).fold(0.0, f64::max);
        let tables =
            (0..size).map(|process| labels::table(content, process).bounds().size.y + 14.0);
        let clear = match size {
            ..=4 if content.has_frames() => 88.0,
            ..=8 => 56.0,
            _ => 20.0,
        };
        let gap = tables.fold((clear + tallest.max(12.0)) * rise, f64::max);
        let (rows, arrivals) = (order::rows(recording), vec![0.0; recording.messages.len()]);
        let mut spacing = Self {
            gap,
            stretch,
            rows,
            steps: Vec::new(),
            cycle: None,
            rounds: Vec::new(),
            arrivals,
            cuts: Vec::new(),
            end: 0.0,
            near_misses: 0,
        };
        let lanes = spacing.place_steps(content, labels);
        spacing.cuts = cut_places::places(&content.cuts, &spacing.steps);
        // A message that is still in flight ends to the right of every cut.
        spacing.end = spacing.cuts.iter().flatten().copied().fold(spacing.end, f64::max);
        spacing.place_arrivals(content, &lanes);
        spacing
    }

    pub(super) fn lane(&self, process: usize) -> f64 {
        self.rows[process] as f64 * self.gap
    }

    /// How many gaps between lines `message` crosses.
    pub(super) fn span(&self, message: &Message) -> f64 {
        self.rows[message.from].abs_diff(self.rows[message.to]) as f64
    }

    /// The earliest x at which `message` can arrive with room for its label. An arrow that crosses
    /// more lines is steeper, so that the arrows of one broadcast fan out.
    fn earliest(&self, content: &Content, message: &Message) -> f64 {
        let lanes = self.span(message);
        let length = labels::MESSAGE_FONT.width(&labels::of_message(content, message)) + 30.0;
        let for_label = (length * length - (lanes * self.gap).powi(2)).max(0.0).sqrt();
        let slant = (self.gap.min(80.0) * 0.75 * libm::pow(lanes, 0.4)).max(for_label);
        self.steps[message.sent] + slant * self.stretch
    }

    /// The rows that `message` crosses if it arrives at `x`, and where.
    fn crossings(&self, message: &Message, x: f64) -> impl Iterator<Item = (usize, f64)> + use<> {
        let (from, to, start) =
            (self.rows[message.from], self.rows[message.to], self.steps[message.sent]);
        let share = move |lane: usize| lane.abs_diff(from) as f64 / to.abs_diff(from) as f64;
        (from.min(to) + 1..from.max(to)).map(move |lane| (lane, start + (x - start) * share(lane)))
    }

    fn place_steps(&mut self, content: &Content, labels: &[Canvas]) -> Vec<Lane> {
        let recording = &content.recording;
        let mut ending: Vec<Vec<&Message>> = vec![Vec::new(); recording.steps.len()];
        // A message to a crashed process is lost in the step that sends it, and cannot delay that step.
        let delays_its_end = |m: &&Message| m.fate != Fate::Overwritten && m.ended != Some(m.sent);
        for message in recording.messages.iter().filter(delays_its_end) {
            message.ended.into_iter().for_each(|step| ending[step].push(message));
        }
        // For each step, whether its arrows leave upwards, and downwards.
        let mut leaving = vec![[false; 2]; recording.steps.len()];
        for message in &recording.messages {
            leaving[message.sent][usize::from(self.rows[message.to] > self.rows[message.from])] =
                true;
        }
        let mut lanes = vec![Lane::default(); recording.processes.len()];
        let mut is_exclusive = vec![false; lanes.len()];
        // No step goes left of `floor`. No entry into a critical section or exit from it goes left
        // of the previous one, so two bars overlap exactly if their processes were inside together.
        let (mut floor, mut last_entry_or_exit) = (0.0_f64, 0.0);
        // Operations, and the inputs of a declared problem, are judged in real time. They and the
        // announcements keep their order too.
        let is_call = |kind| matches!(kind, Kind::Input | Kind::Read | Kind::Write);
        let has_calls = recording.steps.iter().any(|step| is_call(step.kind));
        // A detector's step goes right of the latest crash or restart, which may be its cause.
        let mut last_crash_or_restart = 0.0;
        let for_cuts = |step: usize| {
            cut_places::room_before(&content.cuts, recording.steps[step].process, step)
        };
        // The x of the steps that begin the current round.
        let mut column = 0.0;
        // The steps before those that are drawn all stand at the start of the lines.
        for step in &recording.steps[..content.steps.start] {
            step.roles.iter().for_each(|&(process, role)| is_exclusive[process] = excludes(role));
            self.steps.push(0.0);
        }
        for (position, step) in content.drawn_steps() {
            let half = labels[position].bounds().size.x / 2.0;
            if recording.cycle_from == Some(position) {
                (self.cycle, floor) = (Some(self.end + 8.0), self.end + 8.0);
                lanes
                    .iter_mut()
                    .for_each(|lane| (lane.last_event, lane.label_end) = (floor, floor));
            }
            let is_new_round = step.round.is_some()
                && self
                    .rounds
                    .last()
                    .is_none_or(|last| recording.steps[last.0].round != step.round);
            if is_new_round {
                let round = content
                    .drawn_steps()
                    .skip(position - content.steps.start)
                    .take_while(|later| later.1.round == step.round);
                let widths = round.filter(|later| later.1.is_aligned()).map(|(later, _)| {
                    labels[later].bounds().size.x.max(20.0) + 2.0 * for_cuts(later)
                });
                let line = self
                    .rounds
                    .last()
                    .map_or(self.end, |last| self.end.max(last.1 + NARROWEST_ROUND))
                    + 4.0;
                column = line + widths.fold(20.0, f64::max) / 2.0 + 8.0;
                floor = column;
                self.rounds.push((position, line));
            }
            let lane = &lanes[self.rows[step.process]];
            let least = if step.cut.is_some() { 2.5 * CUT_OFFSET } else { 30.0 } * self.stretch;
            // If arrows leave both up and down, the label fits only to the left of the event.
            let reach = if leaving[position] == [true; 2] { 2.0 * half } else { half };
            let mut x = floor
                .max(lane.last_event + least + for_cuts(position))
                .max(lane.label_end + reach + 7.0);
            x = ending[position].iter().map(|m| self.earliest(content, m)).fold(x, f64::max);
            let mut is_entry_or_exit =
                is_call(step.kind) || has_calls && !step.announced.is_empty();
            for &(process, role) in &step.roles {
                let holds = excludes(role);
                is_entry_or_exit |= std::mem::replace(&mut is_exclusive[process], holds) || holds;
            }
            if is_entry_or_exit {
                x = x.max(last_entry_or_exit + 18.0);
            }
            if matches!(step.kind, Kind::Suspect | Kind::Trust) {
                x = x.max(last_crash_or_restart + 18.0);
            }
            let clearance = |x| {
                let crossed = ending[position].iter().flat_map(|m| self.crossings(m, x));
                crossed
                    .map(|(row, x)| gap(&lanes[row].events, x))
                    .fold(gap(&lane.crossings, x), f64::min)
            };
            x = if step.is_aligned() { column } else { nudged(x, clearance) };
            self.near_misses += usize::from(clearance(x) < CLEARANCE - 1.0);
            for (lane, x) in ending[position].iter().flat_map(|m| self.crossings(m, x)) {
                lanes[lane].crossings.insert(x as i64);
            }
            if step.kind.is_event() {
                let lane = &mut lanes[self.rows[step.process]];
                lane.last_event = x + if step.cut.is_some() { CUT_OFFSET } else { 0.0 };
                lane.label_end = lane.label_end.max(x + half * self.stretch);
                lane.events.insert(x as i64);
            }
            last_entry_or_exit = if is_entry_or_exit { x } else { last_entry_or_exit };
            if matches!(step.kind, Kind::Crash | Kind::Restart) {
                last_crash_or_restart = x.max(last_crash_or_restart);
            }
            // With `--frames`, no step goes left of the previous one, so time never runs back.
            floor = if content.has_frames() { x } else { floor };
            self.end = self.end.max(x + half.max(14.0));
            self.steps.push(x);
        }
        lanes
    }

    /// Decides where each arrow ends. One still in flight ends after every event of its receiver.
    fn place_arrivals(&mut self, content: &Content, lanes: &[Lane]) {
        let recording = &content.recording;
        let mut free = vec![self.end + 14.0; recording.processes.len()];
        for (position, message) in recording.messages.iter().enumerate() {
            let earliest = self.earliest(content, message);
            self.arrivals[position] = match message.ended {
                Some(step) if message.fate == Fate::Received => self.steps[step],
                Some(step) if message.fate == Fate::Overwritten => earliest.max(self.steps[step]),
                // A lost message is steeper than any that arrives, so that it hides none of them.
                Some(_) => (self.steps[message.sent] + earliest) / 2.0,
                None => {
                    let x = nudged(earliest.max(free[message.to]), |x| {
                        let gaps =
                            self.crossings(message, x).map(|(row, x)| gap(&lanes[row].events, x));
                        gaps.fold(CLEARANCE, f64::min)
                    });
                    free[message.to] = x + 16.0 * self.stretch;
                    x
                }
            };
        }
        self.end = self.arrivals.iter().fold(self.end.max(60.0), |end, &x| end.max(x)) + 18.0;
    }
}
