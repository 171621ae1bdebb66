//! Strings to put in a [`Library`](super::Library), as real libraries have them.

pub const GRAPH_EXTENSION: &[u8] = b"VK_ARM_data_graph\0";
pub const GRAPH_DISPATCH: &[u8] = b"vkCmdDispatchDataGraphARM\0";
/// Found only where every extension is listed.
pub const FOREIGN_EXTENSION: &[u8] = b"VK_HUAWEI_cluster_culling_shader\0";
/// The `OpExtension` instruction of a SPIR-V graph.
pub const SPIRV_GRAPH: &[u8] = b"\x0a\x00\x05\x00SPV_ARM_graph\0\0\0";
pub const GRAPH_EMULATION: &[u8] = b"VK_LAYER_ML_Graph_Emulation\0";
pub const HELPER_LAYER: &[u8] = b"VK_LAYER_ARM_NG\0";
/// In UTF-16, as Unreal's strings are.
pub const UNREAL_PLUGIN: &[u8] = b"N\0G\0V\0u\0l\0k\0a\0n\0B\0a\0c\0k\0e\0n\0d\0\0\0";
