//! The dictionaries, and matching a rule's acts against a model's words.

#[test]
fn the_shipped_dictionaries_load() {
    let dictionary = abide::terms::Dictionary::shipped().unwrap();
    assert!(dictionary.terms().any(|term| term == "purpose of use"));
}
