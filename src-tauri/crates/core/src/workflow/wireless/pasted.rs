//! Addresses and pairing codes as people paste them: alone, or inside adb's own command.

use std::num::NonZeroU16;

use crate::{Error, Result, text::shorten};

/// `ADDRESS` or `adb connect ADDRESS`. adb has a default for the port.
pub fn to_connect(text: &str) -> Result<&str> {
    match arguments(text)[..] {
        [address] if is_address(address, true) => Ok(address),
        _ => Err(no_address(text)),
    }
}

/// `ADDRESS` or `adb pair ADDRESS`, and six digits: those of `code`, else those that follow it.
pub fn to_pair<'a>(text: &'a str, code: &str) -> Result<(&'a str, String)> {
    let words = arguments(text);
    let (address, rest) = words
        .split_first()
        .filter(|(address, _)| is_address(address, false))
        .ok_or_else(|| no_address(text))?;
    let digits: String = match code.trim() {
        "" => rest.concat(),
        code => code.split_whitespace().collect(),
    };
    if digits.len() != 6 || !digits.chars().all(|c| c.is_ascii_digit()) {
        return Err(Error::bad_input(
            match digits.as_str() {
                "" => "The pairing code is missing.".into(),
                digits => format!("{:?} is not a pairing code.", shorten(digits, 40)),
            },
            "Type the six digits under \"Pair device with pairing code\" on the device.",
        ));
    }
    Ok((address, digits))
}

/// The words after `adb connect` or `adb pair`, whatever prompt or path comes first, else all.
fn arguments(text: &str) -> Vec<&str> {
    let mut words: Vec<&str> = text.split_whitespace().collect();
    let is_call = |pair: &[&str]| {
        pair[0].trim_end_matches(".exe").ends_with("adb") && matches!(pair[1], "connect" | "pair")
    };
    match words.windows(2).position(is_call) {
        Some(at) => words.split_off(at + 2),
        None => words,
    }
}

/// `HOST:PORT` or `[IPv6]:PORT`.
fn is_address(address: &str, is_port_optional: bool) -> bool {
    let (host, is_port_fine) = match address.rsplit_once(':').filter(|_| !address.ends_with(']')) {
        Some((host, port)) => (host, port.parse::<NonZeroU16>().is_ok()),
        None => (address, is_port_optional),
    };
    let is_bracketed = host.starts_with('[') && host.ends_with(']');
    let is_allowed = |c: char| {
        c.is_ascii_alphanumeric() || "-._".contains(c) || is_bracketed && "[]:%".contains(c)
    };
    (1..=255).contains(&host.len()) && host.chars().all(is_allowed) && is_port_fine
}

fn no_address(text: &str) -> Error {
    Error::bad_input(
        format!(
            "{:?} is not an address with a port.",
            shorten(text.trim(), 80)
        ),
        "Copy it from the device's Wireless debugging page. It looks like 192.0.2.7:41235.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADDRESS: &str = "192.0.2.7:41235";

    #[test]
    fn adbs_own_command_stands_for_its_address() {
        for before in [
            " ",
            "adb connect ",
            "$ ./adb  connect ",
            r"C:\My Tools>adb.exe connect ",
        ] {
            assert_eq!(to_connect(&format!("{before}{ADDRESS}\r\n")), Ok(ADDRESS));
        }
        for text in [
            "",
            "adb connect",
            "adb connect a:1 b:2",
            "adb shell a:1",
            ":41235",
        ] {
            assert!(to_connect(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_pasted_code_counts_unless_one_is_typed() {
        let call = format!("adb pair {ADDRESS} 123456");
        assert_eq!(to_pair(&call, " "), Ok((ADDRESS, "123456".into())));
        assert_eq!(to_pair(&call, "654 321"), Ok((ADDRESS, "654321".into())));
        assert!(
            to_pair(ADDRESS, "")
                .unwrap_err()
                .message
                .contains("missing")
        );
    }
}
