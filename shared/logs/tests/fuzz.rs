//! Whatever the bytes, and however they arrive, each line belongs to exactly one record.

use lean_logs::{Catalogue, Clock, Digest, Reading, Source};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::Read;
use std::sync::LazyLock;

const PIECES: &[&[u8]] = &[
    b"\n",
    b"\n",
    b"\n  ",
    b"\r\n",
    b"2027-01-05 03:00:00",
    b"9999-99-99T99:99:99",
    b"0000-01-01 00:00:00",
    b",123 ",
    b"+08:00",
    b"Z",
    b"Jan  5 03:00:00",
    b"Feb 30 ",
    b"===== [",
    b"]",
    b"[",
    b" ERROR ",
    b"INFO",
    b"a.b: ",
    b"Traceback (most recent call last):",
    b"KeyError: ",
    b"| ",
    b"Caused by: ",
    b"{\"ts\":",
    b"{\"level\":\"",
    b"\"",
    b"'",
    b"=",
    b"x='",
    b"user ",
    b"7",
    b"/a",
    b"(",
    b":",
    b" ",
    b"\xff",
    b"\0",
    b"\xe5\xad\x97",
    b"\xef\xbc\x9a",
    b"***",
    b"Failed to connect to MCP server '",
    b"': ",
];
static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::with(&[]));

const USUAL_CASES: u32 = 1000;

/// `FUZZ_CASES` asks for a longer run.
fn config() -> ProptestConfig {
    let cases = match std::env::var("FUZZ_CASES") {
        Ok(cases) => cases.parse().unwrap(),
        Err(_) => USUAL_CASES,
    };
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(cases)
    }
}

fn digest_of(log: impl Read + Send) -> Digest {
    let reading = Reading {
        catalogue: &CATALOGUE,
        mask: &str::to_owned,
        now: Default::default(),
        since: None,
        with_lines: true,
    };
    reading.digest(vec![Source::whole("log".as_ref(), log).unwrap()])
}

/// Blank lines, and the zeros at the start of a line, belong to no record.
fn bytes_in_records(log: &[u8]) -> u64 {
    let mut bytes = 0;
    for mut line in log.split_inclusive(|byte| *byte == b'\n') {
        while let [0, rest @ ..] = line {
            line = rest;
        }
        if !line.trim_ascii().is_empty() {
            bytes += line.len() as u64;
        }
    }
    bytes
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_bytes(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40),
        cut in any::<prop::sample::Index>(),
    ) {
        let log = pieces.concat();
        let (first_read, second_read) = log.split_at(cut.index(log.len() + 1));
        let digest = digest_of(first_read.chain(second_read));
        prop_assert_eq!(digest.total.bytes, bytes_in_records(&log));

        let mut records = 0;
        for group in &digest.groups {
            records += group.lines.len() as u64;
            // However odd the times are, these must not panic.
            group.tally.trend(&digest.total);
            if let Some((first, _)) = group.tally.span {
                Clock::time(first);
            }
        }
        prop_assert_eq!(digest.total.count, records);
    }
}
