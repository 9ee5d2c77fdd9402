<?php

declare(strict_types=1);

namespace McpLoupe;

/** Thrown in a listener's place when the user fails a paused message. */
final class FailedAtBreakpoint extends \RuntimeException
{
}
