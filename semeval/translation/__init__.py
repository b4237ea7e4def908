"""From the terms of one language to weighted terms of the pivot language."""
