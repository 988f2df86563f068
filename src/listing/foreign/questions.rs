//! What a program is told of its process and of a step.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::greeting::Declarations;
use super::json::json;
use crate::listing::message::Message;
use crate::listing::run::Runnable;
use crate::listing::term::Call;
use crate::model::step::Step;
use crate::model::workload::Workload;
use crate::model::{Fault, Pid, Site};

pub(super) fn site(program: &Runnable, site: Site) -> Json {
    let (system, numbers) =
        (site.system, |all: &mut dyn Iterator<Item = Pid>| all.map(Pid::number).collect_vec());
    let mut names = json!({
        "me": site.me().number(), "n": site.n(), "id": site.id(), "initiator": site.is_initiator(),
        "neighbours": numbers(&mut site.neighbours()),
    });
    if program.is_anonymous {
        names
            .as_object_mut()
            .into_iter()
            .for_each(|names| names.retain(|name, _| name != "me" && name != "id"));
    }
    if system.successors().is_some() {
        names["successor"] = site.successor().number().into();
        names["predecessor"] = site.predecessor().number().into();
    }
    if system.given_tree().is_some() {
        names["tree_parent"] = site.tree_parent().map(Pid::number).into();
        names["tree_children"] = numbers(&mut site.tree_children()).into();
    }
    match system.workload {
        Workload::Proposals(_) => names["proposal"] = site.proposal().into(),
        Workload::Votes(_) => names["vote"] = site.vote().into(),
        _ => {}
    }
    let weights = site.neighbours().map(|neighbour| site.weight(neighbour));
    if weights.clone().any(|weight| weight != 1) {
        names["weights"] = weights.collect();
    }
    if program.tolerances.iter().any(|tolerance| tolerance.0 == Fault::Lose) {
        names["losses"] = site.losses().map_or(json!({ "$infinity": true }), Json::from);
    }
    if !program.constants.is_empty() {
        let constants = program.constants.iter().zip(program.constants_at(site));
        names["constants"] =
            constants.map(|(constant, value)| (constant.name.clone(), json(&value))).collect();
    }
    names
}

pub(super) fn step(
    program: &Runnable,
    said: &Declarations,
    site: Site,
    step: &Step<Message>,
) -> Json {
    let fields = |values: &[_]| Json::from_iter(values.iter().map(json));
    match *step {
        Step::Receive { from, ref message } => json!({
            "kind": "receive", "from": from.number(), "type": program.messages[message.kind as usize].name,
            "fields": fields(&message.fields),
        }),
        Step::Input(input) if let Some(term) = site.system.term(input) => {
            json!({ "kind": "input", "name": Call::of(&term).word, "fields": fields(&Call::of(&term).fields) })
        }
        Step::Input(input) => {
            let mut step = json!({ "kind": input.kind().word });
            input.value().into_iter().for_each(|value| step["value"] = value.into());
            input.address().into_iter().for_each(|(_, to)| step["to"] = to.number().into());
            step
        }
        Step::Start => json!({ "kind": "start" }),
        Step::Recover => json!({ "kind": "recover" }),
        Step::Timer(timer) => json!({ "kind": "timer", "name": site.system.timer_name(timer) }),
        Step::Suspect { other, .. } => json!({ "kind": "suspect", "process": other.number() }),
        Step::Trust(other) => json!({ "kind": "trust", "process": other.number() }),
        Step::Action(action) | Step::OptionalAction(action) => {
            json!({ "kind": "action", "name": said.actions().nth(action as usize - 1) })
        }
        _ => unreachable!("a program has no handler for a fault, a round or a quorum"),
    }
}

/// The step that `question` is about, as the beginning of a sentence.
pub(super) fn described(step: &Json, process: &str) -> String {
    let (word, name) =
        (|key: &str| step[key].as_str(), step["type"].as_str().or(step["name"].as_str()));
    let fields = step["fields"]
        .as_array()
        .filter(|all| !all.is_empty())
        .map(|all| format!("({})", all.iter().join(", ")));
    let subject =
        name.map(|name| format!(" {name}{}", fields.unwrap_or_default())).unwrap_or_default();
    let from = step.get("from").map(|from| format!(" from {from}")).unwrap_or_default();
    let step =
        format!("{}{}{from}", word("kind").unwrap_or_default(), crate::text::cut(&subject, 100));
    say!("program-at-step", step, process)
}
