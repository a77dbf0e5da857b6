"""One module for each format, behind the protocol in `registry`. Importers yield entries, and never write."""
