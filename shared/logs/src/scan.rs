//! Small steps for reading bytes, which a log need not have in UTF-8.

/// The leading bytes that pass the test, and the rest.
pub(crate) fn split_while(text: &[u8], test: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    let end = text.iter().position(|byte| !test(*byte));
    text.split_at(end.unwrap_or(text.len()))
}

/// What follows the leading bytes that pass the test.
pub(crate) fn skip(text: &[u8], test: impl Fn(u8) -> bool) -> &[u8] {
    let (_, rest) = split_while(text, test);
    rest
}

/// What follows the prefix, or the whole text if it has none.
pub(crate) fn skip_prefix<'a>(text: &'a [u8], prefix: &[u8]) -> &'a [u8] {
    text.strip_prefix(prefix).unwrap_or(text)
}

/// `None` unless all are digits.
pub(crate) fn number(digits: &[u8]) -> Option<i64> {
    let mut number = 0;
    for digit in digits {
        if !digit.is_ascii_digit() {
            return None;
        }
        number = number * 10 + i64::from(digit - b'0');
    }
    Some(number)
}
