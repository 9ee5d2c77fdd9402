<?php

declare(strict_types=1);

namespace Example;

use RuntimeException;

final class Tools
{
    /** Returns the message. */
    public function echo(string $message): string
    {
        return $message;
    }

    /** Always fails. */
    public function crash(): string
    {
        throw new RuntimeException('the ledger is locked');
    }
}
