//! Tells where one flow stops and the next starts.

use super::Reader;
use crate::usecase::format::{Block, Rank};
use crate::usecase::grammar::{has_response, is_only_jump, names_branch_point, opens_with_condition, split_response};
use crate::usecase::label::{Label, Part};
use crate::usecase::layout::dialogue::{is_story, may_name_goal, names_mishap, tells_act};
use crate::usecase::layout::draft::DraftFlow;
use crate::usecase::layout::heading::FieldLine;
use crate::usecase::layout::line::{Line, NEARBY, is_worded};
use crate::usecase::layout::sections::is_turn;
use crate::usecase::words::Words;

/// Whether a line holds both a condition and what is done about it: "No paper: the clerk refills".
fn is_whole_flow(line: &Block) -> bool {
    let (condition, response) = split_response(line.body());
    !response.is_empty()
        && (condition.contains(' ') || line.text.contains('→'))
        && !is_turn(line)
        && !opens_with_condition(line.body())
}

fn is_bare_condition(line: &str) -> bool {
    let words = Words::new(line);
    words.is_capitalised(0) && !tells_act(&words) && (names_mishap(line) || words.has("not|no|already|cannot"))
}

/// Whether `5a` is the system's answer to `4a`, where the letter names a flow and the number counts on.
fn runs_alongside(draft: &DraftFlow, line: &Line) -> bool {
    let last = draft.steps.last().map_or(draft.label.as_ref(), |step| step.label.as_ref());
    let is_next = last.zip(line.label.as_ref()).is_some_and(|(last, own)| match (&last.parts[..], &own.parts[..]) {
        ([Part::Number(last), flow], [Part::Number(own), same]) => *own == last + 1 && flow == same,
        _ => false,
    });
    let words = Words::new(line.body);
    let is_fault =
        words.position(0..4, "finds|detects|cannot|can't|fails|does|doesn't|crashes|loses|rejects|encounters|times");
    let awaits_response =
        draft.is_only_condition() && !draft.opening.iter().any(|it| Words::new(&it.text).starts_with_system(0));
    let responds = words.starts_with_system(0) && words.position(0..4, "is|has|was|not").or(is_fault).is_none();
    is_next
        && !words.has("if|when|instead")
        && (awaits_response || !draft.steps.is_empty() && !draft.has_ended())
        && (responds && (awaits_response || !has_response(line.body)) || is_only_jump(line.body))
        && line.block.rank() == Rank::Text
        && !line.has_children()
        && !line.has_steps_below()
}

impl Reader<'_> {
    /// Whether a line within the main flow opens an alternative.
    pub(super) fn leaves_main(&self, line: &Line) -> bool {
        let steps = &self.drafts.flows[0].steps;
        let Some((label, first)) = line.label.as_ref().zip(steps.first()) else { return false };
        let is_like_main = first.label.as_ref().is_some_and(|own| own.has_shape_of(label));
        let stands_out = label.is_tag() || line.block.rank() < Rank::Text || label.parts[0] == Part::Star;
        // "2a. The card is blocked. The clerk keeps it."
        let (condition, response) = split_response(line.body);
        let is_case = !response.is_empty() && (names_mishap(condition) || Words::new(condition).has("is|are|not|no"));
        label.is_of_alternative()
            && !is_like_main
            && (stands_out || is_case || line.has_children() || line.announces_flow())
    }

    /// Whether a heading after the numbered steps of the main flow names a mishap above a new list, or has steps
    /// without numbers below it.
    pub(super) fn heads_story(&self, line: &Line) -> bool {
        let follows_numbers = self.drafts.flows[0].steps.last().is_some_and(|step| step.label.is_some());
        if line.block.rank() == Rank::Text || line.is_listed() || !follows_numbers || !may_name_goal(line.body) {
            return false;
        }
        if names_mishap(line.body) && line.has_steps_below() {
            return true;
        }
        let length = line.following.iter().take_while(|next| next.rank() == Rank::Text).count();
        line.following.iter().take(NEARBY).all(|next| next.label().is_none()) && is_story(&line.following[..length])
    }

    /// Whether a line is the main flow's next step, after an alternative that is written inside it.
    pub(super) fn returns_to_main(&self, flow: usize, line: &Line) -> bool {
        let follows = |flow: usize| {
            let last = self.drafts.flows[flow].steps.iter().rfind(|step| step.depth == 0 && step.label.is_some());
            let is_next = |(last, own): (&Label, &Label)| own.follows(last);
            last.filter(|last| last.label.as_ref().zip(line.label.as_ref()).is_some_and(is_next))
                .map(|last| last.lines[0].indent)
        };
        follows(0)
            .is_some_and(|main| line.block.indent <= main && follows(flow).is_none_or(|own| own > line.block.indent))
    }

    /// Whether a line ends an alternative by opening another.
    pub(super) fn leaves(&self, flow: usize, line: &Line) -> bool {
        let draft = &self.drafts.flows[flow];
        let is_sibling = draft.opener.as_ref().is_some_and(|opener| line.resembles(opener));
        let is_jump = !line.body.is_empty() && is_only_jump(line.body);
        let is_beside = draft.opener.as_ref().is_none_or(|opener| line.block.indent <= opener.indent);
        let is_heading =
            line.block.rank() < Rank::Text && draft.opener.as_ref().is_none_or(|o| line.block.rank() <= o.rank());
        match &line.label {
            Some(label) if label.is_keyed() || label.is_tag() => {
                !self.continues_in_kind(draft, line) && !runs_alongside(draft, line)
            }
            // `6.0` is the title of the steps `6.1` and `6.2`.
            Some(label) if label.is_numeric() && !label.is_simple() && label.parts.last() == Some(&Part::Number(0)) => {
                !draft.steps.is_empty()
            }
            // `4a1` without a line for `4a`.
            Some(label) if label.keyed_flow().is_some() => {
                let last = draft.steps.last().and_then(|step| step.label.as_ref()?.keyed_flow());
                let is_first = label.parts.last() == Some(&Part::Number(1));
                draft.has_ended() || is_first && last.is_some_and(|last| last.parts != label.stem())
            }
            _ if is_jump => false,
            // Below "3. No paper", the steps count from 1.
            Some(label)
                if label.parts == [Part::Number(1)] && draft.is_only_condition() && draft.is_keyed_by_number() =>
            {
                false
            }
            Some(_)
                if is_sibling
                    && draft.is_keyed_by_number()
                    && line.restarts_below()
                    && (is_worded(line.block) || !line.continues(draft)) =>
            {
                true
            }
            // In one list, some alternatives may have a key and others none.
            None if line.block.bullet
                && is_beside
                && is_whole_flow(line.block)
                && draft.opener.as_ref().is_some_and(|opener| opener.bullet && is_whole_flow(opener)) =>
            {
                true
            }
            _ if draft.has_ended()
                && line.is_listed()
                && draft.under.is_none()
                && is_beside
                && !line.continues(draft) =>
            {
                true
            }
            Some(_)
                if draft.is_numbered_like(line)
                    && (line.announces_flow()
                        || is_bare_condition(line.body)
                        || !line.is_next_after(draft.label.as_ref())) =>
            {
                true
            }
            _ if draft.named && draft.is_bare() && !is_heading => false,
            None if !line.is_listed() && line.block.rank() == Rank::Text => {
                let is_next = is_sibling || draft.has_ended() || line.has_steps_below();
                (names_branch_point(line.body) && !draft.is_bare())
                    || (is_beside
                        && is_next
                        && (line.announces_flow() || !draft.steps.is_empty() && line.has_steps_below()))
                    || (is_sibling
                        && (!line.block.wrapped || draft.is_only_condition() && is_bare_condition(line.body))
                        && (self.is_plural() || draft.opener.iter().chain([line.block]).all(is_whole_flow))
                        && !self.continues_in_kind(draft, line))
            }
            _ => (is_heading && line.label.is_none()) || (is_sibling && !self.continues_in_kind(draft, line)),
        }
    }

    /// Whether `3b` is the next step of `3a`, rather than another flow.
    fn continues_in_kind(&self, draft: &DraftFlow, line: &Line) -> bool {
        let same_stem = |other: &Label| {
            line.label.as_ref().is_some_and(|own| own.stem() == other.stem() && own.has_shape_of(other))
        };
        let stands_out = line.block.rank() < Rank::Text || line.has_children() || line.has_steps_below();
        if stands_out || draft.has_ended() {
            return false;
        }
        let is_keyed = line.label.as_ref().is_some_and(Label::is_keyed);
        match draft.steps.last() {
            // The rows of one table, under a name, may each change another step.
            Some(_) if draft.named && draft.label.is_none() && is_keyed && line.block.role.is_some() => true,
            // After `4a` and its step `5a`, `5b` is another flow.
            Some(_)
                if is_keyed
                    && !draft.named
                    && draft.label.as_ref().is_some_and(|key| {
                        key.is_keyed() && key.first_number() != line.label.as_ref().and_then(Label::first_number)
                    }) =>
            {
                false
            }
            Some(last) => last.label.as_ref().is_some_and(same_stem) && (draft.named || !line.announces_flow()),
            None if draft.named && is_keyed && !draft.label.as_ref().is_some_and(Label::is_keyed) => true,
            None => {
                let responds = Words::new(line.body).starts_with_system(0) || is_only_jump(line.body);
                let awaits_response = draft.opening.as_ref().is_some_and(|opening| !has_response(&opening.text));
                // In a list of bare conditions, what the system does is one more.
                let before = self.drafts.flows[self.first..].iter().nth_back(1);
                let is_listing = line.label.is_none() || line.label.as_ref().is_some_and(Label::is_simple);
                let follows_bare = is_listing && before.is_some_and(DraftFlow::is_only_condition);
                // "E1. The system finds a fault" is followed by the next fault.
                let is_next_fault = draft.label.as_ref().is_some_and(Label::is_tag)
                    && line.label.is_some()
                    && draft.opening.as_ref().is_some_and(|opening| Words::new(&opening.text).starts_with_system(0))
                    && Words::new(line.body).position(0..3, "finds|detects|cannot|fails").is_some();
                responds
                    && !is_next_fault
                    && awaits_response
                    && !follows_bare
                    && !has_response(line.body)
                    && draft.label.as_ref().is_none_or(same_stem)
            }
        }
    }

    /// "The following can go wrong:"
    pub(super) fn is_introduction(&self, line: &Line) -> bool {
        let next = line.following.first();
        let flows_follow = next.is_some_and(|next| {
            next.rank() < Rank::Text && FieldLine::read(next).is_none()
                || next.label().is_some_and(|label| label.is_keyed() || label.is_tag())
        });
        line.label.is_none()
            && flows_follow
            && !line.announces_flow()
            && !(line.block.bullet && is_whole_flow(line.block))
    }

    /// Whether a section is one flow that starts without an opening.
    pub(super) fn is_first_step(&self, line: &Line) -> bool {
        let is_flow_label = line.label.as_ref().is_some_and(|label| label.is_keyed() || label.is_tag());
        let is_extension_step = line.label.as_ref().and_then(Label::keyed_flow).is_some();
        let stands_out =
            line.block.rank() < Rank::Text || line.has_children() || line.announces_flow() || line.restarts_below();
        let ends_in_jump = line.following.last().is_some_and(|last| line.resembles(last) && is_only_jump(last.body()));
        let are_flows =
            line.following.iter().filter(|next| line.resembles(next)).take(1).chain([line.block]).all(is_whole_flow);
        let retells = self.drafts.flows[0].steps.first().is_some_and(|first| first.lines[0].text == line.body);
        let is_one_list = line.is_listed()
            && !line.following.is_empty()
            && (ends_in_jump || retells || !self.is_plural() && !are_flows);
        !is_flow_label && (is_extension_step || (is_one_list && !stands_out))
    }
}
