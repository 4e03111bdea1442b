//! Features against an independent implementation, and readers against damaged files.

use fewlabel_features::{Band, Channel, Error, Idx, Mfcc, Sound};
use proptest::prelude::{any, prop, proptest};
use std::io::{Cursor, Write};

#[test]
fn mfcc_and_channels_match_librosa_and_scipy() {
    let cases: Vec<(Band, Channel, Vec<Vec<f32>>)> =
        serde_json::from_str(include_str!("reference.json")).unwrap();
    let chirp = |n: f64| (n * n / 2000.0).sin() * if n < 1500.0 { 0.5 } else { 0.001 } + 0.1;
    let sound = Sound::new((0..2400).map(|n| chirp(n.into())).collect(), 16_000).unwrap();
    for (band, channel, expected) in cases {
        let found = Mfcc::new(band).of_speech(&sound, channel).unwrap();
        assert_eq!((found.len(), expected.len()), (10, 10), "the last three frames are silent");
        assert!(found.concat().iter().zip(expected.concat()).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}

fn idx(shape: &[u32], values: &[u8]) -> Vec<u8> {
    let lengths = shape.iter().flat_map(|length| length.to_be_bytes());
    [0, 0, 8, shape.len() as u8].into_iter().chain(lengths).chain(values.iter().copied()).collect()
}

#[test]
fn the_low_band_is_the_block_means_inside_the_border() {
    let images = Idx::read(&idx(&[1, 6, 8], &Vec::from_iter(0..48))[..]).unwrap();
    assert_eq!(images.low_band().unwrap(), (vec![22.5 / 255.0, 24.5 / 255.0], 2));
    assert!(images.labels().is_err());
}

#[test]
fn a_damaged_idx_file_is_refused() {
    let error = |bytes: &[u8]| Idx::read(bytes).unwrap_err();
    assert!(matches!(
        error(&idx(&[1 << 30], &[1, 2])),
        Error::Length { claimed: 0x4000_0000, held: 2 }
    ));
    assert!(matches!(error(&idx(&[u32::MAX; 3], &[])), Error::TooLarge));
    assert!(matches!(error(&idx(&[1], &[1, 2])), Error::Corrupt(_)));
    assert!(matches!(error(&idx(&[1], &[])[..6]), Error::Corrupt(_)));
    assert!(matches!(error(b"<html>"), Error::NotIdx));
}

#[test]
fn a_damaged_gzip_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let open = |bytes: &[u8]| {
        std::fs::write(folder.path().join("labels.gz"), bytes).unwrap();
        Idx::open(&folder.path().join("labels.gz"))
    };
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(&idx(&[3], &[7, 8, 9])).unwrap();
    let mut bytes = encoder.finish().unwrap();
    assert_eq!(open(&bytes).unwrap().labels().unwrap(), [7, 8, 9]);
    assert!((0..bytes.len()).all(|length| open(&bytes[..length]).is_err()));
    let label = bytes.windows(3).position(|window| window == [7, 8, 9]).unwrap();
    bytes[label] = 1;
    assert!(matches!(open(&bytes), Err(Error::Corrupt(_))));
}

fn wav(sample_rate: u32, channels: u16) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels,
        sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..800).for_each(|n| writer.write_sample(n % 37 * 500).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[test]
fn a_wav_file_is_scaled_to_one() {
    let direct = Sound::new((0..800).map(|n| f64::from(n % 37 * 500) / 32768.0).collect(), 16_000);
    let of = |sound: Result<Sound, Error>| {
        Mfcc::new(Band::Wide).of_speech(&sound.unwrap(), Channel::default())
    };
    assert_eq!(of(Sound::from_wav(&wav(16_000, 1))).unwrap(), of(direct).unwrap());
}

#[test]
fn a_wrong_or_damaged_wav_file_is_refused() {
    assert!(Sound::from_wav(&wav(44_100, 1)).unwrap_err().to_string().contains("44100 Hz"));
    assert!(matches!(Sound::from_wav(&wav(16_000, 2)), Err(Error::Channels(2))));
    assert!(Sound::new(vec![f64::NAN], 8000).is_err());
    let mut bytes = wav(8000, 1);
    let telephone = Sound::from_wav(&bytes).unwrap();
    assert!(Mfcc::new(Band::Wide).of_speech(&telephone, Channel::default()).is_err());
    assert_eq!(Mfcc::new(Band::Narrow).of_speech(&telephone, Channel::default()).unwrap().len(), 8);
    assert!((0..bytes.len()).all(|length| Sound::from_wav(&bytes[..length]).is_err()));
    bytes[43] = 0x7f;
    assert!(matches!(Sound::from_wav(&bytes), Err(Error::Length { .. })));
}

proptest! {
    #[test]
    fn no_header_causes_a_panic(changes in prop::collection::vec((0..44usize, any::<u8>()), 1..4)) {
        let (mut sound, mut images) = (wav(16_000, 1), idx(&[1, 6, 8], &[0; 48]));
        for (at, byte) in changes {
            (sound[at], images[at % 16]) = (byte, byte);
        }
        let _ = Sound::from_wav(&sound).map(|sound| Mfcc::new(Band::Narrow).of_speech(&sound, Channel::default()));
        let _ = Idx::read(&images[..]).map(|images| images.low_band());
    }
}
