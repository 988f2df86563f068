//! `jeton network`: facts about a network.

use clap::Args;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::arguments::{Reading, count};
use super::{Status, output};
use crate::draw::style::{STRONG, paint};
use crate::draw::table;
use crate::error::Result;
use crate::format::Loaded;
use crate::model::network::{Quantity, Shape};
use crate::model::{self, Pid};
use crate::report;
use crate::text::{self, grouped};
use crate::trace::FORMAT;

const EXAMPLES: &str = "\
Examples:
  jeton network torus:4x4
  jeton network 1-2,2-3,2-4 --json
  jeton network backbone.graphml --largest-component
  jeton network flights.csv --columns origin,destination --weight miles";

/// Up to this many processes, each is listed with its neighbours.
const MAX_LISTED: usize = 50;

/// Show facts about a network
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Network {
    /// A generator such as ring:5, links such as 1-2,2-3, or a file: GraphML, GML, DOT, JSON,
    /// edge list or CSV
    network: String,

    /// Seeds tree:N and random:N:M
    #[arg(long, value_name = "N", default_value = "0", value_parser = count)]
    seed: u64,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: Reading,
}

impl Network {
    pub(super) fn execute(&self) -> Result<Status> {
        let loaded = self.reading.load(&self.network, self.seed)?;
        let connected = ConnectedFacts::of(&loaded.network);
        if self.json {
            output::aside(&report::notes(loaded.note.as_slice()));
            output::json(&facts(&loaded, connected))?;
        } else {
            output::text(&report(&loaded, connected))?;
        }
        Ok(Status::Holds)
    }
}

/// The facts that only a connected network has. Distances are from its first process.
struct ConnectedFacts {
    shapes: Vec<&'static str>,
    eccentricity: u32,
    hop_sum: u64,
    /// With weights: the sum of distances, and the weight of a minimum spanning tree.
    weighted: Option<(f64, Quantity)>,
}

impl ConnectedFacts {
    fn of(network: &model::Network) -> Option<Self> {
        network.check_connected().ok()?;
        let shapes = [Shape::Complete, Shape::Ring, Shape::Tree];
        let shapes = shapes.into_iter().filter(|&shape| network.lacks(shape).is_none());
        let hops = network.hops(Pid::FIRST);
        let weighted = network.is_weighted().then(|| {
            let sum: u128 = network.distances(Pid::FIRST).into_iter().map(u128::from).sum();
            let unit = 10f64.powi(network.quantity(0).decimals as i32);
            (sum as f64 / unit, network.quantity(network.minimum_tree_weight()))
        });
        Some(Self {
            shapes: shapes.map(Shape::word).collect(),
            eccentricity: hops.iter().copied().max()?,
            hop_sum: hops.into_iter().map(u64::from).sum(),
            weighted,
        })
    }
}

fn facts(Loaded { network, cleanup, note }: &Loaded, connected: Option<ConnectedFacts>) -> Json {
    let mut facts = json!({
        "format": FORMAT,
        "nodes": network.size(),
        "edges": network.link_count(),
        "components": network.component_sizes().len(),
        "component_sizes": network.component_sizes(),
        "edge_records": cleanup.records,
        "self_loop_records": cleanup.self_loops,
        "first_node": network.name(Pid::FIRST),
        "notes": note.as_slice(),
    });
    if let Some(connected) = connected {
        facts["shapes"] = connected.shapes.into();
        facts["eccentricity"] = connected.eccentricity.into();
        facts["bfs_depth_sum"] = connected.hop_sum.into();
        if let Some((distance_sum, tree_weight)) = connected.weighted {
            facts["distance_sum"] = distance_sum.into();
            facts["mst_weight"] = json!(tree_weight);
        }
    }
    facts
}

fn report(Loaded { network, note, .. }: &Loaded, connected: Option<ConnectedFacts>) -> String {
    let degrees = || network.processes().map(|process| network.neighbours(process).len());
    let (least, most) = (degrees().min().unwrap_or(0), degrees().max().unwrap_or(0));
    let mean = network.channel_count() as f64 / network.size() as f64;
    let degree = if least == most {
        say!("network-fact-same-degree", n = most)
    } else {
        say!("network-fact-degrees", least, most, mean = grouped(format!("{mean:.1}")))
    };
    let mut rows = vec![
        [say!("network-row-processes"), grouped(network.size())],
        [say!("network-row-links"), grouped(network.link_count())],
        [say!("network-row-neighbours"), degree],
    ];
    let (components, sizes) = (say!("network-row-components"), network.component_sizes());
    match connected {
        None => {
            let (n, sizes) = (sizes.len(), text::list(sizes, 20));
            rows.push([components, say!("network-fact-components", n, sizes)]);
        }
        Some(ConnectedFacts { shapes, eccentricity, weighted, .. }) => {
            rows.push([components, "1".to_owned()]);
            if !shapes.is_empty() {
                let mut shapes = shapes.iter().map(|shape| say!("network-fact-shape", shape));
                rows.push([say!("network-row-shape"), shapes.join(", ")]);
            }
            let first =
                say!("network-fact-first", process = network.shown(Pid::FIRST), n = eccentricity);
            rows.push([say!("network-row-first"), first]);
            if let Some((_, weight)) = weighted {
                rows.push([say!("network-row-tree"), say!("network-fact-tree", weight)]);
            }
        }
    }

    let mut report =
        format!("{}\n", paint(STRONG, text::printable(&text::excerpt(network.title()))));
    report += &report::notes(note.as_slice());
    report += &table::aligned(rows);
    if network.size() <= MAX_LISTED {
        report += &format!("\n{}\n", paint(STRONG, say!("network-neighbours-title")));
        report += &table::aligned(network.processes().map(|process| neighbours(network, process)));
    }
    report
}

fn neighbours(network: &model::Network, process: Pid) -> [String; 2] {
    let neighbour = |(neighbour, weight)| match network.is_weighted() {
        true => format!("{} ({})", network.shown(neighbour), network.quantity(weight)),
        false => network.shown(neighbour),
    };
    let neighbours: Vec<String> = network.weighted_neighbours(process).map(neighbour).collect();
    [network.shown(process), neighbours.join(", ")]
}
