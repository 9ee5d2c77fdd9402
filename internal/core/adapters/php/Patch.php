<?php

declare(strict_types=1);

namespace McpLoupe;

/**
 * Adds calls of Hooks to the SDK's source, in memory. The SDK's classes are final, or built where we cannot reach.
 * No patch adds a line, so stacks keep their line numbers.
 */
final class Patch
{
    private const DISPATCH = [
        '$this->eventDispatcher?->dispatch(' => '\McpLoupe\Hooks::dispatch($this->eventDispatcher, ',
    ];
    private const FIBER = [
        'new \Fiber(' => '\McpLoupe\Hooks::handlerFiber($handler ?? null, ',
    ];
    private const NOTIFICATION = [
        '$handler->handle($notification, ' => '\McpLoupe\Hooks::notificationHandler($handler, $notification, ',
    ];
    private const ELEMENT = [
        '$this->referenceHandler->handle(' => '\McpLoupe\Hooks::element($this->referenceHandler, ',
    ];

    /** For each class, the calls to replace. */
    private const CALLS = [
        'Mcp\Server\Protocol' => self::DISPATCH + self::FIBER + self::NOTIFICATION,
        'Mcp\Server\Stateless\StatelessProtocol' => self::FIBER,
        'Mcp\Capability\Registry' => self::DISPATCH,
        'Mcp\Server\Handler\Request\CallToolHandler' => self::ELEMENT,
        'Mcp\Server\Handler\Request\GetPromptHandler' => self::ELEMENT,
        'Mcp\Server\Handler\Request\ReadResourceHandler' => self::ELEMENT,
    ];

    /** For each class, the methods to wrap. Each has a hook of the same name. */
    private const METHODS = [
        'Mcp\Server\Protocol' => ['connect', 'processInput', 'handleRequest', 'handleNotification', 'sendResponse'],
        'Mcp\Server\Stateless\StatelessProtocol' => ['handle'],
    ];

    public static function appliesTo(string $class): bool
    {
        return isset(self::CALLS[$class]);
    }

    /** Returns null if the source lacks a place that needs a hook. */
    public static function apply(string $class, string $source): ?string
    {
        foreach (self::CALLS[$class] as $call => $hook) {
            if (!str_contains($source, $call)) {
                return null;
            }
            $source = str_replace($call, $hook, $source);
        }
        foreach (self::METHODS[$class] ?? [] as $method) {
            $declaration = "/(public|private) function ($method)(\([^{\/#]*\): ([\w\\\\]+))(?=\s*\{)/";
            $source = (string) preg_replace_callback($declaration, self::wrap(...), $source, -1, $count);
            if ($count !== 1) {
                return null;
            }
        }
        return $source;
    }

    /**
     * Renames a method, and declares another in its place that passes it to the hook.
     *
     * @param string[] $match
     */
    private static function wrap(array $match): string
    {
        [$declaration, , $method, $signature, $returnType] = $match;
        $oneLine = preg_replace('/\s+/', ' ', $declaration);
        $return = $returnType === 'void' ? '' : 'return';
        $call = "\McpLoupe\Hooks::$method(\$this, \$this->{$method}Untraced(...), func_get_args())";
        return "$oneLine { $return $call; } private function {$method}Untraced$signature";
    }
}
