### Runs on real machines.

