<?php

// As opcache.preload, this reaches a router script of php -S, for which PHP 8.2 ignores auto_prepend_file.

require __DIR__ . '/preload.php';
require __DIR__ . '/UserSettings.php';

// Our setting replaced the user's own.
if (McpLoupe\UserSettings::replacedFile('opcache.preload', __FILE__) !== '') {
    require McpLoupe\UserSettings::replacedFile('opcache.preload', __FILE__);
}
