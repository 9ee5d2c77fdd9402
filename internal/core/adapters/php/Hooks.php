<?php

declare(strict_types=1);

namespace McpLoupe;

use Closure;
use Fiber;
use Mcp\Schema\JsonRpc\Error;
use Mcp\Server\Stateless\StatelessResult;
use Mcp\Server\Transport\StdioTransport;
use ReflectionMethod;
use Throwable;

/** What the patched SDK calls. A hook that wraps a method gets its object, the original method and its arguments. */
final class Hooks
{
    private static bool $servesHandshake = false;

    /** @param mixed[] $arguments */
    public static function connect(object $protocol, Closure $original, array $arguments): void
    {
        self::$servesHandshake = true;
        $dispatcher = Reflect::property($protocol, 'eventDispatcher');
        $tracer = Tracer::get();
        $tracer->addListeners(Listeners::all($dispatcher));
        if (!Listeners::hasDispatcher($dispatcher)) {
            $tracer->reportProblem(
                'This server has no event dispatcher, so only its handlers are traced. '
                . 'To add listeners, pass a dispatcher to Builder::setEventDispatcher.',
            );
        }
        $tracer->flush();
        $original(...$arguments);
    }

    /** @param mixed[] $arguments */
    public static function processInput(object $protocol, Closure $original, array $arguments): void
    {
        [$transport, $json, $sessionId] = $arguments;
        $session = $transport instanceof StdioTransport ? '' : (string) $sessionId;
        $input = Input::begin($json, $session);
        try {
            $input->run(fn () => $original(...$arguments));
        } finally {
            $input->end();
        }
    }

    /** @param mixed[] $arguments */
    public static function handleRequest(object $protocol, Closure $original, array $arguments): void
    {
        [$transport, $request, $session] = $arguments;
        $flow = Input::current()?->select($request);
        try {
            $original(...$arguments);
        } catch (FailedAtBreakpoint) {
            // Up to 0.7.1 nothing catches a listener's exception, and the server would exit. Later versions do this.
            $error = new Error($request->getId(), -32603, 'Internal server error.');
            (new ReflectionMethod($protocol, 'sendResponse'))->invoke($protocol, $transport, $error, $session);
        }
        // The SDK returns with no response if the handler is suspended. The transport sends its result later.
        if ($flow !== null && !$flow->ended) {
            $flow->suspended = true;
            Notes::suspended($flow);
        }
    }

    /** @param mixed[] $arguments */
    public static function handleNotification(object $protocol, Closure $original, array $arguments): void
    {
        Input::current()?->select($arguments[0]);
        try {
            $original(...$arguments);
        } catch (FailedAtBreakpoint) {
            return; // the notification is dropped, and the server lives
        }
    }

    /** @param mixed[] $arguments */
    public static function sendResponse(object $protocol, Closure $original, array $arguments): void
    {
        Input::current()?->respond($arguments[1]);
        $original(...$arguments);
    }

    /**
     * Wraps StatelessProtocol::handle, which serves 2026-07-28.
     *
     * @param mixed[] $arguments
     */
    public static function handle(object $protocol, Closure $original, array $arguments): StatelessResult
    {
        if (!self::$servesHandshake) {
            Tracer::get()->reportProblem(
                'This server speaks only 2026-07-28, on which the PHP SDK dispatches no protocol events, '
                . 'so only its handlers are traced.',
            );
        }
        $input = Input::begin($arguments[0], '');
        $flow = $input->selectFirst();
        $result = $input->run(fn () => $original(...$arguments));
        if ($flow === null) {
            return $result;
        }
        Notes::stateless($flow);
        if ($result->isStream()) {
            Tracer::get()->flush();
            return StatelessResult::stream(fn () => self::endAtResponse($flow, ($result->frames)()));
        }
        $input->endWith(Json::ofResult($result));
        return $result;
    }

    /** @param iterable<mixed> $frames */
    private static function endAtResponse(Flow $flow, iterable $frames): \Generator
    {
        foreach ($frames as $key => $frame) {
            if (is_array($frame) && !isset($frame['method'])) {
                $flow->end(Json::encode($frame));
            }
            yield $key => $frame;
        }
        $flow->end();
    }

    public static function dispatch(?object $dispatcher, object $event): ?object
    {
        return $dispatcher === null ? null : Dispatch::run($dispatcher, $event);
    }

    /** Creates the fiber in which a request's handler runs. */
    public static function handlerFiber(?object $handler, callable $body): Fiber
    {
        $flow = Input::current()?->flow;
        if ($flow === null) {
            return new Fiber($body);
        }
        return new Fiber(static function (mixed ...$arguments) use ($flow, $handler, $body): mixed {
            $response = null;
            try {
                $response = HandlerRun::trace($flow, $handler, static fn () => $body(...$arguments));
                return $response;
            } finally {
                if ($flow->suspended) {
                    $flow->end(Json::encode($response));
                }
            }
        });
    }

    public static function notificationHandler(object $handler, mixed ...$arguments): mixed
    {
        $flow = Input::current()?->flow;
        $body = static fn () => $handler->handle(...$arguments);
        return $flow === null ? $body() : HandlerRun::trace($flow, $handler, $body);
    }

    /** Runs the user's tool, prompt or resource. The SDK catches its exception, so this is the only place to see it. */
    public static function element(object $referenceHandler, object $reference, mixed ...$arguments): mixed
    {
        $run = HandlerRun::current();
        $run?->setSource($reference->handler);
        try {
            return $referenceHandler->handle($reference, ...$arguments);
        } catch (Throwable $exception) {
            $run?->setException($exception);
            throw $exception;
        }
    }
}
