//! A project on disk, and what is reported on it.

use std::collections::BTreeMap;
use std::fs;

use abide::model::Model;
use abide::project::{self, Settings};
use abide::report::Report;
use itertools::Itertools;
use serde::Deserialize;
use tempfile::TempDir;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    /// `camunda8`, `flowable`, or empty for Camunda 7. Its namespace has the prefix `e`.
    pub engine: String,
    /// What is in the process `order`.
    pub process: String,
    /// Ids to join by sequence flows, between the events `start` and `end`.
    pub chain: Vec<String>,
    /// What stands beside the process.
    pub beside: String,
    pub unmarked: bool,
    /// Classes of the package `shop`, by name.
    pub java: BTreeMap<String, String>,
    /// By their paths from the project's root.
    pub files: BTreeMap<String, String>,
    pub settings: String,
}

impl Project {
    pub fn write(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        let imports = "package shop;\nimport org.camunda.bpm.engine.delegate.*;\n";
        let java = self
            .java
            .iter()
            .map(|(name, text)| (format!("src/main/java/shop/{name}.java"), format!("{imports}{text}")));
        let pom = (!self.java.is_empty()).then(|| ("pom.xml".to_owned(), "<project/>".to_owned()));
        let model = if self.java.is_empty() { "order.bpmn" } else { "src/main/resources/order.bpmn" };
        let own = [(model.to_owned(), self.bpmn()), ("abide.toml".to_owned(), self.settings.clone())];
        for (path, text) in own.into_iter().chain(java).chain(pom).chain(self.files.clone()) {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    /// The errors have paths from the project's root.
    pub fn check(&self) -> Result<Report, String> {
        let folder = self.write();
        let root = folder.path().canonicalize().unwrap();
        let shorten = |text: String| text.replace(&format!("{}/", root.display()), "");
        let paths = [root.clone()];
        let settings = Settings::find(&paths).map_err(|fault| shorten(fault.to_string()))?;
        let analysis = settings.analysis().map_err(|faults| shorten(faults.iter().join("\n")))?;
        let report =
            analysis.check(&Model::read_all(&project::find_inputs(&paths, &settings).unwrap(), &abide::files::load));
        assert_eq!(report.models.iter().flat_map(|model| &model.faults).join("\n"), "");
        Ok(report)
    }

    fn bpmn(&self) -> String {
        let namespace = match self.engine.as_str() {
            "camunda8" => "http://camunda.org/schema/zeebe/1.0",
            "flowable" => "http://flowable.org/bpmn",
            _ => "http://camunda.org/schema/1.0/bpmn",
        };
        let ids = ["start"].into_iter().chain(self.chain.iter().map(String::as_str)).chain(["end"]);
        let flow = |(from, to)| format!(r#"<sequenceFlow id="to-{to}" sourceRef="{from}" targetRef="{to}"/>"#);
        let chain =
            format!(r#"<startEvent id="start"/><endEvent id="end"/>{}"#, ids.tuple_windows().map(flow).join(""));
        format!(
            r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:e="{namespace}">
<process id="order" isExecutable="{}">{}
{}</process>{}</definitions>"#,
            !self.unmarked,
            if self.chain.is_empty() { "" } else { &chain },
            self.process,
            self.beside,
        )
    }
}
