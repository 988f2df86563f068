//! Reports that must be the same in WebAssembly, where `usize` has 32 bits and nothing unwinds, as
//! they are natively.

use std::sync::LazyLock;

use jeton::{Algorithm, Assumption, Error, Ids, Listing, Scenario, Search};
use serde_json::{Value, json};

/// A line of JSON for each run and each check.
pub static REPORTS: LazyLock<String> = LazyLock::new(|| {
    reports().expect("every case is valid").iter().map(|report| format!("{report}\n")).collect()
});

fn reports() -> Result<Vec<Value>, Error> {
    let mut reports = Vec::new();
    for rust in Algorithm::catalogue() {
        let listing = Listing::new(rust.listing().unwrap_or_default()).compile()?;
        let shape =
            if rust.assumptions().contains(&Assumption::Ring) { "ring" } else { "complete" };
        let on =
            |size| Ok::<_, Error>(Scenario::new(format!("{shape}:{size}").parse()?).transfers(1));
        let run = rust.run(&on(5)?.ids(Ids::Random).seed(7))?;
        reports.push(json!([run, run.schedule()?.to_string()]));
        let small =
            on(if ["abd", "alpha-synchroniser", "raft", "chandra-toueg"].contains(&rust.name()) {
                2
            } else {
                3
            })?;
        reports.push(json!(listing.check_with(
            &small.clone().requesters(small.network().processes().take(2)),
            &Search::new().costs()
        )?));
        let crashes = if rust.assumptions().contains(&Assumption::SharedState) { 0 } else { 1 };
        reports
            .push(json!(listing.check_with(&on(4)?.crashes(crashes), &Search::new().random(3))?));
    }
    let nested = format!("x := {}1{}", "[".repeat(60), "]".repeat(60));
    let recursive = "x := f(0)\nfunction f(k) = [[f(k + 1) for i in 1..1] for j in 1..1]";
    for failing in ["x := x + true", "choose y in {}", "while true: skip", &nested, recursive] {
        let listing =
            Listing::new(&format!("algorithm a\nvar x = 0\non start:\n  {failing}")).compile()?;
        reports.push(json!(listing.check(&Scenario::new("path:1".parse()?))?));
    }
    Ok(reports)
}

/// Where the reports are in memory.
#[unsafe(no_mangle)]
pub extern "C" fn reports_address() -> *const u8 {
    REPORTS.as_ptr()
}

/// Their length in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reports_length() -> usize {
    REPORTS.len()
}
