//! The dialects that the probe once dumped, for when there is no Hermes to ask.
//! A live test writes the files.

use super::{Dialect, Origin, SkillRules};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

struct Release {
    name: &'static str,
    config_version: u64,
    dump: &'static str,
}

macro_rules! release {
    ($name:literal, $config_version:literal) => {
        Release {
            name: $name,
            config_version: $config_version,
            dump: include_str!(concat!("releases/", $name, ".json")),
        }
    };
}

/// Oldest first.
const RELEASES: &[Release] = &[
    release!("0.13.0", 23),
    release!("0.14.0", 23),
    release!("0.15.2", 24),
    release!("0.16.0", 27),
    release!("0.17.0", 30),
    release!("0.18.2", 33),
    release!("0.19.0", 33),
    release!("0.20.0", 33),
    release!("0.20.6", 39),
    release!("0.21.0", 39),
    release!("0.21.3", 44),
    release!("0.21.5", 46),
    release!("0.22.2", 50),
];

/// The newest that its makers have published as a package.
/// The later dumps are of a third party's builds.
const LIKELIEST: &str = "0.19.0";

impl Release {
    fn dialect(&self, origin: Origin) -> Dialect {
        let dialect = serde_json::from_str(self.dump).expect("a test reads every dump");
        Dialect { origin, ..dialect }
    }
}

pub(crate) fn newest() -> &'static Dialect {
    static NEWEST: LazyLock<Dialect> = LazyLock::new(|| {
        let release = RELEASES.last().expect("there are releases");
        release.dialect(Origin::Unknown {
            release: release.name,
        })
    });
    &NEWEST
}

/// The releases that write this `_config_version`, or else its neighbours on both sides.
/// Outside the known range, all.
pub(super) fn fitting(config_version: Option<u64>) -> Vec<Dialect> {
    let range = config_version.and_then(enclosing);
    let mut releases: Vec<&Release> = RELEASES.iter().rev().collect();
    // The nearest first. Among equals the likeliest, and then the newest.
    releases.sort_by_key(|release| {
        let distance = config_version.map(|version| version.abs_diff(release.config_version));
        (distance, release.name != LIKELIEST)
    });

    let mut dialects = Vec::new();
    for release in releases {
        let name = release.name;
        let origin = match &range {
            None => Origin::Unknown { release: name },
            Some(range) if range.contains(&release.config_version) => {
                Origin::Inferred { release: name }
            }
            Some(_) => continue,
        };
        dialects.push(release.dialect(origin));
    }
    dialects
}

/// From the nearest known version at or below this one, to the nearest at or above it.
fn enclosing(config_version: u64) -> Option<RangeInclusive<u64>> {
    let below = RELEASES
        .iter()
        .rfind(|release| release.config_version <= config_version)?;
    let above = RELEASES
        .iter()
        .find(|release| release.config_version >= config_version)?;
    Some(below.config_version..=above.config_version)
}

/// Each way in which a known release treats skills that share a name.
pub fn all_skill_rules() -> Vec<SkillRules> {
    #[derive(serde::Deserialize)]
    struct OnlySkills {
        skills: SkillRules,
    }

    let mut all = Vec::new();
    for release in RELEASES {
        let dump: OnlySkills = serde_json::from_str(release.dump).expect("a test reads every dump");
        all.push(dump.skills);
    }
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dialect::Answers;

    fn names(config_version: Option<u64>) -> Vec<&'static str> {
        fitting(config_version)
            .iter()
            .filter_map(|dialect| dialect.origin.release())
            .collect()
    }

    #[test]
    fn every_dump_is_whole_and_filed_under_its_own_config_version() {
        for release in RELEASES {
            let answers: Answers = serde_json::from_str(release.dump).unwrap();
            assert!(answers.complete().is_some(), "{}", release.name);
            assert_eq!(
                answers.config_version,
                Some(release.config_version),
                "{}",
                release.name
            );
        }
    }

    #[test]
    fn a_config_version_gives_its_releases_or_their_neighbours() {
        assert_eq!(names(Some(33)), ["0.19.0", "0.20.0", "0.18.2"]);
        assert_eq!(names(Some(46)), ["0.21.5"]);
        assert_eq!(names(Some(49)), ["0.22.2", "0.21.5"]);
    }

    #[test]
    fn outside_the_known_range_every_release_is_possible() {
        for (config_version, likeliest) in
            [(None, "0.19.0"), (Some(5), "0.14.0"), (Some(99), "0.22.2")]
        {
            let all = fitting(config_version);
            assert_eq!(all.len(), RELEASES.len());
            assert_eq!(all[0].origin, Origin::Unknown { release: likeliest });
        }
    }
}
