<?php

declare(strict_types=1);

namespace McpLoupe;

use Mcp\Server\Stateless\StatelessResult;
use Throwable;

/** Converts between JSON and the SDK's values. A message that cannot be encoded is null, and the SDK deals with it. */
final class Json
{
    private const FLAGS = JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_INVALID_UTF8_SUBSTITUTE;

    public static function encode(mixed $value): ?string
    {
        try {
            return $value === null ? null : json_encode($value, self::FLAGS | JSON_THROW_ON_ERROR);
        } catch (Throwable) {
            return null;
        }
    }

    public static function ofResult(StatelessResult $result): ?string
    {
        try {
            return $result->isEmpty() ? null : $result->toJson();
        } catch (Throwable) {
            return null;
        }
    }

    /** Turns decoded objects into the arrays that the SDK's fromArray methods take. */
    public static function toArrays(mixed $value, bool $keepEmptyObjects): mixed
    {
        if (!is_object($value) && !is_array($value)) {
            return $value;
        }
        $members = (array) $value;
        if ($members === [] && $keepEmptyObjects) {
            return $value;
        }
        return array_map(static fn (mixed $member): mixed => self::toArrays($member, $keepEmptyObjects), $members);
    }
}
