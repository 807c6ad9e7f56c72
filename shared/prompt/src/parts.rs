//! The named parts of a request's text, by the rules of the agent that it is from.

use crate::request::{Layout, Request, json_size};
use crate::section::{FOLDERS, SKILLS_INDEX, Span};
use crate::{hermes_sections, outline};
use std::cmp::Reverse;
use std::collections::BTreeMap;

impl Request {
    /// `None` where Hermes's own rules apply: it was asked, or the body is one of its.
    fn foreign_layout(&self) -> Option<&Layout> {
        let layout = self.layout.as_ref()?;
        (!hermes_sections::is_of_hermes(&self.system)).then_some(layout)
    }

    /// In order, without gap or overlap. A name may come more than once.
    pub(crate) fn spans(&self, own_texts: &BTreeMap<String, String>) -> Vec<Span> {
        match self.foreign_layout() {
            Some(layout) => outline::split(&self.system, &layout.pieces, own_texts),
            None => hermes_sections::split(&self.system, own_texts),
        }
    }

    /// By the key of each section. They add up to [`Request::prompt_bytes`].
    pub(crate) fn section_bytes(
        &self,
        own_texts: &BTreeMap<String, String>,
    ) -> BTreeMap<String, u64> {
        let mut sections = BTreeMap::<String, u64>::new();
        for span in self.spans(own_texts) {
            let whole = span.range.len() as u64;
            let settled = self.bytes_without_folders(&self.system[span.range]);
            *sections.entry(span.name).or_default() += settled;
            if settled < whole {
                *sections.entry(FOLDERS.to_owned()).or_default() += whole - settled;
            }
        }
        for extra in self.extras() {
            *sections.entry(extra.section.clone()).or_default() += json_size(&extra.value);
        }
        sections
    }

    /// The bytes of each skill's entry in the list of skills.
    pub(crate) fn skill_bytes(&self) -> Vec<(String, u64)> {
        if self.foreign_layout().is_none() {
            return hermes_sections::skill_lines(&self.system).collect();
        }
        let mut skills = Vec::new();
        for span in self.spans(&BTreeMap::new()) {
            if span.name == SKILLS_INDEX {
                for (name, entry) in outline::skill_entries(&self.system[span.range]) {
                    skills.push((name.to_owned(), self.bytes_without_folders(entry)));
                }
            }
        }
        skills
    }

    fn bytes_without_folders(&self, text: &str) -> u64 {
        let Some(layout) = self
            .layout
            .as_ref()
            .filter(|layout| !layout.folders.is_empty())
        else {
            return text.len() as u64;
        };
        // One may lie within the other.
        let mut folders = Vec::from_iter(&layout.folders);
        folders.sort_by_key(|folder| Reverse(folder.len()));
        let mut rest = text.to_owned();
        for folder in folders {
            rest = rest.replace(folder, "");
        }
        rest.len() as u64
    }
}
