### The programs of `--exec`.

