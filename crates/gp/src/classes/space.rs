//! What the unlabelled rows say about where classes may part.

use super::graph::Graph;
use crate::priors::Priors;
use crate::view::{Embedded, View};
use crate::{Domain, Error, Kind, Space};
use faer::MatRef;
use rayon::prelude::*;
use std::sync::Arc;

/// The rows of a graph.
const MOST_NODES: usize = 3000;
const MOST_GRAPHS: usize = 2;

/// Views of the inputs, and graphs of the pool. Cheap to clone.
#[derive(Clone, Debug)]
pub struct ClassSpace {
    pub(super) space: Space,
    /// The first serves when there are too few labels to choose.
    pub(super) lenses: Vec<Lens>,
}

/// A view, and perhaps the pool's graph as that view has it.
#[derive(Clone, Debug)]
pub(super) struct Lens {
    pub(super) view: Arc<View>,
    pub(super) graph: Option<Arc<Graph>>,
}

impl ClassSpace {
    /// Takes the `space` of the same `domain` and `pool`. The graphs join the pool's first 3,000 rows,
    /// so put a larger pool in random order.
    pub fn new(space: &Space, domain: &Domain, pool: MatRef<'_, f64>) -> Result<Self, Error> {
        space.check(pool)?;
        let nodes = pool.subrows(0, pool.nrows().min(MOST_NODES));
        let curved = space
            .views
            .iter()
            .filter(|view| ![Priors::LINE, Priors::INSTRUMENT].contains(&view.priors));
        let mut views = Vec::from_iter(curved.map(|view| view.without_curves()));
        let numbers = domain.inputs().iter().filter(|input| input.kind() == Kind::Number);
        let numbers = Vec::from_iter(numbers.flat_map(|input| input.columns()));
        if numbers.len() > 1 && !domain.has(Kind::Spectrum) {
            views.insert(0, views[0].by_range(&numbers, nodes));
        }
        let lens = |(position, view): (usize, View)| {
            let graph = if position < MOST_GRAPHS {
                Graph::new(view.embed(nodes).coordinates.as_ref())?
            } else {
                None
            };
            Ok(Lens { view: view.into(), graph: graph.map(Arc::new) })
        };
        Ok(Self {
            space: space.clone(),
            lenses: views.into_par_iter().enumerate().map(lens).collect::<Result<_, Error>>()?,
        })
    }
}

impl Lens {
    /// The graph's coordinates take the place of the view's waves.
    pub(super) fn embed(&self, x: MatRef<'_, f64>) -> Embedded {
        let rows = self.view.embed(x);
        match &self.graph {
            Some(graph) => Embedded { waves: graph.coordinates(rows.coordinates.as_ref()), ..rows },
            None => rows,
        }
    }

    pub(super) fn without_graph(&self) -> Self {
        Self { view: self.view.clone(), graph: None }
    }
}
