//! The instants at which acts concern the person: not those on a list that she has been left out of.

use itertools::Itertools;

use super::Subject;
use super::occurrence::{self, Occurrence};
use super::template::Point;
use crate::ctl::{Atom, Event, Formula};
use crate::machine::StepId;
use crate::rules::Act;
use crate::terms::Since;

/// True as one of the occurrences reaches the point, unless a screen keeps the person out of it.
pub fn concerning<'o>(
    subject: &Subject<'_>,
    occurrences: impl Iterator<Item = (&'o Act, &'o Occurrence)>,
    point: Point,
) -> Formula<Atom> {
    let screens = subject.meaning.map_or(&[][..], |meaning| meaning.screens());
    let screen_of = |(act, one): &(&Act, &Occurrence)| {
        let is_framed = matches!(act, Act::Frame(_));
        screens.iter().position(|it| is_framed && it.uses.binary_search(&one.step.index()).is_ok())
    };
    let groups = occurrences.into_group_map_by(screen_of).into_iter().sorted_by_key(|(screen, _)| *screen);
    Formula::any(groups.map(|(screen, group)| {
        let now = group.iter().flat_map(|(_, one)| one.moments(subject, point)).collect::<Event>().now();
        match screen {
            Some(at) => now.and(!Formula::all(screens[at].conditions.iter().map(|it| holds(subject, it)))),
            None => now,
        }
    }))
}

fn holds(subject: &Subject<'_>, condition: &Since) -> Formula<Atom> {
    let done = |steps: &[usize]| -> Event {
        let steps = steps.iter().map(|&step| occurrence::of_step(subject, StepId::new(step)));
        steps.flat_map(|one| one.moments(subject, Point::Finish).collect_vec()).collect()
    };
    done(&condition.steps).once_since(done(&condition.others))
}
