.PHONY: test

test:
	sh tests/all.sh
