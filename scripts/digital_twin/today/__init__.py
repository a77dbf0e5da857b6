"""What is open on a day: who waits for whom, promises, events and due tasks."""
