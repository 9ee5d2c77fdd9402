<?php

declare(strict_types=1);

namespace McpLoupe;

use Closure;
use Throwable;

/** Times one run of a handler, and reports its source and its exception. */
final class HandlerRun
{
    /** @var FiberLocal<self>|null */
    private static ?FiberLocal $current = null;

    private string $source = '';
    private ?Throwable $exception = null;

    public static function trace(Flow $flow, ?object $handler, Closure $body): mixed
    {
        $run = new self();
        $run->setSource([$handler, 'handle']);
        self::$current ??= new FiberLocal();
        // If the handler hangs, what came before it still shows.
        Tracer::get()->flush();
        $start = hrtime(true);
        try {
            return self::$current->with($run, $body);
        } catch (Throwable $exception) {
            $run->setException($exception);
            throw $exception;
        } finally {
            $members = ['durationNs' => hrtime(true) - $start, 'source' => $run->source];
            $flow->send('handler', $members + Failure::members($run->exception));
        }
    }

    public static function current(): ?self
    {
        return self::$current?->get();
    }

    public function setSource(mixed $callable): void
    {
        $this->source = Reflect::source(Reflect::callable($callable));
    }

    public function setException(Throwable $exception): void
    {
        $this->exception = $exception;
    }
}
