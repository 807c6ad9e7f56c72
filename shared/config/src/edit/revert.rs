//! Takes one change back out of a text that has had others since.

use super::source::Source;
use super::{Edit, Refusal, parse};
use crate::{Node, Style};
use serde_json::Value;

/// One value that a change has set.
struct Difference {
    path: Vec<String>,
    /// `None` where the key was not there.
    before: Option<Value>,
    after: Value,
}

/// `current` without what led from `before` to `after`. Refused if one of those values has changed
/// again.
pub fn revert(before: &str, after: &str, current: &str) -> Result<String, Refusal> {
    let mut differences = Vec::new();
    let before = parse(before)?.to_json();
    compare(
        &[],
        Some(&before),
        &parse(after)?.to_json(),
        &mut differences,
    );
    let mut text = current.to_owned();
    for Difference {
        path,
        before,
        after,
    } in differences
    {
        let root = parse(&text)?;
        let now = root.at(&path).to_json();
        // An undo that broke off has come this far.
        if now == before.clone().unwrap_or_default() {
            continue;
        }
        if now != after {
            return Err(Refusal::Unsafe);
        }
        text = match before {
            Some(value) => Edit { path, value }.apply(&text)?,
            None => without_key(&text, &root, &path)?,
        };
    }
    Ok(text)
}

/// No edit removes a key, so only those of `after` are looked at.
fn compare(path: &[String], before: Option<&Value>, after: &Value, found: &mut Vec<Difference>) {
    let was_no_other_value = before.is_none_or(|value| value.is_object() || value.is_null());
    if let Value::Object(fields) = after
        && was_no_other_value
    {
        for (key, value) in fields {
            let below = [path, std::slice::from_ref(key)].concat();
            compare(&below, before.and_then(|map| map.get(key)), value, found);
        }
    } else if before != Some(after) {
        found.push(Difference {
            path: path.to_vec(),
            before: before.cloned(),
            after: after.clone(),
        });
    }
}

/// A map that it would leave empty goes too.
fn without_key(text: &str, root: &Node, mut path: &[String]) -> Result<String, Refusal> {
    while let [above @ .., _] = path
        && !above.is_empty()
        && root.at(above).entries().len() == 1
    {
        path = above;
    }
    let (key, above) = path.split_last().ok_or(Refusal::Unsafe)?;
    let map = root.at(above);
    let entry = map.entry(key).ok_or(Refusal::Unsafe)?;

    let mut source = Source::new(text);
    let start = entry.key.span.start;
    let end = source.end_of(&entry.value).max(start);
    if map.style != Style::Flow {
        let first = source.line_start(start);
        let last = source.line_end(end);
        let line_break = text[last..].find('\n').map_or(0, |length| length + 1);
        source.remove(first..last + line_break);
    } else if let Some(rest) = text[end..].trim_start().strip_prefix(',') {
        source.remove(start..text.len() - rest.trim_start_matches(' ').len());
    } else {
        let kept = text[..start].trim_end();
        source.remove(kept.strip_suffix(',').unwrap_or(kept).len()..end);
    }
    let edited = source.finish().ok_or(Refusal::Unsafe)?;

    let mut expected = root.to_json();
    let mut slot = &mut expected;
    for name in above {
        slot = &mut slot[name];
    }
    slot.as_object_mut().ok_or(Refusal::Unsafe)?.remove(key);
    let result = parse(&edited)?.to_json();
    let is_emptied = result.is_null() && expected.as_object().is_some_and(|keys| keys.is_empty());
    if result == expected || is_emptied {
        Ok(edited)
    } else {
        Err(Refusal::Unsafe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_goes_and_a_later_one_stays() {
        for before in [
            "",
            "a:\n  b: [x]  # mine\n",
            "a:\r\n  c: 1\r\n",
            "a: {c: 1}\n",
            "a: {c: 1,}\n",
            "a:\n  b:\n  - x\nz: 1\n",
        ] {
            let after = Edit::new(&["a", "b"], ["x", "y"]).apply(before).unwrap();
            let later = Edit::new(&["seen"], true);
            let reverted = revert(before, &after, &later.apply(&after).unwrap());
            assert_eq!(reverted, later.apply(before), "{before:?}");
        }
    }

    #[test]
    fn a_value_that_has_changed_again_is_not_touched() {
        assert_eq!(revert("a: 1", "a: 2", "a: 3"), Err(Refusal::Unsafe));
        assert_eq!(
            revert("", "a: {b: 1}", "a: {b: 1, c: 2}").unwrap(),
            "a: {c: 2}"
        );
    }
}
