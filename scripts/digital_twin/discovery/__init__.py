"""Look for the owner's writing on this computer. Nothing here stores anything."""
