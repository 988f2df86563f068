//! Algorithms written as pseudo-code.

use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::algorithm::Source;
use super::catalogue::{Entry, PROBLEMS};
use super::library::{self, Shelves};
use super::{Algorithm, engines};
use crate::check::plan::definition::Definition;
use crate::error::{Error, Result};
use crate::listing::{self, Compiled};
use crate::model::role::Role;
use crate::model::wording::Wording;
use crate::text::{self, Language};

const FORMAT: u32 = 1;

/// In a schedule, the name of a program's algorithm has this before it. No command is kept there.
pub(crate) const PROGRAM: &str = "program:";

/// An algorithm in pseudo-code, English or French, on its way to become an [`Algorithm`].
///
/// ```
/// use jeton::{Listing, Scenario};
/// let text = "
/// algorithm shout
/// solves broadcast
/// message Info
/// on start: send Info to neighbours
/// on Info: announce informed
/// ";
/// let shout = Listing::new(text).compile()?;
/// shout.check(&Scenario::new("star:4".parse()?))?.assert_holds();
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `compile` is called"]
pub struct Listing {
    source: Source,
}

impl Listing {
    /// The listing with this text, of at most 256 KiB.
    pub fn new(text: &str) -> Self {
        Self { source: Source { text: text.to_owned(), ..Source::default() } }
    }

    /// The listing in this file. Its problem and its layers may be in files beside it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        Ok(Self::named(&path.display().to_string(), &library::text(path)?).beside(path))
    }

    /// Looks for its problem and its layers in the folder of the file at `path`, which need not exist.
    pub fn beside(self, path: impl AsRef<Path>) -> Self {
        Self { source: Source { on_disk: Some(path.as_ref().to_owned()), ..self.source } }
    }

    /// The listing that was read from `path`.
    pub(crate) fn named(path: &str, text: &str) -> Self {
        Self { source: Source { path: Some(path.to_owned()), ..Self::new(text).source } }
    }

    /// The header of a `program`, which takes the steps.
    #[cfg(feature = "cli")]
    pub(crate) fn of_program(program: crate::exec::Program) -> Result<Self> {
        let greeting = Arc::new(listing::Greeting::of(program)?);
        let header = Self::named("header", &greeting.header()).beside("header");
        Ok(Self { source: Source { program: Some(greeting), ..header.source } })
    }

    /// The language of its keywords.
    pub(crate) fn language(&self) -> Language {
        listing::language_of(&self.source.text)
    }

    /// Gives a constant another value, written as the listing would write it.
    pub fn set(mut self, constant: &str, value: &str) -> Self {
        self.source.settings.push((constant.to_owned(), value.to_owned()));
        self
    }

    /// The name and the value in what `--set` is given.
    pub(crate) fn setting(written: &str) -> Result<(&str, &str)> {
        match written.split_once('=') {
            Some((name, value)) => Ok((name.trim(), value)),
            None => {
                Err(Error::new(say!("setting-without-value", setting = text::excerpt(written)))
                    .with_help(say!("write-it-like", code = "--set K=5")))
            }
        }
    }

    /// Imposes the problem, the assumptions and the `done` of `model`, whatever the listing says. If
    /// `model` is a listing, its properties are added, and this listing must declare what they read.
    pub fn like(self, model: &Algorithm) -> Self {
        Self {
            source: Source {
                model: Some(Arc::new(AssertUnwindSafe(model.clone()))),
                ..self.source
            },
        }
    }

    /// The algorithm. An error prints every diagnostic, each with its place and a marked excerpt.
    pub fn compile(&self) -> Result<Algorithm, Error> {
        self.source.compile()
    }
}

impl Source {
    pub(super) fn compile(&self) -> Result<Algorithm> {
        let file = self.path.as_deref().unwrap_or("listing");
        check_format(&self.text).map_err(|error| error.at(file))?;
        let model = self.model.as_ref().map(|model| model.with_shared_constants(&self.settings));
        let model = model.transpose()?;
        // A submission must not bring its own layers from its folder.
        let home = model.as_ref().map_or(Some(self), |model| model.source.as_deref());
        let mut shelves = Shelves::beside(home.and_then(|home| home.on_disk.as_deref()));
        shelves.model = model.as_ref().and_then(|model| model.source.as_ref()?.path.clone());
        let (files, model) = model.map(|model| (model.files, model.definition)).unzip();
        let imposed = model.as_ref().map(|model| (&model.spec, model.listing.as_deref()));
        #[cfg(feature = "cli")]
        let is_header = self.program.is_some();
        #[cfg(not(feature = "cli"))]
        let is_header = false;
        let mut compiled =
            Compiled::new((file, &self.text, is_header), &shelves, &self.settings, imposed)?;
        #[cfg(feature = "cli")]
        self.program.iter().try_for_each(|program| compiled.hand_over(program))?;
        let files = files.into_iter().flatten().chain(shelves.read.take()).unique().collect();
        let hidden = shelves.hidden.take().into_iter().unique();
        compiled.notes.extend(hidden.map(|path| {
            Wording::in_both(|| say!("file-hidden-by-catalogue", path = path.display()))
        }));
        if let Some(model) = &model {
            check_roles(&model.spec.roles, &compiled.spec.roles).map_err(|error| error.at(file))?;
            let layers = compiled.layers.iter().unique().map(|name| format!("`{name}`"));
            let note = || say!("built-on-layers", layers = text::list(layers.clone(), 8));
            let note = (!compiled.layers.is_empty()).then(|| Wording::in_both(note));
            compiled.notes.extend(note);
        }
        // A twin writes processes by name, so the schedules of these entries have names. Those of any other
        // listing have numbers. Saved schedules must replay, so neither can change.
        if self.entry.is_some_and(|entry| entry.twin.is_some()) {
            compiled.name_processes();
        }
        let mut spec = model.as_ref().map_or(&compiled.spec, |model| &model.spec).clone();
        spec.action_names = compiled.spec.action_names.clone();
        spec.features = compiled.spec.features;
        spec.optional_actions = compiled.spec.optional_actions.clone();
        (spec.timer_names, spec.recovers) =
            (compiled.spec.timer_names.clone(), compiled.spec.recovers);
        (spec.name, spec.aliases, spec.parameters) =
            (compiled.spec.name.clone(), Vec::new(), Vec::new());
        // Only an entry of the catalogue goes by a bare name in a schedule.
        let is_bare =
            self.entry.is_none() && !file.contains(['/', '\\']) && !file.ends_with(".jeton");
        let name = match () {
            () if compiled.is_foreign() => format!("{PROGRAM}{}", spec.name),
            () if is_bare => format!("./{file}"),
            () => file.to_owned(),
        };
        spec.origin = vec![("algorithm", name)];
        spec.origin.extend(model.as_ref().map(|model| ("like", model.spec.origin[0].1.clone())));
        spec.origin
            .extend(self.settings.iter().map(|(name, value)| ("set", format!("{name}={value}"))));
        if let Some(entry) = self.entry {
            spec = (entry.describe)(spec);
            // The costs in its row are for the constants as they are written.
            spec = if self.settings.is_empty() { spec } else { spec.without_costs() };
        }
        let engines = engines::of_listing(compiled.factory());
        let definition = Definition {
            spec,
            code: engines.clone(),
            vocabulary: compiled.vocabulary(),
            own: compiled.own_properties().into_iter().collect(),
            reachable: compiled.goals(false),
            chances: compiled.goals(true),
            listing: Some(Arc::new(compiled)),
            model: model.map(Arc::new),
        };
        Ok(Algorithm { definition, engines, source: Some(Arc::new(self.clone())), files })
    }
}

/// A listing with roles must have those of its model, which say who gets the inputs and who may crash.
fn check_roles(model: &[Role], own: &[Role]) -> Result<()> {
    let written = |roles: &[Role]| {
        Vec::from_iter(roles.iter().map(|role| format!("`{}({})`", role.name, role.group.count)))
    };
    for (wanted, role) in model.iter().zip(own).filter(|_| written(model) == written(own)) {
        if let Some(input) = wanted.inputs.iter().find(|input| !role.inputs.contains(input)) {
            let message = say!("role-lacks-handler", role = role.name, input);
            return Err(Error::new(message).with_help(say!("role-lacks-handler-help")));
        }
    }
    let (model, own) = (written(model), written(own));
    if own.is_empty() || own == model {
        return Ok(());
    }
    let help = if model.is_empty() {
        say!("model-without-roles-help")
    } else {
        say!("roles-unlike-model-help", roles = text::list(model, 8))
    };
    Err(Error::new(say!("roles-unlike-model", roles = text::list(own, 8))).with_help(help))
}

/// A listing may name the language's version on its first line, as `#! format 1`.
fn check_format(text: &str) -> Result<()> {
    let first = text.lines().next().unwrap_or_default().to_lowercase();
    let words = first.strip_prefix("#!").and_then(|words| words.trim().strip_prefix("format"));
    let format = words.and_then(|number| number.trim().parse().ok());
    format.map_or(Ok(()), |format| Error::check_format("listing", format, FORMAT))
}

/// A text of the catalogue, with the keywords of either language. The first line of a problem, which is its
/// idea, is in that language too.
pub(crate) fn translated(text: &str, in_french: bool) -> String {
    if !in_french {
        return text.to_owned();
    }
    let french = listing::in_french(text, &Shelves::default());
    match (PROBLEMS.iter().find(|problem| problem.1 == text), french.split_once('\n')) {
        (Some((.., idea)), Some((_, rest))) => {
            Language::French.during(|| format!("# {idea}\n{rest}"))
        }
        _ => french,
    }
}

impl Algorithm {
    pub(super) fn of_entry(entry: &'static Entry) -> Self {
        let listing = Listing::named(&entry.outline().name, &entry.annotated());
        Source { entry: Some(entry), ..listing.source }
            .compile()
            .expect("the catalogue has no errors")
    }

    /// The listing of an entry of the catalogue, in either language.
    pub(crate) fn annotated_listing(&self, in_french: bool) -> Option<String> {
        let text = |entry: &Entry| {
            if in_french {
                entry.annotated_in_french(&Shelves::default())
            } else {
                entry.annotated()
            }
        };
        self.entry().map(text)
    }

    /// This model, with each of a listing's `settings` applied if the model has a constant of that name.
    fn with_shared_constants(&self, settings: &[(String, String)]) -> Result<Self> {
        let constants = self.definition.listing.iter().flat_map(|listing| listing.constants());
        let is_own = |name: &String| constants.clone().any(|own| own.0 == *name);
        let mut shared = settings.iter().filter(|setting| is_own(&setting.0));
        shared.try_fold(self.clone(), |model, (name, value)| model.set(name, value))
    }
}
