//! `configuration.xml`: the selection that Streamline last sent. It is beside gatord, not in a capture.

use super::document::Document;

/// The ids of the selected counters. `None` if this is not the whole of such a file, as when
/// gatord is just writing it.
pub fn selected_counters(configuration_xml: &str) -> Option<Vec<String>> {
    let (mut document, _) =
        Document::open("configuration.xml", configuration_xml, "configurations").ok()?;
    let mut ids = Vec::new();
    while let Some(element) = document.next_element().ok()? {
        if element.name() == "configuration" {
            ids.push(element.attribute("counter").ok()??);
        }
    }
    Some(ids)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MADE_UP: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<configurations revision="3">
  <configuration counter="ARM_Mali-G2_NE_ACTIVE"/>
  <!-- <configuration counter="Linux_net_rx"/> -->
  <spe id="arm_spe"/>
  <configuration event="0x8" counter='MaliTimeline_Perfetto'></configuration>
</configurations>"#;

    #[test]
    fn the_selection_is_listed() {
        let ids = selected_counters(MADE_UP).unwrap();
        assert_eq!(ids, ["ARM_Mali-G2_NE_ACTIVE", "MaliTimeline_Perfetto"]);
        assert_eq!(selected_counters("<configurations/>"), Some(vec![]));
    }

    #[test]
    fn part_of_a_file_or_an_error_is_no_selection() {
        for end in 0..MADE_UP.len() {
            assert_eq!(selected_counters(&MADE_UP[..end]), None, "cut at {end}");
        }
        assert_eq!(
            selected_counters("cat: configuration.xml: No such file or directory"),
            None
        );
    }
}
