use crate::{JsonSize, json::READABLE_LEVELS};

const MIB: usize = 1024 * 1024;

wire! {
    /// Set in the configuration file's `[limits]`, under the same names in snake_case.
    #[derive(Copy)]
    #[serde(default)]
    pub struct Limits {
        pub message_chars: usize,
        pub queued_messages: usize,
        pub body_bytes: usize,
        pub json_depth: usize,
        pub json_values: usize,
        pub attachment_bytes: usize,
        pub image_bytes: usize,
        pub attachments_per_message: usize,
        pub import_bytes: usize,
        pub instructions_chars: usize,
        pub listed_tools: usize,
        pub view_bytes: usize,
        pub app_bytes: usize,
        pub app_state_bytes: usize,
        pub chart_points: usize,
        pub parts_bytes: usize,
        pub result_bytes: usize,
        pub result_chars_for_model: usize,
        pub calls_per_turn: usize,
        pub call_seconds: u64,
        pub long_call_seconds: u64,
        pub app_call_seconds: u64,
        pub app_token_seconds: u64,
        pub browser_steps: usize,
        pub browser_step_seconds: u64,
        pub browser_wake_seconds: u64,
        pub pending_seconds: u64,
        pub ask_seconds: u64,
        pub stall_seconds: u64,
        pub frame_messages_per_second: usize,
        pub requests_per_minute: u32,
        pub messages_per_minute: u32,
        pub long_turn_seconds: u64,
        pub away_seconds: u64,
        pub lease_seconds: u64,
        pub drain_seconds: u64,
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_chars: 1_000_000,
            queued_messages: 20,
            body_bytes: 8 * MIB,
            json_depth: 64,
            json_values: 1_000_000,
            attachment_bytes: 25 * MIB,
            image_bytes: 15 * MIB / 4,
            attachments_per_message: 32,
            import_bytes: 128 * MIB,
            instructions_chars: 8000,
            listed_tools: 40,
            view_bytes: MIB,
            app_bytes: 16 * MIB,
            app_state_bytes: MIB,
            chart_points: 100_000,
            parts_bytes: 4 * MIB,
            result_bytes: 16 * MIB,
            result_chars_for_model: 100_000,
            calls_per_turn: 100,
            call_seconds: 120,
            long_call_seconds: 60 * 60,
            app_call_seconds: 15,
            app_token_seconds: 300,
            browser_steps: 50,
            browser_step_seconds: 30,
            browser_wake_seconds: 12,
            pending_seconds: 45,
            ask_seconds: 30 * 60,
            stall_seconds: 300,
            frame_messages_per_second: 200,
            requests_per_minute: 1200,
            messages_per_minute: 60,
            long_turn_seconds: 30,
            away_seconds: 15 * 60,
            lease_seconds: 10,
            drain_seconds: 20,
        }
    }
}

impl Limits {
    /// For JSON that is about to be read. The error is a sentence that names the limit.
    pub fn check_json(&self, size: JsonSize) -> Result<(), String> {
        self.check_size(size, self.json_depth)
    }

    /// For a message around what `json_depth` bounds. That is checked once the message has been read.
    pub fn check_readable(&self, size: JsonSize) -> Result<(), String> {
        self.check_size(size, READABLE_LEVELS)
    }

    fn check_size(&self, size: JsonSize, most_levels: usize) -> Result<(), String> {
        if size.levels > most_levels {
            return Err(format!("JSON can nest at most {} levels (limits.json_depth).", self.json_depth));
        }
        if size.values > self.json_values {
            return Err(format!("JSON can have at most {} values (limits.json_values).", self.json_values));
        }
        Ok(())
    }
}
