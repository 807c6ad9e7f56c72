//! What a tool does with one home.

use crate::baseline::update_baseline;
use crate::flags::Repairing;
use crate::isolation::isolated;
use crate::repair;
use crate::session::Session;
use lean_checks::Check;
use lean_gather::Agent;
use lean_report::{Report, Tells};
use lean_snapshot::Need;
use lean_task::{BaselinePart, Task};
use lean_text::t;
use lean_views::{View, changes};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Check,
    /// Shows what changed in the requests since the baseline, and checks.
    ShowChanges,
    /// Checks another install against the home's own.
    Upgrade,
    UpdateBaseline,
    Preview,
    Apply,
    /// With no id, the tool's last change.
    Rollback {
        id: Option<String>,
    },
}

impl Mode {
    /// The mode that the flags ask for, if any.
    pub fn of(flags: &Repairing) -> Option<Self> {
        if let Some(id) = &flags.rollback {
            Some(Self::Rollback { id: id.clone() })
        } else if flags.apply {
            Some(Self::Apply)
        } else if flags.diff {
            Some(Self::Preview)
        } else {
            None
        }
    }

    pub(crate) fn changes_the_home(&self) -> bool {
        matches!(self, Self::Apply | Self::Rollback { .. })
    }
}

#[derive(Default)]
pub struct Work {
    pub mode: Mode,
    pub checks: Vec<Check>,
    pub views: Vec<View>,
    /// Each is planned and carried out whether or not the others fail.
    pub repairs: Vec<Task>,
    /// The repairs may give a platform tools.
    pub may_grant: bool,
    pub baseline_parts: Vec<BaselinePart>,
    /// With `--agent none` there is nothing to say about a home.
    pub requires_agent: bool,
}

impl Work {
    /// `--against`.
    pub fn upgrade() -> Self {
        Self {
            mode: Mode::Upgrade,
            checks: lean_checks::upgrade::CHECKS.to_vec(),
            views: lean_views::UPGRADE.to_vec(),
            ..Self::default()
        }
    }

    pub(crate) fn perform(&self, session: &mut Session, report: &mut Report) {
        if self.requires_agent
            && session.snapshot().is_of_a_home()
            && session.setup.agent() == Agent::None
        {
            report.gap("prompt", t!("agent-none"));
            return;
        }
        // A change is followed by a check. A preview or an undo speaks only of itself, unless more
        // is asked for.
        let asks_for_more = session.setup.flags.asks_for_problems();
        let wants_findings = match &self.mode {
            Mode::Check => true,
            Mode::ShowChanges => {
                isolated("prompt", report, |report| {
                    report.diff = changes::since_baseline(session.input(changes::NEEDS))?;
                    Ok(())
                });
                true
            }
            Mode::Upgrade => measure_candidate(session, report),
            Mode::UpdateBaseline => {
                update_baseline(session, &self.baseline_parts, report);
                false
            }
            Mode::Preview => {
                let is_planned = repair::preview(
                    session,
                    &self.repairs,
                    self.may_grant,
                    t!("would-change"),
                    report,
                );
                // The findings may explain why not.
                asks_for_more || !is_planned
            }
            Mode::Apply => {
                isolated("repair", report, |report| {
                    repair::apply(session, &self.repairs, Vec::new(), self.may_grant, report)
                });
                // After a failure, the findings may explain it.
                if report.gaps.is_empty() && !asks_for_more {
                    report.tells = Tells::HowManyAreLeft;
                }
                true
            }
            Mode::Rollback { id } => {
                isolated("repair", report, |report| {
                    repair::rollback(session, id.as_deref(), report)
                });
                asks_for_more
            }
        };
        if wants_findings {
            session.check(&self.checks, report);
            session.draw(&self.views, report);
        }
    }
}

/// Whether it could be measured. If not, the usual cause is a config that does not parse.
fn measure_candidate(session: &mut Session, report: &mut Report) -> bool {
    let is_measured = isolated("upgrade", report, |_| {
        session.gather(&[Need::Candidate]).candidate.get()?;
        Ok(())
    });
    if !is_measured {
        session.check(&[lean_checks::config::unparsable::CHECK], report);
    }
    is_measured
}
