//! What is known of Mali GPUs and their drivers. Pure: nothing here touches a handset or a file.

mod goal;

pub use goal::Goal;
