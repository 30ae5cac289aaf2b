//! The links between the pages.

use std::path::Path;

use super::{Page, assert_none, pages};
use crate::ROOT;

/// As GitHub and GitLab make it.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let (pages, place) = (pages(), |page: &Page| Path::new(ROOT).join(&page.name));
    let is_sound = |from: &Page, link: &str| {
        let (file, heading) = link.split_once('#').unwrap_or((link, ""));
        let file = if file.is_empty() { place(from) } else { place(from).with_file_name(file) };
        let mut target = pages.iter().filter(|page| place(page).canonicalize().ok() == file.canonicalize().ok());
        file.exists() && (heading.is_empty() || target.any(|it| it.headings.iter().any(|it| anchor(it) == heading)))
    };
    let links = pages.iter().flat_map(|page| page.links.iter().map(move |link| (page, link)));
    let broken = links.filter(|(page, link)| !link.starts_with("https:") && !is_sound(page, link));
    assert_none(&broken.map(|(page, link)| format!("{}: {link} leads nowhere", page.name)).collect::<Vec<_>>());
}

#[test]
fn the_index_names_every_page() {
    let pages = pages();
    let index = pages.iter().find(|page| page.name == "docs/README.md").unwrap();
    let names = pages.iter().filter_map(|page| page.name.strip_prefix("docs/")).filter(|name| *name != "README.md");
    let missing = names.filter(|name| !index.links.iter().any(|link| link == name));
    assert_none(&missing.map(|name| format!("docs/README.md does not name {name}")).collect::<Vec<_>>());
}
