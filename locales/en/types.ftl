### The types of a listing.

