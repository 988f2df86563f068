//! The members of a zip. They are read in memory, within limits, and never unpacked to the disk.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use zip::ZipArchive;

use super::entry::{self, Entry, Kind, has_extension, is_litter};
use crate::error::{Error, Result};
use crate::model::wording::Wording;

/// These limits apply to one zip and all the zips inside it, taken together.
const MAX_MEMBERS: u64 = 100_000;
const MAX_UNPACKED_BYTES: u64 = 4 << 30;
const MAX_INNER_ZIP_MIB: u64 = 256;
const MAX_LISTING_MIB: u64 = 1;
/// How many zips may lie one within the other, and how many folders within one zip.
const MAX_ZIP_DEPTH: usize = 4;
const MAX_FOLDER_DEPTH: usize = 32;

pub(super) fn is_zip(path: &Path, start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || has_extension(path, &["zip"])
}

pub(super) fn contents(path: &Path) -> Kind {
    Unpacker::new(None).file(path)
}

/// The zip on the disk that `path` points into, such as `tp.zip` for `tp.zip/tp1.jeton`.
pub(crate) fn around(path: &Path) -> Option<&Path> {
    let is_one = |file: &&Path| {
        let start = || File::open(file).and_then(|opened| entry::start(file, opened));
        file.is_file() && start().is_ok_and(|start| is_zip(file, &start))
    };
    path.ancestors().skip(1).find(is_one)
}

/// The text of the listing at `path`, which goes through `zip`.
pub(crate) fn listing(zip: &Path, path: &Path) -> Result<String> {
    let mut unpacker = Unpacker::new(Some(path));
    let whole = Entry { path: zip.to_owned(), kind: unpacker.file(zip) };
    if let Some(bytes) = unpacker.found {
        return Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
    }
    let why = whole.files().into_iter().find_map(|entry| match &entry.kind {
        Kind::Unreadable(why) => Some(why.to_string()),
        _ => None,
    });
    Err(Error::new(why.unwrap_or_else(|| say!("zip-lacks-file"))).at(path.display()))
}

struct Unpacker<'a> {
    members_left: u64,
    bytes_left: u64,
    depth: usize,
    /// If this is given, only that member is read, and `found` gets its content.
    wanted: Option<&'a Path>,
    found: Option<Vec<u8>>,
}

impl<'a> Unpacker<'a> {
    fn new(wanted: Option<&'a Path>) -> Self {
        let (members_left, bytes_left) = (MAX_MEMBERS, MAX_UNPACKED_BYTES);
        Self { members_left, bytes_left, depth: 1, wanted, found: None }
    }

    fn file(&mut self, path: &Path) -> Kind {
        let read = File::open(path).and_then(|file| self.zip(path, BufReader::new(file)));
        read.unwrap_or_else(Kind::unreadable)
    }

    fn zip(&mut self, path: &Path, reader: impl Read + Seek) -> io::Result<Kind> {
        let mut zip = ZipArchive::new(reader)?;
        // Word and LibreOffice documents are zips too, and are recognised by these members.
        let marks = ["[Content_Types].xml", "mimetype"];
        if !has_extension(path, &["zip"]) && marks.iter().any(|m| zip.index_for_name(m).is_some()) {
            return Ok(Kind::Other);
        }
        self.members_left = (self.members_left.checked_sub(zip.len() as u64))
            .ok_or_else(|| Wording::io_error(|| say!("zip-too-many-files")))?;
        let (mut members, mut taken) = (Vec::new(), HashSet::new());
        for index in 0..zip.len() {
            let data = zip.by_index_data(index)?;
            let (is_folder, is_link, is_locked) =
                (data.is_dir(), data.is_symlink(), data.encrypted());
            let Some(mut names) = safe_names(&data.name()?) else { continue };
            // Two members may have one name, and each needs a path of its own.
            if !is_folder && !taken.insert(names.clone()) {
                names.insert(names.len() - 1, format!("member {}", index + 1));
            }
            let member = path.join(names.iter().collect::<PathBuf>());
            let kind = match () {
                () if self.wanted.is_some_and(|wanted| !wanted.starts_with(&member)) => continue,
                () if is_folder => Kind::Folder(Vec::new()),
                () if is_link => Kind::Other,
                () if is_locked => Kind::unreadable(phrase!("zip-needs-password")),
                () => (zip.by_index(index).map_err(io::Error::from))
                    .and_then(|content| self.member(&member, content))
                    .unwrap_or_else(Kind::unreadable),
            };
            members.push((names, kind));
        }
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(Kind::Zip(nested(path, members, 0)))
    }

    fn member(&mut self, path: &Path, mut content: impl Read) -> io::Result<Kind> {
        if self.wanted == Some(path) {
            self.found = Some(self.rest(Vec::new(), content, MAX_LISTING_MIB)?);
            return Ok(Kind::Listing);
        }
        self.spend(0)?;
        let start = entry::start(path, &mut content)?;
        self.spend(start.len())?;
        if !is_zip(path, &start) {
            return Ok(Kind::of(path, &start));
        }
        if self.depth == MAX_ZIP_DEPTH {
            return Err(Wording::io_error(|| say!("zip-too-deep", most = MAX_ZIP_DEPTH)));
        }
        let bytes = self.rest(start, content, MAX_INNER_ZIP_MIB)?;
        // Half of what is left is held back, so that one student's zip cannot use up the limits
        // of the whole class.
        let (members, spare) = (self.members_left / 2, self.bytes_left / 2);
        (self.members_left, self.bytes_left) =
            (self.members_left - members, self.bytes_left - spare);
        self.depth += 1;
        let kind = self.zip(path, Cursor::new(bytes));
        self.depth -= 1;
        (self.members_left, self.bytes_left) =
            (self.members_left + members, self.bytes_left + spare);
        kind
    }

    /// Appends the rest of `content` to `start`, counting bytes, since a zip may misstate sizes.
    fn rest(
        &mut self,
        mut start: Vec<u8>,
        content: impl Read,
        max_mib: u64,
    ) -> io::Result<Vec<u8>> {
        let (before, most) = (start.len(), max_mib << 20);
        let read = content.take(most + 1).read_to_end(&mut start);
        self.spend(start.len() - before).and(read)?;
        if start.len() as u64 > most {
            return Err(Wording::io_error(|| say!("zip-member-too-large", max_mib)));
        }
        Ok(start)
    }

    fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.bytes_left = self.bytes_left.saturating_sub(bytes as u64);
        match self.bytes_left {
            0 => Err(Wording::io_error(|| say!("zip-too-large"))),
            _ => Ok(()),
        }
    }
}

/// The components of a member's path, or `None` if it is litter. They are reused in the path of a
/// feedback page, so any that could lead out of its folder, such as `..` or `C:`, is altered.
fn safe_names(written: &str) -> Option<Vec<String>> {
    let names = written.split(['/', '\\']).filter(|name| !["", "."].contains(name));
    let mut names = names.map(|name| if name == ".." { "__" } else { name });
    if names.clone().any(is_litter) {
        return None;
    }
    let mut kept = names.by_ref().take(MAX_FOLDER_DEPTH).map(str::to_owned).collect_vec();
    kept.extend(Some(names.join("_")).filter(|rest| !rest.is_empty()));
    let safe = |name: &String| name.replace(|c: char| c == ':' || c.is_control(), "_");
    (!kept.is_empty()).then(|| kept.iter().map(safe).collect())
}

/// Arranges sorted members in folders, by their names from position `depth` on.
fn nested(folder: &Path, members: Vec<(Vec<String>, Kind)>, depth: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (name, group) in &members.into_iter().chunk_by(|member| member.0[depth].clone()) {
        let path = folder.join(name);
        let (deeper, mut here): (Vec<_>, Vec<_>) = group.partition(|m| m.0.len() > depth + 1);
        if !deeper.is_empty() {
            here.retain(|member| !matches!(member.1, Kind::Folder(_)));
            here.push((Vec::new(), Kind::Folder(nested(&path, deeper, depth + 1))));
        }
        entries.extend(here.into_iter().map(|(_, kind)| Entry { path: path.clone(), kind }));
    }
    entries
}
