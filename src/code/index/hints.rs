//! Which files are worth parsing for a question. Parsing costs far more than one look at each file's text.

use rustc_hash::FxHashMap;

use super::beans::STEREOTYPES;
use super::{File, View};

/// Ways to make a bean by hand.
const REGISTRATIONS: [&str; 6] =
    ["Mocks.register", "registerSingleton", "registerBean", "etBeans(", "eans.put(", "value-ref"];

/// Files are indices into the repository's.
#[derive(Default)]
pub struct Hints {
    /// By the lower-case name of a class in them, or a name that an annotation gives it.
    beans: FxHashMap<String, Vec<usize>>,
    /// Those whose beans have names that only parsing shows.
    bean_tables: Vec<usize>,
    registrars: Vec<usize>,
    /// By each name that follows `extends` or `implements` in them.
    heirs: FxHashMap<String, Vec<usize>>,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// What follows each occurrence of the sign, up to `end`.
fn after<'t>(text: &'t str, sign: &str, end: char) -> impl Iterator<Item = &'t str> {
    // Most files have none, which this finds out fastest.
    let rests = text.contains(sign).then(|| text.split(sign).skip(1)).into_iter().flatten();
    rests.filter_map(move |rest| rest.split(end).next())
}

impl Hints {
    fn note_java(&mut self, index: usize, file: &File) {
        let text = file.text();
        let classes = after(text, "class ", '{').filter_map(|header| words(header).next());
        let mut names: Vec<_> = classes.chain([file.stem()]).collect();
        let mut needs_parsing = false;
        for annotation in after(text, "@", ')') {
            let (name, rest) =
                annotation.split_at(annotation.find(|it: char| !it.is_alphanumeric()).unwrap_or(annotation.len()));
            needs_parsing |= matches!(name, "Bean" | "Produces");
            if let Some(arguments) = rest.trim_start().strip_prefix('(').filter(|_| STEREOTYPES.contains(&name)) {
                let quoted = arguments.split('"').nth(1).filter(|_| !arguments.contains('+'));
                needs_parsing |= quoted.is_none();
                names.extend(quoted);
            }
        }
        self.bean_tables.extend(needs_parsing.then_some(index));
        names.into_iter().for_each(|name| add(&mut self.beans, name.to_lowercase(), index));
        let supertypes = after(text, "extends", '{').chain(after(text, "implements", '{')).flat_map(words);
        for name in supertypes.filter(|name| name.starts_with(char::is_uppercase) && !file.in_test) {
            add(&mut self.heirs, name.to_owned(), index);
        }
    }
}

fn add(table: &mut FxHashMap<String, Vec<usize>>, key: String, file: usize) {
    let files = table.entry(key).or_default();
    if files.last() != Some(&file) {
        files.push(file);
    }
}

impl<'c> View<'c> {
    fn hints(self) -> &'c Hints {
        self.repository.modules[self.module].hints.get_or_init(|| {
            let mut hints = Hints::default();
            for (index, file) in self.numbered_files().filter(|(_, file)| file.has_ending(&[".java", ".xml"])) {
                if file.has_ending(&[".java"]) {
                    hints.note_java(index, file);
                } else if file.mentions(&["<bean", ":bean "]) {
                    hints.bean_tables.push(index);
                }
                hints.registrars.extend(file.mentions(&REGISTRATIONS).then_some(index));
            }
            hints
        })
    }

    fn listed(self, files: Option<&'c Vec<usize>>) -> impl Iterator<Item = &'c File> {
        files.into_iter().flatten().map(move |&file| &self.repository.files[file])
    }

    /// The files in which a class may be the bean of this name.
    pub(super) fn bean_candidates(self, name: &str) -> impl Iterator<Item = &'c File> {
        self.listed(self.hints().beans.get(&name.to_lowercase()))
    }

    /// The files that may declare beans of any name.
    pub(super) fn bean_tables(self) -> impl Iterator<Item = &'c File> {
        self.listed(Some(&self.hints().bean_tables))
    }

    /// The files that make beans by hand.
    pub fn registrars(self) -> impl Iterator<Item = &'c File> {
        self.listed(Some(&self.hints().registrars))
    }

    /// The files outside tests in which a class may extend or implement this one.
    pub(super) fn heirs(self, class: &str) -> impl Iterator<Item = &'c File> {
        self.listed(self.hints().heirs.get(class))
    }
}
