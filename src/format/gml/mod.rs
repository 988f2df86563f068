//! GML, the Graph Modelling Language.
//!
//! Its specification asks for ASCII, with entities for the rest of ISO 8859-1, and today's tools
//! write UTF-8. Reading UTF-8 and decoding entities serves both.

mod syntax;

use std::borrow::Cow;
use std::collections::HashSet;

use self::syntax::Entry;
use super::appearance::{Appearance, Coordinates, LabelSource};
use super::draft::{Draft, parse_weight};
use super::source::Source;
use crate::error::Result;
use crate::model::name::composed;
use crate::text;

pub(super) fn read(source: Source, draft: &mut Draft) -> Result<()> {
    let file = syntax::parse(source)?;
    let mut graphs = file.iter().filter(|entry| entry.is("graph"));
    let graph = graphs.next().ok_or_else(|| source.error(0, say!("gml-no-graph")))?;
    if graphs.next().is_some() {
        draft.note_further_graphs();
    }
    let all = |key| graph.entries().iter().filter(move |entry| entry.is(key));
    draft.direct(is_set(graph, "directed"));

    let ends = all("edge").flat_map(|edge| ["source", "target"].map(|end| edge.get(end)?.id()));
    let has_groups = all("node").any(|node| is_set(node, "isGroup"));
    let ends = ends.flatten().map(|id| composed(&id).into_owned());
    let linked: HashSet<_> = if has_groups { ends.collect() } else { HashSet::new() };
    let mut groups = 0;
    for (position, node) in all("node").enumerate() {
        // A node that no edge refers to needs no id.
        let id = single(source, node, "id")?.or_else(|| node.get("label")).and_then(Entry::id);
        let id = id.unwrap_or_else(|| Cow::from(format!("#{}", position + 1)));
        // yEd's group is a box around processes, unless a link treats it as one of them.
        if is_set(node, "isGroup") && !linked.contains(&*composed(&id)) {
            groups += 1;
            continue;
        }
        let process = draft.declare(&id).map_err(|error| source.place(node.offset, error))?;
        draft.show(process, &appearance(node));
    }
    draft.note_skipped(groups, phrase!("graph-skipped-groups"));
    all("edge").try_for_each(|edge| link(source, edge, draft))
}

fn link(source: Source, edge: &Entry, draft: &mut Draft) -> Result<()> {
    let end = |key| {
        let missing = || source.error(edge.offset, say!("gml-missing-end", key));
        let end = single(source, edge, key)?.ok_or_else(missing)?;
        let id = end.id().ok_or_else(missing)?;
        draft.declared(&id).map_err(|error| source.place(end.offset, error))
    };
    let ends = [end("source")?, end("target")?];
    let attributes = edge.entries().iter().filter(|e| !e.is("source") && !e.is("target"));
    let weight = match draft.pick_weight(attributes.map(|entry| (entry.key, entry))) {
        Some(entry) => parse_weight(&entry.text().unwrap_or("[ … ]".into()))
            .map_err(|error| source.place(entry.offset, error))?,
        None => None,
    };
    draft.direct(is_set(edge, "directed"));
    draft.link(ends, weight).map_err(|error| source.place(edge.offset, error))
}

/// The entry with this key. A repeated key is an error, since it means that two nodes or two edges
/// have run together.
fn single<'e, 'a>(
    source: Source,
    owner: &'e Entry<'a>,
    key: &str,
) -> Result<Option<&'e Entry<'a>>> {
    let mut entries = owner.entries().iter().filter(|entry| entry.key == key);
    match (entries.next(), entries.next()) {
        (_, Some(second)) => {
            let message = say!("gml-repeated-key", owner = text::excerpt(owner.key), key);
            Err(source.error(second.offset, message))
        }
        (first, None) => Ok(first.or_else(|| owner.get(key))),
    }
}

fn is_set(owner: &Entry, key: &str) -> bool {
    matches!(owner.get(key).and_then(Entry::text).as_deref(), Some("1" | "true"))
}

fn appearance(node: &Entry) -> Appearance {
    let mut appearance = Appearance::default();
    for entry in node.entries() {
        entry.text().inspect(|value| appearance.set(entry.key, value));
    }
    let inner = |list, key| node.get(list)?.get(key)?.text();
    inner("LabelGraphics", "text").inspect(|text| appearance.caption(LabelSource::Drawn, text));
    for (axis, key) in ["x", "y"].into_iter().enumerate() {
        inner("graphics", key)
            .inspect(|value| appearance.coordinate(Coordinates::Canvas, axis, value));
    }
    appearance
}
