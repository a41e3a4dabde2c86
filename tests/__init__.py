import benchmarks  # noqa: F401  (sets the libraries' threads before they load)
