//! Whatever the bytes, and however they arrive, each line belongs to exactly one record.

use lean_logs::{Catalogue, Reading, Source};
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

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(std::env::var("FUZZ_CASES").map_or(1000, |cases| cases.parse().unwrap())) })]

    #[test]
    fn any_bytes(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40), cut in any::<prop::sample::Index>()) {
        let bytes = pieces.concat();
        let (first, second) = bytes.split_at(cut.index(bytes.len() + 1));
        let reading = Reading { catalogue: &CATALOGUE, mask: &str::to_owned, now: Default::default(), since: None, with_lines: true };
        let digest = reading.digest(vec![Source::whole("log".as_ref(), first.chain(second)).unwrap()]);
        let after_zeros = |line: &[u8]| line.iter().copied().skip_while(|byte| *byte == 0).collect::<Vec<u8>>();
        let lines = bytes.split_inclusive(|byte| *byte == b'\n').map(after_zeros).filter(|line| !line.trim_ascii().is_empty());
        prop_assert_eq!(digest.total.bytes, lines.map(|line| line.len() as u64).sum::<u64>());
        prop_assert_eq!(digest.total.count, digest.groups.iter().map(|group| group.lines.len() as u64).sum::<u64>());
        for group in &digest.groups {
            group.tally.trend(&digest.total);
            group.tally.span.map(|(first, _)| lean_logs::Clock::time(first));
        }
    }
}
