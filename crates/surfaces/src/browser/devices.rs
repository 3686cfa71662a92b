//! Pairing, signing in and choosing a person's browsers.

use std::{sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use sidelight_gateway::{BUILT_IN_SOURCE, SourceChanges, new_token};
use sidelight_outbound::{Pusher, Subscription};
use sidelight_protocol::{
    AuditAction, Device, DeviceSettings, DeviceState, FromDevice, Pairing, Problem, SourceChange, ThreadDevice,
    ToDevice,
};
use sidelight_store::{Audited, SealingKey, Store, StoreError, StoredDevice, now};
use sidelight_threads::Rules;
use tokio::sync::{OnceCell, mpsc};

use super::{
    language::one_line,
    links::{Links, Undo},
};

const CODE_LIFETIME: Duration = Duration::from_secs(10 * 60);
const MOST_DEVICES: usize = 50;
const NAME_CHARS: usize = 80;
const INSTALL_ID_BYTES: usize = 100;
const PUSH_KEY: &str = "push-key";

#[derive(Debug, thiserror::Error)]
pub enum PairingError {
    #[error("This code is wrong, used or expired. Make a new one in Sidelight's settings.")]
    BadCode,
    #[error("A person can pair {MOST_DEVICES} browsers at most. Remove one in Sidelight's settings.")]
    TooMany,
    #[error("This browser is no longer paired. Pair it again with a new code.")]
    UnknownDevice,
    #[error("The server's store failed. Its log has the details.")]
    Store(#[from] StoreError),
}

impl From<PairingError> for Problem {
    fn from(error: PairingError) -> Self {
        let code = match &error {
            PairingError::BadCode | PairingError::TooMany => "bad_code",
            PairingError::UnknownDevice => "unknown_device",
            PairingError::Store(error) => {
                tracing::error!(%error, "the store failed");
                "store_failed"
            }
        };
        Self::new(code, error.to_string())
    }
}

type Result<T, E = StoreError> = std::result::Result<T, E>;

pub struct Devices {
    pub(super) store: Store,
    pub(super) links: Links,
    pub(super) rules: Arc<dyn Rules>,
    changes: SourceChanges,
    sealing: SealingKey,
    contact: String,
    pusher: OnceCell<Pusher>,
}

/// A device's place among the connected, until it is dropped.
pub struct Connected {
    /// It ends when the device is revoked, or connects again.
    pub frames: mpsc::Receiver<ToDevice>,
    pub ready: ToDevice,
    device: StoredDevice,
    attachment: Undo,
}

impl Devices {
    /// `contact` is how a push service can reach the operator.
    pub fn new(
        store: Store,
        sealing: SealingKey,
        rules: Arc<dyn Rules>,
        changes: SourceChanges,
        contact: String,
    ) -> Self {
        Self { store, links: Links::default(), rules, changes, sealing, contact, pusher: OnceCell::new() }
    }

    pub async fn offer_pairing(&self, owner: &str, chat_url: &str) -> Result<Pairing> {
        let (secret, expires_at) =
            (BASE64.encode(rand::random::<[u8; 18]>()), now() + CODE_LIFETIME.as_millis() as i64);
        self.store.put_pairing(owner, &secret, expires_at).await?;
        Ok(Pairing { code: format!("sl1.{}.{secret}", BASE64.encode(chat_url)), expires_at })
    }

    /// Whose socket begins with this frame. It uses nothing up.
    pub async fn owner_of(&self, first: &FromDevice) -> Result<String, PairingError> {
        match first {
            FromDevice::Pair { code, .. } => {
                self.store.pairing_owner(secret_of(code)).await?.ok_or(PairingError::BadCode)
            }
            FromDevice::Auth { credential, .. } => {
                Ok(self.store.device_with(credential).await?.ok_or(PairingError::UnknownDevice)?.owner)
            }
            _ => Err(PairingError::UnknownDevice),
        }
    }

    /// Also gives the device's credential.
    pub async fn pair(&self, code: &str, install_id: &str, name: &str) -> Result<(Connected, String), PairingError> {
        let secret = Some(secret_of(code)).filter(|_| (1..=INSTALL_ID_BYTES).contains(&install_id.len()));
        let owner =
            self.store.take_pairing(secret.ok_or(PairingError::BadCode)?).await?.ok_or(PairingError::BadCode)?;
        if self.store.devices(&owner).await?.len() >= MOST_DEVICES {
            return Err(PairingError::TooMany);
        }
        let credential = new_token();
        let device = self.store.pair_device(&owner, install_id, &device_name(name), &credential).await?;
        let entry = Audited::new(&owner, AuditAction::BrowserPaired, &device.settings.name, "extension");
        self.store.audit(&entry.with(serde_json::json!({"id": device.id}))).await?;
        Ok((self.connect(device, &credential, &[]).await?, credential))
    }

    pub async fn sign_in(
        &self,
        credential: &str,
        settings: DeviceSettings,
        running: &[String],
    ) -> Result<Connected, PairingError> {
        let mut device = self.store.device_with(credential).await?.ok_or(PairingError::UnknownDevice)?;
        device.settings = self.keep_settings(&device, settings).await?;
        self.connect(device, credential, running).await
    }

    async fn connect(
        &self,
        device: StoredDevice,
        credential: &str,
        running: &[String],
    ) -> Result<Connected, PairingError> {
        let vapid_key = self.pusher().await?.public_key();
        let (frames, attachment) = self.links.attach(&device.id, running);
        // A revocation since the first look found no socket to close.
        self.store.device_with(credential).await?.ok_or(PairingError::UnknownDevice)?;
        self.announce(&device.owner);
        Ok(Connected { frames, ready: ToDevice::Ready { device: self.shown(&device), vapid_key }, device, attachment })
    }

    /// Takes any frame after the first, and gives the answer to it, if it has one.
    pub async fn hear(
        &self,
        Connected { device, .. }: &Connected,
        frame: FromDevice,
    ) -> Result<Option<ToDevice>, PairingError> {
        match frame {
            FromDevice::Reply { task_id, outcome } => self.links.reply(&device.id, &task_id, outcome),
            FromDevice::Granted { id, granted } => self.links.granted(&device.id, &id, granted),
            FromDevice::Update { settings } => {
                self.keep_settings(device, settings).await?;
                self.announce(&device.owner);
            }
            FromDevice::Active => {
                // Not worth the connection.
                let _ = self.store.see_device(&device.id).await;
                self.announce(&device.owner);
            }
            FromDevice::Unpair => drop(self.revoke(&device.owner, &device.id, "extension").await?),
            FromDevice::Ping => return Ok(Some(ToDevice::Pong)),
            FromDevice::Pair { .. } | FromDevice::Auth { .. } => {}
        }
        Ok(None)
    }

    pub async fn disconnect(&self, Connected { device, attachment, .. }: Connected) {
        drop(attachment);
        // The date is only shown.
        let _ = self.store.see_device(&device.id).await;
        self.announce(&device.owner);
    }

    /// False if there was none. `surface` is for the audit log.
    pub async fn revoke(&self, owner: &str, id: &str, surface: &str) -> Result<bool> {
        let Some(name) = self.store.delete_device(owner, id).await? else { return Ok(false) };
        self.links.halt(id);
        self.links.dismiss(id, PairingError::UnknownDevice.into());
        self.announce(owner);
        let entry =
            Audited::new(owner, AuditAction::BrowserRevoked, &name, surface).with(serde_json::json!({"id": id}));
        self.store.audit(&entry).await.map(|()| true)
    }

    /// Those that can be reached come first, and among equals the one seen last.
    pub async fn list(&self, owner: &str) -> Result<Vec<Device>> {
        let mut devices: Vec<Device> = self.store.devices(owner).await?.iter().map(|it| self.shown(it)).collect();
        devices.sort_by_key(|device| (device.state == DeviceState::Paused, device.state == DeviceState::Offline));
        Ok(devices)
    }

    pub async fn of_thread(&self, owner: &str, thread_id: &str) -> Result<ThreadDevice> {
        let picked = self.store.picked_device(thread_id).await?;
        let device =
            self.list(owner).await?.into_iter().find(|device| picked.as_ref().is_none_or(|id| *id == device.id));
        Ok(ThreadDevice { device, picked: picked.is_some() })
    }

    /// False if the owner has no such device.
    pub async fn pick(&self, owner: &str, thread_id: &str, device_id: Option<&str>) -> Result<bool> {
        let devices = self.store.devices(owner).await?;
        let is_theirs = device_id.is_none_or(|id| devices.iter().any(|device| device.id == id));
        if is_theirs {
            self.store.pick_device(thread_id, device_id).await?;
            self.announce(owner);
        }
        Ok(is_theirs)
    }

    pub(super) fn announce(&self, owner: &str) {
        self.changes.announce(owner, BUILT_IN_SOURCE, SourceChange::State);
    }

    pub async fn pusher(&self) -> Result<&Pusher> {
        let load = async || {
            let new = Pusher::new_key().map_err(|_| StoreError::Unsealable)?;
            let key = self.store.shared_secret(&self.sealing, PUSH_KEY, "vapid", &new).await?;
            Pusher::new(&key, self.contact.clone()).ok_or(StoreError::Unsealable)
        };
        self.pusher.get_or_try_init(load).await
    }

    /// A subscription that could never work is left out, so that the device does not count as asleep.
    async fn keep_settings(&self, device: &StoredDevice, settings: DeviceSettings) -> Result<DeviceSettings> {
        let push = settings.push.filter(|push| {
            push.endpoint.len() <= 4096 && Subscription::new(&push.endpoint, &push.p256dh, &push.auth).is_ok()
        });
        let settings = DeviceSettings { name: device_name(&settings.name), paused: settings.paused, push };
        self.store.put_device_settings(&device.id, &settings).await?;
        if settings.paused {
            self.links.halt(&device.id);
        }
        Ok(settings)
    }

    fn shown(&self, device: &StoredDevice) -> Device {
        let state = match &device.settings {
            DeviceSettings { paused: true, .. } => DeviceState::Paused,
            _ if self.links.is_connected(&device.id) => DeviceState::Connected,
            DeviceSettings { push: Some(_), .. } => DeviceState::Asleep,
            _ => DeviceState::Offline,
        };
        let StoredDevice { id, settings, paired_at, last_seen_at, .. } = device.clone();
        Device { id, name: settings.name, state, paired_at, last_seen_at }
    }
}

fn secret_of(code: &str) -> &str {
    code.trim().rsplit('.').next().unwrap_or_default()
}

fn device_name(given: &str) -> String {
    Some(one_line(given, NAME_CHARS)).filter(|name| !name.is_empty()).unwrap_or_else(|| "Browser".into())
}
