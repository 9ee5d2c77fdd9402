<?php

declare(strict_types=1);

namespace McpLoupe;

use ReflectionException;
use ReflectionFunction;
use ReflectionFunctionAbstract;
use ReflectionMethod;

/** Reads what the server's objects do not offer. */
final class Reflect
{
    /** Returns a property whatever its visibility, or null. */
    public static function property(object $object, string $name): mixed
    {
        foreach (get_mangled_object_vars($object) as $key => $value) {
            if ($key === $name || str_ends_with((string) $key, "\0$name")) {
                return $value;
            }
        }
        return null;
    }

    /** Accepts a callable, or the SDK's other forms of a handler: a class name, or a class name and a method. */
    public static function callable(mixed $callable): ?ReflectionFunctionAbstract
    {
        if (is_string($callable) && str_contains($callable, '::')) {
            $callable = explode('::', $callable, 2);
        }
        try {
            return match (true) {
                $callable instanceof \Closure => new ReflectionFunction($callable),
                is_string($callable) && function_exists($callable) => new ReflectionFunction($callable),
                is_array($callable) => new ReflectionMethod($callable[0], $callable[1]),
                default => new ReflectionMethod($callable, '__invoke'),
            };
        } catch (ReflectionException | \Error) {
            return null;
        }
    }

    /** Returns file:line, or '' if it is unknown. */
    public static function source(?ReflectionFunctionAbstract $function): string
    {
        if ($function === null || $function->getFileName() === false) {
            return '';
        }
        return $function->getFileName() . ':' . $function->getStartLine();
    }
}
