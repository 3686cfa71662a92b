//! A child and its descendants, as a process group.

use std::{io, process::Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::{Child, Command};

/// Its input is a pipe that only this process holds, so the read returns when we end, however we end.
const WATCH: &str = "trap '' HUP INT TERM; read -r line; kill -s TERM 0; sleep 1; kill -s KILL 0";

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
    pub fn of(leader: &mut Child) -> io::Result<Self> {
        let id = leader.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)).ok_or(io::ErrorKind::NotFound)?;
        let mut watcher = Command::new("/bin/sh");
        watcher.args(["-c", WATCH, "sidelight-watcher"]).process_group(id.as_raw_nonzero().get());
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
        if let Some(mut group) = self.0 {
            kill_process_group(group.id, Signal::KILL).unwrap_or_default();
            drop(group.watcher.wait().await);
        }
    }
}
