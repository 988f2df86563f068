//! The judge against a search of every order, on random histories.

use rand::RngExt;
use serde_json::{Value as Json, json};

use super::attempt::Part;
use super::excerpt::is_refuted_nearby;
use super::{Judgement, Object, Recorded, judge, operations};
use crate::api::library::{self, Shelves};
use crate::listing::Sequential;
use crate::model::limits::{Limits, Watch};
use crate::model::random::Stream;
use crate::model::shortcut::Condition;

const OBJECTS: [&str; 3] = ["cas-register", "kv", "queue"];

/// The state after an operation, and its result if it has one. A register is a list of at most one value.
fn applied(state: &[Json], f: &str, value: &Json) -> (Vec<Json>, Option<Json>) {
    let held = state.first().cloned().unwrap_or_default();
    match f {
        "read" => (state.to_vec(), Some(held)),
        "get" => {
            (state.to_vec(), Some(state.iter().filter_map(Json::as_str).collect::<String>().into()))
        }
        "write" | "put" => (vec![value.clone()], None),
        "append" | "enqueue" => ([state, std::slice::from_ref(value)].concat(), None),
        "dequeue" => (state.get(1..).unwrap_or_default().to_vec(), Some(held)),
        _ if held == value[0] => (vec![value[1].clone()], Some(json!(true))),
        _ => (state.to_vec(), Some(json!(false))),
    }
}

fn has_order(state: &[Json], left: &[&Recorded]) -> bool {
    let Some(first_end) = left.iter().filter_map(|own| own.ends).min() else { return true };
    (0..left.len()).filter(|&next| left[next].begins < first_end).any(|next| {
        let (after, result) = applied(state, &left[next].f, &left[next].value);
        result.zip(left[next].reply.as_ref()).is_none_or(|(result, reply)| result == *reply)
            && has_order(&after, &[&left[..next], &left[next + 1..]].concat())
    })
}

/// Four clients of a true object, one of whose replies in eight is made up.
fn history(seed: u64) -> Vec<Recorded> {
    let (random, object) = (&mut Stream::Network.seeded(seed), seed as usize % 4 % 3);
    let (mut state, mut text, mut calls) = (Vec::new(), String::new(), 0);
    let mut open = vec![None::<(&str, Json, Option<Option<Json>>)>; 4];
    for _ in 0..40 {
        let (process, [a, b]) =
            (random.random_range(0..4), [(); 2].map(|()| random.random_range(1..=3)));
        let mut note = |kind, f, value: &Json| {
            text += &format!(
                "{}\n",
                json!({ "process": process, "type": kind, "f": f, "value": value })
            )
        };
        open[process] = match open[process].take() {
            None if calls == 9 => None,
            None => {
                let letter = json!(["a", "b", "c"][a - 1]);
                let (f, value) = match (object, random.random_range(0..5)) {
                    (0, 0 | 1) => ("read", Json::Null),
                    (0, 2 | 3) => ("write", json!(a)),
                    (0, _) => ("cas", json!([a, b])),
                    (1, 0 | 1) => ("get", Json::Null),
                    (1, 2) => ("put", letter),
                    (1, _) => ("append", letter),
                    (_, 0 | 1) => ("dequeue", Json::Null),
                    _ => ("enqueue", json!(a)),
                };
                calls += 1;
                note("invoke", f, &value);
                Some((f, value, None))
            }
            Some((f, value, _)) if random.random_ratio(1, 10) => {
                note("info", f, &value);
                None
            }
            Some((f, value, None)) => {
                let result;
                (state, result) = applied(&state, f, &value);
                Some((f, value, Some(result)))
            }
            Some((f, value, Some(result))) => {
                let made_up = |result: Json| match result {
                    Json::Bool(truth) => json!(!truth),
                    Json::String(_) => json!(["a", "ab", "ba"][a - 1]),
                    _ => json!(a),
                };
                note(
                    "ok",
                    f,
                    &result.map_or(value, |result| {
                        if random.random_ratio(1, 4) { made_up(result) } else { result }
                    }),
                );
                None
            }
        };
    }
    operations("random", &text).unwrap()
}

fn object(seed: u64) -> Object {
    match OBJECTS[seed as usize % 4 % 3] {
        "kv" => Object::store(),
        name => Object::of_listing(
            Sequential::new(name, library::problem(name).unwrap(), &Shelves::default(), &[])
                .unwrap(),
        ),
    }
}

fn judged(seed: u64, history: &[Recorded]) -> Judgement {
    judge(&mut object(seed), "random", history, &mut Watch::start(&Limits::default())).unwrap()
}

fn is_linearizable(history: &[Recorded]) -> bool {
    has_order(&[], &Vec::from_iter(history))
}

#[test]
fn the_verdict_is_that_of_a_search_of_every_order_and_the_excerpt_proves_it() {
    let mut violated = 0;
    for seed in 0..3000 {
        let history = history(seed);
        let judgement = judged(seed, &history);
        assert_eq!(
            matches!(judgement, Judgement::Linearizable),
            is_linearizable(&history),
            "history {seed}"
        );
        let Judgement::Violated(excerpt) = judgement else { continue };
        violated += 1;
        assert!(
            !is_linearizable(&Vec::from_iter(excerpt.operations.iter().map(|own| own.0.clone()))),
            "history {seed}"
        );
        // A reply that would make the whole history linearizable must be among those that are called possible.
        let failing = &excerpt.operations[excerpt.failing].0;
        let Some(possible) = excerpt.possible else {
            assert_eq!(failing.f, "get", "only appends can give too many to list");
            continue;
        };
        for reply in [
            json!(null),
            json!(1),
            json!(2),
            json!(3),
            json!(true),
            json!(false),
            json!("a"),
            json!("ab"),
            json!(""),
        ] {
            let mut mended = history.clone();
            mended.iter_mut().find(|own| own.begins == failing.begins).unwrap().reply =
                Some(reply.clone());
            assert!(
                !is_linearizable(&mended) || possible.contains(&reply),
                "history {seed}: {reply}"
            );
        }
        assert!(!possible.contains(failing.reply.as_ref().unwrap()), "history {seed}");
    }
    assert!((500..2500).contains(&violated), "{violated}");
}

#[test]
fn the_latest_operations_refute_only_a_history_that_has_no_order() {
    let mut refuted = 0;
    for seed in 0..3000 {
        let (history, mut object) = (history(seed), object(seed));
        let operations = history.iter().map(|own| object.operation(own, false).unwrap()).collect();
        let part = Part { recorded: history.iter().collect(), operations, takes_key: false };
        let watch = &mut Watch::start(&Limits::default());
        let mut replies = history.iter().filter_map(|own| own.ends);
        if replies.any(|time| is_refuted_nearby(&mut object, &part, time, 100_000, watch).unwrap())
        {
            refuted += 1;
            assert!(!is_linearizable(&history), "history {seed}");
        }
    }
    assert!(refuted > 100, "{refuted}");
}

#[test]
fn each_condition_of_the_search_is_needed() {
    for condition in [Condition::SpentNoMore, Condition::ReadInBetween, Condition::OnlyOverwrites] {
        let is_wrong = |seed| {
            let history = history(seed);
            matches!(judged(seed, &history), Judgement::Linearizable) != is_linearizable(&history)
        };
        assert!(condition.without(|| (0..20_000).any(is_wrong)), "{condition:?}");
    }
}
