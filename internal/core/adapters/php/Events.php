<?php

declare(strict_types=1);

namespace McpLoupe;

use InvalidArgumentException;
use Mcp\Event;
use Mcp\Schema\JsonRpc\Error;
use Mcp\Schema\JsonRpc\Response;
use Throwable;

/** The SDK's events, and the message that each carries. */
final class Events
{
    public const NAMES = [
        Event\RequestEvent::class => 'request',
        Event\ResponseEvent::class => 'response',
        Event\ErrorEvent::class => 'error',
        Event\NotificationEvent::class => 'notification',
        Event\ToolListChangedEvent::class => 'tools-changed',
        Event\ResourceListChangedEvent::class => 'resources-changed',
        Event\ResourceTemplateListChangedEvent::class => 'templates-changed',
        Event\PromptListChangedEvent::class => 'prompts-changed',
    ];

    public static function name(object $event): ?string
    {
        return self::NAMES[$event::class] ?? null;
    }

    public static function isListChange(object $event): bool
    {
        return str_ends_with((string) self::name($event), '-changed');
    }

    /** Returns the event's message as JSON. */
    public static function message(object $event): ?string
    {
        return Json::encode(match (self::name($event)) {
            'request' => $event->getRequest(),
            'response' => $event->getResponse(),
            'error' => $event->getError(),
            'notification' => $event->getNotification(),
            default => null,
        });
    }

    /** Turns an edit into the SDK's types, and gives it to the event. Throws if the SDK refuses it. */
    public static function replace(object $event, object $edited): void
    {
        $data = Json::toArrays($edited, keepEmptyObjects: false);
        match (self::name($event)) {
            'request' => $event->setRequest(self::sameMethod($event->getRequest(), $data)),
            'response' => $event->setResponse(self::response($event->getResponse(), $data, $edited)),
            'error' => $event->setError(Error::fromArray($data)),
            'notification' => $event->setNotification(self::sameMethod($event->getNotification(), $data)),
            default => throw new InvalidArgumentException('This event has no message to edit.'),
        };
    }

    /** @param array<string, mixed> $data */
    private static function sameMethod(object $original, array $data): object
    {
        if (($data['method'] ?? null) !== $original::getMethod()) {
            throw new InvalidArgumentException('The method cannot be changed.');
        }
        return $original::fromArray($data);
    }

    /**
     * Keeps the class of the result, which later listeners rely on.
     *
     * @param array<string, mixed> $data
     */
    private static function response(Response $original, array $data, object $edited): Response
    {
        $plain = Response::fromArray($data);
        if (!is_object($original->result) || !method_exists($original->result, 'fromArray')) {
            return new Response($plain->id, is_array($original->result) ? (array) $edited->result : $edited->result);
        }
        // An empty object must not become [] on the wire, but the SDK accepts only an array in some places.
        try {
            $result = $original->result::fromArray((array) Json::toArrays($edited->result, keepEmptyObjects: true));
        } catch (Throwable) {
            $result = $original->result::fromArray($plain->result);
        }
        return new Response($plain->id, $result);
    }
}
