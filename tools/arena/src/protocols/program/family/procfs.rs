//! The descendants of a process and what they use, as `/proc` has them.

use super::super::limits::too_large;
use super::{Sample, system};
use std::collections::HashSet;
use std::fs;
use std::time::Duration;

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);
/// How often a count is tried, if processes end during it.
const ATTEMPTS: usize = 4;

/// A process, as its `stat` file shows it.
pub(super) struct Member {
    pub(super) id: u32,
    parent: u32,
    own_time: Duration,
    /// The CPU time of the children that it has reaped.
    reaped_time: Duration,
}

/// Finds descendants by their parents, since not every kernel lists a process's children.
pub(super) struct Census {
    /// The processes that are known to be none of ours, and so are not read.
    strangers: HashSet<u32>,
}

/// The keeper's family at one time.
pub(super) struct Count {
    /// Without the keeper and its watcher.
    pub(super) members: Vec<Member>,
    reaped_by_keeper: Duration,
    /// Whether no process ended while it was taken. One that did may have taken its time or its child out of sight.
    is_whole: bool,
}

fn all_processes() -> HashSet<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// A process's name may be in any encoding.
fn read(process: u32, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{process}/{file}")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

impl Member {
    fn read(id: u32) -> Option<Member> {
        let stat = read(id, "stat")?;
        let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
        // The fields are numbered as in proc(5), where the one after the name is the third.
        let field = |number: usize| fields.get(number - 3)?.parse::<u32>().ok();
        let is_being_reaped = fields[0] == "X";
        if is_being_reaped {
            return None;
        }
        Some(Member {
            id,
            parent: field(4)?,
            own_time: TICK * field(14)? + TICK * field(15)?,
            reaped_time: TICK * field(16)? + TICK * field(17)?,
        })
    }

    /// A line such as `VmHWM: 1024 kB` of one of its files.
    fn kilobytes(&self, file: &str, names: &[&str]) -> Option<u64> {
        let text = read(self.id, file)?;
        let field = |name: &&str| text.lines().find_map(|line| line.strip_prefix(name));
        let value = names.iter().find_map(field)?;
        value.split_whitespace().next()?.parse().ok()
    }
}

impl Census {
    /// To be called before the keeper is started.
    pub(super) fn begin() -> Census {
        Census {
            strangers: all_processes(),
        }
    }

    pub(super) fn take(&mut self, keeper: u32, watcher: Option<u32>) -> Count {
        let mut count = self.try_count(keeper, watcher);
        for _ in 1..ATTEMPTS {
            if !count.is_whole {
                count = self.try_count(keeper, watcher);
            }
        }
        count
    }

    fn try_count(&mut self, keeper: u32, watcher: Option<u32>) -> Count {
        let all = all_processes();
        // An id that has fallen free may be given to one of ours.
        self.strangers.retain(|id| all.contains(id));
        let mut ids: Vec<u32> = all.difference(&self.strangers).copied().collect();
        // Parents are read first, so that a child that is reaped meanwhile is not counted twice. Ids wrap around.
        ids.sort_by_key(|id| id.wrapping_sub(keeper));
        let mut others: Vec<Member> = ids.iter().filter_map(|&id| Member::read(id)).collect();
        let is_whole = others.len() == ids.len();

        let mut members: Vec<Member> = others.extract_if(.., |own| own.id == keeper).collect();
        let reaped_by_keeper = members.iter().map(|keeper| keeper.reaped_time).sum();
        let mut searched = 0;
        while let Some(parent) = members.get(searched).map(|member| member.id) {
            members.extend(others.extract_if(.., |own| own.parent == parent));
            searched += 1;
        }
        members.retain(|member| member.id != keeper && Some(member.id) != watcher);
        for other in others {
            if self.strangers.contains(&other.parent) {
                self.strangers.insert(other.id);
            }
        }
        Count {
            members,
            reaped_by_keeper,
            is_whole,
        }
    }
}

impl Count {
    pub(super) fn sample(&self) -> Sample {
        let time = |member: &Member| {
            system::cpu_time(member.id).unwrap_or(member.own_time) + member.reaped_time
        };
        let living: Duration = self.members.iter().map(time).sum();
        Sample {
            cpu_time: Some(self.reaped_by_keeper + living),
            kilobytes: self.kilobytes(),
        }
    }

    /// The count that comes with a process's exit is no use, since it starts from the peak of its parent.
    fn kilobytes(&self) -> Option<u64> {
        // Some sandboxes give only the present size.
        let peak = |member: &Member| member.kilobytes("status", &["VmHWM:", "VmRSS:"]);
        let peaks: Vec<u64> = self.members.iter().filter_map(peak).collect();
        let largest = *peaks.iter().max()?;
        let total = peaks.iter().sum();
        if too_large(Some(total)).is_none() || too_large(Some(largest)).is_some() {
            return Some(total);
        }
        // Forks share their pages. Counting each page once is slow, so it is done only where it decides the verdict.
        let share = |member: &Member| member.kilobytes("smaps_rollup", &["Pss:"]).or(peak(member));
        Some(largest.max(self.members.iter().filter_map(share).sum()))
    }
}
