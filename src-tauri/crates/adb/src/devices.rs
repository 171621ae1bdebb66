//! The server's device list, from text to rows. No line is dropped, however odd.

use std::fmt;

use crate::run::Run;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct DeviceRow {
    /// Any text: it may hold spaces, and two rows may share it.
    pub serial: String,
    pub state: DeviceState,
    pub model: Option<String>,
    /// Valid until the handset is unplugged or the server restarts.
    pub transport_id: Option<u64>,
    /// The server that listed it. Rows of two runs are never equal.
    pub(crate) run: Option<Run>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum DeviceState {
    Device,
    Offline,
    Unauthorized,
    Authorizing,
    Connecting,
    Bootloader,
    Recovery,
    Rescue,
    Sideload,
    Host,
    Detached,
    NoPermissions {
        reason: Option<String>,
    },
    /// adb's own `unknown`, or a word that is newer than this list.
    Other(String),
}

const NO_PERMISSIONS: &str = "no permissions";

static STATE_WORDS: [(&str, DeviceState); 11] = [
    ("device", DeviceState::Device),
    ("offline", DeviceState::Offline),
    ("unauthorized", DeviceState::Unauthorized),
    ("authorizing", DeviceState::Authorizing),
    ("connecting", DeviceState::Connecting),
    ("bootloader", DeviceState::Bootloader),
    ("recovery", DeviceState::Recovery),
    ("rescue", DeviceState::Rescue),
    ("sideload", DeviceState::Sideload),
    ("host", DeviceState::Host),
    ("detached", DeviceState::Detached),
];

impl DeviceState {
    fn known(word: &str) -> Option<Self> {
        STATE_WORDS
            .iter()
            .find(|(known, _)| *known == word)
            .map(|(_, state)| state.clone())
    }
}

/// adb's word for the state, without the reason of `no permissions`.
impl fmt::Display for DeviceState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoPermissions { .. } => NO_PERMISSIONS,
            Self::Other(word) => word,
            known => STATE_WORDS
                .iter()
                .find(|(_, state)| state == known)
                .map_or("", |(word, _)| word),
        })
    }
}

impl DeviceRow {
    pub fn is_wireless(&self) -> bool {
        is_wireless_serial(&self.serial)
    }
}

/// Whether adb gave this serial to a route over the network: `HOST:PORT`, or an mDNS service's name.
pub fn is_wireless_serial(serial: &str) -> bool {
    let has_port = serial
        .rsplit_once(':')
        .is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    has_port || serial.contains("._adb")
}

pub fn parse_devices(list: &str) -> Vec<DeviceRow> {
    list.lines()
        .filter(|line| !line.trim().is_empty())
        .map(parse_row)
        .collect()
}

// `CDC ACM Data           device usb:3-3 product:shamu model:Nexus_6 transport_id:4`
//
// Nothing marks the end of the serial, so the fields come off first and the state is then sought
// from the right. A product's name may hold spaces and the word "device" too.
fn parse_row(line: &str) -> DeviceRow {
    let markers = [
        " usb:",
        " product:",
        " model:",
        " device:",
        " transport_id:",
    ];
    let fields_start = markers.iter().filter_map(|marker| line.find(marker)).min();
    let (head, fields) = line.split_at(fields_start.unwrap_or(line.len()));
    let field = |key| {
        fields
            .split_whitespace()
            .rev()
            .find_map(|word| word.strip_prefix(key))
    };
    let (serial, state) = split_state(head.trim_end());
    DeviceRow {
        serial: serial.trim_end().into(),
        state,
        model: field("model:")
            .filter(|model| !model.is_empty())
            .map(str::to_owned),
        transport_id: field("transport_id:").and_then(|id| id.parse().ok()),
        run: None,
    }
}

fn split_state(head: &str) -> (&str, DeviceState) {
    if let Some((serial, rest)) = head.rsplit_once(NO_PERMISSIONS) {
        let in_brackets = rest
            .trim_start()
            .strip_prefix('(')
            .and_then(|r| r.rsplit_once(')'));
        let reason = in_brackets.map(|(reason, _)| reason.to_owned());
        return (serial, DeviceState::NoPermissions { reason });
    }
    let mut rest = head;
    while let Some((before, word)) = rest.rsplit_once([' ', '\t']) {
        if let Some(state) = DeviceState::known(word) {
            return (before, state);
        }
        // Only a device path (`1-4.2`) or an unknown `key:value` can follow the state.
        if word.chars().all(char::is_alphabetic) && !word.is_empty() {
            return (before, DeviceState::Other(word.into()));
        }
        rest = before;
    }
    (head, DeviceState::Other("unknown".into()))
}

#[cfg(test)]
mod tests {
    //! Every row here is made up, in the shape that adb's `transport.cpp` prints.

    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn row(line: &str) -> DeviceRow {
        let mut rows = parse_devices(line);
        assert_eq!(rows.len(), 1);
        rows.remove(0)
    }

    fn serial_and_state(line: &str) -> (String, String) {
        let row = row(line);
        (row.serial, row.state.to_string())
    }

    #[test]
    fn long_row() {
        assert_eq!(
            row(
                "A1B2C3                 device usb:2-1 product:p model:Fold_9 device:d transport_id:7\n"
            ),
            DeviceRow {
                serial: "A1B2C3".into(),
                state: DeviceState::Device,
                model: Some("Fold_9".into()),
                transport_id: Some(7),
                run: None,
            }
        );
    }

    #[test]
    fn empty_list_and_blank_lines() {
        assert_eq!(parse_devices(""), []);
        assert_eq!(parse_devices("\r\n \n"), []);
    }

    #[test]
    fn short_row_with_a_tab_and_crlf() {
        assert_eq!(
            serial_and_state("A1\toffline\r\n"),
            ("A1".into(), "offline".into())
        );
    }

    #[test]
    fn serials_of_every_shape() {
        for (serial, is_wireless) in [
            ("USB Serial device", false),
            ("(no serial number)", false),
            ("192.0.2.7:5555", true),
            ("[2001:db8::7]:5555", true),
            ("adb-A1B2C3-Xy12Zw._adb-tls-connect._tcp", true),
            ("adb-A1B2C3-Xy12Zw (2)._adb-tls-connect._tcp", true),
        ] {
            let row = row(&format!("{serial:22} device transport_id:1"));
            assert_eq!(
                (row.serial.as_str(), row.is_wireless()),
                (serial, is_wireless)
            );
            assert_eq!(row.state, DeviceState::Device);
        }
    }

    #[test]
    fn missing_unknown_and_odd_fields() {
        for tail in [
            "",
            " ",
            " 1-4.2",
            " speed:5000",
            " product:a host model:M",
            " model:M features:cmd,x",
        ] {
            assert_eq!(
                serial_and_state(&format!("A1  device{tail}")),
                ("A1".into(), "device".into())
            );
        }
    }

    #[test]
    fn every_state_keeps_its_word() {
        let known = STATE_WORDS.iter().map(|(word, _)| *word);
        for word in known.chain(["unknown", "hibernating"]) {
            let line = format!("my device   {word} usb:1-1 transport_id:2");
            assert_eq!(serial_and_state(&line), ("my device".into(), word.into()));
        }
    }

    #[test]
    fn no_permissions_with_and_without_a_reason() {
        let see = "; see [http://developer.android.com/tools/device.html] usb:1-4 transport_id:3";
        let reason = "user in plugdev group; are your udev rules wrong?";
        let with = row(&format!("A1   no permissions ({reason}){see}"));
        assert_eq!(
            with.state,
            DeviceState::NoPermissions {
                reason: Some(reason.into())
            }
        );
        assert_eq!((with.serial.as_str(), with.transport_id), ("A1", Some(3)));
        let without = row(&format!("A1   no permissions{see}"));
        assert_eq!(without.state, DeviceState::NoPermissions { reason: None });
    }

    #[test]
    fn a_line_that_makes_no_sense_is_still_listed() {
        assert_eq!(serial_and_state("???"), ("???".into(), "unknown".into()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn noise_around_a_row_leaves_it_alone(before in "\\PC*", after in "\\PC*", serial in "[!-9A-Z][ -9A-Z]{0,30}[!-9A-Z]") {
            let rows = parse_devices(&format!("{before}\n{serial:22} device model:M transport_id:9\n{after}"));
            prop_assert!(rows.iter().any(|row| row.serial == serial && row.transport_id == Some(9)));
        }
    }
}
