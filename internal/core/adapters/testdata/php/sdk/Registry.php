<?php

namespace Mcp\Capability;

use Mcp\Event\ToolListChangedEvent;

final class Registry
{
    public array $tools = [];

    public function __construct(private readonly ?object $eventDispatcher = null)
    {
    }

    public function unregisterTool($name)
    {
        unset($this->tools[$name]);
        $this->eventDispatcher?->dispatch(new ToolListChangedEvent());
    }
}
