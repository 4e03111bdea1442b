//! Simulated recording conditions.

use crate::{Error, Sound};
use serde::{Deserialize, Serialize};
use std::f64::consts::{PI, TAU};

/// The taps on each side of the telephone filter's centre.
const REACH: usize = 64;

/// The frequencies that reach the listener.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Band {
    /// 100 to 7,600 Hz, at 16 kHz.
    #[default]
    Wide,
    /// A telephone's 300 to 3,400 Hz, at 8 kHz. A sound that is at 8 kHz already is not filtered.
    Narrow,
}

impl Band {
    pub(crate) fn rate(self) -> u32 {
        if self == Self::Wide { 16_000 } else { 8000 }
    }

    pub(crate) fn limits(self) -> (f64, f64) {
        if self == Self::Wide { (100.0, 7600.0) } else { (300.0, 3400.0) }
    }
}

/// A change of tone and added noise. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Channel {
    /// The share of the previous sample that is added to each: positive dulls, negative brightens.
    pub tilt: f64,
    /// The signal-to-noise ratio of added white noise, in dB.
    pub snr: Option<f64>,
}

impl Channel {
    /// Tilts the sound, limits it to `band`, then adds noise, which is the same for every call.
    pub(crate) fn transmit(self, sound: &Sound, band: Band) -> Result<Vec<f64>, Error> {
        if sound.rate < band.rate() {
            return Err(Error::SampleRate {
                found: sound.rate,
                allowed: "16000 Hz for the wide band",
            });
        }
        let mut signal = add_previous(&sound.samples, self.tilt);
        if sound.rate > band.rate() {
            signal = telephone(&signal);
        }
        if let Some(snr) = self.snr {
            let power =
                signal.iter().map(|sample| sample * sample).sum::<f64>() / signal.len() as f64;
            let (width, mut state) = ((12.0 * power / 10f64.powf(snr / 10.0)).sqrt(), 1u32);
            for sample in &mut signal {
                state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                *sample += width * (f64::from(state) / 2f64.powi(32) - 0.5);
            }
        }
        Ok(signal)
    }
}

pub(crate) fn add_previous(signal: &[f64], share: f64) -> Vec<f64> {
    let previous = [0.0].iter().chain(signal);
    signal.iter().zip(previous).map(|(sample, previous)| sample + share * previous).collect()
}

/// The symmetric Hamming window.
pub(crate) fn hamming(length: usize) -> impl Iterator<Item = f64> {
    (0..length).map(move |n| 0.54 - 0.46 * (TAU * n as f64 / (length - 1) as f64).cos())
}

/// A windowed-sinc band-pass at 16 kHz, evaluated at the even samples only.
fn telephone(signal: &[f64]) -> Vec<f64> {
    let low_pass = |hertz: f64, k: f64| {
        let cutoff = 2.0 * hertz / 16_000.0;
        if k == 0.0 { cutoff } else { (PI * cutoff * k).sin() / (PI * k) }
    };
    let (low, high) = Band::Narrow.limits();
    let tap =
        |(k, window): (i32, f64)| window * (low_pass(high, k.into()) - low_pass(low, k.into()));
    let taps: Vec<f64> = (-(REACH as i32)..).zip(hamming(2 * REACH + 1)).map(tap).collect();
    let padded = [&[0.0; REACH], signal, &[0.0; REACH]].concat();
    let filter = |window: &[f64]| window.iter().zip(&taps).map(|(sample, tap)| sample * tap).sum();
    padded.windows(taps.len()).step_by(2).map(filter).collect()
}
