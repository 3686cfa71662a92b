//! The command line.

use std::{
    io::{IsTerminal, Write, stderr, stdout},
    net::{SocketAddr, ToSocketAddrs},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use anyhow::Context;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use directories::ProjectDirs;
use sidelight_agents::{AcpFactory, BRIDGE_COMMAND};
use sidelight_protocol::Limits;
use sidelight_surfaces::Charts;
use tracing_subscriber::EnvFilter;

use crate::{
    Environment, Extensions, Server, ServerOptions, allocator, app_commands, backup, bridge,
    config::Config,
    data_dir::DataDir,
    doctor, extension, files, http, mcp_list, run,
    signals::{Signal, stop_signal},
};

const CONFIG_FILE: &str = "sidelight.toml";
/// Those two would repeat what a request's own error says.
const USUAL_LOG: &str = "error,sidelight=info,rmcp=off,rustls_platform_verifier=off";
const USUAL_ADDRESS: &str = "127.0.0.1:7410";

/// A self-hosted agent chat with interactive views. With no command, it serves.
#[derive(Parser)]
#[command(name = "sidelight", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Start the server and print a sign-in link
    Serve(Serve),
    /// Run one turn in the terminal, through the running server or one that it starts
    Run {
        #[command(flatten)]
        request: run::Request,
        #[command(flatten)]
        places: Places,
    },
    /// Work with MCP servers
    #[command(subcommand)]
    Mcp(McpCommand),
    /// Work with mini apps
    #[command(subcommand)]
    App(AppCommand),
    /// Write the browser extension into a folder, from which Chrome loads it
    Extension {
        #[arg(long, value_name = "DIR", default_value = "sidelight-extension")]
        out: PathBuf,
    },
    /// Check the configuration, the store and all that they name, without changing anything
    Doctor {
        #[command(flatten)]
        places: Places,
        /// The address and port that the server will listen on
        #[arg(long, value_name = "ADDR", env = "SIDELIGHT_LISTEN", default_value = USUAL_ADDRESS, value_parser = socket_address)]
        listen: SocketAddr,
    },
    /// Write the whole store into one file, also while servers use it
    Backup {
        /// A new file, such as sidelight-backup.gz
        #[arg(value_name = "FILE")]
        out: PathBuf,
        /// Leave out the secret key and the owner's token
        #[arg(long)]
        without_keys: bool,
        #[command(flatten)]
        places: Places,
    },
    /// Fill an empty store, of either kind, from a backup
    Restore {
        #[arg(value_name = "FILE")]
        backup: PathBuf,
        #[command(flatten)]
        places: Places,
    },
    /// Copy the store of a stopped server into an empty database, as from SQLite to PostgreSQL
    Move {
        /// The new database, as a postgres:// URL
        #[arg(long, value_name = "URL")]
        to: String,
        #[command(flatten)]
        places: Places,
    },
    /// Print the script that makes a shell complete these commands
    Completions { shell: Shell },
    /// Started by a coding agent that takes MCP servers only on standard input and output
    #[command(name = BRIDGE_COMMAND, hide = true)]
    Bridge,
    /// Started by the server to read one PDF
    #[command(name = files::PDF_COMMAND, hide = true)]
    PdfText,
}

#[derive(Subcommand)]
enum McpCommand {
    /// Print the servers that the configuration names, and what was skipped. It starts none
    List(ConfigFile),
    /// Serve render_chart to another MCP host, on standard input and output
    Charts,
}

#[derive(Subcommand)]
enum AppCommand {
    /// Write a small app to start from, and print its configuration
    New {
        #[arg(value_name = "DIR", default_value = "my-app")]
        folder: PathBuf,
        #[command(flatten)]
        places: Places,
    },
    /// Explain why an app will not frame or connect
    Check {
        /// The ID of its section, [apps.ID]
        id: String,
        #[command(flatten)]
        places: Places,
    },
}

#[derive(Args)]
struct Serve {
    #[command(flatten)]
    places: Places,
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", env = "SIDELIGHT_LISTEN", default_value = USUAL_ADDRESS, value_parser = socket_address)]
    listen: SocketAddr,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// How the log is written to standard error
    #[arg(long, value_name = "FORMAT", env = "SIDELIGHT_LOG_FORMAT", default_value = "text")]
    log_format: LogFormat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum LogFormat {
    Text,
    /// One object on each line
    Json,
}

#[derive(Args)]
struct ConfigFile {
    /// The configuration file [default: sidelight.toml in the platform's configuration folder]
    #[arg(long, value_name = "FILE", env = "SIDELIGHT_CONFIG")]
    config: Option<PathBuf>,
}

#[derive(Args)]
struct Places {
    #[command(flatten)]
    file: ConfigFile,
    /// Where the store and the keys are kept [default: the platform's data folder]
    #[arg(long, value_name = "DIR", env = "SIDELIGHT_DATA_DIR")]
    data_dir: Option<PathBuf>,
    /// A postgres:// URL, to use instead of SQLite
    #[arg(long, value_name = "URL", env = "SIDELIGHT_DATABASE_URL", hide_env_values = true)]
    database_url: Option<String>,
}

/// Runs the command line of this process.
pub fn main(extensions: Extensions) -> ExitCode {
    allocator::return_large_blocks();
    let cli = Cli::parse();
    let filter = EnvFilter::try_from_env("SIDELIGHT_LOG").unwrap_or_else(|_| EnvFilter::new(USUAL_LOG));
    let command = cli.command.unwrap_or(Command::Serve(cli.serve));
    let logs_json = matches!(&command, Command::Serve(serve) if serve.log_format == LogFormat::Json);
    // Reporting that the log cannot be written, as on a full disk or a closed pipe, would panic in the task that logged.
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr).log_internal_errors(false);
    if logs_json {
        log.json().flatten_event(true).init()
    } else {
        log.with_ansi(stderr().is_terminal()).init()
    }
    let command = async {
        match command {
            Command::Serve(arguments) => serve(arguments, extensions).await,
            Command::Run { request, places } => {
                run::run(request, places.into_options(SocketAddr::from(([127, 0, 0, 1], 0)))?, extensions).await
            }
            Command::Mcp(McpCommand::List(file)) => {
                let config = Config::load(
                    file.path(|| true).as_deref(),
                    &environment(),
                    &extensions.registry(AcpFactory::default())?,
                )?;
                mcp_list::print(&config.mcp)?;
                Ok(ExitCode::SUCCESS)
            }
            Command::Mcp(McpCommand::Charts) => serve_charts().await,
            Command::App(AppCommand::New { folder, places }) => {
                app_commands::new(&folder, &places.into_usual_options()?, &extensions).await
            }
            Command::App(AppCommand::Check { id, places }) => {
                app_commands::check(&id, &places.into_usual_options()?, &extensions).await
            }
            Command::Extension { out } => extension::write(&out),
            Command::Doctor { places, listen } => doctor::run(&places.into_options(listen)?, &extensions).await,
            Command::Backup { out, without_keys, places } => {
                backup::back_up(&out, !without_keys, &places.into_usual_options()?).await
            }
            Command::Restore { backup, places } => backup::restore(&backup, &places.into_usual_options()?).await,
            Command::Move { to, places } => backup::move_to(&to, &places.into_usual_options()?).await,
            Command::Completions { shell } => print_completions(shell),
            Command::PdfText => files::print_pages(),
            Command::Bridge => bridge::run(&environment()).await,
        }
    };
    let result = tokio::runtime::Runtime::new().map_err(anyhow::Error::from).and_then(|runtime| {
        let result = runtime.block_on(command);
        // A read of the terminal cannot be cancelled, and must not hold up the exit.
        runtime.shutdown_background();
        result
    });
    result.unwrap_or_else(|error| {
        if logs_json {
            tracing::error!("{error:#}")
        } else {
            eprintln!("error: {error:#}")
        }
        ExitCode::FAILURE
    })
}

async fn serve(arguments: Serve, extensions: Extensions) -> anyhow::Result<ExitCode> {
    let options = arguments.places.into_options(arguments.listen)?;
    let token_is_given = options.environment.contains_key("SIDELIGHT_TOKEN");
    let stop = stop_signal()?;
    let server = Server::start(options, extensions).await?;
    let at_terminal = stdout().is_terminal();
    // Output that is not a terminal is usually a log, and whoever set the token has it already.
    let link = match token_is_given && !at_terminal {
        true => format!("{}login?token=<SIDELIGHT_TOKEN>", server.home_url()),
        false => server.sign_in_url(),
    };
    if arguments.log_format == LogFormat::Json {
        // A log that is collected is read by many, and so gets no token.
        tracing::info!(address = %server.address(), home = server.home_url(), "listening");
    } else {
        println!("Listening on http://{}\nSign in: {link}", server.address());
    }
    if at_terminal && !arguments.no_open && open::that_detached(server.sign_in_url()).is_err() {
        println!("Open that link in a browser.");
    }
    if stop.await == Signal::Terminate {
        let again = stop_signal()?;
        tokio::select! {
            () = server.drain() => {}
            _ = again => {}
        }
    }
    server.stop().await;
    Ok(ExitCode::SUCCESS)
}

fn print_completions(shell: Shell) -> anyhow::Result<ExitCode> {
    // The generator panics if it cannot write, as into `head`.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sidelight", &mut script);
    stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

async fn serve_charts() -> anyhow::Result<ExitCode> {
    let charts = Arc::new(Charts::new(http::chart_app, Limits::default()));
    sidelight_mcp::serve_stdio("sidelight-charts", charts.clone(), move |_, arguments| charts.render(arguments))
        .await?;
    Ok(ExitCode::SUCCESS)
}

impl ConfigFile {
    fn usual_path() -> Option<PathBuf> {
        ProjectDirs::from("", "", "sidelight").map(|folders| folders.config_dir().join(CONFIG_FILE))
    }

    fn path(self, is_needed: impl FnOnce() -> bool) -> Option<PathBuf> {
        let path = self.config.or_else(|| Self::usual_path().filter(|path| path.exists()));
        // A file in the working folder may have come with a cloned repository, and can send keys anywhere.
        if path.is_none() && Path::new(CONFIG_FILE).exists() && is_needed() {
            eprintln!("Not reading ./{CONFIG_FILE}. To use it, pass --config {CONFIG_FILE}.");
        }
        path
    }
}

fn environment() -> Environment {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

/// Trusts the company's own certificate authority, and has the Node programs that Sidelight starts do so too.
fn with_own_authority(mut environment: Environment) -> anyhow::Result<Environment> {
    let Some(path) = environment.get("SIDELIGHT_CA_FILE").filter(|path| !path.is_empty()) else {
        return Ok(environment);
    };
    let path = std::path::absolute(path)?.display().to_string();
    let pem = std::fs::read(&path).with_context(|| format!("SIDELIGHT_CA_FILE: cannot read {path}"))?;
    sidelight_outbound::trust(&pem).map_err(|why| anyhow::anyhow!("SIDELIGHT_CA_FILE: {path}: {why}"))?;
    environment.entry("NODE_EXTRA_CA_CERTS".into()).or_insert(path);
    Ok(environment)
}

impl Places {
    fn into_usual_options(self) -> anyhow::Result<ServerOptions> {
        self.into_options(USUAL_ADDRESS.parse()?)
    }

    fn into_options(self, listen: SocketAddr) -> anyhow::Result<ServerOptions> {
        let data_dir = self.data_dir.or_else(|| Some(ProjectDirs::from("", "", "sidelight")?.data_dir().to_owned()));
        let data_dir = data_dir.context("there is no home folder; pass --data-dir")?;
        Ok(ServerOptions {
            // A server that is running has read its own.
            config: self.file.path(|| DataDir::at(&data_dir).running().is_none()),
            usual_config: ConfigFile::usual_path(),
            database_url: self.database_url,
            environment: with_own_authority(environment())?,
            ..ServerOptions::new(data_dir, listen)
        })
    }
}

fn socket_address(text: &str) -> Result<SocketAddr, &'static str> {
    let addresses = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    addresses.ok_or("write an address and a port, such as 127.0.0.1:7410")
}
