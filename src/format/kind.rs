//! Which format a file is in.

use std::path::Path;

use encoding_rs::UTF_8;

use super::table::Style;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    GraphMl,
    Gml,
    Dot,
    Json,
    Table(Style),
}

/// How much of a file is read to tell its format: enough to see past a long opening comment.
const START_BYTES: usize = 1 << 16;

impl Kind {
    pub(super) fn of(path: &Path, bytes: &[u8]) -> Result<Self> {
        let start = UTF_8.decode(&bytes[..bytes.len().min(START_BYTES)]).0;
        refuse_by_name(&extension(path))?;
        refuse_binary(bytes, &start)?;
        match Self::by_extension(path) {
            // Files of any format get saved as `.txt`, and most could be misread as an edge list.
            // So for these extensions too, the first characters decide.
            None | Some(Self::Table(Style::EdgeList)) => Self::by_start(&start),
            Some(kind) => Ok(kind),
        }
    }

    pub(super) fn by_extension(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "graphml" | "xml" => Self::GraphMl,
            "gml" => Self::Gml,
            "dot" | "gv" => Self::Dot,
            "json" | "cyjs" => Self::Json,
            "csv" | "tsv" | "tab" | "psv" => Self::Table(Style::Csv),
            "txt" | "edgelist" | "edges" | "el" | "ncol" => Self::Table(Style::EdgeList),
            _ => return None,
        })
    }

    fn by_start(start: &str) -> Result<Self> {
        let text = after_comments(start).to_lowercase();
        let starts = |openings: &[&str]| openings.iter().any(|opening| text.starts_with(opening));
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        let rest = after_comments(rest);
        let opens_list = |(at, _)| text[at + "graph".len()..].trim_start().starts_with('[');
        let has_line = |opening: &str| text.lines().any(|line| line.starts_with(opening));
        // NetworkX writes a link from a process named `graph` as `graph b {'weight': 1}`.
        let opens_block =
            rest.split_once('{').is_some_and(|(_, body)| !body.starts_with(['\'', '}']));
        Ok(match word {
            _ if start.starts_with("%%MatrixMarket") => return Err(unsupported("Matrix Market")),
            _ if starts(&["*vertices", "*network"]) => return Err(unsupported("Pajek")),
            _ if starts(&["nodedef>"]) => return Err(unsupported("GDF")),
            "c" | "p" if has_line("p edge ") || has_line("p sp ") => {
                return Err(unsupported("DIMACS"));
            }
            _ if starts(&["<?xml", "<!", "<graph", "<gexf"]) => Self::GraphMl,
            "" if starts(&["{"]) => Self::Json,
            "" if starts(&["["]) && text[1..].trim_start().starts_with(['{', '[']) => Self::Json,
            "graph" if rest.starts_with('[') => Self::Gml,
            "digraph" => Self::Dot,
            "graph" | "strict" if opens_block => Self::Dot,
            "creator" | "version" | "comment" if text.match_indices("graph").any(opens_list) => {
                Self::Gml
            }
            _ => Self::Table(Style::EdgeList),
        })
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::GraphMl => "GraphML",
            Self::Gml => "GML",
            Self::Dot => "DOT",
            Self::Json => "JSON",
            Self::Table(_) => "a table",
        }
    }
}

/// The refusal of a network format that Jeton does not read.
pub(super) fn unsupported(format: &str) -> Error {
    asking_for_export(say!("format-unsupported", format))
}

fn asking_for_export(message: String) -> Error {
    Error::new(message).with_help(say!("format-unsupported-help"))
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn refuse_by_name(extension: &str) -> Result<()> {
    Err(match extension {
        "xlsx" | "xlsm" | "xls" | "ods" | "numbers" => {
            Error::new(say!("format-workbook")).with_help(say!("format-workbook-help"))
        }
        "gexf" => unsupported("GEXF"),
        "gephi" => asking_for_export(say!("format-gephi-project")),
        "paj" => unsupported("Pajek"),
        "tgf" | "sif" | "lgl" | "vna" | "dl" => unsupported(&extension.to_uppercase()),
        "adjlist" => asking_for_export(say!("format-adjacency-list")),
        _ => return Ok(()),
    })
}

fn refuse_binary(bytes: &[u8], start: &str) -> Result<()> {
    let archives: [&[u8]; 5] =
        [b"\x1f\x8b", b"PK\x03\x04", b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"];
    if archives.iter().any(|magic| bytes.starts_with(magic)) {
        let help = say!("format-compressed-help");
        return Err(Error::new(say!("format-compressed")).with_help(help));
    }
    if start.contains('\0') {
        let error = Error::new(say!("format-binary"));
        return Err(error.with_help(say!("format-binary-help")));
    }
    Ok(())
}

/// Skips blanks and the comments of every format.
fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = if text.starts_with(['#', '%']) || text.starts_with("//") {
            text.split_once(['\n', '\r'])
        } else if text.starts_with("/*") {
            text.split_once("*/")
        } else {
            return text;
        };
        text = end.map_or("", |(_, rest)| rest);
    }
}
