//! Explains any text that names a GPU or a driver, or holds a known error message.
//!
//! Needs no handset. Every search is a bounded regular expression, so time is linear in the size.

mod driver;
mod gpu;
mod look_alikes;
mod messages;

use std::{io, path::Path};

use serde::Serialize;
use specta::Type;

use crate::{
    Error, Result,
    checks::{Check, Finding},
    host,
    mali::{Assessment, Capabilities, Ddk, Driver, Folded, Graphics, NX_STATISTICS_EXTENSION},
    text,
};

pub const MAX_BYTES: usize = 32 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Type)]
pub struct Explanation {
    /// Whether the text named a GPU or a driver, or held a known message or code. A look-alike is neither.
    pub found: bool,
    pub gpu: Option<String>,
    pub ddk: Option<Ddk>,
    pub capabilities: Capabilities,
    /// The reasons behind `capabilities`. Empty when the text names no GPU and no driver.
    pub assessments: Vec<Assessment>,
    pub notes: Vec<String>,
    /// Set where the whole text is the code of a finding.
    pub check: Option<Check>,
}

pub fn explain_file(path: &Path) -> Result<Explanation> {
    match host::read_at_most(path, MAX_BYTES) {
        Ok(bytes) => explain(&bytes),
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(too_large()),
        Err(error) => Err(Error::bad_input(
            format!("Could not read {}: {error}.", path.display()),
            "Give the path of a text file, or paste the text itself.",
        )),
    }
}

/// Takes UTF-8, or UTF-16 as PowerShell writes it.
pub fn explain(bytes: &[u8]) -> Result<Explanation> {
    if bytes.len() > MAX_BYTES {
        return Err(too_large());
    }
    let text = text::decode(bytes);
    let check = Finding::with_code(text.trim()).map(Finding::found);
    let text = Folded::new(if check.is_some() { "" } else { &text });
    let mut notes = Vec::new();
    let graphics = read_graphics(&text, &mut notes);
    notes.extend(look_alikes::notes(&text, &graphics));

    let messages = messages::notes(&text);
    let names_graphics = graphics.gpu.is_some() || graphics.driver.is_some();
    let is_known = check.is_some() || !messages.is_empty();
    if names_graphics || !is_known {
        notes.extend(what_is_missing(&graphics).map(Into::into));
    }
    Ok(Explanation {
        found: names_graphics || is_known,
        gpu: graphics.gpu.as_ref().map(ToString::to_string),
        ddk: graphics.ddk(),
        capabilities: Capabilities::new(&graphics, None),
        assessments: if names_graphics {
            Assessment::of_every_goal(&graphics, None)
        } else {
            Vec::new()
        },
        notes: [messages, notes].concat(),
        check,
    })
}

fn read_graphics(text: &Folded, notes: &mut Vec<String>) -> Graphics {
    let named = gpu::find(text, notes);
    let mut graphics = Graphics {
        gpu: named.as_ref().map(|mention| mention.gpu.clone()),
        driver: None,
        lists_nx_statistics: lists_nx_statistics(text),
    };
    graphics.driver = driver::find(text, &graphics, named.map(|mention| mention.span), notes);
    // Arm's driver runs only on a Mali, so the other name must have been about something else.
    if graphics.is_other_maker() && graphics.ddk().is_some() {
        graphics.gpu = None;
    }
    graphics
}

fn lists_nx_statistics(text: &Folded) -> Option<bool> {
    let has = |name: &str| text.as_str().contains(&name.to_ascii_lowercase());
    // Every driver has these two, so together they show that the list is there, and not grepped.
    let has_the_list = has("VK_KHR_swapchain") && has("VK_KHR_maintenance1");
    let listed = has(NX_STATISTICS_EXTENSION);
    (listed || has_the_list).then_some(listed)
}

fn what_is_missing(graphics: &Graphics) -> Option<&'static str> {
    match (&graphics.gpu, graphics.driver) {
        _ if graphics.is_other_maker() => None,
        (Some(_), Some(_)) | (None, Some(Driver::Mesa)) => None,
        (None, Some(_)) => Some(
            "The text does not name the GPU. Add GL_RENDERER, CL_DEVICE_NAME or Vulkan's deviceName.",
        ),
        (_, None) => Some(
            "The text holds no Mali driver (DDK) version. One looks like v1.r56p0-01eac0, and is in \
             GL_VERSION (open chrome://gpu on the handset), in CL_DEVICE_VERSION, and in the \
             driverInfo line of `adb shell cmd gpu vkjson`. `nxready check` reads it for you.",
        ),
    }
}

fn too_large() -> Error {
    Error::bad_input(
        format!(
            "The text is larger than the limit of {} MB.",
            MAX_BYTES >> 20
        ),
        "Give only the part that names the GPU, such as the lines that hold \"Mali\" or \"v1.\".",
    )
}

/// The first few different items, in order: enough for a note, however long the text.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    const ENOUGH: usize = 4;
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
        if seen.len() == ENOUGH {
            break;
        }
    }
    seen
}

/// The note for a text that could be about more than one handset.
fn several(what: &str, candidates: &[impl ToString]) -> Option<String> {
    let names: Vec<String> = candidates.iter().map(ToString::to_string).collect();
    (names.len() > 1).then(|| {
        format!(
            "The text names more than one {what}: {}. This answer is for the first. Explain each \
             part alone for the others.",
            text::list(&names)
        )
    })
}

#[cfg(test)]
mod tests;
