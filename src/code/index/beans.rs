//! The beans that a file declares for Spring or CDI.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{File, Method, TypeRef, View};
use crate::code::parse::{Annotation, annotation};
use crate::code::run::annotation_texts;
use crate::source::Location;

pub(super) const STEREOTYPES: [&str; 8] =
    ["Component", "Service", "Named", "Repository", "Controller", "RestController", "Configuration", "ManagedBean"];

/// Where an object comes from.
#[derive(Clone)]
pub enum Maker<'c> {
    Class(TypeRef<'c>),
    /// A method with `@Bean` or `@Produces`.
    Factory(Method<'c>),
    /// A class without sources, which XML names here.
    Foreign(String, Location),
}

impl<'c> View<'c> {
    pub fn bean(self, name: &str) -> Option<Maker<'c>> {
        let tabled = self.repository.modules[self.module].tabled_beans.get_or_init(|| {
            let mut tabled = FxHashMap::default();
            for (position, file) in self.bean_tables().enumerate().sorted_by_key(|(_, file)| file.in_test) {
                declared_beans(self, file).into_iter().for_each(|(name, _)| _ = tabled.entry(name).or_insert(position));
            }
            tabled
        });
        let table = tabled.get(name).and_then(|&position| self.bean_tables().nth(position));
        let files = table.into_iter().chain(self.bean_candidates(name)).sorted_by_key(|file| file.in_test);
        files.flat_map(|file| declared_beans(self, file)).find(|(own, _)| own == name).map(|(_, maker)| maker)
    }

    fn is_stereotype(self, marker: &Annotation, class: TypeRef<'c>) -> bool {
        let declared = || self.resolve(&marker.name, class.file, Some(class));
        STEREOTYPES.contains(&marker.name.as_str())
            || declared().is_some_and(|custom| annotation(&custom.get().annotations, &STEREOTYPES).is_some())
    }
}

/// The beans of a Java or XML file, once for each of their names.
pub fn declared_beans<'c>(view: View<'c>, file: &'c File) -> Vec<(String, Maker<'c>)> {
    if file.has_ending(&[".xml"]) {
        return xml_beans(view, file);
    }
    let mut beans = Vec::new();
    for class in TypeRef::all_in(file) {
        let mut declare = |marker: Option<&'c Annotation>, default: String, maker: Maker<'c>| {
            let given = marker.and_then(|marker| marker.argument(&["value", "name"]));
            let mut names = given.and_then(|given| annotation_texts(view, class, given)).unwrap_or_default();
            names.retain(|name| !name.is_empty());
            names.extend(names.is_empty().then_some(default));
            beans.extend(names.into_iter().map(|name| (name, maker.clone())));
        };
        let declared = class.get();
        let markers = declared.annotations.iter().filter(|marker| view.is_stereotype(marker, class));
        let marker = markers.max_by_key(|marker| marker.arguments.len());
        let is_repository = declared.is_abstract && declared.supertypes.iter().any(|name| name.ends_with("Repository"));
        if marker.is_some() || is_repository {
            declare(
                marker,
                default_name(&declared.name, marker.is_some_and(|it| it.name == "Named")),
                Maker::Class(class),
            );
        }
        for method in class.methods() {
            if let Some(marker) = annotation(&method.function.annotations, &["Bean", "Named"]) {
                declare(Some(marker), method.function.name.clone(), Maker::Factory(method));
            }
        }
    }
    beans
}

/// Spring leaves a name that starts with two capitals alone; CDI does not.
fn default_name(class: &str, is_cdi: bool) -> String {
    let mut letters = class.chars();
    match letters.next() {
        Some(first) if is_cdi || !letters.as_str().starts_with(char::is_uppercase) => {
            first.to_lowercase().chain(letters).collect()
        }
        _ => class.to_owned(),
    }
}

fn xml_beans<'c>(view: View<'c>, file: &'c File) -> Vec<(String, Maker<'c>)> {
    let Some(Ok(document)) = file.mentions(&["<bean", ":bean "]).then(|| crate::xml::parse(file.text())) else {
        return Vec::new();
    };
    let mut beans = Vec::new();
    for bean in document.descendants().filter(|node| node.tag_name().name() == "bean") {
        // An engine's own table of beans names each by the key of its entry.
        let key = bean.parent().and_then(|entry| entry.attribute("key"));
        let names = [bean.attribute("id"), bean.attribute("name"), key].into_iter().flatten();
        let class = bean.attribute("class").unwrap_or_default();
        let known = || view.class(class).filter(|_| !bean.has_attribute("factory-method"));
        let maker =
            || known().map_or_else(|| Maker::Foreign(class.into(), file.location(bean.range().start)), Maker::Class);
        beans.extend(names.flat_map(|names| names.split([',', ';', ' '])).map(|name| (name.to_owned(), maker())));
    }
    beans
}
