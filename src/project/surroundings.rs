//! What lies around the models of a folder and was not used, so that no report looks more complete than it is.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::kinds::is_document;
use super::rules::shipped;
use super::{Area, Settings, files_beside};
use crate::diagnostic::Diagnostic;
use crate::files::{identity, tidy};
use crate::model::{Input, Model};

/// Gives each model that was found in a folder the documents that were passed over beside it, and a fault if it lies
/// in another project whose rules the run does not check.
pub fn survey(models: &mut [Model], inputs: &[Input], settings: &Settings) {
    let found: FxHashSet<&Path> = inputs.iter().filter(|input| !input.named).map(|input| &*input.path).collect();
    if found.is_empty() || !settings.covers(Area::Compliance) {
        return;
    }
    let read: FxHashSet<PathBuf> = models.iter().flat_map(|model| &model.files).map(|it| tidy(it.as_ref())).collect();
    let in_folders = models.iter_mut().filter(|model| found.contains(Path::new(&model.files[0])));
    for (folder, models) in
        in_folders.into_group_map_by(|model| Path::new(".").join(&model.files[0]).with_file_name(""))
    {
        let fault = unchecked_rules(&folder, settings);
        for model in models {
            model.faults.extend(fault.clone());
            if !model.use_cases().is_empty() {
                let unread = files_beside(model.files[0].as_ref()).into_iter().filter(|it| !read.contains(&tidy(it)));
                model.passed_over = unread.filter(|it| is_document(it)).map(|it| it.display().to_string()).collect();
            }
        }
    }
}

/// The fault of a folder whose own `abide.toml` names rules that the settings of the run do not.
fn unchecked_rules(folder: &Path, settings: &Settings) -> Option<Diagnostic> {
    let file = Settings::file_for(folder).filter(|_| settings.rules_were_found)?;
    if settings.root.as_ref().is_some_and(|root| root.starts_with(identity(&file.with_file_name(".")))) {
        return None;
    }
    let own = match Settings::find_with(&[folder.to_owned()], settings.unsaved.clone()) {
        Ok(own) => own,
        Err(fault) => return Some(fault),
    };
    let key = |name: &PathBuf| shipped(name).map_or_else(|| identity(name), |source| (**source.name()).into());
    let lacking = own.rules.iter().filter(|name| !settings.rules.iter().map(key).contains(&key(name))).collect_vec();
    (!lacking.is_empty()).then(|| {
        let names = lacking.iter().map(|name| name.display()).format(", ");
        Diagnostic::new(format!("{} names rules that this run does not check: {names}", file.display()))
            .with_help("check that folder in a run of its own, and name it in a .ignore file here")
    })
}
