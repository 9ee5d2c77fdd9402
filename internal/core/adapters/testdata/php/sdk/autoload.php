<?php

// A small stand-in for mcp/sdk, which CI cannot install. It has the places that the adapter hooks, and drops the same
// events. Composer's loader and Symfony's dispatcher are real. MCPLOUPE_PHP_AUTOLOAD runs the tests on the real SDK.

require_once 'Symfony/Component/EventDispatcher/autoload.php';
require_once 'Composer/Autoload/ClassLoader.php';

(static function () {
    $loader = new Composer\Autoload\ClassLoader();
    foreach (glob(__DIR__ . '/[A-Z]*.php') as $file) {
        preg_match_all('/^namespace ([\w\\\\]+)|^(?:final |abstract )?class (\w+)/m', file_get_contents($file), $found, PREG_SET_ORDER);
        foreach ($found as $match) {
            if (isset($match[2])) {
                $loader->addClassMap(["$namespace\\$match[2]" => $file]);
            } else {
                $namespace = $match[1];
            }
        }
    }
    $loader->register(true);
})();
