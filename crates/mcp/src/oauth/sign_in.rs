//! A sign-in, from the page that the person opens to the tokens that it earns.

use std::time::{Duration, Instant};

use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, CredentialStore, InMemoryCredentialStore,
    OAuthClientConfig, StoredCredentials, WWWAuthenticateParams,
};
use serde::Deserialize;
use sidelight_outbound::is_loopback;
use tokio::sync::watch;
use url::Url;

use super::{Challenge, Grant, OAuth, explain, http::is_safe_for_secrets};
use crate::failure::Failure;

const OPEN_ATTEMPTS: usize = 16;

/// The query with which a browser comes back.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct SignInReturn {
    pub(crate) state: String,
    code: Option<String>,
    iss: Option<String>,
    error: Option<String>,
    error_description: Option<String>,
}

pub(crate) struct Attempt {
    state: String,
    begun: Instant,
    issuer: Option<String>,
    manager: AuthorizationManager,
    credentials: InMemoryCredentialStore,
    challenge: Challenge,
    client_secret: Option<String>,
}

impl OAuth {
    /// Changes each time that the person comes back from a sign-in.
    pub fn returns(&self) -> watch::Receiver<Result<(), Failure>> {
        self.returns.subscribe()
    }

    /// Returns the page to open.
    pub async fn begin(&self) -> Result<String, Failure> {
        let failed = |error| explain("the sign-in could not begin", &error);
        let earlier = self.grant().await?.lock().await.clone();
        let mut challenge = self.challenge.lock().clone();
        challenge.header = challenge.header.or_else(|| earlier.as_ref()?.challenge.header.clone());
        let (mut manager, metadata, credentials) = self.discover(&challenge).await.map_err(failed)?;

        let issuer = metadata.issuer.as_ref().unwrap_or(&metadata.token_endpoint);
        let (same_issuer, other_issuer) = match earlier.map(|grant| grant.credentials) {
            Some(earlier) if earlier.issuer.as_ref() == Some(issuer) => (Some(earlier), None),
            earlier => (None, earlier),
        };
        if other_issuer.is_some_and(|earlier| Some(earlier.client_id) == self.spec.client_id) {
            let why = "the server has moved to an issuer that the configured client does not belong to; change the \
                       client, or sign out first";
            return Err(Failure::refused(why).quoting(issuer));
        }
        let scopes = self.scopes(&manager, &challenge, same_issuer).await;
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let client = self.client(&mut manager, &metadata, &scopes).await?;
        let client_secret = client.client_secret.clone().filter(|_| self.spec.client_id.is_none());
        manager.configure_client(client).map_err(failed)?;
        let page = manager.get_authorization_url(&scopes).await.map_err(failed)?;
        let page = Url::parse(&page).ok().filter(|page| is_safe_for_secrets(page, &self.url));
        let page = page.ok_or(Failure::refused("the server's sign-in page does not use https"))?;
        // The issuer wrote the start of the query, and rmcp the end.
        let state = page.query_pairs().filter(|(key, _)| key == "state").last();
        let state = state.ok_or(Failure::refused("the sign-in could not begin"))?.1.into_owned();

        let mut attempts = self.attempts.lock();
        if attempts.len() == OPEN_ATTEMPTS {
            attempts.remove(0);
        }
        let (begun, issuer) = (Instant::now(), metadata.issuer);
        attempts.push(Attempt { state, begun, issuer, manager, credentials, challenge, client_secret });
        Ok(page.into())
    }

    pub fn take_attempt(&self, state: &str) -> Option<Attempt> {
        let mut attempts = self.attempts.lock();
        attempts.retain(|attempt| attempt.begun.elapsed() < Duration::from_secs(self.host.limits.ask_seconds));
        let index = attempts.iter().position(|attempt| attempt.state == state)?;
        Some(attempts.remove(index))
    }

    /// `on_success` runs before the calls that wait for the sign-in go on.
    pub async fn finish(
        &self,
        attempt: Attempt,
        returned: SignInReturn,
        on_success: impl FnOnce(),
    ) -> Result<(), Failure> {
        let finished = self.redeem(attempt, returned).await.inspect(|()| on_success());
        drop(self.returns.send_replace(finished.clone()));
        finished
    }

    async fn redeem(&self, attempt: Attempt, returned: SignInReturn) -> Result<(), Failure> {
        let Some(code) = returned.code else {
            // Another issuer's words must not pass for this one's.
            let is_own = returned.iss.is_none() || returned.iss == attempt.issuer;
            let said = returned.error_description.or(returned.error).filter(|_| is_own);
            return Err(Failure::refused("the sign-in was refused").quoting(said.unwrap_or_default()));
        };
        let exchange = async {
            attempt.manager.exchange_code_for_token_with_issuer(&code, &attempt.state, returned.iss.as_deref()).await?;
            attempt.credentials.load().await?.ok_or(AuthError::AuthorizationRequired)
        };
        let credentials = exchange.await.map_err(|error| explain("the sign-in failed", &error))?;
        let Attempt { challenge, client_secret, .. } = attempt;
        let grant = Grant { server: self.url.clone(), challenge, client_secret, credentials };
        self.keep(&mut *self.grant().await?.lock().await, grant).await
    }

    /// A sign-in for more scopes keeps those that the last one had.
    async fn scopes(
        &self,
        manager: &AuthorizationManager,
        challenge: &Challenge,
        earlier: Option<StoredCredentials>,
    ) -> Vec<String> {
        let asked = WWWAuthenticateParams::parse(challenge.header.as_deref().unwrap_or_default(), &self.url);
        let mut scopes = self.spec.scopes.clone();
        if scopes.is_empty() || asked.is_insufficient_scope() {
            scopes.extend(manager.select_initial_scopes(&[]).await);
        }
        scopes.extend(earlier.into_iter().flat_map(|earlier| earlier.granted_scopes));
        scopes.retain(|scope| !scope.is_empty());
        scopes.sort();
        scopes.dedup();
        scopes
    }

    /// Each sign-in registers anew, since an issuer that has forgotten a client says so only to the browser.
    async fn client(
        &self,
        manager: &mut AuthorizationManager,
        metadata: &AuthorizationMetadata,
        scopes: &[&str],
    ) -> Result<OAuthClientConfig, Failure> {
        let callback = &self.host.callback_url;
        if let Some(id) = &self.spec.client_id {
            let mut client = OAuthClientConfig::new(id, callback);
            client.client_secret = self.spec.client_secret.clone();
            return Ok(client);
        }
        let reads_documents =
            metadata.additional_fields.get("client_id_metadata_document_supported") == Some(&true.into());
        if let Some(document) = self.spec.client_metadata_url.as_ref().filter(|_| reads_documents) {
            return Ok(OAuthClientConfig::new(document, callback));
        }
        let advice = "Sidelight could not register with the server's issuer, so the server needs a key in its headers, \
                      or oauth.client_id in the configuration file";
        let register = async {
            let kind = if Url::parse(callback).is_ok_and(|url| is_loopback(&url)) { "native" } else { "web" };
            // rmcp takes the kind of application from the last client.
            manager.configure_client(OAuthClientConfig::new("", callback).with_application_type(kind))?;
            manager.register_client("Sidelight", callback, scopes).await
        };
        register.await.map_err(|error| explain(advice, &error))
    }
}
