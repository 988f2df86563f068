//! Resolves what a listing says about faults: `tolerates`, `waives`, its detector and its timers.

use super::{Meaning, Resolver};
use crate::algorithm::Assumption;
use crate::listing::expression::{self, Expression};
use crate::listing::keywords::Key;
use crate::listing::program::{Function, Variable};
use crate::listing::source::Span;
use crate::listing::syntax::{self, Declaration, Form, Name, Tolerance};
use crate::listing::value::Value;
use crate::model::Fault;
use crate::model::timer::{MAX_NAMED_TIMERS, TimerId};
use crate::problem::Declaration as _;
use crate::text;

const DETECTORS: [Key; 2] = ["perfect-detector", "eventual-detector"];

impl<'a> Resolver<'a> {
    /// If a detector is assumed, declares `suspected` as the first variable, unless the scope that assumes it
    /// has its own use for that name.
    pub(super) fn declare_suspected(&mut self) {
        for position in 0..self.scopes.len() {
            self.enter(position);
            let assumed =
                self.scope().declarations.iter().flat_map(|declaration| match declaration {
                    Declaration::Assumes(keys, _) => &keys[..],
                    _ => &[],
                });
            let detectors: Vec<_> =
                assumed.filter(|assumed| DETECTORS.contains(&assumed.1)).collect();
            if let Some(other) = detectors.iter().find(|other| other.1 != detectors[0].1) {
                self.wrong(other.0, say!("two-detectors"), say!("two-detectors-help"));
            }
            let is_taken = self
                .tree
                .all_declarations()
                .flat_map(Declaration::names)
                .any(|own| own.text == self.spell("suspected"));
            self.resolved.program.has_suspected |= !detectors.is_empty() && !is_taken;
        }
        if !self.resolved.program.has_suspected {
            return;
        }
        self.enter(0);
        let span = self.tree.source.span(0..0);
        for scope in &mut self.scopes {
            scope.imports.insert(
                scope.assembly.tree.language.spell("suspected").to_owned(),
                (Meaning::Variable(0), span),
            );
        }
        let form = expression::Form::Literal(Value::processes([].into_iter()));
        self.resolved.program.variables.push(Variable {
            name: self.tree.language.spell("suspected").to_owned(),
            span,
            first: Function { body: Expression { form, span }, slots: 0 },
            is_chosen: false,
            is_ghost: false,
            is_stable: false,
            is_shared: false,
            role: None,
        });
    }

    /// Whether `name` is `suspected`, the set that the failure detector keeps.
    pub(super) fn is_suspected(&self, name: &Name) -> bool {
        self.resolved.program.has_suspected
            && matches!(self.names.get(&name.text), Some((Meaning::Variable(0), _)))
    }

    /// Refuses the word `key` at `span`, unless the listing assumes a failure detector.
    pub(super) fn demand_detector(&mut self, span: Span, key: Key) {
        let assumes = |assumption| self.resolved.assumptions.contains(&assumption);
        if !assumes(Assumption::PerfectDetector)
            && !assumes(Assumption::EventualDetector)
            && !self.is_in_unread_line(self.spell("assumes"))
        {
            let [assumes, perfect, eventual] =
                ["assumes", DETECTORS[0], DETECTORS[1]].map(|key| self.spell(key));
            let help = say!("detector-not-assumed-help", assumes, perfect, eventual);
            self.wrong(span, say!("detector-not-assumed", keyword = self.spell(key)), help);
        }
    }

    pub(super) fn declare_timer(&mut self, name: &Name) {
        if self.scope().timers.iter().any(|timer| timer.0 == name.text) {
            self.wrong(
                name.span,
                say!("timer-already-declared", name = name.text),
                say!("rename-one-help"),
            );
        } else if self.resolved.program.timers.len() == MAX_NAMED_TIMERS {
            self.wrong(
                name.span,
                say!("listing-too-many-timers", most = MAX_NAMED_TIMERS),
                say!("listing-too-many-timers-help"),
            );
        } else {
            let (scope, timers) =
                (&mut self.scopes[self.current], &mut self.resolved.program.timers);
            timers.push((format!("{}{}", scope.prefix, name.text), None));
            scope.timers.push((name.text.clone(), timers.len() as TimerId));
        }
    }

    /// The number of the timer called `name`. The timer without a name is number 0, except in a layer.
    pub(super) fn timer(&mut self, name: Option<&Name>) -> Option<TimerId> {
        let find = |this: &Self, name: &Name| {
            Some(this.scope().timers.iter().find(|timer| timer.0 == name.text)?.1)
        };
        let Some(name) = name else {
            let Some(layer) = self.scope().layer else { return Some(0) };
            let name = Name { text: "timer".to_owned(), span: layer.uses.algorithm.span };
            if find(self, &name).is_none() {
                self.declare_timer(&name);
            }
            return find(self, &name);
        };
        if find(self, name).is_none() {
            self.unknown(
                "timer",
                name,
                say!("declare-timer-help", keyword = self.spell("timer"), name = name.text),
            );
        }
        find(self, name)
    }

    pub(super) fn tolerance(&mut self, Tolerance { span, key, most }: &'a Tolerance) {
        let fault = Fault::ALL
            .into_iter()
            .find(|fault| fault.option() == *key)
            .expect("the parser knows the faults");
        let tolerates_crashes = self.tree.all_declarations().any(|declaration| { matches!(declaration, Declaration::Tolerates(all) if all.iter().any(|other| other.key == Fault::Crash.option()))
        });
        let (word, role) = (self.spell(key), self.scope().role);
        let overlaps = |other: Option<_>| other.zip(role).is_none_or(|(other, own)| other == own);
        // A channel belongs to no role.
        let role = role.filter(|_| !fault.is_of_channel());
        self.resolved
            .roles
            .iter_mut()
            .filter(|own| Some(own.group) == role)
            .for_each(|own| own.faults.push(fault));
        if self
            .resolved
            .program
            .tolerances
            .iter()
            .any(|known| known.0 == fault && overlaps(known.2))
        {
            self.wrong(*span, say!("fault-tolerated-twice", fault = word), say!("keep-one-help"));
        } else if fault == Fault::Restart && !tolerates_crashes {
            self.wrong(
                *span,
                say!("restarts-without-crashes"),
                say!("restarts-without-crashes-help", crashes = self.spell("crashes")),
            );
        } else if fault.is_of_channel()
            && self.resolved.assumptions.contains(&Assumption::Registers)
        {
            self.wrong(
                *span,
                say!("register-fault-tolerated"),
                say!("register-fault-tolerated-help", fault = word),
            );
        }
        let is_no_count = |most: &&syntax::Expression| match &most.form {
            Form::Literal(value) => !matches!(value, Value::Integer(_) | Value::Infinity),
            form => matches!(form, Form::Negative(_) | Form::Collection(..) | Form::Compare(..)),
        };
        if let Some(most) = most.as_ref().filter(is_no_count) {
            self.wrong(
                most.span,
                say!("tolerance-no-number"),
                say!("tolerance-no-number-help", fault = word),
            );
        }
        let most = most.as_ref().map(|most| self.function(most));
        self.resolved.program.tolerances.push((fault, most, role));
    }

    pub(super) fn waive(&mut self, name: &Name) {
        let (problem, built_in) =
            (self.problem().name_in(self.tree.language), self.problem().descriptor().waivable);
        let declared =
            self.problem().declared().into_iter().flat_map(|declared| declared.properties());
        let declared =
            declared.filter(|property| !property.is_safety()).map(|property| property.name);
        let waivable = Vec::from_iter(declared.chain(built_in.iter().map(|&name| name.into())));
        if waivable.iter().any(|known| *known == name.text) {
            self.resolved.waived.push(name.text.clone());
        } else if !self.is_problem_unread() {
            let help = match waivable[..] {
                [] => say!("nothing-waivable-help"),
                _ => say!(
                    "property-not-waivable-help",
                    names = text::list(waivable.iter().map(|name| format!("`{name}`")), 4)
                ),
            };
            self.wrong(name.span, say!("property-not-waivable", problem, name = name.text), help);
        }
    }
}
