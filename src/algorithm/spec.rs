//! What an algorithm declares: its problem, its assumptions and its cost.

use std::sync::Arc;

use super::Cost;
use crate::error::{Error, Result};
use crate::model::network::Shape;
use crate::model::options::words;
use crate::model::{Channels, Scenario, System};
use crate::problem::{Problem, Task};
use crate::text;

/// Something that an algorithm relies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// Every two processes are neighbours. Other networks are refused.
    Complete,
    /// The network is a ring. Other networks are refused.
    Ring,
    /// The network is a tree. Other networks are refused.
    Tree,
    /// Channels keep order. Unordered ones are allowed, with a note, to show what breaks.
    Fifo,
}

words!(
    Assumption,
    "assumption",
    Complete = "complete",
    Ring = "ring",
    Tree = "tree",
    Fifo = "fifo"
);

impl Assumption {
    /// The shape, its name in a sentence, and a small network that has it.
    fn shape(self) -> Option<(Shape, &'static str, &'static str)> {
        match self {
            Self::Complete => Some((Shape::Complete, "a complete network", "complete:3")),
            Self::Ring => Some((Shape::Ring, "a ring", "ring:5")),
            Self::Tree => Some((Shape::Tree, "a tree", "1-2,1-3,2-4,2-5")),
            Self::Fifo => None,
        }
    }
}

/// What an algorithm declares about itself.
///
/// ```
/// use jeton::{Assumption, Cost, Problem, Spec};
/// let spec = Spec::new("lap", Problem::Broadcast)
///     .idea("One lap of a ring.")
///     .assumes(Assumption::Ring)
///     .announces_done()
///     .costs(Cost::exactly("n"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Spec {
    pub(crate) name: String,
    pub(crate) aliases: Vec<String>,
    pub(crate) problem: Problem,
    pub(crate) idea: String,
    pub(crate) assumptions: Vec<Assumption>,
    pub(crate) promises_done: bool,
    must_end: bool,
    /// The header lines by which a schedule finds the algorithm again.
    pub(crate) origin: Vec<(&'static str, String)>,
    pub(crate) cost: Option<Cost>,
    special_cost: fn(&System) -> Option<Cost>,
}

impl Spec {
    /// An algorithm called `name` that solves `problem`, on any network and any channels.
    pub fn new(name: &str, problem: Problem) -> Self {
        Self {
            name: name.to_owned(),
            aliases: Vec::new(),
            problem,
            idea: String::new(),
            assumptions: Vec::new(),
            promises_done: false,
            must_end: problem != Problem::None,
            origin: vec![("algorithm", name.to_owned())],
            cost: None,
            special_cost: |_| None,
        }
    }

    /// How it works, in a sentence.
    pub fn idea(self, idea: &str) -> Self {
        Self { idea: idea.to_owned(), ..self }
    }

    /// Adds an assumption.
    pub fn assumes(mut self, assumption: Assumption) -> Self {
        self.assumptions.push(assumption);
        self
    }

    /// It announces `Done`, so a run in which that never comes is a violation.
    pub fn announces_done(self) -> Self {
        Self { promises_done: true, ..self }
    }

    /// Every fair run must end. Any problem but [`Problem::None`] demands this anyway.
    pub fn terminates(self) -> Self {
        Self { must_end: true, ..self }
    }

    /// Its messages, which reports print beside those of the run.
    pub fn costs(self, cost: Cost) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// A formula that replaces the general one on the systems for which it is given.
    pub(crate) fn costs_in_special_cases(self, special_cost: fn(&System) -> Option<Cost>) -> Self {
        Self { special_cost, ..self }
    }

    pub(crate) fn also_called(mut self, alias: &str) -> Self {
        self.aliases.push(alias.to_owned());
        self
    }

    pub(crate) fn cost_on(&self, system: &System) -> Option<Cost> {
        (self.special_cost)(system).or_else(|| self.cost.clone())
    }

    /// A small network that suits the algorithm.
    pub(crate) fn default_network(&self) -> &'static str {
        let mut shapes = self.assumptions.iter().filter_map(|assumption| assumption.shape());
        shapes.next().map_or("grid:2x3", |(.., example)| example)
    }

    /// Poses the algorithm's problem in `scenario`, unless the two do not fit.
    pub(crate) fn task(&self, scenario: &Scenario) -> Result<Task> {
        let system = System::new(scenario, self.problem.needs())?;
        for (shape, needed, example) in self.assumptions.iter().filter_map(|a| a.shape()) {
            if let Some(lack) = system.network.lacks(shape) {
                let (name, title) = (&self.name, text::excerpt(system.network.title()));
                let message = format!("{name} needs {needed}, and {title} is not one: {lack}");
                return Err(Error::new(message).with_help(format!("try --on {example}")));
            }
        }
        let initiators = system.initiators.len();
        if self.problem.needs().one_initiator && initiators > 1 {
            let message =
                format!("the problem `{}` has one initiator, not {initiators}", self.problem);
            return Err(Error::new(message).with_help("name just one after --initiators"));
        }
        Ok(Task {
            problem: self.problem,
            system: Arc::new(system),
            promises_done: self.promises_done,
            must_end: self.must_end,
        })
    }

    /// What a reader should know about running the algorithm on `system`.
    pub(crate) fn notes(&self, system: &System) -> Vec<String> {
        let dropped =
            self.assumptions.contains(&Assumption::Fifo) && system.channels != Channels::Fifo;
        let note =
            format!("{} assumes FIFO channels, and these are {}", self.name, system.channels);
        let network = &system.network;
        let weights = match network.quantity(1) {
            _ if self.problem != Problem::ShortestPathTree
                || network.recipe().is_some() && !network.is_weighted() =>
            {
                None
            }
            _ if !network.is_weighted() => Some(
                "every link weighs 1; in a file, --weight names the attribute to use".to_owned(),
            ),
            unit => (unit.decimals > 0)
                .then(|| format!("messages and variables count weights in units of {unit}")),
        };
        let little = (self.problem == Problem::None)
            .then(|| "no problem is named, so only the properties below are judged".to_owned());
        dropped.then_some(note).into_iter().chain(weights).chain(little).collect()
    }
}
