//! `sidelight app new` and `sidelight app check`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use serde_json::json;
use sidelight_agents::AcpFactory;
use sidelight_protocol::{AppCheck, MiniAppList, MiniAppProblem, Session};
use sidelight_surfaces::check_app;

use crate::{
    Extensions, ServerOptions,
    config::{self, Config},
    data_dir::{DataDir, Running},
    run::{Client, printable},
    site::Site,
};

#[derive(rust_embed::Embed)]
#[folder = "../../web/sdk/starter"]
struct Starter;

fn running(options: &ServerOptions) -> Result<Option<Running>> {
    Ok(DataDir::create(&options.data_dir)?.running())
}

fn site(options: &ServerOptions, extensions: &Extensions) -> Result<Site> {
    let registry = extensions.registry(AcpFactory::default())?;
    Ok(Site::new(Config::load(options.config.as_deref(), &options.environment, &registry)?.names, options.listen))
}

pub(crate) async fn new(folder: &Path, options: &ServerOptions, extensions: &Extensions) -> Result<ExitCode> {
    let whole = std::path::absolute(folder)?;
    let words = whole.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words: Vec<&str> = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // Only plain words reach the files, where they stand in HTML, in script and in a host name.
    let words = if (1..=40).contains(&words.join("-").len()) { words } else { vec!["my", "app"] };
    let (id, mut name) = (words.join("-"), words.join(" "));
    name[..1].make_ascii_uppercase();
    // By its name, so that two apps can run side by side.
    let port = (5200 + id.bytes().fold(0, |sum, byte| (sum * 31 + u32::from(byte)) % 200)).to_string();
    let (home, config_file) = match running(options)? {
        Some(running) => {
            let session: Session = Client::new(&running)?.get("session").await?;
            (running.home_url, session.config_file.map(PathBuf::from))
        }
        None => (site(options, extensions)?.home_url(), options.config.clone().or(options.usual_config.clone())),
    };
    if let Some(file) = Starter::iter().map(|file| folder.join(&*file)).find(|file| file.exists()) {
        bail!("{} exists already, so nothing was written; name a new folder", file.display());
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (file, content) in Starter::iter().filter_map(|file| Some((folder.join(&*file), Starter::get(&file)?))) {
        let text = std::str::from_utf8(&content.data)?
            .replace("{{ID}}", &id)
            .replace("{{NAME}}", &name)
            .replace("{{PORT}}", &port);
        fs::write(&file, text.replace("{{HOST}}", home.trim_end_matches('/')))
            .with_context(|| format!("cannot write {}", file.display()))?;
    }
    let script = folder.join("serve.mjs").display().to_string();
    let is_plain = script.chars().all(|c| c.is_alphanumeric() || "/\\._-:".contains(c));
    let script = if is_plain { script } else { format!("'{}'", script.replace('\'', r"'\''")) };
    // On a first run not even its folder is there. If that cannot be made, the person's editor will say why.
    let _ = config_file.as_deref().and_then(Path::parent).map(fs::create_dir_all);
    let file = config_file.map_or("the configuration file".into(), |file| file.display().to_string());
    println!(
        "Wrote {}. Start it:\n\n  node {script}\n\nAdd this to {file}:\n\n[apps.{id}]\nname = \"{name}\"\n\
         url = \"http://{id}.localhost:{port}\"\n\nThen open {home}apps/{id}",
        folder.display()
    );
    Ok(ExitCode::SUCCESS)
}

pub(crate) async fn check(id: &str, options: &ServerOptions, extensions: &Extensions) -> Result<ExitCode> {
    let (home, AppCheck { findings }) = match running(options)? {
        Some(running) => {
            let client = Client::new(&running)?;
            let list: MiniAppList = client.get("apps").await?;
            // While the file cannot be read, the server's entries are older than what the person has written.
            let is_current = list.problems.iter().all(|problem| problem.id.is_some());
            let app = list.apps.iter().find(|app| app.id == id && is_current);
            let app = app.ok_or_else(|| unknown(id, list.apps.iter().map(|app| &*app.id), &list.problems))?;
            if let Some(why) = &app.unavailable {
                bail!("{why}");
            }
            (running.home_url, client.post(&format!("apps/{id}/check"), json!({})).await?)
        }
        None => {
            let site = site(options, extensions)?;
            let text = options.config.as_deref().map(config::read_text).transpose()?.unwrap_or_default();
            let roster = config::read_apps(&text, &options.environment, &site)?;
            let app = roster.apps.iter().find(|app| app.id == id);
            let app = app.ok_or_else(|| unknown(id, roster.apps.iter().map(|app| &*app.id), &roster.problems))?;
            (site.home_url(), check_app(app, &site.home_url().parse()?).await)
        }
    };
    println!("Checked {id} for a chat at {home}");
    for finding in &findings {
        println!(
            "\n{}: {}",
            if finding.blocking { "Problem" } else { "Possible problem" },
            printable(&finding.message)
        );
    }
    if findings.is_empty() {
        println!("Nothing in its entry, its headers or its page keeps it from being framed. Open {home}apps/{id}");
    }
    // An app that bundles the SDK has no script tag, and is sound.
    Ok(if findings.iter().all(|finding| finding.code == "no_script") { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn unknown<'a>(id: &str, known: impl Iterator<Item = &'a str>, problems: &[MiniAppProblem]) -> anyhow::Error {
    let known = known.collect::<Vec<_>>().join(", ");
    match problems.iter().rev().find(|problem| problem.id.as_deref().is_none_or(|refused| refused == id)) {
        Some(problem) => anyhow::anyhow!("{}", problem.message),
        None if known.is_empty() => anyhow::anyhow!("the configuration has no [apps.{id}]"),
        None => anyhow::anyhow!("the configuration has no [apps.{id}]; its apps are {known}"),
    }
}
