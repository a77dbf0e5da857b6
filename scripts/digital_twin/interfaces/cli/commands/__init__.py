"""One module for each `twin` command, imported only when it is run."""
