//! One person's tokens for one server.

mod http;
mod sign_in;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use reqwest::{
    Response, StatusCode,
    header::{AUTHORIZATION, HeaderValue, WWW_AUTHENTICATE},
};
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, AuthorizationMetadata, CredentialStore, InMemoryCredentialStore,
    OAuthClientConfig, StoredCredentials, WWWAuthenticateParams,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sidelight_outbound::Reach;
use sidelight_store::{StoreError, now, patiently};
use tokio::sync::{Mutex, OnceCell, watch};
use url::Url;

pub use self::sign_in::SignInReturn;
use self::{http::IssuerHttp, sign_in::Attempt};
use crate::{
    Endpoint, Host, OAuthSpec, ServerSpec,
    failure::{Failure, Kind},
};

const GRANT_KIND: &str = "mcp-grant";
/// A token is renewed this long before its end, so that it does not expire on the way.
const MARGIN_SECONDS: u64 = 30;
/// An issuer says these of a client that it has forgotten.
const UNKNOWN_CLIENT: [&str; 2] = ["invalid_client", "unauthorized_client"];

pub(crate) struct OAuth {
    owner: String,
    id: String,
    url: Url,
    reach: Reach,
    spec: OAuthSpec,
    host: Arc<Host>,
    /// Held for the whole of a refresh, since a refresh token may work only once.
    grant: OnceCell<Mutex<Option<Grant>>>,
    is_signed_in: AtomicBool,
    challenge: parking_lot::Mutex<Challenge>,
    attempts: parking_lot::Mutex<Vec<Attempt>>,
    returns: watch::Sender<Result<(), Failure>>,
}

/// What the server said when it last turned a request away, and from where.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Challenge {
    header: Option<String>,
    is_nearby: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Grant {
    /// An id can be given to another address, which must not get the tokens.
    server: Url,
    challenge: Challenge,
    client_secret: Option<String>,
    /// They name their issuer. They stay without tokens when those lapse.
    credentials: StoredCredentials,
}

impl Grant {
    fn header(&self) -> Option<HeaderValue> {
        let tokens = json!(self.credentials.token_response);
        let mut header = HeaderValue::try_from(format!("Bearer {}", tokens["access_token"].as_str()?)).ok()?;
        header.set_sensitive(true);
        Some(header)
    }

    fn is_due(&self) -> bool {
        let tokens = json!(self.credentials.token_response);
        let times = self.credentials.token_received_at.zip(tokens["expires_in"].as_u64());
        let Some((received, lifetime)) = times else { return false };
        let margin = if tokens["refresh_token"].is_null() { 0 } else { MARGIN_SECONDS.min(lifetime / 2) };
        received.saturating_add(lifetime - margin) <= now().unsigned_abs() / 1000
    }
}

impl OAuth {
    pub fn of(owner: &str, server: &ServerSpec, host: &Arc<Host>) -> Option<Arc<Self>> {
        let Endpoint::Http { url, headers, oauth } = &server.endpoint else { return None };
        let has_own_key = headers.keys().any(|name| name.eq_ignore_ascii_case(AUTHORIZATION.as_str()));
        (!has_own_key).then(|| {
            Arc::new(Self {
                owner: owner.to_owned(),
                id: server.id.clone(),
                url: url.clone(),
                reach: server.reach(owner, host),
                spec: oauth.clone(),
                host: host.clone(),
                grant: OnceCell::new(),
                is_signed_in: AtomicBool::new(false),
                challenge: parking_lot::Mutex::default(),
                attempts: parking_lot::Mutex::default(),
                returns: watch::Sender::new(Ok(())),
            })
        })
    }

    pub fn is_signed_in(&self) -> bool {
        self.is_signed_in.load(Relaxed)
    }

    /// The header to send, renewed if it is due or is the one that the server has just `refused`.
    pub async fn authorization(self: &Arc<Self>, refused: Option<HeaderValue>) -> Result<Option<HeaderValue>, Failure> {
        let oauth = self.clone();
        // A refresh that is cut short would lose the only refresh token that still works.
        let work = tokio::spawn(async move {
            let mut grant = oauth.grant().await?.lock().await;
            let is_stale = |grant: &Grant| grant.header().is_some_and(|own| grant.is_due() || Some(own) == refused);
            if let Some(stale) = grant.clone().filter(is_stale) {
                // Only the person's home refreshes. One that stalled and was replaced may hold a token that is spent.
                if !patiently(|| oauth.host.store.is_home(&oauth.owner)).await.map_err(store_failed)? {
                    return Err(store_failed(StoreError::NotHome));
                }
                let renewed = oauth.refresh(stale).await?;
                oauth.keep(&mut grant, renewed).await?;
            }
            Ok(grant.as_ref().and_then(Grant::header))
        });
        work.await.unwrap_or_else(|_| Err(Failure::refused("the sign-in could not be renewed")))
    }

    /// Whether the server asks for a sign-in.
    pub fn challenge_in(&self, response: &Response) -> Option<Failure> {
        let lines = response.headers().get_all(WWW_AUTHENTICATE).iter().filter_map(|line| line.to_str().ok());
        let header = lines.collect::<Vec<_>>().join(", ");
        let failure = match response.status() {
            StatusCode::UNAUTHORIZED => Some(Failure::new(Kind::SignedOut, "the server needs a sign-in")),
            StatusCode::FORBIDDEN if WWWAuthenticateParams::parse(&header, &self.url).is_insufficient_scope() => {
                Some(Failure::new(Kind::TooFewScopes, "the server needs more access than the sign-in gave"))
            }
            _ => None,
        };
        let mut challenge = self.challenge.lock();
        challenge.is_nearby = sidelight_outbound::is_nearby(response);
        if failure.is_some() {
            challenge.header = Some(header);
        }
        failure
    }

    pub async fn forget(&self) -> Result<(), StoreError> {
        let mut grant = self.stored_grant().await?.lock().await;
        self.host.store.delete_secret(&self.owner, GRANT_KIND, &self.id).await?;
        *grant = None;
        self.attempts.lock().clear();
        self.is_signed_in.store(false, Relaxed);
        Ok(())
    }

    /// A grant that cannot be renewed comes back without tokens.
    async fn refresh(&self, mut grant: Grant) -> Result<Grant, Failure> {
        let renew = async {
            if json!(grant.credentials.token_response)["refresh_token"].is_null() {
                return Err(AuthError::AuthorizationRequired);
            }
            // The server may have moved to another issuer, and rmcp sends a refresh token only to its own.
            let (mut manager, _, credentials) = self.discover(&grant.challenge).await?;
            credentials.save(grant.credentials.clone()).await?;
            let mut client = OAuthClientConfig::new(&grant.credentials.client_id, &self.host.callback_url);
            let is_configured = self.spec.client_id.as_ref() == Some(&client.client_id);
            client.client_secret = if is_configured { &self.spec.client_secret } else { &grant.client_secret }.clone();
            manager.configure_client(client)?;
            manager.refresh_token().await?;
            credentials.load().await?.ok_or(AuthError::AuthorizationRequired)
        };
        match renew.await {
            Ok(renewed) => grant.credentials = renewed,
            Err(error) if is_final(&error) => grant.credentials.token_response = None,
            Err(error) => return Err(explain("the sign-in could not be renewed", &error)),
        }
        Ok(grant)
    }

    /// Finds the server's issuer. The manager leaves its tokens in the store that comes with it.
    async fn discover(
        &self,
        challenge: &Challenge,
    ) -> Result<(AuthorizationManager, AuthorizationMetadata, InMemoryCredentialStore), AuthError> {
        let http = IssuerHttp { server: self.url.clone(), server_reach: self.reach, is_nearby: challenge.is_nearby };
        // A query may hold a key, which is not for the issuer.
        let mut resource = self.url.clone();
        resource.set_query(None);
        resource.set_fragment(None);
        let mut manager = AuthorizationManager::new_with_oauth_http_client(resource, Arc::new(http)).await?;
        let metadata = manager.resolve_metadata_from_challenge(challenge.header.as_deref()).await?.metadata;
        let credentials = InMemoryCredentialStore::new();
        manager.set_metadata(metadata.clone());
        manager.set_credential_store(credentials.clone());
        Ok((manager, metadata, credentials))
    }

    async fn grant(&self) -> Result<&Mutex<Option<Grant>>, Failure> {
        self.stored_grant().await.map_err(store_failed)
    }

    async fn stored_grant(&self) -> Result<&Mutex<Option<Grant>>, StoreError> {
        let load = async || {
            let stored = self.host.store.secrets(&self.host.key, &self.owner, GRANT_KIND).await?;
            let text = stored.into_iter().find(|(id, _)| *id == self.id).and_then(|(_, text)| text.ok());
            let grant = text.and_then(|text| serde_json::from_str::<Grant>(&text).ok());
            let grant = grant.filter(|grant| grant.server == self.url);
            self.is_signed_in.store(grant.as_ref().and_then(Grant::header).is_some(), Relaxed);
            Ok(Mutex::new(grant))
        };
        self.grant.get_or_try_init(load).await
    }

    /// The old tokens are spent, so the new ones are kept in memory even if the store fails.
    async fn keep(&self, place: &mut Option<Grant>, grant: Grant) -> Result<(), Failure> {
        let text = json!(grant).to_string();
        self.is_signed_in.store(grant.header().is_some(), Relaxed);
        *place = Some(grant);
        patiently(|| self.host.store.put_secret(&self.host.key, &self.owner, GRANT_KIND, &self.id, &text))
            .await
            .map_err(store_failed)
    }
}

fn is_final(error: &AuthError) -> bool {
    match error {
        AuthError::AuthorizationRequired | AuthError::TokenRefreshRejected(_) => true,
        AuthError::TokenRefreshFailed(why) => UNKNOWN_CLIENT.iter().any(|code| why.contains(code)),
        _ => false,
    }
}

fn explain(why: &str, error: &AuthError) -> Failure {
    let causes = std::iter::successors(Some(error as &dyn std::error::Error), |error| error.source());
    Failure::refused(why).quoting(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
}

fn store_failed(error: StoreError) -> Failure {
    tracing::error!(%error, "the store failed");
    Failure::refused("the store failed, and the server's log has the details")
}
