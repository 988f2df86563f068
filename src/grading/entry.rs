//! Tells what kind of file a submission is, from its name and its first bytes.

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::model::name::composed;
use crate::model::wording::Wording;

/// How much of a file is read to tell what it is.
const START_BYTES: u64 = 64 << 10;
/// More is read of an HTML file, since a feedback page begins with the viewer's whole code.
const PAGE_BYTES: u64 = 8 << 20;

/// A file or a folder, on the disk or in a zip.
pub(super) struct Entry {
    /// The path of a zip's member goes through the zip, as in `alice/tp.zip/tp1.jeton`.
    pub(super) path: PathBuf,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Listing,
    Folder(Vec<Entry>),
    Zip(Vec<Entry>),
    /// A page that `--feedback` wrote.
    Feedback,
    /// The file cannot be read, for this reason. It might have been a listing, or held one.
    Unreadable(Wording),
    Other,
}

impl Entry {
    pub(super) fn name(&self) -> Cow<'_, str> {
        self.path.file_name().unwrap_or_default().to_string_lossy()
    }

    pub(super) fn inside(&self) -> Option<&[Entry]> {
        match &self.kind {
            Kind::Folder(entries) | Kind::Zip(entries) => Some(entries),
            _ => None,
        }
    }

    /// The files in it at any depth, or itself if it is a file.
    pub(super) fn files(&self) -> Vec<&Entry> {
        self.inside().map_or(vec![self], |entries| entries.iter().flat_map(Self::files).collect())
    }

    /// Whether it is a listing or holds one. What cannot be read counts as one.
    pub(super) fn has_work(&self) -> bool {
        matches!(self.kind, Kind::Listing | Kind::Unreadable(_))
            || self.inside().is_some_and(|entries| entries.iter().any(Self::has_work))
    }
}

impl Kind {
    /// The kind of a file that is not a zip, judged from the bytes that [`start`] has read.
    pub(super) fn of(path: &Path, start: &[u8]) -> Self {
        let text = encoding_rs::UTF_8.decode(start).0;
        if has_extension(path, &["html"]) && is_feedback(&text) {
            Self::Feedback
        } else if start.len() < START_BYTES as usize && is_only_a_problem(&text) {
            Self::Other
        } else if has_extension(path, &["jeton"]) || !is_backup(path) && reads_as_listing(&text) {
            Self::Listing
        } else {
            Self::Other
        }
    }

    pub(super) fn unreadable(cause: impl std::fmt::Display) -> Self {
        Self::Unreadable(Wording::in_both(|| say!("file-unreadable", cause)))
    }
}

/// Whether `page` has one of the sentences that only a page of feedback has.
fn is_feedback(page: &str) -> bool {
    Wording::in_both(|| say!("feedback-repeat", command = "jeton check")).is_in(page)
        || Wording::in_both(|| say!("feedback-unchecked")).is_in(page)
}

/// Reads enough of the beginning of a file to tell its kind.
pub(super) fn start(path: &Path, file: impl Read) -> io::Result<Vec<u8>> {
    let most = if has_extension(path, &["html"]) { PAGE_BYTES } else { START_BYTES };
    let mut start = Vec::new();
    file.take(most).read_to_end(&mut start).map(|_| start)
}

pub(super) fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension().is_some_and(|own| among.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// Whether this name is that of a file or folder left by a system, an editor or Git.
pub(super) fn is_litter(name: &str) -> bool {
    let name = name.to_lowercase();
    let is_hidden = name.starts_with('.') && !name.ends_with(".jeton");
    is_hidden
        || ["._", ".#", "~$"].iter().any(|prefix| name.starts_with(prefix))
        || ["__macosx", "thumbs.db", "desktop.ini", "icon\r"].contains(&name.as_str())
}

/// Whether the file is an editor's backup, which looks like a listing but must not be graded.
fn is_backup(path: &Path) -> bool {
    path.to_string_lossy().ends_with(['~', '#'])
        || has_extension(path, &["bak", "orig", "old", "save", "swp"])
}

const ALGORITHM: [&str; 2] = ["algorithm", "algorithme"];
const PROBLEM: [&str; 5] = ["problem", "problème", "probleme", "object", "objet"];

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn lines_of_code(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_matches(is_blank));
    lines.filter(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("//"))
}

fn opens(line: &str, words: &[&str]) -> bool {
    line.split(|c| is_blank(c) || c == ':').next().is_some_and(|word| words.contains(&word))
}

/// Whether it holds a problem and no algorithm, as does a student's copy of the one that was handed out.
fn is_only_a_problem(text: &str) -> bool {
    let text = composed(text);
    let mut code = lines_of_code(&text);
    code.next().is_some_and(|first| opens(first, &PROBLEM))
        && !code.any(|line| opens(&line.to_lowercase(), &ALGORITHM))
}

/// Whether the first line of code is a listing's header. A report may also begin with the word
/// "Algorithm" or "problem", so those count only if a handler follows.
fn reads_as_listing(text: &str) -> bool {
    let text = composed(text);
    let mut code = lines_of_code(&text);
    let is_handler =
        |line: &str| opens(line, &["on", "when", "sur", "quand"]) && line.contains(':');
    let first = code.next().unwrap_or_default();
    let is_doubtful = opens(first, &PROBLEM) || opens(&first.to_lowercase(), &ALGORITHM);
    opens(first, &ALGORITHM) || is_doubtful && code.any(is_handler)
}
