//! Which variables a diagram shows at each step, and which steps it folds away.

use crate::error::{Error, Result};
use crate::model::System;
use crate::model::name::composed;
use crate::model::value::Value;
use crate::text;
use crate::trace::{Cause, Change, Event};

#[derive(Clone, Debug, Default)]
pub(crate) struct Focus {
    /// The variables whose changes are shown. If this is empty, all are.
    pub(crate) show: Vec<String>,
    /// The messages and the layers that are hidden.
    pub(crate) hide: Vec<String>,
}

/// Whether `name`, such as `slot[1].Accept`, is `wanted` or belongs to the layer that is. A name without its
/// number, such as `slot.Accept`, stands for all the numbers.
pub(crate) fn is_named(name: &str, wanted: &str) -> bool {
    let unnumbered = String::from_iter(name.split(['[', ']']).step_by(2));
    [name, &unnumbered]
        .into_iter()
        .filter_map(|name| name.strip_prefix(wanted))
        .any(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The names in a list as it was typed. Each must be one of `known`, or a layer of one. They are
/// variables if `kind` is `variable`, and otherwise messages.
pub(crate) fn names(typed: &[String], kind: &str, known: Option<&[&str]>) -> Result<Vec<String>> {
    let names =
        typed.iter().map(|name| composed(name.trim()).into_owned()).filter(|name| !name.is_empty());
    let checked = |name: String| match known {
        Some(known) if !known.iter().any(|known| is_named(known, &name)) => {
            let message = say!("focus-unknown", kind, name = text::excerpt(&name));
            Err(Error::new(message).suggesting(&name, known))
        }
        _ => Ok(name),
    };
    names.map(checked).collect()
}

impl Focus {
    pub(super) fn hides(&self, name: &str) -> bool {
        self.hide.iter().any(|hidden| is_named(name, hidden))
    }

    pub(super) fn shows(&self, variable: &str) -> bool {
        self.show.iter().any(|shown| is_named(variable, shown))
            || self.show.is_empty() && !self.hides(variable)
    }

    /// Whether a step is folded away. One that announces something, sends a message that is not hidden, or
    /// takes the algorithm above a hidden layer further, is not. Nor is a fault.
    pub(super) fn folds(&self, system: &System, event: &Event, changes: &[Change]) -> bool {
        let name = match &event.cause {
            Cause::Receive(message) => message.label.kind.clone(),
            Cause::Action(action) => system.shown_action(*action),
            Cause::Timer(timer) => system.timer_name(*timer).to_owned(),
            _ => return false,
        };
        let matters = |change: &Change| {
            self.shows(&change.name) && (name.contains('.') || !self.show.is_empty())
        };
        self.hides(&name)
            && event.announced.is_empty()
            && event.sent.iter().all(|sent| self.hides(&sent.label.kind))
            && !changes.iter().any(matters)
    }
}

/// The one part of a variable that has changed, such as `date[2]` or `view.number`, with its new value. If
/// several have, that is the whole variable.
pub(super) fn narrowed(
    Change { name, old, new }: &Change,
    text: impl Fn(&Value) -> String,
) -> (String, &Value) {
    let (mut path, mut old, mut new) = (name.clone(), old, new);
    loop {
        let changed: Vec<(String, &Value, &Value)> = match (old, new) {
            (Value::Map(before), Value::Map(after))
                if before.len() == after.len()
                    && before.iter().zip(after).all(|(a, b)| a.0 == b.0) =>
            {
                let changed = before.iter().zip(after).filter(|(a, b)| a != b);
                changed.map(|(a, b)| (format!("[{}]", text(&b.0)), &a.1, &b.1)).take(2).collect()
            }
            (Value::List(before), Value::List(after))
                if before.len() == after.len() && after.len() > 1 =>
            {
                let changed = before.iter().zip(after).enumerate().filter(|(_, (a, b))| a != b);
                changed.map(|(index, (a, b))| (format!("[{index}]"), a, b)).take(2).collect()
            }
            (Value::Record(before), Value::Record(after))
                if before.iter().map(|a| &a.0).eq(after.iter().map(|b| &b.0)) =>
            {
                let changed = before.iter().zip(after).filter(|(a, b)| a != b);
                changed.map(|(a, b)| (format!(".{}", b.0), &a.1, &b.1)).take(2).collect()
            }
            _ => Vec::new(),
        };
        let [(key, before, after)] = &changed[..] else { return (path, new) };
        (old, new) = (*before, after);
        path += key;
    }
}
