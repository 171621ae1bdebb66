//! Wireless debugging. The server reports these failures as ordinary text, so the text decides.

use std::time::Duration;

use crate::{Client, Error, Result};

/// The server spends up to this long on a handshake before it answers at all.
const HANDSHAKE: Duration = Duration::from_secs(10);

/// Each variant carries the server's own words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ConnectOutcome {
    Connected(String),
    /// Reached, but the handset's prompt is not yet accepted.
    AwaitingAuthorization(String),
    UnknownHost(String),
    PortClosed(String),
    Failed(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PairOutcome {
    /// `guid` is the name under which the handset then offers its connect service.
    Paired {
        guid: Option<String>,
        reply: String,
    },
    WrongCode(String),
    BadAddress(String),
    ServerTooOld(String),
    Failed(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ServiceKind {
    Pairing,
    Connect,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MdnsService {
    pub name: String,
    pub kind: ServiceKind,
    /// `None` until the server has resolved the host. It lists only `:PORT` meanwhile.
    pub address: Option<String>,
}

impl Client {
    pub async fn connect(&self, address: &str) -> Result<ConnectOutcome> {
        Ok(parse_connect(
            self.ask_after_handshake(&format!("host:connect:{address}"))
                .await?,
        ))
    }

    pub async fn pair(&self, address: &str, code: &str) -> Result<PairOutcome> {
        Ok(parse_pair(
            self.ask_after_handshake(&format!("host:pair:{code}:{address}"))
                .await?,
        ))
    }

    /// What the server has discovered, or `None` if its discovery is off or missing.
    pub async fn mdns_services(&self) -> Result<Option<Vec<MdnsService>>> {
        match self.ask("host:mdns:check").await {
            Ok(state) if state.starts_with("ERROR") => Ok(None),
            Ok(_) => Ok(Some(parse_services(&self.ask("host:mdns:services").await?))),
            Err(Error::Refused(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn ask_after_handshake(&self, service: &str) -> Result<String> {
        match self
            .ask_within(service, self.timeout().saturating_add(HANDSHAKE))
            .await
        {
            Ok(text) | Err(Error::Refused(text)) => Ok(text.trim().into()),
            Err(error) => Err(error),
        }
    }
}

fn parse_connect(reply: String) -> ConnectOutcome {
    if reply.starts_with("connected to") || reply.starts_with("already connected to") {
        ConnectOutcome::Connected(reply)
    } else if reply.starts_with("failed to authenticate") {
        ConnectOutcome::AwaitingAuthorization(reply)
    } else if reply.contains("resolve host") {
        ConnectOutcome::UnknownHost(reply)
    } else if reply.contains("refused") {
        ConnectOutcome::PortClosed(reply)
    } else {
        ConnectOutcome::Failed(reply)
    }
}

fn parse_pair(reply: String) -> PairOutcome {
    if reply.starts_with("Successfully paired") {
        let guid = reply
            .split_once("[guid=")
            .map(|(_, rest)| rest.trim_end_matches(']').into());
        PairOutcome::Paired { guid, reply }
    } else if reply.contains("Wrong password") {
        PairOutcome::WrongCode(reply)
    } else if reply.contains("parse address") {
        PairOutcome::BadAddress(reply)
    } else if reply.starts_with("unknown host service") {
        PairOutcome::ServerTooOld(reply)
    } else {
        PairOutcome::Failed(reply)
    }
}

// `adb-A1B2C3-Xy12Zw\t_adb-tls-connect._tcp\t192.0.2.7:41235`; some servers end the type with a dot.
fn parse_services(list: &str) -> Vec<MdnsService> {
    let parse = |line: &str| {
        let mut columns = line.split('\t').map(str::trim);
        let (name, kind, address) = (columns.next()?, columns.next()?, columns.next()?);
        let kind = match kind.trim_end_matches('.') {
            "_adb-tls-pairing._tcp" => ServiceKind::Pairing,
            "_adb-tls-connect._tcp" | "_adb._tcp" => ServiceKind::Connect,
            _ => return None,
        };
        Some(MdnsService {
            name: name.into(),
            kind,
            address: address
                .rsplit_once(':')
                .filter(|(host, _)| !host.is_empty())
                .map(|_| address.into()),
        })
    };
    list.lines().filter_map(parse).collect()
}

#[cfg(test)]
mod tests {
    //! The replies are made up, in the words of adb's source. No address here is ever dialled.

    use super::*;

    type Case<T> = (&'static str, fn(String) -> T);

    #[test]
    fn connect_replies() {
        use ConnectOutcome::*;
        let cases: [Case<ConnectOutcome>; 7] = [
            ("connected to 192.0.2.7:5555", Connected),
            ("already connected to 192.0.2.7:5555", Connected),
            (
                "failed to authenticate to 192.0.2.7:5555",
                AwaitingAuthorization,
            ),
            (
                "failed to resolve host: 'x.example': Name or service not known",
                UnknownHost,
            ),
            (
                "failed to connect to '192.0.2.7:5555': Connection refused",
                PortClosed,
            ),
            (
                "cannot connect to 192.0.2.7:5555: the target machine actively refused it.",
                PortClosed,
            ),
            ("failed to connect to 192.0.2.7:5555", Failed),
        ];
        for (reply, outcome) in cases {
            assert_eq!(parse_connect(reply.into()), outcome(reply.into()));
        }
    }

    #[test]
    fn pair_replies() {
        use PairOutcome::*;
        let reply = "Successfully paired to 192.0.2.7:37001 [guid=adb-A1-Xy]".to_owned();
        assert_eq!(
            parse_pair(reply.clone()),
            Paired {
                guid: Some("adb-A1-Xy".into()),
                reply
            }
        );
        let cases: [Case<PairOutcome>; 5] = [
            (
                "Failed: Wrong password or connection was dropped.",
                WrongCode,
            ),
            ("Failed: Unable to start pairing client.", Failed),
            ("Failed to parse address for pairing: bad port", BadAddress),
            ("unknown host service", ServerTooOld),
            ("unknown host service 'pair:1:x'", ServerTooOld),
        ];
        for (reply, outcome) in cases {
            assert_eq!(parse_pair(reply.into()), outcome(reply.into()));
        }
    }

    #[test]
    fn services_of_both_kinds_among_others() {
        let list = "a (2)\t_adb-tls-connect._tcp.\t192.0.2.7:1\r\nb\t_adb-tls-pairing._tcp\t192.0.2.7:2\nc\t_ipp._tcp\tx\nnoise";
        let found: Vec<_> = parse_services(list)
            .into_iter()
            .map(|s| (s.name, s.kind))
            .collect();
        assert_eq!(
            found,
            [
                ("a (2)".into(), ServiceKind::Connect),
                ("b".into(), ServiceKind::Pairing)
            ]
        );
    }

    #[test]
    fn a_port_alone_is_no_address() {
        let list = "a\t_adb-tls-connect._tcp\t:41235\nb\t_adb-tls-connect._tcp\t192.0.2.7:1\n";
        let addresses: Vec<_> = parse_services(list)
            .into_iter()
            .map(|s| s.address)
            .collect();
        assert_eq!(addresses, [None, Some("192.0.2.7:1".into())]);
    }
}
