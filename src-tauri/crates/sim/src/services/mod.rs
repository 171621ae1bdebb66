//! adbd's services, each over one stream. Both fronts end here.

mod shell;
mod sync;

use nxready_adb::Stream;

use self::shell::Protocol;
use crate::{Handset, State};

pub enum Service {
    Shell { protocol: Protocol, line: String },
    Sync,
}

impl Service {
    /// The service with this name, if the handset's adbd has it.
    pub fn named(name: &str, handset: &Handset) -> Option<Self> {
        let (head, line) = name.split_once(':')?;
        let protocol = match head.split(',').collect::<Vec<_>>()[..] {
            ["sync"] => return Some(Self::Sync),
            ["exec"] => Protocol::Exec,
            ["shell"] => Protocol::Legacy,
            ["shell", ..] if !handset.read(State::has_shell_v2) => return None,
            ["shell", ref options @ ..] if options.contains(&"v2") => Protocol::V2,
            ["shell", ..] => Protocol::Legacy,
            _ => return None,
        };
        Some(Self::Shell {
            protocol,
            line: line.to_owned(),
        })
    }

    /// Serves until the work is done, the client leaves or the handset's link is cut.
    pub async fn serve(self, handset: &Handset, stream: impl Stream) {
        let cut = handset.next_cut();
        let work = async {
            match self {
                Self::Shell { protocol, line } => {
                    shell::serve(handset, stream, protocol, line).await
                }
                Self::Sync => sync::serve(handset, stream).await,
            }
        };
        tokio::select! {
            biased;
            () = cut => {}
            // An error means that the client has gone, so there is nobody to tell.
            _ = work => {}
        }
    }
}

/// What adbd tells a server that it can do.
pub fn features(state: &State) -> &'static str {
    if state.has_shell_v2() {
        "shell_v2,cmd,fixed_push_mkdir"
    } else {
        ""
    }
}

/// The product, model and device that adbd gives for the server's list.
pub fn names(state: &State) -> [String; 3] {
    ["name", "model", "device"].map(|key| state.prop(&format!("ro.product.{key}")).to_owned())
}
