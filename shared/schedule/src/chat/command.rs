//! What the words after `/lean` ask for, as people type them on a phone.

use lean_runner::{Order, Verb};

#[derive(Debug, PartialEq)]
pub(super) enum ChatCommand {
    Report,
    /// All about the item with this number.
    Item(usize),
    Act(Order),
    Undo,
    Cost,
    Help,
    NotUnderstood,
}

impl ChatCommand {
    pub fn of(words: &[String]) -> Self {
        let line = words.join(" ").to_lowercase();
        let mut names = Vec::new();
        let mut numbers = Vec::new();
        for word in line.split([' ', ',', '，', '、']) {
            let word = word.trim_end_matches(['.', '。']);
            // Chinese has no space before a number.
            let name = word.trim_end_matches(char::is_numeric);
            if !name.is_empty() {
                names.push(name);
            }
            let digits = &word[name.len()..];
            if !digits.is_empty() {
                let Some(number) = number(digits) else {
                    return Self::NotUnderstood;
                };
                numbers.push(number);
            }
        }
        let is_preview = names.contains(&"--diff");
        names.retain(|name| *name != "--diff");
        let verb = match (names.as_slice(), numbers.as_slice(), is_preview) {
            ([], [], false) => return Self::Report,
            ([], [number], false) => return Self::Item(*number),
            (["undo" | "撤销"], [], false) => return Self::Undo,
            (["cost" | "costs" | "费用"], [], false) => return Self::Cost,
            (["fix" | "修复"], [_, ..], _) => Verb::Fix,
            (["keep" | "忽略"], [_, ..], _) => Verb::Keep,
            (["help" | "帮助"], [], false) => return Self::Help,
            _ => return Self::NotUnderstood,
        };
        Self::Act(Order {
            verb,
            numbers,
            is_preview,
        })
    }
}

/// A Chinese keyboard may give full-width digits.
fn number(digits: &str) -> Option<usize> {
    let mut plain = String::new();
    for digit in digits.chars() {
        plain.push(match digit {
            '０'..='９' => char::from_digit(digit as u32 - '０' as u32, 10)?,
            other => other,
        });
    }
    plain.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(line: &str) -> ChatCommand {
        ChatCommand::of(&Vec::from_iter(line.split_whitespace().map(String::from)))
    }

    #[test]
    fn numbers_are_taken_as_people_type_them() {
        for line in [
            "fix 2 13",
            "Fix 2, 13.",
            "fix 2,13",
            "修复２、１３",
            "fix2，13",
        ] {
            let order = Order {
                verb: Verb::Fix,
                numbers: vec![2, 13],
                is_preview: false,
            };
            assert_eq!(command(line), ChatCommand::Act(order), "{line}");
        }
    }

    #[test]
    fn what_is_not_understood_whole_changes_nothing() {
        for line in [
            "fix",
            "fix all",
            "fix 1-3",
            "fix 1.2",
            "fix 1 not 2",
            "fix 1 keep 2",
            "fix 1 --grant",
            "fix 1 --home /tmp",
            "fix 99999999999999999999",
            "undo 2",
            "undo --diff",
        ] {
            assert_eq!(command(line), ChatCommand::NotUnderstood, "{line}");
        }
    }
}
