### The reports of runs and checks.

