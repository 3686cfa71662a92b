wire! {
    /// The body of every HTTP error.
    pub struct ErrorBody {
        pub error: Problem,
    }

    #[non_exhaustive]
    pub struct Problem {
        /// Stable, in snake_case, for programs.
        pub code: String,
        /// What happened and what to do next, for people.
        pub message: String,
    }
}

impl Problem {
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }
}
