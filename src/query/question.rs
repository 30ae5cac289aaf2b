//! What can be asked. A name is a label or an id, and is looked up only when the question is answered.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Question {
    Happens {
        runs: Runs,
        happening: Happening,
    },
    /// The task `then` completes after the task `first` has.
    Follows {
        runs: Runs,
        first: String,
        then: String,
    },
    /// One process keeps a soundness rule, or without a name the whole model does.
    Keeps {
        runs: Runs,
        process: Option<String>,
        rule: Rule,
    },
    /// CTL in the syntax of the rule language, taken literally.
    Formula {
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Runs {
    Some,
    Every,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Happening {
    Starts(Processes),
    Ends(Processes),
    Sends {
        process: Option<String>,
        message: String,
    },
    Receives {
        process: Option<String>,
        message: String,
    },
    Enabled(String),
    Running(String),
    Completed(String),
    /// A process reaches an end event while another of its paths is still going. The name, if there is one, is
    /// that of the process or of the event.
    RunsOn(Option<String>),
}

/// Pools or use cases.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Processes {
    Any,
    All,
    Named(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Safeness,
    OptionToComplete,
    ProperCompletion,
    NoDeadActivities,
    /// The four above.
    Soundness,
    NoUnreadMessages,
}

impl Question {
    /// The process that it names.
    pub(super) fn process(&self) -> Option<&str> {
        use Happening::{Ends, Receives, RunsOn, Sends, Starts};
        match self {
            Self::Happens { happening: Starts(Processes::Named(name)) | Ends(Processes::Named(name)), .. } => {
                Some(name)
            }
            Self::Happens { happening: Sends { process, .. } | Receives { process, .. } | RunsOn(process), .. }
            | Self::Keeps { process, .. } => process.as_deref(),
            _ => None,
        }
    }
}
