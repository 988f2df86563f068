//! Says whether a view is safe.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::abstraction::{Abstraction, Form, Rule};
use super::space::Space;
use super::step::{Flow, Purpose, Stop};
use super::subject::{Goal, Hidden};
use super::value::{Slot, Value};
use super::view::{Item, View};

/// The verdicts on the local states that have been judged so far, by goal and layout.
#[derive(Default)]
pub(super) struct Judge(FxHashMap<(usize, u16, SmallVec<[Item; 3]>), bool>);

impl Judge {
    /// Whether some state that `view` covers may break the goal at this position.
    pub(super) fn may_break(&mut self, space: &mut Space, view: &View, goal: usize) -> Flow<bool> {
        if let Goal::OneLeader = space.subject.goals[goal] {
            let sources = &space.subject.algorithm.program.sources;
            return match space.abstraction.odd_leader {
                Some(span) => {
                    Err(Stop::Unknown(say!("proof-odd-leader", place = sources.place(span))))
                }
                None => Ok(view.leaders.count_ones() > 1),
            };
        }
        let stamps = view.locals.iter().fold(0, |stamps, local| stamps | local.stamps);
        let key =
            (goal, view.layout, view.locals.iter().map(|local| local.packed(stamps)).collect());
        if let Some(&known) = self.0.get(&key) {
            return Ok(known);
        }
        let locals = key.2.iter().map(|&local| space.value(local)).collect_vec();
        let groups = if space.abstraction.keeps_majorities(space.subject) && space.width() > 1 {
            (0..space.width())
                .combinations(2)
                .filter(|pair| !lacks_common_member(space, &locals, pair))
                .collect()
        } else {
            vec![(0..space.width()).collect_vec()]
        };
        let may_break = groups.iter().try_fold(false, |found, witnesses| {
            Ok(found || breaks(space, (view.layout, &locals), witnesses, goal)?)
        })?;
        Ok(*self.0.entry(key).or_insert(may_break))
    }
}

/// Whether the processes in the slots of `witnesses` may show that a goal is broken.
fn breaks(
    space: &mut Space,
    (layout, locals): (u16, &[Value]),
    witnesses: &[Slot],
    goal: usize,
) -> Flow<bool> {
    let subject = space.subject;
    let count = |hidden| {
        witnesses
            .iter()
            .filter(|&&slot| {
                locals[usize::from(slot)].parts()[subject.position(hidden)] == Value::Bool(true)
            })
            .count()
    };
    match subject.goals[goal] {
        Goal::Exclusion => Ok(count(Hidden::IsInside) > 1),
        Goal::OneLeader => unreachable!("the marks of the view settle this"),
        Goal::OneDecision => Ok(count(Hidden::HasCommitted) > 0 && count(Hidden::HasAborted) > 0),
        Goal::Invariant(code, invariant) => {
            let stamps =
                locals.iter().fold(0, |stamps, local| stamps | local.stamps()).count_ones();
            let layout = space.layouts[usize::from(layout)].clone();
            space.interpret((&layout, 0), Purpose::Judgement, stamps, |machine| {
                machine.may_break(code, invariant, locals, witnesses)
            })
        }
    }
}

/// Whether both processes of `pair` have had a majority, and no named process is in both of those. If they
/// have had several, it takes the first two that were had on the same occasion, or else the first of each.
fn lacks_common_member(space: &Space, locals: &[Value], pair: &[Slot]) -> bool {
    fn sure(value: &Value) -> &[Value] {
        if let Value::Many(many) = value { &many.sure } else { &[] }
    }
    let position = space.subject.position(Hidden::Majorities);
    if space.abstraction.has_form(Abstraction::form_of(position), &Form::is_vague) {
        return false;
    }
    let [first, second] =
        [pair[0], pair[1]].map(|slot| sure(&locals[usize::from(slot)].parts()[position]));
    let mut both = first.iter().cartesian_product(second);
    both.clone().find(|(a, b)| a.key() == b.key()).or_else(|| both.next()).is_some_and(|(a, b)| {
        let is_shared =
            sure(&a.parts()[1]).iter().any(|member| sure(&b.parts()[1]).contains(member));
        !is_shared || !space.abstraction.applies(Rule::CommonMembers)
    })
}
