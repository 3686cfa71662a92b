//! People, and the credentials with which they come in.

use crate::Timestamp;

wire! {
    pub struct Profile {
        pub id: String,
        pub name: String,
        /// Empty if none is known.
        pub email: String,
        pub role: PersonRole,
        pub groups: Vec<String>,
        pub origin: PersonOrigin,
        pub disabled: bool,
        /// Credits for each period, set by an admin in place of the configured amount.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub budget: Option<f64>,
        /// Absent until the first sign-in.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub signed_in_at: Option<Timestamp>,
    }

    pub struct PersonList {
        /// The owner, and then by name.
        pub people: Vec<Profile>,
        /// The groups that the configuration names.
        pub groups: Vec<String>,
        /// The identity provider's groups decide who is an admin, so the role of its people cannot be set here.
        pub provider_sets_roles: bool,
    }

    pub struct NewPerson {
        pub name: String,
        pub email: Option<String>,
        /// `member` unless given.
        pub role: Option<PersonRole>,
        pub groups: Option<Vec<String>>,
    }

    /// Of the owner only the budget can change. `name`, `email` and `groups` are for invited people.
    #[derive(Default)]
    pub struct PersonPatch {
        pub name: Option<String>,
        pub email: Option<String>,
        pub role: Option<PersonRole>,
        pub groups: Option<Vec<String>>,
        /// True also ends their sessions, tokens, paired browsers and turns. Their threads stay.
        pub disabled: Option<bool>,
        pub budget: Option<f64>,
        /// True gives them the configured budget again.
        pub usual_budget: Option<bool>,
    }

    /// A link that signs one browser in, once. It is shown only now.
    pub struct Invitation {
        pub person: Profile,
        /// `invite#CODE` under the home URL.
        pub url: String,
        pub expires_at: Timestamp,
    }

    pub struct InvitationCode {
        pub code: String,
    }

    pub struct SignInOptions {
        /// The identity provider's name, if there is one. `login/provider?next=PAGE` begins a sign-in there.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub provider: Option<String>,
    }

    /// What the person's groups allow, beside the agents, servers and apps that are listed for them.
    #[derive(Copy)]
    pub struct Abilities {
        /// Pairing a browser, and `browser_action`.
        pub browser: bool,
        /// Adding remote MCP servers.
        pub own_servers: bool,
    }

    pub struct ApiToken {
        pub id: String,
        pub name: String,
        pub scopes: Vec<TokenScope>,
        pub created_at: Timestamp,
        pub expires_at: Timestamp,
        /// To within an hour.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub used_at: Option<Timestamp>,
    }

    pub struct ApiTokenList {
        /// Oldest first.
        pub tokens: Vec<ApiToken>,
    }

    pub struct NewApiToken {
        pub name: String,
        pub scopes: Vec<TokenScope>,
        /// From 1 to 366; 90 unless given.
        pub days: Option<u32>,
    }

    pub struct MintedApiToken {
        #[serde(flatten)]
        pub info: ApiToken,
        /// Shown only this once.
        pub token: String,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum PersonRole {
        Admin,
        Member,
    }

    #[derive(Copy, Eq)]
    pub enum PersonOrigin {
        /// Whoever has the server's token.
        Owner,
        Provider,
        Invitation,
    }

    /// None includes another.
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum TokenScope {
        /// Read and follow threads.
        Read,
        /// Make, change and delete threads, send messages, run tools and stop turns.
        Send,
        /// Answer asks, and change what runs unasked.
        Approve,
    }
}
