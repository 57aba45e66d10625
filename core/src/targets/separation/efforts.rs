//! How hard to push on each of a few gaps, when opening one may close another.

use crate::constants::SEPARATION_GIVE;

/// Gaps that are solved together.
pub(super) const MOST_ROWS: usize = 12;

/// How far a unit of effort on one row opens another.
pub(super) type Coupling = [[f32; MOST_ROWS]; MOST_ROWS];

/// The efforts, none below 0, that open every row by at least its depth with the least bending. Rows join one at a
/// time, the deepest first, and leave when they would have to pull.
pub(super) fn least_efforts(coupling: &Coupling, depths: &[f32]) -> [f32; MOST_ROWS] {
    let (mut efforts, mut is_active) = ([0.0; MOST_ROWS], [false; MOST_ROWS]);
    for _ in 0..2 * depths.len() {
        let left = |row: usize| {
            depths[row] - coupling[row].iter().zip(efforts).map(|(along, effort)| along * effort).sum::<f32>()
        };
        let rows = 0..depths.len();
        let pulling = rows.clone().filter(|&row| efforts[row] < 0.0).map(|row| (row, -efforts[row]));
        let waiting =
            rows.filter(|&row| !is_active[row] && coupling[row][row] > 0.0).map(|row| (row, left(row)));
        let most = |a: &(usize, f32), b: &(usize, f32)| a.1.total_cmp(&b.1);
        let Some((row, _)) = pulling.max_by(most).or_else(|| waiting.filter(|it| it.1 > 0.0).max_by(most))
        else {
            break;
        };
        is_active[row] = !is_active[row];
        efforts = solve_active(coupling, depths, &is_active);
    }
    efforts.map(|effort| effort.max(0.0))
}

/// Gaussian elimination over the active rows. The rest get 0.
fn solve_active(coupling: &Coupling, depths: &[f32], is_active: &[bool; MOST_ROWS]) -> [f32; MOST_ROWS] {
    let (mut matrix, mut efforts) = (*coupling, [0.0; MOST_ROWS]);
    let active = || (0..depths.len()).filter(|&row| is_active[row]);
    for row in active() {
        matrix[row][row] *= 1.0 + SEPARATION_GIVE;
        efforts[row] = depths[row];
    }
    for pivot in active() {
        let pivot_row = matrix[pivot];
        for row in active().filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(pivot_row).for_each(|(entry, above)| *entry -= factor * above);
            efforts[row] -= factor * efforts[pivot];
        }
    }
    active().for_each(|row| efforts[row] /= matrix[row][row]);
    efforts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gap_opens_and_only_those_that_need_it_are_pushed() {
        let mut random = fastrand::Rng::with_seed(1);
        for rows in (1..=6).cycle().take(300) {
            let mut signed = || 2.0 * random.f32() - 1.0;
            let levers: Vec<[f32; 12]> = (0..rows).map(|_| std::array::from_fn(|_| signed())).collect();
            let depths: Vec<f32> = (0..rows).map(|_| signed()).collect();
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let shared = |a: usize, b: usize| if a.max(b) < rows { dot(&levers[a], &levers[b]) } else { 0.0 };
            let coupling = std::array::from_fn(|a| std::array::from_fn(|b| shared(a, b)));
            let efforts = least_efforts(&coupling, &depths);
            for row in 0..rows {
                let left = depths[row] - dot(&coupling[row], &efforts);
                assert!(left < 0.03 && (efforts[row] == 0.0 || left > -0.001), "{depths:?} {efforts:?}");
            }
        }
    }
}
