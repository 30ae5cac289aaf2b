//! Whether a model runs the newest version of a class or script that has its version in its name.

use itertools::Itertools;

use crate::code::Lookup;
use crate::consistency::{Application, Check, Faults, Level, Options, Pattern};
use crate::diagnostic::Diagnostic;
use crate::engine::Implementation;

/// `CheckStock_1_2`, also before the ending of a file.
const USUAL_PATTERN: &str = r".*?_(\d+(?:_\d+)*)(?:\.\w+)?";

pub struct Versions {
    /// Its first group is the version.
    pattern: Pattern,
    is_required: bool,
}

impl Check for Versions {
    const NAME: &str = "consistency/versions";
    const LEVEL: Level = Level::Warning;
    const IS_CONVENTION: bool = true;

    fn new(options: &mut Options) -> Result<Self, Diagnostic> {
        let usual = || Pattern::try_from(USUAL_PATTERN.to_owned()).map_err(Diagnostic::new);
        let pattern = options.take("pattern")?.map_or_else(usual, Ok)?;
        if pattern.whole.captures_len() < 2 {
            let help = r"put brackets around it, as in '.*\.v(\d+)\..*'";
            return Err(options.error("the pattern does not say which part of a name is the version").with_help(help));
        }
        Ok(Self { pattern, is_required: options.take_or_default("required")? })
    }

    fn demand() -> Option<String> {
        Some(tr!("The model runs the newest version of each class and script."))
    }

    fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
        let classes = application.code().class_names();
        let classes = classes.iter().filter_map(|name| Some((self.split(name)?, name)));
        let classes = classes.map(|((family, version), name)| (family, (version, name))).into_grouping_map().max();
        for usage in application.usages() {
            let name = match (usage.implementation, usage.class(application)) {
                (_, Some((_, Lookup::Found(class)))) => class.name(),
                (Implementation::Class(_), Some((name, _))) => name.to_owned(),
                _ => continue,
            };
            let newest = self.split(&name).map(|(family, own)| classes.get(&family).filter(|(it, _)| *it > own));
            if let Some(problem) = self.problem(&name, newest.map(|it| it.map(|(_, name)| name.as_str()))) {
                usage.fault(faults, problem).about(&name);
            }
        }
        for part in application.parts() {
            for path in part.instructions.scripts().filter_map(|script| script.resource.as_ref()?.fixed()) {
                let name = path.rsplit('/').next().unwrap_or(path);
                let newest = self.split(name).map(|(family, own)| self.newest_file(application, &family, &own));
                if let Some(problem) = self.problem(name, newest.as_ref().map(Option::as_deref)) {
                    faults.add(part, problem).about(name);
                }
            }
        }
    }
}

/// What stands before and after the version in a name.
type Family = [String; 2];

impl Versions {
    fn split(&self, name: &str) -> Option<(Family, Vec<u64>)> {
        let version = self.pattern.whole.captures(name)?.get(1)?;
        let numbers = version.as_str().split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
        Some(([&name[..version.start()], &name[version.end()..]].map(str::to_owned), numbers.collect()))
    }

    fn newest_file(&self, application: &Application<'_>, family: &Family, own: &[u64]) -> Option<String> {
        let files = application.code().resources(&family[1]);
        let names = files.iter().filter_map(|file| file.file_name()?.to_str());
        let versions = names.filter_map(|name| Some((self.split(name).filter(|(it, _)| it == family)?.1, name)));
        versions.filter(|(version, _)| version.as_slice() > own).max().map(|(_, name)| name.to_owned())
    }

    /// `newer` is `None` for a name without a version.
    fn problem(&self, name: &str, newer: Option<Option<&str>>) -> Option<String> {
        match newer {
            Some(newer) => newer.map(|newer| tr!("runs {name}, although there is the newer {newer}", name, newer)),
            None => self.is_required.then(|| tr!("runs {name}, whose name has no version", name)),
        }
    }
}
