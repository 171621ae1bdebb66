//! Finds telling strings in a library as it streams by.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use strum::VariantArray;

#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum Mark {
    GraphExtension,
    GraphDispatch,
    /// An extension that no Mali offers, so only a list of all extensions has it.
    Control,
    SpirvGraph,
    VgfBackend,
    UnrealNeuralGraphics,
    UnrealNne,
    GraphEmulation,
    TensorEmulation,
    HelperLayer,
}

impl Mark {
    fn bytes(self) -> Vec<u8> {
        // Unreal's `TEXT()` strings are wide.
        let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        match self {
            // Without the NUL, the longer names that start like it would match.
            Self::GraphExtension => b"VK_ARM_data_graph\0".into(),
            Self::GraphDispatch => b"vkCmdDispatchDataGraphARM".into(),
            Self::Control => b"VK_HUAWEI_cluster_culling_shader".into(),
            // A whole `OpExtension` instruction. Every SPIR-V tool has the name alone.
            Self::SpirvGraph => b"\x0a\x00\x05\x00SPV_ARM_graph\0".into(),
            Self::VgfBackend => b"VgfBackend".into(),
            Self::UnrealNeuralGraphics => wide("NGVulkanBackend"),
            Self::UnrealNne => wide("NNERuntimeRDGMLExtensionsForVulkan"),
            Self::GraphEmulation => b"VK_LAYER_ML_Graph_Emulation".into(),
            Self::TensorEmulation => b"VK_LAYER_ML_Tensor_Emulation".into(),
            Self::HelperLayer => b"VK_LAYER_ARM_NG".into(),
        }
    }
}

static SEARCHER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        // Only the leftmost kinds get the SIMD prefilter.
        .match_kind(MatchKind::LeftmostFirst)
        .build(Mark::VARIANTS.iter().map(|mark| mark.bytes()))
        .expect("a few short patterns are within the automaton's limits")
});

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Marks([bool; Mark::VARIANTS.len()]);

impl Marks {
    pub fn has(self, mark: Mark) -> bool {
        self.0[mark as usize]
    }

    fn add_from(&mut self, bytes: &[u8]) {
        for found in SEARCHER.find_iter(bytes) {
            self.0[found.pattern().as_usize()] = true;
        }
    }
}

/// Takes pieces of any size.
#[derive(Default)]
pub struct MarkFinder {
    marks: Marks,
    /// The last bytes seen, in which a mark may have begun.
    seam: Vec<u8>,
}

impl MarkFinder {
    pub fn feed(&mut self, piece: &[u8]) {
        let reach = SEARCHER.max_pattern_len();
        let edge = reach.min(piece.len());
        self.seam.extend_from_slice(&piece[..edge]);
        self.marks.add_from(&self.seam);
        self.marks.add_from(piece);

        self.seam.truncate(self.seam.len() - edge);
        self.seam.extend_from_slice(&piece[piece.len() - edge..]);
        self.seam.drain(..self.seam.len().saturating_sub(reach));
    }

    pub fn finish(self) -> Marks {
        self.marks
    }
}
