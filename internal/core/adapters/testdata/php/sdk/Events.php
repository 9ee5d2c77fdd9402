<?php

namespace Mcp\Event;

final class ResponseEvent
{
    public function __construct(private $response)
    {
    }

    public function getResponse()
    {
        return $this->response;
    }

    public function setResponse($response)
    {
        $this->response = $response;
    }
}

final class ErrorEvent
{
    public function __construct(private $error)
    {
    }

    public function getError()
    {
        return $this->error;
    }

    public function setError($error)
    {
        $this->error = $error;
    }
}

final class NotificationEvent
{
    public function __construct(private $notification)
    {
    }

    public function getNotification()
    {
        return $this->notification;
    }
}

final class ToolListChangedEvent
{
}

final class PromptListChangedEvent
{
}

final class ResourceListChangedEvent
{
}

final class ResourceTemplateListChangedEvent
{
}
