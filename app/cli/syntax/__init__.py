"""The commands' arguments and help. Each imports its work late, so that --help is instant."""
