"""Trees, drafts of sentences, and the files that hold them. Nothing here needs DyNet."""
