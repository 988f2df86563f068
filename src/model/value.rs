//! Variables, fields and choices as people see them, whatever their Rust type.

use serde::Serialize;
use serde_json::Value as Json;

use super::visit::{self, Group, Leaf, Visitor};
use super::{Network, Pid};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    None,
    Bool(bool),
    Integer(i128),
    Real(f64),
    Text(String),
    Process(Pid),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// A struct with named fields.
    Record(Vec<(String, Value)>),
    /// A variant of an enum, with its fields.
    Symbol(String, Vec<Value>),
}

/// How a process is written: by name for a program, or by label for a person.
pub(crate) type Naming<'a> = &'a dyn Fn(Pid) -> String;

/// Which of the integers in a value stand for processes.
#[derive(Clone, Debug)]
pub(crate) enum Processes {
    None,
    /// The value itself, if it is an integer.
    Itself,
    /// For a collection: its members, or its keys and then its values, or each position of a tuple.
    Parts(Vec<Processes>),
}

impl Value {
    /// The same value with those integers turned into processes, so that they are written by name.
    pub(crate) fn with_processes(mut self, processes: &Processes) -> Self {
        let (parts, within): (Vec<&mut Self>, _) = match (&mut self, processes) {
            (Self::Integer(number), Processes::Itself) => {
                return Self::Process(Pid::new(*number as u32));
            }
            (
                Self::List(parts) | Self::Set(parts) | Self::Tuple(parts),
                Processes::Parts(within),
            ) => (parts.iter_mut().collect(), within),
            (Self::Record(fields), Processes::Parts(within)) => {
                (fields.iter_mut().map(|field| &mut field.1).collect(), within)
            }
            (Self::Map(entries), Processes::Parts(within)) => {
                (entries.iter_mut().flat_map(|(key, value)| [key, value]).collect(), within)
            }
            _ => return self,
        };
        for (part, processes) in parts.into_iter().zip(within.iter().cycle()) {
            *part = std::mem::replace(part, Self::None).with_processes(processes);
        }
        self
    }

    pub(crate) fn of(value: &(impl Serialize + ?Sized)) -> Self {
        match visit::visit(value, Assembler::default()) {
            (Assembler { result: Some(value), .. }, true) => value,
            // This text enters digests and traces, so it is the same in every language.
            _ => Self::Text("(cannot be serialised)".to_owned()),
        }
    }

    /// A process's variables by name. A process that is not a struct has the single variable `state`.
    pub(crate) fn fields(&self) -> Vec<(&str, &Value)> {
        match self {
            Self::Record(fields) => {
                fields.iter().map(|(name, value)| (name.as_str(), value)).collect()
            }
            Self::Tuple(nothing) if nothing.is_empty() => Vec::new(),
            state => vec![("state", state)],
        }
    }

    /// A copy with each collection cut short, though still longer than a line of a report can show.
    pub(crate) fn abridged(&self) -> Self {
        const MAX_MEMBERS: usize = 32;
        let first = |values: &[Self]| values.iter().take(MAX_MEMBERS).map(Self::abridged).collect();
        match self {
            Self::List(values) => Self::List(first(values)),
            Self::Tuple(values) => Self::Tuple(first(values)),
            Self::Set(values) => Self::Set(first(values)),
            Self::Symbol(name, fields) => Self::Symbol(name.clone(), first(fields)),
            Self::Map(entries) => {
                let entries = entries.iter().take(MAX_MEMBERS);
                Self::Map(entries.map(|(key, value)| (key.abridged(), value.abridged())).collect())
            }
            Self::Record(fields) => Self::Record(
                fields.iter().map(|(name, value)| (name.clone(), value.abridged())).collect(),
            ),
            simple => simple.clone(),
        }
    }

    /// How many values it is made of, at every depth, itself included.
    pub(crate) fn size(&self) -> u64 {
        1 + match self {
            Self::List(parts) | Self::Tuple(parts) | Self::Set(parts) | Self::Symbol(_, parts) => {
                parts.iter().map(Self::size).sum()
            }
            Self::Map(entries) => {
                entries.iter().map(|(key, value)| key.size() + value.size()).sum()
            }
            Self::Record(fields) => fields.iter().map(|(_, value)| value.size()).sum(),
            _ => 0,
        }
    }

    /// As a listing would write it: `Token({1, 2}, none)`.
    pub(crate) fn text(&self, naming: Naming) -> String {
        let join = |parts: Vec<String>| parts.join(", ");
        let all = |values: &[Value]| join(values.iter().map(|value| value.text(naming)).collect());
        match self {
            Self::None => "none".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Integer(value) => value.to_string(),
            Self::Real(value) => value.to_string(),
            Self::Text(text) => Json::from(text.as_str()).to_string(),
            Self::Process(process) => naming(*process),
            Self::List(values) => format!("[{}]", all(values)),
            Self::Tuple(values) => format!("({})", all(values)),
            Self::Set(values) => format!("{{{}}}", all(values)),
            Self::Map(entries) if entries.is_empty() => "{:}".to_owned(),
            Self::Map(entries) => {
                let entry = |(key, value): &(Value, Value)| {
                    format!("{}: {}", key.text(naming), value.text(naming))
                };
                format!("{{{}}}", join(entries.iter().map(entry).collect()))
            }
            Self::Record(fields) => {
                let field =
                    |(name, value): &(String, Value)| format!("{name}: {}", value.text(naming));
                format!("({})", join(fields.iter().map(field).collect()))
            }
            Self::Symbol(name, fields) if fields.is_empty() => name.clone(),
            Self::Symbol(name, fields) => format!("{name}({})", all(fields)),
        }
    }

    /// As JSON, with processes by name.
    pub(crate) fn json(&self, network: &Network) -> Json {
        let name =
            |p: Pid| if network.contains(p) { network.name(p).into() } else { p.to_string() };
        let all = |values: &[Value]| values.iter().map(|value| value.json(network)).collect();
        match self {
            Self::None => Json::Null,
            Self::Bool(value) => (*value).into(),
            Self::Integer(value) => serde_json::Number::from_i128(*value)
                .map_or_else(|| value.to_string().into(), Json::Number),
            Self::Real(value) => (*value).into(),
            Self::Text(text) => text.as_str().into(),
            Self::Process(process) => name(*process).into(),
            Self::List(values) | Self::Tuple(values) | Self::Set(values) => all(values),
            Self::Map(entries) => {
                let key = |key: &Value| match key {
                    Self::Text(text) => text.clone(),
                    other => other.text(&name),
                };
                entries.iter().map(|(k, value)| (key(k), value.json(network))).collect()
            }
            Self::Record(fields) => {
                fields.iter().map(|(name, value)| (name.as_str(), value.json(network))).collect()
            }
            Self::Symbol(name, fields) if fields.is_empty() => name.as_str().into(),
            Self::Symbol(name, fields) => [(name.as_str(), all(fields))].into_iter().collect(),
        }
    }
}

#[derive(Default)]
struct Assembler {
    /// The groups not yet closed, each with its field names and its parts so far.
    open: Vec<(Group, Vec<String>, Vec<Value>)>,
    result: Option<Value>,
}

impl Assembler {
    fn add(&mut self, value: Value) {
        match self.open.last_mut() {
            Some((.., parts)) => parts.push(value),
            None => self.result = Some(value),
        }
    }
}

impl Visitor for Assembler {
    fn leaf(&mut self, leaf: Leaf) {
        self.add(match leaf {
            Leaf::None => Value::None,
            Leaf::Bool(value) => Value::Bool(value),
            Leaf::Integer(value) => Value::Integer(value),
            Leaf::Real(value) => Value::Real(value),
            Leaf::Text(text) => Value::Text(text.to_owned()),
        });
    }

    fn open(&mut self, group: Group) {
        self.open.push((group, Vec::new(), Vec::new()));
    }

    fn field(&mut self, name: &'static str) {
        self.open.last_mut().into_iter().for_each(|(_, names, _)| names.push(name.to_owned()));
    }

    fn close(&mut self) {
        let Some((group, names, mut parts)) = self.open.pop() else { return };
        self.add(match (group, parts.as_mut_slice()) {
            (Group::List, _) => Value::List(parts),
            (Group::Map, _) => {
                let mut parts = parts.into_iter();
                Value::Map(std::iter::from_fn(|| Some((parts.next()?, parts.next()?))).collect())
            }
            (Group::Variant(name, _), _) => Value::Symbol(name.to_owned(), parts),
            (Group::Struct("jeton::Pid"), [Value::Integer(number)]) => {
                Value::Process(Pid::new(*number as u32))
            }
            (Group::Struct("jeton::Set"), [Value::List(members)]) => {
                Value::Set(std::mem::take(members))
            }
            (Group::Struct(_), _) if !names.is_empty() => {
                Value::Record(names.into_iter().zip(parts).collect())
            }
            (Group::Struct(_), [_]) => parts.remove(0),
            (Group::Struct(_) | Group::Tuple, _) => Value::Tuple(parts),
        });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::model::PidSet;

    #[derive(Serialize)]
    enum Mood {
        Idle,
        Serving(Pid, u8),
    }

    #[derive(Serialize)]
    struct Variables {
        parent: Option<Pid>,
        peers: PidSet,
        moods: BTreeMap<(u8, bool), Mood>,
    }

    #[test]
    fn variables_read_as_in_a_listing_and_name_their_processes() {
        let network: Network = "a-b".parse().unwrap();
        let moods = [((1, true), Mood::Idle), ((2, false), Mood::Serving(Pid::new(2), 7))];
        let variables =
            Variables { parent: None, peers: network.processes().collect(), moods: moods.into() };
        let value = Value::of(&variables);
        assert_eq!(
            value.text(&|p| network.shown(p)),
            "(parent: none, peers: {a, b}, moods: {(1, true): Idle, (2, false): Serving(b, 7)})"
        );
        assert_eq!(
            value.json(&network).to_string(),
            r#"{"parent":null,"peers":["a","b"],"moods":{"(1, true)":"Idle","(2, false)":{"Serving":["b",7]}}}"#
        );
    }
}
