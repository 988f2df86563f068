//! The catalogue: one row for each algorithm. Its costs are those of runs without faults.
//!
//! An entry is compiled only when it is asked for, so that no command waits for all of them.

use super::engines::{self, InRust};

use crate::algorithm::{Cost, Spec, special_costs as special};
use crate::listing;
use crate::problem::Problem;
use crate::text::{Language, Phrase};

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) text: &'static str,
    /// The same listing with French names and comments, line for line.
    french: Option<&'static str>,
    /// Adds what the listing does not say, such as its idea and its cost.
    pub(super) describe: fn(Spec) -> Spec,
    /// The same algorithm in Rust, which only serves to simulate it faster.
    pub(super) twin: Option<fn() -> InRust>,
}

impl Entry {
    /// What follows `keyword` on each line that begins with it.
    fn declared(&self, keyword: &'static str) -> impl Iterator<Item = &'static str> {
        self.text.lines().filter_map(move |line| line.strip_prefix(keyword))
    }

    /// The entry's name and what its row declares, without compiling the listing.
    pub(super) fn outline(&self) -> Spec {
        let name = self.declared("algorithm ").next().expect("a listing has a name");
        (self.describe)(Spec::new(name, Problem::None))
    }

    /// The listing, under comments that give the idea, the assumptions and the cost. This is the text
    /// that is compiled, so that line numbers in reports match the output of `jeton show`. It is the
    /// same whatever language is spoken.
    pub(super) fn annotated(&self) -> String {
        self.annotated_in(Language::English, self.text)
    }

    /// The same in French. Without a French file, the listing keeps its names and its own comments.
    pub(super) fn annotated_in_french(&self, library: &dyn listing::Library) -> String {
        let with_keywords = || listing::in_french(self.text, library);
        self.annotated_in(Language::French, &self.french.map_or_else(with_keywords, str::to_owned))
    }

    /// `listing`, which is this entry's text in `language`, under comments in that language. They take
    /// the same number of lines in either.
    fn annotated_in(&self, language: Language, listing: &str) -> String {
        let Spec { idea, cost, .. } = self.outline();
        let mut lines = self.text.lines().zip(listing.lines());
        let assumes = lines.find(|(english, _)| english.starts_with("assumes "));
        let assumed = assumes.and_then(|(_, line)| Some(line.split_once(' ')?.1));
        language.during(|| {
            let assumed = match assumed {
                Some(assumed) => say!("entry-assumes", assumed),
                None => say!("entry-assumes-nothing"),
            };
            let cost =
                cost.map(|cost| format!("# {}\n", say!("entry-cost", cost = cost.with_remark())));
            format!("# {idea}\n# {assumed}\n{}{listing}", cost.unwrap_or_default())
        })
    }
}

/// A row gives the listing's file and any twin's factory, then the idea, then calls of methods of [`Spec`].
macro_rules! row {
    ($family:ident::$file:ident $(, $factory:expr)?; $idea:expr $(; $method:ident $arguments:tt)*) => {
        Entry {
            text: include_str!(concat!("../algorithm/", stringify!($family), "/", stringify!($file), ".jeton")),
            french: None,
            describe: |spec| spec.with_idea($idea)$(.$method $arguments)*,
            twin: row!(@twin $family::$file $($factory)?),
        }
    };
    (@twin $family:ident::$file:ident) => { None };
    (@twin $family:ident::$file:ident $factory:expr) => {
        Some(|| {
            use crate::algorithm::$family::$file::*;
            engines::of_rust($factory)
        })
    };
}

/// A row whose listing also has a French file, such as `echo.fr.jeton` beside `echo.jeton`.
macro_rules! bilingual {
    ($family:ident::$file:ident $($rest:tt)*) => {
        Entry {
            french: Some(include_str!(concat!("../algorithm/", stringify!($family), "/", stringify!($file), ".fr.jeton"))),
            ..row!($family::$file $($rest)*)
        }
    };
}

/// The problems and objects that are written in the language, each with its name and its idea.
pub(crate) const PROBLEMS: [(&str, &str, Phrase); 9] = [
    ("kv", include_str!("../problem/kv.jeton"), phrase!("idea-kv")),
    ("cas-register", include_str!("../problem/cas_register.jeton"), phrase!("idea-cas-register")),
    ("queue", include_str!("../problem/queue.jeton"), phrase!("idea-queue")),
    ("colouring", include_str!("../problem/colouring.jeton"), phrase!("idea-colouring")),
    (
        "independent-set",
        include_str!("../problem/independent_set.jeton"),
        phrase!("idea-independent-set"),
    ),
    (
        "anonymous-election",
        include_str!("../problem/anonymous_election.jeton"),
        phrase!("idea-anonymous-election"),
    ),
    ("synchroniser", include_str!("../problem/synchroniser.jeton"), phrase!("idea-synchroniser")),
    (
        "byzantine-broadcast",
        include_str!("../problem/byzantine_broadcast.jeton"),
        phrase!("idea-byzantine-broadcast"),
    ),
    (
        "validated-consensus",
        include_str!("../problem/validated_consensus.jeton"),
        phrase!("idea-validated-consensus"),
    ),
];

pub(super) const ENTRIES: &[Entry] = &[
    bilingual!(broadcast::flooding, |_| Flooding::default();
        phrase!("idea-flooding");
        costs(Cost::exactly("2m − n + 1"))),
    bilingual!(broadcast::tree_broadcast, |_| TreeBroadcast;
        phrase!("idea-tree-broadcast");
        costs(Cost::exactly("n − 1"))),
    bilingual!(broadcast::tree_broadcast_ack, |_| TreeBroadcastAck::default();
        phrase!("idea-tree-broadcast-ack");
        costs(Cost::exactly("2(n − 1)"))),
    bilingual!(broadcast::ring_broadcast, |_| RingBroadcast;
        phrase!("idea-ring-broadcast");
        costs(Cost::exactly("n"))),
    bilingual!(broadcast::retransmitting_broadcast, |_| RetransmittingBroadcast::default();
        phrase!("idea-retransmitting-broadcast");
        costs(Cost::at_least("2(2m − n + 1)"));
        shown_on("complete:3")),
    bilingual!(broadcast::convergecast, |_| Convergecast::default();
        phrase!("idea-convergecast");
        costs(Cost::exactly("2(n − 1)"))),
    bilingual!(tree::echo, |_| Echo::default();
        phrase!("idea-echo");
        costs(Cost::exactly("4m − 2(n − 1)"))),
    bilingual!(tree::tarry, Tarry::new;
        phrase!("idea-tarry");
        costs(Cost::exactly("2m"))),
    bilingual!(tree::dfs_tree, DfsTree::new;
        phrase!("idea-dfs-tree");
        costs(Cost::between("2m + 2(n − 1)", "4m").remark(phrase!("cost-remark-bounds")));
        costs_in_special_cases(special::dfs_tree)),
    bilingual!(tree::bfs_waves, |_| BfsWaves::default();
        phrase!("idea-bfs-waves");
        // A link outside the tree takes 4 messages; a tree link, 2 in each of 1 to D + 1 waves.
        costs(Cost::between("4m − 2(n − 1)", "4m + 2(n − 1)(D − 1)").remark(phrase!("cost-remark-bounds")))),
    bilingual!(tree::bellman_ford, |_| BellmanFord::default();
        phrase!("idea-bellman-ford");
        costs(Cost::at_least("2m − n + 1"))),
    bilingual!(tree::ghs, |_| Ghs::default();
        phrase!("idea-ghs");
        costs(Cost::between("2m", "2m + 5n log n").remark(phrase!("cost-remark-upper-from-paper")));
        shown_on("1-2=1,2-3=4,3-4=2,1-4=3,1-3=5");
        tried_with_faults_on("1-2=1,2-3=4,3-4=2,1-4=3")),
    bilingual!(mutex::central_mutex, |_| CentralMutex::default();
        phrase!("idea-central-mutex");
        costs(Cost::exactly("3(n − 1)R"));
        costs_in_special_cases(special::central_mutex)),
    bilingual!(mutex::lamport_mutex, LamportMutex::new;
        phrase!("idea-lamport-mutex");
        tried_with_faults_on("complete:2");
        costs(Cost::exactly("3(n − 1)").per_entry())),
    bilingual!(mutex::ricart_agrawala, |_| RicartAgrawala::default();
        phrase!("idea-ricart-agrawala");
        costs(Cost::exactly("2(n − 1)").per_entry())),
    bilingual!(mutex::carvalho_roucairol, CarvalhoRoucairol::new;
        phrase!("idea-carvalho-roucairol");
        costs(Cost::between("0", "2(n − 1)").per_entry().remark(phrase!("cost-remark-best-and-worst")))),
    bilingual!(mutex::suzuki_kasami, SuzukiKasami::new;
        phrase!("idea-suzuki-kasami");
        also_called("ricart-agrawala-token");
        costs(Cost::either("0", "n").per_entry())),
    bilingual!(mutex::maekawa, |_| Maekawa::default();
        phrase!("idea-maekawa");
        costs(Cost::between("3(⌈√n⌉ − 1)", "7(2⌈√n⌉ − 1)").per_entry().remark(phrase!("cost-remark-maekawa")));
        costs_in_special_cases(special::maekawa)),
    bilingual!(mutex::token_ring_mutex, |_| TokenRingMutex::default();
        phrase!("idea-token-ring-mutex");
        costs(Cost::at_least("1").per_entry())),
    bilingual!(mutex::raymond, Raymond::new;
        phrase!("idea-raymond");
        costs(Cost::between("0", "2d").per_entry().remark(phrase!("cost-remark-best-and-worst")));
        shown_on("1-2,1-3,2-4,2-5")),
    bilingual!(mutex::naimi_trehel, NaimiTrehel::new;
        phrase!("idea-naimi-trehel");
        costs(Cost::between("0", "n").per_entry().remark(phrase!("cost-remark-naimi-trehel")))),
    row!(election::le_lann, |_| LeLann::default();
        phrase!("idea-le-lann");
        costs(Cost::exactly("n²"));
        costs_in_special_cases(special::le_lann)),
    bilingual!(election::chang_roberts, |_| ChangRoberts;
        phrase!("idea-chang-roberts");
        costs(Cost::between(special::BEST, special::WORST).remark(phrase!("cost-remark-chang-roberts")));
        costs_in_special_cases(special::chang_roberts);
        costs_on_average(special::AVERAGE)),
    row!(election::franklin, |_| Franklin::default();
        phrase!("idea-franklin");
        costs(Cost::between("5n", "2n⌊log n⌋ + 3n").remark(phrase!("cost-remark-best-and-worst")));
        costs_in_special_cases(special::franklin)),
    row!(election::hirschberg_sinclair, |_| HirschbergSinclair::default();
        phrase!("idea-hirschberg-sinclair");
        // The winner alone takes 4(n − 1) messages or more before its last phase, and 2n in it.
        costs(Cost::between("7n − 4", "8n(⌈log n⌉ + 1) + n").remark(phrase!("cost-remark-hirschberg-sinclair")))),
    row!(election::echo_extinction, |_| EchoExtinction::default();
        phrase!("idea-echo-extinction");
        costs(Cost::between("4m − n + 1", "2m(n + 1) − n + 1").remark(phrase!("cost-remark-bounds")));
        shown_on("1-2,1-3,2-3,3-4")),
    row!(snapshot::chandy_lamport, ChandyLamport::new;
        phrase!("idea-chandy-lamport");
        costs(Cost::exactly("2m + t"))),
    row!(snapshot::lai_yang, LaiYang::new;
        phrase!("idea-lai-yang");
        costs(Cost::exactly("2m + t"))),
    row!(termination::dijkstra_scholten, |_| DijkstraScholten::default();
        phrase!("idea-dijkstra-scholten");
        costs(Cost::exactly("2t"))),
    row!(termination::safra, |_| Safra::default();
        phrase!("idea-safra");
        costs(Cost::at_least("t + n"))),
    row!(stabilisation::dijkstra_ring, DijkstraRing::new;
        phrase!("idea-dijkstra-ring");
        parameter("K", "n");
        shown_on("ring:4")),
    row!(stabilisation::stabilising_bfs, StabilisingBfs::new;
        phrase!("idea-stabilising-bfs");
        costs(Cost::at_least("2m"))),
    bilingual!(mutex::suzuki_kasami_queue;
        phrase!("idea-suzuki-kasami-queue");
        costs(Cost::either("0", "n").per_entry())),
    row!(reliable_broadcast::eager_broadcast;
        phrase!("idea-eager-broadcast");
        costs(Cost::exactly("bn(n − 1)"))),
    row!(reliable_broadcast::lazy_broadcast;
        phrase!("idea-lazy-broadcast");
        costs(Cost::exactly("b(n − 1)"))),
    row!(reliable_broadcast::majority_broadcast;
        phrase!("idea-majority-broadcast");
        costs(Cost::exactly("bn(n − 1)"))),
    row!(reliable_broadcast::causal_broadcast;
        phrase!("idea-causal-broadcast");
        costs(Cost::exactly("b(n − 1)²"))),
    row!(reliable_broadcast::sequencer_broadcast;
        phrase!("idea-sequencer-broadcast");
        costs(Cost::between("b(n − 1)", "bn"))),
    row!(reliable_broadcast::skeen_broadcast;
        phrase!("idea-skeen-broadcast");
        costs(Cost::exactly("3b(n − 1)"))),
    row!(consensus::flooding_consensus;
        phrase!("idea-flooding-consensus");
        costs(Cost::exactly("2n(n − 1)"))),
    row!(consensus::chandra_toueg;
        phrase!("idea-chandra-toueg");
        costs(Cost::at_least("(n − 1)(n + 1)"));
        tried_with_faults_under("suspicions", "0")),
    row!(consensus::paxos;
        phrase!("idea-paxos");
        costs(Cost::between("5(n − 1)/2", "10(n − 1)").remark(phrase!("cost-remark-two-ballots")))),
    row!(consensus::raft_election;
        phrase!("idea-raft-election");
        costs(Cost::between("n − 1", "4n(n − 1)").remark(phrase!("cost-remark-two-terms")))),
    row!(consensus::raft;
        phrase!("idea-raft");
        costs(Cost::at_least("n − 1"));
        tried_with_faults_under("senders", "1")),
    row!(commit::two_phase_commit;
        phrase!("idea-two-phase-commit");
        costs(Cost::exactly("3(n − 1)"))),
    row!(commit::three_phase_commit;
        phrase!("idea-three-phase-commit");
        costs(Cost::either("3(n − 1)", "5(n − 1)"))),
    row!(register::abd;
        phrase!("idea-abd");
        costs(Cost::exactly("4o(n − 1)"));
        tried_with_faults_on("complete:2")),
    row!(election::bully;
        phrase!("idea-bully");
        costs(Cost::exactly("n² − 1").remark(phrase!("cost-remark-all-start")))),
    bilingual!(tree::synchronous_bfs;
        phrase!("idea-synchronous-bfs");
        costs(Cost::exactly("2m − n + 1"))),
    row!(consensus::floodset;
        phrase!("idea-floodset");
        costs(Cost::exactly("2n(n − 1)").remark(phrase!("cost-remark-one-crash")))),
    row!(symmetry::cole_vishkin;
        phrase!("idea-cole-vishkin");
        costs(Cost::exactly("14m"))),
    row!(synchroniser::alpha_synchroniser;
        phrase!("idea-alpha-synchroniser");
        costs(Cost::between("4m", "12m").remark(phrase!("cost-remark-two-pulses")));
        shown_on("path:3");
        tried_with_faults_on("complete:2")),
    row!(stabilisation::dijkstra;
        phrase!("idea-dijkstra");
        shown_on("ring:4")),
    row!(stabilisation::stabilising_colouring;
        phrase!("idea-stabilising-colouring");
        shown_on("1-2,1-3,2-3,3-4")),
    row!(stabilisation::stabilising_mis;
        phrase!("idea-stabilising-mis");
        shown_on("grid:2x3")),
    row!(stabilisation::herman;
        phrase!("idea-herman");
        shown_on("ring:5")),
    row!(election::itai_rodeh;
        phrase!("idea-itai-rodeh");
        costs(Cost::at_least("n(n − 1)"));
        shown_on("ring:3")),
    row!(symmetry::luby;
        phrase!("idea-luby");
        costs(Cost::at_least("2m"));
        shown_on("ring:4")),
    row!(consensus::ben_or;
        phrase!("idea-ben-or");
        costs(Cost::exactly("4n(n − 1)").remark(phrase!("cost-remark-two-rounds")));
        tried_with_faults_on("complete:2")),
    row!(byzantine::bracha;
        phrase!("idea-bracha");
        costs(Cost::exactly("(n − 1)(2n + 1)"));
        tried_with_faults_on("complete:2")),
    row!(byzantine::phase_king;
        phrase!("idea-phase-king");
        costs(Cost::exactly("(⌊(n − 1)/4⌋ + 1)(n² − 1)"))),
    row!(byzantine::eig;
        phrase!("idea-eig");
        costs(Cost::either("n(n − 1)", "2n(n − 1)").remark(phrase!("cost-remark-liar-or-not")))),
    row!(byzantine::tendermint;
        phrase!("idea-tendermint");
        costs(Cost::at_least("(n − 1)(2n + 1)"));
        tried_with_faults_on("complete:2")),
];
