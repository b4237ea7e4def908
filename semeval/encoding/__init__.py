"""From weighted terms of the pivot language to vectors."""
