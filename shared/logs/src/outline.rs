//! The quick form of a message, made for every record: each run of letters and digits that has a
//! digit becomes `0`.

use crate::scan::skip;

/// Of a longer message, the start decides its group.
const LOOKED_AT: usize = 1024;
/// Of a longer message that is one word, so little is kept that it is of no use as a secret.
const START_OF_ONE_WORD: usize = 8;

pub(crate) fn looked_at(message: &[u8]) -> &[u8] {
    if message.len() <= LOOKED_AT {
        return message;
    }
    // The cut is at a space, since half a secret could not be recognised as one.
    match memchr::memrchr(b' ', &message[..LOOKED_AT]) {
        Some(space) if space > 0 => &message[..space],
        _ => &message[..START_OF_ONE_WORD],
    }
}

pub(crate) fn write_outline(message: &[u8], outline: &mut Vec<u8>) {
    let mut rest = message;
    while let Some(digit) = rest.iter().position(u8::is_ascii_digit) {
        let (mut kept, from_digit) = rest.split_at(digit);
        while let [before @ .., last] = kept
            && last.is_ascii_alphabetic()
        {
            kept = before;
        }
        outline.extend_from_slice(kept);
        outline.push(b'0');
        rest = skip(from_digit, |byte| byte.is_ascii_alphanumeric());
    }
    outline.extend_from_slice(rest);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_finds_a_digit_at_every_place_and_beside_every_byte() {
        for neighbour in (0..=255u8).filter(|byte| !byte.is_ascii_alphanumeric()) {
            for place in 0..20 {
                let mut message = vec![neighbour; 20];
                let mut found = Vec::new();
                message[place] = b'9';
                write_outline(&message, &mut found);
                message[place] = b'0';
                assert_eq!(found, message);
            }
        }
        let mut found = Vec::new();
        write_outline(b"id 0azAZ9f00ff09zzAZ-a1 on x86", &mut found);
        assert_eq!(found, b"id 0-0 on 0");
    }
}
