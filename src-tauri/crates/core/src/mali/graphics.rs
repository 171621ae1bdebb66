//! What is known of one handset's GPU and driver.

use super::{Architecture, Ddk, Driver, Gpu, Mali};

/// The Vulkan extension by which a driver offers NX statistics. `VK_ARM_data_graph` and
/// `VK_ARM_tensors` prove nothing: other makers and Arm's emulation layers offer them too.
pub const NX_STATISTICS_EXTENSION: &str = "VK_ARM_data_graph_neural_accelerator_statistics";

/// `None` always means "not known", never "absent".
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Graphics {
    pub gpu: Option<Gpu>,
    pub driver: Option<Driver>,
    /// Whether the driver lists [`NX_STATISTICS_EXTENSION`].
    pub lists_nx_statistics: Option<bool>,
}

impl Graphics {
    pub fn mali(&self) -> Option<&Mali> {
        self.gpu.as_ref()?.mali()
    }

    pub fn ddk(&self) -> Option<Ddk> {
        self.driver?.ddk()
    }

    pub fn is_other_maker(&self) -> bool {
        matches!(self.gpu, Some(Gpu::Other(_)))
    }

    /// Whether `ddk`, worked out from Vulkan's `driverVersion` alone, can be believed.
    ///
    /// Mesa and the g-series put their own numbers there, both below 30 so far. No r-series
    /// driver that old has been seen on a GPU with the command stream front end.
    pub fn could_run(&self, ddk: Ddk) -> bool {
        let csf = self
            .mali()
            .is_some_and(|mali| mali.architecture() >= Architecture::ValhallCsf);
        !self.is_other_maker() && (!csf || ddk.major >= 30)
    }
}
