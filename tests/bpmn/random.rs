//! Seeded random models that use every construct, in the notation of `notation`.

use fastrand::Rng;

/// Nested blocks that each turn one token into one token, and so are sound whatever the seed.
pub fn sound_model(seed: u64) -> String {
    Generator::new(seed, 0.0).model()
}

/// The same blocks, with some gateways swapped and some stray flows. It may or may not be sound, or bounded.
pub fn any_model(seed: u64) -> String {
    Generator::new(seed, 0.25).model()
}

/// A block is written as a chain from its first node to its last, and side chains that end at its last node.
/// `#` in a template is a number of the block's own, `BLOCK` another block and `BODY` the inside of a subprocess.
const BLOCKS: &[&str] = &[
    "BLOCK > BLOCK",
    "BLOCK > BLOCK > BLOCK",
    "xor#a > BLOCK > xor#b  xor#a > BLOCK > xor#b",
    "xor#a[name=Fine?] yes> BLOCK > xor#b  xor#a /> xor#b",
    "and#a > BLOCK > and#b  and#a > BLOCK > and#b",
    "xor#a > BLOCK > xor#b > T# > xor#a  xor#b > U#",
    "or#a > BLOCK > or#b  or#a > BLOCK > or#b",
    "or#a one> BLOCK > or#b  or#a two> T# > or#b  or#a three> or#b  or#a /> U# > or#b",
    "complex#a > BLOCK > complex#b  complex#a > complex#b",
    "T# ?> BLOCK > or#  T# ?> U# > or#  T# > or#",
    "race# > catch#a[timer] > BLOCK > xor#  race# > receive# > xor#  race# > catch#b[signal=E#] > xor#",
    "throw#[link=L#]  catch#[link=L#] > BLOCK",
    "sub# { BODY }",
    "sub#[loop] { BODY }",
    "sub#[parallel] { BODY }",
    "call#[calls=process#]  process# { start# > BLOCK > end# }  call#",
    "adhoc# { T#  U# > BLOCK }",
    "T# > xor#  on#[host=T#,TRIGGER] > BLOCK > xor#",
    "sub# { BODY } > xor#  on#[host=sub#,TRIGGER] > T# > xor#",
    "sub# { start# > T# > end#a  on#[host=T#,TRIGGER,keep] > BLOCK > end#b }",
    "sub# { BODY  handler# { start#[TRIGGER] > BLOCK > end# } }",
    "sub# { BODY  handler# { start#[TRIGGER,keep] > T# > end# } }",
    "sub# { start#a > T# > BLOCK  handler# { start#b[error] > U# > end# } }",
    "sub# { start# > and# > BLOCK > end#[terminate]  and# > T# > T# }",
    "sub# { start# > BLOCK > xor#a > end#a[error=E#]  xor#a > end#b } > xor#b  on#[host=sub#,error=E#] > T# > xor#b",
    "sub# { start# > throw#[escalation=E#] > BLOCK } > and#  on#[host=sub#,escalation=E#,keep] > T# > and#",
    "sub# { start# > BLOCK > end#[signal=S#] } > xor#  on#[host=sub#,signal=S#] > T# > xor#",
    "throw#[signal=S#]  pool# { start#[signal=S#] > T# > end# }  throw#",
    "sub# { start# > T# > BLOCK > end#[compensate]  on#[host=T#,compensate] ..> U#[undo] }",
    "transaction# { start# > T# > BLOCK > xor#a > end#a[cancel]  xor#a > end#b  on#a[host=T#,compensate] ..> U#[undo] }
     > xor#b  on#b[host=transaction#,cancel] > xor#b",
    "send# > BLOCK > receive#  pool# { start#[message] > T# > end#[message] }  send# ~> start#  end# ~> receive#",
    "T#  pool# { start#[message] > U# }  T# ~> start#  U# ~> T#",
    "T# ~> pool# ~> T#",
];

const LEAVES: &[&str] = &[
    "T#",
    "T#",
    "T#",
    "service#",
    "T#[loop]",
    "T#[while]",
    "T#[sequential]",
    "catch#[TRIGGER]",
    "call#[calls=missing]",
];
const FAULTY_LEAVES: &[&str] = &[
    "T# > U#  T# > U#",
    "T# > end#  T# > end#  T#",
    "xor# > end#  xor#",
    "xor# > end#[error]  xor#",
    "xor# > end#[terminate]  xor#",
    "xor# > T# > T#  xor#",
    "T#  U# > T#",
];
const BODIES: &[&str] =
    &["start# > BLOCK > end#", "start# > BLOCK > end#", "T# > BLOCK", "start#a > T# > BLOCK  start#b > T#"];
const TRIGGERS: &[&str] = &["timer", "message", "conditional", "signal", "message,timer", "all,message,timer"];

struct Generator {
    random: Rng,
    /// How often something is drawn wrongly.
    fault_rate: f64,
    blocks: usize,
}

impl Generator {
    fn new(seed: u64, fault_rate: f64) -> Self {
        Self { random: Rng::with_seed(seed), fault_rate, blocks: 0 }
    }

    fn model(&mut self) -> String {
        let start = self.pick(&["start", "start", "start[message]", "start[timer]"]);
        format!("poolMain {{ {start} > {} > end }}", self.expand("BLOCK", 2))
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn expand(&mut self, template: &str, depth: usize) -> String {
        self.blocks += 1;
        let mut text = template.replace("TRIGGER", self.pick(TRIGGERS));
        for gateway in ["xor#a", "xor#b", "and#a", "and#b", "or#b", "xor# ", "and# "] {
            if self.random.f64() < self.fault_rate {
                let wrong = format!(" {}#w{}", self.pick(&["xor", "and", "or"]), gateway.replace('#', ""));
                text = format!(" {text} ").replace(&format!(" {gateway}"), &wrong);
            }
        }
        if LEAVES.contains(&template) && self.random.f64() < self.fault_rate {
            text = self.pick(FAULTY_LEAVES).to_owned();
        }
        let text = text.replace('#', &self.blocks.to_string());
        let words = text.split_whitespace().map(|word| match word {
            "BLOCK" if depth == 0 => self.expand_one(LEAVES, 0),
            "BLOCK" => self.expand_one(BLOCKS, depth - 1),
            "BODY" => self.expand_one(BODIES, depth),
            other => other.to_owned(),
        });
        words.collect::<Vec<_>>().join(" ")
    }

    fn expand_one(&mut self, templates: &[&'static str], depth: usize) -> String {
        let template = self.pick(templates);
        self.expand(template, depth)
    }
}
