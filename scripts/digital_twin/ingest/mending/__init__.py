"""Bring what earlier importers stored into line with what today's importers read."""
