### Simulated runs.

