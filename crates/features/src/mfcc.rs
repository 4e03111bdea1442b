//! Mel-frequency cepstral coefficients.

use crate::channel::{add_previous, hamming};
use crate::{Band, Channel, Error, Sound};
use realfft::{RealFftPlanner, RealToComplex};
use std::f64::consts::PI;
use std::sync::Arc;

/// The coefficients of a frame: c1 to c16. c0 is loudness, and is left out.
pub const CEPSTRA: usize = 16;
const FILTERS: usize = 24;
const PRE_EMPHASIS: f64 = 0.97;
/// Frames 30 dB below a file's loudest are silence.
const SILENCE: f64 = 1e-3;

/// The analysis for one band: frames of 25 ms every 10 ms, a Hamming window, 24 triangular mel
/// filters of unit height over the power spectrum, the logarithm, and an orthonormal DCT-II.
pub struct Mfcc {
    band: Band,
    window: Vec<f64>,
    fft: Arc<dyn RealToComplex<f64>>,
    filters: Vec<Vec<f64>>,
    cosines: [[f64; FILTERS]; CEPSTRA],
}

impl Mfcc {
    /// Prepares the analysis.
    pub fn new(band: Band) -> Self {
        let window: Vec<f64> = hamming(band.rate() as usize / 40).collect();
        let size = window.len().next_power_of_two();
        // The mel scale up to a factor, which even spacing cancels.
        let mel = |hertz: f64| (hertz / 700.0).ln_1p();
        let (low, high) = (mel(band.limits().0), mel(band.limits().1));
        let edge =
            |i: usize| 700.0 * (low + (high - low) * i as f64 / (FILTERS + 1) as f64).exp_m1();
        let triangle = |i: usize| {
            let (left, peak, right) = (edge(i), edge(i + 1), edge(i + 2));
            let bins = (0..=size / 2).map(|bin| bin as f64 * f64::from(band.rate()) / size as f64);
            bins.map(|f| ((f - left) / (peak - left)).min((right - f) / (right - peak)).max(0.0))
                .collect()
        };
        let cosine = |c: usize, i: usize| {
            (2.0 / FILTERS as f64).sqrt()
                * (PI * c as f64 * (i as f64 + 0.5) / FILTERS as f64).cos()
        };
        Self {
            band,
            window,
            fft: RealFftPlanner::new().plan_fft_forward(size),
            filters: (0..FILTERS).map(triangle).collect(),
            cosines: std::array::from_fn(|c| std::array::from_fn(|i| cosine(c + 1, i))),
        }
    }

    /// The frames of `sound` as heard through `channel`. Silent frames are left out, as judged
    /// on the clean sound, so that every channel keeps the same ones.
    pub fn of_speech(&self, sound: &Sound, channel: Channel) -> Result<Vec<[f32; CEPSTRA]>, Error> {
        let energy = |frame: &[f64]| frame.iter().map(|sample| sample * sample).sum();
        let energies: Vec<f64> = frames(&sound.samples, sound.rate).map(energy).collect();
        let least = SILENCE * energies.iter().copied().fold(0.0, f64::max);
        let signal = add_previous(&channel.transmit(sound, self.band)?, -PRE_EMPHASIS);
        let loud =
            frames(&signal, self.band.rate()).zip(energies).filter(|&(_, energy)| energy > least);
        loud.map(|(frame, _)| self.cepstra(frame)).collect()
    }

    fn cepstra(&self, frame: &[f64]) -> Result<[f32; CEPSTRA], Error> {
        let (mut input, mut spectrum) = (self.fft.make_input_vec(), self.fft.make_output_vec());
        input.iter_mut().zip(frame.iter().zip(&self.window)).for_each(|(to, (x, w))| *to = x * w);
        self.fft.process(&mut input, &mut spectrum).expect("the buffers were made by this plan");
        let logarithms: [f64; FILTERS] = std::array::from_fn(|i| {
            let energy: f64 =
                self.filters[i].iter().zip(&spectrum).map(|(w, bin)| w * bin.norm_sqr()).sum();
            (energy + 1e-10).ln()
        });
        let cepstra = self
            .cosines
            .map(|row| row.iter().zip(&logarithms).map(|(c, l)| c * l).sum::<f64>() as f32);
        if cepstra.iter().all(|value| value.is_finite()) {
            Ok(cepstra)
        } else {
            Err(Error::NotFinite)
        }
    }
}

fn frames(signal: &[f64], rate: u32) -> impl Iterator<Item = &[f64]> {
    signal.windows(rate as usize / 40).step_by(rate as usize / 100)
}
