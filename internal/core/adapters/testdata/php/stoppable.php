<?php

// None of the SDK's events is stoppable yet, so this one takes the place of its RequestEvent.

namespace Mcp\Event;

final class RequestEvent implements \Psr\EventDispatcher\StoppableEventInterface
{
    public $stopped = false;

    public function __construct(private $request)
    {
    }

    public function getRequest()
    {
        return $this->request;
    }

    public function isPropagationStopped(): bool
    {
        return $this->stopped;
    }
}
