//! A mono signal, and reading one from a WAV file.

use crate::Error;
use hound::{SampleFormat, WavReader};

/// A mono signal at 8 or 16 kHz, with its mean removed.
#[derive(Clone, Debug)]
pub struct Sound {
    pub(crate) samples: Vec<f64>,
    pub(crate) rate: u32,
}

impl Sound {
    /// Takes samples from −1 to 1.
    pub fn new(mut samples: Vec<f64>, rate: u32) -> Result<Self, Error> {
        if rate != 8000 && rate != 16_000 {
            return Err(Error::SampleRate { found: rate, allowed: "8000 or 16000 Hz" });
        }
        if !samples.iter().all(|sample| sample.is_finite()) {
            return Err(Error::NotFinite);
        }
        let mean = samples.iter().sum::<f64>() / samples.len() as f64;
        samples.iter_mut().for_each(|sample| *sample -= mean);
        Ok(Self { samples, rate })
    }

    /// Decodes a WAV file of integer or float samples.
    pub fn from_wav(bytes: &[u8]) -> Result<Self, Error> {
        let plain = plain_wav(bytes);
        let reader = WavReader::new(plain.as_deref().unwrap_or(bytes)).map_err(Error::corrupt)?;
        let spec = reader.spec();
        if spec.channels != 1 {
            return Err(Error::Channels(spec.channels));
        }
        let claimed = u64::from(reader.len()) * u64::from(spec.bits_per_sample.div_ceil(8));
        if claimed > bytes.len() as u64 {
            return Err(Error::Length { claimed, held: bytes.len() as u64 });
        }
        let full_scale = 2f64.powi(i32::from(spec.bits_per_sample) - 1);
        let samples: Result<_, _> = match spec.sample_format {
            SampleFormat::Float => {
                reader.into_samples::<f32>().map(|sample| sample.map(f64::from)).collect()
            }
            SampleFormat::Int => reader
                .into_samples::<i32>()
                .map(|sample| sample.map(|value| f64::from(value) / full_scale))
                .collect(),
        };
        Self::new(samples.map_err(Error::corrupt)?, spec.sample_rate)
    }

    /// Samples per second.
    pub fn rate(&self) -> u32 {
        self.rate
    }
}

/// The file with only its format and its samples, which count as filling their containers. The decoder
/// misses the byte that pads a chunk of odd length, and does not know that 24 bits in 32 are the high ones.
fn plain_wav(bytes: &[u8]) -> Option<Vec<u8>> {
    const VALID_BITS: usize = 26;
    let (start, mut rest) = bytes.split_at_checked(12)?;
    let mut plain = start.to_vec();
    while !rest.starts_with(b"data") {
        let length = 8 + u32::from_le_bytes(*rest.get(4..)?.first_chunk()?) as usize;
        if rest.starts_with(b"fmt ") {
            let mut format = rest.get(..length).filter(|format| format.len() >= 24)?.to_vec();
            let number = |at: usize| u16::from_le_bytes([format[at], format[at + 1]]);
            let container_bits = number(20).checked_div(number(10))?.checked_mul(8)?.to_le_bytes();
            let is_extensible = number(8) == 0xfffe && format.len() >= VALID_BITS + 2;
            for at in [22].into_iter().chain(is_extensible.then_some(VALID_BITS)) {
                format[at..at + 2].copy_from_slice(&container_bits);
            }
            plain.extend(format);
        }
        rest = rest.get(length.next_multiple_of(2)..)?;
    }
    plain.extend(rest);
    Some(plain)
}

#[test]
fn odd_chunks_and_24_bits_in_32_are_read() {
    let chunk = |name: &[u8], body: &[u8]| {
        [name, &(body.len() as u32).to_le_bytes(), body, &vec![0; body.len() % 2]].concat()
    };
    let words =
        [0xfffe, 1, 8000, 0, 32_000, 0, 4, 32, 22, 24, 4, 0u16].map(u16::to_le_bytes).concat();
    let format = [&words[..], b"\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71"].concat();
    let samples = [1i32 << 30, -(1 << 30)].map(i32::to_le_bytes).concat();
    let body = [
        &b"WAVE"[..],
        &chunk(b"note", b"odd"),
        &chunk(b"fmt ", &format),
        &chunk(b"LIST", b"x"),
        &chunk(b"data", &samples),
    ]
    .concat();
    assert_eq!(Sound::from_wav(&chunk(b"RIFF", &body)).unwrap().samples, [0.5, -0.5]);
}
