//! The real binary, run in a fresh folder.

mod browser;
mod campaign;
mod classify;
mod files;
mod lab;
mod label;
mod made;
mod manual;
mod released;
mod reports;
mod results;
mod settings;
mod suggest;
