//! Paths as people write them in a file: relative to a folder, or starting with `~`.

use std::path::{Path, PathBuf, is_separator};

use crate::Environment;

#[derive(Clone, Copy)]
pub(super) struct Paths<'a> {
    /// What a relative path starts from. It is absolute.
    pub folder: &'a Path,
    pub environment: &'a Environment,
}

impl<'a> Paths<'a> {
    pub fn home(&self) -> Option<&'a Path> {
        let name = if cfg!(windows) { "USERPROFILE" } else { "HOME" };
        self.environment.get(name).filter(|home| !home.is_empty()).map(Path::new)
    }

    pub fn with_home(&self, text: &str) -> Result<String, String> {
        match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(is_separator)) {
            Some(rest) => {
                Ok(format!("{}{rest}", self.home().ok_or("it starts with ~, and HOME is not set")?.display()))
            }
            None => Ok(text.to_owned()),
        }
    }

    pub fn resolve(&self, text: &str) -> Result<PathBuf, String> {
        Ok(self.folder.join(self.with_home(text)?).components().collect())
    }

    /// A bare name stays as it is, to be found on `PATH`.
    pub fn program(&self, text: &str) -> Result<String, String> {
        if text.contains(is_separator) { Ok(self.resolve(text)?.display().to_string()) } else { Ok(text.to_owned()) }
    }
}
