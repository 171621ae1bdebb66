//! The version of Arm's Mali driver, the DDK.

use std::{cmp::Ordering, fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use specta::Type;

/// A DDK version such as `r56p0`.
///
/// Versions of different series have no order: `partial_cmp` gives `None` for them, and `<` and
/// `>=` are both false.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Type, JsonSchema)]
#[schemars(with = "String")]
#[specta(type = String)]
pub struct Ddk {
    pub series: Series,
    pub major: u16,
    pub patch: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Series {
    /// Arm's releases, in which every requirement is stated.
    R,
    /// Found on Rockchip boards. Arm publishes no mapping to the r-series.
    G,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a Mali driver version such as r56p0")]
pub struct BadDdk(String);

impl Ddk {
    pub const fn r(major: u16, patch: u16) -> Self {
        Self {
            series: Series::R,
            major,
            patch,
        }
    }

    /// Reads Vulkan's `driverVersion` as Arm's driver packs it: 234881024 is 56.0.0, so r56p0.
    pub fn from_driver_version(packed: u32) -> Option<Self> {
        Self::from_version_parts(packed >> 22, (packed >> 12) & 0x3ff, packed & 0xfff)
    }

    /// Reads a `driverVersion` that a tool has unpacked, such as 54.1.0.
    pub fn from_version_parts(major: u32, minor: u32, patch: u32) -> Option<Self> {
        // Early drivers stored a hash here; PPSSPP tells one by a patch or a major above 100.
        let plausible = (1..=100).contains(&major) && minor < 10 && patch == 0;
        plausible.then(|| Self::r(major as u16, minor as u16))
    }
}

impl PartialOrd for Ddk {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (self.series == other.series)
            .then(|| (self.major, self.patch).cmp(&(other.major, other.patch)))
    }
}

impl FromStr for Ddk {
    type Err = BadDdk;

    fn from_str(text: &str) -> Result<Self, BadDdk> {
        let parse = || {
            let text = text.trim().to_ascii_lowercase();
            let (series, numbers) = match text.split_at_checked(1)? {
                ("r", numbers) => (Series::R, numbers),
                ("g", numbers) => (Series::G, numbers),
                _ => return None,
            };
            let number = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with('+'));
            let (major, patch) = numbers.split_once('p')?;
            Some(Self {
                series,
                major: number(major)?,
                patch: number(patch)?,
            })
        };
        parse().ok_or_else(|| BadDdk(text.to_owned()))
    }
}

impl fmt::Display for Ddk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let series = match self.series {
            Series::R => 'r',
            Series::G => 'g',
        };
        write!(f, "{series}{}p{}", self.major, self.patch)
    }
}

impl Serialize for Ddk {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Ddk {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ddk(text: &str) -> Ddk {
        text.parse().unwrap()
    }

    #[test]
    fn versions_compare_by_number() {
        assert!(ddk("r9p0") < ddk("r40p0"));
        assert!(ddk("r49p1") > ddk("R49P0"));
    }

    #[test]
    fn the_g_series_has_no_order_against_the_r_series() {
        assert_eq!(ddk("g11p0").partial_cmp(&ddk("r40p0")), None);
        assert!(ddk("g11p0") < ddk("g13p0"));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "56", "r56", "rp0", "r+5p0", "x1p0", "é1p0", "r99999p0"] {
            assert!(text.parse::<Ddk>().is_err(), "{text}");
        }
    }

    #[test]
    fn driver_version_unpacks_unless_it_is_a_hash() {
        assert_eq!(Ddk::from_driver_version(234_881_024), Some(ddk("r56p0")));
        assert_eq!(Ddk::from_driver_version(134_221_824), Some(ddk("r32p1")));
        assert_eq!(Ddk::from_driver_version(0x0882_c3a1), None);
        assert_eq!(Ddk::from_driver_version(3), None);
    }
}
