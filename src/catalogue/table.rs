//! The catalogue: one row per algorithm.

use super::Algorithm;
use crate::algorithm::broadcast::*;
use crate::algorithm::election::*;
use crate::algorithm::mutex::*;
use crate::algorithm::tree::*;

/// The algorithm in this module, whose processes this factory makes, with the listing beside it.
macro_rules! row {
    ($family:ident::$module:ident, $factory:expr) => {
        Algorithm::new($module::spec(), $factory).with_twin(include_str!(concat!(
            "../algorithm/",
            stringify!($family),
            "/",
            stringify!($module),
            ".jeton"
        )))
    };
}

pub(super) fn all() -> Vec<Algorithm> {
    vec![
        row!(broadcast::flooding, |_| flooding::Flooding::default()),
        row!(broadcast::tree_broadcast, |_| tree_broadcast::TreeBroadcast),
        row!(broadcast::tree_broadcast_ack, |_| tree_broadcast_ack::TreeBroadcastAck::default()),
        row!(broadcast::ring_broadcast, |_| ring_broadcast::RingBroadcast),
        row!(broadcast::convergecast, |_| convergecast::Convergecast::default()),
        row!(tree::echo, |_| echo::Echo::default()),
        row!(tree::dfs_tree, dfs_tree::DfsTree::new),
        row!(tree::bfs_waves, |_| bfs_waves::BfsWaves::default()),
        row!(tree::bellman_ford, |_| bellman_ford::BellmanFord::default()),
        row!(mutex::central_mutex, |_| central_mutex::CentralMutex::default()),
        row!(mutex::lamport_mutex, lamport_mutex::LamportMutex::new),
        row!(mutex::ricart_agrawala, |_| ricart_agrawala::RicartAgrawala::default()),
        row!(mutex::carvalho_roucairol, carvalho_roucairol::CarvalhoRoucairol::new),
        row!(mutex::suzuki_kasami, suzuki_kasami::SuzukiKasami::new),
        row!(election::chang_roberts, |_| chang_roberts::ChangRoberts),
    ]
}
