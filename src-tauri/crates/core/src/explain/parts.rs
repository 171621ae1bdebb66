//! Cuts a text about several handsets into a part for each, so that no GPU gets another's driver.

use std::ops::Range;

use super::{driver, gpu};
use crate::mali::{Driver, Folded, Gpu};

/// Far more than anyone pastes. What follows them is not read.
pub const MOST_PARTS: usize = 32;

enum Name {
    Gpu(Gpu),
    Driver(Driver),
}

#[derive(Default)]
pub struct Part {
    pub span: Range<usize>,
    gpu: Option<Gpu>,
    driver: Option<Driver>,
}

/// A part ends where a name comes that contradicts it. One more than [`MOST_PARTS`] means a cut.
pub fn split(text: &Folded) -> Vec<Part> {
    let drivers: Vec<_> = driver::mentions(text)
        .into_iter()
        .filter(|it| !gpu::is_a_minimum(text, &it.0))
        .collect();
    let has_several = drivers.iter().any(|(_, driver)| *driver != drivers[0].1);
    let gpus =
        gpu::rivals(text, has_several).map(|mention| (mention.span.start, Name::Gpu(mention.gpu)));
    let mut names: Vec<_> = gpus
        .chain(
            drivers
                .into_iter()
                .map(|(span, it)| (span.start, Name::Driver(it))),
        )
        .collect();
    names.sort_by_key(|(at, _)| *at);

    let end = text.as_str().len();
    let (mut parts, mut part) = (
        Vec::new(),
        Part {
            span: 0..end,
            ..Part::default()
        },
    );
    for (at, name) in names {
        if part.is_contradicted_by(&name) {
            part.span.end = at;
            parts.push(std::mem::replace(
                &mut part,
                Part {
                    span: at..end,
                    ..Part::default()
                },
            ));
        }
        match name {
            _ if parts.len() == MOST_PARTS => break,
            Name::Gpu(gpu) => part.gpu = Some(gpu),
            Name::Driver(driver) => part.driver = Some(driver),
        }
    }
    parts.push(part);
    parts
}

/// Whether the GPUs come in a row and the drivers in another, so that nearness says nothing.
pub fn are_listed_apart(parts: &[Part]) -> bool {
    parts
        .iter()
        .any(|it| it.gpu.is_some() && it.driver.is_none())
        && parts
            .iter()
            .any(|it| it.gpu.is_none() && it.driver.is_some())
}

impl Part {
    fn is_contradicted_by(&self, name: &Name) -> bool {
        match name {
            Name::Gpu(gpu) => self.gpu.as_ref().is_some_and(|own| !gpu::is_same(own, gpu)),
            Name::Driver(driver) => self.driver.is_some_and(|own| own != *driver),
        }
    }
}
