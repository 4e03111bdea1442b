#![doc = include_str!("../README.md")]

mod an4;
#[cfg(feature = "download")]
mod download;
mod generated;
mod labs;
mod mnist;
mod store;
mod tables;

pub use an4::{AN4_CREDIT, Recording, an4};
pub use mnist::{MNIST_CREDIT, mnist};
pub use store::Store;
pub use tables::Table;

use sha2::{Digest, Sha256};
use std::path::PathBuf;

/// Why data could not be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error(
        "{file} is not here, and {reason}; get it from {url} and put it in the folder that FEWLABEL_MIRROR names"
    )]
    Unavailable { file: String, url: String, reason: String },
    #[error("{path} is not the expected data: {reason}; replace it with {url}")]
    Damaged { path: PathBuf, url: String, reason: String },
    #[error("{path}: {reason}")]
    Io { path: PathBuf, reason: std::io::Error },
}

/// The SHA-256 of `bytes`, in lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn verify(bytes: &[u8], expected: &str) -> Result<(), String> {
    let found = sha256(bytes);
    if found == expected { Ok(()) } else { Err(format!("its SHA-256 is {found}, not {expected}")) }
}
