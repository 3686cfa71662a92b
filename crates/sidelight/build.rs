//! Builds the web client, which the binary embeds. Cargo runs this again only when something in `web/` changes.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, exit},
};

const NEEDS_NODE: &str = "Sidelight's web client is built with Node.js 20.19 or later and npm. \
                          Install them (https://nodejs.org), then build again.";

fn main() {
    println!("cargo::rerun-if-env-changed=SIDELIGHT_WEB_DIST");
    let dist = match env::var_os("SIDELIGHT_WEB_DIST") {
        Some(prebuilt) => PathBuf::from(prebuilt),
        None => build_web(),
    };
    if !dist.is_absolute() || !dist.join("index.html").is_file() {
        fail(&format!("{} is not the absolute path of a built web client.", dist.display()));
    }
    println!("cargo::rustc-env=SIDELIGHT_WEB_DIR={}", dist.display());
}

fn build_web() -> PathBuf {
    let web = path_from("CARGO_MANIFEST_DIR").join("../../web");
    for folder in ["", "app", "client", "frames", "extension"] {
        watch(&web.join(folder), !folder.is_empty());
    }
    watch(&web.join("sdk"), false);
    for folder in ["scripts", "sdk/src", "sdk/starter"] {
        watch(&web.join(folder), true);
    }
    if !has_recent_node() {
        fail(NEEDS_NODE);
    }
    let dist = path_from("OUT_DIR").join("web");
    let modified = |path: &str| fs::metadata(web.join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&web, &dist, &["ci", "--include=dev", "--no-audit", "--no-fund"]);
    }
    npm(&web, &dist, &["run", "build"]);
    dist
}

fn watch(folder: &Path, with_folders: bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name() != "node_modules" && (with_folders || entry.path().is_file()) {
            println!("cargo::rerun-if-changed={}", entry.path().display());
        }
    }
}

fn has_recent_node() -> bool {
    let Ok(output) = Command::new("node").arg("--version").output() else { return false };
    let version = String::from_utf8_lossy(&output.stdout);
    version.trim_start_matches('v').split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>() >= vec![20, 19]
}

fn npm(web: &Path, dist: &Path, arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    match Command::new(program).args(arguments).current_dir(web).env("SIDELIGHT_WEB_OUT", dist).output() {
        Ok(output) if output.status.success() => {}
        Ok(output) => {
            eprintln!("{}{}", String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
            fail(&format!("`npm {}` failed in web/.", arguments.join(" ")));
        }
        Err(_) => fail(NEEDS_NODE),
    }
}

fn path_from(variable: &str) -> PathBuf {
    env::var_os(variable).expect("Cargo sets this for build scripts").into()
}

fn fail(message: &str) -> ! {
    println!("cargo::error={message}");
    exit(1)
}
