//! Whether an executable model, its code and the files around it fit together.
//!
//! Each [`Check`] looks at an [`Application`] and reports [`Faults`]. The [`Catalogue`] lists the checks that exist,
//! a [`Configuration`] holds what `abide.toml` says about them, and [`Checks`] runs the two together. `checks` has
//! those that are on by default, and `conventions` those that wait to be configured.
//!
//! A check of your own is written as the built-in ones are, and is configured like them:
//!
//! ```
//! use abide::consistency::{Application, Check, Faults, Level, Options};
//! use abide::diagnostic::Diagnostic;
//! use abide::model::{Input, Model};
//! use abide::project::Settings;
//!
//! struct FewListeners {
//!     most: usize,
//! }
//!
//! impl Check for FewListeners {
//!     const NAME: &str = "acme/few-listeners";
//!     const LEVEL: Level = Level::Warning;
//!
//!     fn new(options: &mut Options) -> Result<Self, Diagnostic> {
//!         Ok(Self { most: options.take("most")?.unwrap_or(0) })
//!     }
//!
//!     fn examine(&self, application: &Application<'_>, faults: &mut Faults) {
//!         for part in application.parts().filter(|part| part.instructions.listeners.len() > self.most) {
//!             faults.add(part, "has too many listeners");
//!         }
//!     }
//! }
//!
//! let xml = r#"
//!     <definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:c="http://camunda.org/schema/1.0/bpmn">
//!       <process id="order" isExecutable="true">
//!         <task id="pack" name="Pack">
//!           <extensionElements><c:executionListener event="end" expression="${true}"/></extensionElements>
//!         </task>
//!       </process>
//!     </definitions>"#;
//! let models = Model::read_all(&[Input { path: "order.bpmn".into(), named: true, group: None }], &|_| Ok(xml.into()));
//!
//! let mut settings = Settings::default();
//! settings.catalogue.add::<FewListeners>();
//! let report = settings.analysis().unwrap().check(&models);
//!
//! let (_, finding) = report.findings().find(|(result, _)| result.check == "acme/few-listeners").unwrap();
//! assert_eq!(finding.message, r#"Task "Pack" has too many listeners."#);
//! ```

mod application;
mod catalogue;
mod check;
mod checks;
mod configuration;
mod conventions;
mod module;
mod patterns;
mod run;
mod selection;
mod usage;

pub use application::{Application, Part, Place};
pub use catalogue::Catalogue;
pub use check::{Check, Fault, Faults, Level};
pub use configuration::{Configuration, Options};
pub use patterns::{Pattern, Wildcards};
pub use run::Checks;
pub use usage::Usage;
