//! A child and its descendants, as a process tree. If the server is killed, they only see their input close.

use std::{io, path::PathBuf, process::Stdio};

use tokio::process::{Child, Command};

/// Keeps the terminal's Ctrl+C from reaching the child before the server has stopped it.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// `npx` is `npx.cmd`, and the standard library looks only for `.exe`.
pub(crate) fn command(program: &str, variables: &[(&String, &String)]) -> Command {
    let path = variables.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("PATH"));
    let folders = path.into_iter().flat_map(|(_, path)| std::env::split_paths(path.as_str()));
    let mut files = folders.flat_map(|folder| ["exe", "cmd", "bat"].map(|end| folder.join(format!("{program}.{end}"))));
    let mut command = Command::new(files.find(|file| file.is_file()).unwrap_or_else(|| PathBuf::from(program)));
    command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    command
}

pub(crate) struct Family;

impl Family {
    pub fn of(_leader: &mut Child, _mark: &str) -> io::Result<Self> {
        Ok(Self)
    }

    /// Windows has no signal that asks a program without a window to leave.
    pub fn terminate(&self) {}

    /// The tree is found from its leader. Once that has exited, its id may be a stranger's.
    pub async fn kill(self, leader: &Child) {
        let Some(id) = leader.id() else { return };
        let mut taskkill = Command::new("taskkill");
        taskkill.args(["/T", "/F", "/PID", &id.to_string()]);
        drop(taskkill.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status().await);
    }
}
