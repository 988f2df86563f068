### The errors in a listing's names and declarations.

