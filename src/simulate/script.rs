//! The choices that a line of a schedule gives.

use super::{Ending, Stop};
use crate::error::Error;
use crate::model::System;
use crate::model::choice::{Chooser, Options};
use crate::text;
use crate::trace::schedule::squeezed;

/// Picks the choices that a line gives, and then always the first option.
pub(super) struct Script<'a> {
    system: &'a System,
    choices: std::slice::Iter<'a, &'a str>,
    error: Option<Error>,
}

impl<'a> Script<'a> {
    pub(super) fn new(system: &'a System, choices: &'a [&'a str]) -> Self {
        Self { system, choices: choices.iter(), error: None }
    }

    /// The result of the step, unless the line's choices did not fit it.
    pub(super) fn finish(mut self, result: Result<(), Ending>) -> Result<(), Stop> {
        self.error.map_or(Ok(()), Err)?;
        result?;
        match self.choices.next() {
            Some(spare) => {
                Err(Error::new(say!("replay-spare-choice", choice = text::excerpt(spare))).into())
            }
            None => Ok(()),
        }
    }
}

impl Chooser for Script<'_> {
    fn pick(&mut self, options: &dyn Options) -> usize {
        let Some(&choice) = self.choices.next() else { return 0 };
        let texts =
            || options.values().map(|value| value.text(&|process| self.system.word(process)));
        let squeezed = |text: &str| squeezed(text, &self.system.network);
        let wanted = squeezed(choice);
        texts().position(|text| squeezed(&text) == wanted).unwrap_or_else(|| {
            let error = Error::new(say!("replay-no-such-choice", choice = text::excerpt(choice)));
            self.error.get_or_insert(
                error.with_help(say!(
                    "replay-no-such-choice-help",
                    options = text::list(texts(), 12)
                )),
            );
            0
        })
    }
}
