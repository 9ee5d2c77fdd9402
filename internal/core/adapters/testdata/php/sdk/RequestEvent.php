<?php

namespace Mcp\Event;

final class RequestEvent
{
    public function __construct(private $request)
    {
    }

    public function getRequest()
    {
        return $this->request;
    }

    public function setRequest($request)
    {
        $this->request = $request;
    }
}
