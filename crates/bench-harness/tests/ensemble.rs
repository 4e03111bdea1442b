//! A researcher's own folder of speakers.

use fewlabel_bench_harness::{Error, Manifest, Options};
use std::path::Path;

const MANIFEST: &str = r#"format = 1
kind = "ensemble"
methods = ["vq", "active-adaboost"]
protocol = { runs = 2 }
settings = { codewords = 2, members = 3, difficulty = { threshold = 1, root = true } }

[[tasks]]
name = "own"
data = { speakers = "voices" }
map = "squared-exponential"
speech.band = "narrow"
speech.train = { files = ["s1*"], frames = 3 }
speech.test = { files = ["s2*"], frames = 10, channel = { snr = 60 } }
"#;

/// Each "speaker" is a sawtooth of another pitch.
fn write_voices(folder: &Path, sample_rate: u32) {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    for (speaker, period) in [("high", 11), ("low", 47)] {
        let speaker = folder.join("voices").join(speaker);
        std::fs::create_dir_all(&speaker).unwrap();
        for name in ["s1.wav", "S2.WAV"] {
            let mut writer = hound::WavWriter::create(speaker.join(name), spec).unwrap();
            (0..4000).for_each(|n| writer.write_sample(n % period * 300).unwrap());
        }
    }
}

fn run(manifest: &str, sample_rate: u32) -> Result<String, Error> {
    let folder = tempfile::tempdir().unwrap();
    write_voices(folder.path(), sample_rate);
    Manifest::parse(manifest, folder.path().join("m.toml"))?.run(&Options::new(folder.path()))?;
    Ok(std::fs::read_to_string(folder.path().join("accuracy.csv")).unwrap())
}

#[test]
fn distinct_voices_are_told_apart() {
    assert_eq!(
        run(MANIFEST, 8000).unwrap(),
        "task,method,accuracy\nown,vq,100.0000\nown,active-adaboost,100.0000\n"
    );
}

#[test]
fn mistakes_name_their_cause() {
    assert!(
        run(MANIFEST, 44_100)
            .unwrap_err()
            .to_string()
            .contains("high/s1.wav: the sample rate is 44100")
    );
    for (old, new, cause) in [
        ("s2*", "s*", "both a training and a test file"),
        ("s2*", "t*", "speaker high has 0 frames"),
        ("s2*", "[", "line 13"),
        ("\"narrow\"", "\"wide\"", "16000 Hz"),
        ("\"voices\"", "\"nowhere\"", "supply it as"),
        ("threshold = 1", "threshold = 3", "line 5"),
        ("\"vq\"", "\"svm\"", "line 3"),
        ("{ speakers = \"voices\" }", "\"digits\"", "line 8"),
    ] {
        let message = run(&MANIFEST.replace(old, new), 8000).unwrap_err().to_string();
        assert!(message.contains(cause), "{new}: {message}");
    }
}
