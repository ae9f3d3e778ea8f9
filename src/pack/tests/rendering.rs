use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::pack::{Diagnostic, Place};

#[test]
fn a_diagnostic_shows_its_place_line_and_help() {
    let fault = Diagnostic::error("too damp").at(Place::from_span("bog.toml", "a\né = 12\n", 7..9)).help("dry it");
    let expected = "error: too damp\n --> bog.toml:2:5\n  |\n2 | é = 12\n  |     ^^\n  |\n  = help: dry it";
    assert_eq!(fault.render(false), expected);
    assert!(fault.render(true).contains('\u{1b}'));
    let fields = json!({ "severity": "error", "file": "bog.toml", "line": 2, "column": 5, "message": "too damp", "help": "dry it" });
    assert_eq!(json!(fault), fields);
}

#[test]
fn help_with_no_place_has_no_margin() {
    assert_eq!(Diagnostic::error("too damp").help("dry it").render(false), "error: too damp\nhelp: dry it");
}

#[test]
fn a_huge_line_is_clipped_and_keeps_its_column() {
    let text = format!("{0}here{0}", "é".repeat(50_000));
    let shown = Diagnostic::error("far").at(Place::from_span("f", &text, 100_000..100_004)).render(false);
    assert!(shown.contains("f:1:50001") && shown.contains("here") && shown.len() < 1000, "{shown}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_place_renders_with_no_control_code(
        text in "[a \t\n\r\u{1b}\u{9b}\u{202e}é竜\u{301}]{0,400}",
        (start, end) in (0..600usize, 0..600usize),
    ) {
        let fault = Diagnostic::warning(&text).help(&text).at(Place::from_span(&text, &text, start..end));
        let shown = fault.also(Place::from_line("f", &text, start % 40, Some(end % 40)), &text).render(false);
        prop_assert_eq!(crate::text::printable(&shown), shown.as_str());
    }
}
