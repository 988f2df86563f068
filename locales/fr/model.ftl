### Steps, faults, limits and scenarios.

