<?php

namespace Mcp\Server\Session;

final class FileSessionStore
{
}

namespace Mcp\Server;

use Mcp\Capability\Registry;
use Mcp\Schema\JsonRpc\Response;
use Mcp\Server\Handler\Request\CallToolHandler;
use Mcp\Server\Stateless\StatelessProtocol;

final class RequestContext
{
    public function getClientGateway()
    {
        return $this;
    }

    public function progress()
    {
        \Fiber::suspend();
    }
}

final class ReferenceHandler
{
    public function handle($reference, $arguments)
    {
        $handler = $reference->handler;
        $function = is_array($handler) ? (new $handler[0]())->{$handler[1]}(...) : $handler;
        foreach ((new \ReflectionFunction($function))->getParameters() as $parameter) {
            if ((string) $parameter->getType() === RequestContext::class) {
                $arguments[$parameter->name] = new RequestContext();
            }
        }
        return $function(...$arguments);
    }
}

final class InitializeHandler
{
    public function handle($request, $session)
    {
        return new Response($request->getId(), [
            'protocolVersion' => '2025-11-25',
            'capabilities' => ['tools' => new \stdClass()],
            'serverInfo' => ['name' => 'stand-in', 'version' => '1'],
        ]);
    }
}

final class InitializedHandler
{
    public function handle($notification, $session)
    {
    }
}

final class Builder
{
    private $dispatcher;
    private $registry;
    private $tools = [];

    public function setServerInfo()
    {
        return $this;
    }

    public function setSession()
    {
        return $this;
    }

    public function setEventDispatcher($dispatcher)
    {
        $this->dispatcher = $dispatcher;
        return $this;
    }

    public function setRegistry($registry)
    {
        $this->registry = $registry;
        return $this;
    }

    public function addTool($handler, $name)
    {
        $this->tools[$name] = (object) ['handler' => $handler];
        return $this;
    }

    public function build()
    {
        $registry = $this->registry ?? new Registry($this->dispatcher);
        $registry->tools = $this->tools;
        $handlers = [
            'initialize' => new InitializeHandler(),
            'notifications/initialized' => new InitializedHandler(),
            'tools/call' => new CallToolHandler($registry, new ReferenceHandler()),
        ];
        return new \Mcp\Server(new Protocol($handlers, $this->dispatcher), new StatelessProtocol($handlers));
    }
}

namespace Mcp;

final class Server
{
    public function __construct(private readonly object $protocol, private readonly object $stateless)
    {
    }

    public static function builder()
    {
        return new Server\Builder();
    }

    public function run($transport)
    {
        $this->protocol->connect($transport);
        return $transport->listen($this->stateless);
    }
}
