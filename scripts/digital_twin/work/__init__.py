"""What the twin works with: skills, knowledge, outputs, tasks and approvals."""
