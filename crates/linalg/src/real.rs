//! The float types that rows may come in.

/// A float type that rows may come in: `f32` or `f64`.
pub trait Real: Copy + Into<f64> + Send + Sync + sealed::Sealed {}
impl Real for f32 {}
impl Real for f64 {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}
