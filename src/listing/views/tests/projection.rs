//! Says whether a set of views covers a true state.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::world::State;
use crate::listing::message::Message;
use crate::listing::program::Handler;
use crate::listing::value::{Shape, Value as True};
use crate::listing::views::abstraction::{self, Abstraction, FormId, Holding, Reading};
use crate::listing::views::layout::{Landmark, Layout};
use crate::listing::views::search::Cover;
use crate::listing::views::space::Space;
use crate::listing::views::subject::Hidden;
use crate::listing::views::value::{Many, Slot, Tag, Thread, Value};
use crate::listing::views::view::{Item, Letter, View};
use crate::model::{Pid, Site, System};

/// The views of a cover, each under what a true state alone determines of it. The rest depends on the
/// past: the sets behind counters and maxima, what has been sent, and the messages that are held for ever.
pub(super) struct Index<'c>(FxHashMap<View, Vec<&'c View>>);

fn is_historic(space: &Space, position: usize) -> bool {
    let form = &space.abstraction.forms[Abstraction::form_of(position)];
    !form.is_any && (form.reading == Reading::Counter || space.subject.extreme(position).is_some())
}

fn is_for_ever(space: &Space, letter: &Letter) -> bool {
    space.abstraction.holdings[abstraction::kind(&space.values[letter.message.value as usize])]
        == Holding::ForEver
}

fn timeless(space: &mut Space, view: &View) -> View {
    let mut view = view.clone();
    for local in &mut view.locals {
        let mut parts = space.value(*local).parts().to_vec();
        (0..parts.len())
            .filter(|&position| is_historic(space, position))
            .for_each(|position| parts[position] = Value::Any);
        [Hidden::Majorities, Hidden::Sent]
            .into_iter()
            .for_each(|hidden| parts[space.subject.position(hidden)] = Value::Any);
        *local = space.item(&Value::tuple(Tag::Plain, parts));
    }
    view.letters.retain(|letter| !is_for_ever(space, letter));
    let ranks = view.stamps();
    view.restamp(|item| item.packed(ranks));
    view
}

impl<'c> Index<'c> {
    pub(super) fn new(space: &mut Space, cover: &'c Cover) -> Self {
        let mut index = FxHashMap::<_, Vec<_>>::default();
        cover
            .views
            .iter()
            .for_each(|view| index.entry(timeless(space, view)).or_default().push(view));
        Self(index)
    }

    /// Some processes of `state` that no view covers.
    pub(super) fn uncovered(
        &self,
        space: &mut Space,
        system: &System,
        state: &State,
    ) -> Option<Vec<Pid>> {
        let by_ids = space.subject.by_ids;
        let processes =
            system.network.processes().sorted_by_key(|&pid| by_ids.then(|| system.id(pid)));
        processes
            .combinations(space.width().into())
            .find(|named| !self.covers(space, system, state, named))
    }

    fn covers(&self, space: &mut Space, system: &System, state: &State, named: &[Pid]) -> bool {
        let mut projection = Projection { system, named, stamps: Vec::new() };
        // The first pass finds the stamps, and the second ranks them.
        projection.view(space, state);
        let Some(own) = projection.view(space, state) else { return false };
        let fits = |space: &Space, view: &View| {
            let has_letters =
                own.letters.iter().filter(|letter| is_for_ever(space, letter)).all(|letter| {
                    view.letters
                        .iter()
                        .any(|held| (held.to, held.message) == (letter.to, letter.message))
                });
            has_letters
                && named.iter().zip(&view.locals).all(|(pid, local)| {
                    let (held, variables) =
                        (space.value(*local), state.processes[pid.index()].state.parts().0);
                    let mut historic =
                        (0..variables.len()).filter(|&position| is_historic(space, position));
                    historic.all(|position| {
                        projection.has_past(
                            &held.parts()[position],
                            &variables[position],
                            space.subject.extreme(position),
                        )
                    })
                })
        };
        self.0
            .get(&timeless(space, &own))
            .is_some_and(|views| views.iter().any(|view| fits(space, view)))
    }
}

struct Projection<'a> {
    system: &'a System,
    named: &'a [Pid],
    /// The integers that are stamps, in ascending order.
    stamps: Vec<i64>,
}

impl Projection<'_> {
    fn slot(&self, number: i64) -> Option<Slot> {
        self.named.iter().position(|pid| i64::from(pid.number()) == number).map(|slot| slot as Slot)
    }

    fn layout(&self, space: &Space) -> Layout {
        let number = |landmark: &Landmark| match *landmark {
            Landmark::Number(number) => number,
            Landmark::Last => self.system.network.size() as i64,
            Landmark::Root => self.system.root().number().into(),
        };
        let next = |&pid: &Pid| {
            let onwards = std::iter::successors(Some(pid), |&pid| {
                Some(Site::new(self.system, pid).successor())
            });
            onwards
                .skip(1)
                .enumerate()
                .find_map(|(hops, pid)| Some((self.slot(pid.number().into())?, hops == 0)))
                .unwrap()
        };
        Layout {
            width: self.named.len() as Slot,
            landmarks: space
                .abstraction
                .landmarks
                .iter()
                .map(|landmark| self.slot(number(landmark)))
                .collect(),
            ring: self.named.iter().filter(|_| space.subject.is_ring).map(next).collect(),
        }
    }

    /// Whether a counter, or the set behind a maximum, may stand for `value`.
    fn has_past(&self, held: &Value, value: &True, extreme: Option<Ordering>) -> bool {
        match (held, value, extreme) {
            (Value::Count(count), &True::Integer(number), _) => {
                let unnamed =
                    number - i64::from(count.offset) - i64::from(count.named.count_ones());
                (0..=(self.system.network.size() - self.named.len()) as i64).contains(&unnamed)
            }
            (Value::Many(shown), &True::Integer(number), Some(wanted)) => {
                let ids = shown.sure.iter().filter(|shown| matches!(shown, Value::Id(_)));
                ids.filter_map(|id| id.owner()?).all(|slot| {
                    (self.system.id(self.named[usize::from(slot)]) as i64).cmp(&number) != wanted
                })
            }
            (Value::Many(_), _, Some(_)) => true,
            _ => held.is_number() == matches!(value, True::Integer(_)),
        }
    }

    fn integer(&mut self, reading: Reading, number: i64) -> Option<Value> {
        Some(match reading {
            Reading::Number | Reading::Counter => Value::NUMBER,
            Reading::Exact => Value::Integer(number),
            _ if number <= 0 => Value::Integer(number),
            Reading::Process => (number <= self.system.network.size() as i64)
                .then(|| Value::Process(self.slot(number)))?,
            Reading::Id => {
                self.system.owner(number as u64)?;
                let orders =
                    self.named.iter().map(|&pid| (number as u64).cmp(&self.system.id(pid)));
                Value::Id(orders.map(|order| (order as i8 + 1) as u8).sum())
            }
            Reading::Stamp => {
                let rank = self
                    .stamps
                    .binary_search(&number)
                    .inspect_err(|&at| self.stamps.insert(at, number));
                Value::Stamp(rank.unwrap_or(0).min(31) as u8)
            }
        })
    }

    fn tuple(
        &mut self,
        abstraction: &Abstraction,
        form: FormId,
        tag: Tag,
        parts: &[True],
    ) -> Option<Value> {
        if abstraction.forms[form].is_any {
            return Some(Value::Any);
        }
        let forms = abstraction.parts_of(form, &tag, parts.len())?;
        Some(Value::tuple(
            tag,
            forms
                .iter()
                .zip(parts)
                .map(|(&form, part)| self.value(abstraction, form, part))
                .collect::<Option<_>>()?,
        ))
    }

    /// `None` if `form` does not allow `value`.
    fn value(&mut self, abstraction: &Abstraction, form: FormId, value: &True) -> Option<Value> {
        let own = &abstraction.forms[form];
        let constant = match value {
            _ if own.is_any => return Some(Value::Any),
            True::None => Value::None,
            True::Bool(truth) => Value::Bool(*truth),
            True::Infinity => Value::Infinity,
            True::Symbol(symbol) => Value::Symbol(symbol.clone()),
            True::Integer(number) => match self.integer(own.reading, *number)? {
                constant @ Value::Integer(_) => constant,
                other => return Some(other),
            },
            True::Collection(whole) if whole.shape == Shape::Tuple => {
                return self.tuple(
                    abstraction,
                    form,
                    whole.record.clone().map_or(Tag::Plain, Tag::Record),
                    whole.parts(),
                );
            }
            True::Collection(whole) => {
                let (form, mut many) =
                    (abstraction.collection_of(form, whole.shape)?, Many::empty(whole.shape));
                for parts in whole.parts().chunks(if whole.shape == Shape::Map { 2 } else { 1 }) {
                    let known = self.stamps.clone();
                    let member = match parts {
                        [only] => self.value(abstraction, form.member, only)?,
                        entry => self.tuple(abstraction, form.member, Tag::Entry, entry)?,
                    };
                    if form.is_listed && member.is_exact() {
                        many.sure.push(member)
                    } else {
                        self.stamps = known
                    }
                }
                if whole.shape != Shape::List {
                    many.sure.sort();
                }
                return Some(many.into());
            }
        };
        own.constants.contains(&constant).then_some(constant)
    }

    /// The local state of `pid`, and the messages that it has kept aside.
    fn local(
        &mut self,
        space: &Space,
        state: &State,
        pid: Pid,
    ) -> Option<(Value, Vec<(Pid, Message)>)> {
        let (abstraction, program, process) =
            (&*space.abstraction, space.subject.algorithm.program, &state.processes[pid.index()]);
        let (variables, suspended) = process.state.parts();
        let (mut parts, mut waiting, mut aside) = (Vec::new(), Vec::new(), Vec::new());
        for (position, variable) in variables.iter().enumerate() {
            let form = Abstraction::form_of(position);
            parts.push(if is_historic(space, position) {
                Value::Any
            } else {
                self.value(abstraction, form, variable)?
            });
        }
        for (next, base, callers, stack) in suspended {
            let begins_here = |handler: &Handler| program.code.starts[handler.body] == next;
            if let Some(kind) =
                program.messages.iter().position(|kind| kind.handlers.iter().any(begins_here))
            {
                let count = program.messages[kind].fields.len();
                let True::Integer(sender) = stack[count] else {
                    panic!("a handler with `after` must name its sender here")
                };
                aside.push((
                    Pid::new(sender as u32),
                    Message { kind: kind as u32, fields: stack[..count].iter().cloned().collect() },
                ));
            } else {
                let form = Abstraction::form_of(space.subject.position(Hidden::Waiting));
                waiting.push((form, Tag::Waiting(Thread { next, base, callers }), stack));
            }
        }
        let forms = waiting
            .first()
            .map(|first| abstraction.parts_of(first.0, &Tag::Plain, waiting.len()))
            .unwrap_or(Some(&[]))?;
        let waiting = forms
            .iter()
            .zip(waiting)
            .map(|(&form, (_, tag, stack))| self.tuple(abstraction, form, tag, stack))
            .collect::<Option<_>>()?;
        let site = Site::new(self.system, pid);
        let flags = [
            process.has_started,
            site.is_initiator(),
            site.vote(),
            process.is_asking,
            process.is_inside,
            process.has_committed,
            process.has_aborted,
        ];
        let timers = (0..=program.timers.len())
            .map(|timer| Value::Bool(process.timers.contains(&(timer as u8))));
        parts.extend(flags.map(Value::Bool));
        parts.extend(
            [waiting, timers.collect(), Vec::new(), Vec::new()]
                .map(|parts| Value::tuple(Tag::Plain, parts)),
        );
        Some((Value::tuple(Tag::Plain, parts), aside))
    }

    fn view(&mut self, space: &mut Space, state: &State) -> Option<View> {
        let layout = space.layouts.get_index_of(&self.layout(space))? as u16;
        let is_leader = |pid: &Pid| state.leaders.contains(&self.system.id(*pid));
        let leaders = self.named.iter().positions(is_leader).map(|slot| 1 << slot).sum();
        let mut view =
            View { layout, leaders, locals: Default::default(), letters: Default::default() };
        for (to, &pid) in (0..).zip(self.named) {
            let (local, aside) = self.local(space, state, pid)?;
            view.locals.push(space.item(&local));
            let inbox = state.processes[pid.index()].inbox.iter();
            for (from, message) in inbox
                .flat_map(|(&from, channel)| {
                    channel.iter().map(move |message| (from, message.clone()))
                })
                .chain(aside)
            {
                let (known, parts) =
                    (self.stamps.clone(), [&[from.into()], &message.fields[..]].concat());
                let message = self.tuple(
                    space.abstraction,
                    Abstraction::MESSAGES,
                    Tag::Message(message.kind),
                    &parts,
                )?;
                let message: Item = space.item(&message);
                if space.keeps(message.value) {
                    view.post(space.letter(to, message));
                } else {
                    self.stamps = known;
                }
            }
        }
        Some(view)
    }
}
