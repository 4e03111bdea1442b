//! The real binary, run in a fresh folder.

mod campaign;
mod classify;
mod files;
mod label;
mod lab;
mod manual;
mod reports;
mod suggest;
