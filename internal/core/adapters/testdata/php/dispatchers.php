<?php

use Psr\EventDispatcher\EventDispatcherInterface;
use Psr\EventDispatcher\ListenerProviderInterface;
use Symfony\Component\EventDispatcher\EventDispatcher;

function withListeners($dispatcher, $listeners)
{
    foreach ($listeners as $event => $callables) {
        foreach ($callables as $index => $callable) {
            $dispatcher->addListener($event, $callable, 10 - $index);
        }
    }
    return $dispatcher;
}

final class SubclassDispatcher extends EventDispatcher
{
    public function dispatch(object $event, ?string $eventName = null): object
    {
        return parent::dispatch($event, $eventName);
    }
}

final class Provider implements ListenerProviderInterface
{
    public function __construct(private array $listeners)
    {
    }

    public function getListenersForEvent(object $event): iterable
    {
        yield from $this->listeners[$event::class] ?? [];
    }
}

final class ProviderDispatcher implements EventDispatcherInterface
{
    public function __construct(private Provider $provider)
    {
    }

    public function dispatch(object $event): object
    {
        foreach ($this->provider->getListenersForEvent($event) as $listener) {
            $listener($event);
        }
        return $event;
    }
}

final class OpaqueDispatcher implements EventDispatcherInterface
{
    public function __construct(private array $listeners)
    {
    }

    public function dispatch(object $event): object
    {
        return (new ProviderDispatcher(new Provider($this->listeners)))->dispatch($event);
    }
}
