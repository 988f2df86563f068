//! The space-time diagram: a column per process, and a row per step.
//!
//! ```text
//!    1               2
//! 1  ● request       │  sends Request(1) to 2
//! 2  ├─ Request(1) ─►●  sends Permission to 1
//! ```

use itertools::Itertools;

use super::focus::{self, Focus};
use super::style::{FAINT, GOOD, MESSAGE, STRONG, UNSURE, clipped, padded, paint, width};
use crate::model::announcement::Role;
use crate::model::timing::Timing;
use crate::model::value::Value;
use crate::model::{Pid, System};
use crate::trace::{Cause, Change, Clocks, Event, History, TracedMessage, words};

/// The most terminal columns that the lifelines may take with labels on the arrows. In a wider
/// diagram the labels move to the right of the lifelines.
const ROOM: usize = 66;
/// What an arrow adds to its label: `├─ ` and ` ─►`.
const ARROW: usize = 6;
/// On a network larger than this, a process that takes no step gets no column.
const ALL_SHOWN: usize = 10;
const MAX_COLUMNS: usize = 64;
const WIDEST_NAME: usize = 12;
const WIDEST_LABEL: usize = 72;

const OUT: &str = "│";
const WAITING: &str = "┊";
const INSIDE: &str = "█";
const DOWN: &str = " ";
const LIAR: &str = "╎";

struct Diagram<'a> {
    system: &'a System,
    focus: Option<&'a Focus>,
    /// The number of terminal columns from one lifeline to the next.
    pitch: usize,
    /// Whether the labels stand on the arrows, rather than to the right.
    labelled: bool,
    /// The process of each column, in ascending order.
    columns: Vec<Pid>,
    lifelines: Vec<&'static str>,
}

fn actors(history: &History) -> Vec<Pid> {
    history.events.iter().map(|event| event.process).sorted().dedup().collect()
}

/// Whether few enough processes take part in `history` for it to be drawn.
pub(crate) fn fits(history: &History) -> bool {
    actors(history).len() <= MAX_COLUMNS
}

/// The diagram of `history`, with each event's Lamport and vector stamps if `stamped`. With a `focus`,
/// each row also says what its step changed.
pub(crate) fn diagram(
    system: &System,
    history: &History,
    stamped: bool,
    focus: Option<&Focus>,
) -> String {
    let mut diagram = Diagram::new(system, history, focus);
    let mut clocks = Clocks::new(system.network.size());
    let name = |process| padded(&clipped(&system.shown(process), diagram.pitch - 1), diagram.pitch);
    let names: String = diagram.columns.iter().copied().map(name).collect();
    let titles =
        if stamped { ["Lamport".to_owned(), say!("diagram-vector")] } else { Default::default() };
    let mut rows = vec![(String::new(), paint(STRONG, names.trim_end()), titles, String::new())];
    let widest_lines = history.events.iter().map(|event| width(&lines(event))).max().unwrap_or(0);
    let mut folded = 0;
    for (position, event) in history.events.iter().enumerate() {
        if history.cycle_from == Some(position) {
            let mark = paint(UNSURE, say!("diagram-repeats"));
            rows.push((String::new(), diagram.idle_row(), Default::default(), mark));
        }
        if system.timing == Timing::Rounds
            && event.time_ticks
                > position.checked_sub(1).map_or(0, |last| history.events[last].time_ticks)
        {
            rows.push((
                String::new(),
                diagram.idle_row(),
                Default::default(),
                paint(STRONG, say!("diagram-round", number = event.time_ticks)),
            ));
            folded = 0;
        }
        let stamps = stamped.then(|| clocks.stamp(event)).flatten().map(|stamps| {
            let counts = system.network.processes().map(|p| stamps.vector.get(&p).to_string());
            [
                stamps.lamport.time().to_string(),
                format!("[{}]", counts.collect::<Vec<_>>().join(" ")),
            ]
        });
        if diagram.folds(history, position) {
            rows.truncate(
                rows.len() - usize::from(folded > 0 && history.cycle_from != Some(position)),
            );
            folded = if history.cycle_from == Some(position) { 1 } else { folded + 1 };
            let mark = paint(FAINT, say!("diagram-hidden", n = folded));
            rows.push(("⋮".to_owned(), diagram.idle_row(), Default::default(), mark));
            continue;
        }
        folded = 0;
        let (row, notes) = (diagram.row(event), diagram.notes(event, changes(history, position)));
        let notes = if widest_lines == 0 || event.coverage.lines.is_empty() && notes.is_empty() {
            notes
        } else {
            format!("{}  {notes}", padded(&paint(FAINT, lines(event)), widest_lines))
        };
        rows.push(((position + 1).to_string(), row, stamps.unwrap_or_default(), notes));
    }
    let cells = rows.into_iter().map(|(step, row, [lamport, vector], notes)| {
        [paint(FAINT, format!("{step:>3}")), row, lamport, vector, notes]
    });
    let drawing = match stamped {
        true => super::table::aligned(cells),
        false => super::table::aligned(cells.map(|[step, row, _, _, notes]| [step, row, notes])),
    };
    let key = match system.liars.is_empty() {
        true => format!(
            "       {WAITING} {}   {INSIDE} {}",
            say!("figure-role-waiting"),
            say!("figure-role-inside")
        ),
        false => format!("       {LIAR} {}", say!("diagram-liar")),
    };
    if system.requesters.is_empty() && system.liars.is_empty() {
        drawing
    } else {
        format!("{drawing}{}\n", paint(FAINT, key))
    }
}

fn changes(history: &History, position: usize) -> &[Change] {
    history.changes.get(position).map_or(&[], Vec::as_slice)
}

/// For a listing, the line of the step's handler, then of each branch taken and each `await` resumed.
fn lines(event: &Event) -> String {
    let Some((handler, resumed)) = event.coverage.lines.split_first() else { return String::new() };
    let lines = [handler].into_iter().chain(&event.coverage.branches).chain(resumed);
    let lines = lines.unique().take(5).collect_vec();
    say!("diagram-lines", n = lines.len(), lines = lines.iter().join(", "))
}

impl<'a> Diagram<'a> {
    fn new(system: &'a System, history: &History, focus: Option<&'a Focus>) -> Self {
        let everyone = system.network.processes();
        let columns =
            if everyone.len() <= ALL_SHOWN { everyone.collect() } else { actors(history) };
        let size = columns.len();
        let lifelines = columns
            .iter()
            .map(|&process| if system.liars.contains(process) { LIAR } else { OUT })
            .collect();
        let mut diagram = Self { system, focus, pitch: 0, labelled: true, columns, lifelines };
        let shown = (0..history.events.len()).filter(|&position| !diagram.folds(history, position));
        let widest_caption =
            shown.map(|position| width(&diagram.caption(&history.events[position]))).max();
        let widest_name = diagram.columns.iter().map(|&p| width(&system.shown(p))).max();
        let for_names = widest_name.unwrap_or(0).min(WIDEST_NAME) + 1;
        diagram.pitch = (widest_caption.unwrap_or(0) + ARROW).max(for_names);
        if diagram.pitch * size.saturating_sub(1) > ROOM {
            (diagram.pitch, diagram.labelled) = (for_names.max(4), false);
        }
        diagram
    }

    /// Whether the step at `position` is folded away. The last one never is, since it shows what went wrong.
    fn folds(&self, history: &History, position: usize) -> bool {
        let folds = |focus: &Focus| {
            focus.folds(self.system, &history.events[position], changes(history, position))
        };
        position + 1 < history.events.len() && self.focus.is_some_and(folds)
    }

    fn text(&self, value: &Value) -> String {
        clipped(&crate::text::printable(&value.text(&|p| self.system.shown(p))), WIDEST_LABEL)
    }

    fn label(&self, transfer: &TracedMessage) -> String {
        self.text(&transfer.label.value())
    }

    /// What caused the event.
    fn caption(&self, event: &Event) -> String {
        match &event.cause {
            Cause::Receive(transfer) if transfer.from == transfer.to => {
                format!("↺ {}", self.label(transfer))
            }
            Cause::Receive(transfer) => self.label(transfer),
            Cause::Lie(_) => say!("step-lies"),
            Cause::Lose(transfer) => {
                say!(
                    "diagram-loss",
                    message = self.label(transfer),
                    sender = self.system.shown(transfer.from)
                )
            }
            Cause::Duplicate(transfer) => {
                say!(
                    "diagram-duplicate",
                    message = self.label(transfer),
                    sender = self.system.shown(transfer.from)
                )
            }
            Cause::Input(input) if let Some((value, _)) = input.address() => {
                words::input(&format!("{input}({value})"))
            }
            cause => cause.text(self.system, |value| self.text(value)),
        }
    }

    fn idle_row(&self) -> String {
        self.lifelines
            .iter()
            .map(|line| padded(line, self.pitch))
            .collect::<String>()
            .trim_end()
            .to_owned()
    }

    fn row(&mut self, event: &Event) -> String {
        let column_of = |process| self.columns.partition_point(|&other| other < process);
        let at = column_of(event.process);
        let from = match &event.cause {
            Cause::Receive(transfer) => column_of(transfer.from),
            _ => at,
        };
        let caption =
            if self.labelled { format!(" {} ", self.caption(event)) } else { String::new() };
        self.lifelines[at] = match event.role() {
            Some(Role::Inside) => INSIDE,
            Some(Role::Waiting) => WAITING,
            Some(Role::Plain) => OUT,
            Some(Role::Crashed) => DOWN,
            _ => self.lifelines[at],
        };
        let fault = match event.cause {
            Cause::Crash | Cause::Lose(_) => Some("✕"),
            Cause::Duplicate(_) => Some("+"),
            Cause::Lie(_) => Some("◆"),
            _ => None,
        };
        let (arrow, gap) = (from.min(at)..from.max(at), self.pitch - 1);
        let mut row = String::new();
        for (column, &lifeline) in self.lifelines.iter().enumerate() {
            row += &match lifeline {
                _ if let Some(mark) = fault.filter(|_| column == at) => paint(UNSURE, mark),
                INSIDE => paint(GOOD, INSIDE),
                _ if column == at => paint(STRONG, "●"),
                _ if column == from => paint(MESSAGE, if from < at { "├" } else { "┤" }),
                _ if arrow.contains(&column) => paint(MESSAGE, "─"),
                _ => lifeline.to_owned(),
            };
            let shaft = |label: &str| "─".repeat(gap.saturating_sub(width(label) + 2));
            row += &match column {
                _ if column == at && from > at => {
                    paint(MESSAGE, format!("◄─{caption}{}", shaft(&caption)))
                }
                _ if column + 1 == at && from < at => {
                    paint(MESSAGE, format!("{}{caption}─►", shaft(&caption)))
                }
                _ if arrow.contains(&column) => paint(MESSAGE, "─".repeat(gap)),
                _ if column == at && from == at => padded(&caption, gap),
                _ => " ".repeat(gap),
            };
        }
        row.trim_end().to_owned()
    }

    /// What the event did.
    fn notes(&self, event: &Event, changes: &[Change]) -> String {
        let mut notes = event.coverage.remarks(self.system, |value| self.text(value));
        notes.extend(event.choice_remarks(|choice| self.text(choice)));
        let announced = event.announced.iter().map(|what| self.text(&what.value()));
        notes.extend(announced.map(|term| paint(GOOD, words::announcement(&term))));
        for copies in
            event.sent.chunk_by(|a, b| a.label == b.label).filter(|_| event.cause.kind().is_event())
        {
            if self.focus.is_some_and(|focus| focus.hides(&copies[0].label.kind)) {
                continue;
            }
            let receivers = copies.iter().map(|copy| copy.to).map(|to: Pid| self.system.shown(to));
            let receivers = crate::text::list(receivers, 8);
            notes.push(say!("event-sends", message = self.label(&copies[0]), receivers));
        }
        notes.extend(event.timer_remarks(self.system));
        let changes = changes
            .iter()
            .filter(|change| self.focus.is_some_and(|focus| focus.shows(&change.name)))
            .map(|change| {
                let (name, value) = focus::narrowed(change, |key| self.text(key));
                let name = words::variable(&name);
                format!("{} = {}", crate::text::printable(&name), self.text(&value.abridged()))
            });
        notes.extend(
            Some(changes.format(", ").to_string())
                .filter(|changes| !changes.is_empty())
                .map(|changes| paint(FAINT, changes)),
        );
        notes.extend(matches!(event.cause, Cause::JointAction(_)).then(|| say!("step-joint")));
        if !self.labelled {
            let caption = paint(MESSAGE, self.caption(event));
            let is_receipt = matches!(event.cause, Cause::Receive(_));
            notes.insert(
                0,
                if is_receipt { say!("diagram-gets", message = caption) } else { caption },
            );
        }
        notes
            .into_iter()
            .reduce(|first, second| say!("figure-clauses", first, second))
            .unwrap_or_default()
    }
}
