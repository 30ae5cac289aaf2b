//! Lemmas and names.

use abide::language::{Bound, Duration, Unit, durations, noun_lemma, noun_phrase, verb_lemma};

fn pairs(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(", ").filter_map(|pair| pair.split_once('>'))
}

#[test]
fn nouns_lose_their_plural() {
    let list = "Addresses>address, policies>policy, children>child, criteria>criterion, data>data, goods>goods, \
                status>status, statuses>status, IDs>id, SMS>sms, cookies>cookie, webhooks>webhook, boxes>box";
    pairs(list).for_each(|(form, lemma)| assert_eq!(noun_lemma(form), lemma));
}

#[test]
fn verbs_lose_their_inflection() {
    let list = "Sends>send, notified>notify, shipping>ship, stored>store, withdrew>withdraw, is>be, resent>resend, \
                cancelled>cancel, logged in>log in, re-enters>re-enter, overwritten>overwrite, tokenised>tokenise";
    pairs(list).for_each(|(form, lemma)| assert_eq!(verb_lemma(form), lemma));
}

#[test]
fn a_name_has_a_head_and_modifiers() {
    for (text, head, modifiers) in [
        ("Customer Records", "record", &["customer"][..]),
        ("the purpose of use", "purpose", &[]),
        ("personal information", "information", &["personal"]),
        ("Sales & Marketing", "sale", &[]),
        ("Buchhaltung", "buchhaltung", &[]),
    ] {
        let phrase = noun_phrase(text).unwrap();
        assert_eq!(phrase.head, head);
        assert_eq!(phrase.modifiers, modifiers);
    }
    assert_eq!(noun_phrase(" ... "), None);
}

#[test]
fn a_timer_label_has_a_duration() {
    assert_eq!(durations("Every 10 mins"), [Duration { bound: Bound::Every, amount: 10.0, unit: Unit::Minute }]);
}
