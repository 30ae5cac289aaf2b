//! What a Maven or Gradle build file says about its module.

use roxmltree::Node;

pub const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

#[derive(Debug, Default)]
pub struct Build {
    pub own: Artifact,
    /// Without those that only tests use.
    pub dependencies: Vec<Artifact>,
}

#[derive(Debug, Default)]
pub struct Artifact {
    pub group: String,
    pub name: String,
}

impl Build {
    pub fn maven(text: &str) -> Option<Self> {
        let document = crate::xml::parse(text).ok()?;
        let project = document.root_element();
        let inherited = child(project, "parent").map(|parent| value(parent, "groupId")).unwrap_or_default();
        let group = Some(value(project, "groupId")).filter(|group| !group.is_empty()).unwrap_or(inherited);
        let artifact = |node| Artifact {
            group: Some(value(node, "groupId"))
                .filter(|it| !it.is_empty() && !it.contains('$'))
                .unwrap_or(group)
                .into(),
            name: value(node, "artifactId").into(),
        };
        let dependencies = child(project, "dependencies").into_iter().flat_map(|list| list.children());
        let needed = dependencies.filter(|node| node.is_element() && value(*node, "scope") != "test");
        Some(Self { own: artifact(project), dependencies: needed.map(artifact).collect() })
    }

    /// A Gradle project is named after its folder.
    pub fn gradle(text: &str, folder: &str) -> Self {
        let mut build = Self { own: Artifact { name: folder.into(), ..Artifact::default() }, dependencies: Vec::new() };
        for line in text.lines().map(str::trim).filter(|line| !line.starts_with("test") && !line.starts_with("//")) {
            let quoted: Vec<_> = line.split(['"', '\'']).skip(1).step_by(2).collect();
            let parts: Vec<_> = quoted.iter().flat_map(|text| text.split(':')).collect();
            let (group, name) = match parts[..] {
                [.., name] if line.contains("project(") => ("", name),
                [group] if line.starts_with("group") => {
                    build.own.group = group.into();
                    continue;
                }
                [group, name, ..] if group.contains('.') && !line.starts_with("id") => (group, name),
                _ => continue,
            };
            build.dependencies.push(Artifact { group: group.into(), name: name.into() });
        }
        build
    }
}

fn child<'d>(node: Node<'d, 'd>, name: &str) -> Option<Node<'d, 'd>> {
    node.children().find(|child| child.tag_name().name() == name)
}

fn value<'d>(node: Node<'d, 'd>, name: &str) -> &'d str {
    child(node, name).and_then(|child| child.text()).unwrap_or_default().trim()
}
