//! From a name in the source to the class that it means, and from a class to its supertypes and members.

use itertools::Itertools;

use super::view::is_unread;
use super::{File, View};
use crate::code::parse::{Function, Type, Variable, simple};
use crate::source::Location;

/// More supertypes than this can only come from a cycle.
const LONGEST_LINEAGE: usize = 64;

#[derive(Clone, Copy)]
pub struct TypeRef<'c> {
    pub file: &'c File,
    pub index: usize,
}

#[derive(Clone, Copy)]
pub struct Method<'c> {
    pub owner: TypeRef<'c>,
    pub function: &'c Function,
}

/// A class with all its supertypes.
pub struct Lineage<'c> {
    /// Those with sources: the class itself, its superclasses, then interfaces.
    pub known: Vec<TypeRef<'c>>,
    /// The others, by their full names where an import gives them.
    pub foreign: Vec<&'c str>,
}

impl PartialEq for TypeRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.index == other.index
    }
}

impl<'c> TypeRef<'c> {
    pub fn all_in(file: &'c File) -> impl Iterator<Item = Self> {
        (0..file.unit().types.len()).map(move |index| Self { file, index })
    }

    pub fn get(self) -> &'c Type {
        &self.file.unit().types[self.index]
    }

    /// Itself, and the classes around it.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |inner| Some(Self { index: inner.get().outer?, ..*inner }))
    }

    pub fn full_name(self) -> String {
        let mut parts = self.outwards().map(|class| class.get().name.as_str()).collect_vec();
        parts.push(&self.file.unit().package);
        parts.into_iter().rev().filter(|part| !part.is_empty()).join(".")
    }

    pub fn location(self) -> Location {
        self.file.location(self.get().at)
    }

    pub fn methods(self) -> impl Iterator<Item = Method<'c>> {
        self.get().methods.iter().map(move |function| Method { owner: self, function })
    }

    pub fn nested(self, name: &str) -> Option<Self> {
        Self::all_in(self.file).find(|inner| inner.get().outer == Some(self.index) && inner.get().name == name)
    }
}

impl<'c> Method<'c> {
    pub fn location(self) -> Location {
        self.owner.file.location(self.function.at)
    }

    pub fn text(self) -> &'c str {
        self.owner.file.text().get(self.function.span.clone()).unwrap_or_default()
    }
}

impl<'c> Lineage<'c> {
    pub fn methods(&self, name: &str) -> impl Iterator<Item = Method<'c>> {
        self.known.iter().flat_map(|class| class.methods()).filter(move |method| method.function.name == name)
    }

    pub fn fields(&self) -> impl Iterator<Item = (TypeRef<'c>, &'c Variable)> {
        self.known.iter().flat_map(|&class| class.get().fields.iter().map(move |field| (class, field)))
    }

    pub fn field(&self, name: &str) -> Option<(TypeRef<'c>, &'c Variable)> {
        self.fields().find(|(_, field)| field.name == name)
    }

    /// Whether one of them has one of these simple names.
    pub fn includes(&self, names: &[&str]) -> bool {
        let known = self.known.iter().map(|class| class.get().name.as_str());
        known.chain(self.foreign.iter().map(|name| simple(name))).any(|name| names.contains(&name))
    }
}

impl<'c> View<'c> {
    /// The files with this name, nearest first.
    fn files_named(self, stem: &str) -> impl Iterator<Item = &'c File> {
        let files = self.repository.by_stem.get(stem).into_iter().flatten().map(|&file| &self.repository.files[file]);
        let rank = |file: &&File| self.near().iter().position(|&module| module == file.module).unwrap_or(usize::MAX);
        files.sorted_by_key(|file| (rank(file), file.in_test))
    }

    /// A file in another language that may hold the class.
    pub fn unread_file(self, class: &str) -> Option<&'c File> {
        let declaration = format!("class {class}");
        let named = self.files_named(class).find(|file| is_unread(file));
        named.or_else(|| self.unread().find(|file| file.mentions(&[&declaration])))
    }

    pub fn class(self, full_name: &str) -> Option<TypeRef<'c>> {
        let parts = full_name.split(['.', '$']).collect_vec();
        (0..parts.len()).find_map(|at| {
            let mut files = self.files_named(parts[at]).filter(|file| file.has_ending(&[".java"]));
            let package = parts[..at].join(".");
            let file = files.find(|file| file.mentions(&[&package]) && file.unit().package == package)?;
            let top = TypeRef::all_in(file).find(|class| class.get().name == parts[at])?;
            parts[at + 1..].iter().try_fold(top, |outer, name| outer.nested(name))
        })
    }

    /// The class that a name means in a file, inside `owner`.
    pub fn resolve(self, name: &str, file: &'c File, owner: Option<TypeRef<'c>>) -> Option<TypeRef<'c>> {
        let mut parts = name.split('.');
        let first = parts.next().filter(|first| !first.is_empty())?;
        let unit = file.unit();
        let named = |class: &TypeRef<'_>| class.get().name == first;
        let around = owner.into_iter().flat_map(TypeRef::outwards).find_map(|outer| outer.nested(first));
        let in_file = around.or_else(|| TypeRef::all_in(file).find(named));
        let found = in_file.or_else(|| match unit.imports.iter().find(|import| simple(import) == first) {
            Some(import) => self.class(import),
            None => {
                let wildcards = unit.imports.iter().filter_map(|import| import.strip_suffix(".*"));
                let mut packages = [unit.package.as_str()].into_iter().chain(wildcards);
                packages.find_map(|package| self.class(format!("{package}.{first}").trim_start_matches('.')))
            }
        });
        match found {
            Some(found) => parts.try_fold(found, |outer, name| outer.nested(name)),
            None => self.class(name).filter(|_| name.contains('.')),
        }
    }

    pub fn lineage(self, class: TypeRef<'c>) -> Lineage<'c> {
        let mut lineage = Lineage { known: Vec::new(), foreign: Vec::new() };
        let mut pending = vec![class];
        while let Some(class) = pending.pop().filter(|_| lineage.known.len() < LONGEST_LINEAGE) {
            if lineage.known.contains(&class) {
                continue;
            }
            lineage.known.push(class);
            for name in class.get().supertypes.iter().rev() {
                match self.resolve(name, class.file, class.outwards().nth(1)).filter(|&found| found != class) {
                    Some(supertype) => pending.push(supertype),
                    None => {
                        let import = class.file.unit().imports.iter().find(|import| simple(import) == name);
                        lineage.foreign.push(import.unwrap_or(name));
                    }
                }
            }
        }
        lineage
    }

    /// The named classes outside tests that can stand for an interface or abstract class.
    pub fn implementations(self, of: TypeRef<'c>) -> Vec<TypeRef<'c>> {
        let mut family = vec![of];
        let mut at = 0;
        while let Some(&parent) = family.get(at).filter(|_| at < LONGEST_LINEAGE) {
            for class in self.heirs(&parent.get().name).flat_map(TypeRef::all_in) {
                if !class.get().name.is_empty()
                    && !family.contains(&class)
                    && self.lineage(class).known.contains(&parent)
                {
                    family.push(class);
                }
            }
            at += 1;
        }
        family.retain(|class| !class.get().is_abstract);
        family
    }
}
