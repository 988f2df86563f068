//! The built-in values and functions.

use std::cmp::Ordering;

use super::evaluator::{Evaluator, View};
use super::operators::order;
use super::{RunResult, run_error};
use crate::listing::expression::{BuiltIn, Expression, Fact, Form};
use crate::listing::message::Message;
use crate::listing::symbol::Symbol;
use crate::listing::syntax::Operator;
use crate::listing::value::{Parts, Shape, Value};
use crate::model::Site;
use crate::model::{Channels, Pid};

impl Evaluator<'_> {
    /// The process that `value` is the number of.
    #[inline]
    pub(super) fn process(&self, value: &Value) -> RunResult<Pid> {
        match value {
            &Value::Integer(number) if (1..=self.site.n() as i64).contains(&number) => {
                Ok(Pid::new(number as u32))
            }
            other => {
                run_error!(say!("value-no-process", value = other.described(), n = self.site.n()))
            }
        }
    }

    /// The value of `p.x`, or of `p.id` if there is no `variable`. `own` are the variables of this process.
    pub(super) fn variable_of(
        &mut self,
        owner: &Value,
        variable: Option<usize>,
        own: &[Value],
    ) -> RunResult<Value> {
        let program = self.program;
        if owner.as_record().is_some() || self.view.is_none() && self.around.is_none() {
            return owner
                .part(&Value::Symbol(Symbol::field(program.variable_name(variable))))
                .cloned();
        }
        let process = self.process(owner)?;
        let variables = match (self.view, self.around) {
            (Some(view), _) => (view.variables)(process),
            _ if process == self.site.me() => own,
            (_, Some(around))
                if let Ok(at) = around.binary_search_by_key(&process, |seen| seen.0) =>
            {
                &around[at].1
            }
            _ => run_error!(say!("stranger-read", process = owner)),
        };
        let Some(slot) = variable else {
            return Ok(Value::Integer(self.site.system.id(process) as i64));
        };
        let is_own =
            |&slot: &usize| program.variables[slot].role.is_none_or(|role| role.contains(process));
        match Some(slot).filter(is_own).or_else(|| program.namesakes(slot).into_iter().find(is_own))
        {
            Some(slot) => Ok(variables[slot].clone()),
            None => run_error!(say!(
                "role-lacks-variable",
                process = self.site.system.shown(process),
                name = program.variables[slot].name
            )),
        }
    }

    /// The weight of the link from `process` to `other`.
    fn weight(&self, process: Pid, other: &Value) -> RunResult<Value> {
        let network = &self.site.system.network;
        match network.channel(process, self.process(other)?) {
            Some(channel) => Ok(Value::Integer(network.weight(channel) as i64)),
            None => run_error!(say!("stranger-weighed", process = other)),
        }
    }

    /// The list is sorted, so that it does not tell apart two runs that fill the channels alike.
    pub(super) fn in_transit(&mut self, kind: u32) -> RunResult<Value> {
        let messages = self.view.expect("only properties see the channels").in_transit;
        self.spend(messages.len() as u64)?;
        let messages = messages.iter().filter_map(|message| message.downcast_ref::<Message>());
        let fields = messages
            .filter(|message| message.kind == kind)
            .map(|message| message.fields.iter().cloned().collect());
        let mut tuples: Parts = fields.map(|fields| Value::collect(Shape::Tuple, fields)).collect();
        tuples.sort();
        self.collect(Shape::List, tuples)
    }

    pub(super) fn fact(&mut self, fact: Fact) -> RunResult<Value> {
        let site = self.site;
        Ok(match fact {
            Fact::N => Value::Integer(site.n() as i64),
            Fact::Losses => {
                site.losses().map_or(Value::Infinity, |most| Value::Integer(most.into()))
            }
            Fact::Processes | Fact::Role(_) | Fact::GhostOwners(_) => {
                let has_all = |view: &&View| {
                    view.crashed.is_empty()
                        || view.is_invariant && matches!(fact, Fact::GhostOwners(_))
                };
                // A liar has no ghosts.
                let liars = self.view.map(|_| &site.system.liars).filter(|liars| !liars.is_empty());
                let crashed =
                    self.view.filter(|view| !has_all(view)).map(|view| view.crashed).or(liars);
                let is_up =
                    |&process: &Pid| crashed.is_none_or(|crashed| !crashed.contains(process));
                match fact {
                    Fact::Role(role) | Fact::GhostOwners(Some(role)) => {
                        self.spend(role.count.into())?;
                        Value::processes(role.processes().filter(is_up))
                    }
                    _ if crashed.is_some() => Value::processes(site.processes().filter(is_up)),
                    _ => self
                        .shared()
                        .processes
                        .get_or_init(|| Value::processes(site.processes()))
                        .clone(),
                }
            }
            Fact::Fifo => Value::Bool(site.system.channels == Channels::Fifo),
            Fact::Crashed => Value::processes(
                self.view
                    .expect("only properties see who has crashed")
                    .crashed
                    .iter()
                    .filter(|&process| !site.system.liars.contains(process)),
            ),
            Fact::Liars => Value::processes(site.system.liars.iter()),
            Fact::Round => {
                self.probe.iter_mut().for_each(|probe| probe.has_read_round = true);
                Value::Integer(self.round)
            }
            Fact::NextRound => Value::Bool(std::mem::take(&mut self.is_new_round)),
            Fact::Me => site.me().into(),
            Fact::Id => Value::Integer(site.id() as i64),
            Fact::Proposal => Value::Integer(site.proposal() as i64),
            Fact::Vote => Value::Bool(site.vote()),
            Fact::Initiator => Value::Bool(site.is_initiator()),
            Fact::Successor | Fact::Predecessor if site.system.successors().is_none() => {
                run_error!(say!("successor-without-ring"))
            }
            Fact::Successor => site.successor().into(),
            Fact::Predecessor => site.predecessor().into(),
            Fact::TreeParent => site.tree_parent().map_or(Value::None, Value::from),
            Fact::Neighbours | Fact::TreeChildren => {
                self.spend(site.neighbours().len() as u64)?;
                if fact == Fact::Neighbours {
                    Value::processes(site.neighbours())
                } else {
                    Value::processes(site.tree_children())
                }
            }
        })
    }

    pub(super) fn built_in(
        &mut self,
        built_in: BuiltIn,
        arguments: &[Expression],
        variables: &[Value],
    ) -> RunResult<Value> {
        let decides = built_in == BuiltIn::Any;
        if let (
            BuiltIn::All | BuiltIn::Any,
            [Expression { form: Form::Comprehension(Shape::List, parts, clauses), .. }],
        ) = (built_in, arguments)
        {
            // As in Python, these stop at the first member that settles them.
            let mut goes_on =
                |this: &mut Self| Ok(this.value(&parts[0], variables)?.truth()? != decides);
            return Ok(Value::Bool(self.rounds(clauses, variables, &mut goes_on)? != decides));
        }
        if let (BuiltIn::Size, [Expression { form: Form::Read(place), .. }]) = (built_in, arguments)
            && let Value::Collection(whole) = self.read(*place, variables)
        {
            let size = Value::Integer(whole.len() as i64);
            return self.spend(2).map(|()| size);
        }
        let values = self.values(arguments, variables)?;
        self.spend(if matches!(built_in, BuiltIn::Size | BuiltIn::Head | BuiltIn::Last) {
            1
        } else {
            values.iter().map(Value::weight).sum()
        })?;
        if let (Some(probe), BuiltIn::Min | BuiltIn::Max | BuiltIn::Abs | BuiltIn::Sorted) =
            (&mut self.probe, built_in)
        {
            probe.note_operands(&values);
        }
        let wanted = if built_in == BuiltIn::Min { Ordering::Less } else { Ordering::Greater };
        let [only] = values.as_slice() else {
            return match built_in {
                BuiltIn::WeightOf => self.weight(self.process(&values[0])?, &values[1]),
                _ => extreme(values.iter(), wanted),
            };
        };
        let members = || Ok(only.collection()?.members());
        match built_in {
            BuiltIn::Weight | BuiltIn::WeightOf => self.weight(self.site.me(), only),
            BuiltIn::NeighboursOf => {
                Ok(Value::processes(self.site.system.network.neighbours(self.process(only)?)))
            }
            BuiltIn::SuccessorOf | BuiltIn::PredecessorOf => {
                let site = Site::new(self.site.system, self.process(only)?);
                let fact = if built_in == BuiltIn::SuccessorOf {
                    Fact::Successor
                } else {
                    Fact::Predecessor
                };
                Evaluator::new(self.program, site).fact(fact)
            }
            BuiltIn::Last => match only.collection()?.parts().last() {
                Some(last) if only.shape() != Some(Shape::Map) => Ok(last.clone()),
                _ => run_error!(say!("value-lacks-last", value = only.described())),
            },
            BuiltIn::Abs if *only != Value::Infinity && only.integer()? < 0 => {
                self.operate(Operator::Subtract, Value::Integer(0), only)
            }
            BuiltIn::Abs => Ok(only.clone()),
            BuiltIn::Size => Ok(Value::Integer(members()?.len() as i64)),
            BuiltIn::Min | BuiltIn::Max => extreme(members()?, wanted),
            BuiltIn::Sum => members()?.try_fold(Value::Integer(0), |sum, member| {
                self.operate(Operator::Add, sum, member)
            }),
            BuiltIn::All | BuiltIn::Any => {
                let settling = members()?
                    .map(Value::truth)
                    .find(|truth| truth.as_ref().ok() != Some(&!decides));
                Ok(Value::Bool(settling.transpose()?.unwrap_or(!decides)))
            }
            BuiltIn::Head | BuiltIn::Tail => {
                let whole = only.collection()?;
                match whole.parts().split_first() {
                    _ if whole.shape == Shape::Map => {
                        run_error!(say!("map-lacks-head", value = only.described()))
                    }
                    None => run_error!(say!("empty-lacks-head", value = only.described())),
                    Some((head, _)) if built_in == BuiltIn::Head => Ok(head.clone()),
                    Some((_, tail)) => {
                        Ok(Value::collect(whole.shape, tail.iter().cloned().collect()))
                    }
                }
            }
            BuiltIn::Sorted => {
                let mut sorted: Parts = members()?.cloned().collect();
                sorted.sort();
                if !only.collection()?.is_sorted() {
                    sorted.windows(2).try_for_each(|pair| order(&pair[0], &pair[1]).map(drop))?;
                }
                Ok(Value::collect(Shape::List, sorted))
            }
        }
    }
}

/// The least of `members` if `wanted` is `Less`, and else the greatest. Among equals, it is the first.
fn extreme<'v>(mut members: impl Iterator<Item = &'v Value>, wanted: Ordering) -> RunResult<Value> {
    let Some(first) = members.next() else { run_error!(say!("empty-lacks-extreme")) };
    members
        .try_fold(first, |best, next| {
            Ok(if order(next, best)? == Some(wanted) { next } else { best })
        })
        .cloned()
}
