//! Files that a person sends with a message.

wire! {
    /// Until it is sent, its bytes are at `/api/uploads/{id}`; afterwards at `/api/threads/{id}/files/{hash}`.
    pub struct Attachment {
        pub id: String,
        pub name: String,
        /// Told from its content, not its name.
        pub format: FileFormat,
        pub mime_type: String,
        pub bytes: usize,
        pub hash: String,
        /// The hash of the text that a model reads, among the thread's blobs. Absent for an image and a scanned PDF.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub text_hash: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pages: Option<usize>,
    }
}

wire_enum! {
    #[derive(Copy, Eq)]
    pub enum FileFormat {
        Image,
        Pdf,
        Text,
    }
}
