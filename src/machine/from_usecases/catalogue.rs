//! The use cases of a model, and which of them include or extend which.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::terms::Doubt;
use crate::usecase::{Document, Reference, UseCase, likeliest_step, name_key};

pub struct Catalogue<'a> {
    pub use_cases: Vec<&'a UseCase>,
    /// What elements and questions call each use case. No two are the same.
    pub names: Vec<String>,
    /// For each use case, the parts that a field or a diagram gives it.
    pub attachments: Vec<Vec<Attachment>>,
    /// For each use case, the others that can run inside it.
    pub parts: Vec<Vec<usize>>,
    by_key: FxHashMap<String, Vec<usize>>,
    by_file: FxHashMap<PathBuf, Vec<usize>>,
}

/// An include or extend that no step of the base mentions.
pub struct Attachment {
    pub reference: Reference,
    /// `None` if the model lacks it.
    pub part: Option<usize>,
    pub optional: bool,
    /// How many steps of the base's main flow come before it.
    pub after: usize,
    /// The part numbers its steps on from the base's, and so seems to replace the rest of it.
    pub takes_over: bool,
    /// Whether `after`, if it is only a guess, is right.
    pub doubt: Option<Doubt>,
}

impl<'a> Catalogue<'a> {
    pub fn new(documents: &'a [Document]) -> Self {
        let mut use_cases = documents.iter().flat_map(|document| &document.use_cases).collect_vec();
        // What was passed over comes last, and nothing can name it.
        let written_out = use_cases.len();
        use_cases.extend(documents.iter().flat_map(|document| &document.rest));
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        let names = use_cases.iter().map(|use_case| {
            match *uses.entry(use_case.short_name()).and_modify(|count| *count += 1).or_insert(1) {
                1 => use_case.short_name().to_owned(),
                count => format!("{} ({count})", use_case.short_name()),
            }
        });
        let mut catalogue = Self {
            names: names.collect(),
            attachments: use_cases.iter().map(|_| Vec::new()).collect(),
            parts: Vec::new(),
            by_key: FxHashMap::default(),
            by_file: FxHashMap::default(),
            use_cases,
        };
        for (at, use_case) in catalogue.use_cases[..written_out].iter().enumerate() {
            keys(use_case).for_each(|key| catalogue.by_key.entry(key).or_default().push(at));
            catalogue.by_file.entry(normal(Path::new(&*use_case.location.file))).or_default().push(at);
        }
        let parts = |use_case: &&UseCase| {
            use_case.included_by_steps().filter_map(|included| catalogue.find(included)).collect()
        };
        catalogue.parts = catalogue.use_cases.iter().map(parts).collect();
        catalogue.attach_all(documents);
        catalogue
    }

    /// The use case that some words name. Of several, one in the same file wins.
    pub fn find(&self, reference: &Reference) -> Option<usize> {
        let file = Path::new(&*reference.location.file);
        let linked = reference.path().map(|path| normal(&file.parent().unwrap_or(Path::new("")).join(path)));
        let in_file = self.by_file.get(linked.as_ref().unwrap_or(&normal(file))).map_or(&[][..], Vec::as_slice);
        let anchor = reference.address.as_deref().map(|address| address.rsplit('#').next().unwrap_or(address));
        let (first, rest) = reference.text.split_once([' ', ':']).unwrap_or_default();
        let has_id = first.contains(|sign: char| sign.is_ascii_digit());
        let spellings = [Some(reference.text.as_str()), anchor, has_id.then_some(first), has_id.then_some(rest)];
        let named = spellings
            .into_iter()
            .flatten()
            .filter_map(|name| self.by_key.get(&name_key(name)))
            .flatten()
            .copied()
            .collect_vec();
        let nearby = named.iter().find(|at| in_file.binary_search(at).is_ok());
        nearby.or(in_file.first().filter(|_| linked.is_some())).or(named.first()).copied()
    }

    /// Whether a use case is a subfunction that others include, and so is never started by itself.
    pub fn runs_only_as_part(&self, use_case: usize) -> bool {
        self.use_cases[use_case].subfunction && self.whole_of(use_case).is_some()
    }

    /// A use case that runs `part` inside it. Those that include each other are equals.
    pub fn whole_of(&self, part: usize) -> Option<usize> {
        (0..self.parts.len()).find(|&whole| self.parts[whole].contains(&part) && !self.runs_inside(whole, part))
    }

    /// Whether `part` is `whole`, or can run inside it at any depth.
    fn runs_inside(&self, part: usize, whole: usize) -> bool {
        let (mut seen, mut open) = (FxHashSet::from_iter([whole]), vec![whole]);
        while let Some(next) = open.pop() {
            open.extend(self.parts[next].iter().filter(|&&inner| seen.insert(inner)));
        }
        seen.contains(&part)
    }

    fn attach_all(&mut self, documents: &[Document]) {
        for at in 0..self.use_cases.len() {
            let use_case = self.use_cases[at];
            for included in &use_case.includes {
                self.attach(at, self.find(included), included, false, None);
            }
            for extension in &use_case.extends {
                if let Some(base) = self.find(&extension.base) {
                    let reference = Reference { text: use_case.name.clone(), ..extension.base.clone() };
                    self.attach(base, Some(at), &reference, true, extension.step.as_deref());
                }
            }
        }
        for relation in documents.iter().flat_map(|document| &document.relations) {
            if let Some(base) = self.find(&relation.base) {
                self.attach(base, self.find(&relation.part), &relation.part, relation.optional, None);
            }
        }
    }

    fn attach(&mut self, base: usize, part: Option<usize>, reference: &Reference, optional: bool, step: Option<&str>) {
        let is_known = match part {
            Some(part) => part == base || self.parts[base].contains(&part),
            None => {
                let attached = self.attachments[base].iter().map(|attachment| &attachment.reference);
                let key = name_key(&reference.text);
                self.use_cases[base].included_by_steps().chain(attached).any(|known| name_key(&known.text) == key)
            }
        };
        if is_known {
            return;
        }
        let steps = &self.use_cases[base].flows[0].steps;
        let name = part.map_or(&reference.text, |part| &self.use_cases[part].name);
        let stated = steps.iter().position(|known| Some(known.number.as_str()) == step);
        let first_number = part.map(|part| self.use_cases[part].flows[0].steps[0].number.as_str());
        let takes_over = stated.is_some_and(|stated| stated > 0) && first_number == step;
        let step = stated.or_else(|| likeliest_step(steps, name));
        let after = step.map_or(if optional { steps.len() } else { 0 }, |step| step + usize::from(!takes_over));
        let place = || match after.checked_sub(1) {
            Some(step) => tr!("after \"{step}\"", step = steps[step].text),
            None => tr!("first"),
        };
        let doubt = stated.is_none().then(|| {
            Doubt::new(|| {
                tr!("In {base}, does \"{name}\" come {place}?", base = self.names[base], name, place = place())
            })
        });
        self.parts[base].extend(part);
        self.attachments[base].push(Attachment {
            reference: reference.clone(),
            part,
            optional,
            after,
            takes_over,
            doubt,
        });
    }
}

/// Every way to name a use case: by identifier, name, both, title or section number.
fn keys(use_case: &UseCase) -> impl Iterator<Item = String> {
    let id = use_case.id.as_deref().unwrap_or("");
    let section = use_case.title.split(' ').next().filter(|word| word.starts_with(|sign: char| sign.is_ascii_digit()));
    let names = [id, &use_case.name, &format!("{id} {}", use_case.name), &use_case.title, section.unwrap_or("")];
    names.map(name_key).into_iter().filter(|key| !key.is_empty()).unique()
}

/// Resolves `.` and `..` without asking the file system.
fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            part => normal.push(part),
        }
    }
    normal
}
