"""The owner's rules: where each holds, which conflict, and the corrections that could become one."""
