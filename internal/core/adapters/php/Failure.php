<?php

declare(strict_types=1);

namespace McpLoupe;

use Throwable;

/** Describes an exception for the tracer. */
final class Failure
{
    /** @return array{error?: string, stack?: string} */
    public static function members(?Throwable $exception): array
    {
        if ($exception === null) {
            return [];
        }
        $lines = self::frames($exception);
        for ($cause = $exception->getPrevious(); $cause !== null; $cause = $cause->getPrevious()) {
            $lines[] = 'Caused by ' . self::summary($cause);
            array_push($lines, ...self::frames($cause));
        }
        return ['error' => self::summary($exception), 'stack' => implode("\n", $lines)];
    }

    private static function summary(Throwable $exception): string
    {
        return get_debug_type($exception) . ': ' . $exception->getMessage();
    }

    /**
     * Leaves out arguments, which may be secret, and the adapter's own frames.
     *
     * @return list<string> each function with the place that it had reached, innermost first
     */
    private static function frames(Throwable $exception): array
    {
        $lines = [];
        $file = $exception->getFile();
        $line = $exception->getLine();
        $callee = '';
        foreach ([...$exception->getTrace(), ['function' => '{main}']] as $frame) {
            $class = explode("\0", $frame['class'] ?? '')[0];
            $function = $class . ($frame['type'] ?? '') . preg_replace('/Untraced$/', '', $frame['function']);
            $isWrapper = $callee === Hooks::class . '::' . $frame['function'];
            if ($file !== '' && dirname($file) !== __DIR__ && !$isWrapper) {
                $lines[] = "$function at $file:$line";
            }
            $callee = $function;
            $file = $frame['file'] ?? '';
            $line = $frame['line'] ?? 0;
        }
        return $lines;
    }
}
