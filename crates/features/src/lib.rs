#![doc = include_str!("../README.md")]

mod channel;
mod idx;
mod mfcc;
mod npy;
mod sound;
mod terms;
mod text;

pub use channel::{Band, Channel};
pub use idx::Idx;
pub use mfcc::{CEPSTRA, Mfcc};
pub use npy::Npy;
pub use sound::Sound;
pub use text::TextEncoder;

/// Why a file or a signal was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)] // The messages say it all.
pub enum Error {
    #[error("the file is cut short or corrupt ({0}); get it again")]
    Corrupt(String),
    #[error("this is not an IDX file of bytes; a gzipped one needs a name that ends in .gz")]
    NotIdx,
    #[error("the header claims {claimed} bytes of data, but the file holds {held}; get it again")]
    Length { claimed: u64, held: u64 },
    #[error("the header claims more than the limit of 2 GiB of data")]
    TooLarge,
    #[error("expected {expected}, but the IDX file has the shape {found:?}")]
    Shape { expected: &'static str, found: Vec<usize> },
    #[error("the sample rate is {found} Hz, and must be {allowed}; resample the file")]
    SampleRate { found: u32, allowed: &'static str },
    #[error("the file has {0} channels; mix it down to one")]
    Channels(u16),
    #[error("a sample or a channel setting is NaN, infinite or too large")]
    NotFinite,
    #[error(
        "it must be a .npy file with a matrix of floats, one row for each row of the table; {0}"
    )]
    NotMatrix(String),
    #[error(transparent)]
    Matrix(#[from] fewlabel_linalg::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    fn corrupt(reason: impl ToString) -> Self {
        Self::Corrupt(reason.to_string())
    }
}
