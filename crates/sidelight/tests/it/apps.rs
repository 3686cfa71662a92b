//! MCP Apps on the server's side. `web/e2e` has real ones in a real browser.

mod calls;
mod offers;
mod requests;
mod showing;

const ALLOW_OPEN: &str = "[policy]\nallow = [\"shop.open\"]";
const ALLOW_ALL: &str = "[policy]\nallow = [\"*\"]";
