<?php

namespace Http\Discovery;

final class Psr17Factory
{
    public function createServerRequestFromGlobals()
    {
        return file_get_contents('php://input');
    }
}

namespace Mcp\Server\Transport;

abstract class BaseTransport
{
    public $onMessage;
    public $fiber;

    protected function receive($input, $sessionId)
    {
        ($this->onMessage)($this, $input, $sessionId);
        if ($this->fiber !== null) {
            $this->fiber->resume();
            $this->send(json_encode($this->fiber->getReturn()));
            $this->fiber = null;
        }
    }
}

final class StdioTransport extends BaseTransport
{
    public function listen()
    {
        while ($line = fgets(STDIN)) {
            $this->receive($line, 'not-on-the-wire');
        }
        return 0;
    }

    public function send($json)
    {
        echo $json, "\n";
    }
}

/** It is its own HTTP response. */
final class StreamableHttpTransport extends BaseTransport
{
    private $body = '';
    private $headers = ['Content-Type' => ['application/json']];

    public function __construct(private readonly string $input)
    {
    }

    public function listen($stateless)
    {
        if ($this->input === '') {
            return $this;
        }
        if (($_SERVER['HTTP_MCP_PROTOCOL_VERSION'] ?? '') === '2026-07-28') {
            $result = $stateless->handle($this->input);
            $this->send($result->isStream() ? json_encode([...($result->frames)()][0]) : $result->toJson());
            return $this;
        }
        $this->headers['Mcp-Session-Id'] = ['the-session'];
        $this->receive($this->input, $_SERVER['HTTP_MCP_SESSION_ID'] ?? null);
        return $this;
    }

    public function send($json)
    {
        $this->body = $json;
    }

    public function getStatusCode()
    {
        if ($this->input === '') {
            return 405;
        }
        return $this->body === '' ? 202 : 200;
    }

    public function getHeaders()
    {
        return $this->headers;
    }

    public function getBody()
    {
        return $this->body;
    }
}
