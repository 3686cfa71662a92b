//! A server under test, with a scratch home and a scripted model.

use std::{path::PathBuf, process::Stdio, sync::Arc};

use sidelight::{Extensions, Server, ServerOptions};
use sidelight_testkit::{ScriptedModel, fresh_postgres};
use tempfile::TempDir;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use super::eventually;

pub const TOKEN: &str = "test-token";

/// `{model}` in a configuration or a variable stands for the scripted model's URL.
const AGENT: &str = r#"
[agents.test]
kind = "openai-compatible"
base_url = "{model}/v1"
model = "scripted"
"#;

pub fn bearer(token: &str) -> (&'static str, String) {
    ("authorization", format!("Bearer {token}"))
}

enum Host {
    Stopped,
    Process(Child),
    InProcess(Box<Server>),
}

pub struct App {
    pub model: Arc<ScriptedModel>,
    /// The header that says who calls: the owner's token, unless this is a [`Self::client`].
    pub credential: (&'static str, String),
    /// With no slash at its end. It changes with each start.
    pub url: String,
    pub http: reqwest::Client,
    pub home: Arc<TempDir>,
    pub database_url: Option<String>,
    /// Sidelight, or an example that embeds it.
    pub program: PathBuf,
    variables: Vec<(String, String)>,
    extensions: Option<Arc<dyn Fn() -> Extensions>>,
    host: Host,
}

impl App {
    /// Not started yet. Its configuration has the agent `test`, and no automatic titles.
    pub async fn new() -> Self {
        let app = Self {
            model: ScriptedModel::start().await.into(),
            credential: bearer(TOKEN),
            url: String::new(),
            http: reqwest::Client::builder()
                .no_proxy()
                .tls_certs_only([])
                .redirect(reqwest::redirect::Policy::none())
                .build()
                .unwrap(),
            home: TempDir::new().unwrap().into(),
            database_url: None,
            program: env!("CARGO_BIN_EXE_sidelight").into(),
            variables: Vec::new(),
            extensions: None,
            host: Host::Stopped,
        };
        app.variable("SIDELIGHT_TOKEN", TOKEN).variable("OLLAMA_HOST", "{model}/nothing").with("")
    }

    pub async fn start() -> Self {
        Self::new().await.started().await
    }

    /// The same server, as it runs now, called with another credential.
    pub fn client(&self, credential: (&'static str, String)) -> Self {
        Self {
            model: self.model.clone(),
            url: self.url.clone(),
            http: self.http.clone(),
            home: self.home.clone(),
            database_url: self.database_url.clone(),
            program: self.program.clone(),
            variables: self.variables.clone(),
            extensions: None,
            host: Host::Stopped,
            credential,
        }
    }

    /// The same caller, at another instance or after a restart.
    pub fn at(&self, server: &Self) -> Self {
        server.client(self.credential.clone())
    }

    /// Not started. It has the same configuration, model and database, and folders of its own.
    pub fn sibling(&self) -> Self {
        let sibling = Self { home: TempDir::new().unwrap().into(), ..self.client(bearer(TOKEN)) };
        std::fs::copy(self.config_file(), sibling.config_file()).unwrap();
        sibling
    }

    /// The usual configuration and this, which may begin with top-level keys.
    pub fn with(self, more: &str) -> Self {
        self.configure(&format!("auto_title = false\n{more}\n{AGENT}"));
        self
    }

    /// Replaces the whole file. All but its apps count from the next start.
    pub fn configure(&self, text: &str) {
        std::fs::write(self.config_file(), text.replace("{model}", &self.model.url())).unwrap();
    }

    /// An empty value unsets it.
    pub fn variable(mut self, name: &str, value: &str) -> Self {
        self.variables.retain(|(old, _)| old != name);
        self.variables
            .extend((!value.is_empty()).then(|| (name.to_owned(), value.replace("{model}", &self.model.url()))));
        self
    }

    pub async fn on_postgres(mut self) -> Self {
        self.database_url = Some(fresh_postgres().await);
        self
    }

    /// Runs the server in this process, since only a program of one's own can add to it.
    pub fn extended(mut self, extensions: impl Fn() -> Extensions + 'static) -> Self {
        self.extensions = Some(Arc::new(extensions));
        self
    }

    pub async fn started(mut self) -> Self {
        self.launch().await;
        self
    }

    /// Stops it if it runs, and starts it.
    pub async fn restart(&mut self) {
        self.stop().await;
        self.launch().await;
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        let Host::Process(mut child) = std::mem::replace(&mut self.host, Host::Stopped) else { panic!("no process") };
        child.kill().await.unwrap();
    }

    /// Such as `STOP`.
    pub fn signal(&self, name: &str) {
        let signal = format!("kill -{name} {}", self.pid());
        assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    }

    pub fn pid(&self) -> u32 {
        let Host::Process(child) = &self.host else { panic!("no process") };
        child.id().unwrap()
    }

    /// It must exit cleanly.
    pub async fn exited(&mut self) {
        let Host::Process(mut child) = std::mem::replace(&mut self.host, Host::Stopped) else { panic!("no process") };
        assert!(eventually("the server to exit", child.wait()).await.unwrap().success());
    }

    /// SIGTERM, after which it must exit cleanly.
    pub async fn stop(&mut self) {
        if let Host::Process(_) = self.host {
            self.signal("TERM");
            self.exited().await;
        } else if let Host::InProcess(server) = std::mem::replace(&mut self.host, Host::Stopped) {
            server.stop().await;
        }
    }

    /// Runs a command to its end. Returns whether it succeeded, and all that it wrote.
    pub async fn run(&self, words: &[&str]) -> (bool, String) {
        let output = eventually("a command", self.command_of(words).output()).await.unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home.path().join("data")
    }

    /// Whether any file in the data folder holds this text in the clear.
    pub fn has_stored(&self, text: &str) -> bool {
        let mut files = std::fs::read_dir(self.data_dir()).unwrap().map(|entry| std::fs::read(entry.unwrap().path()));
        files.any(|bytes| String::from_utf8_lossy(&bytes.unwrap()).contains(text))
    }

    /// The binary, with this app's files and variables and no others.
    pub fn command(&self, subcommand: &str) -> Command {
        self.command_of(&[subcommand])
    }

    pub fn command_of(&self, words: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.env_clear().env("HOME", self.home.path()).envs(self.variables.clone()).current_dir(self.home.path());
        command.args(words).arg("--config").arg(self.config_file()).arg("--data-dir").arg(self.data_dir());
        command.args(self.database_url.iter().flat_map(|url| ["--database-url", url]));
        command.stdin(Stdio::null()).kill_on_drop(true);
        if words == ["serve"] {
            command.args(["--listen", "127.0.0.1:0", "--no-open"]);
        }
        command
    }

    fn config_file(&self) -> PathBuf {
        self.home.path().join("sidelight.toml")
    }

    async fn launch(&mut self) {
        if let Some(extensions) = &self.extensions {
            let mut options = ServerOptions::new(self.data_dir(), "127.0.0.1:0".parse().unwrap());
            options.config = Some(self.config_file());
            options.database_url = self.database_url.clone();
            options.environment = self.variables.iter().cloned().collect();
            options.environment.insert("HOME".into(), self.home.path().display().to_string());
            let server = Server::start(options, extensions()).await.unwrap();
            self.url = format!("http://{}", server.address());
            self.host = Host::InProcess(Box::new(server));
            return;
        }
        let mut child = self.command("serve").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        let line = eventually("the server to start", lines.next_line()).await.unwrap().expect("the server exited");
        self.url = line.strip_prefix("Listening on ").unwrap().to_owned();
        self.host = Host::Process(child);
    }
}
