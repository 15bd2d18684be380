//! How many programs to run at once when the user does not say.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::model::{Limits, MIB};

/// As many as there are cores, and as fit in memory if each comes to its limits.
pub fn default_count(limits: impl Iterator<Item = Limits>) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let each = limits.map(|it| it.memory + it.output).max().unwrap_or(0);
    fitting(cores, free_memory(), each)
}

fn free_memory() -> u64 {
    let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(ram);
    let container = system
        .cgroup_limits()
        .map_or(u64::MAX, |it| it.total_memory);
    system.available_memory().min(container)
}

fn fitting(cores: usize, free: u64, each: u64) -> usize {
    // A compiler needs about this much, however small the problem's limit.
    let fit = free / each.max(512 * MIB);
    cores.min(fit as usize).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_fit_both_the_cores_and_the_memory() {
        assert_eq!(fitting(8, 64_000 * MIB, 576 * MIB), 8);
        assert_eq!(fitting(8, 2_000 * MIB, 576 * MIB), 3);
        assert_eq!(fitting(8, 2_000 * MIB, 16 * MIB), 3);
        assert_eq!(fitting(8, 100 * MIB, 576 * MIB), 1);
    }
}
