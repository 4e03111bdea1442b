//! Inputs that are tied to each other: parts of a mixture, and columns computed from others.
//!
//! No model can tell such inputs apart, so none may be shown as a cause on its own.

use crate::Error;
use crate::table::{Input, Note, NoteKind, Remedy, listed, quoted};
use faer::linalg::solvers::DenseSolveCore;
use faer::{Mat, MatRef, Side};
use fewlabel_linalg::{Standardiser, product};

const MOST_COLUMNS: usize = 60;
const MOST_ROWS: usize = 2000;
/// A column is tied to others that explain all but this share of its variance.
const UNEXPLAINED: f64 = 0.005;
/// From this correlation on, two inputs move together.
const TOGETHER: f64 = 0.9;
/// A smaller standardised coefficient is no part of a relation.
const LEAST_COEFFICIENT: f64 = 0.01;

/// Columns are those of the matrix.
pub(super) struct Dependence<'a> {
    /// The input of each column.
    inputs: Vec<&'a Input>,
    /// Each is a set of columns with a constant sum.
    mixtures: Vec<Vec<usize>>,
    computed: Vec<Relation>,
    pairs: Vec<[usize; 2]>,
}

/// One column as a linear function of others.
struct Relation {
    column: usize,
    /// Each other column, and its coefficient in the columns' own units.
    terms: Vec<(usize, f64)>,
}

struct Correlations {
    matrix: Mat<f64>,
    standardiser: Standardiser,
}

impl Correlations {
    /// Each of `columns` that the others determine, the most tightly determined first.
    fn relations(&self, columns: &[usize]) -> Vec<Relation> {
        let part = Mat::from_fn(columns.len(), columns.len(), |i, j| {
            self.matrix[(columns[i], columns[j])] + if i == j { 1e-7 } else { 0.0 }
        });
        let Ok(precision) = part.llt(Side::Lower).map(|factors| factors.inverse()) else {
            return Vec::new();
        };
        let mut tied =
            Vec::from_iter((0..columns.len()).filter(|&i| precision[(i, i)] * UNEXPLAINED > 1.0));
        tied.sort_by(|&a, &b| precision[(b, b)].total_cmp(&precision[(a, a)]));
        let deviation = |i: usize| self.standardiser.deviation(columns[i]);
        let relation = |i: usize| {
            let coefficients = (0..columns.len())
                .filter(|&j| j != i)
                .map(|j| (j, -precision[(i, j)] / precision[(i, i)]));
            let terms = coefficients
                .filter(|term| term.1.abs() > LEAST_COEFFICIENT)
                .map(|(j, coefficient)| (columns[j], coefficient * deviation(i) / deviation(j)));
            Relation { column: columns[i], terms: terms.collect() }
        };
        tied.into_iter().map(relation).collect()
    }

    /// A computed column blurs a mixture's relation, so each column is left out in turn.
    fn mixture(&self, columns: &[usize]) -> Option<Relation> {
        let is_mixture = |relation: &Relation| {
            !relation.terms.is_empty()
                && relation.terms.iter().all(|term| (term.1 + 1.0).abs() < 0.05)
        };
        let tied = self.relations(columns);
        let without = |relation: &Relation| {
            Vec::from_iter(columns.iter().copied().filter(|&column| column != relation.column))
        };
        let subsets = [columns.to_vec()].into_iter().chain(tied.iter().map(without));
        subsets.flat_map(|subset| self.relations(&subset)).find(is_mixture)
    }
}

impl<'a> Dependence<'a> {
    pub(super) fn find(inputs: &'a [Input], x: MatRef<'_, f64>) -> Result<Self, Error> {
        let inputs = Vec::from_iter(
            inputs.iter().flat_map(|input| std::iter::repeat_n(input, input.width())),
        );
        let mut found =
            Self { inputs, mixtures: Vec::new(), computed: Vec::new(), pairs: Vec::new() };
        // With few rows for their number, columns determine each other by chance.
        if x.ncols() > MOST_COLUMNS || x.nrows() < x.ncols() + 8 {
            return Ok(found);
        }
        let x = x.subrows(0, x.nrows().min(MOST_ROWS));
        let standardiser = Standardiser::fit(x)?;
        let z = standardiser.apply(x);
        let correlations = Correlations {
            matrix: product(z.transpose(), z.as_ref()) / x.nrows() as f64,
            standardiser,
        };
        let is_first_level = |j: usize| {
            found.inputs[j].is_categorical()
                && (j == 0 || !std::ptr::eq(found.inputs[j - 1], found.inputs[j]))
        };
        let mut free = Vec::from_iter(
            (0..x.ncols())
                .filter(|&j| correlations.standardiser.deviation(j) > 0.0 && !is_first_level(j)),
        );
        let numeric = |free: &[usize]| {
            Vec::from_iter(free.iter().copied().filter(|&j| !found.inputs[j].is_categorical()))
        };

        while let Some(Relation { column, terms }) = correlations.mixture(&numeric(&free)) {
            found.mixtures.push(terms.iter().map(|term| term.0).chain([column]).collect());
            free.retain(|&other| other != column);
        }
        // Of two columns that determine each other, either could be the computed one.
        let is_computed = |relation: &Relation| {
            !found.inputs[relation.column].is_categorical()
                && relation.terms.len() > 1
                && !found.mixtures.concat().contains(&relation.column)
        };
        while let Some(relation) = correlations.relations(&free).into_iter().find(is_computed) {
            free.retain(|&other| other != relation.column);
            found.computed.push(relation);
        }
        let free = numeric(&free);
        let pairs =
            free.iter().flat_map(|&a| free.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
        found.pairs =
            pairs.filter(|&[a, b]| correlations.matrix[(a, b)].abs() >= TOGETHER).collect();
        Ok(found)
    }

    pub(super) fn is_computed(&self, column: usize) -> bool {
        self.computed.iter().any(|relation| relation.column == column)
    }

    /// Makes the rows of `changed` possible again, after one input that starts at `column` was set
    /// to other values than those of `original`.
    pub(super) fn restore(&self, changed: &mut Mat<f64>, original: MatRef<'_, f64>, column: usize) {
        for row in 0..changed.nrows() {
            for parts in self.mixtures.iter().filter(|parts| parts.contains(&column)) {
                let others = || parts.iter().copied().filter(|&part| part != column);
                let rest: f64 = others().map(|part| original[(row, part)]).sum();
                let freed = original[(row, column)] - changed[(row, column)];
                for part in others() {
                    changed[(row, part)] += freed
                        * if rest > 0.0 {
                            original[(row, part)] / rest
                        } else {
                            1.0 / (parts.len() - 1) as f64
                        };
                }
            }
            for relation in self.computed.iter().rev() {
                let change: f64 = relation
                    .terms
                    .iter()
                    .map(|&(j, coefficient)| coefficient * (changed[(row, j)] - original[(row, j)]))
                    .sum();
                changed[(row, relation.column)] = original[(row, relation.column)] + change;
            }
        }
    }

    pub(super) fn moves_with(&self, column: usize) -> Vec<String> {
        let paired = self.pairs.iter().filter(|pair| pair.contains(&column)).flatten().copied();
        let sources = self
            .computed
            .iter()
            .filter(|relation| relation.column == column)
            .flat_map(|relation| self.sources(relation));
        self.names(paired.chain(sources).filter(|&other| other != column))
    }

    /// A mixture's last part stands in no relation, but is as much a source as the others.
    fn sources(&self, relation: &Relation) -> Vec<usize> {
        let direct = Vec::from_iter(relation.terms.iter().map(|term| term.0));
        let mixed = self.mixtures.iter().filter(|parts| {
            parts.iter().filter(|part| direct.contains(part)).count() + 1 >= parts.len()
        });
        mixed.flatten().chain(&direct).copied().collect()
    }

    /// In the order of the sheet.
    fn names(&self, columns: impl IntoIterator<Item = usize>) -> Vec<String> {
        let mut inputs = Vec::from_iter(columns.into_iter().map(|column| self.inputs[column]));
        inputs.sort_by_key(|input| input.position());
        inputs.dedup_by_key(|input| input.position());
        inputs.iter().map(|input| input.name().into()).collect()
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        let list =
            |columns: &[usize]| listed(self.names(columns.iter().copied()).iter().map(quoted));
        let mixtures = self.mixtures.iter().map(|parts| {
            Note::new(
                NoteKind::Caution,
                format!(
                    "{} have a constant sum, so the effect of each is that of adding it in place \
                     of the others.",
                    list(parts)
                ),
            )
        });
        let computed = self.computed.iter().map(|relation| {
            let name = self.inputs[relation.column].name();
            let text = format!(
                "{} moves together with {}, and can be computed from them. It is not shown as a \
                 cause.",
                quoted(name),
                list(&self.sources(relation))
            );
            Note::new(NoteKind::Caution, text).remedy(Remedy::ignore(name))
        });
        let together = Vec::from_iter(
            self.pairs
                .iter()
                .map(|&pair| Vec::from_iter(self.names(pair).iter().map(quoted)).join(" and ")),
        );
        let together = (!together.is_empty()).then(|| {
            Note::new(
                NoteKind::Caution,
                format!(
                    "These inputs move together, so their effects cannot be told apart: {}.",
                    listed(together)
                ),
            )
        });
        mixtures.chain(computed).chain(together).collect()
    }
}
