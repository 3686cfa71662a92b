//! The working folders that an operator allows.

use std::path::{Path, PathBuf};

use crate::{Result, ThreadError, clip};

/// The real path of `chosen`, if that is one of the `allowed` folders or lies inside one. Links are followed first.
pub fn admit_folder(allowed: &[PathBuf], chosen: &str) -> Result<PathBuf> {
    let is_allowed =
        |real: &PathBuf| allowed.iter().filter_map(|root| root.canonicalize().ok()).any(|root| real.starts_with(root));
    let real = Some(Path::new(chosen)).filter(|path| path.is_absolute()).and_then(|path| path.canonicalize().ok());
    // One message for both, so that it tells nothing of what exists elsewhere.
    real.filter(|real| real.is_dir() && is_allowed(real)).ok_or_else(|| {
        let roots: Vec<_> = allowed.iter().map(|root| root.to_string_lossy()).collect();
        ThreadError::Invalid(match roots.is_empty() {
            true => "This agent works in no folder.".to_owned(),
            false => format!(
                "{} does not exist, or is outside the folders that this agent may work in: {}. Choose another, or add it to `folders` in the configuration file.",
                clip(chosen, 300),
                roots.join(", ")
            ),
        })
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_out_of_the_allowed_folders() {
        let scratch = tempfile::tempdir().unwrap();
        let top = scratch.path().canonicalize().unwrap();
        for folder in ["code/shop", "code-secret"] {
            std::fs::create_dir_all(top.join(folder)).unwrap();
        }
        std::fs::write(top.join("code/file"), "").unwrap();
        std::os::unix::fs::symlink(top.join("code-secret"), top.join("code/link")).unwrap();
        let admit = |path: &str| admit_folder(&[top.join("code")], &format!("{}/{path}", top.display())).ok();
        assert_eq!(admit("code/shop/../shop/"), Some(top.join("code/shop")));
        for outside in ["code-secret", "code/../code-secret", "code/link", "code/file", "code/gone", "code/\0"] {
            assert_eq!(admit(outside), None, "{outside}");
        }
    }
}
