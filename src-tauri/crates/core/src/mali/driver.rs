//! Drivers: whose one is, and its version, from the strings that drivers report.

use std::{fmt, ops::Range, sync::LazyLock};

use regex::Regex;

use super::{
    Ddk,
    folded::{Folded, pattern},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Driver {
    Arm(Ddk),
    /// Someone else's driver that gives itself one of Arm's version numbers.
    ThirdParty(Ddk),
    /// The open-source drivers: Panfrost, PanVK, Lima, and those for other GPUs.
    Mesa,
}

/// A driver's version string in a text.
#[derive(Debug, Clone)]
pub struct DriverMention {
    pub span: Range<usize>,
    pub driver: Driver,
    /// The kernel half of Arm's driver, whose version can differ from the half that apps use.
    pub kernel: bool,
}

/// `v1.r56p0-15bet0.HASH`, `r54p1-11eac0` or `v1.r44p0-wayland-drm`. A silicon revision, as in
/// `Mali-G610 r0p0`, has neither the prefix nor the tail.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?: (?<prefix> v1\.\ ? ) | (?-u:\b) | _ ) (?<ddk> [rg][0-9]{1,3}p[0-9]{1,2} )
          (?: - (?: (?<release> [0-9]{2}[a-z]{3}[0-9] ) | (?<word> [a-z]{3,20} ) ) )?",
    )
});

/// What follows the number in Arm's builds for Linux, or starts a bare hash.
static ARM_TAIL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?: wayland | drm | gbm | fbdev | dummy | git | [a-f]+ )$"));

/// A renderer or driver name that only Mesa's drivers for Mali report.
static MESA_FOR_MALI: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\(panfrost\) | panvk | \(lima\)"));

static MESA: LazyLock<Regex> = LazyLock::new(|| pattern(r"mesa\ [0-9]{1,2}\.[0-9]"));

impl Driver {
    /// The driver that one of a handset's own fields names, such as Vulkan's `driverInfo`.
    pub fn from_reported(fields: &str) -> Option<Self> {
        let text = Folded::new(fields);
        let mesa = || Self::names_mesa_for_mali(&text) || Self::names_mesa(&text);
        let versioned = Self::mentions(&text).next().map(|mention| mention.driver);
        versioned.or_else(|| mesa().then_some(Self::Mesa))
    }

    /// Every DDK version string in `text`, in order.
    pub fn mentions(text: &Folded) -> impl Iterator<Item = DriverMention> {
        VERSION.captures_iter(text.as_str()).filter_map(|found| {
            found.name("prefix").or(found.name("release"))?;
            let ddk = found["ddk"].parse().ok()?;
            let driver = match found.name("word") {
                Some(word) if !ARM_TAIL.is_match(word.as_str()) => Self::ThirdParty(ddk),
                _ => Self::Arm(ddk),
            };
            let span = found.get_match().range();
            let kernel = text.before(&span).contains("kernel ddk");
            Some(DriverMention {
                span,
                driver,
                kernel,
            })
        })
    }

    pub fn names_mesa_for_mali(text: &Folded) -> bool {
        MESA_FOR_MALI.is_match(text.as_str())
    }

    pub fn names_mesa(text: &Folded) -> bool {
        MESA.is_match(text.as_str())
    }

    pub fn ddk(self) -> Option<Ddk> {
        match self {
            Self::Arm(ddk) | Self::ThirdParty(ddk) => Some(ddk),
            Self::Mesa => None,
        }
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Arm(ddk) => ddk.fmt(f),
            Self::ThirdParty(ddk) => write!(f, "{ddk} (third party)"),
            Self::Mesa => f.write_str("Mesa"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        Driver::from_reported(text).map(|driver| driver.to_string())
    }

    #[test]
    fn a_version_has_a_prefix_or_a_release_tail() {
        for (text, driver) in [
            ("v1.r56p0-15bet0.0123456789abcdef0123456789abcdef", "r56p0"),
            ("OpenCL 3.0 r54p1-11eac0.abc1234", "r54p1"),
            ("1.5 Valhall-\"r51p0-00eac0\"", "r51p0"),
            ("OpenGL ES 3.2 v1.r44p0-wayland-drm-g1234567", "r44p0"),
            ("OpenGL ES 3.2 v1.g15p0", "g15p0"),
            ("libmali_r32p1-01eac0.so", "r32p1"),
        ] {
            assert_eq!(read(text).as_deref(), Some(driver), "{text}");
        }
    }

    #[test]
    fn a_silicon_revision_is_not_a_version() {
        assert_eq!(read("Mali-G610 r0p0"), None);
        assert_eq!(read("Mali-T860 r2p0-based board"), None);
    }

    #[test]
    fn a_borrowed_prefix_is_noticed() {
        assert_eq!(
            read("v1.r44p1-malisx2.0.2.3").unwrap(),
            "r44p1 (third party)"
        );
    }

    #[test]
    fn mesa_has_no_ddk() {
        for text in ["panvk", "Mesa 26.2.4", "Mali-G52 r1 MC1 (Panfrost)"] {
            assert_eq!(Driver::from_reported(text), Some(Driver::Mesa), "{text}");
        }
    }
}
