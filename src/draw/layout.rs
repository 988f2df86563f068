//! Where the processes of a network stand in a picture.

use crate::trace::Recording;

/// For each process, (x, y) from 0 to 1 with y downwards, to be scaled alike.
pub(crate) fn places(recording: &Recording) -> Vec<[f64; 2]> {
    let size = recording.processes.len();
    let angle = |position: usize| std::f64::consts::TAU * position as f64 / size as f64;
    (0..size).map(|p| [0.5 + angle(p).sin() / 2.0, 0.5 - angle(p).cos() / 2.0]).collect()
}
