//! Which files there are, which modules they belong to, and what a name in one of them refers to.

mod beans;
mod build;
mod file;
mod hints;
mod properties;
mod repository;
mod types;
mod view;

pub use beans::{Maker, declared_beans};
pub use build::BUILD_FILES;
pub use file::File;
pub use repository::{Folders, Repository, root_of};
pub use types::{Lineage, Method, TypeRef};
pub use view::View;
