//! `sidelight backup`, `restore` and `move`.
//!
//! A backup is gzip. Its first line is `{"sidelight": VERSION, "files": {NAME: TEXT}}`, with the keys from the data
//! folder, and the store's own lines follow.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{BufRead, BufReader, BufWriter, Seek, Write},
    path::Path,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use sidelight_protocol::Limits;
use sidelight_store::{Contents, Location, StoreError, latest_format};

use crate::{
    ServerOptions, VERSION,
    data_dir::DataDir,
    keys::{KEY_FILE, KEY_VARIABLE, TOKEN_FILE},
};

#[derive(Serialize, Deserialize)]
struct Heading {
    sidelight: String,
    files: BTreeMap<String, String>,
}

fn existing_store(options: &ServerOptions) -> Result<Location> {
    let location = options.store_location()?;
    if let Location::Sqlite(path) = &location
        && !path.exists()
    {
        bail!("there is no store at {}; pass the server's --data-dir or --database-url", path.display());
    }
    Ok(location)
}

pub(crate) async fn back_up(file: &Path, with_keys: bool, options: &ServerOptions) -> Result<ExitCode> {
    let (store, data_dir) = (existing_store(options)?, DataDir::at(&options.data_dir));
    if file.exists() {
        bail!("{} exists already; name a new file", file.display());
    }
    let unused = |name: &str| name == KEY_FILE && options.environment.contains_key(KEY_VARIABLE);
    let names = [KEY_FILE, TOKEN_FILE].into_iter().filter(|name| with_keys && !unused(name));
    let files: BTreeMap<_, _> = names.filter_map(|name| Some((name.to_owned(), data_dir.kept_secret(name)?))).collect();
    let has_key = files.contains_key(KEY_FILE);
    // It is private, and gets its name only once it is whole.
    let folder = std::path::absolute(file)?.with_file_name("");
    let partial = tempfile::NamedTempFile::new_in(&folder)
        .map_err(|error| anyhow!("cannot write in {}: {}", folder.display(), error.kind()))?;
    let mut out = BufWriter::new(GzEncoder::new(partial.as_file(), Compression::fast()));
    writeln!(out, "{}", serde_json::json!(Heading { sidelight: VERSION.into(), files }))?;
    let contents = store.back_up(&mut out).await.map_err(|error| anyhow!("no backup was made: {error}"))?;
    out.into_inner().map_err(|error| error.into_error())?.finish()?.sync_all()?;
    partial.persist_noclobber(file)?;
    println!("Wrote {} with {}.", file.display(), in_words(&contents));
    println!(
        "{}",
        if has_key {
            "It has the key to the stored secrets, so keep it as safe as the server."
        } else {
            "It does not have the secret key. Keep that too: stored API keys and sign-ins open only with it."
        }
    );
    Ok(ExitCode::SUCCESS)
}

pub(crate) async fn restore(file: &Path, options: &ServerOptions) -> Result<ExitCode> {
    let name = file.display();
    let mut input = BufReader::new(GzDecoder::new(File::open(file).with_context(|| format!("cannot read {name}"))?));
    let heading = (&mut input).lines().next().and_then(|line| serde_json::from_str::<Heading>(&line.ok()?).ok());
    let heading = heading.with_context(|| format!("{name} is not a file that `sidelight backup` wrote"))?;
    let data_dir = DataDir::create(&options.data_dir)?;
    let contents = options.new_store_location(&data_dir)?.restore(input).await.map_err(nothing_restored)?;
    for (name, secret) in [KEY_FILE, TOKEN_FILE].into_iter().filter_map(|name| Some((name, heading.files.get(name)?))) {
        if data_dir.kept_secret(name).is_some_and(|kept| kept != *secret) {
            let (path, aside) = (options.data_dir.join(name), sidelight_store::new_id(name));
            fs::rename(&path, path.with_file_name(&aside))?;
            println!("The data folder had another {name}, which is now {aside}.");
        }
        data_dir.keep_secret(name, secret)?;
    }
    println!("Restored {}.", in_words(&contents));
    match (heading.files.get(KEY_FILE), options.environment.get(KEY_VARIABLE)) {
        (None, _) => println!("The backup has no secret key. Start Sidelight with the one that it had then."),
        (Some(kept), Some(given)) if kept != given.trim() => {
            println!("{KEY_VARIABLE} is not the backup's key. Set it to the text of {KEY_FILE} in the data folder.")
        }
        _ => {}
    }
    Ok(ExitCode::SUCCESS)
}

/// The old store stays as it is.
pub(crate) async fn move_to(url: &str, options: &ServerOptions) -> Result<ExitCode> {
    let (source, target) =
        (existing_store(options)?, url.trim().parse::<Location>().map_err(|error| anyhow!("--to: {error}"))?);
    if let Some(running) = DataDir::at(&options.data_dir).running() {
        bail!(
            "the server at {} is running, and what it stores from now on would be left behind; stop it first",
            running.home_url
        );
    }
    let lease = Duration::from_secs(Limits::default().lease_seconds);
    if source.format().await? == latest_format()
        && source.instances(lease).await?.iter().any(|instance| !instance.is_dead)
    {
        bail!("an instance is running, and what it stores from now on would be left behind; stop it first");
    }
    DataDir::create(&options.data_dir)?;
    let mut copy = BufWriter::new(tempfile::tempfile_in(&options.data_dir)?);
    source.back_up(&mut copy).await.map_err(|error| {
        anyhow!("nothing was moved from the old store, which --data-dir or SIDELIGHT_DATABASE_URL names: {error}")
    })?;
    let mut copy = copy.into_inner().map_err(|error| error.into_error())?;
    copy.rewind()?;
    let contents = target.restore(BufReader::new(copy)).await.map_err(|error| anyhow!("nothing was moved: {error}"))?;
    println!(
        "Copied {}. Start Sidelight with that URL in SIDELIGHT_DATABASE_URL and the same data folder. Without it, it opens the old store.",
        in_words(&contents)
    );
    Ok(ExitCode::SUCCESS)
}

fn nothing_restored(error: StoreError) -> anyhow::Error {
    match error {
        StoreError::File(_) | StoreError::Corrupt(_) => {
            anyhow!("nothing was restored: the backup is damaged or cut short ({error})")
        }
        _ => anyhow!("nothing was restored: {error}"),
    }
}

fn in_words(Contents { threads, rows }: &Contents) -> String {
    format!("{threads} thread{}, {rows} rows in all", if *threads == 1 { "" } else { "s" })
}
