//! Ways to divide a sample of the observations into groups, from which a start's emissions are estimated.

use super::sample::Random;
use super::{best, survey::Column};
use crate::models::kernels::dense;
use rand::RngExt;

/// For each group, its members' places in the sample.
pub(super) type Groups = Vec<Vec<usize>>;

/// A few numbers for each member of a sample.
#[derive(Clone)]
pub(super) struct Features {
    pub width: usize,
    pub numbers: Vec<f64>,
}

/// Separate running sums let the compiler use vectors.
fn distance(a: &[f64], b: &[f64]) -> f64 {
    let ((a_eights, a_rest), (b_eights, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| (a - b) * (a - b)).sum();
    if a_eights.is_empty() {
        return rest;
    }
    let mut sums = [0.0; 8];
    for (a, b) in a_eights.iter().zip(b_eights) {
        sums = std::array::from_fn(|lane| sums[lane] + (a[lane] - b[lane]) * (a[lane] - b[lane]));
    }
    rest + sums.iter().sum::<f64>()
}

impl Features {
    /// The `rows` of some columns, in standard units, with the mean for a missing cell.
    pub fn standardized(columns: &[Vec<f64>], scales: &[Column], rows: &[usize]) -> Self {
        let cell = |row: usize, (cells, scale): (&Vec<f64>, &Column)| match cells[row] {
            cell if cell.is_nan() => 0.0,
            // Rounded, so that ties break alike whatever the column's units.
            cell => ((cell - scale.mean) / scale.variance.sqrt() * 1e9).round() / 1e9,
        };
        let numbers = rows
            .iter()
            .flat_map(|&row| columns.iter().zip(scales).map(move |column| cell(row, column)))
            .collect();
        Self { width: columns.len(), numbers }
    }

    pub fn count(&self) -> usize {
        self.numbers.len() / self.width
    }

    pub fn of(&self, member: usize) -> &[f64] {
        &self.numbers[member * self.width..][..self.width]
    }

    pub fn subset(&self, members: &[usize]) -> Self {
        Self { numbers: members.iter().flat_map(|&member| self.of(member)).copied().collect(), ..*self }
    }

    pub fn mean(&self, members: &[usize]) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        for &member in members {
            sums.iter_mut().zip(self.of(member)).for_each(|(sum, number)| *sum += number);
        }
        sums.iter_mut().for_each(|sum| *sum /= members.len().max(1) as f64);
        sums
    }

    /// Σ (x − mean)(x − mean)ᵀ over `members`, or only its diagonal.
    pub fn scatter(&self, members: &[usize], correlated: bool) -> Vec<f64> {
        let (d, mean) = (self.width, self.mean(members));
        if !correlated {
            let mut squares = vec![0.0; d];
            for &member in members {
                let deviations = self.of(member).iter().zip(&mean).map(|(number, mean)| number - mean);
                squares.iter_mut().zip(deviations).for_each(|(sum, deviation)| *sum += deviation * deviation);
            }
            return squares;
        }
        let centred: Vec<Vec<f64>> =
            (0..d).map(|i| members.iter().map(|&member| self.of(member)[i] - mean[i]).collect()).collect();
        let mut scatter = vec![0.0; d * d];
        for i in 0..d {
            for j in 0..=i {
                let sum = dense::dot(&centred[i], &centred[j]);
                (scatter[i * d + j], scatter[j * d + i]) = (sum, sum);
            }
        }
        scatter
    }

    /// The same members with the correlations taken out, so that no one direction decides every distance.
    pub fn sphered(&self) -> Self {
        let mut scatter = self.scatter(&(0..self.count()).collect::<Vec<_>>(), true);
        scatter.iter_mut().step_by(self.width + 1).for_each(|variance| *variance = *variance * 1.001 + 1e-9);
        let mut sphered = self.clone();
        if let Some(lower) = dense::cholesky(&scatter, self.width) {
            sphered.numbers.chunks_mut(self.width).for_each(|member| dense::solve_lower(&lower, member));
        }
        sphered
    }

    /// Members far apart, as k-means++ draws them, each the best of `tries` draws.
    pub fn spread_out(&self, count: usize, tries: usize, random: &mut Random) -> Vec<usize> {
        let (mut seeds, mut nearest) = (Vec::new(), vec![f64::MAX / self.count() as f64 / 2.0; self.count()]);
        while seeds.len() < count {
            let total: f64 = nearest.iter().sum();
            let draws = (0..if seeds.is_empty() { 1 } else { tries }).map(|_| {
                let mut left = random.random::<f64>() * total;
                let passes = |distance: &f64| {
                    left -= distance;
                    left < 0.0
                };
                let seed = nearest.iter().position(passes).unwrap_or(seeds.len() % self.count());
                let closer = nearest
                    .iter()
                    .enumerate()
                    .map(|(member, old)| old.min(distance(self.of(member), self.of(seed))));
                (seed, closer.collect::<Vec<f64>>())
            });
            let mut draws: Vec<_> = draws.collect();
            let seed;
            (seed, nearest) =
                draws.swap_remove(best(draws.iter().map(|(_, left)| -left.iter().sum::<f64>())));
            seeds.push(seed);
        }
        seeds
    }

    /// Each member with its nearest seed, after up to `rounds` moves of the centres. No group is empty.
    pub fn k_means(&self, seeds: &[usize], rounds: usize) -> Groups {
        let mut groups: Groups = seeds.iter().map(|&seed| vec![seed]).collect();
        for _ in 0..=rounds {
            let centres: Vec<Vec<f64>> = groups.iter().map(|group| self.mean(group)).collect();
            let mut next = vec![Vec::new(); seeds.len()];
            for member in 0..self.count() {
                next[best(centres.iter().map(|centre| -distance(centre, self.of(member))))].push(member);
            }
            next.iter_mut()
                .zip(seeds)
                .filter(|(group, _)| group.is_empty())
                .for_each(|(group, &seed)| group.push(seed));
            if next == groups {
                break;
            }
            groups = next;
        }
        groups
    }

    /// The `count` members nearest to one.
    pub fn around(&self, seed: usize, count: usize) -> Vec<usize> {
        let mut members: Vec<(f64, usize)> =
            (0..self.count()).map(|member| (distance(self.of(member), self.of(seed)), member)).collect();
        let count = count.clamp(1, members.len());
        members.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        members[..count].iter().map(|&(_, member)| member).collect()
    }

    /// The direction of most spread, by power iteration.
    pub fn principal_axis(&self) -> Vec<f64> {
        let mean = self.mean(&(0..self.count()).collect::<Vec<_>>());
        let mut axis: Vec<f64> = (1..=self.width).map(|column| 1.0 / column as f64).collect();
        for _ in 0..if self.width > 1 { 12 } else { 0 } {
            let (mut next, centre) = (vec![0.0; self.width], dense::dot(&mean, &axis));
            for member in self.numbers.chunks(self.width) {
                let along = dense::dot(member, &axis) - centre;
                next.iter_mut().zip(member).for_each(|(sum, number)| *sum += along * number);
            }
            let length = dense::dot(&next, &next).sqrt().max(f64::MIN_POSITIVE);
            axis = next.into_iter().map(|number| number / length).collect();
        }
        axis
    }

    /// Slices across an axis, with the given shares of the members.
    pub fn slices(&self, axis: &[f64], shares: &[f64]) -> Groups {
        let along: Vec<f64> =
            self.numbers.chunks(self.width).map(|member| dense::dot(member, axis)).collect();
        slices_by(&along, shares)
    }
}

/// Members in the order of `along`, cut into groups of the given shares. No group is empty.
pub(super) fn slices_by(along: &[f64], shares: &[f64]) -> Groups {
    let mut members: Vec<usize> = (0..along.len()).collect();
    members.sort_by(|&a, &b| along[a].total_cmp(&along[b]));
    let (each, mut below) = (along.len() as f64 / shares.iter().sum::<f64>(), 0.0);
    let slice = |share: &f64| {
        let first = ((below * each).round() as usize).min(along.len() - 1);
        below += share;
        members[first..((below * each).round() as usize).clamp(first + 1, along.len())].to_vec()
    };
    shares.iter().map(slice).collect()
}
