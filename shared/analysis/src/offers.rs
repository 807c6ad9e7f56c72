//! Offers a task to the user: as the command that asks for it, and in words.

use crate::input::Input;
use crate::shell::Tool;
use lean_report::{Action, Offer};
use lean_task::{BaselinePart, Exceptions, Task};
use lean_text::t;

impl Input<'_> {
    /// The words end the sentence "Fix: …".
    pub fn offer(&self, task: Task, words: String) -> Offer {
        Offer {
            command: self.command_for(&task),
            action: Some(Action { task, words }),
        }
    }

    /// A task that gives a platform tools is done only by those who type it.
    pub fn offer_to_grant(&self, task: &Task) -> Offer {
        let (tool, mut arguments) = command_line(task);
        arguments.push("--grant".to_owned());
        Offer::to_type(self.command(tool, &borrowed(&arguments)))
    }

    pub fn offer_baseline(&self, part: BaselinePart) -> Offer {
        self.offer(Task::UpdateBaseline(part), t!("keep-as-it-is"))
    }

    /// Accepts today's requests.
    pub fn update_prompt_command(&self) -> String {
        self.command_for(&Task::UpdateBaseline(BaselinePart::Prompt))
    }

    fn command_for(&self, task: &Task) -> String {
        let (tool, arguments) = command_line(task);
        // Of the tasks, only this one can be about files that were named in place of a home.
        if *task == Task::UpdateBaseline(BaselinePart::Logs) {
            return self.command_on_inputs(tool, &borrowed(&arguments));
        }
        self.command(tool, &borrowed(&arguments))
    }
}

fn borrowed(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

/// A flag before each of the values.
fn flags(flag: &str, values: &[String]) -> Vec<String> {
    let mut words = Vec::new();
    for value in values {
        words.extend([flag.to_owned(), value.clone()]);
    }
    words
}

fn command_line(task: &Task) -> (Tool, Vec<String>) {
    let flag = |name: &str| vec![name.to_owned()];
    let (tool, mut words) = match task {
        Task::InitPolicy => return (Tool::ToolsetsSync, flag("--init")),
        Task::UpdateBaseline(part) => return (owner_of(*part), flag("--update-baseline")),
        Task::Accept(exceptions) => {
            return accept_line(exceptions, flags("--reason", &[t!("accept-reason")]));
        }
        Task::RemoveExceptions(exceptions) => return accept_line(exceptions, flag("--remove")),
        Task::SyncAll => (Tool::ToolsetsSync, Vec::new()),
        Task::SyncUnasked => (Tool::WeeklyCheckup, Vec::new()),
        Task::SyncPlatforms(platforms) => (Tool::ToolsetsSync, flags("--platform", platforms)),
        Task::DeferIdle => (Tool::ToolsetsSync, flag("--defer-idle")),
        Task::FitJobs(jobs) => (Tool::ToolsetsSync, flags("--job", jobs)),
        Task::Drop(removals) => {
            let mut words = flags("--drop", &removals.names);
            if removals.idle {
                words.extend(flag("--drop-idle"));
            }
            words.extend(flags("--platform", &removals.platforms));
            (Tool::ToolsetsSync, words)
        }
        Task::Restore(restoring) => {
            let mut words = flags("--restore", &[restoring.names.join(",")]);
            words.extend(flags("--platform", &restoring.platforms));
            words.extend(flags("--job", &restoring.jobs));
            (Tool::ToolsetsSync, words)
        }
        // No flag narrows these three to one list, skill or log.
        Task::MendLists | Task::MendList(_) => (Tool::ToolsetsSync, flag("--mend")),
        Task::TidySkills | Task::RetireCopies(_) => (Tool::SkillAudit, Vec::new()),
        Task::TrimLogs { .. } => (Tool::LogInspect, Vec::new()),
        Task::WakeSkills(names) => (Tool::SkillAudit, flags("--wake", names)),
        Task::SwitchOff(names) => (Tool::LogInspect, flags("--fix", names)),
    };
    words.extend(flag("--apply"));
    (tool, words)
}

fn owner_of(part: BaselinePart) -> Tool {
    match part {
        BaselinePart::Prompt => Tool::PromptSize,
        BaselinePart::Logs | BaselinePart::Disk => Tool::LogInspect,
        BaselinePart::Inventory => Tool::WeeklyCheckup,
    }
}

fn accept_line(exceptions: &Exceptions, flags: Vec<String>) -> (Tool, Vec<String>) {
    let Exceptions { rule, subjects } = exceptions;
    let mut words = vec!["accept".to_owned(), rule.clone()];
    if subjects.iter().any(|subject| subject.starts_with('-')) {
        words.extend(flags);
        words.push("--".to_owned());
        words.extend_from_slice(subjects);
    } else {
        words.extend_from_slice(subjects);
        words.extend(flags);
    }
    (Tool::WeeklyCheckup, words)
}
