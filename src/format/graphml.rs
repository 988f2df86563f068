//! GraphML, with the labels and geometry that yEd adds.

use std::collections::{HashMap, HashSet};

use roxmltree::Node;

use super::appearance::{Appearance, Coordinates, LabelSource};
use super::draft::{Draft, parse_weight};
use super::source::Source;
use super::{kind, xml};
use crate::error::{Error, Result, refuse};
use crate::model::name::composed;
use crate::model::network::Weight;
use crate::text;

pub(super) fn read(source: Source, draft: &mut Draft) -> Result<()> {
    let document = xml::parse(source)?;
    let root = document.root_element();
    let at = |element: Node, error| source.place(element.range().start, error);
    match root.tag_name().name() {
        "graphml" => {}
        "gexf" => return Err(at(root, kind::unsupported("GEXF"))),
        other => {
            let message = say!("graphml-other-root", tag = text::excerpt(other));
            return Err(at(root, Error::new(message)));
        }
    }
    let mut graphs = children(root, "graph");
    let graph = graphs.next().ok_or_else(|| at(root, Error::new(say!("graphml-no-graph"))))?;
    if graphs.next().is_some() {
        draft.note_further_graphs();
    }
    let keys = Keys::new(source, root, draft)?;
    let mut contents = Contents::default();
    contents.gather(source, graph, draft)?;

    let linked: HashSet<_> =
        contents.links.iter().flat_map(|(_, ends)| ends.map(composed)).collect();
    let mut groups = 0;
    for (node, id) in contents.nodes {
        // A group is a box around processes, unless a link treats it as one of them.
        if children(node, "graph").next().is_some() && !linked.contains(&composed(id)) {
            groups += 1;
            continue;
        }
        let process = draft.declare(id).map_err(|error| at(node, error))?;
        draft.show(process, &keys.appearance(node));
    }
    draft.note_skipped(groups, phrase!("graph-skipped-groups"));

    for (edge, [a, b]) in contents.links {
        let weight = match draft.pick_weight(keys.data(edge)) {
            Some(data) => parse_weight(&content(data)).map_err(|error| at(data, error))?,
            None => keys.default_weight,
        };
        let mut link = || draft.link([draft.declared(a)?, draft.declared(b)?], weight);
        link().map_err(|error| at(edge, error))?;
    }
    Ok(())
}

/// The nodes and links of a graph and of those nested in it, in file order.
#[derive(Default)]
struct Contents<'a> {
    nodes: Vec<(Node<'a, 'a>, &'a str)>,
    links: Vec<(Node<'a, 'a>, [&'a str; 2])>,
}

impl<'a> Contents<'a> {
    fn gather(&mut self, source: Source, graph: Node<'a, 'a>, draft: &mut Draft) -> Result<()> {
        let directed = graph.attribute("edgedefault") == Some("directed");
        for element in graph.children().filter(Node::is_element) {
            self.add(element).map_err(|error| source.place(element.range().start, error))?;
            if element.tag_name().name() == "edge" {
                let own = element.attribute("directed");
                draft.direct(own.map_or(directed, |own| matches!(own, "true" | "1")));
            }
            for nested in children(element, "graph") {
                self.gather(source, nested, draft)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, element: Node<'a, 'a>) -> Result<()> {
        match element.tag_name().name() {
            "node" => self.nodes.push((element, required(element, "id")?)),
            "edge" => {
                let ends = [required(element, "source")?, required(element, "target")?];
                self.links.push((element, ends));
            }
            "hyperedge" => match children(element, "endpoint").collect::<Vec<_>>()[..] {
                [a, b] => self.links.push((element, [required(a, "node")?, required(b, "node")?])),
                ref ends => {
                    refuse!("graphml-hyperedge", n = ends.len())
                }
            },
            "locator" => refuse!("graphml-locator"),
            _ => {}
        }
        Ok(())
    }
}

/// The declared attributes. NetworkX declares one name several times, once for each type.
#[derive(Default)]
struct Keys<'a> {
    /// Each key's name, by id. Nodes and edges may use the same id, so each has its own table.
    node_names: HashMap<&'a str, &'a str>,
    edge_names: HashMap<&'a str, &'a str>,
    default_appearance: Appearance,
    default_weight: Option<Weight>,
}

impl<'a> Keys<'a> {
    fn new(source: Source, root: Node<'a, 'a>, draft: &mut Draft) -> Result<Self> {
        let mut keys = Self::default();
        let mut edge_defaults = Vec::new();
        for key in children(root, "key") {
            let id = required(key, "id").map_err(|error| source.place(key.range().start, error))?;
            let name = key.attribute("attr.name").unwrap_or(id);
            let default = children(key, "default").next();
            let domain = key.attribute("for").unwrap_or("all");
            if matches!(domain, "node" | "all") {
                keys.node_names.insert(id, name);
                default.inspect(|&default| keys.default_appearance.set(name, &content(default)));
            }
            if matches!(domain, "edge" | "hyperedge" | "all") {
                keys.edge_names.insert(id, name);
                edge_defaults.extend(default.map(|default| (name, default)));
            }
        }
        if let Some(default) = draft.pick_weight(edge_defaults) {
            keys.default_weight = parse_weight(&content(default))
                .map_err(|error| source.place(default.range().start, error))?;
        }
        Ok(keys)
    }

    /// Each `<data>` of a node or an edge, with its name. Gephi leaves some keys undeclared.
    fn data(&self, owner: Node<'a, 'a>) -> impl Iterator<Item = (&'a str, Node<'a, 'a>)> {
        let is_node = owner.tag_name().name() == "node";
        let names = if is_node { &self.node_names } else { &self.edge_names };
        children(owner, "data").filter_map(|data| {
            let key = data.attribute("key")?;
            Some((names.get(key).copied().unwrap_or(key), data))
        })
    }

    fn appearance(&self, node: Node<'a, 'a>) -> Appearance {
        let mut appearance = self.default_appearance.clone();
        for (name, data) in self.data(node) {
            appearance.set(name, &content(data));
            let drawn = |tag| data.descendants().filter(move |part| part.tag_name().name() == tag);
            if let Some(label) = drawn("NodeLabel").map(content).find(|l| !l.trim().is_empty()) {
                appearance.caption(LabelSource::Drawn, &label);
            }
            if let Some(geometry) = drawn("Geometry").next() {
                let value = |name| geometry.attribute(name).unwrap_or_default();
                for (axis, (corner, extent)) in [("x", "width"), ("y", "height")].iter().enumerate()
                {
                    appearance.coordinate(Coordinates::Canvas, axis, value(*corner));
                    appearance.centre(axis, value(*extent));
                }
            }
        }
        appearance
    }
}

/// Namespaces are ignored, since files in the wild have the wrong one or none.
fn children<'a>(parent: Node<'a, 'a>, tag: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.is_element() && child.tag_name().name() == tag)
}

/// An element's own text, which a comment may interrupt.
fn content(element: Node) -> String {
    element.children().filter(Node::is_text).filter_map(|part| part.text()).collect()
}

fn required<'a>(element: Node<'a, 'a>, name: &str) -> Result<&'a str> {
    let missing =
        || Error::new(say!("graphml-missing-attribute", tag = element.tag_name().name(), name));
    element.attribute(name).ok_or_else(missing)
}
