//! Asks for data a little at a time, so that it arrives from memory while the kernel computes.

use std::marker::PhantomData;

const CACHE_LINE: usize = 64;

/// The part of a slice that has not been asked for yet.
pub(crate) struct Prefetch<'a> {
    next: *const i8,
    lines_left: usize,
    lines_per_step: usize,
    slice: PhantomData<&'a ()>,
}

impl<'a> Prefetch<'a> {
    /// Spreads `slice` over this many steps.
    #[inline(always)]
    pub(super) fn new<T>(slice: &'a [T], steps: usize) -> Self {
        let lines = size_of_val(slice).div_ceil(CACHE_LINE);
        Self {
            next: slice.as_ptr().cast(),
            lines_left: lines,
            lines_per_step: lines.div_ceil(steps),
            slice: PhantomData,
        }
    }

    /// Only a hint, which CPUs other than x86 do not get.
    #[inline(always)]
    pub(super) fn step(&mut self) {
        for _ in 0..self.lines_per_step.min(self.lines_left) {
            #[cfg(target_arch = "x86_64")]
            if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
                sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(self.next);
            }
            self.next = self.next.wrapping_add(CACHE_LINE);
            self.lines_left -= 1;
        }
    }
}
