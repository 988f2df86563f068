### Schedules and traces.

