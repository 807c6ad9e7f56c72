//! The quick form of a message, made for every record: each run of letters and digits that has a digit becomes `0`.
//!
//! Both searches test eight bytes at a time, packed into a `u64`. A byte that passes has its high bit set.

/// Of a longer message, the start decides its group.
const LOOKED_AT: usize = 1024;
/// Of a longer message that is one word, so little is kept that it is of no use as a secret.
const START_OF_ONE_WORD: usize = 8;

const CHUNK: usize = size_of::<u64>();
const HIGH_BITS: u64 = in_each_byte(0x80);
/// The bit by which a lowercase letter differs from its capital.
const LOWERCASE_BITS: u64 = in_each_byte(0x20);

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
    while let Some(digit) = first_digit(rest) {
        let (mut kept, from_digit) = rest.split_at(digit);
        while let [before @ .., last] = kept
            && last.is_ascii_alphabetic()
        {
            kept = before;
        }
        outline.extend_from_slice(kept);
        outline.push(b'0');
        rest = &from_digit[alphanumeric_length(from_digit)..];
    }
    outline.extend_from_slice(rest);
}

fn first_digit(text: &[u8]) -> Option<usize> {
    let mut at = 0;
    while let Some(chunk) = text[at..].first_chunk() {
        let digits = bytes_within(u64::from_le_bytes(*chunk), b'0', b'9');
        if digits != 0 {
            return Some(at + first_passing(digits));
        }
        at += CHUNK;
    }
    Some(at + text[at..].iter().position(u8::is_ascii_digit)?)
}

/// A loop over an id's single bytes would mispredict at each change between letter and digit.
fn alphanumeric_length(text: &[u8]) -> usize {
    let mut at = 0;
    while let Some(chunk) = text[at..].first_chunk() {
        let bytes = u64::from_le_bytes(*chunk);
        let digits = bytes_within(bytes, b'0', b'9');
        let letters = bytes_within(bytes | LOWERCASE_BITS, b'a', b'z');
        let others = !(digits | letters) & HIGH_BITS;
        if others != 0 {
            return at + first_passing(others);
        }
        at += CHUNK;
    }
    at + text[at..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count()
}

const fn in_each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; CHUNK])
}

/// Tests for the ASCII range `low..=high`. Without their high bits, no byte's sum carries into the next.
fn bytes_within(bytes: u64, low: u8, high: u8) -> u64 {
    let is_ascii = !bytes & HIGH_BITS;
    let seven_bits = bytes & !HIGH_BITS;
    let reaches_low = seven_bits + in_each_byte(0x80 - low);
    let exceeds_high = seven_bits + in_each_byte(0x7f - high);
    is_ascii & reaches_low & !exceeds_high
}

fn first_passing(tested: u64) -> usize {
    (tested.trailing_zeros() / u8::BITS) as usize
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
