//! Which of the server's variables a child gets. The rest may be keys.

use std::collections::HashMap;

/// Compared without regard to case, as Windows does, and as proxy settings are written.
const INHERITED: [&[&str]; 5] = [
    &["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER"],
    &["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "XDG_STATE_HOME", "LC_ALL", "LC_CTYPE"],
    // Without these, npx and uvx reach no registry from a company's network.
    &["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_DIR", "SSL_CERT_FILE"],
    // Where a version manager's shim finds the real node or python.
    &["ASDF_DATA_DIR", "MISE_DATA_DIR", "NVM_DIR", "PYENV_ROOT", "VOLTA_HOME"],
    &[
        "APPDATA",
        "COMSPEC",
        "HOMEDRIVE",
        "HOMEPATH",
        "LOCALAPPDATA",
        "PATHEXT",
        "PROCESSOR_ARCHITECTURE",
        "PROGRAMFILES",
        "SYSTEMDRIVE",
        "SYSTEMROOT",
        "TEMP",
        "TMP",
        "USERNAME",
        "USERPROFILE",
    ],
];

pub(crate) fn inherited(host: &HashMap<String, String>) -> impl Iterator<Item = (&String, &String)> {
    host.iter().filter(|(name, _)| INHERITED.iter().copied().flatten().any(|known| known.eq_ignore_ascii_case(name)))
}
