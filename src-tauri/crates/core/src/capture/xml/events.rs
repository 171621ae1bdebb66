//! `events.xml`: the catalogue of every counter that gatord knows, on this handset or any other.

use std::collections::{HashMap, HashSet};

use super::document::{Document, Element};
use crate::capture::{error::Unrecognised, files, names};

#[derive(Default)]
pub struct Catalogue {
    entries: HashMap<String, Entry>,
    pub driver_release: Option<u32>,
}

pub struct Entry {
    chart: Option<String>,
    pub series: Option<String>,
    pub multiplier: Option<f64>,
    /// Each value is a state, such as free memory, and not a count for an interval.
    pub is_level: bool,
}

impl Catalogue {
    /// Keeps only the entries for `wanted`.
    pub fn parse<'a>(
        text: &str,
        wanted: impl Iterator<Item = &'a String>,
    ) -> Result<Self, Unrecognised> {
        let wanted: HashSet<_> = wanted.collect();
        let (mut document, _) = Document::open(files::EVENTS, text, "events")?;
        let mut catalogue = Self::default();
        while let Some(element) = document.next_element()? {
            if element.name() == "event"
                && let Some(id) = element.attribute("counter")?
            {
                if names::is_mali_timeline(&id) {
                    catalogue.driver_release = element.number("ddk_version")?;
                } else if wanted.contains(&id) {
                    catalogue.entries.insert(id, Entry::parse(&element)?);
                }
            }
        }
        Ok(catalogue)
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.get(id)
    }

    /// By its id, or else by its title.
    pub fn is_nx(&self, id: &str) -> bool {
        let chart = self.entry(id).and_then(|entry| entry.chart.as_deref());
        names::is_nx_counter(id) || chart.is_some_and(names::is_nx_title)
    }
}

impl Entry {
    fn parse(element: &Element) -> Result<Self, Unrecognised> {
        let multiplier = element.attribute("multiplier")?.map(|text| {
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| element.lacks("number as its multiplier"))
        });
        let class = element.attribute("class")?;
        Ok(Self {
            chart: element.attribute("title")?,
            series: element.attribute("name")?,
            multiplier: multiplier.transpose()?,
            is_level: !matches!(class.as_deref(), None | Some("delta" | "incident")),
        })
    }

    pub fn title(&self) -> Option<String> {
        match (&self.chart, &self.series) {
            (Some(chart), Some(series)) => Some(format!("{chart}: {series}")),
            (chart, series) => chart.as_ref().or(series.as_ref()).cloned(),
        }
    }
}
