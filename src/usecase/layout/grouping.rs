//! Decides which sections make a use case, and which are the rest of the document.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::dialogue::{
    begins_use_case, has_person_acting, heads_inventory, is_by_person, is_dialogue, may_name_goal, tells_act,
};
use super::sections::{Kind, Section, is_turn};
use crate::usecase::field::{Field, heads_many, is_blank};
use crate::usecase::format::{Block, Rank, Style};
use crate::usecase::words::{Words, compact};

/// The sections of one use case. Its title, if it has one, comes first.
pub struct Group<'a> {
    pub sections: &'a [Section],
    pub main: &'a Section,
    /// Its place among the sections of the document.
    pub span: Range<usize>,
}

pub fn group<'a>(sections: &'a [Section], file: &str) -> Vec<Group<'a>> {
    let mains: Vec<usize> = (0..sections.len()).filter(|&at| is_main(&sections[at])).collect();
    let mut starts = Vec::new();
    for (at, &main) in mains.iter().enumerate() {
        let previous = at.checked_sub(1).map(|before| starts[before]..mains[before] + 1);
        starts.push(start_of(sections, main, previous.unwrap_or(0..0)));
    }
    let announced = announced(sections, file);
    let group = |at: usize| {
        let (start, main) = (starts[at], mains[at]);
        let limit = starts.get(at + 1).copied().unwrap_or(sections.len());
        let end = (main + 1..limit).find(|&next| closes(&sections[next], &sections[start])).unwrap_or(limit);
        Group { sections: &sections[start..end], main: &sections[main], span: start..end }
    };
    let is_sure: Vec<bool> = (0..mains.len()).map(|at| group(at).is_use_case(announced[mains[at]], false)).collect();
    let has_sure = is_sure.contains(&true);
    // Beside use cases with fields, a bare list is one only if it directly follows or precedes one as its equal, or
    // the text has no headings to tell by.
    let is_next_to = |before: usize, after: usize| {
        let (first, second) = (&sections[starts[before]], &sections[starts[after]]);
        starts[before] + group(before).sections.len() == starts[after] && first.head.rank() == second.head.rank()
    };
    let may_be_bare = |at: usize| {
        !has_sure
            || announced[mains[at]] && sections[starts[at]].head.rank() == Rank::Text
            || at > 0 && is_sure[at - 1] && is_next_to(at - 1, at)
            || is_sure.get(at + 1) == Some(&true) && is_next_to(at, at + 1)
    };
    // What is filled in on the same form as a use case is one too.
    let forms: FxHashSet<_> = (0..mains.len()).filter(|&at| is_sure[at]).filter_map(|at| group(at).form()).collect();
    let is_alike = |at: usize| group(at).form().is_some_and(|form| forms.contains(&form));
    let counts = |&at: &usize| {
        is_sure[at] || is_alike(at) || may_be_bare(at) && group(at).is_use_case(announced[mains[at]], true)
    };
    let is_found: Vec<bool> = (0..mains.len()).map(|at| counts(&at) && !(at > 0 && group(at).is_recap())).collect();
    // Among use cases that are only a title and a list, one may give its steps as orders, or stand apart.
    let looks: Vec<_> =
        (0..mains.len()).filter(|&at| is_found[at]).filter_map(|at| group(at).look()).unique().collect();
    let is_sibling = |at: usize| {
        announced[mains[at]] && group(at).look().is_some_and(|look| looks.contains(&look)) && group(at).has_acts()
    };
    (0..mains.len()).filter(|&at| is_found[at] || is_sibling(at)).map(group).collect()
}

/// For each section, whether the file's name or a heading above it speaks of use cases.
pub fn announced(sections: &[Section], file: &str) -> Vec<bool> {
    let mentions_use_cases = |text: &str| compact(text).contains("usecase");
    let by_file = mentions_use_cases(file.rsplit(['/', '\\']).next().unwrap_or(file));
    let mut heading: Option<Rank> = None;
    let is_announced = |section: &Section| {
        let rank = section.head.rank();
        heading = heading.filter(|&outer| outer < rank || rank >= Rank::Key);
        heading = heading.or(mentions_use_cases(&section.head.text).then_some(rank));
        by_file || heading.is_some()
    };
    sections.iter().map(is_announced).collect()
}

impl<'a> Group<'a> {
    pub fn title(&self) -> Option<&'a Section> {
        self.sections.first().filter(|section| section.field().is_none())
    }

    pub fn below_title(&self) -> impl Iterator<Item = &'a Section> + use<'a> {
        self.sections.iter().skip(usize::from(self.title().is_some()))
    }

    pub fn fields(&self, field: Field) -> impl Iterator<Item = &'a Section> + use<'a> {
        // Below the flows, a table of data may have rows "ID" and "Name" of its own.
        let is_titled = matches!(field, Field::Id | Field::Name) && self.title().is_some_and(Section::says_use_case);
        let main = self.main;
        let own = self.sections.iter().take_while(move |&section| !(is_titled && std::ptr::eq(section, main)));
        own.filter(move |section| section.field() == Some(field))
    }

    /// The names of its fields, if there are enough to tell a form by, and the main flow is filled in.
    fn form(&self) -> Option<Vec<Field>> {
        const FEWEST: usize = 3;
        // Not every use case has alternatives.
        let is_fixed = |field: &Field| !matches!(field, Field::Branches { .. });
        let fields: Vec<Field> = self.sections.iter().filter_map(Section::field).filter(is_fixed).collect();
        let has_actor = fields.iter().any(|field| matches!(field, Field::PrimaryActor | Field::Actors));
        ((has_actor || self.sections.iter().filter_map(Section::field).count() >= FEWEST)
            && self.main.body.iter().any(says_something)
            && !self.is_key())
        .then_some(fields)
    }

    /// The rank of its title and whether that says "use case", if its flow has no name.
    fn look(&self) -> Option<(Rank, bool)> {
        let title = self.title().filter(|_| self.main.head.text.is_empty())?;
        Some((title.head.rank(), title.kind == Kind::Title))
    }

    fn has_acts(&self) -> bool {
        let is_act = |words: Words| words.starts_with_order() || tells_act(&words) && is_by_person(&words);
        let is_goal = |title: &Section| may_name_goal(&title.head.text) && !heads_inventory(&title.head.text);
        self.title().is_some_and(|title| is_goal(title) && !compact(&title.head.text).contains("usecases"))
            && self.main.body.iter().any(|step| is_act(Words::new(step.body())))
    }

    /// "Summary table", after a use case, says it again.
    fn is_recap(&self) -> bool {
        let says_so = |title: &Section| Words::new(title.head.body()).phrase(0, "summary|recap ?table").is_some();
        self.title().is_some_and(says_so) && self.main.body.len() == 1
    }

    /// A key to the fields explains each in words, even the identifier.
    fn is_key(&self) -> bool {
        let is_list = self.main.body.iter().any(|it| says_something(it) && (it.bullet || it.label().is_some()));
        let mut ids = self.fields(Field::Id).flat_map(|id| &id.body);
        !is_list && ids.any(|id| id.text.contains(' ') && !id.text.contains(char::is_numeric))
    }

    /// Weighs the signs, since manuals and test plans have numbered steps and prerequisites too. With `may_be_bare`,
    /// steps in which a person acts are enough.
    fn is_use_case(&self, announced: bool, may_be_bare: bool) -> bool {
        const ENOUGH: usize = 3;
        let filled = self.sections.iter().filter(|section| section.body.iter().any(says_something));
        let fields: Vec<Field> = filled.filter_map(Section::field).collect();
        let has = |test: fn(&Field) -> bool| usize::from(fields.iter().any(test));
        let steps: Vec<&Block> = self.main.body.iter().filter(|block| says_something(block)).collect();
        let is_told =
            |step: &Block| step.role.is_some() || is_turn(step) || Words::new(step.body()).starts_statement(0);
        let are_told = |steps: &[&Block]| steps.iter().filter(|step| is_told(step)).count() * 2 > steps.len();
        // The bullets below numbered steps may only list data.
        let numbered: Vec<&Block> = steps.iter().copied().filter(|step| step.label().is_some()).collect();
        let is_narrated = are_told(&steps) || numbered.len() > 2 && are_told(&numbered);
        let is_list = steps.iter().any(|step| step.bullet || step.label().is_some());
        let name = compact(&self.main.head.text);
        // A manual may put "Use case 1" above its instructions, but hardly "UC-1".
        let has_identifier = |it: &Section| it.kind == Kind::Title && compact(it.head.body()).starts_with("uc");
        let goal = self.title().map(|title| &title.head).or(self.main.inline.then_some(&self.main.head));
        let is_begun = steps.first().is_some_and(|step| begins_use_case(step));
        let has_actor = has(|field| matches!(field, Field::PrimaryActor | Field::Actors));
        let signs = [
            usize::from(is_begun),
            if self.sections.iter().any(Section::says_use_case) || is_begun { 2 } else { usize::from(announced) },
            usize::from(announced && is_list && self.title().is_some_and(has_identifier)),
            2 * usize::from(self.main.field() == Some(Field::Main { named: true })),
            usize::from(name.contains("successscenario") || name.starts_with("mss")),
            usize::from(
                is_narrated && (is_list || fields.len() > 1 || self.sections[0].kind == Kind::Title)
                    || is_list && self.sections[0].kind == Kind::Title && has_person_acting(&self.main.body),
            ),
            has_actor,
            // A manual has neither.
            usize::from(numbered.len() > 1) * has_actor * has(|field| matches!(field, Field::Branches { .. })),
            has(|field| *field == Field::PrimaryActor),
            if may_be_bare
                && is_list
                && (steps.len() > 1 || self.look().is_none_or(|(_, says_use_case)| says_use_case))
                && goal.is_some_and(|goal| may_name_goal(&goal.text) && !heads_inventory(&goal.text))
                && (is_narrated && fields.contains(&Field::Precondition) || is_dialogue(&steps, announced))
            {
                ENOUGH
            } else {
                0
            },
            has(|field| matches!(field, Field::Precondition | Field::Postcondition | Field::Trigger)),
            has(|field| matches!(field, Field::Branches { .. })),
        ];
        // With its flow still to be written, a use case differs from a template by its other fields.
        let describes = |field: &&Field| {
            matches!(
                field,
                Field::PrimaryActor | Field::Actors | Field::Precondition | Field::Postcondition | Field::Trigger
            )
        };
        let has_substance = !steps.is_empty() || fields.iter().filter(describes).count() > 1;
        has_substance && !self.is_key() && signs.iter().sum::<usize>() >= ENOUGH
    }
}

/// Templates hold only blanks and placeholders such as "[Describe the steps]".
pub fn says_something(block: &Block) -> bool {
    let text = block.body().trim_end_matches('.');
    let is_placeholder =
        [('<', '>'), ('[', ']'), ('{', '}')].iter().any(|&(a, z)| text.starts_with(a) && text.ends_with(z));
    block.style == Style::Picture || !(is_blank(text) || is_placeholder)
}

pub fn is_main(section: &Section) -> bool {
    matches!(section.field(), Some(Field::Main { .. }))
}

/// Where the use case of a main flow starts. `previous` runs from the start of the one before to its main flow.
fn start_of(sections: &[Section], main: usize, previous: Range<usize>) -> usize {
    let gap = previous.end..main;
    let rank = |at: usize| sections[at].head.rank();
    let is_heading = |&at: &usize| sections[at].field().is_none();
    let title = gap.clone().rfind(|&at| sections[at].kind == Kind::Title);
    let title = title.filter(|&title| !(title + 1..main).any(|at| closes(&sections[at], &sections[title])));
    let is_alone = previous.is_empty();
    let outranking = |below: usize| (gap.start..below).filter(is_heading).rfind(|&at| rank(at) < rank(below));
    // A heading between the preconditions and the steps is not the title.
    let precondition = gap.clone().rfind(|&at| sections[at].field() == Some(Field::Precondition));
    let outranking = || precondition.filter(|_| is_alone).and_then(outranking).or_else(|| outranking(main));
    let repeated_field = || {
        let opened_previous =
            |at: &usize| sections[previous.clone()].iter().any(|other| other.kind == sections[*at].kind);
        // Alternatives belong to the main flow above them.
        let may_open = |&at: &usize| match sections[at].field() {
            Some(Field::Branches { .. }) => is_alone,
            field => field != Some(Field::Other),
        };
        gap.clone().filter(may_open).find(|at| {
            is_alone || opened_previous(at) || matches!(sections[*at].field(), Some(Field::Id | Field::Name))
        })
    };
    let nearest = gap.clone().rfind(is_heading);
    let is_own = |&at: &usize| {
        !heads_many(&sections[at].head.text) || nearest.is_none_or(|it| sections[it].head.rank() < Rank::Text)
    };
    title.or_else(|| outranking().filter(is_own)).or(nearest).or_else(repeated_field).unwrap_or(main)
}

/// Whether a section lies beyond the part of the document that `title` heads.
pub fn closes(section: &Section, title: &Section) -> bool {
    let (rank, title_rank) = (section.head.rank(), title.head.rank());
    let are_plain = title.kind == Kind::Heading && (rank, title_rank) == (Rank::Text, Rank::Text);
    section.kind == Kind::Title
        || section.kind == Kind::Heading && (are_plain || rank <= title_rank && rank < Rank::Key)
}
