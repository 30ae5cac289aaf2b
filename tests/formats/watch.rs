//! `abide check --watch`

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::{PAYS, Project, use_case};

/// Only so that a broken watch fails rather than hangs.
const PATIENCE: Duration = Duration::from_secs(60);

struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(project: &Project, path: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_abide"));
        command.current_dir(&project.0).args(["check", "--watch", path]).env_remove("CLICOLOR_FORCE");
        let child = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn until(&self, words: &str) {
        while !self.1.recv_timeout(PATIENCE).unwrap().contains(words) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn it_follows_models_rules_and_waivers_and_outlives_a_fault() {
    let project = Project::with("docs/pay.md", &use_case(&[PAYS]));
    let watching = Watching::start(&project, "docs");
    watching.until("checked: 1 violation");
    project.waive_shown("house/approve-first");
    watching.until("1 waived");
    project.edit("house.rules", "must approve", "must aprove");
    watching.until("unknown verb");
    project.edit("house.rules", "must aprove", "must approve");
    watching.until("1 waived");
    project.write("docs/new/pay.md", &use_case(&[PAYS]));
    watching.until("2 models checked");
}

#[test]
fn it_follows_a_file_that_an_editor_replaces() {
    let project = Project::with("pay.md", &use_case(&[PAYS]));
    let watching = Watching::start(&project, "pay.md");
    watching.until("checked: 1 violation");
    for (first, said) in
        [("The manager approves the invoice.", "1 satisfied"), ("The clerk sits.", "checked: 1 violation")]
    {
        project.write(".draft", &use_case(&[first, PAYS]));
        fs::rename(project.path(".draft"), project.path("pay.md")).unwrap();
        watching.until(said);
    }
}

#[test]
fn it_follows_the_code_of_the_module() {
    let model = r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"
        xmlns:camunda="http://camunda.org/schema/1.0/bpmn"><process id="p" isExecutable="true"><startEvent id="s"/>
        <serviceTask id="t" camunda:class="shop.Pay"/><endEvent id="e"/>
        <sequenceFlow id="f" sourceRef="s" targetRef="t"/><sequenceFlow id="g" sourceRef="t" targetRef="e"/>
        </process></definitions>"#;
    let class = "package shop;\nimport org.camunda.bpm.engine.delegate.*;\n\
        public class Pay implements JavaDelegate { public void execute(DelegateExecution run) {} }";
    let project = Project::with("src/main/resources/pay.bpmn", model);
    project.write("pom.xml", "<project/>");
    project.write("src/main/java/shop/Pay.java", class);
    let watching = Watching::start(&project, "src/main/resources");
    watching.until("1 model checked");
    project.edit("src/main/java/shop/Pay.java", "{}", "{ run.setVariable(\"receipt\", 1); }");
    watching.until("`receipt`");
}
