#![doc = include_str!("../README.md")]

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

/// The key of a random stream, from which further keys are derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Seed(u64);

impl Seed {
    /// The root key for a seed that a user gave.
    pub fn new(seed: u64) -> Self {
        Self(mix(seed))
    }

    /// The key of the part called `name`.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        name.bytes().fold(self.numbered(name.len() as u64), |key, byte| key.numbered(byte.into()))
    }

    /// The key of part `number`.
    #[must_use]
    #[inline]
    pub fn numbered(self, number: u64) -> Self {
        Self(mix(self.0 ^ mix(number).rotate_left(23)))
    }

    /// The key as a hash of all that it was derived from, the same on every platform.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The stream itself, from its start.
    pub fn rng(self) -> ChaCha8Rng {
        ChaCha8Rng::seed_from_u64(self.0)
    }
}

/// One step of SplitMix64: a bijection in which every input bit reaches every output bit.
#[inline]
fn mix(value: u64) -> u64 {
    let z = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn mix_is_splitmix64() {
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn different_paths_give_different_keys() {
        let mut keys: HashSet<_> =
            (0..10_000).map(|i| Seed::new(i / 100).numbered(i % 100)).collect();
        let root = Seed::new(0);
        keys.extend([root.named("ab").named("c"), root.named("a").named("bc"), root.named("abc")]);
        assert_eq!(keys.len(), 10_003);
    }
}
