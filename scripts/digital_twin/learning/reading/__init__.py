"""Reading everything: whole conversations and documents, handed out in leased batches."""
