use crate::{Abilities, Limits, Profile};

wire! {
    /// What a client needs before it draws anything.
    pub struct Session {
        pub version: String,
        pub person: Profile,
        pub abilities: Abilities,
        /// Whether use is priced. If so, `/api/credits` and a thread's `cost` answer.
        pub credits: bool,
        /// Whether `[voice]` is configured.
        pub voice: bool,
        pub settings: Settings,
        pub limits: Limits,
        /// The configuration file that the server reads, or would read if it existed. Only admins are told.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub config_file: Option<String>,
        /// If this answers with the text `sidelight`, frames can have origins of their own.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub frame_probe_url: Option<String>,
    }

    #[serde(default)]
    pub struct Settings {
        /// False leaves only the plain tool row where a view would be.
        pub views: bool,
        /// The sources whose apps may send a message themselves. Others can only draft one.
        pub sending_sources: Vec<String>,
        /// What every agent is told of the person, in all their threads.
        pub instructions: String,
    }

    pub struct SettingsPatch {
        pub views: Option<bool>,
        pub sending_sources: Option<Vec<String>>,
        pub instructions: Option<String>,
    }

    pub struct SignIn {
        pub token: String,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { views: true, sending_sources: Vec::new(), instructions: String::new() }
    }
}
