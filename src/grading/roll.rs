//! Works out which files belong to which student, so that each student gets a row.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::entry::{Entry, Kind, has_extension};
use crate::model::name::composed;
use crate::model::wording::Wording;
use crate::text::{self, Language};

/// In the names of a Moodle download, this follows the student's name and number.
const MOODLE: &str = "_assignsubmission_";
/// Words in a file's name that describe the file, and so are not part of a student's name.
#[rustfmt::skip]
const COMMON_WORDS: [&str; 20] = [
    "readme", "lisezmoi", "notes", "report", "rapport", "compte", "rendu", "subject", "sujet", "énoncé",
    "enonce", "marks", "grades", "doc", "docs", "images", "img", "figures", "makefile", "license",
];
/// Extensions of tables of marks, networks and saved runs. Such a file is not a submission.
const DATA: [&str; 8] = ["csv", "tsv", "xlsx", "ods", "json", "graphml", "schedule", "trace"];

#[derive(Clone)]
pub(crate) struct Submission {
    pub(crate) path: PathBuf,
    /// The reason why there is no listing to check, if there is none.
    pub(crate) error: Option<Wording>,
    /// The language of its page of feedback, if it is to get one.
    pub(crate) page: Option<Language>,
}

/// The rows, in the order of their paths.
#[derive(Default)]
pub(crate) struct Roll {
    pub(crate) submissions: Vec<Submission>,
    /// The files that are not listings, and that no row mentions.
    passed_over: Vec<PathBuf>,
}

/// Where a folder was found, which helps to tell a whole class from one student's work.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// It is the only entry of a class, as the top folder of a zip often is.
    Alone,
    /// It is one of several that the command names.
    Named,
    /// It lies in a class, beside others.
    Inner,
}

impl Roll {
    /// Adds a row for `path`, without looking at what it holds.
    pub(crate) fn add_named(&mut self, path: &Path) {
        self.submissions.push(Submission { path: path.to_owned(), error: None, page: None });
    }

    /// Adds a row that has nothing to check, for this reason.
    pub(super) fn add_failed(&mut self, path: &Path, why: Wording) {
        self.submissions.push(Submission { path: path.to_owned(), error: Some(why), page: None });
    }

    /// A note that lists the files with no row, in case one of them is all that a student sent.
    pub(crate) fn note(&self) -> Option<String> {
        let paths = text::list(self.passed_over.iter().map(|path| path.display()), 10);
        (!self.passed_over.is_empty()).then(|| say!("grading-passed-over", paths))
    }

    /// Adds the students of a class, which holds `entries`.
    pub(super) fn add_class(&mut self, entries: &[Entry]) {
        let is_alone = entries.iter().filter(|entry| owner(entry).is_some()).count() == 1;
        self.add_all(entries, if is_alone { Place::Alone } else { Place::Inner });
    }

    /// Adds the entries of one folder, each of which may belong to a different student.
    pub(super) fn add_all(&mut self, entries: &[Entry], place: Place) {
        let working = entries.iter().filter(|entry| entry.has_work());
        let served: HashSet<String> = working.filter_map(owner).collect();
        let has_students = entries.iter().any(|entry| entry.has_work() || owner(entry).is_some());
        for entry in entries {
            match owner(entry) {
                _ if entry.has_work() => self.add(entry, place),
                Some(owner) if !served.contains(&owner) => self.add(entry, place),
                None if !has_students && !is_feedback(entry) => self.add(entry, place),
                _ => self.add_work(entry),
            }
        }
    }

    /// Adds `entry` as a class if it looks like one, and otherwise as one student.
    fn add(&mut self, entry: &Entry, place: Place) {
        match entry.inside() {
            Some(entries) if is_class(entry, place) => {
                // These may also be one student's exercises, each in a folder, with a report
                // beside them. So only the folders are taken for students.
                let is_doubtful = place == Place::Inner
                    && !entries.iter().any(|inner| is_from_moodle(inner) || is_zip(inner));
                if !is_doubtful {
                    return self.add_class(entries);
                }
                for inner in entries {
                    match inner.inside().and(owner(inner)) {
                        Some(_) => self.add(inner, Place::Inner),
                        None => self.add_work(inner),
                    }
                }
            }
            _ if entry.has_work() => self.add_work(entry),
            _ => self.add_failed(&entry.path, Wording::in_both(|| no_listing(entry))),
        }
    }

    /// Adds a row for each listing in `entry`, and for each file that cannot be read.
    fn add_work(&mut self, entry: &Entry) {
        if entry.inside().is_some() && !entry.has_work() && is_feedback(entry) {
            return self.passed_over.push(entry.path.clone());
        }
        for Entry { path, kind } in entry.files() {
            match kind {
                Kind::Listing => self.add_named(path),
                Kind::Unreadable(why) => self.add_failed(path, why.clone()),
                Kind::Feedback => {}
                _ => self.passed_over.push(path.clone()),
            }
        }
    }
}

/// Whether `folder` holds the work of several students.
fn is_class(folder: &Entry, place: Place) -> bool {
    let entries = folder.inside().unwrap_or_default();
    let owned = entries.iter().filter(|entry| owner(entry).is_some()).collect_vec();
    let folders = || owned.iter().filter(|entry| entry.inside().is_some());
    match (owned.as_slice(), place) {
        _ if is_from_moodle(folder) => false,
        _ if entries.iter().any(is_from_moodle) => true,
        ([only], _) => is_class(only, place),
        (_, Place::Alone) => {
            !owned.iter().map(|entry| owner(entry)).all_equal()
                && (folder.has_work() || folders().count() > 0)
        }
        (_, Place::Named) => {
            folders().count() > 1 || owned.iter().filter(|entry| entry.has_work()).count() > 1
        }
        (_, Place::Inner) => {
            folders().filter(|entry| entry.has_work()).count() > 1
                && !entries.iter().any(|entry| matches!(entry.kind, Kind::Listing))
        }
    }
}

fn is_from_moodle(entry: &Entry) -> bool {
    entry.name().contains(MOODLE)
}

/// Whether `entry` holds pages of feedback, and at most a table of marks beside them.
fn is_feedback(entry: &Entry) -> bool {
    let is_page = |file: &&Entry| matches!(file.kind, Kind::Feedback);
    let files = entry.files();
    files.iter().any(is_page)
        && files.iter().all(|file| is_page(file) || has_extension(&file.path, &DATA))
}

/// The student that the name of `entry` identifies, if any. `alice.jeton`, `alice.pdf` and
/// `alice-report.pdf` have the same owner, and `README.md` has none.
fn owner(entry: &Entry) -> Option<String> {
    let name = entry.name();
    let stem = match name.split_once(MOODLE) {
        _ if matches!(entry.kind, Kind::Feedback) => return None,
        Some((student, _)) => return Some(student.to_owned()),
        None if is_feedback(entry) => return None,
        None if matches!(entry.kind, Kind::Folder(_)) => &name,
        None if has_extension(&entry.path, &DATA) && !entry.has_work() => return None,
        None => name.split_once(".jeton").or(name.rsplit_once('.')).map_or(&*name, |parts| parts.0),
    };
    let stem = composed(stem);
    let words = stem.split(|c: char| c.is_ascii_punctuation() || c.is_whitespace());
    let is_own = |word: &&str| !word.is_empty() && !COMMON_WORDS.contains(&&*word.to_lowercase());
    Some(words.filter(is_own).join(" ")).filter(|owner| !owner.is_empty())
}

/// Describes what a student sent in place of a listing.
fn no_listing(entry: &Entry) -> String {
    let name = |file: &Entry| match file.path.strip_prefix(&entry.path) {
        Ok(within) if entry.inside().is_some() => within.display().to_string(),
        _ => file.name().into_owned(),
    };
    match (entry.files().as_slice(), &entry.kind) {
        ([], Kind::Zip(_)) => say!("grading-empty-zip"),
        ([], Kind::Folder(inner)) if let Some(zip) = inner.iter().find(|e| is_zip(e)) => {
            say!("grading-empty-inner-zip", zip = zip.name())
        }
        ([], _) => say!("grading-empty-folder"),
        (files, _) => {
            say!("grading-other-files", files = text::list(files.iter().map(|file| name(file)), 5))
        }
    }
}

fn is_zip(entry: &Entry) -> bool {
    matches!(entry.kind, Kind::Zip(_))
}
