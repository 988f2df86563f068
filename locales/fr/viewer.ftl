### The viewer and the playground.

