### What a check covers and finds.

