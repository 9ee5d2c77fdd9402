<?php

declare(strict_types=1);

namespace McpLoupe;

use Closure;

/** One line or HTTP body from the client, with a flow for each request and notification in it. */
final class Input
{
    /** @var FiberLocal<self>|null */
    private static ?FiberLocal $current = null;

    /** The flow that the SDK is handling. */
    public ?Flow $flow = null;

    /** @var list<Flow> */
    private array $flows = [];

    /** @var array<int, \stdClass> The messages that the SDK has not yet handled, by their index in flows. */
    private array $waiting = [];

    public static function begin(string $json, string $session): self
    {
        $input = new self();
        if (!Tracer::get()->isConnected()) {
            return $input;
        }
        $decoded = json_decode($json);
        foreach (is_array($decoded) ? $decoded : [$decoded] as $message) {
            if (is_string($message->method ?? null)) {
                $input->flows[] = Flow::begin(Json::encode($message), $session);
                $input->waiting[] = $message;
            }
        }
        return $input;
    }

    public static function current(): ?self
    {
        return self::$current?->get();
    }

    public function run(Closure $body): mixed
    {
        self::$current ??= new FiberLocal();
        return self::$current->with($this, $body);
    }

    /** Finds the flow of the SDK's request or notification, and makes it the one being handled. */
    public function select(object $typed): ?Flow
    {
        $id = method_exists($typed, 'getId') ? $typed->getId() : null;
        foreach ($this->waiting as $index => $message) {
            if (($message->id ?? null) === $id && $message->method === $typed::getMethod()) {
                return $this->take($index);
            }
        }
        $this->flow = null;
        return null;
    }

    public function selectFirst(): ?Flow
    {
        return $this->waiting === [] ? null : $this->take(0);
    }

    /** Ends the flow that this response answers. */
    public function respond(object $response): void
    {
        $handling = $this->flow !== null && $this->flow->isRequest && !$this->flow->suspended && !$this->flow->ended;
        if (!$handling) {
            $this->selectRefused($response->getId());
        }
        $this->flow?->end(Json::encode($response));
    }

    public function endWith(?string $response): void
    {
        $this->flow?->end($response);
        $this->end();
    }

    /** Ends every flow, except those whose handler is suspended. */
    public function end(): void
    {
        foreach ($this->flows as $flow) {
            if (!$flow->suspended) {
                $flow->end();
            }
        }
        Tracer::get()->flush();
    }

    /** The SDK refuses some messages before it handles them, often with an error that has no id. */
    private function selectRefused(string|int|null $id): void
    {
        $this->flow = null;
        foreach ($this->waiting as $index => $message) {
            if ($id === null || $id === '' || ($message->id ?? null) === $id) {
                $flow = $this->take($index);
                // Clients probe with this method when they connect, and expect a refusal.
                if ($message->method !== 'server/discover') {
                    Notes::refused($flow);
                }
                return;
            }
        }
    }

    private function take(int $index): Flow
    {
        $this->flow = $this->flows[$index];
        $this->flow->isRequest = isset($this->waiting[$index]->id);
        unset($this->waiting[$index]);
        return $this->flow;
    }
}
