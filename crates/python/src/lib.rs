//! `fewlabel._native`. The package's Python files convert arguments; nothing here is public.

mod arrays;
mod calls;
mod campaign;
mod estimators;
mod frames;
mod matrix;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::arrays::{benjamini_hochberg, dunn, next_rows};
    #[pymodule_export]
    use crate::campaign::{Campaign, example, run_command};
    #[pymodule_export]
    use crate::estimators::{Ensemble, Gp, GpClassifier, kmeans, nearest, train_ensemble};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
