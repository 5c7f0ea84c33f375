"""Commands and their rendering. The logic lives in the packages below."""
