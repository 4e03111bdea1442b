//! MNIST's file format, and the features of its images.

use crate::Error;
use flate2::read::MultiGzDecoder;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

const MOST_BYTES: u64 = 2 << 30;

/// An array of bytes of any number of dimensions.
#[derive(Clone, Debug)]
pub struct Idx {
    shape: Vec<usize>,
    values: Vec<u8>,
}

impl Idx {
    /// Reads a file, through gzip if its name ends in `.gz`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = BufReader::new(File::open(path)?);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            Self::read(MultiGzDecoder::new(file))
        } else {
            Self::read(file)
        }
    }

    /// Reads a stream. Memory grows with the bytes that come, never with what the header claims.
    pub fn read(mut reader: impl Read) -> Result<Self, Error> {
        let mut word = || {
            let mut bytes = [0; 4];
            reader.read_exact(&mut bytes).map(|()| bytes).map_err(Error::corrupt)
        };
        let [0, 0, 8, dimensions @ (1..)] = word()? else { return Err(Error::NotIdx) };
        let shape = (0..dimensions).map(|_| Ok(u32::from_be_bytes(word()?) as usize));
        let shape = shape.collect::<Result<Vec<usize>, Error>>()?;
        let claimed = shape.iter().fold(1u64, |bytes, &length| bytes.saturating_mul(length as u64));
        if claimed > MOST_BYTES {
            return Err(Error::TooLarge);
        }
        let mut values = Vec::new();
        let held =
            reader.take(claimed + 1).read_to_end(&mut values).map_err(Error::corrupt)? as u64;
        match held.cmp(&claimed) {
            std::cmp::Ordering::Less => Err(Error::Length { claimed, held }),
            std::cmp::Ordering::Greater => Err(Error::corrupt("data goes on past its stated end")),
            std::cmp::Ordering::Equal => Ok(Self { shape, values }),
        }
    }

    /// The values of a file of labels.
    pub fn labels(&self) -> Result<&[u8], Error> {
        match self.shape[..] {
            [_] => Ok(&self.values),
            _ => Err(Error::Shape { expected: "a list of labels", found: self.shape.clone() }),
        }
    }

    /// The Haar wavelet's low band of each image, without its border: the mean of each 2 x 2
    /// block, from 0 to 1. Returns the images one after another, and the values in each, which
    /// are 144 for MNIST.
    pub fn low_band(&self) -> Result<(Vec<f32>, usize), Error> {
        let [(1..), height @ (6..), width @ (6..)] = self.shape[..] else {
            return Err(Error::Shape {
                expected: "images of at least 6 x 6",
                found: self.shape.clone(),
            });
        };
        let mut features = Vec::with_capacity(self.values.len() / 4);
        for image in self.values.chunks_exact(height * width) {
            for row in 1..height / 2 - 1 {
                features.extend((1..width / 2 - 1).map(|column| {
                    let block =
                        [0, 1, width, width + 1].map(|at| image[2 * (row * width + column) + at]);
                    block.into_iter().map(f32::from).sum::<f32>() / (4.0 * 255.0)
                }));
            }
        }
        Ok((features, (height / 2 - 2) * (width / 2 - 2)))
    }
}
