//! One page that needs nothing else: no script, no font and no image. Its template is
//! `templates/report.html`.

use askama::Template;

use super::{
    sheet::{CheckLine, Sheet},
    spans::{Span, spans},
};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    sheet: &'a Sheet,
}

impl Sheet {
    pub fn html(&self) -> String {
        Page { sheet: self }.to_string()
    }
}
