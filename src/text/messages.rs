//! All that Jeton says to a person, in English or in French. The messages are in `locales/`, in Fluent's syntax.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use unic_langid::LanguageIdentifier;

/// The text of a message, from its name and its arguments: `say!("unknown-name", name, line = 3)`.
macro_rules! say {
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::text::said($id, &[$((stringify!($name), &say!(@value $name $($value)?))),*])
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// The [`Phrase`] of this name.
macro_rules! phrase {
    ($id:literal) => {
        $crate::text::Phrase($id)
    };
}

macro_rules! files {
    ($folder:literal) => {
        files!($folder: "catalogue" "causality" "checks" "commands" "common" "figures" "glossary" "grading"
            "histories" "interpreter" "machines" "model" "names" "networks" "problems" "programs"
            "proofs" "reports" "runs" "sweeps" "syntax" "traces" "types" "units" "viewer")
    };
    ($folder:literal: $($name:literal)*) => {
        concat!($(include_str!(concat!("../../locales/", $folder, "/", $name, ".ftl"))),*)
    };
}

/// The language of a listing's keywords, or of messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    English,
    French,
}

/// The whole program speaks one language at a time, because a check builds its messages on many threads.
/// Only the commands and the playground change it, so the Rust API always speaks English.
static IS_FRENCH: AtomicBool = AtomicBool::new(false);
static IS_IMPOSED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// The language that this thread speaks for a while, whatever the others do.
    static ASIDE: Cell<Option<Language>> = const { Cell::new(None) };
}

impl Language {
    /// The language of messages.
    pub(crate) fn spoken() -> Self {
        ASIDE.get().unwrap_or_else(Self::of_program)
    }

    fn of_program() -> Self {
        if IS_FRENCH.load(Ordering::Relaxed) { Self::French } else { Self::English }
    }

    /// The language that has been asked for, if any.
    pub(crate) fn imposed() -> Option<Self> {
        IS_IMPOSED.load(Ordering::Relaxed).then(Self::of_program)
    }

    /// Speaks this language from now on, whatever that of the listing.
    pub(crate) fn impose(self) {
        IS_IMPOSED.store(true, Ordering::Relaxed);
        self.speak();
    }

    /// Speaks this language, which is that of the listing at hand, unless another is imposed.
    pub(crate) fn follow(self) {
        Self::imposed().unwrap_or(self).speak();
    }

    /// Does `work` in this language. Any other thread that takes part in it keeps the program's language.
    pub(crate) fn during<T>(self, work: impl FnOnce() -> T) -> T {
        let before = ASIDE.replace(Some(self));
        let result = work();
        ASIDE.set(before);
        result
    }

    fn speak(self) {
        IS_FRENCH.store(self == Self::French, Ordering::Relaxed);
    }

    /// `en` or `fr`.
    pub(crate) fn code(self) -> &'static str {
        ["en", "fr"][self as usize]
    }

    fn bundle(self) -> &'static FluentBundle<FluentResource> {
        type Bundle = LazyLock<FluentBundle<FluentResource>>;
        static ENGLISH: Bundle = LazyLock::new(|| Language::English.parse(files!("en")));
        static FRENCH: Bundle = LazyLock::new(|| Language::French.parse(files!("fr")));
        if self == Self::English { &ENGLISH } else { &FRENCH }
    }

    fn parse(self, messages: &str) -> FluentBundle<FluentResource> {
        let locale: LanguageIdentifier = self.code().parse().expect("it is a language's code");
        let mut bundle = FluentBundle::new_concurrent(vec![locale]);
        // A terminal would print the marks that isolate right-to-left text.
        bundle.set_use_isolating(false);
        bundle.set_formatter(Some(|value, _| match value {
            FluentValue::Number(number) => Some(grouped(number.as_string())),
            _ => None,
        }));
        // Every argument is text, so a message says which of them are numbers.
        let number = bundle.add_function("NUMBER", |arguments, _| match arguments {
            [FluentValue::String(digits)] => FluentValue::try_number(digits).into_owned(),
            _ => FluentValue::Error,
        });
        number.expect("the function is new");
        let messages = FluentResource::try_new(messages.to_owned());
        bundle.add_resource_overriding(messages.expect("a test parses every message"));
        bundle
    }
}

/// A message that a table can hold, and that is put into words only when it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Phrase(pub(crate) &'static str);

impl Phrase {
    /// Its text, with `n` for the argument of that name.
    pub(crate) fn counted(self, n: impl Display) -> String {
        said(self.0, &[("n", &n)])
    }
}

impl Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&said(self.0, &[]))
    }
}

/// What `say!` calls.
pub(crate) fn said(id: &str, arguments: &[(&'static str, &dyn Display)]) -> String {
    let bundle = Language::spoken().bundle();
    let pattern = bundle.get_message(id).and_then(|message| message.value());
    let pattern = pattern.expect("a test finds every message that the code names");
    let arguments = arguments.iter().map(|&(name, value)| (name, value.to_string()));
    let (arguments, mut errors) = (FluentArgs::from_iter(arguments), Vec::new());
    let text = bundle.format_pattern(pattern, Some(&arguments), &mut errors).into_owned();
    debug_assert!(errors.is_empty(), "{id}: {errors:?}");
    text
}

/// `1234567.5` as `1,234,567.5`, or in French as `1 234 567,5`.
pub(crate) fn grouped(number: impl Display) -> String {
    let (separator, point) = [(',', "."), ('\u{a0}', ",")][Language::spoken() as usize];
    let written = number.to_string();
    let (sign, written) = written.split_at(usize::from(written.starts_with('-')));
    let (digits, fraction) = written.split_at(written.find('.').unwrap_or(written.len()));
    let mut text = sign.to_owned();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(separator);
        }
        text.push(digit);
    }
    text + &fraction.replace('.', point)
}
