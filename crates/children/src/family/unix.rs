//! A child and its descendants: a process group, and on Linux also those that left it but still carry its mark.

use std::{io, process::Stdio, time::Duration};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
    time::timeout,
};

/// Its input is a pipe that only this process holds, so the read returns when we end, however we end.
/// A line says that the group has been warned already.
const WATCH: &str = r#"trap '' HUP INT TERM; read -r line || { kill -s TERM 0; sleep 1; }
kill -s KILL $(grep -slzxF "$1" /proc/[0-9]*/environ | cut -d / -f 3) 0"#;
const WATCHER_PATIENCE: Duration = Duration::from_secs(2);

pub(crate) fn command(program: &str, _variables: &[(&String, &String)]) -> Command {
    let mut command = Command::new(program);
    command.process_group(0);
    command
}

/// If it is dropped, its watcher ends the group.
pub(crate) struct Family(Option<Group>);

struct Group {
    id: Pid,
    /// As a member, it also keeps the group's id from being given to a stranger.
    watcher: Child,
}

impl Family {
    pub fn of(leader: &mut Child, mark: &str) -> io::Result<Self> {
        let id = leader.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)).ok_or(io::ErrorKind::NotFound)?;
        let mut watcher = Command::new("/bin/sh");
        watcher.args(["-c", WATCH, "sidelight-watcher", mark]).process_group(id.as_raw_nonzero().get());
        watcher.env_clear().env("PATH", "/usr/bin:/bin").current_dir("/");
        match watcher.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
            Ok(watcher) => Ok(Self(Some(Group { id, watcher }))),
            // Some systems let nobody join a group whose only member has exited.
            Err(_) if leader.try_wait()?.is_some() => Ok(Self(None)),
            Err(error) => {
                kill_process_group(id, Signal::KILL).unwrap_or_default();
                Err(io::Error::new(error.kind(), format!("/bin/sh, which watches over it, did not start: {error}")))
            }
        }
    }

    pub fn terminate(&self) {
        if let Some(group) = &self.0 {
            kill_process_group(group.id, Signal::TERM).unwrap_or_default();
        }
    }

    pub async fn kill(self, _leader: &Child) {
        let Some(Group { id, mut watcher }) = self.0 else { return };
        let is_told = match &mut watcher.stdin {
            Some(input) => input.write_all(b"\n").await.is_ok(),
            None => false,
        };
        if !is_told || timeout(WATCHER_PATIENCE, watcher.wait()).await.is_err() {
            kill_process_group(id, Signal::KILL).unwrap_or_default();
            drop(watcher.wait().await);
        }
    }
}
