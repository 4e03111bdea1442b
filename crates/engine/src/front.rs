//! Trade-offs between merits, of which more is always better.

/// The positions of the points that no other beats in one merit and equals in the rest. Of equal
/// points, the first counts.
pub fn front(points: &[Vec<f64>]) -> Vec<usize> {
    let covers = |a: &[f64], b: &[f64]| a.iter().zip(b).all(|(a, b)| a >= b);
    let mut front: Vec<usize> = Vec::new();
    for (position, point) in points.iter().enumerate() {
        if !front.iter().any(|&other| covers(&points[other], point)) {
            front.retain(|&other| !covers(point, &points[other]));
            front.push(position);
        }
    }
    front
}

/// The volume between the origin and the points, whose merits are not negative.
pub fn hypervolume(points: &[Vec<f64>]) -> f64 {
    let mut points =
        Vec::from_iter(front(points).into_iter().map(|position| points[position].clone()));
    let Some(last) = points.first().and_then(|point| point.len().checked_sub(1)) else {
        return f64::from(!points.is_empty());
    };
    // Slices across the last merit, from the top.
    points.sort_by(|a, b| b[last].total_cmp(&a[last]));
    let slice = |count: usize| {
        let thickness = points[count - 1][last] - points.get(count).map_or(0.0, |next| next[last]);
        thickness
            * hypervolume(&Vec::from_iter(
                points[..count].iter().map(|point| point[..last].to_vec()),
            ))
    };
    (1..=points.len()).map(slice).sum()
}

/// The region above a reference point that no point covers, as boxes.
#[derive(Debug)]
pub(crate) struct OpenRegion {
    /// For each merit, the reference and then the points' values, ascending.
    pub(crate) thresholds: Vec<Vec<f64>>,
    /// For each merit, the positions of a box's two ends among the thresholds. Past the last is infinity.
    boxes: Vec<Vec<[usize; 2]>>,
}

impl OpenRegion {
    pub(crate) fn new(points: &[Vec<f64>], reference: &[f64]) -> Self {
        let of_merit = |(merit, &reference): (usize, &f64)| {
            let mut values = Vec::from_iter(
                points.iter().map(|point| point[merit].max(reference)).chain([reference]),
            );
            values.sort_by(f64::total_cmp);
            values.dedup();
            values
        };
        let thresholds = Vec::from_iter(reference.iter().enumerate().map(of_merit));
        let mut boxes = vec![Vec::from_iter(thresholds.iter().map(|values| [0, values.len()]))];
        for point in points {
            let corner = Vec::from_iter(
                thresholds
                    .iter()
                    .zip(point)
                    .map(|(values, &value)| values.partition_point(|&other| other < value)),
            );
            boxes = boxes.into_iter().flat_map(|open| without_corner(open, &corner)).collect();
        }
        Self { thresholds, boxes }
    }

    /// The expected volume that a point adds, from how far each of its independent merits is expected
    /// to pass each threshold. See Emmerich, Deutz and Klinkenberg, "Hypervolume-based expected
    /// improvement" (2011). With one merit, this is the expected improvement.
    pub(crate) fn expected_gain(&self, excesses: &[Vec<f64>]) -> f64 {
        let side = |(&[low, high], excesses): (&[usize; 2], &Vec<f64>)| {
            (excesses[low] - excesses.get(high).unwrap_or(&0.0)).max(0.0)
        };
        self.boxes.iter().map(|open| open.iter().zip(excesses).map(side).product::<f64>()).sum()
    }
}

/// What is left of a box when all below `corner` is taken away.
fn without_corner(mut open: Vec<[usize; 2]>, corner: &[usize]) -> Vec<Vec<[usize; 2]>> {
    if open.iter().zip(corner).any(|(ends, &at)| at <= ends[0]) {
        return vec![open];
    }
    let mut left = Vec::new();
    for (merit, &at) in corner.iter().enumerate() {
        if at < open[merit][1] {
            left.push(open.clone());
            left.last_mut().into_iter().for_each(|above| above[merit][0] = at);
            open[merit][1] = at;
        }
    }
    left
}

#[test]
fn a_certain_point_gains_the_cells_that_it_alone_covers() {
    use rand::RngExt;
    let mut rng = crate::Seed::new(0).rng();
    for merits in (1..=4).cycle().take(60) {
        let points = Vec::from_iter(
            (0..7).map(|_| Vec::from_iter((0..merits).map(|_| f64::from(rng.random_range(0..6))))),
        );
        let cells = |points: &[Vec<f64>]| {
            let is_covered = |&cell: &u32| {
                points.iter().any(|point| {
                    (0..merits)
                        .all(|merit| f64::from(cell / 6u32.pow(merit) % 6) < point[merit as usize])
                })
            };
            (0..6u32.pow(merits)).filter(is_covered).count() as f64
        };
        assert_eq!(hypervolume(&points), cells(&points));
        let region = OpenRegion::new(&points[1..], &vec![0.0; merits as usize]);
        let excesses =
            Vec::from_iter(region.thresholds.iter().zip(&points[0]).map(|(all, own)| {
                Vec::from_iter(all.iter().map(|threshold| (own - threshold).max(0.0)))
            }));
        assert_eq!(region.expected_gain(&excesses), cells(&points) - cells(&points[1..]));
    }
}
