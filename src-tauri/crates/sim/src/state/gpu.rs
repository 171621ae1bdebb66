//! The GPU and its driver.

use serde::{Deserialize, Serialize};

const ARM_VENDOR_ID: u32 = 0x13b5;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gpu {
    /// Vulkan's `deviceName`.
    pub name: String,
    pub vendor_id: u32,
    pub device_id: u32,
    pub driver_name: String,
    pub driver_info: String,
    pub driver_version: u32,
    /// The device extensions beyond those that every driver has.
    pub extensions: Vec<String>,
    /// What follows `GLES: ` in SurfaceFlinger's dump. None if that renders with Vulkan.
    pub gles: Option<String>,
}

impl Gpu {
    /// A GPU with Arm's driver, as in `Gpu::mali("Mali-G610 MC6", "r38p1-01eac0")`.
    pub fn mali(name: &str, ddk: &str) -> Self {
        let number = |text: &str| text.parse::<u32>().unwrap_or(0);
        let mut numbers = ddk.split(['r', 'g', 'p', '-']).skip(1).map(number);
        let (major, minor) = (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0));
        let driver_info = format!("v1.{ddk}.0123456789abcdef0123456789abcdef");
        Self {
            name: name.to_owned(),
            vendor_id: ARM_VENDOR_ID,
            device_id: 0xe880_0010,
            driver_name: name.to_owned(),
            driver_version: major << 22 | minor << 12,
            extensions: vec!["VK_ARM_rasterization_order_attachment_access".to_owned()],
            gles: Some(format!("ARM, {name}, OpenGL ES 3.2 {driver_info}")),
            driver_info,
        }
    }

    /// Adds the extensions of a driver that runs a neural accelerator.
    #[must_use]
    pub fn with_nx_extensions(mut self) -> Self {
        let names = [
            "data_graph",
            "data_graph_neural_accelerator_statistics",
            "tensors",
        ];
        self.extensions
            .extend(names.map(|name| format!("VK_ARM_{name}")));
        self
    }

    pub fn has_nx(&self) -> bool {
        self.extensions
            .iter()
            .any(|name| name == "VK_ARM_data_graph")
    }

    /// A GPU from another maker.
    pub fn adreno() -> Self {
        Self {
            name: "Adreno (TM) 740".to_owned(),
            vendor_id: 0x5143,
            device_id: 0x4305_0a01,
            driver_name: "Qualcomm Technologies Inc. Adreno Vulkan Driver".to_owned(),
            driver_info: "Driver Build: 0123abcd, I0123456789, 1700000000\nDate: 11/14/23\n".into(),
            driver_version: 512 << 22 | 676 << 12 | 42,
            extensions: vec!["VK_QCOM_render_pass_transform".to_owned()],
            gles: Some("Qualcomm, Adreno (TM) 740, OpenGL ES 3.2 V@0676.42".to_owned()),
        }
    }
}

/// What `cmd gpu vkjson` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Vkjson {
    /// Dumps the GPUs in the layout of the handset's Android version.
    #[default]
    Usual,
    Layout(VkjsonLayout),
    /// `{}`: there is no usable Vulkan.
    EmptyObject,
    /// `"devices" : []`.
    NoDevices,
    /// `"devices" : [ {} ]`: Android doesn't know the driver's Vulkan version.
    EmptyDevice,
    FailedTransaction,
    NoService,
    /// The handset restarts instead of answering.
    Reboots,
}

/// Each layout adds a place for the driver's name to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum VkjsonLayout {
    /// No driver name at all.
    Android9,
    /// `VK_KHR_driver_properties.driverPropertiesKHR`.
    Android10,
    /// `core12.properties`.
    Android13,
    /// `driverProperties`, from QPR1.
    Android16,
}
