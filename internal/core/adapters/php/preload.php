<?php

// Declares what attaches the adapter as soon as Composer's autoloader is registered.
// As opcache.preload, this reaches a router script of php -S, for which PHP 8.2 ignores auto_prepend_file.

if (PHP_VERSION_ID >= 80100) {
    require __DIR__ . '/Loader.php';
    require __DIR__ . '/composer.php';
}
