//! The descriptor of the problems that are written in the listing language.

use super::{Declaration, Descriptor, Runs, Task};
use crate::model::Initiators;
use crate::model::workload::Demand;

/// All declared problems have this descriptor. What sets them apart is in their [`Declaration`].
pub(super) const DECLARED: Descriptor = Descriptor {
    initiators: Initiators::All,
    demand: Demand::Inputs,
    runs: Runs::Settle,
    outcomes: None,
    properties: |task| declaration(task).properties(),
    monitor: |task| declaration(&task).monitor(task.clone()),
    judge: |task| declaration(&task).judge(task.clone()),
    ..Descriptor::new::<super::free::Free>("declared", "déclaré")
};

fn declaration(task: &Task) -> &dyn Declaration {
    task.declaration.as_deref().expect("a declared problem comes with its declaration")
}
