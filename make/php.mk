# The PHP adapter. Neither Debian nor conda-forge has a type checker for PHP, so it is only linted.
PHP_SOURCES := internal/core/adapters/php examples/tracing/php

.PHONY: lint-php test-deps-php
lint: lint-php
test-deps: test-deps-php

lint-php:
	@scripts/system-packages php=php-cli php-xml phpcs=php-codesniffer
	phpcs -q --standard=PSR12 --extensions=php --ignore=vendor $(PHP_SOURCES)
	phpcs -q --standard=Generic --sniffs=Generic.PHP.Syntax --extensions=php --ignore=vendor $(PHP_SOURCES)

# The tests' stand-in for the SDK uses Composer's class loader and Symfony's dispatcher.
test-deps-php:
	@scripts/system-packages php=php-cli composer php-symfony-event-dispatcher
