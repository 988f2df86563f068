### Recorded histories.

