//! What is in the APKs of an app that a simulated handset comes with.

use std::io::Cursor;

use serde::{Deserialize, Serialize};
use zip::ZipArchive;

use super::{Apk, Library, marks, models};
use crate::Package;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sample {
    #[default]
    JavaOnly,
    /// Runs a VGF model through ML for Vulkan.
    Upscaler,
    /// A Development build with Arm's Neural Graphics plugin.
    Unreal,
    /// Built at -O0, with the emulation and validation layers.
    Emulated,
    /// Only names the extension, and is linked for 4 KB pages.
    HalfPorted,
    /// Its model runs on LiteRT.
    Unity,
    Only32Bit,
}

impl Sample {
    /// The base APK of `package`.
    pub fn apk(self, package: &Package) -> Apk {
        let code = package.version_code.try_into().unwrap_or(u32::MAX);
        let apk = Apk::new(&package.name)
            .version(code, &format!("1.{code}"))
            .debuggable(package.debuggable);
        let runner =
            |name| Library::new(name).marks(&[marks::GRAPH_EXTENSION, marks::GRAPH_DISPATCH]);
        match self {
            Self::JavaOnly => apk,
            Self::Upscaler => apk
                .library(runner("libupscale.so"))
                .file("assets/upscale.vgf", models::vgf()),
            Self::Unreal => apk
                .unreal("Development", true)
                .library(
                    Library::new("libUnreal.so")
                        .marks(&[marks::GRAPH_EXTENSION, marks::UNREAL_PLUGIN]),
                )
                .library(Library::new("libngsdk_android_arm.so").marks(&[marks::SPIRV_GRAPH]))
                .library(
                    Library::new("libVkLayer_arm_NG_android.so").marks(&[marks::HELPER_LAYER]),
                ),
            Self::Emulated => apk
                .library(runner("libdenoise.so").unoptimised())
                .library(runner("libVkLayer_Graph.so").marks(&[marks::GRAPH_EMULATION]))
                .library(
                    runner("libVkLayer_khronos_validation.so").marks(&[marks::FOREIGN_EXTENSION]),
                ),
            Self::HalfPorted => apk.library(
                Library::new("libengine.so")
                    .marks(&[marks::GRAPH_EXTENSION])
                    .page_bytes(4096),
            ),
            Self::Unity => apk
                .unity(true)
                .library(Library::new("libil2cpp.so"))
                .library(Library::new("libLiteRt.so")),
            Self::Only32Bit => apk.library(Library::new("libarcade.so").abi("armeabi-v7a")),
        }
    }

    /// Where each library's bytes start in that APK.
    pub(crate) fn offset_of(self, package: &Package, library: &str) -> Option<u64> {
        let mut zip = ZipArchive::new(Cursor::new(self.apk(package).to_bytes())).ok()?;
        zip.by_name(&format!("lib/arm64-v8a/{library}"))
            .ok()?
            .data_start()
    }
}
