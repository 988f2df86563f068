//! Node-link JSON, as NetworkX, D3, graphology and Cytoscape write it.

mod document;
mod value;

use std::collections::HashMap;

use self::document::{Document, Item, SOURCE, TARGET};
use self::value::{Object, Value};
use super::appearance::{Appearance, Coordinates};
use super::draft::{Draft, parse_weight};
use super::source::Source;
use crate::error::{Error, Result, refuse};
use crate::model::Pid;
use crate::model::name::composed;
use crate::text;

const ID: &[&str] = &["id", "key"];
const NAME: &[&str] = &["name", "label"];

pub(super) fn read(source: Source, draft: &mut Draft) -> Result<()> {
    let text = value::standardised(source)?;
    let source = Source { text: &text, ..source };
    let document = Document::find(source, Value::parse(source)?)?;
    draft.direct(document.directed);

    let links_name_values = document.links_name_values;
    let mut nodes = Nodes { string_ids: true, links_name_values, ..Nodes::default() };
    for item in &document.nodes {
        nodes.declare(item, draft).map_err(|error| item.place(source, error))?;
    }
    if nodes.links_skip_ids(&document.links, draft) {
        nodes.have_ids = false;
        draft.note(say!("json-took-positions"));
    }
    for item in &document.links {
        nodes.link(item.value, draft).map_err(|error| item.place(source, error))?;
    }
    Ok(())
}

/// What is known of the nodes, in order to tell which one each end of a link means.
#[derive(Default)]
struct Nodes {
    /// The process of each node, in the order of the list.
    listed: Vec<Pid>,
    have_ids: bool,
    string_ids: bool,
    /// The nodes without an id, by name. A name that several nodes have leads to `None`.
    by_name: HashMap<String, Option<Pid>>,
    links_name_values: bool,
    /// For Cytoscape, NetworkX gives the node `(0, 1)` the id `"(0, 1)"` and the value `[0, 1]`,
    /// and writes the value in its links. A value that several nodes have leads to `None`.
    by_value: HashMap<String, Option<Pid>>,
}

impl Nodes {
    fn declare(&mut self, item: &Item, draft: &mut Draft) -> Result<()> {
        let node = item.value.object().map(Object::flattened);
        let id = node.as_ref().map_or(Some(item.value), |node| node.get(ID));
        let name = item.key.as_deref().map(Into::into).or(id.map(Value::name));
        self.have_ids |= name.is_some();
        self.string_ids &= id.is_some_and(Value::is_string);
        let process =
            draft.declare(&name.clone().unwrap_or_else(|| self.listed.len().to_string().into()))?;
        self.listed.push(process);
        let Some(node) = node else { return Ok(()) };
        if let (None, Some(name)) = (name, node.get(NAME)) {
            let owner = self.by_name.entry(composed(&name.name()).into_owned());
            owner
                .and_modify(|only| *only = only.filter(|&only| only == process))
                .or_insert(Some(process));
        }
        let is_key = |value: &Value| self.links_name_values || value.array().is_some();
        if let Some(value) = node.get(&["value"]).filter(is_key) {
            let owner = self.by_value.entry(composed(&value.name()).into_owned());
            owner
                .and_modify(|only| *only = only.filter(|&only| only == process))
                .or_insert(Some(process));
        }
        draft.show(process, &appearance(&node));
        Ok(())
    }

    /// Whether links give node indices although the nodes have ids, as in D3 3 and NetworkX 1.
    ///
    /// If even one end matches an id, links mean ids.
    fn links_skip_ids(&self, links: &[Item], draft: &Draft) -> bool {
        let is_position = |end: &Value| {
            let name = end.name();
            end.index().is_some() && draft.known(&name).or(self.with_value(&name)).is_none()
        };
        let by_position =
            |item: &Item| Link::new(item.value).is_ok_and(|link| link.ends.iter().all(is_position));
        self.have_ids && self.string_ids && !links.is_empty() && links.iter().all(by_position)
    }

    fn with_value(&self, name: &str) -> Option<Pid> {
        *self.by_value.get(&*composed(name))?
    }

    fn link(&self, value: Value, draft: &mut Draft) -> Result<()> {
        let Link { ends: [a, b], attributes, third } = Link::new(value)?;
        let ends = [self.end(a, draft)?, self.end(b, draft)?];
        let is_end = |name: &str| [SOURCE[0], TARGET[0]].contains(&name);
        let named = attributes.fields().filter(|(name, _)| !is_end(name));
        let weight = draft.pick_weight(named.chain(third.map(|weight| ("weight", weight))));
        draft.link(ends, weight.map_or(Ok(None), |weight| parse_weight(&weight.text()))?)
    }

    fn end(&self, mut end: Value, draft: &mut Draft) -> Result<Pid> {
        // D3 replaces each end by the node itself once its simulation has run.
        if let Some(node) = end.object() {
            let id = node.get(ID).or_else(|| node.get(&["index"])).or_else(|| node.get(NAME));
            end = id.ok_or_else(|| Error::new(say!("json-end-without-id")))?;
        }
        let name = end.name();
        let prefers_value = || self.links_name_values || draft.known(&name).is_none();
        if let Some(process) = self.with_value(&name).filter(|_| prefers_value()) {
            return Ok(process);
        }
        match end.index() {
            _ if self.listed.is_empty() => draft.mention(&name),
            _ if self.have_ids => draft.declared(&name),
            Some(position) if position < self.listed.len() => Ok(self.listed[position]),
            Some(position) => {
                refuse!("json-position-past-end", position, last = self.listed.len() - 1)
            }
            None => match self.by_name.get(&*composed(&name)) {
                Some(Some(process)) => Ok(*process),
                Some(None) => refuse!("json-shared-name", name = text::excerpt(&name)),
                None => draft.declared(&name),
            },
        }
    }
}

struct Link<'a> {
    ends: [Value<'a>; 2],
    attributes: Object<'a>,
    /// The weight in `[a, b, weight]`.
    third: Option<Value<'a>>,
}

impl<'a> Link<'a> {
    fn new(value: Value<'a>) -> Result<Self> {
        if let Some(attributes) = value.object().map(Object::flattened) {
            let end = |keys: &[&str]| {
                attributes
                    .get(keys)
                    .ok_or_else(|| Error::new(say!("json-missing-end", key = keys[0])))
            };
            return Ok(Self { ends: [end(SOURCE)?, end(TARGET)?], attributes, third: None });
        }
        let (ends, third) = match value.array().as_deref() {
            Some(&[a, b]) => ([a, b], None),
            Some(&[a, b, third]) => ([a, b], Some(third)),
            _ => refuse!("json-malformed-link"),
        };
        Ok(match third.and_then(Value::object) {
            Some(attributes) => Self { ends, attributes, third: None },
            None => Self { ends, attributes: Object::default(), third },
        })
    }
}

fn appearance(node: &Object) -> Appearance {
    let mut appearance = Appearance::default();
    node.fields().for_each(|(name, value)| appearance.set(name, &value.text()));
    // Cytoscape writes a position as an object with `x` and `y`, where y points down.
    let point = node.get(&["position", "pos"]).and_then(Value::object).unwrap_or_default();
    for (axis, key) in ["x", "y"].into_iter().enumerate() {
        point
            .get(&[key])
            .inspect(|value| appearance.coordinate(Coordinates::Canvas, axis, &value.text()));
    }
    appearance
}
