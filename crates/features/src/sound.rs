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
        let reader = WavReader::new(bytes).map_err(Error::corrupt)?;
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
