wire! {
    /// A web app at its own address, which opens beside the chat.
    pub struct MiniApp {
        pub id: String,
        pub name: String,
        pub description: String,
        pub icon: AppIcon,
        pub url: String,
        /// The only origin whose messages count.
        pub origin: String,
        /// Whether it may have tokens.
        pub auth: bool,
        /// True for the app that is built in.
        pub sample: bool,
        /// Why it cannot be opened from this address.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub unavailable: Option<String>,
    }

    pub struct MiniAppProblem {
        /// The entry that was refused. Absent if the file cannot be read, and the last good entries stand.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub id: Option<String>,
        pub message: String,
    }

    pub struct MiniAppList {
        pub apps: Vec<MiniApp>,
        pub problems: Vec<MiniAppProblem>,
    }

    /// A JWT that tells one app who the person is.
    pub struct AppToken {
        pub token: String,
        /// ISO 8601.
        pub expires_at: String,
    }

    pub struct AppFinding {
        pub code: String,
        pub message: String,
        /// True if no browser can show the app in a frame. Other findings may not apply to a signed-in browser.
        pub blocking: bool,
    }

    /// What the server learns by fetching an app.
    pub struct AppCheck {
        pub findings: Vec<AppFinding>,
    }
}

wire_enum! {
    #[derive(Copy, Default, Eq)]
    pub enum AppIcon {
        #[default]
        #[serde(rename = "app-window")]
        AppWindow,
        #[serde(rename = "bar-chart")]
        BarChart,
        #[serde(rename = "file-search")]
        FileSearch,
        #[serde(rename = "line-chart")]
        LineChart,
        Route,
        Stethoscope,
        Table,
    }
}
