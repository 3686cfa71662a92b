//! The data folder: the SQLite store, the owner's token, the sealing key, and the running server's address.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use serde::{Deserialize, Serialize};

use crate::auth::random_token;

const RUNNING: &str = "running.json";

pub(crate) struct DataDir(PathBuf);

/// How a command on this machine reaches the server.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Running {
    pub url: String,
    /// Good only while that process lives.
    pub token: String,
    /// Where a browser opens it.
    pub home_url: String,
}

impl DataDir {
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder
            .recursive(true)
            .create(path)
            .with_context(|| format!("cannot make the data folder {}", path.display()))?;
        Ok(Self(path.to_owned()))
    }

    /// It may not exist.
    pub fn at(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn database_path(&self) -> PathBuf {
        self.0.join("sidelight.db")
    }

    /// Made private here, because SQLite would make it readable by all in a folder that existed already.
    pub fn database(&self) -> anyhow::Result<PathBuf> {
        let path = self.database_path();
        if !path.exists() {
            private_file(&path).with_context(|| format!("cannot make {}", path.display()))?;
        }
        Ok(path)
    }

    /// The secret in the file `name`, which is made on first use.
    pub fn secret(&self, name: &str) -> anyhow::Result<String> {
        let path = self.0.join(name);
        let read_or_make = || match fs::read_to_string(&path) {
            Ok(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => {
                let secret = random_token();
                self.keep_secret(name, &secret).map(|()| secret)
            }
        };
        read_or_make().with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn kept_secret(&self, name: &str) -> Option<String> {
        Some(fs::read_to_string(self.0.join(name)).ok()?.trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn keep_secret(&self, name: &str, secret: &str) -> io::Result<()> {
        let mut file = private_file(&self.0.join(name))?;
        file.set_len(0)?;
        writeln!(file, "{secret}")?;
        file.sync_all()
    }

    /// The record counts only while the returned file is open, so a dead server's port is never sent anything.
    pub fn announce(&self, running: &Running) -> io::Result<File> {
        let mut file = private_file(&self.0.join(RUNNING))?;
        if file.try_lock().is_ok() {
            file.set_len(0)?;
            file.write_all(&serde_json::to_vec(running)?)?;
        }
        Ok(file)
    }

    pub fn running(&self) -> Option<Running> {
        let file = File::open(self.0.join(RUNNING)).ok()?;
        file.try_lock_shared().is_err().then(|| serde_json::from_reader(io::BufReader::new(file)).ok())?
    }
}

fn private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}
