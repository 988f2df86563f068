### Logs, typed diagrams and happened-before.

