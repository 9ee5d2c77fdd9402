<?php

declare(strict_types=1);

namespace McpLoupe;

use Closure;
use Fiber;

/**
 * A variable with one value for each fiber, since requests interleave when a handler is suspended.
 *
 * @template T of object
 */
final class FiberLocal
{
    /** @var array<int, T> */
    private array $values = [];

    /** @return T|null */
    public function get(): ?object
    {
        return $this->values[self::key()] ?? null;
    }

    /** @param T $value */
    public function with(object $value, Closure $body): mixed
    {
        $key = self::key();
        $outer = $this->get();
        $this->values[$key] = $value;
        try {
            return $body();
        } finally {
            unset($this->values[$key]);
            if ($outer !== null) {
                $this->values[$key] = $outer;
            }
        }
    }

    private static function key(): int
    {
        $fiber = Fiber::getCurrent();
        return $fiber === null ? 0 : spl_object_id($fiber);
    }
}
