<?php

// The entry file of the PHP adapter, which PHP runs first as auto_prepend_file. A script may also require it.
// Every PHP process runs this file, so it must parse on versions that are too old for the SDK.

if (PHP_VERSION_ID >= 80100 && getenv('MCPLOUPE_TRACE')) {
    if (!class_exists(McpLoupe\Loader::class, false)) {
        require __DIR__ . '/preload.php';
    }
    McpLoupe\Loader::register();
}

// Our setting replaced the user's own. Their file runs here, so that its variables are global as usual.
if (!class_exists(McpLoupe\UserSettings::class, false)) {
    require __DIR__ . '/UserSettings.php';
}
if (McpLoupe\UserSettings::replacedFile('auto_prepend_file', __FILE__) !== '') {
    require_once McpLoupe\UserSettings::replacedFile('auto_prepend_file', __FILE__);
}
