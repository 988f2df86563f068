//! Readers of network files. `docs/networks.md` says what each one accepts. A reader takes a
//! [`Source`], which turns offsets into line numbers for errors, and fills a [`Draft`], which holds
//! the rules that all formats share.

mod appearance;
mod dot;
mod draft;
mod entities;
mod gml;
mod graphml;
mod json;
mod kind;
mod limits;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod xml;

use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

use self::draft::Draft;
use self::kind::Kind;
use self::limits::MAX_FILE_MIB;
use self::source::Source;
use crate::error::{Error, Result};
use crate::model::name::composed;
use crate::model::network::{Cleanup, Network};
use crate::{file, text};

/// A network file to read: GraphML, GML, DOT, node-link JSON, an edge list or CSV.
///
/// The extension decides the format, or else the first characters do. Directions are ignored,
/// self-loops are dropped, and a repeated link keeps its smallest weight.
///
/// ```no_run
/// let file = jeton::NetworkFile::new("flights.csv");
/// let network = file.columns("origin", "destination").weight("miles").read()?;
/// println!("{} airports", network.size());
/// # Ok::<(), jeton::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `read` is called"]
pub struct NetworkFile {
    path: PathBuf,
    weight: Option<String>,
    columns: Option<[String; 2]>,
    separator: Option<char>,
}

impl NetworkFile {
    /// The file at `path`, which is not opened yet.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().to_owned(), weight: None, columns: None, separator: None }
    }

    /// Names the link attribute or column that holds weights. The default is `weight`, if any.
    ///
    /// An empty name reads the network without weights, whatever the file holds. So does `none`,
    /// unless the links have an attribute of that name.
    pub fn weight(mut self, name: impl Into<String>) -> Self {
        self.weight = Some(name.into());
        self
    }

    /// Names the columns of a table that hold a link's ends, by heading or by number from 1.
    pub fn columns(mut self, one: impl Into<String>, other: impl Into<String>) -> Self {
        self.columns = Some([one.into(), other.into()]);
        self
    }

    /// Sets the ASCII character between a table's cells, which is otherwise worked out from the
    /// first rows. A space stands for any run of spaces and tabs.
    pub fn separator(mut self, separator: char) -> Self {
        self.separator = Some(separator);
        self
    }

    /// Reads the network, which may be disconnected. An error names the place and the cause.
    pub fn read(&self) -> Result<Network, Error> {
        Ok(self.read_with_notes()?.0)
    }

    /// The network, what was cleaned up, and a phrase for each other choice that the reader made.
    pub(crate) fn read_with_notes(&self) -> Result<(Network, Cleanup, Vec<String>)> {
        self.parse(&file::read(&self.path, MAX_FILE_MIB)?)
    }

    /// The file at `path`, with what `--weight` and `--columns` say.
    pub(crate) fn with_options(
        path: &str,
        weight: Option<&str>,
        columns: Option<&str>,
    ) -> Result<Self> {
        let file = Self { weight: weight.map(str::to_owned), ..Self::new(path) };
        let Some(columns) = columns else { return Ok(file) };
        match columns.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [one, other] if !one.is_empty() && !other.is_empty() => Ok(file.columns(one, other)),
            _ => Err(Error::new(say!("columns-not-two", columns = text::excerpt(columns)))
                .with_help(say!("write-it-like", code = "--columns origin,destination"))),
        }
    }

    pub(crate) fn parse(&self, bytes: &[u8]) -> Result<(Network, Cleanup, Vec<String>)> {
        let path = self.path.as_path();
        let in_file = |error: Error| error.at(path.display());
        let kind = Kind::of(path, bytes).map_err(in_file)?;
        let declared = match kind {
            Kind::GraphMl => xml::declared_encoding(bytes).map_err(in_file)?,
            Kind::Dot => dot::declared_encoding(path, bytes),
            _ => None,
        };
        let text = file::decode(path, bytes, declared.unwrap_or(UTF_8))?;
        let source = Source { path, text: &text };
        if text.trim().is_empty() {
            return Err(in_file(Error::new(say!("network-file-empty"))));
        }
        let for_tables = self.columns.as_ref().map(|_| "--columns");
        if let Some(flag) = for_tables.or(self.separator.map(|_| "--separator"))
            && !matches!(kind, Kind::Table(_))
        {
            let error = Error::new(say!("format-without-columns", format = kind.name()));
            return Err(in_file(error.with_help(say!("format-without-columns-help", flag))));
        }

        let mut draft = Draft::new(self.weight.as_deref());
        match kind {
            Kind::GraphMl => graphml::read(source, &mut draft),
            Kind::Gml => gml::read(source, &mut draft),
            Kind::Dot => dot::read(source, &mut draft),
            Kind::Json => json::read(source, &mut draft),
            Kind::Table(style) => {
                // Normalise the text first, since finding the layout compares cells.
                let source = Source { path, text: &composed(&text) };
                table::read(source, style, self.separator, self.columns.as_ref(), &mut draft)
            }
        }
        .map_err(|error| draft.with_useful_help(error))?;
        let title = path.file_name().unwrap_or(path.as_os_str());
        draft.finish(&title.to_string_lossy()).map_err(in_file)
    }
}

/// A network, with the changes that were made while reading it.
pub(crate) struct Loaded {
    pub(crate) network: Network,
    pub(crate) cleanup: Cleanup,
    /// One line that tells the user of those changes, if there were any.
    pub(crate) note: Option<String>,
}

impl Loaded {
    /// `phrases` are the choices that its reader made.
    pub(crate) fn new(
        mut network: Network,
        cleanup: Cleanup,
        mut phrases: Vec<String>,
        keeps_largest_component: bool,
    ) -> Self {
        phrases.extend(cleanup.phrases());
        if keeps_largest_component && network.component_sizes().len() > 1 {
            let (size, components) = (network.size(), network.component_sizes().len());
            network = network.largest_component();
            let n = size - network.size();
            phrases.push(say!("network-dropped-processes", n, components));
        }
        let note = format!("{}: {}", text::excerpt(network.title()), phrases.join(", "));
        Self { network, cleanup, note: (!phrases.is_empty()).then_some(note) }
    }
}

/// Whether the extension is that of a format that Jeton reads.
pub(crate) fn is_network_file(path: &Path) -> bool {
    Kind::by_extension(path).is_some()
}

/// Reads what `--separator` is given.
pub(crate) fn separator(written: &str) -> Result<char> {
    match written.to_lowercase().as_str() {
        "space" | "spaces" | "blank" | "blanks" => Ok(' '),
        "tab" | "tabs" | "\\t" => Ok('\t'),
        "comma" => Ok(','),
        "semicolon" => Ok(';'),
        "pipe" => Ok('|'),
        _ => written.parse().map_err(|_| Error::new(say!("separator-misspelt"))),
    }
}
