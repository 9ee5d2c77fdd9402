<?php

declare(strict_types=1);

namespace McpLoupe;

use Mcp\Server\Subscription\PublishingEventDispatcher;
use Psr\EventDispatcher\ListenerProviderInterface;
use ReflectionClass;
use ReflectionMethod;
use Symfony\Component\EventDispatcher\Debug\TraceableEventDispatcher;
use Symfony\Component\EventDispatcher\EventDispatcher;
use Symfony\Component\EventDispatcher\ImmutableEventDispatcher;
use Throwable;

/** Finds the listeners that a PSR-14 dispatcher would call. */
final class Listeners
{
    /** The SDK makes a dispatcher of its own for a notification bus. That one does not count. */
    public static function hasDispatcher(?object $dispatcher): bool
    {
        if ($dispatcher instanceof PublishingEventDispatcher) {
            return Reflect::property($dispatcher, 'inner') !== null;
        }
        return $dispatcher !== null;
    }

    /** @return list<Listener> the listeners of all events, as far as they can be listed before a dispatch */
    public static function all(?object $dispatcher): array
    {
        $all = [];
        foreach (array_keys(Events::NAMES) as $class) {
            try {
                $blank = (new ReflectionClass($class))->newInstanceWithoutConstructor();
                array_push($all, ...self::of($dispatcher, $blank));
            } catch (Throwable) {
                // A provider may need a real event. Its listeners become known when they run.
                continue;
            }
        }
        return $all;
    }

    /** @return list<Listener> in the order of running, with unique names */
    public static function of(?object $dispatcher, object $event): array
    {
        $listeners = self::find($dispatcher, $event);
        $counts = [];
        foreach ($listeners as $listener) {
            $count = ($counts[$listener->name] ?? 0) + 1;
            $counts[$listener->name] = $count;
            if ($count > 1) {
                $listener->name .= "#$count";
            }
        }
        return $listeners;
    }

    /** @return list<Listener> */
    private static function find(?object $dispatcher, object $event): array
    {
        if ($dispatcher === null) {
            return [];
        }
        if ($dispatcher instanceof PublishingEventDispatcher) {
            return self::ofPublisher($dispatcher, $event);
        }
        if (self::inherits($dispatcher, EventDispatcher::class, 'dispatch', 'callListeners')) {
            return self::ofSymfony($dispatcher, $event);
        }
        foreach ([TraceableEventDispatcher::class, ImmutableEventDispatcher::class] as $wrapper) {
            if (self::inherits($dispatcher, $wrapper, 'dispatch')) {
                return self::find(Reflect::property($dispatcher, 'dispatcher'), $event);
            }
        }
        $provider = self::providerOf($dispatcher);
        if ($provider === null) {
            return [self::wholeDispatch($dispatcher, $event)];
        }
        $listeners = [];
        foreach ($provider->getListenersForEvent($event) as $callable) {
            $listeners[] = self::listener($event, $callable);
        }
        return $listeners;
    }

    /** A subclass that overrides how listeners are called must do that itself, or answers could change. */
    private static function inherits(object $dispatcher, string $class, string ...$methods): bool
    {
        if (!$dispatcher instanceof $class) {
            return false;
        }
        foreach ($methods as $method) {
            if ((new ReflectionMethod($dispatcher, $method))->class !== $class) {
                return false;
            }
        }
        return true;
    }

    /** @return list<Listener> */
    private static function ofSymfony(EventDispatcher $dispatcher, object $event): array
    {
        $listeners = [];
        foreach ($dispatcher->getListeners($event::class) as $callable) {
            $priority = (int) $dispatcher->getListenerPriority($event::class, $callable);
            $listeners[] = self::listener($event, $callable, $priority, [$event::class, $dispatcher]);
        }
        return $listeners;
    }

    /** @return list<Listener> */
    private static function ofPublisher(PublishingEventDispatcher $dispatcher, object $event): array
    {
        $own = Reflect::property($dispatcher, 'listeners');
        if (!is_array($own)) {
            return [self::wholeDispatch($dispatcher, $event)];
        }
        $listeners = self::find(Reflect::property($dispatcher, 'inner'), $event);
        if (isset($own[$event::class])) {
            array_unshift($listeners, self::listener($event, $own[$event::class]));
        }
        return $listeners;
    }

    /** PSR-14 has no way to ask for a dispatcher's provider. Most dispatchers are one, or hold exactly one. */
    private static function providerOf(object $dispatcher): ?ListenerProviderInterface
    {
        if ($dispatcher instanceof ListenerProviderInterface) {
            return $dispatcher;
        }
        $isProvider = static fn (mixed $value): bool => $value instanceof ListenerProviderInterface;
        $providers = array_values(array_filter(get_mangled_object_vars($dispatcher), $isProvider));
        return count($providers) === 1 ? $providers[0] : null;
    }

    /** @param mixed[] $arguments what the listener gets after the event */
    private static function listener(object $event, mixed $callable, int $priority = 0, array $arguments = []): Listener
    {
        $call = static function (object $event) use ($callable, $arguments): object {
            $callable($event, ...$arguments);
            return $event;
        };
        return new Listener((string) Events::name($event), $callable, $call, $priority);
    }

    private static function wholeDispatch(object $dispatcher, object $event): Listener
    {
        $call = static fn (object $event): object => $dispatcher->dispatch($event) ?? $event;
        return new Listener((string) Events::name($event), [$dispatcher, 'dispatch'], $call);
    }
}
