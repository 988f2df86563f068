### The catalogue's algorithms, and what an algorithm assumes and costs.

