//! Queries that are too large, from a file or from a save.

use ai_eqs::{Definition, Generator, Query};

fn error(body: &str) -> String {
    Query::parse(&format!("Query({body})")).unwrap_err().to_string()
}

#[test]
fn each_list_in_a_query_has_a_limit() {
    for (list, item, what) in [
        ("generator: Here, tests: [_]", "(Random, Is(true)),", "tests"),
        ("generator: Here, fallbacks: [_]", "(Here),", "fallbacks"),
        ("generator: Here, parameters: [_]", "(reach, 1),", "parameters"),
        ("generator: Combined([_])", "Here,", "generators"),
    ] {
        assert!(Query::parse(&format!("Query({})", list.replace('_', &item.repeat(64)))).is_ok());
        let expected = format!("query: the query has 65 {what}, and the limit is 64");
        assert_eq!(error(&list.replace('_', &item.repeat(65))), expected);
    }
}

#[test]
fn an_empty_ring_does_not_hide_a_huge_grid() {
    let error = error("Combined([Donut(3e38, 2e38, 1), Grid(100000, 1)])");
    assert!(error.contains("the limit is 100000"), "{error}");
}

#[test]
fn a_combination_nested_without_end_is_refused_before_the_stack_overflows() {
    let nested = |depth| (0..depth).fold(Generator::Here, |one, _| Generator::Combined(vec![one]));
    let bytes_of = |depth| postcard::to_vec(&nested(depth)).unwrap();
    let (here, once) = (bytes_of(0), bytes_of(1));
    let endless = [once.strip_suffix(&here[..]).unwrap().repeat(1_000_000), here].concat();
    assert!(postcard::from_bytes::<Generator>(&endless).is_err());
    assert_eq!(postcard::from_bytes(&bytes_of(8)), Ok(nested(8)));
    assert!(postcard::from_bytes::<Generator>(&bytes_of(9)).is_err());
    assert!(Query::new(Definition::new(nested(8), [])).is_ok());
    assert!(Query::new(Definition::new(nested(9), [])).is_err());
}

#[test]
fn a_curve_that_cannot_score_is_refused() {
    let error = error("generator: Here, tests: [(measure: Random, score: (curve: Power(-1)))]");
    assert_eq!(error, "query: a `Power` curve needs an exponent above 0");
}
