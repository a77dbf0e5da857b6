"""The stand-alone scripts, which programs call."""
