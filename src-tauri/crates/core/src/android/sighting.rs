//! The one answer to "is this the same handset?".

use super::Identity;

/// What was known of a handset at some moment.
#[derive(Debug, Clone, Copy)]
pub struct Sighting<'a> {
    pub adb_serial: &'a str,
    /// Its own, which is the same by every route.
    pub serial: Option<&'a str>,
    pub boot_id: Option<&'a str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Other,
    /// It has restarted, or is a twin: cheap phones and boards often share a serial number.
    Alike,
    Same,
}

impl<'a> Sighting<'a> {
    pub fn new(adb_serial: &'a str, identity: Option<&'a Identity>) -> Self {
        Self {
            adb_serial,
            serial: identity.map(|identity| identity.serial.as_str()),
            boot_id: identity.map(|identity| identity.boot_id.as_str()),
        }
    }

    pub fn likeness(self, other: Self) -> Likeness {
        let serials = self.serial.zip(other.serial);
        match (serials, self.boot_id.zip(other.boot_id)) {
            (Some((ours, theirs)), _) if ours != theirs => Likeness::Other,
            (_, Some((ours, theirs))) if ours == theirs => Likeness::Same,
            (None, _) if self.adb_serial != other.adb_serial => Likeness::Other,
            _ => Likeness::Alike,
        }
    }

    pub fn is(self, other: Self) -> bool {
        self.likeness(other) == Likeness::Same
    }

    pub fn may_be(self, other: Self) -> bool {
        self.likeness(other) != Likeness::Other
    }

    /// People name a handset by either serial, and copy it from a label in any letter case.
    pub fn goes_by(self, name: &str) -> bool {
        let mut serials = self.serial.into_iter().chain([self.adb_serial]);
        serials.any(|serial| serial.eq_ignore_ascii_case(name))
    }
}

#[cfg(test)]
mod tests {
    use super::{Likeness::*, *};

    #[test]
    fn the_surest_sign_that_both_have_decides() {
        let seen = |adb_serial, serial, boot_id| Sighting {
            adb_serial,
            serial,
            boot_id,
        };
        let known = seen("usb", Some("A"), Some("1"));
        for (other, likeness) in [
            (seen("wifi", Some("A"), Some("1")), Same),
            (seen("wifi", None, Some("1")), Same),
            (seen("usb", Some("A"), Some("2")), Alike),
            (seen("wifi", Some("A"), None), Alike),
            (seen("usb", None, None), Alike),
            (seen("wifi", None, None), Other),
            (seen("usb", Some("B"), Some("1")), Other),
        ] {
            assert_eq!(
                [known.likeness(other), other.likeness(known)],
                [likeness; 2],
                "{other:?}"
            );
        }
    }
}
