<?php

namespace Mcp\Schema\JsonRpc;

class Request implements \JsonSerializable
{
    protected $id;
    protected $meta;
    protected $params;

    public static function fromArray($data)
    {
        $request = static::fromParams($data['params'] ?? null);
        return $request->withId($data['id'])->withMeta($data['params']['_meta'] ?? null);
    }

    protected static function fromParams($params)
    {
        $request = new static();
        $request->params = $params;
        return $request;
    }

    public function getId()
    {
        return $this->id;
    }

    public function getMeta()
    {
        return $this->meta;
    }

    public function withId($id)
    {
        $clone = clone $this;
        $clone->id = $id;
        return $clone;
    }

    public function withMeta($meta)
    {
        $clone = clone $this;
        $clone->meta = $meta;
        return $clone;
    }

    public function jsonSerialize(): array
    {
        $params = ($this->params ?? []) + array_filter(['_meta' => $this->meta]);
        return ['jsonrpc' => '2.0', 'id' => $this->id, 'method' => static::getMethod(), 'params' => (object) $params];
    }
}

class Response implements \JsonSerializable
{
    public function __construct(public readonly mixed $id, public readonly mixed $result)
    {
    }

    public static function fromArray($data)
    {
        return new self($data['id'], $data['result']);
    }

    public function getId()
    {
        return $this->id;
    }

    public function jsonSerialize(): array
    {
        return ['jsonrpc' => '2.0', 'id' => $this->id, 'result' => $this->result];
    }
}

class Error implements \JsonSerializable
{
    public function __construct(public readonly mixed $id, public readonly int $code, public readonly string $message)
    {
    }

    public static function fromArray($data)
    {
        return new self($data['id'], $data['error']['code'], $data['error']['message']);
    }

    public function getId()
    {
        return $this->id;
    }

    public function jsonSerialize(): array
    {
        return ['jsonrpc' => '2.0', 'id' => $this->id, 'error' => ['code' => $this->code, 'message' => $this->message]];
    }
}

namespace Mcp\Schema\Request;

use Mcp\Schema\JsonRpc\Request;

final class InitializeRequest extends Request
{
    public static function getMethod()
    {
        return 'initialize';
    }
}

final class CallToolRequest extends Request
{
    public function __construct(public readonly string $name, public readonly array $arguments)
    {
        $this->params = ['name' => $name, 'arguments' => (object) $arguments];
    }

    public static function getMethod()
    {
        return 'tools/call';
    }

    protected static function fromParams($params)
    {
        if (!is_string($params['name'] ?? null)) {
            throw new \InvalidArgumentException('Missing or invalid "name" parameter for tools/call.');
        }
        return new self($params['name'], $params['arguments'] ?? []);
    }
}

namespace Mcp\Schema\Notification;

final class InitializedNotification implements \JsonSerializable
{
    public static function getMethod()
    {
        return 'notifications/initialized';
    }

    public function jsonSerialize(): array
    {
        return ['jsonrpc' => '2.0', 'method' => self::getMethod()];
    }
}

namespace Mcp\Schema\Content;

final class TextContent
{
    public string $type = 'text';

    public function __construct(public readonly string $text)
    {
    }
}

namespace Mcp\Schema\Result;

use Mcp\Schema\Content\TextContent;

final class CallToolResult implements \JsonSerializable
{
    public function __construct(public readonly array $content, public readonly mixed $structuredContent = null)
    {
    }

    public static function fromArray($data)
    {
        $content = array_map(fn ($item) => new TextContent($item['text']), $data['content']);
        return new self($content, $data['structuredContent'] ?? null);
    }

    public function jsonSerialize(): array
    {
        return array_filter(get_object_vars($this), fn ($value) => $value !== null);
    }
}
