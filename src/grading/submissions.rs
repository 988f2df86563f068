//! Finds the submissions in a folder, a zip or a pattern, and says where their feedback goes.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use super::archive;
use super::entry::{self, Entry, Kind, has_extension, is_litter};
use super::roll::{Place, Roll};
use crate::error::{Error, Result};
use crate::model::wording::Wording;

const MAX_DEPTH: usize = 64;

pub(crate) struct Finder {
    /// The folder of `--feedback`, which must not be taken for a student's, even while empty.
    feedback: Option<PathBuf>,
    /// Whether the command names nothing else, so that a folder is surely a whole class.
    is_alone: bool,
}

impl Finder {
    pub(crate) fn new(feedback: Option<&Path>, is_alone: bool) -> Self {
        Self { feedback: feedback.and_then(|folder| folder.canonicalize().ok()), is_alone }
    }

    /// Adds the rows of a folder, a zip or a pattern to `roll`. If `name` is none of these, it adds
    /// nothing and returns `false`.
    pub(crate) fn add(&self, name: &Path, roll: &mut Roll) -> Result<bool> {
        let before = roll.submissions.len();
        let is_pattern = |text: &&str| {
            text.contains(['*', '?', '[']) && !name.exists() && archive::around(name).is_none()
        };
        if let Some(pattern) = name.to_str().filter(is_pattern) {
            let matches = self.matches(pattern).map_err(|error| error.at(pattern))?;
            for beside in matches.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
                roll.add_all(beside, Place::Named);
            }
        } else {
            let entry = self.entry(name.to_owned(), usize::from(!self.is_alone));
            match entry.inside() {
                Some(entries) if self.is_alone => roll.add_class(entries),
                None if !(name.is_dir() || has_extension(name, &["zip"])) => return Ok(false),
                _ => roll.add_all(&[entry], Place::Named),
            }
        }
        if roll.submissions.len() == before && (self.is_alone || !name.exists()) {
            return Err(Error::new(say!("grading-no-listing-here")).at(name.display()));
        }
        Ok(true)
    }

    /// Like [`Self::add`], for programs in any language. Each file gets a row, or else each folder if those `are_folders`.
    pub(crate) fn add_programs(
        &self,
        name: &Path,
        are_folders: bool,
        roll: &mut Roll,
    ) -> Result<bool> {
        let entries = match name.to_str() {
            Some(pattern) if !name.exists() && pattern.contains(['*', '?', '[']) => {
                self.matches(pattern).map_err(|error| error.at(pattern))?
            }
            _ if name.is_dir() && (self.is_alone || !are_folders) => {
                match self.entry(name.to_owned(), 0).kind {
                    Kind::Folder(entries) => entries,
                    _ => Vec::new(),
                }
            }
            _ => return Ok(false),
        };
        // Neither Jeton's own module nor what Python compiles is anyone's work.
        let is_work = |entry: &&Entry| {
            !matches!(entry.kind, Kind::Feedback)
                && entry.path.iter().all(|name| name != "jeton.py" && name != "__pycache__")
        };
        let before = roll.submissions.len();
        for entry in entries.iter().filter(is_work) {
            let own = if are_folders { vec![entry] } else { entry.files() };
            let own =
                own.into_iter().filter(is_work).filter(|own| !are_folders || own.path.is_dir());
            let before = roll.submissions.len();
            own.for_each(|own| roll.add_named(&own.path));
            if roll.submissions.len() == before && entry.inside().is_some() {
                roll.add_failed(&entry.path, Wording::in_both(|| say!("grading-no-program-here")));
            }
        }
        if roll.submissions.len() == before {
            return Err(Error::new(say!("grading-no-program-here")).at(name.display()));
        }
        Ok(true)
    }

    fn matches(&self, pattern: &str) -> Result<Vec<Entry>> {
        let unreadable = |cause: &dyn std::fmt::Display| Error::new(say!("file-unreadable", cause));
        let paths = glob::glob(pattern).map_err(|cause| unreadable(&cause))?;
        let paths: Vec<PathBuf> = paths.try_collect().map_err(|cause| unreadable(&cause))?;
        let paths = paths.into_iter().filter(|path| !path.iter().any(|name| name == "__MACOSX"));
        Ok(self.entries(paths, 1))
    }

    /// The entries at `paths`, without litter and without the folder of `--feedback`.
    fn entries(&self, paths: impl Iterator<Item = PathBuf>, depth: usize) -> Vec<Entry> {
        // The feedback folder may also be the submissions' folder, so keep it if it has work.
        let is_feedback = |entry: &Entry| {
            let is_it =
                |folder: &PathBuf| entry.path.canonicalize().is_ok_and(|path| path == *folder);
            !entry.has_work() && self.feedback.iter().any(is_it)
        };
        paths
            .filter(|path| !is_litter(&path.file_name().unwrap_or_default().to_string_lossy()))
            .map(|path| self.entry(path, depth))
            .filter(|entry| !is_feedback(entry))
            .collect()
    }

    /// `depth` is 0 for the folder of a whole class, and more for what may be one student's.
    fn entry(&self, path: PathBuf, depth: usize) -> Entry {
        Entry { kind: self.kind(&path, depth).unwrap_or_else(Kind::unreadable), path }
    }

    fn kind(&self, path: &Path, depth: usize) -> io::Result<Kind> {
        let metadata = path.metadata()?;
        if metadata.is_file() {
            let start = entry::start(path, File::open(path)?)?;
            let is_zip = archive::is_zip(path, &start);
            return Ok(if is_zip { archive::contents(path) } else { Kind::of(path, &start) });
        }
        // A grader may link to a student's folder, but a student's own link could lead anywhere.
        if !metadata.is_dir() || depth > 1 && path.is_symlink() {
            return Ok(Kind::Other);
        }
        if depth > MAX_DEPTH {
            return Err(Wording::io_error(|| say!("grading-folders-too-deep", most = MAX_DEPTH)));
        }
        let paths: Vec<PathBuf> = fs::read_dir(path)?.map_ok(|entry| entry.path()).try_collect()?;
        Ok(Kind::Folder(self.entries(paths.into_iter().sorted(), depth + 1)))
    }
}

/// Where the feedback on `listing` goes: under `folder`, at the listing's own path.
pub(crate) fn feedback_path(folder: &Path, listing: &Path) -> PathBuf {
    let names = listing.components().filter_map(|component| match component {
        Component::Normal(name) => Some(name),
        Component::ParentDir => Some(OsStr::new("__")),
        _ => None,
    });
    // If pages go among the submissions, a zip already has the name that their folder needs.
    let under = |path: PathBuf, name| match path.is_file() && path != folder {
        true => path.with_added_extension("feedback").join(name),
        false => path.join(name),
    };
    names.fold(folder.to_owned(), under).with_added_extension("html")
}
