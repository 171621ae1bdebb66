//! Whether adb has root. `su` is never tried: on a rooted phone it puts a prompt on the screen.

use super::{Device, properties};
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Root {
    Active,
    /// A userdebug or eng build, on which `adb root` works.
    OnRequest,
    Absent,
}

pub async fn read(device: &Device) -> Result<Root> {
    let (id, debuggable) = tokio::try_join!(
        device.run(&["id"]),
        properties::get(device, "ro.debuggable")
    )?;
    match id.stdout.trim().strip_prefix("uid=") {
        None => Err(id.unreadable()),
        Some(uid) if uid.starts_with("0(") => Ok(Root::Active),
        Some(_) if debuggable == "1" => Ok(Root::OnRequest),
        Some(_) => Ok(Root::Absent),
    }
}
