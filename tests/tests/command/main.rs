//! The real binary, run in a fresh folder.

mod browser;
mod campaign;
mod classes;
mod classify;
mod files;
mod goals;
mod lab;
mod label;
mod made;
mod manual;
mod ranges;
mod released;
mod reports;
mod results;
mod settings;
mod suggest;
