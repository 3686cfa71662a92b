//! Keeps a server's configured secrets out of what people and models are shown of it.

use url::Url;

use crate::Endpoint;

const HIDDEN: &str = "[hidden]";
const SECRET_WORDS: [&str; 7] = ["auth", "cookie", "credential", "key", "pass", "secret", "token"];
/// Anything shorter turns up by chance.
const SHORTEST_NAMED: usize = 4;
const SHORTEST_UNNAMED: usize = 12;

#[derive(Default)]
pub(crate) struct Mask {
    /// Longest first, since one may hold another.
    secrets: Vec<String>,
}

impl Mask {
    pub fn of(endpoint: &Endpoint) -> Self {
        let mut mask = Self::default();
        match endpoint {
            Endpoint::Stdio { args, env, .. } => {
                env.iter().for_each(|(name, value)| mask.add_setting(name, value));
                let flags = std::iter::once("").chain(args.iter().map(String::as_str));
                for (before, arg) in flags.zip(args) {
                    let flag = if before.starts_with('-') && !before.contains('=') { before } else { "" };
                    for (name, value) in [Some((flag, &**arg)), arg.split_once(['=', ':'])].into_iter().flatten() {
                        if sounds_secret(name) {
                            mask.add_setting(name, value);
                        }
                        mask.add_url(value);
                    }
                }
            }
            Endpoint::Http { url, headers, oauth } => {
                headers.iter().for_each(|(name, value)| mask.add_setting(name, value));
                oauth.client_secret.iter().for_each(|secret| mask.add_setting("secret", secret));
                url.path().split('/').for_each(|segment| mask.add_setting("", segment));
                mask.add_url(url.as_str());
            }
        }
        mask.secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        mask
    }

    pub fn apply(&self, text: &str) -> String {
        self.secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }

    fn add_setting(&mut self, name: &str, value: &str) {
        let is_named = sounds_secret(name);
        // A path is what makes a stack trace readable.
        if !is_named && std::path::Path::new(value).is_absolute() {
            return;
        }
        let shortest = if is_named { SHORTEST_NAMED } else { SHORTEST_UNNAMED };
        // Standard error is kept by the line, and "Bearer x" may be quoted without its first word.
        let pieces = value.lines().chain(value.split_whitespace().last()).map(str::trim);
        self.secrets.extend(pieces.filter(|piece| piece.len() >= shortest).map(str::to_owned));
        self.add_url(value);
    }

    fn add_url(&mut self, text: &str) {
        let Ok(url) = Url::parse(text) else { return };
        url.password().into_iter().for_each(|password| self.add_setting("password", password));
        url.query_pairs().for_each(|(name, value)| self.add_setting(&name, &value));
    }
}

fn sounds_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    !name.contains('/') && SECRET_WORDS.iter().any(|word| name.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_hidden_wherever_they_were_configured_and_the_rest_stays() {
        let args = "-y @scope/key-server /srv/files --api-key k-1111 --token=t-2222 postgres://me:p-3333@db/shop";
        let env = [("PIN_SECRET", "4444"), ("ODD", "a-long-value-5555"), ("MODE", "debug"), ("DIR", "/srv/long/files")];
        let mask = Mask::of(&Endpoint::Stdio {
            command: "npx".into(),
            args: args.split(' ').chain(["--header", "Authorization: Bearer b-6666"]).map(str::to_owned).collect(),
            env: env.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            cwd: None,
        });
        assert_eq!(mask.apply("k-1111 t-2222 p-3333 4444 a-long-value-5555 b-6666"), [HIDDEN; 6].join(" "));
        let plain = "@scope/key-server /srv/files /srv/long/files debug";
        assert_eq!(mask.apply(plain), plain);
    }
}
