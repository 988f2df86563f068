//! Resolves a listing's own properties.

use super::{Resolver, Within};
use crate::listing::keywords::Key;
use crate::listing::program::OwnProperty;
use crate::listing::syntax::{Expression, Name, Unit};
use crate::model::wording::Wording;
use crate::problem::{Class, Moment, Property};

impl<'a> Resolver<'a> {
    /// Adds a property that is declared with the keyword `key`.
    pub(super) fn property(&mut self, key: Key, name: &Name, test: &'a Expression) {
        self.within = Within::Property;
        let (properties, shown) =
            (&self.resolved.program.properties, format!("{}{}", self.scope().prefix, name.text));
        let is_own = self.tree.unit == Unit::Algorithm && self.scope().layer.is_none();
        let keyword = self.spell(key);
        let description = Wording::in_both(|| match is_own {
            true => say!("property-at-line", keyword, line = self.sources.line(name.span)),
            false => say!("property-of-unit", keyword, unit = self.tree.name),
        });
        if name.text.is_empty() || properties.iter().any(|own| own.property.name == shown) {
            self.wrong(name.span, say!("property-name-taken"), say!("property-name-taken-help"));
        }
        let moment = match key {
            "invariant" | "reachable" | "chance" => Moment::Always,
            "finally" => Moment::Finally,
            "whenever" => Moment::InResponse,
            _ => Moment::Eventually,
        };
        let property = OwnProperty {
            property: Property {
                name: shown.into(),
                description,
                class: if moment == Moment::Always { Class::Safety } else { Class::Liveness },
            },
            moment,
            trigger: None,
            test: self.function(test),
            process: None,
            is_reachable: matches!(key, "reachable" | "chance"),
            is_chance: key == "chance",
            variables: Default::default(),
            messages: Default::default(),
            shared: Default::default(),
            is_about_one: false,
            is_of_layer: self.scope().layer.is_some(),
        };
        self.resolved.program.properties.push(property);
    }

    pub(super) fn response(
        &mut self,
        name: &Name,
        process: Option<&'a Name>,
        trigger: &'a Expression,
        answer: &'a Expression,
    ) {
        self.within = Within::Property;
        let process = process.map(|process| self.bind(process, 0));
        let trigger = self.function(trigger);
        self.property("whenever", name, answer);
        if let Some(property) = self.resolved.program.properties.last_mut() {
            (property.trigger, property.process) = (Some(trigger), process);
        }
    }
}
