//! A member's private TOML file: its name, its keys, and every member's address.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::tls::Credentials;
use crate::error::{Error, Result, cannot_write, refuse};
use crate::model::Pid;
use crate::{file, text};

const FORMAT: u32 = 1;
const MAX_MEMBERS: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Config {
    format: u32,
    /// The name of the member that owns this file.
    pub(crate) name: String,
    /// Where to listen, if not at this member's address.
    pub(crate) listen: Option<String>,
    /// The lock agent's socket and state folder. Relative paths start at this file's folder.
    pub(crate) socket: Option<PathBuf>,
    pub(crate) state: Option<PathBuf>,
    /// A member's number is its position in this list, and its certificate names that number.
    pub(crate) members: Vec<Member>,
    pub(super) tls: Credentials,
    /// The file that this was read from, if any.
    #[serde(skip)]
    path: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    pub(crate) name: String,
    /// `HOST:PORT`.
    pub(crate) address: String,
}

impl Config {
    /// Makes a configuration for each of `members`, with keys signed by a new certificate
    /// authority. The authority's own key is discarded.
    pub(crate) fn issue(members: &[Member]) -> Result<Vec<Self>> {
        let config = |(member, tls): (&Member, Credentials)| Self {
            format: FORMAT,
            name: member.name.clone(),
            listen: None,
            socket: None,
            state: None,
            members: members.to_vec(),
            tls,
            path: None,
        };
        Ok(members.iter().zip(Credentials::issue(members.len())?).map(config).collect())
    }

    /// Writes each member's file into `folder`, and returns their paths. It replaces no file,
    /// and gives none its name until all are written.
    pub(crate) fn init(folder: &Path, members: &[Member]) -> Result<Vec<PathBuf>> {
        check(members)?;
        let paths = members.iter().map(|m| folder.join(format!("{}.toml", m.name))).collect_vec();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::new(say!("cluster-file-exists"))
                .with_help(say!("cluster-file-exists-help"))
                .at(taken.display()));
        }
        let cannot = |path: &Path, cause| cannot_write(cause).at(path.display());
        fs::create_dir_all(folder).map_err(|cause| cannot(folder, cause))?;
        // A temporary file is readable by its owner alone, and is removed when it is dropped.
        let mut drafts = Vec::new();
        for (path, config) in paths.iter().zip(Self::issue(members)?) {
            let write = || {
                let mut draft = NamedTempFile::new_in(folder)?;
                let warning = say!("cluster-file-private");
                draft
                    .as_file_mut()
                    .write_all(format!("# {warning}\n{}", config.text()).as_bytes())?;
                draft.as_file().sync_all().map(|()| draft.into_temp_path())
            };
            drafts.push(write().map_err(|cause| cannot(path, cause))?);
        }
        for (placed, (path, draft)) in paths.iter().zip(drafts).enumerate() {
            if let Err(failure) = draft.persist_noclobber(path) {
                // Part of a cluster is of no use, and would make the next attempt fail.
                paths[..placed].iter().for_each(|path| _ = fs::remove_file(path));
                return Err(cannot(path, failure.error));
            }
        }
        Ok(paths)
    }

    pub(crate) fn text(&self) -> String {
        toml::to_string(self).expect("a new file holds only text and numbers")
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = file::decode(path, &file::read(path, 1)?, encoding_rs::UTF_8)?;
        let config = Self::parse(&text).map_err(|error| error.at(path.display()))?;
        Ok(Self { path: Some(path.to_owned()), ..config })
    }

    /// Names the member's file in an `error` that one of its values has caused.
    pub(super) fn locate(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.at(path.display()),
            None => error,
        }
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        // The TOML parser's own message quotes the line, which could be part of the private key.
        let malformed = |cause: toml::de::Error| {
            let line = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = line.matches('\n').count() + 1;
            Error::new(say!(
                "cluster-file-malformed",
                line,
                cause = text::cut(cause.message().trim(), 120)
            ))
            .with_help(say!("cluster-file-malformed-help"))
        };
        let Versioned { format } = toml::from_str(text).map_err(malformed)?;
        Error::check_format("member's file", format.into(), FORMAT)?;
        let config: Self = toml::from_str(text).map_err(malformed)?;
        if config.members.iter().all(|member| member.name != config.name) {
            let message = say!("cluster-unknown-member", name = text::excerpt(&config.name));
            let known = config.members.iter().map(|member| &member.name);
            return Err(Error::new(message).suggesting(&config.name, known));
        }
        Ok(config)
    }

    pub(crate) fn me(&self) -> Pid {
        let place = self.members.iter().position(|member| member.name == self.name);
        Pid::from_index(place.expect("it is a member"))
    }

    pub(crate) fn member(&self, number: Pid) -> &Member {
        &self.members[number.index()]
    }
}

impl std::str::FromStr for Member {
    type Err = Error;

    /// `NAME=HOST:PORT`.
    fn from_str(written: &str) -> Result<Self> {
        let like = || Error::new(say!("write-it-like", code = "a=host.example:7000"));
        let (name, address) = written.split_once('=').ok_or_else(like)?;
        let (host, port) = address.rsplit_once(':').ok_or_else(like)?;
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        if !name.starts_with(char::is_alphanumeric)
            || !name.chars().all(is_plain)
            || name.len() > 64
        {
            refuse!("cluster-bad-name");
        }
        if host.is_empty()
            || host.contains(|c: char| c.is_whitespace() || c == '/')
            || port.parse::<std::num::NonZeroU16>().is_err()
        {
            return Err(like());
        }
        Ok(Self { name: name.to_owned(), address: address.to_owned() })
    }
}

fn check(members: &[Member]) -> Result<()> {
    if members.len() > MAX_MEMBERS {
        refuse!("cluster-too-large", limit = MAX_MEMBERS);
    }
    // Some file systems take `A.toml` for `a.toml`.
    if let Some(name) = members.iter().map(|m| m.name.to_lowercase()).duplicates().next() {
        refuse!("cluster-shared-name", name);
    }
    match members.iter().map(|member| &member.address).duplicates().next() {
        Some(address) => refuse!("cluster-shared-address", address),
        None => Ok(()),
    }
}
