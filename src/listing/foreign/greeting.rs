//! A program's first answer, which has the declarations of a listing and says what else the program does.

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::exec::Program;

const QUESTION: &str = r#"{"protocol":1}"#;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Declarations {
    header: String,
    #[serde(default)]
    pub(super) stable: Vec<String>,
    #[serde(default)]
    pub(super) actions: Vec<String>,
    #[serde(default)]
    optional_actions: Vec<String>,
    /// The types of message that the program may decline.
    #[serde(default)]
    pub(super) guarded: Vec<String>,
    #[serde(default)]
    pub(super) recovers: bool,
    #[serde(default)]
    pub(super) announces_done: bool,
}

impl Declarations {
    /// The actions, in the order of their numbers.
    pub(super) fn actions(&self) -> impl Iterator<Item = &String> {
        self.actions.iter().chain(&self.optional_actions)
    }
}

#[derive(Debug)]
pub(crate) struct Greeting {
    pub(super) program: Program,
    pub(super) declarations: Declarations,
}

impl Greeting {
    pub(crate) fn of(program: Program) -> Result<Self> {
        let declarations = program.ask(QUESTION).and_then(|answer| {
            Declarations::deserialize(&*answer).map_err(|cause| say!("program-wrong-answer", cause))
        });
        let declarations = declarations
            .map_err(|did| program.blame(&say!("program-at-header"), QUESTION, &did))?;
        Ok(Self { program, declarations })
    }

    /// Its lines lose their indentation, since a program often has them in an indented string.
    pub(crate) fn header(&self) -> String {
        let lines = || self.declarations.header.lines().skip_while(|line| line.trim().is_empty());
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let least =
            lines().skip(1).filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
        lines().map(|line| format!("{}\n", &line[least.min(indent(line))..])).collect()
    }

    pub(crate) fn fault(&self) -> Option<&Error> {
        self.program.fault()
    }
}
