//! `sidelight doctor`. It changes nothing, starts no program, and asks no model anything.

use std::{net::TcpListener, path::Path, process::ExitCode, time::Duration};

use anyhow::{Result, anyhow, bail};
use futures::future::join_all;
use reqwest::{Method, Request, Response};
use sidelight_agents::{AcpFactory, Registry};
use sidelight_mcp::Endpoint;
use sidelight_outbound::Reach;
use sidelight_store::{Location, SealingKey, latest_format};
use sidelight_surfaces::{Roster, check_app};
use sidelight_threads::Agents;
use url::Url;

use crate::{
    Environment, Extensions, ServerOptions,
    company::Provider,
    config::{self, Config, Whereabouts},
    data_dir::DataDir,
    http::PROVIDER_RETURN,
    keys::{KEY_FILE, KEY_VARIABLE, Keys, OTHER_KEY, WRONG_KEY},
    run::printable,
    site::{Authority, Site},
};

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Report {
    problems: usize,
}

impl Report {
    fn check(&mut self, what: &str, outcome: Result<String>) {
        self.problems += usize::from(outcome.is_err());
        match outcome {
            Ok(words) => say("ok", what, &words),
            Err(error) => say("PROBLEM", what, &format!("{error:#}")),
        }
    }
}

fn say(mark: &str, what: &str, words: &str) {
    println!("{mark:8} {}", printable(&format!("{what}: {words}")));
}

pub(crate) async fn run(options: &ServerOptions, extensions: &Extensions) -> Result<ExitCode> {
    let (mut report, environment) = (Report::default(), &options.environment);
    let registry = extensions.registry(AcpFactory::default())?;
    let config = Config::load(options.config.as_deref(), environment, &registry);
    let file = options
        .config
        .as_ref()
        .map_or("there is no file, so the defaults hold".into(), |path| path.display().to_string());
    report.check("Configuration", config.as_ref().map(|_| file).map_err(|error| anyhow!("{error:#}")));
    report.check("Data folder", data_folder(&options.data_dir));
    let lease = Duration::from_secs(config.as_ref().map(|config| config.limits).unwrap_or_default().lease_seconds);
    report.check("Store", store(options, lease).await);
    let running = DataDir::at(&options.data_dir).running();
    match (&running, TcpListener::bind(options.listen)) {
        (Some(running), _) => report.check("Server", answers(&format!("{}readyz", running.url), "ready").await),
        (None, Ok(_)) => say("ok", "Server", &format!("not running; {} is free", options.listen)),
        (None, Err(error)) => report.check("Server", Err(anyhow!("cannot listen on {}: {error}", options.listen))),
    }
    let proxies = ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"];
    for name in proxies.iter().chain(&["SIDELIGHT_CA_FILE"]).filter(|name| environment.contains_key(**name)) {
        say("ok", "Network", &format!("{name} is set, and the checks below use it"));
    }
    if let Ok(mut config) = config {
        let listen = running.as_ref().and_then(|it| Url::parse(&it.url).ok()?.socket_addrs(|| None).ok()?.pop());
        let site = Site::new(config.names.clone(), listen.unwrap_or(options.listen));
        addresses(&mut report, &site, running.is_some()).await;
        if let Some(settings) = config.provider.take() {
            if settings.allowed_groups.is_none() {
                say("note", "Identity provider", "with no oidc.allowed_groups, everyone whom it knows can sign in");
            }
            if !config.mcp.servers.is_empty() && config.groups.0.iter().all(|group| group.servers.is_none()) {
                say("note", "MCP servers", "no group lists any, so everyone gets all of them, with their keys");
            }
            let redirect = site.home_url() + PROVIDER_RETURN;
            let found = Provider::new(settings, redirect.clone()).metadata().await;
            report.check(
                "Identity provider",
                found.map(|_| format!("it answers, and must allow the redirect to {redirect}")),
            );
        }
        agents_and_servers(&mut report, &config, environment).await;
        let text = options.config.as_deref().map(config::read_text).transpose()?.unwrap_or_default();
        let roster = config::read_apps(&text, environment, &site)?;
        apps(&mut report, &roster, &site.home_url().parse()?).await;
        names_in_rules(&config, &registry, &roster);
    }
    println!(
        "\n{}",
        match report.problems {
            0 => "No problems found.".to_owned(),
            1 => "1 problem.".to_owned(),
            count => format!("{count} problems."),
        }
    );
    Ok(if report.problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn data_folder(path: &Path) -> Result<String> {
    let whole = std::path::absolute(path)?;
    let nearest = whole.ancestors().find(|folder| folder.exists()).unwrap_or(path);
    tempfile::tempfile_in(nearest).map_err(|error| anyhow!("cannot write in {}: {error}", nearest.display()))?;
    Ok(format!("{}{}", path.display(), if path.exists() { "" } else { ", which will be made" }))
}

async fn store(options: &ServerOptions, lease: Duration) -> Result<String> {
    let location = options.store_location()?;
    let (kind, format) = match &location {
        Location::Sqlite(path) => ("SQLite", if path.exists() { location.format().await? } else { 0 }),
        Location::Postgres(_) => {
            ("PostgreSQL", location.format().await.map_err(|error| anyhow!("cannot reach PostgreSQL: {error}"))?)
        }
    };
    let secret =
        options.environment.get(KEY_VARIABLE).cloned().or_else(|| DataDir::at(&options.data_dir).kept_secret(KEY_FILE));
    let keys = secret.map(|secret| Keys { owner_token: String::new(), secret: secret.trim().to_owned() });
    let latest = latest_format();
    if format > 0 && !location.opens_with(&SealingKey::new(keys.as_ref().map_or("", |keys| &keys.secret))).await? {
        bail!("{WRONG_KEY}");
    }
    Ok(match format {
        0 => format!("{kind}, empty"),
        _ if format > latest => bail!("{kind}, written by a newer Sidelight (storage format {format})"),
        _ if format < latest => {
            format!("{kind}, format {format}; the next start takes it to {latest}, so back it up first")
        }
        _ if kind == "SQLite" => format!("{kind}, format {format}"),
        _ => {
            let mut instances = location.instances(lease).await?;
            instances.retain(|instance| !instance.is_dead);
            if instances.iter().any(|instance| keys.as_ref().is_none_or(|keys| !keys.has_same_secret(&instance.keys))) {
                bail!("{OTHER_KEY}");
            }
            format!("{kind}, format {format}, instances running: {}", instances.len())
        }
    })
}

async fn addresses(report: &mut Report, site: &Site, is_running: bool) {
    let Some(public) = site.public_url() else { return };
    let frames = Authority::parse(public.authority()).and_then(|host| site.frame_origin("probe", &host));
    if !crate::company::is_safe_for_secrets(public) {
        say("note", "Public URL", "it does not use https, so sessions travel in the clear");
    }
    if frames.is_none() {
        say("note", "Sandbox domain", "there is none, so frames get no storage of their own and the sample app is off");
    }
    if !is_running {
        return say("note", "Public URL", "not tried, since the server is not running here");
    }
    report.check("Public URL", answers(&format!("{public}healthz"), "ok").await);
    if let Some(origin) = frames {
        report
            .check("Sandbox domain", answers(&format!("{origin}{}frames/probe", site.base_path()), "sidelight").await);
    }
}

async fn agents_and_servers(report: &mut Report, config: &Config, environment: &Environment) {
    let agents = config.finding.whereabouts.iter().map(|(id, place)| (format!("Agent {id}"), place.clone()));
    let servers = config.mcp.servers.iter().filter(|server| !server.disabled).map(|server| {
        let place = match &server.endpoint {
            Endpoint::Stdio { command, .. } => Whereabouts::Program(command.clone()),
            Endpoint::Http { url, .. } => Whereabouts::Address(url.to_string()),
        };
        (format!("MCP server {}", server.id), place)
    });
    let audio =
        config.voice.iter().flat_map(|voice| [("Transcription", &voice.listening), ("Speech", &voice.speaking)]);
    let audio = audio.map(|(what, service)| (what.to_owned(), Whereabouts::Address(service.url.to_string())));
    let checks = agents.chain(servers).chain(audio).map(async |(what, place)| match place {
        Whereabouts::Program(command) => (what, program(&command, environment)),
        // Its path and query may hold a key.
        Whereabouts::Address(url) => {
            let origin = Url::parse(url.trim()).map_or(String::new(), |url| url.origin().ascii_serialization());
            (what, get(&origin).await.map(|_| format!("{origin} can be reached")))
        }
    });
    join_all(checks).await.into_iter().for_each(|(what, outcome)| report.check(&what, outcome));
    for skipped in &config.mcp.skipped {
        let name = skipped.name.as_deref().unwrap_or("entries");
        report.check(&format!("MCP {name} in {}", skipped.file), Err(anyhow!("{}", skipped.reason)));
    }
}

async fn apps(report: &mut Report, roster: &Roster, home: &Url) {
    roster.problems.iter().for_each(|problem| report.check("App", Err(anyhow!("{}", problem.message))));
    let checks = roster.apps.iter().filter(|app| app.url.is_some()).map(async |app| (app, check_app(app, home).await));
    for (app, check) in join_all(checks).await {
        let blocking = check.findings.iter().find(|finding| finding.blocking);
        report.check(
            &format!("App {}", app.id),
            blocking.map_or(Ok("it can be framed".into()), |it| Err(anyhow!("{}", it.message))),
        );
    }
}

/// Only notes, since agents can also be found or added, and sources added by a program.
fn names_in_rules(config: &Config, registry: &Registry, roster: &Roster) {
    let agents = registry.list().agents;
    for group in &config.groups.0 {
        let kinds: [(_, _, Vec<&String>); 3] = [
            ("agent", &group.agents, agents.iter().map(|agent| &agent.id).collect()),
            ("MCP server", &group.servers, config.mcp.servers.iter().map(|server| &server.id).collect()),
            ("app", &group.apps, roster.apps.iter().map(|app| &app.id).collect()),
        ];
        for id in group.agents.iter().flatten().filter(|id| registry.get(id).is_some_and(|agent| agent.owner_only())) {
            say(
                "note",
                &format!("Group {}", group.name),
                &format!("it gets {id} only once that has owner_only = false"),
            );
        }
        for (kind, listed, known) in kinds {
            for id in listed.iter().flatten().filter(|id| *id != "*" && !known.contains(id)) {
                say("note", &format!("Group {}", group.name), &format!("the file has no {kind} \"{id}\""));
            }
        }
    }
    for (pricing, agent) in config.pricing.iter().flat_map(|pricing| agents.iter().map(move |agent| (pricing, agent))) {
        if pricing.token_prices(&agent.id, agent.model.as_deref()).is_none() {
            say("note", "Credits", &format!("the agent {} has no price, so its tokens are free", agent.id));
        }
    }
}

fn program(command: &str, environment: &Environment) -> Result<String> {
    let folders = std::env::split_paths(environment.get("PATH").map_or("", String::as_str));
    // A whole path takes the place of the folder that it is joined to.
    let mut places = folders.map(|folder| folder.join(command));
    let is_there = |path: &std::path::PathBuf| {
        ["exe", "cmd"].iter().any(|end| cfg!(windows) && path.with_extension(end).is_file()) || path.is_file()
    };
    Ok(places.find(is_there).ok_or_else(|| anyhow!("there is no program {command}; check PATH"))?.display().to_string())
}

async fn get(url: &str) -> Result<Response> {
    let mut request = Request::new(Method::GET, url.parse()?);
    *request.timeout_mut() = Some(PATIENCE);
    match sidelight_outbound::send(Reach::Anywhere, request).await {
        Err(sidelight_outbound::Error::Redirected(_)) => Ok(axum::http::Response::new("a redirect").into()),
        response => response.map_err(|error| anyhow!("cannot reach {url}: {error}")),
    }
}

async fn answers(url: &str, expected: &str) -> Result<String> {
    let response = get(url).await?;
    let (status, body) = (response.status(), sidelight_outbound::read_up_to(response, 200).await?);
    if body != expected.as_bytes() {
        bail!("{url} answered {status}: {}", String::from_utf8_lossy(&body).trim().replace('\n', " "));
    }
    Ok(format!("{url} answers"))
}
