use super::*;

#[test]
fn the_grammar_is_read() {
    reads(
        &NetworkFile::new("f.dot"),
        &[
            ("DiGraph { a, b -> c -> d }", "a-c b-c c-d"),
            ("graph { {a b} -- {c; d} }", "a-c a-d b-c b-d"),
            ("graph { a -- { b -- c } }", "a-b a-c b-c"),
            ("graph { subgraph s {a} subgraph s {b} c -- subgraph s {} }", "a-c b-c"),
            ("graph { { subgraph s {a} } c -- subgraph s {b} }", "c-b"),
            ("graph { -1.5--.5; 1--2 }", "-1.5-.5 1-2"),
            ("graph { \"a\\\nb\" -- \"c\\\"\" -- \"node\" -- <é> }", "ab-c\" c\"-node node-é"),
            ("graph { a -- b [weight=1e-3] } graph { c -- d }", "a-b=0.001"),
        ],
    );
}

#[test]
fn defaults_hold_from_where_they_are_set_to_the_end_of_their_subgraph() {
    reads(
        &NetworkFile::new("f.dot"),
        &[
            (
                "graph { a--b edge [weight=2] { b--c edge [weight=3] c--d } d--e }",
                "a-b=1 b-c=2 c-d=3 d-e=2",
            ),
            ("graph { subgraph s { edge [weight=3] } a--b subgraph s { b--c } }", "a-b=1 b-c=3"),
            ("graph { edge [weight=2] a--b [weight=\"\"] b--c }", "a-b=1 b-c=2"),
        ],
    );
    let network = network("f.dot", r#"graph g { a { node [label="\G\n\N"] a b } c }"#);
    let labels: Vec<_> = network.processes().map(|process| network.label(process)).collect();
    assert_eq!(labels, [None, Some("g b"), None]);
}

#[test]
fn a_declared_charset_is_obeyed() {
    assert_eq!(links(&network("f.dot", b"graph { \xe9 -- b; charset=latin1 }")), "é-b");
    assert_eq!(links(&network("f.dot", "graph { é -- b [URL=\"charset=latin1\"] }")), "é-b");
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let many = (0..6000).map(|n| format!("n{n} ")).collect::<String>();
    refuses(
        &NetworkFile::new("f.dot"),
        &[
            ("graph {\na -- b\n", "f.dot:2: expected a statement or `}`, found the end"),
            ("graph {\na -> b }", "f.dot:2: a `graph` writes its links with `--`"),
            ("graph { a -- b [\nweight=-2] }", "f.dot:2: the weight -2 is negative"),
            ("graph {\n\"a -- b\n}", "f.dot:2: the file ends inside the string"),
            ("graph { 10.0.0.1 -- b }", "needs double quotes"),
            ("graph { a } b", "expected the end of the file"),
            (&format!("graph {{ {{{many}}} -- {{{many}}} }}"), "36,000,000 links are more than"),
        ],
    );
}
