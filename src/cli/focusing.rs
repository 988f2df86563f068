//! The options that make a long diagram shorter.

use clap::Args;

use crate::api::Algorithm;
use crate::draw::focus::{self, Focus};
use crate::error::Result;

#[derive(Args, Clone)]
pub(super) struct Focusing {
    /// In the diagram, show the changes of only these variables, such as term,log
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    show: Vec<String>,

    /// In the diagram, fold the steps of these messages or layers, such as Tick,rb
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    hide: Vec<String>,
}

impl Focusing {
    pub(super) fn is_given(&self) -> bool {
        !self.show.is_empty() || !self.hide.is_empty()
    }

    /// Fails on a name that `algorithm` does not have. The variables of one in Rust are not known beforehand.
    pub(super) fn focus(&self, algorithm: &Algorithm) -> Result<Focus> {
        let (definition, spec) = (&algorithm.definition, algorithm.spec());
        let variables = definition
            .listing
            .as_ref()
            .filter(|_| !algorithm.is_foreign())
            .map(|listing| Vec::from_iter(listing.variables()));
        let steps = definition
            .vocabulary
            .names()
            .iter()
            .chain(&spec.timer_names)
            .chain(spec.action_names.values());
        let of_layers = variables.iter().flatten().copied().filter(|name| name.contains('.'));
        let hidden = Vec::from_iter(steps.map(String::as_str).chain(of_layers));
        Ok(Focus {
            show: focus::names(&self.show, "variable", variables.as_deref())
                .map_err(|error| error.at("--show"))?,
            hide: focus::names(&self.hide, "message", Some(&hidden))
                .map_err(|error| error.at("--hide"))?,
        })
    }
}
