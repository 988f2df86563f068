//! The catalogue: one row for each algorithm. Its costs are those of runs without faults.
//!
//! An entry is compiled only when it is asked for, so that no command waits for all of them.

use super::engines::{self, InRust};
use crate::algorithm::{Cost, Spec, special_costs as special};
use crate::problem::Problem;

#[derive(Debug)]
pub(super) struct Entry {
    text: &'static str,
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
    /// that is compiled, so that line numbers in reports match the output of `jeton show`.
    pub(super) fn annotated(&self) -> String {
        let Spec { idea, cost, .. } = self.outline();
        let assumed = self
            .declared("assumes ")
            .next()
            .unwrap_or("any connected network, and channels in any order");
        let cost = cost.map(|cost| format!("# Messages: {}.\n", cost.with_remark()));
        format!("# {idea}\n# Assumes: {assumed}.\n{}{}", cost.unwrap_or_default(), self.text)
    }
}

/// A row gives the listing's file and any twin's factory, then the idea, then calls of methods of [`Spec`].
macro_rules! row {
    ($family:ident::$file:ident $(, $factory:expr)?; $idea:literal $(; $method:ident $arguments:tt)*) => {
        Entry {
            text: include_str!(concat!("../algorithm/", stringify!($family), "/", stringify!($file), ".jeton")),
            describe: |spec| spec.idea($idea)$(.$method $arguments)*,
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

/// The problems and objects that are written in the language, each with its name.
pub(crate) const PROBLEMS: [(&str, &str); 9] = [
    ("kv", include_str!("../problem/kv.jeton")),
    ("cas-register", include_str!("../problem/cas_register.jeton")),
    ("queue", include_str!("../problem/queue.jeton")),
    ("colouring", include_str!("../problem/colouring.jeton")),
    ("independent-set", include_str!("../problem/independent_set.jeton")),
    ("anonymous-election", include_str!("../problem/anonymous_election.jeton")),
    ("synchroniser", include_str!("../problem/synchroniser.jeton")),
    ("byzantine-broadcast", include_str!("../problem/byzantine_broadcast.jeton")),
    ("validated-consensus", include_str!("../problem/validated_consensus.jeton")),
];

pub(super) const ENTRIES: &[Entry] = &[
    row!(broadcast::flooding, |_| Flooding::default();
        "Forward the first copy to all neighbours but its sender.";
        costs(Cost::exactly("2m − n + 1"))),
    row!(broadcast::tree_broadcast, |_| TreeBroadcast;
        "Forward down a given tree.";
        costs(Cost::exactly("n − 1"))),
    row!(broadcast::tree_broadcast_ack, |_| TreeBroadcastAck::default();
        "Forward down a given tree; acknowledge when all children have.";
        costs(Cost::exactly("2(n − 1)"))),
    row!(broadcast::ring_broadcast, |_| RingBroadcast;
        "One lap of a ring; done when the message comes home.";
        costs(Cost::exactly("n"))),
    row!(broadcast::retransmitting_broadcast, |_| RetransmittingBroadcast::default();
        "Flood, acknowledge every copy, and send again when a timer finds an answer missing.";
        costs(Cost::at_least("2(2m − n + 1)"));
        shown_on("complete:3")),
    row!(broadcast::convergecast, |_| Convergecast::default();
        "Ask down a given tree; each answer carries its subtree's sum.";
        costs(Cost::exactly("2(n − 1)"))),
    row!(tree::echo, |_| Echo::default();
        "Explore all neighbours at once; the first explorer to arrive is the parent.";
        costs(Cost::exactly("4m − 2(n − 1)"))),
    row!(tree::tarry, Tarry::new;
        "One token crosses each link once each way, and goes back to the parent last.";
        costs(Cost::exactly("2m"))),
    row!(tree::dfs_tree, DfsTree::new;
        "One token explores depth-first; a visited process warns its neighbours.";
        costs(Cost::between("2m + 2(n − 1)", "4m").remark("bounds"));
        costs_in_special_cases(special::dfs_tree)),
    row!(tree::bfs_waves, |_| BfsWaves::default();
        "The root sends wave after wave, and each adds one level to the tree.";
        // A link outside the tree takes 4 messages; a tree link, 2 in each of 1 to D + 1 waves.
        costs(Cost::between("4m − 2(n − 1)", "4m + 2(n − 1)(D − 1)").remark("bounds"))),
    row!(tree::bellman_ford, |_| BellmanFord::default();
        "On a shorter distance, take its sender as parent and tell the other neighbours.";
        costs(Cost::at_least("2m − n + 1"))),
    row!(tree::ghs, |_| Ghs::default();
        "Each fragment finds its lightest link out, and merges across it or is absorbed.";
        costs(Cost::between("2m", "2m + 5n log n").remark("bounds; the upper one is the paper's"));
        shown_on("1-2=1,2-3=4,3-4=2,1-4=3,1-3=5");
        tried_with_faults_on("1-2=1,2-3=4,3-4=2,1-4=3")),
    row!(mutex::central_mutex, |_| CentralMutex::default();
        "Process 1 keeps a queue: request, grant, return.";
        costs(Cost::exactly("3(n − 1)R"));
        costs_in_special_cases(special::central_mutex)),
    row!(mutex::lamport_mutex, LamportMutex::new;
        "Keep the latest word from each process; the oldest entry goes first.";
        tried_with_faults_on("complete:2");
        costs(Cost::exactly("3(n − 1)").per_entry())),
    row!(mutex::ricart_agrawala, |_| RicartAgrawala::default();
        "Ask everyone for permission; the older request goes first.";
        costs(Cost::exactly("2(n − 1)").per_entry())),
    row!(mutex::carvalho_roucairol, CarvalhoRoucairol::new;
        "Keep the permissions you get; ask only for those you gave away.";
        costs(Cost::between("0", "2(n − 1)").per_entry().remark("best and worst case"))),
    row!(mutex::suzuki_kasami, SuzukiKasami::new;
        "Broadcast a numbered request; the holder scans in a circle for the next, as Ricart and Agrawala's token does.";
        also_called("ricart-agrawala-token");
        costs(Cost::either("0", "n").per_entry())),
    row!(mutex::maekawa, |_| Maekawa::default();
        "Win the single vote of each member of a quorum; any two quorums share a member.";
        costs(Cost::between("3(⌈√n⌉ − 1)", "7(2⌈√n⌉ − 1)").per_entry().remark("bounds for grid quorums; the paper's 3√n to 5√n is for those of a projective plane"));
        costs_in_special_cases(special::maekawa)),
    row!(mutex::token_ring_mutex, |_| TokenRingMutex::default();
        "One token circles the ring for ever; whoever wants to enter holds it back.";
        costs(Cost::at_least("1").per_entry())),
    row!(mutex::raymond, Raymond::new;
        "Every link of a tree points at the token; requests follow, and the token turns them.";
        costs(Cost::between("0", "2d").per_entry().remark("best and worst case"));
        shown_on("1-2,1-3,2-4,2-5")),
    row!(mutex::naimi_trehel, NaimiTrehel::new;
        "A request chases the last to have asked, and queues behind it for the token.";
        costs(Cost::between("0", "n").per_entry().remark("best and worst case; the paper's O(log n) is an average"))),
    row!(election::le_lann, |_| LeLann::default();
        "Every id goes all the way round; each initiator then knows the largest.";
        costs(Cost::exactly("n²"));
        costs_in_special_cases(special::le_lann)),
    row!(election::chang_roberts, |_| ChangRoberts;
        "Each id travels until it meets a larger one; only the largest comes home.";
        costs(Cost::between(special::BEST, special::WORST).remark("best and worst case; the average is n·H(n) + n"));
        costs_in_special_cases(special::chang_roberts);
        costs_on_average(special::AVERAGE)),
    row!(election::franklin, |_| Franklin::default();
        "In rounds, an active process stays so only if it beats the nearest on both sides.";
        costs(Cost::between("5n", "2n⌊log n⌋ + 3n").remark("best and worst case"));
        costs_in_special_cases(special::franklin)),
    row!(election::hirschberg_sinclair, |_| HirschbergSinclair::default();
        "Probe both ways, twice as far each time; a larger id swallows the probe.";
        // The winner alone takes 4(n − 1) messages or more before its last phase, and 2n in it.
        costs(Cost::between("7n − 4", "8n(⌈log n⌉ + 1) + n").remark("bounds, with n for announcing the leader; the paper gives only the upper one"))),
    row!(election::echo_extinction, |_| EchoExtinction::default();
        "Each initiator starts a wave; larger waves put out smaller ones, and one comes back.";
        costs(Cost::between("4m − n + 1", "2m(n + 1) − n + 1").remark("bounds"));
        shown_on("1-2,1-3,2-3,3-4")),
    row!(snapshot::chandy_lamport, ChandyLamport::new;
        "Record at the first marker and send markers; record each channel up to its marker.";
        costs(Cost::exactly("2m + t"))),
    row!(snapshot::lai_yang, LaiYang::new;
        "What is sent after the record is red; record before delivering anything red.";
        costs(Cost::exactly("2m + t"))),
    row!(termination::dijkstra_scholten, |_| DijkstraScholten::default();
        "Acknowledge every message, but the one that woke you only when idle and owed nothing.";
        costs(Cost::exactly("2t"))),
    row!(termination::safra, |_| Safra::default();
        "A token sums messages sent less received; a lap with no receipt and sum 0 decides.";
        costs(Cost::at_least("t + n"))),
    row!(stabilisation::dijkstra_ring, DijkstraRing::new;
        "Copy your predecessor's state; process 1 instead counts on when the two are equal.";
        parameter("K", "n");
        shown_on("ring:4")),
    row!(stabilisation::stabilising_bfs, StabilisingBfs::new;
        "Stay one further from the root than your parent, and take any neighbour that is nearer.";
        costs(Cost::at_least("2m"))),
    row!(mutex::suzuki_kasami_queue;
        "Suzuki and Kasami (1985): ask all; the token carries the queue of those that wait.";
        costs(Cost::either("0", "n").per_entry())),
    row!(reliable_broadcast::eager_broadcast;
        "Hadzilacos and Toueg (1994): relay each message to all on first receipt.";
        costs(Cost::exactly("bn(n − 1)"))),
    row!(reliable_broadcast::lazy_broadcast;
        "Cachin, Guerraoui and Rodrigues (2011): relay only what came from a process that has crashed.";
        costs(Cost::exactly("b(n − 1)"))),
    row!(reliable_broadcast::majority_broadcast;
        "Cachin, Guerraoui and Rodrigues (2011): relay to all, and deliver once a majority has.";
        costs(Cost::exactly("bn(n − 1)"))),
    row!(reliable_broadcast::causal_broadcast;
        "Birman, Schiper and Stephenson (1991), with relays: a vector says what must be delivered first.";
        costs(Cost::exactly("b(n − 1)²"))),
    row!(reliable_broadcast::sequencer_broadcast;
        "Kaashoek and others (1989): one process numbers every message.";
        costs(Cost::between("b(n − 1)", "bn"))),
    row!(reliable_broadcast::skeen_broadcast;
        "Skeen, in Birman and Joseph (1987): each offers a stamp, and the highest orders the message.";
        costs(Cost::exactly("3b(n − 1)"))),
    row!(consensus::flooding_consensus;
        "Cachin, Guerraoui and Rodrigues (2011): flood the values until a round shows no new crash.";
        costs(Cost::exactly("2n(n − 1)"))),
    row!(consensus::chandra_toueg;
        "Chandra and Toueg (1996): coordinators take turns to have a majority adopt a value.";
        costs(Cost::at_least("(n − 1)(n + 1)"));
        tried_with_faults_under("suspicions", "0")),
    row!(consensus::paxos;
        "Lamport (1998): a majority promises a ballot, then accepts the latest value that any of it has seen.";
        costs(Cost::between("5(n − 1)/2", "10(n − 1)").remark("bounds, for two ballots"))),
    row!(consensus::raft_election;
        "Ongaro and Ousterhout (2014): one vote each in a term, and a majority makes its leader.";
        costs(Cost::between("n − 1", "4n(n − 1)").remark("bounds, for two terms"))),
    row!(consensus::raft;
        "Ongaro and Ousterhout (2014): a leader with a log as recent as a majority's copies it to the others.";
        costs(Cost::at_least("n − 1"));
        tried_with_faults_under("senders", "1")),
    row!(commit::two_phase_commit;
        "Gray (1978): collect the votes, then tell the decision.";
        costs(Cost::exactly("3(n − 1)"))),
    row!(commit::three_phase_commit;
        "Skeen (1981): all learn that all voted yes before any commits, so a survivor can finish.";
        costs(Cost::either("3(n − 1)", "5(n − 1)"))),
    row!(register::abd;
        "Attiya, Bar-Noy and Dolev (1995), with many writers: ask a majority, then store at a majority.";
        costs(Cost::exactly("4o(n − 1)"));
        tried_with_faults_on("complete:2")),
    row!(election::bully;
        "Garcia-Molina (1982): challenge all higher processes, and win if none answers.";
        costs(Cost::exactly("n² − 1").remark("when all start at once"))),
    row!(tree::synchronous_bfs;
        "Flood in rounds; the first sender is the parent.";
        costs(Cost::exactly("2m − n + 1"))),
    row!(consensus::floodset;
        "Lynch (1996): tell everyone all known values for F + 1 rounds, then decide the least.";
        costs(Cost::exactly("2n(n − 1)").remark("for one crash"))),
    row!(symmetry::cole_vishkin;
        "Cole and Vishkin (1986): name a bit that differs from the predecessor's, until few colours are left.";
        costs(Cost::exactly("14m"))),
    row!(synchroniser::alpha_synchroniser;
        "Awerbuch (1985): begin the next pulse once every neighbour says that its messages have arrived.";
        costs(Cost::between("4m", "12m").remark("best and worst case, for two pulses"));
        shown_on("path:3");
        tried_with_faults_on("complete:2")),
    row!(stabilisation::dijkstra;
        "Dijkstra (1974): copy your predecessor's state; process 1 instead counts on when the two are equal.";
        shown_on("ring:4")),
    row!(stabilisation::stabilising_colouring;
        "If a neighbour has your colour, take the least colour that none has.";
        shown_on("1-2,1-3,2-3,3-4")),
    row!(stabilisation::stabilising_mis;
        "Ikeda, Kamei and Kakugawa (2002): join if no neighbour is in the set, and leave if a lower one is.";
        shown_on("grid:2x3")),
    row!(stabilisation::herman;
        "Herman (1990): each token stays or moves on a coin, and two that meet vanish.";
        shown_on("ring:5")),
    row!(election::itai_rodeh;
        "Itai and Rodeh (1990): all draw a number, and the largest that only one has drawn wins.";
        costs(Cost::at_least("n(n − 1)"));
        shown_on("ring:3")),
    row!(symmetry::luby;
        "Luby (1986): all draw a priority, and whoever beats all its neighbours joins the set.";
        costs(Cost::at_least("2m"));
        shown_on("ring:4")),
    row!(consensus::ben_or;
        "Ben-Or (1983): propose a value that a majority reports, and toss a coin if none is proposed.";
        costs(Cost::exactly("4n(n − 1)").remark("for two rounds"));
        tried_with_faults_on("complete:2")),
    row!(byzantine::bracha;
        "Bracha (1987): echo the sender's value, get ready on a quorum of echoes, and deliver when enough are ready.";
        costs(Cost::exactly("(n − 1)(2n + 1)"));
        tried_with_faults_on("complete:2")),
    row!(byzantine::phase_king;
        "Berman and Garay (1989): take the majority if it is overwhelming, and otherwise obey the phase's king.";
        costs(Cost::exactly("(⌊(n − 1)/4⌋ + 1)(n² − 1)"))),
    row!(byzantine::eig;
        "Pease, Shostak and Lamport (1980): relay who said what, then take majorities from the leaves of that tree up.";
        costs(Cost::either("n(n − 1)", "2n(n − 1)").remark("for no liar, and for one"))),
    row!(byzantine::tendermint;
        "Buchman (2016): two votes in each round, and whoever precommits a block stays locked on it.";
        costs(Cost::at_least("(n − 1)(2n + 1)"));
        tried_with_faults_on("complete:2")),
];
