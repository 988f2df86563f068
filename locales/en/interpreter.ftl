### The errors of a listing while it runs.

