//! More than one person. `web/e2e` signs in through a real identity provider.

mod audit;
mod credits;
mod groups;
mod people;
mod routes;
