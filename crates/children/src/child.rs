//! Starting a child, and seeing it to its end.

use std::{
    collections::{BTreeMap, HashMap},
    fmt, io,
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    time::Duration,
};

use tokio::{
    process::{self, ChildStdin, ChildStdout},
    sync::watch,
    task::JoinHandle,
    time::timeout,
};

use crate::{
    StderrTail,
    environment::inherited,
    family::{self, Family},
};

/// How long a child has to leave by itself, and again after it was told to.
const PATIENCE: Duration = Duration::from_secs(1);

/// Descendants inherit this variable. Coding agents run each command in a process group of its own.
const MARK: &str = "SIDELIGHT_FAMILY";

pub struct Program<'a> {
    /// A path, or a name to find on the child's `PATH`.
    pub command: &'a str,
    pub args: &'a [String],
    pub env: &'a BTreeMap<String, String>,
    pub cwd: Option<&'a Path>,
}

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
}

/// Dropping it stops the child in the background.
pub struct Child {
    stopping: watch::Sender<bool>,
    ending: watch::Receiver<Option<Ending>>,
    stderr: StderrTail,
}

/// Displays as the rest of a sentence about the child, such as "exited with code 1".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ending(Option<ExitStatus>);

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("the folder {0} does not exist")]
    NoFolder(PathBuf),
    #[error("the program {0} was not found; install it, or give its full path")]
    NoProgram(String),
    #[error("cannot start {command}: {cause}")]
    Refused { command: String, cause: io::Error },
}

impl Child {
    /// The child gets `program.env`, and of `host` only what programs need to run. Call it inside a Tokio runtime.
    pub fn start(program: &Program, host: &HashMap<String, String>) -> Result<(Self, Pipes), StartError> {
        let refused = |cause| StartError::Refused { command: program.command.to_owned(), cause };
        let variables: Vec<_> = inherited(host).chain(program.env).collect();
        let mut command = family::command(program.command, &variables);
        let mark = format!("{:032x}", rand::random::<u128>());
        command.args(program.args).env_clear().envs(variables).env(MARK, &mark).kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = program.cwd {
            if !folder.is_dir() {
                return Err(StartError::NoFolder(folder.to_owned()));
            }
            command.current_dir(folder);
        }
        let mut process = command.spawn().map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => StartError::NoProgram(program.command.to_owned()),
            _ => refused(cause),
        })?;
        let (Some(stdin), Some(stdout), Some(errors)) =
            (process.stdin.take(), process.stdout.take(), process.stderr.take())
        else {
            unreachable!("all three are piped");
        };
        let family = Family::of(&mut process, &format!("{MARK}={mark}")).map_err(refused)?;

        let stderr = StderrTail::default();
        let reading = tokio::spawn(stderr.clone().fill(errors));
        let (stopping, stop) = watch::channel(false);
        let (ended, ending) = watch::channel(None);
        tokio::spawn(async move { ended.send_replace(Some(see_out(process, family, reading, stop).await)) });
        Ok((Self { stopping, ending, stderr }, Pipes { stdin, stdout }))
    }

    pub fn stderr(&self) -> StderrTail {
        self.stderr.clone()
    }

    /// By then what it started has ended too, and its last words are in [`Self::stderr`].
    pub async fn ended(&self) -> Ending {
        let mut ending = self.ending.clone();
        ending.wait_for(Option::is_some).await.ok().and_then(|ending| *ending).unwrap_or(Ending(None))
    }

    /// Drop its standard input first: that is how it is asked to leave. Then it is told to, and then it is killed.
    pub async fn stop(&self) -> Ending {
        self.stopping.send_replace(true);
        self.ended().await
    }
}

async fn see_out(
    mut process: process::Child,
    family: Family,
    mut reading: JoinHandle<()>,
    mut stop: watch::Receiver<bool>,
) -> Ending {
    tokio::select! {
        _ = process.wait() => {}
        _ = stop.changed() => drop(timeout(PATIENCE, process.wait()).await),
    }
    family.terminate();
    // A wrapper such as npx may go before the real program. They share standard error, which closes with the last.
    let all_gone = timeout(PATIENCE, async { (process.wait().await, (&mut reading).await) }).await.is_ok();
    family.kill(&process).await;
    drop(process.start_kill());
    if !all_gone && timeout(PATIENCE, &mut reading).await.is_err() {
        reading.abort();
    }
    Ending(process.wait().await.ok())
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0.map(|status| (status, status.code())) {
            Some((_, Some(code))) => write!(f, "exited with code {code}"),
            Some((status, None)) => write!(f, "was ended by {}", status.to_string().replace("signal: ", "signal ")),
            None => f.write_str("ended"),
        }
    }
}
