//! Centres, laid out for the register tiles.

/// Centres that are interleaved, so that a tile reads its values for one column side by side.
pub(super) const PANEL: usize = 8;

/// A set of centres in the coordinates of some [`Frame`](super::Frame).
#[derive(Clone, Debug)]
pub struct Centres {
    columns: usize,
    rows: Vec<f32>,
    /// For each panel, ‖c‖²/2 and then −c column by column. Unused places score infinity.
    panels: Vec<[f32; PANEL]>,
}

impl Centres {
    /// Takes centres of `columns` values each, one after another.
    ///
    /// # Panics
    /// Unless `rows` holds one or more whole centres.
    pub fn new(rows: Vec<f32>, columns: usize) -> Self {
        assert!(!rows.is_empty() && rows.len().is_multiple_of(columns), "need whole centres");
        let count = rows.len() / columns;
        let mut panels = vec![[0.0; PANEL]; count.div_ceil(PANEL) * (columns + 1)];
        panels.iter_mut().step_by(columns + 1).for_each(|norms| *norms = [f32::INFINITY; PANEL]);
        let mut centres = Self { columns, rows, panels };
        (0..count).for_each(|index| centres.pack(index));
        centres
    }

    /// The number of centres.
    #[inline]
    pub fn count(&self) -> usize {
        self.rows.len() / self.columns
    }

    /// One centre.
    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.rows[index * self.columns..][..self.columns]
    }

    #[inline(always)]
    pub(crate) fn rows(&self) -> &[f32] {
        &self.rows
    }

    #[inline(always)]
    pub(super) fn half_squared_norm(&self, index: usize) -> f32 {
        self.panels[index / PANEL * (self.columns + 1)][index % PANEL]
    }

    /// The same centres, scored by −x·c alone.
    pub(super) fn without_norms(mut self) -> Self {
        self.panels.iter_mut().step_by(self.columns + 1).for_each(|norms| *norms = [0.0; PANEL]);
        self
    }

    /// Moves one centre and returns the square of the distance that it went.
    pub fn move_to(&mut self, index: usize, position: impl Iterator<Item = f32>) -> f64 {
        let mut shift = 0.0;
        for (old, new) in self.rows[index * self.columns..][..self.columns].iter_mut().zip(position)
        {
            shift += (f64::from(*old) - f64::from(new)).powi(2);
            *old = new;
        }
        self.pack(index);
        shift
    }

    fn pack(&mut self, index: usize) {
        let row = &self.rows[index * self.columns..][..self.columns];
        let panel = &mut self.panels[index / PANEL * (self.columns + 1)..][..=self.columns];
        let squared_norm: f64 = row.iter().map(|&value| f64::from(value).powi(2)).sum();
        panel[0][index % PANEL] = (squared_norm / 2.0) as f32;
        for (column, value) in panel[1..].iter_mut().zip(row) {
            column[index % PANEL] = -value;
        }
    }

    #[inline(always)]
    pub(super) fn panels(&self) -> impl Iterator<Item = &[[f32; PANEL]]> {
        self.panels.chunks_exact(self.columns + 1)
    }
}
