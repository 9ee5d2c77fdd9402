<?php

declare(strict_types=1);

namespace Composer\Autoload;

use McpLoupe\Loader;

/**
 * Composer puts its autoloader ahead of all others. PHP resolves its call to this function, which is in its namespace,
 * so the adapter can move ahead again.
 */
function spl_autoload_register(?callable $callback = null, bool $throw = true, bool $prepend = false): bool
{
    $registered = \spl_autoload_register($callback, $throw, $prepend);
    Loader::register();
    return $registered;
}
