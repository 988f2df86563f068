//! A process whose handlers are one closure, for the many tiny algorithms that tests need.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use jeton::{Algorithm, Context, Input, Pid, Problem, Process, Scenario, Site, Spec};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Message {
    Ping,
    Pong,
    Number(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum On {
    Start,
    Request,
    Release,
    Message(Pid, Message),
    Action(u32),
    Timer,
}

pub type Cx<'a> = Context<'a, Message>;
type Handler = dyn Fn(On, &mut u32, &mut Cx) + Send + Sync;
type Guard = dyn Fn(On, u32, &Site) -> bool + Send + Sync;

#[derive(Clone, Serialize)]
struct Scripted {
    state: u32,
    #[serde(skip)]
    code: (Arc<Handler>, Arc<Guard>),
}

impl PartialEq for Scripted {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for Scripted {}

impl Hash for Scripted {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.state.hash(hasher);
    }
}

impl std::fmt::Debug for Scripted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.state.fmt(f)
    }
}

impl Process for Scripted {
    type Message = Message;

    fn on_start(&mut self, cx: &mut Cx) {
        self.code.0(On::Start, &mut self.state, cx);
    }

    fn on_input(&mut self, input: Input, cx: &mut Cx) {
        let on = if input == Input::Request { On::Request } else { On::Release };
        self.code.0(on, &mut self.state, cx);
    }

    fn on_message(&mut self, from: Pid, message: Message, cx: &mut Cx) {
        self.code.0(On::Message(from, message), &mut self.state, cx);
    }

    fn on_action(&mut self, action: u32, cx: &mut Cx) {
        self.code.0(On::Action(action), &mut self.state, cx);
    }

    fn on_timer(&mut self, cx: &mut Cx) {
        self.code.0(On::Timer, &mut self.state, cx);
    }

    fn accepts(&self, from: Pid, message: &Message, site: &Site) -> bool {
        self.code.1(On::Message(from, *message), self.state, site)
    }

    fn actions(&self, site: &Site) -> Vec<u32> {
        (1..=2).filter(|&action| self.code.1(On::Action(action), self.state, site)).collect()
    }
}

/// An algorithm with one variable, that accepts every message and has no action.
pub fn scripted(
    problem: Problem,
    handler: impl Fn(On, &mut u32, &mut Cx) + Send + Sync + 'static,
) -> Algorithm {
    guarded(
        Spec::new("scripted", problem).terminates(),
        |on, _, _| matches!(on, On::Message(..)),
        handler,
    )
}

/// The same, but it has promised `done`.
pub fn with_done(
    problem: Problem,
    handler: impl Fn(On, &mut u32, &mut Cx) + Send + Sync + 'static,
) -> Algorithm {
    let spec = Spec::new("scripted", problem).announces_done();
    guarded(spec, |on, _, _| matches!(on, On::Message(..)), handler)
}

/// `guard` says which messages are accepted, and which of actions 1 and 2 are possible.
pub fn guarded(
    spec: Spec,
    guard: impl Fn(On, u32, &Site) -> bool + Send + Sync + 'static,
    handler: impl Fn(On, &mut u32, &mut Cx) + Send + Sync + 'static,
) -> Algorithm {
    let process = Scripted { state: 0, code: (Arc::new(handler), Arc::new(guard)) };
    Algorithm::new(spec, move |_| process.clone())
}

pub fn on(network: &str) -> Scenario {
    Scenario::new(network.parse().unwrap())
}

pub fn pid(number: u32) -> Pid {
    Pid::new(number)
}
