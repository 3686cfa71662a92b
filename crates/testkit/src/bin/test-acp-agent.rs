#[tokio::main]
async fn main() {
    sidelight_testkit::run_acp_agent().await;
    // A script may still be waiting at a gate.
    std::process::exit(0);
}
