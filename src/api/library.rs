//! Where a listing's problem and layers are found: in the catalogue, and then in one folder.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::catalogue::{ENTRIES, PROBLEMS};
use crate::error::{Error, Result};
use crate::file;
use crate::listing::Library;

#[derive(Default)]
pub(crate) struct Shelves {
    folder: Option<PathBuf>,
    /// The name or the path of the model, which a listing that is judged like it may not use as a layer.
    pub(super) model: Option<String>,
    /// Each file that has been read from the folder, with its text.
    pub(super) read: RefCell<Vec<(PathBuf, String)>>,
    /// Each file that was passed over, because the catalogue has another text under its name.
    pub(super) hidden: RefCell<Vec<PathBuf>>,
}

/// The text of a listing. A byte that is not UTF-8 becomes U+FFFD, which the lexer refuses anywhere but in a comment.
pub(crate) fn text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&file::read(path, 1)?).0.into_owned())
}

/// The text of a problem or an object of the catalogue.
pub(crate) fn problem(name: &str) -> Option<&'static str> {
    Some(PROBLEMS.iter().find(|problem| problem.0 == name)?.1)
}

impl Shelves {
    /// The catalogue, and the folder of the file at `path` if there is one.
    pub(crate) fn beside(path: Option<&Path>) -> Self {
        Self { folder: path.and_then(Path::parent).map(Path::to_owned), ..Self::default() }
    }

    fn is_model(&self, file: &str) -> bool {
        let real = |path: &str| Path::new(path).canonicalize().ok();
        self.model.as_deref().is_some_and(|model| {
            model == file || real(model).is_some_and(|model| Some(model) == real(file))
        })
    }

    fn in_folder(&self, path: PathBuf) -> Result<(String, String)> {
        let folder = path.with_file_name(".").canonicalize().ok();
        if path.canonicalize().ok().as_deref().and_then(Path::parent) != folder.as_deref() {
            return Err(Error::new(say!("link-out-of-folder", path = path.display()))
                .with_help(say!("link-out-of-folder-help")));
        }
        let found = (path.display().to_string(), text(&path)?);
        self.read.borrow_mut().push((path, found.1.clone()));
        Ok(found)
    }
}

impl Library for Shelves {
    fn find(&self, name: &str, is_problem: bool) -> Result<Option<(String, String)>> {
        let shipped = match is_problem {
            true => problem(name).map(str::to_owned),
            false => ENTRIES
                .iter()
                .find(|entry| entry.outline().name == name)
                .map(|entry| entry.annotated()),
        };
        let path = self.folder.as_ref().map(|folder| folder.join(format!("{name}.jeton")));
        let found = match (shipped, path.filter(|path| path.is_file())) {
            (Some(shipped), path) => {
                self.hidden
                    .borrow_mut()
                    .extend(path.filter(|path| text(path).is_ok_and(|own| own != shipped)));
                (name.to_owned(), shipped)
            }
            (None, Some(path)) => self.in_folder(path)?,
            (None, None) => return Ok(None),
        };
        if !is_problem && self.is_model(&found.0) {
            return Err(
                Error::new(say!("model-as-layer", name)).with_help(say!("model-as-layer-help"))
            );
        }
        Ok(Some(found))
    }

    fn names(&self, are_problems: bool) -> Vec<String> {
        match are_problems {
            true => PROBLEMS.iter().map(|problem| problem.0.to_owned()).collect(),
            false => ENTRIES.iter().map(|entry| entry.outline().name).collect(),
        }
    }
}
