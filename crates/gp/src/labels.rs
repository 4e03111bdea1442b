//! What a kernel is conditioned on.

/// Warped labels. One that is only a limit has a stand-in, with more noise than the others.
#[derive(Clone, Debug)]
pub(crate) struct Labels {
    pub(crate) values: Vec<f64>,
    /// For each label, in the kernel's units.
    pub(crate) extra_noise: Vec<f64>,
    /// How many exact labels they are worth, in telling the overall scale.
    pub(crate) count: f64,
}

impl Labels {
    pub(crate) fn exact(values: Vec<f64>) -> Self {
        Self { extra_noise: vec![0.0; values.len()], count: values.len() as f64, values }
    }
}
