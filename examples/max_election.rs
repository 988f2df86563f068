//! An algorithm of your own, with all of Jeton's commands.
//!
//! Election on a tree: the leaves send their ids inwards, each process forwards the largest
//! once all its neighbours but one have spoken, and the two that meet spread the result.
//!
//!     cargo run --example max_election -- run max-election --on 1-2,2-3,2-4 --ids random

use std::process::ExitCode;

use jeton::{
    Algorithm, Announcement, Assumption, Context, Cost, Pid, PidSet, Problem, Process, Spec,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct MaxElection {
    largest: u64,
    /// The neighbours that have not spoken yet.
    silent: PidSet,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Message {
    Largest(u64),
}

impl Process for MaxElection {
    type Message = Message;

    fn on_start(&mut self, cx: &mut Context<Message>) {
        self.speak(cx.me(), cx);
    }

    fn on_message(&mut self, from: Pid, Message::Largest(id): Message, cx: &mut Context<Message>) {
        self.largest = self.largest.max(id);
        self.silent.remove(from);
        self.speak(from, cx);
    }
}

impl MaxElection {
    fn speak(&self, heard: Pid, cx: &mut Context<Message>) {
        match self.silent.len() {
            1 => cx.send_all(&self.silent, Message::Largest(self.largest)),
            0 => {
                cx.announce(Announcement::Leader(self.largest));
                cx.send_all(cx.neighbours_except(heard), Message::Largest(self.largest));
            }
            _ => {}
        }
    }
}

fn max_election() -> Algorithm {
    let spec = Spec::new("max-election", Problem::Election)
        .idea("The largest id travels in from the leaves of a tree, and out again.")
        .assumes(Assumption::Tree)
        .costs(Cost::exactly("2(n - 1)"));
    Algorithm::new(spec, |init| MaxElection {
        largest: init.id(),
        silent: init.neighbours().collect(),
    })
}

fn main() -> ExitCode {
    jeton::main([max_election()])
}

#[test]
fn elects_a_leader_on_every_small_tree_whatever_the_ids() -> Result<(), jeton::Error> {
    let scenario = jeton::Scenario::new("path:2".parse()?);
    let search = jeton::Search::new().all_trees(5).all_ids();
    max_election().check_with(&scenario, &search)?.assert_holds();
    Ok(())
}
