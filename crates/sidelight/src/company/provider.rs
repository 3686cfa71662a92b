//! Signing in at an OpenID provider: the authorization code flow, with PKCE.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use jsonwebtoken::{Algorithm, DecodingKey, Validation, jwk::Jwk};
use reqwest::{
    Method, Request,
    header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sidelight_outbound::{Reach, is_loopback};
use sidelight_threads::clip;
use tokio::sync::Mutex;
use url::{Url, form_urlencoded};

use crate::auth::random_token;

const PATIENCE: Duration = Duration::from_secs(15);
const METADATA_KEPT: Duration = Duration::from_secs(5 * 60);
const LARGEST_ANSWER: usize = 1024 * 1024;

pub(crate) struct ProviderSettings {
    pub name: String,
    /// With no slash at its end.
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub scopes: Option<Vec<String>>,
    pub groups_claim: String,
    pub admin_groups: Option<Vec<String>>,
    pub allowed_groups: Option<Vec<String>>,
    pub session_lifetime: Duration,
}

/// Without the secret.
impl std::fmt::Debug for ProviderSettings {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Provider({})", self.issuer)
    }
}

pub(crate) struct Provider {
    pub settings: ProviderSettings,
    redirect_uri: String,
    metadata: Mutex<Option<(Instant, Metadata)>>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Metadata {
    issuer: String,
    authorization_endpoint: Url,
    token_endpoint: Url,
    jwks_uri: Url,
    userinfo_endpoint: Option<Url>,
    #[serde(default)]
    scopes_supported: Vec<String>,
    token_endpoint_auth_methods_supported: Option<Vec<String>>,
}

/// What the browser that began a sign-in must bring back.
#[derive(Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub state: String,
    nonce: String,
    verifier: String,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Claims {
    /// The issuer and its id for the person. An email address can pass to someone else; this cannot.
    pub subject: String,
    pub name: String,
    pub email: String,
    pub groups: Vec<String>,
}

pub(crate) fn is_safe_for_secrets(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

impl Provider {
    pub fn new(settings: ProviderSettings, redirect_uri: String) -> Self {
        Self { settings, redirect_uri, metadata: Mutex::default() }
    }

    pub async fn metadata(&self) -> Result<Metadata> {
        if let Some((_, metadata)) = self.metadata.lock().await.as_ref().filter(|(at, _)| at.elapsed() < METADATA_KEPT)
        {
            return Ok(metadata.clone());
        }
        let url = format!("{}/.well-known/openid-configuration", self.settings.issuer);
        let metadata: Metadata =
            fetch(Request::new(Method::GET, url.parse()?)).await.with_context(|| format!("cannot read {url}"))?;
        let named = metadata.issuer.trim_end_matches('/');
        ensure!(named == self.settings.issuer, "the provider calls itself {named}; write that as oidc.issuer");
        ensure!(
            is_safe_for_secrets(&metadata.authorization_endpoint),
            "the provider's sign-in page does not use https"
        );
        *self.metadata.lock().await = Some((Instant::now(), metadata.clone()));
        Ok(metadata)
    }

    /// Also gives the page to open.
    pub async fn begin(&self) -> Result<(Attempt, Url)> {
        let Metadata { authorization_endpoint: mut page, scopes_supported, .. } = self.metadata().await?;
        let attempt = Attempt { state: random_token(), nonce: random_token(), verifier: random_token() };
        let usual = ["profile", "email"]
            .into_iter()
            .chain(scopes_supported.iter().map(String::as_str).filter(|it| *it == "groups"));
        let mut scopes: Vec<&str> =
            self.settings.scopes.as_ref().map_or(usual.collect(), |own| own.iter().map(String::as_str).collect());
        scopes.retain(|scope| *scope != "openid");
        scopes.insert(0, "openid");
        page.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("client_id", &self.settings.client_id),
            ("redirect_uri", &self.redirect_uri),
            ("scope", &scopes.join(" ")),
            ("state", &attempt.state),
            ("nonce", &attempt.nonce),
            ("code_challenge", &BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&attempt.verifier))),
            ("code_challenge_method", "S256"),
        ]);
        Ok((attempt, page))
    }

    pub async fn finish(&self, attempt: &Attempt, code: &str) -> Result<Claims> {
        let metadata = self.metadata().await?;
        let tokens: Value =
            fetch(self.redemption(&metadata, attempt, code)?).await.context("the provider did not take the code")?;
        let keys: Value = fetch(Request::new(Method::GET, metadata.jwks_uri.clone()))
            .await
            .context("cannot read the provider's keys")?;
        let id_token = tokens["id_token"].as_str().context("the provider sent no ID token")?;
        let mut claims = verify(id_token, &keys, &metadata.issuer, &self.settings.client_id, &attempt.nonce)?;
        let is_whole = self.groups_in(&claims).is_some() && ["name", "email"].iter().all(|key| claims[key].is_string());
        if let (false, Some(url), Some(token)) = (is_whole, metadata.userinfo_endpoint, tokens["access_token"].as_str())
        {
            let mut request = Request::new(Method::GET, url);
            request.headers_mut().insert(AUTHORIZATION, format!("Bearer {token}").parse()?);
            let mut more: Value = fetch(request).await.context("cannot read the person's details")?;
            ensure!(more["sub"] == claims["sub"], "the provider gave the details of another person");
            for (key, value) in claims.as_object().into_iter().flatten() {
                more[key] = value.clone();
            }
            claims = more;
        }
        self.read(&claims)
    }

    fn redemption(&self, metadata: &Metadata, attempt: &Attempt, code: &str) -> Result<Request> {
        let ProviderSettings { client_id, client_secret, .. } = &self.settings;
        let mut request = Request::new(Method::POST, metadata.token_endpoint.clone());
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "authorization_code").append_pair("code", code);
        form.append_pair("redirect_uri", &self.redirect_uri).append_pair("code_verifier", &attempt.verifier);
        let methods = metadata.token_endpoint_auth_methods_supported.as_ref();
        match client_secret {
            Some(secret) if methods.is_none_or(|methods| methods.iter().any(|it| it == "client_secret_basic")) => {
                let [id, secret] = [client_id, secret]
                    .map(|text| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>());
                let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{id}:{secret}")));
                request.headers_mut().insert(AUTHORIZATION, basic.parse()?);
            }
            secret => {
                form.append_pair("client_id", client_id)
                    .extend_pairs(secret.iter().map(|secret| ("client_secret", secret)));
            }
        }
        request.headers_mut().insert(CONTENT_TYPE, "application/x-www-form-urlencoded".parse()?);
        *request.body_mut() = Some(form.finish().into());
        Ok(request)
    }

    /// The claim's name may be a path, as in `realm_access.roles`, or have dots of its own, as a URL does.
    fn groups_in<'a>(&self, claims: &'a Value) -> Option<&'a Value> {
        let name = &self.settings.groups_claim;
        claims.get(name).or_else(|| name.split('.').try_fold(claims, |value, key| value.get(key)))
    }

    fn read(&self, claims: &Value) -> Result<Claims> {
        let text = |key: &str| claims[key].as_str().map(str::trim).filter(|text| !text.is_empty());
        let mut groups: Vec<String> = match self.groups_in(claims) {
            None if !claims["_claim_names"][&self.settings.groups_claim].is_null() => {
                bail!(
                    "the person has too many groups for the provider to list; have it send only those assigned to Sidelight"
                )
            }
            Some(Value::Array(groups)) => groups.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            one => one.and_then(Value::as_str).map(str::to_owned).into_iter().collect(),
        };
        groups.sort();
        groups.dedup();
        let id = claims["sub"].as_str().filter(|id| !id.is_empty()).context("the ID token has no subject")?;
        let name = text("name").or(text("preferred_username")).or(text("email")).unwrap_or(id);
        // Apps are told the address, and may take it for proof.
        let is_unverified = [json!(false), json!("false")].contains(&claims["email_verified"]);
        let email = text("email").filter(|_| !is_unverified).unwrap_or_default();
        let subject = format!("{} {id}", self.settings.issuer);
        Ok(Claims { subject, name: clip(name, 200).to_owned(), email: clip(email, 320).to_owned(), groups })
    }
}

fn verify(token: &str, keys: &Value, issuer: &str, client_id: &str, nonce: &str) -> Result<Value> {
    let header = jsonwebtoken::decode_header(token).context("the ID token cannot be read")?;
    let is_symmetric = [Algorithm::HS256, Algorithm::HS384, Algorithm::HS512].contains(&header.alg);
    ensure!(!is_symmetric, "the ID token is signed with a shared secret; have the provider use RS256 or ES256");
    let mut validation = Validation::new(header.alg);
    validation.set_issuer(&[issuer]);
    validation.set_audience(&[client_id]);
    validation.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
    // One by one, since a set may hold keys of kinds that cannot be read here.
    let keys = keys["keys"].as_array().into_iter().flatten().filter_map(|key| Jwk::deserialize(key).ok());
    let mut outcome = Err(anyhow!("the provider does not list the key that signed the ID token"));
    for key in keys.filter(|key| header.kid.is_none() || key.common.key_id == header.kid) {
        let decoded =
            DecodingKey::from_jwk(&key).and_then(|key| jsonwebtoken::decode::<Value>(token, &key, &validation));
        outcome = outcome.or(decoded.context("the ID token is not valid"));
    }
    let claims = outcome?.claims;
    ensure!(claims["nonce"] == nonce, "the ID token is for another sign-in");
    ensure!(claims["azp"].is_null() || claims["azp"] == client_id, "the ID token was given to another client");
    Ok(claims)
}

async fn fetch<T: DeserializeOwned>(mut request: Request) -> Result<T> {
    ensure!(is_safe_for_secrets(request.url()), "its address does not use https");
    request.headers_mut().insert(ACCEPT, "application/json".parse()?);
    *request.timeout_mut() = Some(PATIENCE);
    let response = sidelight_outbound::send(Reach::Anywhere, request).await?;
    let (status, body) = (response.status(), sidelight_outbound::read_up_to(response, LARGEST_ANSWER).await?);
    if !status.is_success() {
        let said: Value = serde_json::from_slice(&body).unwrap_or_default();
        let words = ["error", "error_description"].map(|key| clip(said[key].as_str().unwrap_or_default(), 300));
        bail!("it answered {status} {}", words.join(" ").trim());
    }
    serde_json::from_slice(&body).context("its answer is not the JSON that OpenID Connect asks for")
}

#[cfg(test)]
mod tests;
