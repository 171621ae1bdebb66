//! Working the window with no mouse.

use anyhow::{Result, ensure};
use thirtyfour::{Key, TypingData};

use super::{Wizard, eventually};

/// More than any page has controls.
const MOST_TABS: usize = 80;

impl Wizard {
    pub async fn press(&self, keys: impl Into<TypingData>) -> Result<()> {
        let chain = self.driver.action_chain();
        Ok(chain.send_keys(keys).perform().await?)
    }

    pub async fn press_with_control(&self, key: char) -> Result<()> {
        let held = self.driver.action_chain().key_down(Key::Control);
        let pressed = held.key_down(key).key_up(key).key_up(Key::Control);
        Ok(pressed.perform().await?)
    }

    /// Presses Tab until the named control has the focus, then the space bar.
    pub async fn tab_and_press(&self, place: &str, name: &str) -> Result<()> {
        eventually(async || {
            let control = self.control(place, name).await?;
            for tabs in 0.. {
                if self.driver.active_element().await? == control {
                    break;
                }
                ensure!(tabs < MOST_TABS, "Tab never reaches {name:?}");
                self.press(Key::Tab).await?;
            }
            self.press(" ").await
        })
        .await
    }
}
