//! How much memory a running program has held, as Linux tells it.
//!
//! The count that comes with a process's exit is no use, since it starts from the peak of the process that spawned it.

use std::fs::read_to_string;

/// Processes that are counted, so that a program that forks without end costs us little.
const MOST_PROCESSES: usize = 64;

/// The peak resident memory of a process and of those that it has started. `None` once it has exited, or elsewhere.
pub(super) fn peak_kilobytes(process: u32) -> Option<u64> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let mut family = vec![process];
    let mut counted = 0;
    let mut total = None;
    while let Some(&id) = family.get(counted).filter(|_| counted < MOST_PROCESSES) {
        counted += 1;
        let children = read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
        family.extend(
            children
                .split_whitespace()
                .filter_map(|child| child.parse::<u32>().ok()),
        );
        if let Some(peak) = own_peak(id) {
            *total.get_or_insert(0) += peak;
        }
    }
    total
}

fn own_peak(process: u32) -> Option<u64> {
    let status = read_to_string(format!("/proc/{process}/status")).ok()?;
    let field = |name: &str| status.lines().find_map(|line| line.strip_prefix(name));
    // Some sandboxes give only the present size.
    field("VmHWM:")
        .or_else(|| field("VmRSS:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
