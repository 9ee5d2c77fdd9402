<?php

// A server with a listener on each kind of event. DISPATCHER chooses its dispatcher.

use Mcp\Capability\Registry;
use Mcp\Event\ErrorEvent;
use Mcp\Event\NotificationEvent;
use Mcp\Event\RequestEvent;
use Mcp\Event\ResponseEvent;
use Mcp\Event\ToolListChangedEvent;
use Mcp\Schema\Content\TextContent;
use Mcp\Schema\JsonRpc\Error;
use Mcp\Schema\JsonRpc\Response;
use Mcp\Schema\Request\CallToolRequest;
use Mcp\Schema\Result\CallToolResult;
use Mcp\Server;
use Mcp\Server\RequestContext;
use Mcp\Server\Session\FileSessionStore;
use Mcp\Server\Transport\StdioTransport;
use Mcp\Server\Transport\StreamableHttpTransport;
use Symfony\Component\EventDispatcher\EventDispatcher;
use Symfony\Component\EventDispatcher\ImmutableEventDispatcher;

require getenv('MCPLOUPE_PHP_AUTOLOAD');
if (getenv('BOOTSTRAP')) {
    require getenv('BOOTSTRAP');
}
require __DIR__ . '/dispatchers.php';

// As frameworks do, so that any warning from the adapter fails a test.
set_error_handler(static function ($level, $message, $file, $line) {
    if (error_reporting() & $level & ~E_DEPRECATED || str_contains($file, 'mcploupe-adapters')) {
        throw new ErrorException($message, 0, $level, $file, $line);
    }
});

function gate(RequestEvent $event)
{
    $request = $event->getRequest();
    $message = $request instanceof CallToolRequest ? $request->arguments['message'] ?? '' : '';
    if ($message === 'throw') {
        throw new LogicException('gate is shut', 0, new RuntimeException('the key is lost'));
    }
    if ($message === 'stop') {
        $event->stopped = true;
    }
}

final class Audit
{
    public function __invoke()
    {
    }
}

function sign(ResponseEvent $event)
{
    $response = $event->getResponse();
    if (!$response->result instanceof CallToolResult) {
        return;
    }
    $text = $response->result->content[0]->text;
    if ($text === 'unsigned') {
        throw new RuntimeException('out of ink');
    }
    $result = new CallToolResult([new TextContent("$text, signed")], structuredContent: $response->result->structuredContent);
    $event->setResponse(new Response($response->id, $result));
}

function soften(ErrorEvent $event)
{
    $error = $event->getError();
    $event->setError(new Error($error->id, $error->code, "Sorry: $error->message"));
}

$listeners = [
    RequestEvent::class => ['gate', new Audit(), new Audit()],
    ResponseEvent::class => ['sign'],
    ErrorEvent::class => ['soften'],
    NotificationEvent::class => [static fn () => null],
    ToolListChangedEvent::class => [new Audit()],
];
$dispatcher = match (getenv('DISPATCHER') ?: 'symfony') {
    'symfony' => withListeners(new EventDispatcher(), $listeners),
    'immutable' => new ImmutableEventDispatcher(withListeners(new EventDispatcher(), $listeners)),
    'subclass' => withListeners(new SubclassDispatcher(), $listeners),
    'provider' => new ProviderDispatcher(new Provider($listeners)),
    'opaque' => new OpaqueDispatcher($listeners),
    'none' => null,
};

$registry = new Registry($dispatcher);
$builder = Server::builder()
    ->setServerInfo('test', '1')
    ->setRegistry($registry)
    ->addTool(fn (string $message) => $message, 'echo')
    ->addTool(fn () => throw new RuntimeException('the ledger is locked'), 'crash')
    ->addTool(fn () => $GLOBALS['prepended'] ?? 'nothing', 'prepended')
    ->addTool(function () use ($registry) {
        $registry->unregisterTool('crash');
        return 'removed';
    }, 'remove')
    ->addTool(function (RequestContext $context) {
        $context->getClientGateway()->progress(1);
        return 'done';
    }, 'progress');
if ($dispatcher !== null) {
    $builder->setEventDispatcher($dispatcher);
}
if (PHP_SAPI === 'cli') {
    exit($builder->build()->run(new StdioTransport()));
}

$builder->setSession(new FileSessionStore(sys_get_temp_dir() . '/sessions'));
$request = (new Http\Discovery\Psr17Factory())->createServerRequestFromGlobals();
$response = $builder->build()->run(new StreamableHttpTransport($request));
http_response_code($response->getStatusCode());
foreach ($response->getHeaders() as $name => $values) {
    header("$name: " . implode(', ', $values));
}
echo $response->getBody();
