//! Spring's configuration, from which topics, job types and names of variables may come.

use rustc_hash::FxHashMap;

use super::View;

impl<'c> View<'c> {
    /// The value in `application.properties` or `application.yaml`. Letter case and dashes in the key do not count.
    pub fn property(self, key: &str) -> Option<&'c str> {
        let properties = self.repository.modules[self.module].properties.get_or_init(|| {
            let mut properties = FxHashMap::default();
            for file in self.files().filter(|file| file.stem() == "application" && !file.in_test) {
                for (key, value) in entries(file.text(), !file.has_ending(&[".properties"])) {
                    properties.entry(relaxed(&key)).or_insert(value);
                }
            }
            properties
        });
        properties.get(&relaxed(key)).map(String::as_str)
    }

    /// The text with each `${key}` or `${key:default}` replaced, unless a key has no value.
    pub fn expanded(self, text: &str) -> Option<String> {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next()?.to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_once('}')?;
            let (key, default) = placeholder.split_once(':').map_or((placeholder, None), |(key, it)| (key, Some(it)));
            expanded.extend([self.property(key).or(default)?, rest]);
        }
        Some(expanded).filter(|text| !text.contains("${") && !text.contains("#{"))
    }
}

fn relaxed(key: &str) -> String {
    key.replace(['-', '_', '[', ']', '"'], "").to_lowercase()
}

/// Keys with plain values. In YAML, a key is joined to those that it is indented under, and the items of a list are
/// joined by commas. A YAML parser would refuse the whole file for one of Maven's `@placeholders@`.
fn entries(text: &str, is_yaml: bool) -> Vec<(String, String)> {
    let (mut entries, mut above) = (Vec::<(String, String)>::new(), Vec::<(usize, String)>::new());
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        if let Some(item) = line.trim_start().strip_prefix('-') {
            let item = item.split(" #").next().and_then(|item| item.strip_prefix(' ')).filter(|it| !it.contains(": "));
            match (item.zip(above.last()), entries.last_mut()) {
                (Some((item, (_, key))), Some((last, list))) if last == key => list.extend([",", item]),
                (Some((item, (_, key))), _) => entries.push((key.clone(), item.to_owned())),
                (None, _) => {}
            }
            continue;
        }
        let Some((key, value)) = line.split_once([':', '=']) else { continue };
        let indent = if is_yaml { key.len() - key.trim_start().len() } else { 0 };
        above.retain(|&(outer, _)| outer < indent);
        let key = above.last().map_or_else(|| key.trim().to_owned(), |(_, outer)| format!("{outer}.{}", key.trim()));
        match value.split(" #").next().unwrap_or(value).trim() {
            "" => above.push((indent, key)),
            value => entries.push((key, value.trim_matches(['"', '\'']).to_owned())),
        }
    }
    entries
}
