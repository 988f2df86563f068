### Diagrams and figures.

