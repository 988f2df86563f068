### Networks and their files.

