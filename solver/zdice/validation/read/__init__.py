"""From a file, in whatever form a simulator wrote it, to the evidence in it. Begin with `forms`."""
