<?php

// Declares what attaches the adapter as soon as Composer's autoloader is registered.

if (PHP_VERSION_ID >= 80100) {
    require __DIR__ . '/Loader.php';
    require __DIR__ . '/composer.php';
}
