//! `fewlabel open`: a page on this machine for a whole campaign.
//!
//! It keeps no state of its own. Results go to a labels file and choices to a settings file, so the
//! commands give the page's answers. The browser's side is in the crate's folder `page`.

mod api;
mod assets;
mod choices;
mod media;
mod overview;
mod predictions;
mod problem;
mod project;
mod saving;
mod screens;
mod server;
mod start;
mod tables;

pub(super) use choices::Choices;
pub(super) use server::run;
