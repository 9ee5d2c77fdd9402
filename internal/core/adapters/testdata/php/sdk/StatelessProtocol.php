<?php

namespace Mcp\Server\Stateless;

use Mcp\Schema\JsonRpc\Error;
use Mcp\Schema\JsonRpc\Response;
use Mcp\Schema\Request\CallToolRequest;

final class StatelessProtocol
{
    public function __construct(private readonly array $handlers)
    {
    }

    public function handle(string $body, array $headers = []): StatelessResult
    {
        $data = json_decode($body, true);
        if ($data['method'] === 'server/discover') {
            $result = ['supportedVersions' => ['2026-07-28'], 'capabilities' => ['tools' => new \stdClass()]];
            return new StatelessResult(new Response($data['id'], $result + ['resultType' => 'complete']));
        }
        if ($data['method'] !== 'tools/call') {
            return new StatelessResult(new Error($data['id'], -32601, 'No handler found.'));
        }
        $handler = $this->handlers['tools/call'];
        $fiber = new \Fiber(static fn () => $handler->handle(CallToolRequest::fromArray($data), null));
        $fiber->start();
        if (!$fiber->isSuspended()) {
            return new StatelessResult($fiber->getReturn());
        }
        return StatelessResult::stream(static function () use ($fiber) {
            $fiber->resume();
            yield $fiber->getReturn()->jsonSerialize();
        });
    }
}

final class StatelessResult
{
    public function __construct(private readonly ?object $message, public readonly ?\Closure $frames = null)
    {
    }

    public static function stream($frames)
    {
        return new self(null, $frames);
    }

    public function isStream()
    {
        return $this->frames !== null;
    }

    public function isEmpty()
    {
        return false;
    }

    public function toJson()
    {
        return json_encode($this->message);
    }
}
