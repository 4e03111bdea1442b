//! MNIST's handwritten digits.

use crate::store::{Remote, Store};
use crate::{Error, verify};
use flate2::read::MultiGzDecoder;
use std::io::Read;

/// Whom to credit for [`mnist`], and its licence.
pub const MNIST_CREDIT: &str = "MNIST (LeCun, Cortes and Burges), CC BY-SA 3.0";

/// Checksums are of the unpacked bytes, because servers pack them differently.
const FILES: [(&str, &str); 4] = [
    (
        "train-images-idx3-ubyte.gz",
        "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    ),
    (
        "train-labels-idx1-ubyte.gz",
        "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    ),
    (
        "t10k-images-idx3-ubyte.gz",
        "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    ),
    (
        "t10k-labels-idx1-ubyte.gz",
        "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
    ),
];
const MOST_BYTES: u64 = 48 << 20;

/// The unpacked IDX files: training images, training labels, test images, test labels.
pub fn mnist(store: &Store) -> Result<[Vec<u8>; 4], Error> {
    let fetch = |(file, sha256): (&str, &str)| {
        let url = format!("https://ossci-datasets.s3.amazonaws.com/mnist/{file}");
        store.fetch(&Remote { file, url: &url, limit: MOST_BYTES }, |packed| {
            let mut bytes = Vec::new();
            let unpacked = MultiGzDecoder::new(packed).take(MOST_BYTES).read_to_end(&mut bytes);
            unpacked.map_err(|error| format!("it cannot be unpacked ({error})"))?;
            verify(&bytes, sha256).map(|()| bytes)
        })
    };
    Ok([fetch(FILES[0])?, fetch(FILES[1])?, fetch(FILES[2])?, fetch(FILES[3])?])
}
