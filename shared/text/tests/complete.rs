//! No message is missing, unused, or short of a variable, in either language.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn contents(dir: &Path, extension: &str) -> String {
    walkdir::WalkDir::new(dir)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|found| found == extension)
        })
        .map(|entry| std::fs::read_to_string(entry.path()).unwrap())
        .collect()
}

fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let source = contents(
        &Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("locales")
            .join(language),
        "ftl",
    );
    let variable = Regex::new(r"\$(\w+)").unwrap();
    Regex::new(r"(?m)^([a-z][\w-]*) = (.*\n(?:[ }].*\n)*)")
        .unwrap()
        .captures_iter(&source)
        .map(|found| {
            (
                found[1].to_owned(),
                variable
                    .captures_iter(&found[2])
                    .map(|name| name[1].to_owned())
                    .collect(),
            )
        })
        .collect()
}

#[test]
fn both_languages_have_the_same_messages_and_variables() {
    let (english, chinese) = (messages("en"), messages("zh"));
    assert_eq!(english.len(), chinese.len());
    for (id, variables) in &english {
        assert_eq!(chinese.get(id), Some(variables), "{id}");
    }
}

#[test]
fn every_message_is_compiled_in() {
    for language in [lean_text::Language::En, lean_text::Language::Zh] {
        language.select();
        for id in messages(language.code()).keys() {
            assert_ne!(&lean_text::translate(id, &lean_text::FluentArgs::new()), id);
        }
    }
}

/// The names of a call's arguments, given the text after its message id.
fn argument_names(rest: &str) -> BTreeSet<String> {
    let (mut depth, mut names) = (0, BTreeSet::new());
    for (at, character) in rest.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => {
                let name = rest[at + 1..]
                    .trim_start()
                    .chars()
                    .take_while(|c| c.is_alphanumeric() || *c == '_');
                names.insert(name.collect::<String>());
            }
            _ => {}
        }
    }
    names.remove("");
    names
}

#[test]
fn the_code_and_the_messages_agree() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let code = contents(&root.join("shared"), "rs") + &contents(&root.join("bins"), "rs");
    let code: String = code
        .split_inclusive('\n')
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let known = messages("en");
    let mut unused: BTreeSet<_> = known.keys().map(String::as_str).collect();
    for call in Regex::new(r#"\bt!\(\s*"([\w-]+)""#)
        .unwrap()
        .captures_iter(&code)
    {
        let given = argument_names(&code[call.get(0).unwrap().end()..]);
        assert_eq!(known.get(&call[1]), Some(&given), "{}", &call[1]);
        unused.remove(&call[1]);
    }
    assert!(unused.is_empty(), "{unused:?}");
}
