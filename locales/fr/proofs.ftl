### Proofs for every number of processes.

