//! The rules that take a file's name and marks for ML for Vulkan, another runtime or a layer.
//!
//! Function names prove nothing by themselves: every generated loader table has them all.

use serde::{Deserialize, Serialize};
use strum::Display;

use super::{
    BuildFile,
    marks::{Mark, Marks},
    models::{Format, Model},
};

/// Android loads no layer from a file that is named otherwise.
const LAYER_PREFIX: &str = "libVkLayer";
const SDK_PREFIX: &str = "libngsdk_";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ml {
    pub presence: Presence,
    /// The strongest comes first.
    pub evidence: Vec<MlEvidence>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    /// Everything was read. Code can still be downloaded, packed or compressed.
    NotFound,
    /// Something is unread or unrecognised, or its marks could mean either.
    Unknown,
    Possible,
    Found,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct MlEvidence {
    pub file: BuildFile,
    pub mark: MlMark,
}

/// From the strongest to the weakest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MlMark {
    /// Named as Arm's Neural Graphics SDK is.
    NeuralGraphicsSdk,
    /// Names `VK_ARM_data_graph` and its dispatch command, and not every other extension.
    DataGraphCode,
    /// A SPIR-V graph is compiled into it.
    SpirvGraph,
    VgfModel,
    /// An ExecuTorch model that was lowered to the VGF back end.
    ExecuTorchModel,
    /// Names the extension but not the command, which another library may have.
    DataGraphExtension,
    /// Names one of Arm's plugins for Unreal.
    UnrealPlugin,
    /// Names ExecuTorch's VGF back end.
    ExecuTorchBackend,
    /// Named as LiteRT's back end for Arm is.
    LiteRtBackend,
    /// `VK_LAYER_ARM_NG`, which switches the extensions on.
    HelperLayer,
    /// Named like a VGF model, and not opened yet.
    VgfName,
    /// Names the extension among all the others, as Vulkan's generated tables do.
    ListsEveryExtension,
    /// An ExecuTorch model too long to search to its end.
    UnsearchedModel,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct OtherRuntime {
    pub runtime: MlRuntime,
    pub file: BuildFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
pub enum MlRuntime {
    /// Or TensorFlow Lite, as it used to be called.
    #[strum(to_string = "LiteRT")]
    LiteRt,
    ExecuTorch,
    #[strum(to_string = "ONNX Runtime")]
    Onnx,
    #[strum(to_string = "ncnn")]
    Ncnn,
    #[strum(to_string = "MNN")]
    Mnn,
    #[strum(to_string = "Qualcomm QNN")]
    Qnn,
}

/// Bundled is not the same as enabled.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BundledLayer {
    pub kind: LayerKind,
    pub file: BuildFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LayerKind {
    /// Runs graphs and tensors on the shader cores.
    Emulation,
    Validation,
    /// `VK_LAYER_ARM_NG`. It emulates nothing, and the Neural Graphics SDK may need it.
    Helper,
    Other,
}

impl Ml {
    pub(super) fn new(mut evidence: Vec<MlEvidence>, is_all_read: bool) -> Self {
        evidence.sort_by_key(|evidence| evidence.mark);
        let presence = match evidence.first() {
            Some(strongest) => strongest.mark.presence(),
            None if is_all_read => Presence::NotFound,
            None => Presence::Unknown,
        };
        Self { presence, evidence }
    }
}

impl MlMark {
    pub fn presence(self) -> Presence {
        match self {
            Self::NeuralGraphicsSdk
            | Self::DataGraphCode
            | Self::SpirvGraph
            | Self::VgfModel
            | Self::ExecuTorchModel => Presence::Found,
            Self::DataGraphExtension
            | Self::UnrealPlugin
            | Self::ExecuTorchBackend
            | Self::LiteRtBackend
            | Self::HelperLayer
            | Self::VgfName => Presence::Possible,
            Self::ListsEveryExtension | Self::UnsearchedModel => Presence::Unknown,
        }
    }

    pub(super) fn of_library(name: &str, marks: Marks) -> Vec<Self> {
        // A layer names the extension in order to serve or check it.
        match LayerKind::of(name, marks) {
            Some(LayerKind::Helper) => return vec![Self::HelperLayer],
            Some(_) => return Vec::new(),
            None => {}
        }
        let extension = if marks.has(Mark::Control) {
            Self::ListsEveryExtension
        } else if marks.has(Mark::GraphDispatch) {
            Self::DataGraphCode
        } else {
            Self::DataGraphExtension
        };
        let is_unreal_plugin = marks.has(Mark::UnrealNeuralGraphics) || marks.has(Mark::UnrealNne);
        let is_litert_backend = matches!(
            name,
            "libLiteRtDispatch_Arm.so" | "libLiteRtCompilerPlugin_Arm.so"
        );
        [
            (Self::NeuralGraphicsSdk, name.starts_with(SDK_PREFIX)),
            (extension, marks.has(Mark::GraphExtension)),
            (Self::SpirvGraph, marks.has(Mark::SpirvGraph)),
            (Self::UnrealPlugin, is_unreal_plugin),
            (Self::ExecuTorchBackend, marks.has(Mark::VgfBackend)),
            (Self::LiteRtBackend, is_litert_backend),
        ]
        .into_iter()
        .filter_map(|(mark, applies)| applies.then_some(mark))
        .collect()
    }

    /// `model` is `None` before a scan.
    pub(super) fn of_model(format: Format, model: Option<Model>) -> Option<Self> {
        match model {
            None => (format == Format::Vgf).then_some(Self::VgfName),
            Some(Model::Vgf) => Some(Self::VgfModel),
            Some(Model::ExecuTorchForVgf) => Some(Self::ExecuTorchModel),
            Some(Model::ExecuTorchTooLong) => Some(Self::UnsearchedModel),
            Some(Model::ExecuTorchForOthers | Model::Unrecognised) => None,
        }
    }
}

impl MlRuntime {
    pub(super) fn of_library(name: &str) -> Option<Self> {
        [
            ("libLiteRt", Self::LiteRt),
            ("libtensorflowlite", Self::LiteRt),
            ("libexecutorch", Self::ExecuTorch),
            ("libonnxruntime", Self::Onnx),
            ("libncnn", Self::Ncnn),
            ("libMNN", Self::Mnn),
            ("libQnn", Self::Qnn),
        ]
        .into_iter()
        .find_map(|(prefix, runtime)| name.starts_with(prefix).then_some(runtime))
    }
}

impl LayerKind {
    /// By a library's file name alone, such as one that a process has mapped.
    pub fn of_name(name: &str) -> Option<Self> {
        Self::of(name, Marks::default())
    }

    pub(super) fn of(name: &str, marks: Marks) -> Option<Self> {
        Some(match name.strip_prefix(LAYER_PREFIX)? {
            "_Graph.so" | "_Tensor.so" => Self::Emulation,
            "_khronos_validation.so" => Self::Validation,
            // Ahead of the marks, since a layer can mention another.
            rest if rest.starts_with("_arm_NG") => Self::Helper,
            _ if marks.has(Mark::GraphEmulation) || marks.has(Mark::TensorEmulation) => {
                Self::Emulation
            }
            _ if marks.has(Mark::HelperLayer) => Self::Helper,
            _ => Self::Other,
        })
    }
}

/// CMake adds a `d` to the name of a Debug build.
pub(super) fn is_debug_sdk(name: &str) -> bool {
    name.starts_with(SDK_PREFIX) && name.ends_with("armd.so")
}
