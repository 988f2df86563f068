//! The catalogue: one row per algorithm.

use super::Algorithm;
use crate::algorithm::broadcast::*;
use crate::algorithm::election::*;
use crate::algorithm::mutex::*;
use crate::algorithm::tree::*;

pub(super) fn all() -> Vec<Algorithm> {
    vec![
        Algorithm::new(flooding::spec(), |_| flooding::Flooding::default()),
        Algorithm::new(tree_broadcast::spec(), |_| tree_broadcast::TreeBroadcast),
        Algorithm::new(tree_broadcast_ack::spec(), |_| {
            tree_broadcast_ack::TreeBroadcastAck::default()
        }),
        Algorithm::new(ring_broadcast::spec(), |_| ring_broadcast::RingBroadcast),
        Algorithm::new(convergecast::spec(), |_| convergecast::Convergecast::default()),
        Algorithm::new(echo::spec(), |_| echo::Echo::default()),
        Algorithm::new(dfs_tree::spec(), dfs_tree::DfsTree::new),
        Algorithm::new(bfs_waves::spec(), |_| bfs_waves::BfsWaves::default()),
        Algorithm::new(bellman_ford::spec(), |_| bellman_ford::BellmanFord::default()),
        Algorithm::new(central_mutex::spec(), |_| central_mutex::CentralMutex::default()),
        Algorithm::new(lamport_mutex::spec(), lamport_mutex::LamportMutex::new),
        Algorithm::new(ricart_agrawala::spec(), |_| ricart_agrawala::RicartAgrawala::default()),
        Algorithm::new(carvalho_roucairol::spec(), carvalho_roucairol::CarvalhoRoucairol::new),
        Algorithm::new(suzuki_kasami::spec(), suzuki_kasami::SuzukiKasami::new),
        Algorithm::new(chang_roberts::spec(), |_| chang_roberts::ChangRoberts),
    ]
}
