//! Traces, and the clocks in them.

use jeton::{Algorithm, Channels, Run, VectorClock};
use serde_json::{Value, json};

#[cfg(feature = "cli")]
use crate::commands::Folder;
use crate::scripted::on;

pub fn lines(run: &Run) -> Vec<Value> {
    let mut trace = Vec::new();
    run.write_trace(&mut trace).unwrap();
    String::from_utf8(trace)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn lamports_worked_example_has_its_stamps() {
    let schedule = include_str!("../../examples/schedules/lamport-three.schedule").parse().unwrap();
    let run =
        Algorithm::named("lamport-mutex").unwrap().replay(&on("complete:3"), &schedule).unwrap();
    let lines = lines(&run);
    let steps = lines[1..].iter().filter(|line| line["kind"] != "start");
    let deeds: Vec<&str> = steps
        .map(|line| {
            line["sent"][0]["text"].as_str().or(line["announced"][0].as_str()).unwrap_or("-")
        })
        .collect();
    assert_eq!(
        deeds.join(" "),
        "Request(1) Request(1) Ack(2) Ack(2) Ack(2) - Ack(3) inside Release(4) - inside"
    );
    assert_eq!(lines[0]["unjudged"], json!(["served"]));
    insta::assert_snapshot!(format!("{:#}\n{:#}", lines[0], lines[5]));
}

#[test]
fn clocks_and_depth_agree_with_the_plain_closure_of_causes() {
    for seed in 0..10 {
        let scenario = on("complete:4").channels(Channels::Unordered).seed(seed);
        let run = Algorithm::named("carvalho-roucairol").unwrap().run(&scenario).unwrap();
        let events = lines(&run).split_off(1);
        let sent = |a: &Value, b: &Value| a["sent"].as_array().unwrap().contains(&b["received"]);
        let vector = |event: &Value| {
            serde_json::from_value::<VectorClock<String>>(event["vector"].clone()).unwrap()
        };
        // For each event: whether each earlier one precedes it, and its longest chain of messages.
        let mut pasts: Vec<(Vec<bool>, u64)> = Vec::new();
        for (b, later) in events.iter().enumerate() {
            let (mut past, mut depth, mut lamport) = (vec![false; b], 0, 0);
            for (a, earlier) in events[..b].iter().enumerate() {
                if earlier["process"] == later["process"] || sent(earlier, later) {
                    past.iter_mut().zip(&pasts[a].0).for_each(|(own, theirs)| *own |= theirs);
                    past[a] = true;
                    depth = depth.max(pasts[a].1 + u64::from(sent(earlier, later)));
                    lamport = lamport.max(earlier["lamport"].as_u64().unwrap());
                }
            }
            assert_eq!(later["lamport"], lamport + 1);
            for (earlier, &precedes) in events.iter().zip(&past) {
                assert_eq!(vector(earlier).happened_before(&vector(later)), precedes);
                assert_eq!(vector(earlier).is_concurrent_with(&vector(later)), !precedes);
            }
            pasts.push((past, depth));
        }
        assert_eq!(pasts.iter().map(|past| past.1).max(), Some(run.depth()));
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_log_is_the_same_in_both_languages() {
    let folder = Folder::with(&[]);
    let [english, french] = ["en", "fr"].map(|language| {
        folder.jeton(&format!("draw retransmitting-broadcast --lang {language} -o a.log"));
        folder.read("a.log")
    });
    assert!(english.contains(" set to "));
    assert_eq!(english, french);
}

#[cfg(feature = "cli")]
#[test]
fn the_files_of_a_french_listing_are_the_same_in_both_languages() {
    let opening = "algorithme a\nmessage Salut\nvar x = 0\ninvariant \"petit\": tous(p.x < 2 pour tout p dans processus)\n\
        sur démarrage:\n    choisir k dans {1, 2}\n    armer minuterie k\n\
        sur minuterie: envoyer Salut à voisins\nsur Salut: ";
    for handler in ["x := 2", "vérifier x = 1, \"trop tôt\"", "x := 1 / x"] {
        let folder = Folder::with(&[("a.jeton", &format!("{opening}{handler}\n"))]);
        for command in ["run", "check"] {
            let [english, french] = ["en", "fr"].map(|language| {
                let files = "--save a.schedule --trace a.trace";
                let printed = folder
                    .jeton(&format!("{command} a.jeton --on path:2 {files} --lang {language}"));
                assert_eq!(printed.code, 1, "{}", printed.stderr);
                (printed.stdout, ["a.schedule", "a.trace"].map(|file| folder.read(file)))
            });
            assert_ne!(english.0, french.0);
            assert_eq!(english.1, french.1, "{command}: {handler}");
        }
    }
}
