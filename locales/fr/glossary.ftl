### What an editor says of a word.

