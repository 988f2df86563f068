//! Random networks read back as they were written, and damaged files never cause a panic.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::network::Builder;

type Link = (String, String, String);

/// The file in each format. Nodes are declared in the order in which links mention them.
fn written(nodes: &[String], links: &[Link]) -> [(&'static str, String); 7] {
    let each_node = |write: fn(&str) -> String| nodes.iter().map(|n| write(n)).collect::<String>();
    let each_link = |write: fn(&Link) -> String| links.iter().map(write).collect::<String>();
    let graphml = [
        each_node(|n| format!("<node id='{n}'/>")),
        each_link(|(a, b, w)| {
            format!("<edge source='{a}' target='{b}'><data key='w'>{w}</data></edge>")
        }),
    ];
    let gml = [
        each_node(|n| format!("node [ id \"{n}\" ]\n")),
        each_link(|(a, b, w)| format!("edge [ source \"{a}\" target \"{b}\" weight {w} ]\n")),
    ];
    let json = [
        each_node(|n| format!(r#",{{"id":"{n}"}}"#)),
        each_link(|(a, b, w)| format!(r#",{{"source":"{a}","target":"{b}","weight":{w}}}"#)),
    ];
    let dot = each_link(|(a, b, w)| format!("\"{a}\" -- \"{b}\" [weight={w}]\n"));
    let csv = each_link(|(a, b, w)| format!("\"{a}\",\"{b}\",{w}\n"));
    let key = "<key id='w' attr.name='weight'/>";
    [
        ("f.graphml", format!("<graphml>{key}<graph>{}</graph></graphml>", graphml.concat())),
        ("f.gml", format!("graph [ {} ]", gml.concat())),
        ("f.json", format!(r#"{{"nodes":[{}],"links":[{}]}}"#, &json[0][1..], &json[1][1..])),
        ("f.dot", format!("graph {{ {dot} }}")),
        ("f.csv", format!("source,target,weight\n{csv}")),
        ("f.txt", each_link(|(a, b, w)| format!("\"{a}\" \"{b}\" {w}\n"))),
        ("f.edgelist", each_link(|(a, b, w)| format!("\"{a}\" \"{b}\" {{'weight': {w}}}\n"))),
    ]
}

/// Reads `bytes` to a network with processes, or to an error that names the file.
fn check_survives(name: &str, bytes: &[u8]) {
    match NetworkFile::new(name).parse(bytes) {
        Ok((network, ..)) => assert!(network.size() > 0),
        Err(error) => assert!(error.message().starts_with(&format!("{name}:")), "{error}"),
    }
}

#[test]
fn a_cut_file_is_refused_if_its_format_has_a_closing_mark() {
    for (number, (name, text)) in FIXTURES.into_iter().enumerate() {
        for length in 0..text.trim_end().len() {
            let cut = &text.as_bytes()[..length];
            check_survives(name, cut);
            check_survives("pipe", cut);
            assert!(
                number >= 4 || NetworkFile::new(name).parse(cut).is_err(),
                "{name} at {length}"
            );
        }
    }
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_random_network_reads_back_equal(
        written_links in vec(("[a-cé1-3]|x[ ,;]y", "[a-cé1-3]", "[1-9][0-9]?(\\.[0-9]{1,4})?"), 1..20),
    ) {
        let mut builder = Builder::default();
        for (a, b, weight) in &written_links {
            let (a, b) = (builder.process(a).unwrap(), builder.process(b).unwrap());
            builder.link(a, b, Some(weight.parse().unwrap())).unwrap();
        }
        let (expected, cleanup) = builder.finish("").unwrap();
        let names = |n: &Network| n.processes().map(|p| n.name(p).into_owned()).collect::<Vec<_>>();
        for (name, text) in written(&names(&expected), &written_links) {
            let read = NetworkFile::new(name).parse(text.as_bytes());
            let read = read.map(|(network, cleanup, _)| (names(&network), links(&network), cleanup));
            prop_assert_eq!(read, Ok((names(&expected), links(&expected), cleanup.clone())), "{}", text);
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused(
        edits in vec((any::<Index>(), 0..4usize, select(&b"\"'\\<>[]{}(),;:=#&-.0e \t\r\n\0\xc3"[..])), 1..6),
    ) {
        for (name, text) in FIXTURES {
            let mut bytes = text.as_bytes().to_vec();
            for (place, removed, byte) in &edits {
                let at = place.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + removed), [*byte]);
                check_survives(name, &bytes);
                check_survives("pipe", &bytes);
            }
        }
    }
}
