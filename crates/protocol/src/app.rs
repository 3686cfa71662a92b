//! MCP Apps: views whose HTML comes from a source of tools.

use crate::JsonObject;

wire! {
    pub struct AppRef {
        /// The id of the source, the only one that the app can call.
        pub source: String,
        pub source_name: String,
        /// The real name of the tool that showed it.
        pub tool: String,
        pub uri: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub prefers_border: Option<bool>,
        /// Why its HTML could not be had. Such a view has no frame.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub failure: Option<String>,
    }

    /// What an app's metadata said when it was shown, after checking.
    pub struct AppManifest {
        pub dialect: AppDialect,
        /// The tool, as MCP lists it.
        #[schema(value_type = Object)]
        pub tool: JsonObject,
        pub csp: AppCsp,
        pub permissions: Vec<AppPermission>,
        /// Absent if the resource names none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub available_display_modes: Option<Vec<DisplayMode>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub preferred_display_mode: Option<DisplayMode>,
        /// What the metadata asked for and did not get, in words.
        pub warnings: Vec<String>,
    }

    /// CSP sources.
    #[derive(Default)]
    pub struct AppCsp {
        pub connect_domains: Vec<String>,
        pub resource_domains: Vec<String>,
        pub frame_domains: Vec<String>,
        pub base_uri_domains: Vec<String>,
    }

    /// What a host needs to start an app.
    pub struct AppLaunch {
        pub manifest: AppManifest,
        /// What it last saved with `ui/set-view-state`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schema(value_type = Option<Object>)]
        pub state: Option<JsonObject>,
        /// False if its server has been removed, so that its calls will fail.
        pub has_source: bool,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum AppDialect {
        Mcp,
        /// Written for `window.openai`.
        Openai,
    }

    #[derive(Copy, Eq)]
    pub enum AppPermission {
        Camera,
        Microphone,
        Geolocation,
        ClipboardWrite,
    }

    #[derive(Copy, Eq)]
    pub enum DisplayMode {
        Inline,
        Fullscreen,
        Pip,
    }

    /// The two ends of a JSON-RPC request.
    #[serde(tag = "kind")]
    pub enum AppOutcome {
        Result {
            #[schema(value_type = Object)]
            result: JsonObject,
        },
        Error { code: i32, message: String },
    }
}
