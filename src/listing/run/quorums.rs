//! Quorum rules: a process counts the messages that they are about, and each rule fires as an action.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::draws::pick;
use super::evaluator::Evaluator;
use super::thread::Suspended;
use super::{RunResult, run_error};
use crate::listing::message::Message;
use crate::listing::program::{Handler, Program, Rule};
use crate::listing::term::Call;
use crate::listing::value::{Parts, Shape, Value};
use crate::model::Context;
use crate::model::Pid;
use crate::model::PidSet;
use crate::model::automaton::Quorum;
use crate::model::choice::{Chooser, Odds};
use crate::model::value::{Processes, Value as Shown};
use std::collections::VecDeque;

/// What a process remembers for its rules. A restart forgets it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Counts {
    /// For each kind of message and its fields, who has sent that.
    senders: BTreeMap<(u32, Parts), PidSet>,
    /// The number of each rule that has fired, with the fields that it named then.
    fired: BTreeSet<(u32, Parts)>,
}

/// For each sender, the fields of each of its messages that agree with the others.
type Votes<'a> = BTreeMap<Pid, Vec<&'a Parts>>;

impl Counts {
    pub(super) fn add(&mut self, from: Pid, message: &Message) {
        self.senders.entry((message.kind, Parts::from(&*message.fields))).or_default().insert(from);
    }

    /// Only that some rules have fired, or `None` if that leaves nothing.
    pub(super) fn only_fired(&self, is_kept: &dyn Fn(u32) -> bool) -> Option<Self> {
        let fired =
            BTreeSet::from_iter(self.fired.iter().filter(|fired| is_kept(fired.0)).cloned());
        (!fired.is_empty()).then(|| Self { senders: BTreeMap::new(), fired })
    }

    fn of_kind(&self, kind: u32) -> impl Iterator<Item = (&Parts, &PidSet)> {
        self.senders
            .iter()
            .filter(move |entry| entry.0.0 == kind)
            .map(|(message, senders)| (&message.1, senders))
    }

    /// The values of the fields that `rule` names on which at least `threshold` senders agree.
    fn agreed(&self, rule: &Rule, threshold: usize) -> Vec<Parts> {
        if self.of_kind(rule.kind).map(|(_, senders)| senders.len()).sum::<usize>() < threshold {
            return Vec::new();
        }
        // A quorum of nobody needs no message.
        let mut groups =
            BTreeMap::<Parts, PidSet>::from_iter(rule.named.is_empty().then(Default::default));
        self.of_kind(rule.kind).for_each(|(fields, senders)| {
            groups.entry(key(rule, fields)).or_default().extend(senders)
        });
        groups.into_iter().filter(|group| group.1.len() >= threshold).map(|group| group.0).collect()
    }

    /// The messages that have the values `agreed` in the fields that `rule` names.
    fn votes(&self, rule: &Rule, agreed: &Parts) -> Votes<'_> {
        let mut votes = Votes::new();
        for (fields, senders) in
            self.of_kind(rule.kind).filter(|entry| key(rule, entry.0) == *agreed)
        {
            senders.iter().for_each(|sender| votes.entry(sender).or_default().push(fields));
        }
        votes
    }

    /// The senders of each message that has been counted, as if they were variables.
    pub(super) fn shown(&self, program: &Program) -> impl Iterator<Item = (String, Shown)> {
        self.senders.iter().map(|((kind, fields), senders)| {
            let message = Shown::Symbol(
                program.messages[*kind as usize].name.clone(),
                fields.iter().map(Value::shown).collect(),
            );
            (
                format!("senders of {}", message.text(&|process| process.to_string())),
                Value::processes(senders.iter()).shown(),
            )
        })
    }
}

fn key(rule: &Rule, fields: &[Value]) -> Parts {
    rule.named.iter().map(|&position| fields[position].clone()).collect()
}

impl Program {
    /// The rules that count this kind of message.
    pub(super) fn rules_counting(&self, kind: u32) -> impl Iterator<Item = &Handler> {
        self.rules().filter(move |(.., rule)| rule.kind == kind).map(|(_, handler, _)| handler)
    }
}

/// The member of `options` that `chooser` picks. It is asked only if there are several.
fn one_of(options: Parts, chooser: &mut dyn Chooser) -> RunResult<Value> {
    match &options[..] {
        [only] => Ok(only.clone()),
        _ => pick(
            &Value::collect(Shape::List, options),
            Odds::Adversary,
            &|| Processes::None,
            chooser,
        ),
    }
}

/// Some fields as one value, for a choice among them.
fn joined(fields: &Parts) -> Value {
    match &fields[..] {
        [only] => only.clone(),
        _ => Value::collect(Shape::Tuple, fields.clone()),
    }
}

impl Evaluator<'_> {
    pub(super) fn threshold(&mut self, rule: &Rule) -> RunResult<usize> {
        let size = self.function(&rule.threshold, &[]).and_then(|size| match size.integer()? {
            size @ ..1 if !rule.named.is_empty() => {
                run_error!(say!("quorum-too-small", size))
            }
            size => Ok(size.clamp(0, u32::MAX.into()) as usize),
        });
        size.map_err(|run_error| run_error.on(rule.threshold.body.span))
    }

    /// The values of the named fields for which the rule with this `number` can fire.
    pub(super) fn ready(
        &mut self,
        number: u32,
        counts: &Counts,
        variables: &[Value],
    ) -> RunResult<Vec<Parts>> {
        let handler = &self.program.actions[number as usize - 1];
        let Some(rule) = handler
            .rule
            .as_deref()
            .filter(|_| handler.role.is_none_or(|role| role.contains(self.site.me())))
        else {
            return Ok(Vec::new());
        };
        let (threshold, mut ready) = (self.threshold(rule)?, Vec::new());
        self.spend(counts.senders.len() as u64)?;
        for key in counts.agreed(rule, threshold) {
            if !counts.fired.contains(&(number, key.clone()))
                && self.admits(handler, key.iter().cloned(), variables)?
            {
                ready.push(key);
            }
        }
        Ok(ready)
    }

    /// Fires the rule with this `number` on a quorum that the chooser picks.
    pub(super) fn fire(
        &mut self,
        number: u32,
        counts: &mut Counts,
        (variables, suspended): (&mut [Value], &mut VecDeque<Suspended>),
        cx: &mut Context<Message>,
    ) -> RunResult<()> {
        let (handler, chooser) = (&self.program.actions[number as usize - 1], cx.chooser());
        let (ready, Some(rule)) = (self.ready(number, counts, variables)?, &handler.rule) else {
            return Ok(());
        };
        let picked = (!ready.is_empty())
            .then(|| one_of(ready.iter().map(joined).collect(), chooser))
            .transpose()?;
        let Some(key) = ready.into_iter().find(|key| Some(joined(key)) == picked) else {
            return Ok(());
        };
        let votes = counts.votes(rule, &key);
        let (mut quorum, mut candidates) = (Parts::new(), &*votes.keys().copied().collect_vec());
        // Senders are picked in ascending order, so that each set of them is picked in one way only.
        for missing in (0..if rule.quorum.is_some() { self.threshold(rule)? } else { 0 }).rev() {
            let sender = one_of(
                candidates[..candidates.len() - missing]
                    .iter()
                    .map(|&sender| sender.into())
                    .collect(),
                chooser,
            )?;
            let process = self.process(&sender)?;
            let messages =
                votes[&process].iter().map(|&fields| Value::collect(Shape::Tuple, fields.clone()));
            quorum.extend([sender, one_of(messages.collect(), chooser)?]);
            candidates = &candidates[candidates.partition_point(|&other| other <= process)..];
        }
        self.admits(handler, key.iter().cloned(), variables)?;
        if let Some(name) = &rule.quorum {
            self.bind(name, Value::collect(Shape::Map, quorum))?;
        }
        counts.fired.insert((number, key));
        self.begin(handler, variables, cx)?;
        self.go_on(variables, suspended, cx)
    }

    /// Each group of the `counted` messages that has enough senders for a rule of this process.
    pub(super) fn quorums(&mut self, counted: &[(Pid, &Message)]) -> Vec<Quorum> {
        let (mut quorums, me) = (Vec::new(), self.site.me());
        for (action, _, rule) in
            self.program.rules().filter(|rule| rule.1.role.is_none_or(|role| role.contains(me)))
        {
            // If the threshold fails, so does listing the actions, which has ended the search.
            let Ok(threshold) = self.threshold(rule) else { continue };
            let mut groups = BTreeMap::<Parts, Vec<usize>>::from_iter(
                rule.named.is_empty().then(Default::default),
            );
            for (position, (_, message)) in
                counted.iter().enumerate().filter(|sent| sent.1.1.kind == rule.kind)
            {
                groups.entry(key(rule, &message.fields)).or_default().push(position);
            }
            groups.retain(|_, members| {
                members.iter().unique_by(|&&position| counted[position].0).count() >= threshold
            });
            let is_bound = rule.quorum.is_some();
            quorums.extend(groups.into_iter().map(|(key, members)| Quorum {
                action,
                threshold,
                members,
                key: Call::term("", 0, key),
                is_bound,
            }));
        }
        quorums
    }
}
