//! Coding agents, through a real ACP process that follows a script.

mod asks;
mod controls;
mod lent_tools;
mod lifetime;
mod updates;
