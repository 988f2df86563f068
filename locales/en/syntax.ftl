### The errors in a listing's syntax.

