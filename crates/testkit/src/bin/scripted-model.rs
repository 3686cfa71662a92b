//! Prints the server's base URL, and serves until stdin closes.

use sidelight_testkit::ScriptedModel;

#[tokio::main(flavor = "current_thread")]
async fn main() -> std::io::Result<()> {
    let model = ScriptedModel::start().await;
    println!("{}", model.url());
    tokio::io::copy(&mut tokio::io::stdin(), &mut tokio::io::sink()).await?;
    Ok(())
}
