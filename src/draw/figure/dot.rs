//! The network and its outcome as DOT, with its places pinned. `--on` reads it back.

use itertools::Itertools;

use super::caption;
use super::colour::Colour;
use super::content::Content;
use super::font::NORMAL;
use super::timeline::{self, role_name};
use crate::text::printable;
use crate::trace::recording::Role;

pub(super) fn document(content: &Content, frame: usize) -> String {
    let recording = &content.recording;
    let heading =
        content.has_frames().then(|| caption::headings(content.run).nth(frame - 1)).flatten();
    let broken = caption::violations(recording).filter(|(frames, _)| frames.contains(&frame));
    let captions = [content.title()].into_iter().chain(heading).chain(broken.map(|v| v.1));
    // Names are tidied only if that keeps them distinct and trims no spaces from their ends.
    let names = || recording.processes.iter().map(|process| &process.name);
    let can_tidy = names().all(|name| name.trim() == name)
        && names().map(|name| content.displayable(name, usize::MAX)).all_unique();
    let id = |process: usize| {
        let name = &recording.processes[process].name;
        let name =
            if can_tidy { content.displayable(name, usize::MAX) } else { printable(name).into() };
        format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let mut lines = vec![
        "graph {".to_owned(),
        format!(
            "  graph [layout=neato, outputorder=edgesfirst, fontname=Helvetica, labelloc=t, label={}];",
            label(content, captions)
        ),
        "  node [fontname=Helvetica, fontsize=11, width=0.4, height=0.4, margin=0.03];".to_owned(),
        "  node [style=filled, fillcolor=white];".to_owned(),
        format!("  edge [fontname=Helvetica, fontsize=9, color=\"#{}\"];", Colour::Grey.hex()),
    ];

    let (roles, results) = (timeline::roles(recording), timeline::results(recording));
    let widest = (0..roles.len()).map(|p| content.name(p).chars().count()).max().unwrap_or(0);
    let room = 0.9 + 0.08 * widest as f64 + if content.options.show.is_empty() { 0.0 } else { 2.0 };
    let inches = room * (roles.len() as f64).sqrt() * 1.4;
    for (process, [x, y]) in content.places.iter().enumerate() {
        let role = *roles[process].get(frame);
        let initiator = recording.processes[process].is_initiator.then(|| say!("figure-initiator"));
        let notes = [role_name(role), (*results[process].get(frame)).to_owned()];
        let notes = content.id(process).into_iter().chain(initiator).chain(notes);
        let notes = label(content, notes.chain(content.variables.values(process, frame)));
        let name = content.displayable(&recording.processes[process].shown, 300);
        let name = label(content, NORMAL.wrap(&name, 100.0));
        let place = format!("pos=\"{:.2},{:.2}!\"", x * inches, (1.0 - y) * inches);
        let notes = if notes == "\"\"" { String::new() } else { format!(", xlabel={notes}") };
        lines.push(format!("  {} [label={name}, {place}{notes}{}];", id(process), look(role)));
    }

    let sorted = |[a, b]: [usize; 2]| [a.min(b), a.max(b)];
    let tree =
        timeline::tree(recording).into_iter().filter(|tree_link| tree_link.frames.contains(&frame));
    let mut tree = tree.into_group_map_by(|tree_link| sorted(tree_link.ends));
    let in_transit = recording.messages.iter().filter(|m| timeline::in_flight(m).contains(&frame));
    let mut in_transit = in_transit.into_group_map_by(|message| sorted([message.from, message.to]));
    let links = recording.links.iter().map(|link| (sorted(link.ends), link.weight.as_ref()));
    // A wrong algorithm may name a non-neighbour as parent, and a process may send to itself.
    let others =
        tree.keys().chain(in_transit.keys()).sorted().map(|&ends| (ends, None)).collect_vec();
    for (ends, weight) in links.chain(others).unique_by(|link| link.0) {
        let mut attributes = Vec::new();
        if let Some(tree_links) = tree.remove(&ends) {
            let points_to =
                |end: usize| tree_links.iter().any(|b| b.is_directed && b.ends[1] == end);
            let way = match ends.map(points_to) {
                [true, true] => "both",
                [true, false] => "back",
                [false, true] => "forward",
                [false, false] => "none",
            };
            attributes.push(format!("color=black, penwidth=2.2, dir={way}"));
        }
        attributes
            .extend(weight.map(|weight| format!("weight={}", label(content, [weight.clone()]))));
        let messages = in_transit.remove(&ends).unwrap_or_default().into_iter();
        let messages = messages.map(|m| {
            say!("figure-message-to", message = m.text, to = recording.processes[m.to].shown)
        });
        let words = weight.cloned().into_iter().chain(messages).collect_vec();
        attributes.extend((!words.is_empty()).then(|| format!("label={}", label(content, words))));
        let list = (!attributes.is_empty()).then(|| format!(" [{}]", attributes.join(", ")));
        lines.push(format!("  {} -- {}{};", id(ends[0]), id(ends[1]), list.unwrap_or_default()));
    }
    lines.join("\n") + "\n}\n"
}

/// `lines` as a quoted label, in which Graphviz will interpret no backslash and no entity.
fn label(content: &Content, lines: impl IntoIterator<Item = String>) -> String {
    let escaped = |line: String| escaped(&content.displayable(&line, 300));
    let mut lines = lines.into_iter().filter(|line| !line.is_empty()).take(20).map(escaped);
    format!("\"{}\"", lines.join("\\n"))
}

/// `words` for a quoted label.
pub(super) fn escaped(words: &str) -> String {
    words.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn look(role: Role) -> String {
    let (fill, outline) = match role {
        Role::Plain => return String::new(),
        Role::Waiting | Role::Crashed => return ", style=\"filled,dashed\"".to_owned(),
        Role::Inside | Role::Privileged | Role::Active => (Colour::Amber, ", penwidth=2.6"),
        Role::Liar => {
            return format!(", shape=hexagon, color=\"#{}\", penwidth=2.6", Colour::Red.hex());
        }
        Role::Leader => (Colour::Amber, ", peripheries=2"),
        Role::Informed
        | Role::Decided
        | Role::Recorded
        | Role::Done
        | Role::Committed
        | Role::Aborted => (Colour::Silver, ""),
    };
    format!(", fillcolor=\"#{}\"{outline}", fill.hex())
}
