//! No message is missing, unused, or short of a variable, in either language.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// All files with this extension below the folder, end to end.
fn contents(dir: &Path, extension: &str) -> String {
    let mut text = String::new();
    for entry in walkdir::WalkDir::new(dir) {
        let path = entry.unwrap().into_path();
        if path.extension() == Some(extension.as_ref()) {
            text += &std::fs::read_to_string(path).unwrap();
        }
    }
    text
}

/// By id, the variables of each message.
fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let locales = Path::new(env!("CARGO_MANIFEST_DIR")).join("locales");
    let source = contents(&locales.join(language), "ftl");
    let message = Regex::new(r"(?m)^(?<id>[a-z][\w-]*) = (?<text>.*\n(?:[ }].*\n)*)").unwrap();
    let variable = Regex::new(r"\$(?<name>\w+)").unwrap();

    let mut messages = BTreeMap::new();
    for found in message.captures_iter(&source) {
        let mut variables = BTreeSet::new();
        for used in variable.captures_iter(&found["text"]) {
            variables.insert(used["name"].to_owned());
        }
        messages.insert(found["id"].to_owned(), variables);
    }
    messages
}

#[test]
fn both_languages_have_the_same_messages_and_variables() {
    let english = messages("en");
    let chinese = messages("zh");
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
    let mut names = BTreeSet::new();
    let mut depth = 0;
    for (at, character) in rest.char_indices() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => {
                let argument = rest[at + 1..].trim_start();
                let end = argument.find(|c: char| !c.is_alphanumeric() && c != '_');
                names.insert(argument[..end.unwrap()].to_owned());
            }
            _ => {}
        }
    }
    // A trailing comma has no name after it.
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
    let call_start = Regex::new(r#"\bt!\(\s*"(?<id>[\w-]+)""#).unwrap();
    for call in call_start.captures_iter(&code) {
        let id = &call["id"];
        let given = argument_names(&code[call.get_match().end()..]);
        assert_eq!(known.get(id), Some(&given), "{id}");
        unused.remove(id);
    }
    assert!(unused.is_empty(), "{unused:?}");
}
