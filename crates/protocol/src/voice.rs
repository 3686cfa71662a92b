//! Speaking and listening. Audio is passed on, and never stored.

wire! {
    pub struct Transcript {
        /// Empty if nothing was said.
        pub text: String,
    }

    pub struct SpeechRequest {
        /// At most 4,000 characters.
        pub text: String,
    }
}

wire_enum! {
    /// The clock of a voice conversation, by which it is paid for.
    #[derive(Copy, Eq)]
    pub enum VoiceClock {
        Running,
        /// A browser task is under way in the thread.
        Paused,
        Ended,
    }
}
