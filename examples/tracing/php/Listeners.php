<?php

declare(strict_types=1);

namespace Example;

use Mcp\Event\RequestEvent;
use Mcp\Schema\Request\CallToolRequest;
use RuntimeException;

final class Listeners
{
    public function shout(RequestEvent $event): void
    {
        $message = self::echoMessage($event);
        if ($message === null) {
            return;
        }
        $request = $event->getRequest();
        $loud = new CallToolRequest('echo', ['message' => strtoupper($message)]);
        $event->setRequest($loud->withId($request->getId())->withMeta($request->getMeta()));
    }

    public function slow(RequestEvent $event): void
    {
        if (self::echoMessage($event) !== null) {
            usleep(50_000);
        }
    }

    public function guard(RequestEvent $event): void
    {
        if (self::echoMessage($event) === 'BOOM') {
            throw new RuntimeException('forbidden word');
        }
    }

    /** Returns the message of a call to echo, or null for any other request. */
    private static function echoMessage(RequestEvent $event): ?string
    {
        $request = $event->getRequest();
        if (!$request instanceof CallToolRequest || $request->name !== 'echo') {
            return null;
        }
        $message = $request->arguments['message'] ?? null;
        return is_string($message) ? $message : null;
    }
}
