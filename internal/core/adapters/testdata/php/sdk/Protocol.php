<?php

namespace Mcp\Server;

use Mcp\Event\ErrorEvent;
use Mcp\Event\NotificationEvent;
use Mcp\Event\RequestEvent;
use Mcp\Event\ResponseEvent;
use Mcp\Schema\JsonRpc\Error;
use Mcp\Schema\Notification\InitializedNotification;
use Mcp\Schema\Request\CallToolRequest;
use Mcp\Schema\Request\InitializeRequest;

class Protocol
{
    public function __construct(private readonly array $handlers, private readonly ?object $eventDispatcher)
    {
    }

    public function connect($transport): void
    {
        $transport->onMessage = $this->processInput(...);
    }

    public function processInput($transport, string $input, ?string $sessionId): void
    {
        $data = json_decode($input, true);
        try {
            match ($data['method']) {
                'initialize' => $this->handleRequest($transport, InitializeRequest::fromArray($data), null),
                'tools/call' => $this->handleRequest($transport, CallToolRequest::fromArray($data), null),
                'notifications/initialized' => $this->handleNotification(new InitializedNotification(), null),
                default => $this->sendResponse($transport, new Error($data['id'], -32600, 'Unknown method.')),
            };
        } catch (\Throwable) {
            $this->sendResponse($transport, new Error($data['id'], -32603, 'Internal server error.'));
        }
    }

    private function dispatchEvent(object $event): object
    {
        return $this->eventDispatcher?->dispatch($event) ?? $event;
    }

    private function handleRequest($transport, $request, $session): void
    {
        $request = $this->dispatchEvent(new RequestEvent($request, $session))->getRequest();
        $handler = $this->handlers[$request::getMethod()];
        $fiber = new \Fiber(static fn () => $handler->handle($request, $session));
        $fiber->start();
        if ($fiber->isSuspended()) {
            $transport->fiber = $fiber;
            return;
        }
        $result = $fiber->getReturn();
        try {
            $result = $result instanceof Error
                ? $this->dispatchEvent(new ErrorEvent($result))->getError()
                : $this->dispatchEvent(new ResponseEvent($result))->getResponse();
        } catch (\Throwable) {
            $error = new Error($request->getId(), -32603, 'Internal server error.');
            $result = $this->dispatchEvent(new ErrorEvent($error))->getError();
        }
        $this->sendResponse($transport, $result);
    }

    private function handleNotification($notification, $session): void
    {
        $notification = $this->dispatchEvent(new NotificationEvent($notification))->getNotification();
        $handler = $this->handlers[$notification::getMethod()];
        $handler->handle($notification, $session);
    }

    private function sendResponse($transport, $response): void
    {
        $transport->send(json_encode($response));
    }
}
