//! The settings through which tools inject GPU layers into an app.

use futures_util::future::try_join_all;

use super::{
    Device, properties,
    settings::{self, Key},
};
use crate::Result;

/// Applies to every app, unless the settings below name a layer.
pub const PROPERTY: &str = "debug.vulkan.layers";
pub const ENABLED: &str = "enable_gpu_debug_layers";
pub const APP: &str = "gpu_debug_app";
pub const VULKAN: &str = "gpu_debug_layers";
pub const GLES: &str = "gpu_debug_layers_gles";
pub const SOURCE_APP: &str = "gpu_debug_layer_app";

/// A layer setting that is switched on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Leftover {
    /// One of this module's constants.
    pub key: &'static str,
    pub value: String,
}

pub async fn leftovers(device: &Device) -> Result<Vec<Leftover>> {
    let keys = [PROPERTY, ENABLED, APP, VULKAN, GLES, SOURCE_APP];
    let found = try_join_all(keys.map(|key| leftover(device, key))).await?;
    Ok(found.into_iter().flatten().collect())
}

async fn leftover(device: &Device, key: &'static str) -> Result<Option<Leftover>> {
    let value = match key {
        PROPERTY => Some(properties::get(device, key).await?),
        _ => settings::get(device, Key::global(key)).await?,
    };
    Ok(value
        .filter(|value| !is_clean(value))
        .map(|value| Leftover { key, value }))
}

/// gatord leaves `0` or a blank where there was nothing. Two quote marks are a layer's name.
fn is_clean(value: &str) -> bool {
    matches!(value.trim(), "" | "0" | "null")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn null_blank_and_0_are_clean_but_two_quote_marks_are_not() {
        assert!(["null", "", "0", "\n"].into_iter().all(is_clean));
        assert!(!["\"\"", "''", "1", "VK_LAYER_X"].into_iter().any(is_clean));
    }
}
