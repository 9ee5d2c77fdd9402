<?php

declare(strict_types=1);

namespace McpLoupe;

/** An autoloader for those of the SDK's classes that need hooks. */
final class Loader
{
    /** Puts this autoloader ahead of all others. */
    public static function register(): void
    {
        spl_autoload_unregister([self::class, 'load']);
        spl_autoload_register([self::class, 'load'], true, true);
        $tooLate = class_exists('Mcp\Server\Protocol', false) && !class_exists(Patch::class, false);
        if ($tooLate && self::loadAdapter()) {
            Tracer::get()->giveUp('mcp/sdk was loaded before the adapter. Load the adapter first.');
        }
    }

    public static function load(string $class): void
    {
        if (str_starts_with($class, 'Mcp\\') && self::loadAdapter() && Patch::appliesTo($class)) {
            self::loadWithHooks($class);
        }
    }

    /** Loads all of the adapter's classes at once, because the tracer deletes their folder when it stops. */
    private static function loadAdapter(): bool
    {
        if (!class_exists(Patch::class, false) && is_dir(__DIR__)) {
            foreach (preg_grep('/^[A-Z]\w+\.php$/', scandir(__DIR__)) as $file) {
                if (!class_exists('McpLoupe\\' . basename($file, '.php'), false)) {
                    require __DIR__ . "/$file";
                }
            }
        }
        return class_exists(Patch::class, false);
    }

    /** If this loads nothing, the server's own autoloader is next, and loads the class as it is. */
    private static function loadWithHooks(string $class): void
    {
        $file = self::findFile($class);
        if ($file === null) {
            Tracer::get()->giveUp("Could not find $class. The adapter needs Composer's autoloader.");
            return;
        }
        $source = Patch::apply($class, (string) file_get_contents($file));
        if ($source !== null) {
            SourceFilter::run($file, $source);
        } elseif ($class === 'Mcp\Server\Protocol') {
            Tracer::get()->giveUp('This version of mcp/sdk is not supported. The adapter needs 0.4 or later.');
        } else {
            Tracer::get()->reportProblem("This version of mcp/sdk is only partly supported: $class is not traced.");
        }
    }

    /** Asks Composer's ClassLoader, or a wrapper of it such as Symfony's DebugClassLoader. */
    private static function findFile(string $class): ?string
    {
        foreach (spl_autoload_functions() as $autoloader) {
            if (!is_array($autoloader) || !is_object($autoloader[0]) || !method_exists($autoloader[0], 'findFile')) {
                continue;
            }
            $file = $autoloader[0]->findFile($class);
            if (is_string($file) && is_file($file)) {
                return $file;
            }
        }
        return null;
    }
}
