//! Regulations and their rules, explained to people.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::terminal::{FAINT, Plain, STRONG};
use crate::rules::{Entry, Fact, Presumption, Regulation, Rule, Sample, Speaker};
use crate::terms::{Bindings, Dictionary};

/// The regulations of a project, then the other shipped ones.
pub struct Listing<'a> {
    pub in_use: &'a [Regulation],
    pub others: &'a [Regulation],
}

/// What one regulation checks, and what it does not.
pub struct Contents<'a>(pub &'a Regulation);

/// One rule in English and in CTL.
pub struct Explanation<'a> {
    pub regulation: &'a Regulation,
    pub rule: &'a Rule,
    pub dictionary: &'a Dictionary,
}

impl Display for Listing<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        for (heading, regulations) in [("In this project", self.in_use), ("Shipped", self.others)] {
            if !regulations.is_empty() {
                writeln!(out, "{STRONG}{heading}{STRONG:#}")?;
            }
            for regulation in regulations {
                writeln!(out, "  {}\n    {FAINT}{}{FAINT:#}", title(regulation), regulation.coverage().counts())?;
            }
        }
        writeln!(out, "\n'abide rules NAME' lists the provisions of one, and 'abide rules NAME/RULE' explains a rule.")
    }
}

impl Display for Contents<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (Self(regulation), coverage) = (self, self.0.coverage());
        writeln!(out, "{}\n{}.", title(regulation), coverage.counts())?;
        entries("Checked", &coverage.checked, out)?;
        entries("Exceptions", &coverage.exceptions, out)?;
        entries("Manual (a person must judge)", &coverage.manual, out)?;
        entries("Left out", &coverage.left_out, out)?;
        facts(regulation, &regulation.facts.iter().collect_vec(), out)
    }
}

impl Display for Explanation<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { regulation, rule, dictionary } = *self;
        write!(out, "{STRONG}{}{STRONG:#}  ({})", Plain(regulation.check_name(rule)), rule.modality())?;
        rule.article.iter().try_for_each(|article| write!(out, "  article {}", Plain(article)))?;
        writeln!(out, "  {FAINT}{}{FAINT:#}", Plain(&rule.location))?;
        rule.summary.iter().try_for_each(|summary| writeln!(out, "{}", Plain(summary)))?;
        rule.reading.iter().try_for_each(|reading| writeln!(out, "Reading: {}", Plain(reading)))?;

        let speaker = Speaker { regulation, rule, dictionary: Some(dictionary), bindings: &Bindings::new() };
        let shown = rule.shown.iter().filter(|(_, shown)| shown.atoms().next().is_some()).map(|(fact, shown)| {
            (
                "Where",
                format!("the model shows the fact {} if {}", regulation.facts[*fact].name, speaker.condition(shown)),
            )
        });
        for lines in [speaker.outline().into_iter().chain(shown).collect(), speaker.ctl()] {
            lines.first().iter().try_for_each(|_| writeln!(out))?;
            lines
                .iter()
                .try_for_each(|(heading, text)| writeln!(out, "  {STRONG}{heading:<8}{STRONG:#}{}", Plain(text)))?;
        }
        if rule.norm().is_some_and(|norm| norm.deadline().is_some() || norm.remedy.is_some()) {
            writeln!(out, "  The formula is the duty alone. Deadlines and remedies are checked beside it.")?;
        }
        facts(regulation, &rule.shown.iter().map(|&(fact, _)| &regulation.facts[fact]).collect_vec(), out)?;
        for example in regulation.examples.iter().filter(|it| it.owner.is_some() && it.rules.contains(&rule.name)) {
            writeln!(out, "\n{STRONG}Example: {}{STRONG:#}", example.expected)?;
            match &example.sample {
                Sample::File(path) => writeln!(out, "  {}", Plain(path.display()))?,
                Sample::Text(text) => {
                    text.trim().lines().try_for_each(|line| writeln!(out, "  {}", Plain(line.trim())))?
                }
            }
        }
        Ok(())
    }
}

fn title(regulation: &Regulation) -> String {
    let edition = regulation.edition.iter().map(|edition| format!(" ({edition})"));
    let words = format!("{}{}", regulation.title.iter().format(""), edition.format(""));
    format!("{STRONG}{}{STRONG:#}  {}", Plain(&regulation.name), Plain(words)).trim_end().to_owned()
}

fn entries(heading: &str, entries: &[Entry], out: &mut Formatter<'_>) -> fmt::Result {
    entries.first().iter().try_for_each(|_| writeln!(out, "\n{STRONG}{heading}{STRONG:#}"))?;
    for entry in entries {
        writeln!(out, "  {}", Plain(entry.citation()))?;
        entry.text.iter().try_for_each(|text| writeln!(out, "    {FAINT}{}{FAINT:#}", Plain(text)))?;
    }
    Ok(())
}

fn facts(regulation: &Regulation, facts: &[&Fact], out: &mut Formatter<'_>) -> fmt::Result {
    if !facts.is_empty() {
        writeln!(out, "\n{STRONG}Facts{STRONG:#} (set them under [facts.{}] in abide.toml)", Plain(&regulation.name))?;
    }
    for fact in facts {
        let state = match (fact.setting, &fact.presumption) {
            (Some(holds), _) => format!("set to {holds}"),
            (None, Presumption::Assume(holds)) => format!("taken as {holds}"),
            (None, Presumption::Ask(_)) => "asked where it matters".to_owned(),
        };
        writeln!(out, "  {} ({state})\n    {FAINT}{}{FAINT:#}", Plain(&fact.name), Plain(&fact.summary))?;
    }
    Ok(())
}
