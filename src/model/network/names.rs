//! The names and labels that a file gives its processes.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexSet;

use crate::error::{Error, Result};
use crate::model::Pid;
use crate::model::name::composed;
use crate::text;

/// Names in order. A name is found in any Unicode form, but an exact match comes first.
#[derive(Clone, Debug, Default)]
pub(super) struct NameSet {
    written: IndexSet<String>,
    /// The names that are not in the form NFC, keyed by that form. Only schedules bring such names.
    by_composed: HashMap<String, Pid>,
}

impl NameSet {
    /// Adds `name`, unless it is there in exactly this spelling.
    pub(super) fn insert(&mut self, name: &str) -> Pid {
        let process = Pid::from_index(self.written.insert_full(name.to_owned()).0);
        if let Cow::Owned(composed) = composed(name) {
            self.by_composed.entry(composed).or_insert(process);
        }
        process
    }

    pub(super) fn get(&self, name: &str) -> Option<Pid> {
        let exact = |name: &str| self.written.get_index_of(name).map(Pid::from_index);
        exact(name).or_else(|| match composed(name) {
            Cow::Borrowed(name) => self.by_composed.get(name).copied(),
            Cow::Owned(name) => exact(&name).or_else(|| self.by_composed.get(&name).copied()),
        })
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &String> {
        self.written.iter()
    }

    pub(super) fn len(&self) -> usize {
        self.written.len()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Names {
    names: NameSet,
    labels: Vec<Option<String>>,
    /// The process that has each label, or `None` if several have it.
    by_label: HashMap<String, Option<Pid>>,
}

impl Names {
    pub(super) fn new(names: NameSet, labels: Vec<Option<String>>) -> Self {
        let mut by_label = HashMap::new();
        for (index, label) in labels.iter().enumerate() {
            if let Some(label) = label {
                let owner = by_label.entry(label.clone());
                owner.and_modify(|only| *only = None).or_insert(Some(Pid::from_index(index)));
            }
        }
        Self { names, labels, by_label }
    }

    pub(super) fn name(&self, process: Pid) -> &str {
        &self.names.written[process.index()]
    }

    pub(super) fn label(&self, process: Pid) -> Option<&str> {
        self.labels.get(process.index())?.as_deref()
    }

    fn lookup(&self, text: &str) -> Option<Pid> {
        self.names.get(text).or_else(|| *self.by_label.get(&*composed(text))?)
    }

    pub(super) fn find(&self, text: &str) -> Result<Pid> {
        self.lookup(text).ok_or_else(|| {
            let text = &*composed(text);
            if !self.by_label.contains_key(text) {
                let known = self.names.iter().chain(self.labels.iter().flatten());
                return Error::new(say!("network-unknown-process", name = text::excerpt(text)))
                    .suggesting(text, known);
            }
            let labelled = self.names.iter().zip(&self.labels);
            let names = labelled.filter(|(_, label)| label.as_deref() == Some(text));
            let names = text::list(names.map(|(name, _)| name), 8);
            Error::new(say!("network-shared-label", label = text::excerpt(text)))
                .with_help(say!("network-shared-label-help", names))
        })
    }

    /// The label if typing it finds this process, else the label with the name.
    pub(super) fn shown(&self, process: Pid) -> Cow<'_, str> {
        match self.label(process) {
            Some(label) if self.lookup(label) == Some(process) => label.into(),
            Some(label) => format!("{label} ({})", self.name(process)).into(),
            None => self.name(process).into(),
        }
    }
}
