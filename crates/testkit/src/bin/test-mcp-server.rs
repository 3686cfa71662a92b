//! See `sidelight_testkit::mcp`, and `--help`.

use axum::serve::ListenerExt;
use clap::Parser;
use sidelight_testkit::mcp::{self, Options};
use tokio::{io, net::TcpListener};

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let options = Options::parse();
    options.stderr.iter().for_each(|line| eprintln!("{line}"));
    if let Some(code) = options.exit {
        std::process::exit(code);
    }
    let linger = options.linger;
    if let Some(port) = options.http {
        let listener = TcpListener::bind(("127.0.0.1", port)).await?;
        let router = mcp::router(options).await;
        println!("http://{}/mcp", listener.local_addr()?);
        let listener = listener.tap_io(|socket| socket.set_nodelay(true).unwrap_or_default());
        tokio::spawn(axum::serve(listener, router).into_future());
        io::copy(&mut io::stdin(), &mut io::sink()).await?;
    } else {
        mcp::serve_stdio(options).await?;
    }
    if linger {
        std::future::pending::<()>().await;
    }
    Ok(())
}
