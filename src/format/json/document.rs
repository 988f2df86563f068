//! Where each JSON dialect keeps its nodes and its links.

use super::value::{Object, Value};
use crate::error::{Error, Result};
use crate::format::source::Source;

pub(super) const SOURCE: &[&str] = &["source", "from", "src"];
pub(super) const TARGET: &[&str] = &["target", "to", "dst"];

#[derive(Default)]
pub(super) struct Document<'a> {
    pub(super) nodes: Vec<Item<'a>>,
    pub(super) links: Vec<Item<'a>>,
    pub(super) directed: bool,
    /// Whether this is NetworkX's form of Cytoscape JSON, whose links name a node by its `value`.
    pub(super) links_name_values: bool,
}

/// A node or a link, known in messages as `list[index]`.
pub(super) struct Item<'a> {
    list: &'static str,
    index: usize,
    /// Its key, where the list is an object.
    pub(super) key: Option<Box<str>>,
    pub(super) value: Value<'a>,
}

impl Item<'_> {
    pub(super) fn place(&self, source: Source, error: Error) -> Error {
        let error = error.at(format_args!("{}[{}]", self.list, self.index));
        source.place(self.value.offset(source), error)
    }
}

impl<'a> Document<'a> {
    pub(super) fn find(source: Source<'a>, value: Value<'a>) -> Result<Self> {
        let Some(object) = value.object() else { return Self::mixed(source, "", value) };
        let list = |name| object.get(&[name]).map(|list| items(source, name, list)).transpose();
        let error = |message| source.error(value.offset(source), message);
        let links = match (list("links")?, list("edges")?) {
            (Some(links), Some(edges)) if !links.is_empty() && !edges.is_empty() => {
                return Err(error(say!("json-links-and-edges"))
                    .with_help(say!("json-links-and-edges-help")));
            }
            (Some(links), edges) => edges.filter(|_| links.is_empty()).unwrap_or(links),
            (None, Some(edges)) => edges,
            (None, None) => {
                return match (object.get(&["elements"]), object.get(&["graph"])) {
                    (Some(elements), _) if elements.object().is_none() => {
                        Self::mixed(source, "elements", elements)
                    }
                    (Some(inner), _) => Ok(Self {
                        links_name_values: object.get(&["multigraph"]).is_some(),
                        ..Self::find(source, inner)?
                    }),
                    (_, Some(inner)) if object.get(&["nodes"]).is_none() => {
                        Self::find(source, inner)
                    }
                    _ => Err(error(say!("json-not-node-link"))
                        .with_help(say!("json-not-node-link-help"))),
                };
            }
        };
        Ok(Self {
            nodes: list("nodes")?.unwrap_or_default(),
            links,
            directed: is_directed(&object),
            links_name_values: false,
        })
    }

    /// Reads a document that is one array: Cytoscape's nodes and links mixed, or a table of links.
    fn mixed(source: Source, list: &'static str, value: Value<'a>) -> Result<Self> {
        let is_node = |item: &Item| {
            let node = item.value.object().filter(|object| object.get(&["data"]).is_some());
            node.map(Object::flattened)
                .is_some_and(|node| node.get(SOURCE).and(node.get(TARGET)).is_none())
        };
        let (nodes, links) = items(source, list, value)?.into_iter().partition(is_node);
        Ok(Self { nodes, links, ..Self::default() })
    }
}

fn items<'a>(source: Source, list: &'static str, value: Value<'a>) -> Result<Vec<Item<'a>>> {
    let keyed: Vec<_> = if let Some(array) = value.array() {
        array.into_iter().map(|value| (None, value)).collect()
    } else if let Some(object) = value.object() {
        let mut fields: Vec<_> = object.fields().map(|(key, v)| (Some(key.into()), v)).collect();
        fields.sort_by_key(|(_, value)| value.offset(source));
        fields
    } else {
        let message = match list {
            "" => say!("json-expected-graph"),
            _ => say!("json-expected-array", list),
        };
        return Err(source.error(value.offset(source), message));
    };
    let item = |(index, (key, value))| Item { list, index, key, value };
    Ok(keyed.into_iter().enumerate().map(item).collect())
}

fn is_directed(graph: &Object) -> bool {
    let graphology = || graph.get(&["options"])?.object()?.get(&["type"]);
    let said = graph.get(&["directed"]).or_else(graphology);
    said.is_some_and(|said| matches!(&*said.text(), "true" | "directed"))
}
