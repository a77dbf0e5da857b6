"""Work that spans capabilities. Each operation is written once, and every interface calls it."""
