//! Joins a program to the listing that is its header.

use std::sync::Arc;

use itertools::Itertools;

use super::greeting::Greeting;
use super::handlers::Handlers;
use super::json::Texts;
use crate::error::{Error, Result};
use crate::listing::Compiled;
use crate::listing::program::Route;
use crate::text;

impl Compiled {
    /// Makes the program of `greeting` the handlers of this listing, which is its header.
    pub(crate) fn hand_over(&mut self, greeting: &Arc<Greeting>) -> Result<()> {
        let (program, said) =
            (Arc::get_mut(&mut self.program).expect("nothing runs it yet"), &greeting.declarations);
        if program.handlers().next().is_some()
            || !self.layers.is_empty()
            || !program.roles.is_empty()
            || program.has_shared()
        {
            return Err(Error::new(say!("program-header-has-code"))
                .with_help(say!("program-header-has-code-help")));
        } else if program.is_lockstep() {
            return Err(
                Error::new(say!("program-in-lockstep")).with_help(say!("program-in-lockstep-help"))
            );
        } else if let Some(name) = said.actions().duplicates().next() {
            return Err(Error::new(say!("program-repeated-action", name)));
        }
        let kinds = Vec::from_iter(
            program
                .messages
                .iter()
                .filter(|kind| kind.route == Route::Channel)
                .map(|kind| &kind.name),
        );
        if let Some(unknown) = said.guarded.iter().find(|name| !kinds.contains(name)) {
            let message = say!("program-unknown-guarded", name = text::excerpt(unknown));
            return Err(Error::new(message).suggesting(unknown, kinds).at("guarded"));
        }
        let problem = self.problem.declared().map(|declared| &declared.program.announcements);
        let arities =
            problem.into_iter().flatten().map(|port| port.handler.parameters.len()).collect();
        let (texts, kinds) =
            (Texts::new(&program.symbols), self.spec.problem.descriptor().announcements);
        program.foreign =
            Some(Box::new(Handlers { greeting: greeting.clone(), texts, kinds, arities }));
        // Nothing is known of what the program reads or stores.
        (program.program.reads_id, program.liveness, program.layout, self.symmetry) =
            (true, Default::default(), Default::default(), None);
        let spec = &mut self.spec;
        spec.action_names = (1..).zip(said.actions().cloned()).collect();
        spec.optional_actions =
            spec.action_names.keys().copied().skip(said.actions.len()).collect();
        (spec.recovers, spec.promises_done) = (said.recovers, said.announces_done);
        spec.features.iter_mut().for_each(|features| features.starts = true);
        Ok(())
    }
}
