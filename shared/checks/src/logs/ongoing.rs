//! Whether a trouble in the logs still goes on.

use anyhow::Result;
use lean_snapshot::{Clock, Concern, Entry, Incident, Seconds, Snapshot, Tally};

const DAY: Seconds = 24 * 3600;
/// No shorter silence shows that a trouble is over.
const SHORTEST_SILENCE: Seconds = 2 * DAY;
/// Nor does one within so many of its usual pauses.
const USUAL_PAUSES: Seconds = 3;
/// Plugins load, and fail to, up to this long before the gateway logs its start.
const START_TAKES: Seconds = 120;

/// An incident, and what the catalogue knows of it.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub incident: &'a Incident,
    pub entry: &'a Entry,
}

/// Those that the logs themselves do not show to be over.
pub fn unended(snapshot: &Snapshot) -> Result<Vec<Problem<'_>>> {
    let logs = snapshot.logs.get()?;
    let last_start = logs.digest.starts.back().copied();
    let mut problems = Vec::new();
    for incident in &logs.digest.incidents {
        let entry = &logs.catalogue[incident.entry];
        let problem = Problem { incident, entry };
        if incident.tally.count >= entry.at_least && !is_over(snapshot, problem, last_start) {
            problems.push(problem);
        }
    }
    Ok(problems)
}

fn is_over(snapshot: &Snapshot, problem: Problem, last_start: Option<Seconds>) -> bool {
    let Problem { incident, entry } = problem;
    if !incident.is_open {
        return !incident.recurs();
    }
    if entry.lasts {
        return match (incident.tally.span, last_start) {
            (Some((_, last)), Some(start)) => start - last > START_TAKES,
            _ => false,
        };
    }
    // Silence is the weakest sign, since what failed may just not have been tried again.
    let home_tells = !matches!(
        entry.concerns,
        None | Some(Concern::Platform | Concern::Database | Concern::Disk)
    );
    let has_better_sign = home_tells || entry.switch.is_some() || !entry.ended_by.is_empty();
    !has_better_sign && has_died_down(snapshot, &incident.tally)
}

/// A file that the user names may be of any age, and all of it counts.
pub fn has_died_down(snapshot: &Snapshot, tally: &Tally) -> bool {
    let Some((first, last)) = tally.span else {
        return false;
    };
    let usual_pause = (last - first) / tally.count.saturating_sub(1).max(1) as Seconds;
    let silence = Clock::seconds(snapshot.now) - last;
    snapshot.is_of_a_home() && silence > SHORTEST_SILENCE.max(USUAL_PAUSES * usual_pause)
}
