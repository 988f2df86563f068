//! The one error type: input that Jeton cannot use.

use std::cmp::Ordering;
use std::fmt;

use crate::text;

/// Bad usage or bad input: what is wrong and, where it is known, what to do.
///
/// An algorithm that misbehaves is no error: it gets a verdict.
///
/// ```
/// let error = jeton::Algorithm::named("ecko").unwrap_err();
/// assert_eq!(error.help(), Some("did you mean `echo`?"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    message: String,
    help: Option<String>,
    /// For a listing, every diagnostic with its excerpt. The first is the message.
    details: Vec<String>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        Self {
            message: text::printable(message.as_ref()).into_owned(),
            help: None,
            details: Vec::new(),
        }
    }

    pub(crate) fn with_help(mut self, help: impl AsRef<str>) -> Self {
        self.help = Some(text::printable(help.as_ref()).into_owned());
        self
    }

    pub(crate) fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }

    pub(crate) fn details(&self) -> &[String] {
        &self.details
    }

    /// Prefixes the place: a file, `file:line`, or an option.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.message = format!("{}: {}", text::printable(&place.to_string()), self.message);
        self
    }

    /// Adds as its help the `known` name that is nearest to `name`, or else a few of them.
    pub(crate) fn suggesting<S: AsRef<str>>(
        self,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        let known: Vec<S> = known.into_iter().collect();
        match text::nearest(name, &known) {
            Some(near) => self.with_help(say!("did-you-mean", name = near.as_ref())),
            None if known.is_empty() => self,
            None => {
                let names = known.iter().map(|name| name.as_ref());
                self.with_help(say!("choose-from", names = text::list(names, 16)))
            }
        }
    }

    /// Refuses a file of this `kind` unless its format is the `known` one.
    pub(crate) fn check_format(kind: &str, found: u64, known: u32) -> Result<()> {
        let message = say!("other-format", kind, found, known);
        match found.cmp(&known.into()) {
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(Self::new(message).with_help(say!("use-newer-jeton"))),
            Ordering::Less => Err(Self::new(message)),
        }
    }

    /// The place and the cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The remedy, if one is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

pub(crate) fn cannot_write(cause: std::io::Error) -> Error {
    Error::new(say!("cannot-write", cause))
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.details.is_empty() {
            return f.write_str(&self.details.join("\n\n"));
        }
        match &self.help {
            Some(help) => f.write_str(&say!("error-with-help", message = self.message, help)),
            None => f.write_str(&self.message),
        }
    }
}

/// Prints the same as `Display`, since `?` in a test or in `main` shows this form to a person.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Returns an [`Error`] whose message is what `say!` gives for the same arguments.
macro_rules! refuse {
    ($($message:tt)+) => { return Err($crate::error::Error::new(say!($($message)+))) };
}

pub(crate) use refuse;
