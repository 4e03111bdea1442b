//! The search for the nearest codeword, and how close its plain kernel comes to the hardware.

use super::{Job, script};
use crate::bench::contender::{Contender, Measurement};
use crate::bench::{data, matrix_file::Matrix};
use anyhow::{Result, ensure};
use fewlabel_clustering::lbg;
use fewlabel_linalg::Codebook;
use fewlabel_linalg::kernel::{Centres, Points};
use pulp::{Arch, Simd, WithSimd};
use rayon::prelude::*;
use std::hint::black_box;
use std::path::Path;

pub(super) fn jobs() -> Vec<Job> {
    let nearest = Job {
        name: "nearest-codeword".into(),
        target: Some(1.5),
        prepare: Box::new(write),
        grows: true,
        ours: Contender::Rust(|folder| {
            let (x, codewords) = (Matrix::read(folder, "x")?, Matrix::read(folder, "codewords")?);
            let search = || Ok(Codebook::new(codewords.view())?.nearest(x.view())?);
            Measurement::of(search, |found| {
                Ok(found.iter().map(|one| one.squared_distance()).collect())
            })
        }),
        peers: vec![
            ("faiss", script("nearest.py faiss")),
            ("NumPy by 256", script("nearest.py numpy 256")),
            ("NumPy by 1024", script("nearest.py numpy 1024")),
        ],
        agree: |ours, peer| {
            let gaps = Vec::from_iter(ours.iter().zip(peer).map(|(a, b)| (a - b).abs()));
            ensure!(
                gaps.len() == ours.len() && gaps.iter().all(|&gap| gap < 1e-4),
                "other codewords were found"
            );
            Ok(format!("{} near ties differ", gaps.iter().filter(|&&gap| gap > 1e-9).count()))
        },
    };
    let peak = Job {
        name: "fma-peak".into(),
        target: None,
        prepare: Box::new(write),
        grows: false,
        ours: Contender::Rust(plain_kernel),
        peers: vec![("registers alone", Contender::Rust(multiply_adds))],
        agree: |_, _| Ok("as many multiply-adds".into()),
    };
    vec![nearest, peak]
}

/// MNIST's test images, and an LBG codebook of 704 for each digit of its training images.
fn write(folder: &Path, divisor: usize) -> Result<()> {
    let [x, classes, test, _] = data::mnist()?;
    let mut codewords = Matrix { values: Vec::new(), columns: x.columns };
    for digit in 0..10u8 {
        let rows = Vec::from_iter(
            (0..classes.values.len()).filter(|&row| classes.values[row] == f32::from(digit)),
        );
        let images = fewlabel_linalg::select_rows(x.view(), &rows);
        let codebook = lbg(images.as_ref(), &vec![1.0; rows.len()], 704)?;
        codewords.values.extend(Matrix::of(codebook.as_ref()).values);
    }
    codewords.write(folder, "codewords")?;
    test.first_rows(10_000 / divisor).write(folder, "x")
}

fn plain_kernel(folder: &Path) -> Result<Measurement> {
    let points = Points::new(Matrix::read(folder, "x")?.view())?;
    let codewords = points.frame().enter(Matrix::read(folder, "codewords")?.view())?;
    let (centres, mut labels) =
        (Centres::new(codewords, points.columns()), vec![0; points.count()]);
    let assign = || {
        points.assign(&centres, black_box(&mut labels));
        Ok(())
    };
    Measurement::of(assign, |()| Ok(Vec::new()))
}

fn multiply_adds(folder: &Path) -> Result<Measurement> {
    let (x, codewords) = (Matrix::read(folder, "x")?, Matrix::read(folder, "codewords")?);
    let for_a_hundred_rows = |_| Arch::new().dispatch(MultiplyAdds(100 * codewords.values.len()));
    let all = || Ok((0..x.view().nrows() / 100).into_par_iter().map(for_a_hundred_rows).count());
    Measurement::of(all, |_| Ok(Vec::new()))
}

/// This many multiply-adds, in enough independent chains to fill the pipelines.
struct MultiplyAdds(usize);

impl WithSimd for MultiplyAdds {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        const CHAINS: usize = 12;
        let (half, mut sums) =
            (simd.splat_f32s(black_box(0.5)), black_box([simd.splat_f32s(0.0); CHAINS]));
        for _ in 0..self.0 / (CHAINS * S::F32_LANES) {
            for sum in &mut sums {
                *sum = simd.mul_add_f32s(*sum, half, half);
            }
        }
        black_box(sums);
    }
}
