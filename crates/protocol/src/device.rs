//! Paired browsers, and their WebSocket at `/api/devices/socket`: JSON text frames.

use crate::{BrowserTask, Problem, StepOutcome, Timestamp};

pub const DEVICE_SOCKET_VERSION: u32 = 1;

wire! {
    pub struct Device {
        pub id: String,
        pub name: String,
        pub state: DeviceState,
        /// When it was first paired.
        pub paired_at: Timestamp,
        /// When it last connected, went away or was in use.
        pub last_seen_at: Timestamp,
    }

    pub struct DeviceList {
        /// In the order in which a thread would choose them.
        pub devices: Vec<Device>,
    }

    pub struct Pairing {
        /// `sl1.{the chat's address in base64url}.{secret}`. It works once.
        pub code: String,
        pub expires_at: Timestamp,
    }

    pub struct ThreadDevice {
        /// The one that the thread would use now.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub device: Option<Device>,
        /// True if the person chose it.
        pub picked: bool,
    }

    pub struct DevicePick {
        /// Leave it out to use the one seen last.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub device_id: Option<String>,
    }

    /// A Web Push subscription. The keys are in base64url.
    pub struct PushTarget {
        pub endpoint: String,
        pub p256dh: String,
        pub auth: String,
    }

    /// What the person has set in the extension.
    pub struct DeviceSettings {
        pub name: String,
        pub paused: bool,
        /// Present if it sleeps between sessions.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub push: Option<PushTarget>,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum DeviceState {
        Connected,
        /// A push wakes it.
        Asleep,
        Offline,
        Paused,
    }

    #[serde(tag = "type")]
    pub enum FromDevice {
        /// A first frame. `installId` is the extension's own, and stays the same when it pairs again.
        #[serde(rename_all = "camelCase")]
        Pair { version: u32, code: String, install_id: String, name: String },
        /// A first frame. `running` names the tasks that it has yet to reply to; the server gives up on any other.
        Auth { version: u32, credential: String, settings: DeviceSettings, running: Vec<String> },
        Update { settings: DeviceSettings },
        /// The person is using this browser.
        Active,
        #[serde(rename_all = "camelCase")]
        Reply { task_id: String, outcome: StepOutcome },
        /// The answer to `grantWanted`.
        Granted { id: String, granted: bool },
        Unpair,
        Ping,
    }

    #[serde(tag = "type")]
    pub enum ToDevice {
        /// Comes before `ready`, after `pair`.
        Paired { credential: String },
        /// `vapidKey` is the `applicationServerKey` to subscribe with, in base64url. Each open `grantWanted` follows.
        #[serde(rename_all = "camelCase")]
        Ready { device: Device, vapid_key: String },
        Task { task: Box<BrowserTask> },
        #[serde(rename_all = "camelCase")]
        GrantWanted { id: String, origin: String, summary: String },
        /// The server no longer waits for this task or grant.
        Cancel { id: String },
        /// Nothing has used the browser for a while. One that sleeps between sessions may go.
        SessionEnd,
        /// The socket then closes. After `unknown_device` or `bad_code` there is no point in trying again.
        Error { error: Problem },
        Pong,
    }
}
