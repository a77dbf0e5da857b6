"""Take a twin elsewhere: as linked data, a profile to read, a prompt, or a dump that another home can load."""
