### Sweeps.

