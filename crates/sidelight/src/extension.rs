//! The browser extension that the web build made: as a folder, and as a zip.

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result, bail};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::http::web_folder;

const FOLDER: &str = "extension/";

pub(crate) fn zip() -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in web_folder(FOLDER) {
        zip.start_file(path, SimpleFileOptions::default())?;
        zip.write_all(&bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// An earlier copy is replaced in place, because Chrome knows an unpacked extension, and its pairing, by its folder.
pub(crate) fn write(folder: &Path) -> Result<ExitCode> {
    let files: Vec<_> = web_folder(FOLDER).map(|(path, bytes)| (folder.join(path), bytes)).collect();
    let manifest = fs::read(folder.join("manifest.json")).unwrap_or_default();
    let is_earlier_copy =
        serde_json::from_slice::<serde_json::Value>(&manifest).is_ok_and(|it| it["name"] == "Sidelight");
    if let Some((path, _)) = files.iter().find(|(path, _)| !is_earlier_copy && path.exists()) {
        bail!("{} exists and is not Sidelight's, so nothing was written; name a new folder", path.display());
    }
    for (path, bytes) in files {
        let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!(
        "Wrote {}.\n\n\
         1. Open chrome://extensions, and turn on Developer mode.\n\
         2. Choose Load unpacked, and that folder. If it is loaded already, press Reload.\n\
         3. In Sidelight's settings, under Browsers, make a pairing code.\n\
         4. Paste it into the extension's side panel, and press Pair.",
        std::path::absolute(folder)?.display()
    );
    Ok(ExitCode::SUCCESS)
}
